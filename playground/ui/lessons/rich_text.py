"""Showing a lesson's text with its formulas."""

import html
import re
from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QCursor, QDesktopServices, QImage, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QTextBrowser, QToolTip

from algorithms.core.interruption import checkpoint
from playground.engine.worker import Worker
from playground.lessons.blocks import Block
from playground.lessons.markup import Formula, picture_names, to_html
from playground.render.theme import LIGHT, Theme
from playground.ui.appearance import Appearance
from playground.ui.formulas import formula_image
from playground.ui.lessons.pictures import data_address, shown_picture
from playground.ui.widgets import control, plain_tip

TEXT_PIXELS, LINE_PIXELS = 15, 23
BOX_PADDING, QUESTION_HEIGHT = 9, 130
SCROLL_BAR_ROOM, LABEL_WIDTH = 10, 260
TALL = 1.3  # lines; a formula that is taller needs more room than its line has


class RichText(QTextBrowser):
    """A text view that asks for the full height of its text, and scrolls if it gets less."""

    def __init__(self, appearance: Appearance, name: str) -> None:
        super().__init__()
        control(self, name, "The page's text")
        self.setOpenLinks(False)  # a link opens in the user's browser, and only when it is clicked
        self.anchorClicked.connect(lambda address: QDesktopServices.openUrl(address))
        self.highlighted.connect(self._show_address)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.document().setDocumentMargin(0)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)
        self.verticalScrollBar().rangeChanged.connect(self._keep_end_in_view)
        self._appearance = appearance
        self._blocks: Sequence[Block] = ()
        self._to_end = False
        self._pictures: Mapping[str, str] = {}
        self._images: dict[str, QImage] = {}  # by their address
        self._worker = Worker(self)
        self._worker.succeeded.connect(self._show)
        appearance.changed.connect(self._typeset)

    def show_blocks(
        self, blocks: Sequence[Block], to_end: bool = False, pictures: Mapping[str, str] | None = None
    ) -> None:
        if (blocks, pictures or {}) != (self._blocks, self._pictures):
            self._blocks, self._to_end, self._pictures = blocks, to_end, pictures or {}
            self._typeset()

    def sizeHint(self) -> QSize:
        return QSize(200, round(self.document().size().height()) + 2)

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint().boundedTo(self.sizeHint())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._images and self.width() != self._typeset_width:
            self._typeset()

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Load only the lesson's own formulas and pictures, never a file or a URL."""
        return self._images.get(QUrl(name).toString(), QImage())

    def _show_address(self, address: QUrl) -> None:
        """Show where a link leads, since its text can say anything."""
        text = address.toString(QUrl.ComponentFormattingOption.FullyEncoded)
        QToolTip.showText(QCursor.pos(), plain_tip(text) if text else "", self)

    def _typeset(self) -> None:
        blocks, theme, density = self._blocks, self._appearance.theme, self.devicePixelRatioF()
        self._typeset_width = width = self.width()
        pictures = self._pictures
        self._worker.submit(lambda _: typeset(blocks, theme, density, width - SCROLL_BAR_ROOM, pictures))

    def _show(self, typeset: tuple[str, dict[str, QImage]]) -> None:
        markup, self._images = typeset
        self.document().clear()  # which forgets the last page's images
        self.setHtml(markup)
        self._keep_end_in_view()
        if self._images and self.width() != self._typeset_width:
            self._typeset()

    def _keep_end_in_view(self) -> None:
        if self._to_end:
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())


class QuestionText(RichText):
    """A text view that keeps its height when space is short, so that the question stays visible."""

    def __init__(self, appearance: Appearance, name: str) -> None:
        super().__init__(appearance, name)
        self.setAccessibleName("The question")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(100, self._appearance.theme.px(QUESTION_HEIGHT)))


