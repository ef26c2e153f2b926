"""Sliders for the columns that the canvas does not show."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from playground.ui.widgets import Choice, ShortLabel, Slider, column, empty_out, holder, plain_tip, row
from playground.ui.workspace import Workspace
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.tables import table_edits
from playground.workbenches.points.tables.columns import Column
from playground.workbenches.points.tables.table import WholeTable

AT_ONCE = 6


class SliceSliders(QWidget):
    """A slider for each column. If there are many columns, a few are shown at a time."""

    def __init__(self, workspace: Workspace[PointsScene], name: str) -> None:
        super().__init__()
        self._document, self._name = workspace.document, name
        self._built: object = None
        self._gesture: object = None
        self._columns: tuple[int, ...] = ()
        self._rows: dict[int, tuple[Slider, ShortLabel]] = {}
        self._page = Choice(f"{name}_page", "Which inputs have sliders").shrinkable()
        self._page.on_choice(lambda _: self._turn_page())
        self._list = column(spacing=2)
        self.setLayout(column(self._page, self._list, spacing=2))

    def show_columns(self, table: WholeTable, columns: tuple[int, ...]) -> None:
        if columns != self._columns:
            self._columns, starts = columns, range(0, len(columns), AT_ONCE)
            self._page.set_options((f"From {table.columns[columns[at]].name}", at) for at in starts)
        self._page.setVisible(len(columns) > AT_ONCE)
        self.setVisible(bool(columns))
        shown = {at: table.columns[at] for at in columns[self._page.currentData() or 0 :][:AT_ONCE]}
        if shown != self._built:
            self._built = shown
            empty_out(self._list)
            self._rows = {at: self._add_row(at, each) for at, each in shown.items()}
        values = table.held_values
        for at, (slider, text) in self._rows.items():
            slider.show_value(shown[at].nearest_stop(values[at]))
            text.setText(shown[at].text(values[at]))
            slider.spoken_value = text.text()

    def _add_row(self, at: int, shown: Column) -> tuple[Slider, ShortLabel]:
        slider = Slider(f"{self._name}_{at + 1}", shown.name, len(shown.stops()) - 1)
        slider.sliderPressed.connect(lambda: setattr(self, "_gesture", object()))
        slider.valueChanged.connect(partial(self._slide, at, shown, slider))
        title, text = ShortLabel("small"), ShortLabel()
        title.setText(f"Draw with {shown.name}" if self._name == "pen" else shown.name)
        text.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        heading = row(title, text)
        heading.setStretch(0, 3)
        heading.setStretch(1, 2)
        whole = holder(column(heading, slider, spacing=0))
        whole.setToolTip(plain_tip(shown.name))
        self._list.addWidget(whole)
        return slider, text

    def _turn_page(self) -> None:
        if (table := self._document.scene.table) is not None:
            self.show_columns(table, self._columns)

    def _slide(self, at: int, shown: Column, slider: Slider, position: int) -> None:
        label, value = (
            "Change the value to draw" if self._name == "pen" else "Move the slice",
            shown.stops()[position],
        )
        gesture = self._gesture if slider.isSliderDown() else None
        self._document.apply(label, lambda scene: table_edits.hold(scene, {at: value}), gesture)
