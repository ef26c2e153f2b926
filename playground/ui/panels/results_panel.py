"""How well the models do: their headline measures, and their curves."""

from itertools import zip_longest

from PySide6.QtCore import QMargins, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QLabel, QSizePolicy

from playground.figures.losses import MODEL_TINTS
from playground.limits import MAX_MODELS
from playground.render.text import kept_apart
from playground.ui.icons import dot_icon
from playground.ui.panels.loss_view import LossView
from playground.ui.throttle import Throttle
from playground.ui.widgets import (
    STRETCH,
    Card,
    ShortLabel,
    action_button,
    column,
    holder,
    label,
    named,
    plain_tip,
    row,
    set_role,
)
from playground.ui.workspace import Workspace
from playground.workbench.measures import Measure, headlines
from playground.workbench.model_edits import model_titles
from playground.workbench.painter import Readings

TABLE_HEADINGS = ("", "", "", "", "Steps", "Time")
MOST_FIGURES = 3
FIGURE_WIDTH = 62  # pixels, enough for a text such as −0.429 under a short title
CELL_WIDTH = 36  # enough for a text such as 74 ms
GAP = 10  # between headings


class ResultsPanel(Card):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("results_panel")
        self._workspace = workspace
        self._figures = [(ShortLabel("small"), ShortLabel("figure")) for _ in range(MOST_FIGURES)]
        self._figure_row = row(*(column(*pair, spacing=0) for pair in self._figures), spacing=2)
        self._headline = holder(self._figure_row)
        self._embedded = False
        self._arranged: object = None
        self._measured: tuple[object, list[Measure]] = None, []
        self._grid = QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(2)
        self._table = named(holder(self._grid), "comparison_table", "Comparison of the models")
        self._cells: list[list[QLabel]] = []
        self._titles: tuple[object, list[str]] = None, []
        self.losses = LossView(workspace)
        actions = workspace.commands.actions
        self._switches = holder(
            column(
                *(action_button(actions[name]) for name in ("log_loss", "loss_parts", "pin")),
                STRETCH,
                spacing=1,
            )
        )
        curves = row(self.losses, self._switches, spacing=0)
        curves.setStretch(0, 1)
        self._curves = holder(column(self.losses.chooser, curves, spacing=4))
        self._curves.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._layout = column(self._headline, self._table, self._curves, STRETCH, margin=10, spacing=5)
        self._layout.setStretch(2, 1000)
        self.setLayout(self._layout)
        self._throttle = Throttle(self, self._refresh)
        workspace.run_manager.framed.connect(self._follow_frame)
        for signal in (
            workspace.document.changed,
            workspace.document.active_changed,
            workspace.options.changed,
        ):
            signal.connect(self._throttle.request)
        workspace.controls_limited.connect(lambda _: self._throttle.request())
        self._refresh()

    def set_embedded(self, embedded: bool) -> None:
        """Show the panel under a lesson's text, without its own card."""
        self._embedded = embedded
        set_role(self, "section" if embedded else "card")
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._throttle.request()

    def _arrange(self, compared: bool) -> None:
        """Lay out the numbers and the curves.

        In a wide, short panel they are side by side. If only one fits, the curves are hidden.
        """
        px, way = self._workspace.appearance.theme.px, QBoxLayout.Direction
        has_chart, embedded = self.losses.chart is not None, self._embedded
        numbers = self._table.sizeHint().height() if compared else px(42)
        has_curves = not self._workspace.hides("curves")
        is_low = self.width() > px(380) and self.height() < numbers + px(130)
        beside = has_curves and is_low and not embedded
        upright = beside and self.height() > px(125)
        self._layout.setDirection(way.LeftToRight if beside else way.TopToBottom)
        self._layout.setStretch(1, 1400 if beside else 0)
        self._figure_row.setDirection(way.TopToBottom if upright else way.LeftToRight)
        self._figure_row.setSpacing(2 if upright else px(GAP))
        self._layout.setSpacing(px(GAP) if beside else 5)
        self._headline.setMinimumWidth(px(105) if upright else self.width() - 24 if beside else 0)
        margins = QMargins(0, 8, 0, 0) if embedded else QMargins(10, *((5, 10, 4) if beside else (10, 10, 6)))
        if margins != self._layout.contentsMargins():
            self._layout.setContentsMargins(margins)
        least = px(115) if self.losses.chooser.isHidden() else px(150)
        self._curves.setMinimumHeight(least if embedded and has_chart else 0)
        self._curves.setMaximumHeight(px(260) if embedded else self.maximumHeight())
        has_room = upright or embedded or self.height() - numbers > px(130 if compared else 100)
        self._curves.setVisible(has_room and has_curves)
        self._switches.setVisible(has_chart and not (beside and compared and self.width() < px(520)))

    def _readings(self, index: int) -> Readings:
        frame = self._workspace.run_manager.frame(index)
        return Readings() if frame is None or frame.picture is None else frame.picture.readings

    def _follow_frame(self) -> None:
        self._throttle.set_interval(round(1000 * self._workspace.run_manager.panel_interval))
        self._throttle.request_soon()

    def _refresh(self) -> None:
        document = self._workspace.document
        compared = len(document.scene.models) > 1
        self._headline.setVisible(not compared)
        self._table.setVisible(compared)
        if compared:
            self._fill_table()
        else:
            self._fill_headline()
        self.losses.refresh()
        if self._arranged != (
            state := (
                compared,
                self.size(),
                self._embedded,
                self._workspace.hides("curves"),
                self.losses.chart is None,
                self.losses.chooser.isHidden(),
                self._cells and self._cells[1][1].width(),
                len(document.scene.models),
            )
        ):
            self._arranged = state
            self._arrange(compared)
            self._throttle.request()  # the table's columns depend on it
        actions = self._workspace.commands.actions
        actions["log_loss"].setEnabled(bool(self.losses.series))
        actions["loss_parts"].setEnabled(bool(self.losses.series) and self.losses.has_parts)

    def _measures(self) -> list[Measure]:
        """The active model's headline measures."""
        document = self._workspace.document
        if self._measured[0] != (source := (id(document.scene), document.active)):
            self._scene = document.scene  # kept alive, so that no other object gets its id
            self._measured = (
                source,
                headlines(self._workspace.workbench.measures(document.scene, document.learner)),
            )
        return self._measured[1]

    def _fill_headline(self) -> None:
        values = self._readings(0).values
        shown = [m for m in self._measures() if not m.optional or values.get(m.key) is not None]
        for (title, figure), measure in zip_longest(self._figures, shown[:MOST_FIGURES]):
            if measure is not None:
                title.setText(measure.title)
                figure.setText(measure.panel_text(values.get(measure.key)))
                if figure.objectName() != measure.key or figure.accessibleDescription() != measure.title:
                    term = self._workspace.workbench.terms.get(measure.title.lower(), "")
                    named(figure, measure.key, measure.title, f"{measure.help} {term}".strip())
                    title.setToolTip(figure.toolTip())
            for part in (title, figure):
                part.setVisible(measure is not None)
        in_a_row = self._figure_row.direction() == QBoxLayout.Direction.LeftToRight
        least = self._workspace.appearance.theme.px(FIGURE_WIDTH)
        for place, (title, _) in enumerate(self._figures):
            share = max(_text_width(title), least) if in_a_row and place < len(shown) else 0
            self._figure_row.setStretch(place, share)

    def _fill_table(self) -> None:
        scene, theme = self._workspace.document.scene, self._workspace.appearance.theme
        if not self._cells:
            self._build_table()
        if self._titles[0] is not scene.models:
            self._titles = scene.models, model_titles(scene)
        name_cell = self._cells[1][1]
        width_of = name_cell.fontMetrics().horizontalAdvance
        room = name_cell.width() - width_of("1: ") - 2
        titles = kept_apart(self._titles[1], 0, room, lambda text, _: width_of(text))
        compared: list[Measure | None] = [*self._measures(), None, None][:2]
        for cell, measure in zip(self._cells[0][2:], compared, strict=False):
            cell.setText(measure.headline if measure else "")
            cell.setToolTip(plain_tip(f"{measure.title}. {measure.help}") if measure else "")
        beside = self._layout.direction() == QBoxLayout.Direction.LeftToRight
        has_time = self.width() >= theme.px(520 if beside else 310)  # the names and scores need the room more
        self._cells[0][-1].setVisible(has_time)
        self._grid.setColumnStretch(len(TABLE_HEADINGS) - 1, 4 if has_time else 0)
        for place, heading in enumerate(self._cells[0][2:], 2):
            width = max(_text_width(heading), theme.px(CELL_WIDTH)) + theme.px(GAP) - self._grid.spacing()
            if heading.isHidden():
                width = 0
            if width != self._grid.columnMinimumWidth(place):
                self._grid.setColumnMinimumWidth(place, width)
        for index, cells in enumerate(self._cells[1:]):
            for cell in cells:
                cell.setVisible(index < len(titles) and (has_time or cell is not cells[-1]))
            if index < len(titles):
                frame, readings = self._workspace.run_manager.frame(index), self._readings(index)
                errors = [m.panel_text(readings.values.get(m.key)) if m else "" for m in compared]
                effort = ("–", "–") if frame is None else (f"{frame.number:,}", _duration(frame.seconds))
                for cell, text in zip(
                    cells[1:], (f"{index + 1}: {titles[index]}", *errors, *effort), strict=True
                ):
                    cell.setText(text)
                cells[1].setToolTip(plain_tip(self._titles[1][index]))
                for cell, heading in zip(cells[2:], self._cells[0][2:], strict=True):
                    cell.setAccessibleDescription(f"{heading.text()}, model {index + 1}")
                if cells[0].pixmap().isNull():
                    cells[0].setPixmap(dot_icon(theme, MODEL_TINTS[index]).pixmap(12))

    def _build_table(self) -> None:
        for line in range(MAX_MODELS + 1):
            self._cells.append(
                [label(), *(ShortLabel("cell" if line else "small") for _ in TABLE_HEADINGS[1:])]
            )
            for place, (cell, heading) in enumerate(zip(self._cells[-1], TABLE_HEADINGS, strict=True)):
                cell.setText("" if line else heading)
                cell.setAlignment(Qt.AlignmentFlag.AlignRight if place > 1 else Qt.AlignmentFlag.AlignLeft)
                self._grid.addWidget(cell, line, place)
                self._grid.setColumnStretch(place, (0, 9, 4, 4, 4, 4)[place])


def _text_width(heading: QLabel) -> int:
    return heading.fontMetrics().horizontalAdvance(heading.text())


def _duration(seconds: float) -> str:
    return f"{1000 * seconds:.0f} ms" if seconds < 0.0995 else f"{seconds:.1f} s"
