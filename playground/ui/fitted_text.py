"""Fitting one line of text into a widget or a table's cell, without cutting a number."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, Qt
from PySide6.QtGui import QFont, QFontInfo, QFontMetricsF, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from playground.render import text as fitting

CELL_PADDING = 8


def fitted(text: str, font: QFont, width: float) -> tuple[str, QFont]:
    usual = QFontInfo(font).pixelSize()

    def sized(pixels: int) -> QFont:
        other = QFont(font)
        if pixels != usual:
            other.setPixelSize(pixels)
        return other

    shown, pixels = fitting.fitted(
        text, usual, width, lambda part, size: QFontMetricsF(sized(size)).horizontalAdvance(part)
    )
    return shown, sized(pixels)


def draw_fitted(painter: QPainter, area: QRect | QRectF, alignment: Qt.AlignmentFlag, text: str) -> None:
    usual = QFont(painter.font())
    shown, font = fitted(text, usual, area.width())
    painter.setFont(font)
    painter.drawText(area, alignment, shown)
    painter.setFont(usual)


class FittedCells(QStyledItemDelegate):
    """Fits the text of each table cell in the same way as `fitted`."""

    def initStyleOption(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().initStyleOption(option, index)
        if option.rect.width() > CELL_PADDING:  # it has none while the column's width is being found
            option.text, option.font = fitted(option.text, option.font, option.rect.width() - CELL_PADDING)
            option.textElideMode = Qt.TextElideMode.ElideNone
