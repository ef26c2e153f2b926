"""The inspectors of a network."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtGui import QResizeEvent

from algorithms.core.arrays import Array
from algorithms.core.step import Step
from algorithms.vision.model import ConvNet
from playground.pictures.inspection import Findings
from playground.ui.document import Document
from playground.ui.pages.inspector import Inspector
from playground.ui.widgets import Choice, action_button, captioned, row
from playground.workbenches.images import edits
from playground.workbenches.images.pictures import inspectors
from playground.workbenches.images.pictures.inspectors import Inspected
from playground.workbenches.images.scene import ImagesScene
from playground.workbenches.images.ui.panels import ImagesWorkspace, per_class_field


class ImagesInspector(Inspector[Inspected, Document[ImagesScene]]):
    def choice(self, name: str, spoken: str, *options: tuple[str, Any]) -> Choice:
        made = Choice(name, spoken, options).shrinkable()
        made.on_choice(lambda _: self.refresh())
        return made

    def scored_choice(self, name: str) -> Choice:
        return self.choice(name, "Pictures to score", ("test pictures", True), ("training pictures", False))

    def show_picture(self, index: int | None) -> None:
        if index is not None:
            self.workspace.document.apply("Choose picture", partial(edits.choose, index=int(index)))


class MistakesPage(ImagesInspector):
    def __init__(self, workspace: ImagesWorkspace) -> None:
        super().__init__(workspace, "mistakes", "Pictures that it gets wrong")
        self._test = self.scored_choice("mistakes_among")
        self.arrange_charts(captioned(("Among the", self._test)), numbers=False)
        self.charts[0].plot.pressed.connect(self._pressed)
        self.charts[0].plot.setToolTip("Click a picture to put it on the pad")

    def task(self, inspected: Inspected) -> Callable[[], Findings]:
        plot, scale = self.charts[0].plot, self.workspace.appearance.theme.scale
        return partial(
            inspectors.mistakes,
            inspected,
            self._test.currentData(),
            (plot.width() / scale, plot.height() / scale),
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def _pressed(self, place: Array) -> None:
        if self.findings.detail is not None:
            self.show_picture(self.findings.detail.row_at(place))


class ConfusionPage(ImagesInspector):
    def __init__(self, workspace: ImagesWorkspace) -> None:
        super().__init__(workspace, "confusion", "Confusion matrix")
        self._test = self.scored_choice("confusion_among")
        self.arrange_charts(captioned(("Among the", self._test)), numbers=False)
        self.charts[0].plot.pressed.connect(self._pressed)
        self.charts[0].plot.setToolTip("Click a cell to put its pictures on the pad, one by one")

    def task(self, inspected: Inspected) -> Callable[[], Findings]:
        return partial(inspectors.confusion, inspected, self._test.currentData())

    def _pressed(self, place: Array) -> None:
        if (found := self.findings.detail) is not None:
            scene = self.workspace.document.scene
            self.show_picture(inspectors.next_confused(found, scene, place))


class PixelsPage(ImagesInspector):
    def __init__(self, workspace: ImagesWorkspace) -> None:
        super().__init__(workspace, "pixels", "Which pixels mattered")
        self._method = self.choice(
            "pixels_method", "Method", ("blanking each place", "occlusion"), ("the gradient", "slope")
        )
        self._class, self._names = self.choice("pixels_class", "Class"), tuple[str, ...]()
        self.arrange_charts(captioned(("For", self._class), ("By", self._method)))

    def task(self, inspected: Inspected) -> Callable[[], Findings]:
        if self._names != (names := inspected.scene.class_names):
            self._names = names
            self._class.set_options(
                [("the predicted class", None), *zip(names, range(len(names)), strict=True)]
            )
        return partial(
            inspectors.pixels_that_mattered, inspected, self._method.currentData(), self._class.currentData()
        )


class ShiftsPage(ImagesInspector):
    def __init__(self, workspace: ImagesWorkspace) -> None:
        super().__init__(workspace, "shifts", "The picture at every shift", "Errors by the size of the shift")
        self.arrange_charts(action_button(workspace.commands.actions["beside_dense"], True), numbers=False)
        self.charts[0].plot.pressed.connect(self._pressed)
        self.charts[0].plot.dragged.connect(self._pressed)
        self.charts[0].plot.setToolTip(
            "A cell has the colour of the predicted class. Click one to shift the picture."
        )

    def other_steps(self) -> tuple[Step[Any] | None, ...]:
        run_manager, count = self.workspace.run_manager, len(self.workspace.document.scene.models)
        frames = [run_manager.current_frame(index) for index in range(count)] * (count > 1)
        return tuple(frame.step if frame else None for frame in frames)

    def task(self, inspected: Inspected) -> Callable[[], Findings]:
        steps = self.other_steps() or (inspected.step,)
        models = [step.model if step and isinstance(step.model, ConvNet) else None for step in steps]
        return partial(inspectors.shifts, inspected, models)

    def _pressed(self, place: Array) -> None:
        if self.charts[0].plot.shown.view.holds(place):
            self.workspace.document.apply(
                "Shift", lambda scene: edits.shift_to(scene, -round(place[1]), round(place[0]))
            )


class HiddenPage(ImagesInspector):
    def __init__(self, workspace: ImagesWorkspace) -> None:
        super().__init__(workspace, "hidden", "The last hidden layer")
        self.arrange_charts()
        self.charts[0].plot.pressed.connect(self._pressed)

    def task(self, inspected: Inspected) -> Callable[[], Findings]:
        return partial(inspectors.hidden_layer, inspected)

    def _pressed(self, place: Array) -> None:
        if self.findings.detail is not None:
            places, rows = self.findings.detail
            nearest = self.charts[0].plot.shown.nearest(place, places, 12)
            self.show_picture(None if nearest is None else rows[nearest])


class TransferPage(ImagesInspector):
    def __init__(self, workspace: ImagesWorkspace) -> None:
        super().__init__(workspace, "transfer", "Kept filters")
        keep, forget, compare = (
            action_button(workspace.commands.actions[name], True)
            for name in ("keep_filters", "forget_filters", "beside_fresh_start")
        )
        self.arrange_charts(
            row(keep, forget, None), row(compare, None), per_class_field(workspace, "transfer_per_class")
        )

    def task(self, inspected: Inspected) -> Callable[[], Findings]:
        return partial(inspectors.transfer, inspected)
