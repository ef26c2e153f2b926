"""`playground.show`, which opens the window from the user's own Python program."""

import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from algorithms.core.arrays import Array
from playground.files.atomic import write_atomically
from playground.launch import Launch
from playground.limits import UserError
from playground.scripting import child
from playground.scripting.arrays import Labels, scene_from_arrays
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.workbench import WORKBENCH

if TYPE_CHECKING:
    from playground.ui.window import MainWindow

OTHER_QTS = ("PyQt5.QtCore", "PyQt6.QtCore", "PySide2.QtCore")


class Shown:
    """The points on the canvas: as they are now, or as they were when the window closed."""

    def __init__(self, scene: PointsScene, labels: Labels) -> None:
        self._labels = labels
        self._scene: Callable[[], PointsScene] = lambda: scene
        self._close: Callable[[], object] = lambda: None

    @property
    def X(self) -> Array:
        scene = self._scene()
        return np.array(scene.problem(np.arange(len(scene.points))).X)

    @property
    def y(self) -> Array | None:
        """The targets, or the labels as given. A new class gives its name, and an unlabelled point None."""
        scene = self._scene()
        if scene.task != "classification":
            y = scene.problem(np.arange(len(scene.points))).y
            return None if y is None else np.array(y)
        names = [*(self._labels.get(name, name) for name in scene.class_names), None]  # UNLABELLED is −1
        labels = [names[index] for index in scene.points.labels.tolist()]
        is_uniform = len({type(label) for label in labels}) == 1 and np.isscalar(labels[0])
        return np.array(labels) if is_uniform else np.fromiter(labels, object, len(labels))

    def close(self) -> None:
        self._close()

    def __repr__(self) -> str:
        return f"<{len(self._scene().points):,} points from ML Playground, in .X and .y>"


def show(X: Any, y: Any, model: Any, block: bool, settings: dict[str, Any]) -> Shown:
    scene, labels = scene_from_arrays(X, y, model, settings)
    shown = Shown(scene, labels)
    own = {e.learner.key: type(e.learner) for e in scene.models if e.learner.key not in WORKBENCH.learners}
    if (other := next(filter(sys.modules.__contains__, OTHER_QTS), None)) is None:
        _show_here(shown, scene, own, block)
    elif own:
        raise ValueError(
            f"Your own model cannot be shown once {other.partition('.')[0]} is loaded. Restart without it."
        )
    else:  # two copies of Qt in one process crash it
        _show_in_child(shown, scene, block)
    return shown


def _show_here(shown: Shown, scene: PointsScene, own: dict[str, Any], block: bool) -> None:
    from playground.ui.app import launch

    def remove_own_learners() -> None:
        WORKBENCH.guests = {key: kind for key, kind in WORKBENCH.guests.items() if key not in own}

    def follow(window: "MainWindow") -> None:
        workspace = window.shell.workspace

        def note_closed() -> None:
            last = shown._scene()
            shown._scene, shown._close = lambda: last, lambda: None
            remove_own_learners()

        shown._scene = lambda: cast(
            PointsScene, (workspace.history_before_lesson or workspace.document.history).scene
        )
        shown._close = window.close
        window.closed.connect(note_closed)

    WORKBENCH.guests = {**WORKBENCH.guests, **own}  # before the picker is filled
    try:
        launch(Launch(scene), follow, is_guest=True, block=block)
    except BaseException:
        remove_own_learners()
        raise


def _show_in_child(shown: Shown, scene: PointsScene, block: bool) -> None:
    folder = TemporaryDirectory()  # it lasts as long as `shown` refers to it
    latest = Path(folder.name, "scene")
    latest.write_bytes(pickle.dumps(scene))
    process = child.start(latest.parent, f"{__name__}:_show_for_parent", scene, latest)
    shown._scene = lambda: pickle.loads(Path(folder.name, "scene").read_bytes())
    shown._close = process.terminate
    if block:
        child.wait(process, latest.parent)


def _show_for_parent(scene: PointsScene, latest: Path) -> None:
    from playground.ui.app import launch
    from playground.ui.throttle import Throttle

    def follow(window: "MainWindow") -> None:
        workspace = window.shell.workspace

        def report() -> None:
            with suppress(UserError):  # the caller has dropped the result, and so its folder
                write_atomically(
                    latest,
                    pickle.dumps((workspace.history_before_lesson or workspace.document.history).scene),
                )

        workspace.document.changed.connect(Throttle(window, report, 200).request)
        window.closed.connect(report)

    launch(Launch(scene), follow)