def typeset(
    blocks: Sequence[Block], theme: Theme, density: float, width: int, pictures: Mapping[str, str]
) -> tuple[str, dict[str, QImage]]:
    size, gap, padding = theme.px(TEXT_PIXELS), theme.px(8), theme.px(BOX_PADDING)
    # A fixed height, or lines that hold a formula would stand further apart than the others.
    running = f"line-height: {theme.px(LINE_PIXELS)}px; -qt-line-height-type: fixed"
    displayed = "line-height: 100%; -qt-line-height-type: proportional"
    parts = [
        f"<style>p {{ font-size: {size}px; margin: 0 0 {gap}px 0; {running}; }}",
        f"li {{ font-size: {size}px; }} ul, ol {{ margin: 0 0 0 {gap * 3}px; -qt-list-indent: 0; }}",
        f"a {{ color: {theme.accent}; }} pre {{ white-space: pre-wrap; margin: 0 0 {gap}px 0; }}",
        f"code, pre {{ font-size: {theme.px(TEXT_PIXELS - 1)}px; background-color: {theme.field}; }}",
        f'p[align="center"] {{ {displayed}; }}</style>',
    ]
    formulas: list[Formula] = []
    images: dict[str, QImage] = {}
    has_text = False
    for heading, text in blocks:
        first, room = len(formulas), width - (2 * padding if heading else 0)
        body = to_html(text, formulas)
        for at in range(first, len(formulas)):
            checkpoint()
            images[f"formula:{at}"] = _fitted(formulas[at], theme, density, room)
        for name in picture_names(text):
            checkpoint()
            images[f"picture:{name}"] = shown_picture(pictures.get(name, ""), theme, density, room)
        body = _with_room_for_tall_formulas(body, images, theme.px(LINE_PIXELS))
        if heading:
            title = f'<p style="color: {theme.accent}; font-weight: 600; margin-bottom: 2px">{heading}</p>'
            cell = (
                f'<td bgcolor="{theme.accent_wash}" style="padding: {gap}px {padding}px">{title}{body}</td>'
            )
            above = f"margin-top: {theme.px(12) if has_text else 0}px"
            body = f'<table width="100%" cellspacing="0" style="{above}"><tr>{cell}</tr></table>'
        parts.append(body)
        has_text |= bool(body)
    return "".join(parts), images


def web_html(blocks: Sequence[Block], pictures: Mapping[str, str], width: int = 640) -> str:
    """Return HTML for a browser, with its formulas and pictures as data URLs."""
    parts = []
    for heading, text in blocks:
        formulas: list[Formula] = []
        body = to_html(text, formulas)
        found = {
            f"formula:{at}": (_fitted(each, LIGHT, 2, width), each[0]) for at, each in enumerate(formulas)
        }
        for name in picture_names(text):
            found[f"picture:{name}"] = shown_picture(pictures.get(name, ""), LIGHT, 2, width), name
        for address, (image, words) in found.items():
            look = (
                f'class="{address.partition(":")[0]}" width="{round(image.deviceIndependentSize().width())}"'
            )
            body = body.replace(
                f'src="{address}"', f'src="{data_address(image)}" {look} alt="{html.escape(words)}"'
            )
        parts.append(f'<div class="box"><h3>{heading}</h3>{body}</div>' if heading else body)
    return "".join(parts)


def label_html(text: str, theme: Theme, density: float) -> str:
    """Return HTML for a QLabel. A label cannot load resources, so the images are data URLs."""
    formulas: list[Formula] = []
    markup = re.sub(
        r'</?p( align="center")?>|<img src="picture:[^"]*">', " ", to_html(text, formulas, is_label=True)
    )
    for at, (latex, _) in enumerate(formulas):
        image = _fitted((latex, True), theme, density, theme.px(LABEL_WIDTH))
        width, height = image.deviceIndependentSize().toSize().toTuple()
        markup = markup.replace(
            f'src="formula:{at}"', f'src="{data_address(image)}" width="{width}" height="{height}"'
        )
    return markup


def _with_room_for_tall_formulas(body: str, images: dict[str, QImage], line: int) -> str:
    def loosened(paragraph: re.Match[str]) -> str:
        addresses = re.findall(r'<img src="([^"]*)"', paragraph[1])
        if all(images[address].deviceIndependentSize().height() <= TALL * line for address in addresses):
            return paragraph[0]
        return f'<p style="line-height: {line}px; -qt-line-height-type: minimum">{paragraph[1]}</p>'

    return re.sub(r"<p>(.*?)</p>", loosened, body)


def _fitted(formula: Formula, theme: Theme, density: float, width: int) -> QImage:
    """Typeset a formula. It cannot be wrapped, so one that is too wide is made smaller."""
    latex, inline = formula
    size = TEXT_PIXELS + (1.5 if inline else 2.5)
    image = formula_image(latex, theme, size, inline, density)
    share = max(width, 100) / image.deviceIndependentSize().width()
    return image if share >= 1 else formula_image(latex, theme, size * share * 0.98, inline, density)
