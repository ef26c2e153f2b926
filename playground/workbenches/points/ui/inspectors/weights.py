"""The Weights page."""

from collections.abc import Callable
from functools import partial

from algorithms.core.arrays import Array
from algorithms.core.step import Step
from playground.limits import UserError
from playground.pictures.inspection import Findings
from playground.pictures.losses import MODEL_TINTS
from playground.scene import model_edits
from playground.scene.examples import NO_EXAMPLES
from playground.ui.panels.number_field import TextField, parse_numbers
from playground.ui.widgets import Choice, button, captioned, holder, plain_tip, row
from playground.workbenches.points.inspectors.inspected_step import InspectedStep
from playground.workbenches.points.inspectors.weights import Path, Slice, inspect_weights, placed
from playground.workbenches.points.ui.document import PointsWorkspace
from playground.workbenches.points.ui.inspectors.base import PointsInspector

MOST_TYPED = 6  # with more weights, the field shows only the two in view


class WeightsPage(PointsInspector):
    def __init__(self, workspace: PointsWorkspace) -> None:
        super().__init__(workspace, "weights", "The loss over two weights")
        self._pair = (0, 1)
        self._names: tuple[str, ...] = ()
        self._axes = [
            Choice(f"weights_{side}", f"{side.capitalize()} weight").shrinkable(4)
            for side in ("horizontal", "vertical")
        ]
        for side, choice in enumerate(self._axes):
            choice.on_choice(partial(self._choose, side))
        self._start = TextField("starting_weights", "Starting weights", self._type_start, workspace.warn)
        self._reset = button(
            "Reset", "reset_start", lambda: self._start_from(None), "Start from the usual weights"
        )
        self._starting = holder(captioned(("Start", row(self._start, self._reset))))
        self.arrange_charts(captioned(("Axes", row(*self._axes))), self._starting)
        self.charts[0].plot.pressed.connect(self._click)
        self.charts[0].plot.box.sigResized.connect(self.refresh)

    def reset_choices(self) -> None:
        self._pair = (0, 1)

    def task(self, inspected: InspectedStep) -> Callable[[], Findings]:
        scene, run_manager, active = (
            inspected.scene,
            self.workspace.run_manager,
            self.workspace.document.active,
        )
        kin = model_edits.sharing_weights(scene, active)
        titles = model_edits.model_titles(scene) if len(kin) > 1 else None
        paths = [
            Path(
                titles[at].removeprefix(f"{inspected.learner.title}, ").split(",")[0],
                MODEL_TINTS[at],
                frame.path,
            )
            if titles
            else Path("", "ink", frame.path)
            for at in kin
            if (frame := run_manager.current_frame(at)) is not None
        ]
        width, height = self.charts[0].plot.room
        return partial(inspect_weights, inspected, self._pair, paths, round(width / height, 1) or 0.1)

    def other_steps(self) -> tuple[Step | None, ...]:
        document, run_manager = self.workspace.document, self.workspace.run_manager
        others = (
            at for at in model_edits.sharing_weights(document.scene, document.active) if at != document.active
        )
        return tuple(frame.step if frame else None for frame in map(run_manager.current_frame, others))

    def show_findings(self, findings: Findings) -> None:
        super().show_findings(findings)
        shown: Slice = findings.detail
        for choice, entry in zip(self._axes, shown.pair, strict=True):
            if shown.names != self._names:
                choice.set_options((name, at) for at, name in enumerate(shown.names))
            choice.show_value(entry)
        self._names = shown.names
        entries = range(len(shown.names)) if len(shown.vector) <= MOST_TYPED else shown.pair
        self._start.show_text(", ".join(f"{shown.start[at]:.6g}" for at in entries))
        order = ", ".join(shown.names[at] for at in entries)
        self._start.setToolTip(plain_tip(f"Type {order}; or click the surface."))
        self._starting.setVisible(self.workspace.document.learner.iterative)
        self._reset.setEnabled(self.workspace.document.entry.start is not None)

    def _choose(self, side: int, entry: int) -> None:
        """Choosing the other axis's weight swaps the two."""
        own, other = (choice.currentData() for choice in (self._axes[side], self._axes[1 - side]))
        other = (self._pair[side] if self._pair[side] != own else int(own == 0)) if other == own else other
        self._pair = (entry, other) if side == 0 else (other, entry)
        self.refresh()

    def _click(self, place: Array) -> None:
        shown: Slice | None = self.findings.detail
        if not self.workspace.document.learner.iterative:
            self.workspace.say("An exact fit has no starting point. Choose a descent optimiser to try one.")
        elif shown is not None and self.charts[0].plot.shown.view.holds(place):
            self._start_from(placed(shown.vector, shown.pair, place), is_from_run=len(shown.vector) > 2)

    def _type_start(self, text: str) -> bool:
        shown: Slice | None = self.findings.detail
        if shown is None:
            return False
        count = len(shown.vector) if len(shown.vector) <= MOST_TYPED else 2
        values = parse_numbers(text, count)
        if max(map(abs, values)) > 1e50:
            raise UserError("A starting weight must be within ±1e50.")
        return self._start_from(
            values if count == len(shown.vector) else placed(shown.start, shown.pair, values)
        )

    def _start_from(self, weights: tuple[float, ...] | None, is_from_run: bool = False) -> bool:
        document, frame = self.workspace.document, self.workspace.run_manager.frame()
        seen = frame.ancestry.all_seen() if is_from_run and frame and frame.number else NO_EXAMPLES
        return document.apply(
            "Set the starting weights",
            lambda scene: model_edits.set_start(scene, document.active, weights, seen),
            afresh=True,
        )
