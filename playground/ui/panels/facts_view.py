"""Shows named numbers and typeset formulas, wrapped like words.

They are painted directly, so that an update needs no Qt layout.
"""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QHelpEvent, QImage, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from playground.render.facts import Fact
from playground.render.qt.style import qcolour, qfont
from playground.ui.appearance import Appearance
from playground.ui.terms import TermTooltipWidget
from playground.ui.widgets import named, scrolling

WRAPPED = Qt.TextFlag.TextWordWrap


class TypesetFormula(NamedTuple):
    name: str
    lines: tuple[QImage, ...]


class FactsView(TermTooltipWidget):
    """The widget that paints the numbers and formulas. Add its scroll area, `area`, to a layout."""

    grew = Signal()

    def __init__(self, appearance: Appearance, name: str, spoken: str) -> None:
        super().__init__()
        named(self, name, spoken)
        self._appearance = appearance
        self.items: Sequence[Fact | TypesetFormula] = ()
        self._boxes: list[QRectF] = []
        self.area = scrolling(self, f"{name}_area")
        self.area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.area.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        appearance.changed.connect(self._place)

    @property
    def texts(self) -> dict[str, str]:
        return {item.name: item.text for item in self.items if isinstance(item, Fact)}

    def show_items(self, items: Sequence[Fact | TypesetFormula]) -> None:
        if items or self.items:
            self.items = items
            self.setAccessibleDescription(". ".join(f"{name} {text}" for name, text in self.texts.items()))
            before = self.minimumHeight()
            self._place()
            if self.minimumHeight() > before:
                self.grew.emit()

    def height_at(self, width: int) -> int:
        return round(max((box.bottom() for box in self._flow(width)), default=0)) + 2

    def term_at(self, event: QHelpEvent) -> str:
        boxes = zip(self.items, self._boxes, strict=True)
        return next((item.name for item, box in boxes if box.contains(event.pos())), "")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._appearance.theme
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for item, box in zip(self.items, self._boxes, strict=True):
                painter.setFont(qfont(theme, 11.5))
                painter.setPen(qcolour(theme, "muted"))
                painter.drawText(
                    box, WRAPPED, item.text if isinstance(item, Fact) and not item.name else item.name
                )
                body = box.adjusted(0, theme.px(16), 0, 0)
                if isinstance(item, TypesetFormula):
                    self._draw_formula(painter, item, body)
                elif item.name:
                    self._draw_table(painter, item, body)

    def _draw_formula(self, painter: QPainter, formula: TypesetFormula, box: QRectF) -> None:
        shrink = min(1.0, box.width() / max(line.deviceIndependentSize().width() for line in formula.lines))
        corner = box.topLeft()
        for line in formula.lines:
            painter.drawImage(QRectF(corner, line.deviceIndependentSize() * shrink), line)
            corner += QPointF(0, line.deviceIndependentSize().height())

    def _draw_table(self, painter: QPainter, fact: Fact, box: QRectF) -> None:
        theme = self._appearance.theme
        painter.setFont(qfont(theme, 14, bold=not fact.bracketed and len(fact.rows) == 1))
        painter.setPen(qcolour(theme, "ink"))
        widths, line, left = (
            self._column_widths(fact),
            theme.px(18),
            box.left() + (theme.px(6) if fact.bracketed else 0),
        )
        side = Qt.AlignmentFlag.AlignRight if fact.bracketed else Qt.AlignmentFlag.AlignLeft
        for column, width in enumerate(widths):
            for row, texts in enumerate(fact.rows):
                painter.drawText(QRectF(left, box.top() + row * line, width, line + 2), side, texts[column])
            left += width + theme.px(11)
        if fact.bracketed:
            painter.setPen(QPen(qcolour(theme, "muted"), 1))
            top, bottom = box.top() + 1, box.top() + len(fact.rows) * line
            for x, tip in ((box.left(), 3), (left - theme.px(6), -3)):
                painter.drawPolyline(
                    [QPointF(x + tip, top), QPointF(x, top), QPointF(x, bottom), QPointF(x + tip, bottom)]
                )

    def _column_widths(self, fact: Fact) -> list[float]:
        metrics = QFontMetricsF(
            qfont(self._appearance.theme, 14, bold=not fact.bracketed and len(fact.rows) == 1)
        )
        return [max(map(metrics.horizontalAdvance, texts)) + 1 for texts in zip(*fact.rows, strict=True)]

    def _size(self, item: Fact | TypesetFormula, room: int) -> QSizeF:
        theme = self._appearance.theme
        small = QFontMetricsF(qfont(theme, 11.5))
        if isinstance(item, TypesetFormula):
            sizes = [line.deviceIndependentSize() for line in item.lines]
            width, height = max(size.width() for size in sizes), sum(size.height() for size in sizes)
        elif not item.name:
            return QSizeF(room, small.boundingRect(QRectF(0, 0, room, 0), WRAPPED, item.text).height())
        else:
            widths = self._column_widths(item)
            width = sum(widths) + theme.px(11) * (len(widths) - 1 + item.bracketed)
            height = theme.px(18) * len(item.rows)
        # Round the width up to a step, so that changing digits seldom move the neighbouring items.
        step = theme.px(12)
        width = -(-max(width, small.horizontalAdvance(item.name) + 1) // step) * step
        return QSizeF(min(width, room), height + theme.px(16))

    def _flow(self, room: int) -> list[QRectF]:
        theme, boxes = self._appearance.theme, []
        left = top = bottom = 0.0
        for at, item in enumerate(self.items):
            size = self._size(item, room)
            if at and (left + size.width() > room or type(item) is not type(self.items[at - 1])):
                left, top = 0.0, bottom + theme.px(7)
            boxes.append(QRectF(QPointF(left, top), size))
            left, bottom = left + size.width() + theme.px(16), max(bottom, top + size.height())
        return boxes

    def _place(self) -> None:
        self._boxes = self._flow(self.width())
        self.setMinimumHeight(round(max((box.bottom() for box in self._boxes), default=0)) + 2)
        self.update()
