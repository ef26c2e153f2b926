"""The training lines as text that can be typed in."""

from PySide6.QtCore import QEvent, QMimeData, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QSizePolicy, QWidget

from algorithms.sequences.text import MAX_CHARACTERS, split
from playground.ui.widgets import column, holder, label, named
from playground.ui.workspace import Workspace
from playground.workbenches.sequences import edits
from playground.workbenches.sequences.scene import SequenceScene

# The editor holds no more than this, since Qt takes seconds to lay out more.
MOST_LINES, MOST_CHARACTERS, LONGEST = 5_000, 200_000, 20_000
PAUSE = 250  # milliseconds from a key press until the edit is applied


class LineEditor(QPlainTextEdit):
    """An editor for the training lines.

    Of a long text it holds only a part, which begins at the first line on the canvas. Undo is handled by the
    document and not by Qt.
    """

    def __init__(self, workspace: Workspace, range_label: QLabel) -> None:
        super().__init__()
        named(self, "lines", "Training lines")
        self._workspace, self._document = workspace, workspace.document
        self.range_label = range_label
        self._first = self._count = 0
        self._held: tuple[str, ...] | None = None  # the scene's lines when the editor last matched them
        self._gesture, self._line = object(), 0
        self._timer = QTimer(self, singleShot=True, interval=PAUSE)
        self._timer.timeout.connect(self._commit_if_whole)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setUndoRedoEnabled(False)
        self.setAcceptDrops(False)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(90)
        self.textChanged.connect(self._timer.start)
        self.cursorPositionChanged.connect(self._follow_cursor)
        self._document.changed.connect(self._refresh)
        self._document.replacing.connect(self.commit)
        self._refresh()

    def commit(self) -> None:
        self._timer.stop()
        if not self.document().isModified() or self.isReadOnly():
            return
        text = self.document().toRawText()  # which, unlike plain text, keeps no-break spaces
        lines, held_range = (text + "\n").splitlines() if text else [], (self._first, self._count)
        self.document().setModified(False)

        def edit(scene: SequenceScene) -> SequenceScene:
            edited = edits.replace_lines(scene, *held_range, lines)
            self._held, self._count = edited.training.lines, len(lines)
            return edited

        if not self._document.apply("Edit the lines", edit, self._gesture):
            self._held = None
        self._refresh()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            is_undo = event.matches(QKeySequence.StandardKey.Undo) or event.matches(
                QKeySequence.StandardKey.Redo
            )
            if event.type() == QEvent.Type.ShortcutOverride and (
                is_undo or event.matches(QKeySequence.StandardKey.Save)
            ):
                self.commit()
                return False
            # The first Tab in a line separates the input from the output. Any other moves the focus.
            wants_tab = (
                self._document.scene.paired
                and "\t" not in (line := self.textCursor().block().text())
                and line
            )
            self.setTabChangesFocus(not wants_tab or event.key() == Qt.Key.Key_Backtab)
        return super().event(event)

    def insertFromMimeData(self, source: QMimeData) -> None:
        """Apply a long paste directly to the scene, without passing it through the editor."""
        text = source.text()
        if len(text) <= LONGEST or self.isReadOnly():
            super().insertFromMimeData(source)
            return
        cursor = self.textCursor()
        cursor.removeSelectedText()
        self.commit()
        at, lines = self._first + cursor.blockNumber(), text[: 2 * MAX_CHARACTERS].splitlines()
        self._document.apply("Paste", lambda scene: edits.replace_lines(scene, at, 0, lines))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.commit()
        self._gesture = object()
        super().focusOutEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.commit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.setTabStopDistance(max(self.viewport().width() / 2, 40))

    def _follow_cursor(self) -> None:
        """Make each typed line a separate undo step."""
        if (line := self.textCursor().blockNumber()) != self._line:
            self._line = line
            QTimer.singleShot(0, self, self._end_gesture)

    def _end_gesture(self) -> None:
        self.commit()
        self._gesture = object()

    def _commit_if_whole(self) -> None:
        """Wait until a pair is complete.

        A recurrent network would reject half a pair, and lose its weights.
        """
        scene, (given, tab, output) = self._document.scene, self.textCursor().block().text().partition("\t")
        learners = [entry.learner for entry in scene.models if entry.learner.key == "rnn"]
        units = {learner.symbols for learner in learners if scene.paired and tab and self.hasFocus()}
        if all(len(split(given, unit)) == len(split(output, unit)) for unit in units):
            self.commit()

    def _refresh(self) -> None:
        scene = self._document.scene
        lines, top = scene.training.lines, scene.scroll[0]
        self.setPlaceholderText("input, Tab, output" if scene.paired else "Type lines here")
        in_range = self._first <= top < self._first + max(self._count, 1)
        if lines == self._held and (in_range or self.document().isModified()):
            return
        self._first = 0 if _fitting(lines, 0) > top else top
        self._held, self._count = lines, _fitting(lines, self._first)
        shown = lines[self._first : self._first + self._count]
        self.setReadOnly(is_cut := any(len(line) > LONGEST for line in shown))
        position, scrolled = self.textCursor().position(), self.verticalScrollBar().value()
        self.blockSignals(True)
        self.setPlainText("\n".join(line[:2_000] if len(line) > LONGEST else line for line in shown))
        if self.hasFocus():  # as after Undo
            cursor = self.textCursor()
            cursor.setPosition(min(position, self.document().characterCount() - 1))
            self.setTextCursor(cursor)
            self.verticalScrollBar().setValue(scrolled)
        self.blockSignals(False)
        self.document().setModified(False)
        self._gesture, self._line = object(), self.textCursor().blockNumber()
        part = ""
        if self._count < len(lines):
            part = f"Lines {self._first + 1:,}–{self._first + self._count:,}. Scroll the canvas for others."
        self.range_label.setText("This line is too long to edit here." if is_cut else part)
        self.range_label.setVisible(bool(self.range_label.text()))


def line_panel(workspace: Workspace) -> QWidget:
    """The editor, with a note below it that says which lines it holds."""
    panel = holder(layout := column(spacing=7))
    layout.addWidget(note := label(role="small", wrap=True))
    layout.insertWidget(0, LineEditor(workspace, note), 1)
    return panel


def _fitting(lines: tuple[str, ...], first: int) -> int:
    """How many lines fit in the editor, beginning at `first`. A line that is too long is shown alone."""
    size = 0
    for count, line in enumerate(lines[first : first + MOST_LINES]):
        size += len(line)
        if size > MOST_CHARACTERS or len(line) > LONGEST:
            return max(count, 1)
    return len(lines[first : first + MOST_LINES])
