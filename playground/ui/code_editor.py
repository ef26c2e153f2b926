"""An editor for Python, with line numbers, and with an error and the variables shown at their lines."""

import keyword
import re
from collections.abc import Iterator, Mapping

from PySide6.QtCore import QEvent, QMimeData, QRectF, QRegularExpression, Qt, Signal
from PySide6.QtGui import (
    QFontDatabase,
    QHelpEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QSyntaxHighlighter,
    QTextBlock,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QToolTip, QWidget

from playground.render.qt.style import qcolour
from playground.ui.appearance import Appearance
from playground.ui.widgets import named, plain_tip

INDENT = "    "
_TOKENS = re.compile(
    r"""(?P<muted>#.*|"[^"]*"|'[^']*')"""
    rf"|(?P<accent>\b(?:{'|'.join(keyword.kwlist)})\b)"
    r"|(?P<number>\b\d+\.?\d*(?:e[-+]?\d+)?)"
)
_NUMBER_COLOUR = 2  # the third class's green, which can be read in both themes
_ENDS_BLOCK = re.compile(r"\s*(return|break|continue|pass)\b")
Key, Move = Qt.Key, QTextCursor.MoveOperation


class _Colouring(QSyntaxHighlighter):
    def __init__(self, editor: QPlainTextEdit, appearance: Appearance) -> None:
        super().__init__(editor.document())
        self._appearance = appearance

    def highlightBlock(self, text: str) -> None:
        theme = self._appearance.theme
        in_docstring, quotes = self.previousBlockState() == 1, text.count('"""')
        self.setCurrentBlockState((in_docstring + quotes) % 2)
        if in_docstring or quotes:
            self.setFormat(0, len(text) + 8, qcolour(theme, "muted"))
            return
        for token in _TOKENS.finditer(text):
            tint = _NUMBER_COLOUR if token.lastgroup == "number" else str(token.lastgroup)
            self.setFormat(token.start(), len(token[0]), qcolour(theme, tint))


class CodeEditor(QPlainTextEdit):
    edited = Signal(str)  # by the user
    run_asked = Signal()

    def __init__(self, appearance: Appearance, name: str, spoken: str) -> None:
        super().__init__()
        named(self, name, spoken)
        self._appearance, self._text = appearance, ""
        self._notes: Mapping[int, tuple[str, str]] = {}
        self._error_line: int | None = None
        self._colouring = _Colouring(self, appearance)
        self._gutter = QWidget(self)
        self._gutter.installEventFilter(self)
        self.textChanged.connect(self._announce)
        self.updateRequest.connect(lambda *_: self._gutter.update())
        appearance.changed.connect(self._restyle)
        self._restyle()

    def show_text(self, text: str) -> None:
        """This emits nothing. If the text is the one in view, the cursor and the undo history stay."""
        if text != self._text:
            blocked = self.blockSignals(True)
            self.setPlainText(text)
            self.blockSignals(blocked)
            self._text = self.toPlainText()
            self.show_notes({})
            self.show_error_at(None)

    def start_typing(self) -> None:
        """Put the cursor below the first function that has only its docstring, or else at the end."""
        self.setFocus()
        self.moveCursor(Move.Start)
        if self.find(QRegularExpression(f"^{INDENT}$")):
            self.moveCursor(Move.EndOfBlock)
        else:
            self.moveCursor(Move.End)

    def show_notes(self, notes: Mapping[int, tuple[str, str]]) -> None:
        """By line number: the text that stands beside the line, and the longer one for its tooltip."""
        if notes != self._notes:
            self._notes = notes
            self.viewport().update()

    def show_error_at(self, line: int | None) -> None:
        is_new, self._error_line = line != self._error_line, line
        selections = []
        if line is not None and (block := self.document().findBlockByNumber(line - 1)).isValid():
            selection = QTextEdit.ExtraSelection()
            selection.cursor = QTextCursor(block)
            selection.format.setBackground(qcolour(self._appearance.theme, "warning", 0.18))
            selection.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
            selections.append(selection)
            if is_new and block not in (shown for shown, _ in self._visible_blocks()):
                self.verticalScrollBar().setValue(max(block.firstLineNumber() - 3, 0))
        self.setExtraSelections(selections)
        self._gutter.update()

    def event(self, event: QEvent) -> bool:
        pages = (Key.Key_PageUp, Key.Key_PageDown, Key.Key_Escape)  # which the window would take
        is_offered = event.type() == QEvent.Type.ShortcutOverride and not self.isReadOnly()
        if is_offered and isinstance(event, QKeyEvent) and event.key() in pages:
            event.accept()
            return True
        return super().event(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return self.isReadOnly() and super().focusNextPrevChild(forwards)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, cursor = event.key(), self.textCursor()
        before = cursor.block().text()[: cursor.positionInBlock()]
        has_modifier = bool(event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier)
        if self.isReadOnly():
            super().keyPressEvent(event)
        elif key in (Key.Key_Return, Key.Key_Enter) and has_modifier:
            self.run_asked.emit()
        elif key in (Key.Key_Return, Key.Key_Enter):
            self.insertPlainText("\n" + _next_indent(before))
            self.ensureCursorVisible()
        elif key == Key.Key_Escape:
            self.clearFocus()
        elif key == Key.Key_Backtab or (key == Key.Key_Tab and cursor.hasSelection()):
            self._indent_lines(key == Key.Key_Tab)
        elif key == Key.Key_Tab:
            self.insertPlainText(INDENT[len(before) % len(INDENT) :])
        elif key == Key.Key_Backspace and before and not before.strip(" ") and not cursor.hasSelection():
            cursor.movePosition(
                Move.Left, QTextCursor.MoveMode.KeepAnchor, (len(before) - 1) % len(INDENT) + 1
            )
            cursor.removeSelectedText()
        else:
            super().keyPressEvent(event)

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(source.text().expandtabs(len(INDENT)))  # Python refuses a mix of tabs and spaces

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        box, width = self.viewport().geometry(), self.viewportMargins().left()
        self._gutter.setGeometry(box.left() - width, box.top(), width, box.height())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            _, tip = self._notes.get(self.cursorForPosition(event.pos()).blockNumber() + 1, ("", ""))
            QToolTip.showText(event.globalPos(), tip and plain_tip(tip).replace("\n", "<br>"), self)
            return True
        return super().viewportEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        theme, metrics = self._appearance.theme, self.fontMetrics()
        with QPainter(self.viewport()) as painter:
            for block, box in self._visible_blocks():
                if (note := self._notes.get(block.blockNumber() + 1)) is None:
                    continue
                end = block.layout().lineAt(block.layout().lineCount() - 1).naturalTextRect()
                place = end.translated(box.topLeft())
                place.moveLeft(place.right() + theme.px(12))
                room = int(self.viewport().width() - place.left()) - 8
                text = metrics.elidedText(note[0], Qt.TextElideMode.ElideRight, room)
                place.setWidth(metrics.horizontalAdvance(text) + 6)
                painter.fillRect(place.adjusted(0, 1, 0, 0), qcolour(theme, "accent_wash"))
                painter.setPen(qcolour(theme, "ink", 0.8))
                painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)

    def eventFilter(self, watched: object, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint and watched is self._gutter:
            with QPainter(self._gutter) as painter:
                painter.setFont(self.font())
                for block, box in self._visible_blocks():
                    line = block.blockNumber() + 1
                    painter.setPen(
                        qcolour(self._appearance.theme, "warning" if line == self._error_line else "muted")
                    )
                    place = QRectF(0, box.top(), self._gutter.width() - 4, box.height())
                    painter.drawText(place, Qt.AlignmentFlag.AlignRight, str(line))
        return False

    def _visible_blocks(self) -> Iterator[tuple[QTextBlock, QRectF]]:
        block = self.firstVisibleBlock()
        while block.isValid():
            box = self.blockBoundingGeometry(block).translated(self.contentOffset())
            if box.top() > self.viewport().height():
                return
            yield block, box
            block = block.next()

    def _indent_lines(self, deeper: bool) -> None:
        cursor, document = self.textCursor(), self.document()
        first = document.findBlock(cursor.selectionStart()).blockNumber()
        last = document.findBlock(max(cursor.selectionEnd() - 1, cursor.selectionStart())).blockNumber()
        cursor.beginEditBlock()
        for block in map(document.findBlockByNumber, range(first, last + 1)):
            start, spaces = QTextCursor(block), len(block.text()) - len(block.text().lstrip(" "))
            if deeper:
                start.insertText(INDENT)
            else:
                start.movePosition(Move.Right, QTextCursor.MoveMode.KeepAnchor, min(spaces, len(INDENT)))
                start.removeSelectedText()
        cursor.endEditBlock()

    def _announce(self) -> None:
        if (text := self.toPlainText()) != self._text:  # new colours also count as a change
            self._text = text
            self.show_notes({})
            self.show_error_at(None)
            self.edited.emit(text)

    def _restyle(self) -> None:
        theme, family = (
            self._appearance.theme,
            QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family(),
        )
        self.setStyleSheet(
            f'QPlainTextEdit {{ font-family: "{family}"; font-size: {theme.px(12)}px; padding: 2px; }}'
        )
        self.setViewportMargins(theme.px(26), 0, 0, 0)
        self._colouring.rehighlight()
        self.show_error_at(self._error_line)


def _next_indent(line: str) -> str:
    indent = line[: len(line) - len(line.lstrip(" "))]
    if line.partition("#")[0].rstrip().endswith(":"):
        return indent + INDENT
    is_complete = line.count("(") + line.count("[") == line.count(")") + line.count("]")
    return indent[: -len(INDENT)] if _ENDS_BLOCK.match(line) and is_complete else indent
