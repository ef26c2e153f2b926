"""The manual, read from the Markdown files that come with the program."""

import re
from itertools import product
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QTextBrowser

from playground.render.qt.style import qcolour
from playground.resources import DOCS
from playground.ui.dialog import Dialog
from playground.ui.shell import Shell
from playground.ui.widgets import column, named, row

FIRST = ("tutorial", "window", "by-hand", "inspectors", "comparing", "tables")
LAST = (
    "teaching",
    "homework",
    "files",
    "algorithms",
    "installing",
    "scripting",
    "api",
    "limits",
    "performance",
    "architecture",
)
PICTURE_WIDTH = 720


def manual_pages() -> list[Path]:
    def order(page: Path) -> tuple[int, str]:
        known = (*FIRST, "", *LAST)
        return known.index(page.stem if page.stem in known else ""), page.stem

    return sorted(DOCS.glob("*.md"), key=order)


class _Text(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """The manual's own pictures, no wider than its text."""
        image, density = QImage(str(DOCS / "images" / QUrl(name).fileName())), self.devicePixelRatioF()
        if image.width() > PICTURE_WIDTH:
            image = image.scaledToWidth(
                round(PICTURE_WIDTH * density), Qt.TransformationMode.SmoothTransformation
            )
            image.setDevicePixelRatio(density)
        return image


def _rule_rows(table: QTextTable, colour: QColor) -> None:
    for place in product(range(table.rows()), range(table.columns())):
        style = (cell := table.cellAt(*place)).format().toTableCellFormat()
        style.setBottomBorder(1)
        style.setBottomBorderBrush(colour)
        style.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
        cell.setFormat(style)


def _is_code(style: QTextBlockFormat) -> bool:
    """Each line of code is a block of its own, so it gets no space around it."""
    return style.hasProperty(QTextFormat.Property.BlockCodeLanguage)


class Manual(Dialog):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.window, "manual", "Manual")
        self._shell = shell
        self._texts = {page.name: page.read_text(encoding="utf-8") for page in manual_pages()}
        self._search = named(QLineEdit(placeholderText="Search"), "manual_search", "Search the manual")
        self._search.textChanged.connect(self._filter)
        self._search.returnPressed.connect(self._find_next)
        self._contents = named(QListWidget(), "manual_contents", "Contents")
        for text in self._texts.values():
            QListWidgetItem(text.partition("\n")[0].lstrip("# "), self._contents).setSizeHint(QSize(10, 28))
        self._text = named(_Text(openLinks=False), "manual_text", "The manual's page")
        self._text.setFrameShape(QTextBrowser.Shape.NoFrame)
        self._text.anchorClicked.connect(self._follow)
        self._contents.currentRowChanged.connect(self._show)
        for part in (self._search, self._contents):
            part.setFixedWidth(220)
        self.setLayout(row(column(self._search, self._contents), self._text, margin=12, spacing=16))
        self.resize(QSize(1040, 760).boundedTo(shell.window.size() - QSize(20, 40)))
        self.open_page(f"{shell.workspace.workbench.key}.md")

    def open_page(self, name: str) -> None:
        self._contents.setCurrentRow(list(self._texts).index(name) if name in self._texts else 0)

    def _show(self, index: int) -> None:
        document, theme = self._text.document(), self._shell.appearance.theme
        document.setMarkdown(
            list(self._texts.values())[index], QTextDocument.MarkdownFeature.MarkdownDialectGitHub
        )
        restyling = QTextCursor(document)
        restyling.beginEditBlock()  # or every cell's change would lay the page out again
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                style = table.format()
                style.setCellPadding(5)
                style.setBorder(0)
                style.setBottomMargin(10)
                table.setFormat(style)
                _rule_rows(table, qcolour(theme, "faint"))
        block = document.begin()
        while block.isValid():
            if (spacing := block.blockFormat()).headingLevel() > 1:
                spacing.setTopMargin(18)
                spacing.setBottomMargin(6)
            elif not block.textList() and not QTextCursor(block).currentTable() and not _is_code(spacing):
                spacing.setTopMargin(8)
                spacing.setBottomMargin(8)
            QTextCursor(block).setBlockFormat(spacing)
            block = block.next()
        restyling.endEditBlock()
        self._text.moveCursor(QTextCursor.MoveOperation.Start)
        self._find_next()

    def _follow(self, link: QUrl) -> None:
        if link.scheme() or (link.fileName() and link.fileName() not in self._texts):
            self._shell.say(f"That link leads outside the manual: {link.toString()}")
            return
        if link.fileName():
            self.open_page(link.fileName())
        block = self._text.document().begin()
        while block.isValid():
            anchor = re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-")
            if block.blockFormat().headingLevel() and anchor == link.fragment():
                top = self._text.document().documentLayout().blockBoundingRect(block).top()
                self._text.verticalScrollBar().setValue(round(top))
            block = block.next()

    def _filter(self, words: str) -> None:
        found = [words.casefold() in text.casefold() for text in self._texts.values()]
        for index, is_found in enumerate(found):
            self._contents.setRowHidden(index, not is_found)
        if any(found) and not found[self._contents.currentRow()]:
            self._contents.setCurrentRow(found.index(True))
        self._text.moveCursor(QTextCursor.MoveOperation.Start)
        self._find_next()

    def _find_next(self) -> None:
        if (words := self._search.text()) and not self._text.find(words):
            self._text.moveCursor(QTextCursor.MoveOperation.Start)
            self._text.find(words)
