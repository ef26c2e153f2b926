"""The commands that edit points."""

from collections.abc import Callable
from functools import partial

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import UNLABELLED
from playground.workbench.commands import DELETE_KEYS, Command, clear_command
from playground.workbenches.points import edits, sources
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.session import NO_ROWS, PointsSession, select


def _has_selection(session: PointsSession) -> bool:
    return len(session.tool_state.selection) > 0


def _on_selection(
    label: str, edit: Callable[[PointsScene, Array], PointsScene]
) -> Callable[[PointsSession], bool]:
    return lambda session: session.apply(label, lambda scene: edit(scene, session.tool_state.selection))


def _selected_or_all(session: PointsSession) -> Array:
    return session.tool_state.selection if _has_selection(session) else np.arange(len(session.scene.points))


def _jitter(session: PointsSession) -> None:
    session.apply("Jitter", lambda scene: edits.jitter(scene, _selected_or_all(session), session.rng))


def _move_to_grid(session: PointsSession) -> None:
    rows = _selected_or_all(session)
    xy = edits.snapped(session.scene.points.xy[rows], session.viewport.grid_spacing())
    session.apply("Move to the grid", lambda scene: edits.move_points(scene, rows, xy))


def hold_out_a_fifth(session: PointsSession) -> None:
    session.apply("Hold out", lambda scene: edits.hold_out_a_fifth(scene, session.rng))


def relabel_selection(session: PointsSession, label: int) -> None:
    if _has_selection(session):
        session.apply("Relabel", lambda scene: edits.relabel(scene, session.tool_state.selection, label))


def _make_positive(session: PointsSession) -> None:
    scene, current = session.scene, session.tool_state.current_class
    if session.in_lesson:
        session.warn("A lesson's page keeps its own positive class.")
    elif scene.task == "classification" and current != UNLABELLED:
        name = scene.class_names[current]
        session.apply("Positive class", lambda scene: scene.with_positive(name))
        session.say(f"Misses, false alarms and the ROC curve are now about “{name}”.")


MAKE_POSITIVE = Command[PointsScene](
    "make_class_positive", "Make the Current Class the Positive One", _make_positive
)
SNAP = Command[PointsScene](
    "snap",
    "Snap to a Grid",
    lambda session: session.set_switches({"snap": "snap" not in session.switches}),
    shortcuts=["G"],
    icon="grid",
    checked=lambda session: "snap" in session.switches,
    begins_group=True,
)
COMMANDS: tuple[Command[PointsScene], ...] = (
    clear_command("Remove all points", sources.clear),
    Command(
        "select_all",
        "Select All",
        lambda session: select(session, np.arange(len(session.scene.points))),
        shortcuts=["Ctrl+A"],
        begins_group=True,
    ),
    Command(
        "select_none",
        "Select None",
        lambda session: select(session, NO_ROWS),
        shortcuts=["Ctrl+Shift+A"],
        enabled=_has_selection,
    ),
    Command(
        "delete",
        "Delete Selected",
        _on_selection("Delete", edits.remove_points),
        shortcuts=DELETE_KEYS,
        enabled=_has_selection,
    ),
    Command(
        "make_test",
        "Hold Out Selected",
        _on_selection("Hold out", partial(edits.set_test, test=True)),
        enabled=_has_selection,
    ),
    Command(
        "make_train",
        "Train on Selected",
        _on_selection("Train on", partial(edits.set_test, test=False)),
        enabled=_has_selection,
    ),
    Command("jitter", "Jitter", _jitter, shortcuts=["J"], begins_group=True),
    Command("hold_out_fifth", "Hold Out 20% at Random", hold_out_a_fifth),
    Command("snap_points", "Move to the Grid", _move_to_grid),
    SNAP,
    Command(
        "type_point",
        "Type a Point",
        lambda session: session.open_dialog(f"{__package__}.ui.points_page.type_a_point"),
        shortcuts=["T"],
    ),
)
