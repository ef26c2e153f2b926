"""Showing a lesson's text with its formulas."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QUrl
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFrame, QTextEdit

from algorithms.core.interruption import checkpoint
from playground.engine.worker import Worker
from playground.lessons.markup import Formula, to_html
from playground.ui.appearance import Appearance
from playground.ui.formulas import formula_image
from playground.ui.theme import Theme
from playground.ui.widgets import control

TEXT_PIXELS = 14
Block = tuple[str, str]  # a heading of ours, which sets the text apart in a box, and the lesson's text


class RichText(QTextEdit):
    def __init__(self, appearance: Appearance, name: str) -> None:
        super().__init__()
        control(self, name, "The page's text")
        self.setReadOnly(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.document().setDocumentMargin(0)
        self._appearance = appearance
        self._blocks: Sequence[Block] = ()
        self._to_end = False
        self._images: list[QImage] = []
        self._worker = Worker(self)
        self._worker.succeeded.connect(self._show)
        appearance.changed.connect(self._typeset)

    def show_blocks(self, blocks: Sequence[Block], to_end: bool = False) -> None:
        if blocks != self._blocks:
            self._blocks, self._to_end = blocks, to_end
            self._typeset()

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Our own formulas, and never a file or an address."""
        number = QUrl(name).path()
        return self._images[int(number)] if number.isdigit() and int(number) < len(self._images) else QImage()

    def _typeset(self) -> None:
        blocks, theme, density = self._blocks, self._appearance.theme, self.devicePixelRatioF()
        self._worker.submit(lambda _: _typeset(blocks, theme, density))

    def _show(self, typeset: tuple[str, list[QImage]]) -> None:
        self._images = typeset[1]
        self.document().clear()
        self.setHtml(typeset[0])
        if self._to_end:
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())


def _typeset(blocks: Sequence[Block], theme: Theme, density: float) -> tuple[str, list[QImage]]:
    formulas: list[Formula] = []
    parts = [f"<style>p {{ font-size: {theme.px(TEXT_PIXELS)}px; margin: 0 0 {theme.px(8)}px 0; }}</style>"]
    for heading, text in blocks:
        body = to_html(text, formulas)
        if heading:
            title = f'<div style="color: {theme.accent}; font-weight: 600">{heading}</div>'
            cell = f'<td bgcolor="{theme.accent_wash}" style="padding: 7px 9px 2px 9px">{title}{body}</td>'
            body = f'<table width="100%" cellspacing="0" style="margin-bottom: 8px"><tr>{cell}</tr></table>'
        parts.append(body)
    images = []
    for latex, inline in formulas:
        checkpoint()
        images.append(formula_image(latex, theme, TEXT_PIXELS + 1.5, inline, density))
    return "".join(parts), images
