"""The field for a formula. It typesets as the user types, and marks a mistake at its place."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QImage, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QLineEdit, QMenu, QSizePolicy, QToolButton, QWidget

from algorithms.core.settings import Setting
from algorithms.formulas.parsing import FormulaError
from playground.engine.worker import Worker
from playground.render.qt.style import qcolour
from playground.ui.appearance import Appearance
from playground.ui.formulas import can_typeset, formula_image
from playground.ui.panels.number_field import Commit
from playground.ui.widgets import column, control, named, plain_caption, plain_tip, row, set_role

PREVIEW_HEIGHT = 50  # room for a fraction or for three lines of a message, so that nothing below it moves
TYPE_SIZE = 16
CANVAS_FIRST = 70  # milliseconds before typesetting, which would hold up the new picture


class FormulaField(QWidget):
    """Every text that can be read is committed at once. Any other stays in the field, and changes nothing."""

    preview_height = PREVIEW_HEIGHT

    def __init__(
        self, name: str, setting: Setting, commit: Commit, appearance: Appearance, owner: QObject
    ) -> None:
        """The fields of one `owner` share a worker for typesetting."""
        super().__init__()
        self._setting, self._commit, self._appearance = setting, commit, appearance
        self._value: str | None = None
        self._is_committing = False
        self._wanted: Callable[[], QImage] | None = None
        self.text = named(_Line(self._appearance), name, setting.label)
        self.text.setPlaceholderText(f"A formula in {', '.join(setting.variables)}")
        self.preview = named(_Preview(), f"{name}_preview", f"{setting.label}, typeset", role="note")
        self.examples = self._examples_button(name)
        self.first_row = row(self.text, self.examples, spacing=2)
        self.setLayout(column(self.first_row, self.preview, spacing=2))
        self.examples.setVisible(bool(setting.examples))
        self._typesetter = owner.findChild(_Typesetter) or _Typesetter(owner)
        self._typesetter.finished.connect(self._show_image)
        self.text.textEdited.connect(self._typed)
        self.text.escaped.connect(self._restore)
        self._appearance.changed.connect(self._read)

    def show_value(self, value: str) -> None:
        """Only a new value replaces the text, so that a half-typed formula is not lost."""
        is_new, self._value = value != self._value, value
        if is_new and not self._is_committing:
            self._restore()

    def latex_of(self, text: str) -> str:
        """Raises FormulaError if the text cannot be read."""
        return r";\quad ".join(each.latex() for each in self._setting.formulas_in(text))

    def _examples_button(self, name: str) -> QToolButton:
        made = control(QToolButton(), f"{name}_examples", "Examples", "Examples to start from", "command")
        self._appearance.set_icon(made, "chevron-down")
        menu = QMenu(made)
        for example in self._setting.examples:
            menu.addAction(plain_caption(example)).setData(example)
        menu.triggered.connect(lambda action: self._pick(action.data()))
        made.clicked.connect(lambda: menu.popup(self.text.mapToGlobal(self.text.rect().bottomLeft())))
        return made

    def _pick(self, example: str) -> None:
        self.text.setText(example)
        self.text.gesture = object()
        self._typed()
        self.text.gesture = object()

    def _restore(self) -> None:
        self.text.setText(self._value or "")
        self.text.setCursorPosition(0)
        self._read()

    def _typed(self) -> None:
        if self._read():
            self._is_committing = True
            try:
                accepted = self._commit(self.text.text(), self.text.gesture)
            finally:
                self._is_committing = False
            set_role(self.text, "" if accepted else "invalid")

    def _read(self) -> bool:
        """Typeset the text, or else explain its mistake. Return whether it can be read."""
        text, theme = self.text.text(), self._appearance.theme
        self.preview.setFixedHeight(theme.px(self.preview_height))
        self._wanted = None
        try:
            latex = self.latex_of(text)
        except FormulaError as error:
            if text.strip():
                self.text.mark(error)
                self.preview.show_text(error.sentence, "trouble")
            else:
                self.text.mark(None)
                self.preview.show_image(None)
            return False
        self.text.mark(None)
        if can_typeset(latex):
            self._wanted = partial(
                formula_image, latex, theme, TYPE_SIZE, False, 2 * self.devicePixelRatioF()
            )
            self._typesetter.ask(id(self), self._wanted)
            self.preview.show_image(self.preview.image)
        else:
            self.preview.show_text("This formula is too large to typeset, but it can be used.", "note")
        return True

    def _show_image(self, images: dict[object, QImage]) -> None:
        if self._wanted in images:
            self.preview.show_image(images[self._wanted])


class _Typesetter(QObject):
    """One worker for all the fields of a workspace, since a field can be deleted at any moment."""

    finished = Signal(object)  # each request's image

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: dict[int, Callable[[], QImage]] = {}
        self._worker = Worker(self)
        self._worker.succeeded.connect(self._finish)
        self._timer = QTimer(self, singleShot=True, interval=CANVAS_FIRST)
        self._timer.timeout.connect(self._submit)

    def ask(self, field: int, typeset: Callable[[], QImage]) -> None:
        self._waiting[field] = typeset
        self._worker.cancel()
        self._timer.start()

    def _submit(self) -> None:
        requests = tuple(self._waiting.values())
        self._worker.submit(lambda _: {request: request() for request in requests})

    def _finish(self, images: object) -> None:
        self._waiting = {}
        self.finished.emit(images)


class _Line(QLineEdit):
    escaped = Signal()

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self.error: FormulaError | None = None
        self.gesture = object()  # all that is typed in one visit is undone together
        self.returnPressed.connect(self.clearFocus)

    def mark(self, error: FormulaError | None) -> None:
        self.error = error
        set_role(self, "invalid" if error else "")
        self.update()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.gesture = object()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.error is None:
            return
        text, width_of, cursor = self.text(), self.fontMetrics().horizontalAdvance, self.cursorRect()
        origin = cursor.center().x() + 1 - width_of(text[: self.cursorPosition()])  # the text may be scrolled
        left, width = width_of(text[: self.error.start]), width_of(text[self.error.start : self.error.end])
        place = QRectF(origin + left, cursor.top(), width or width_of("0"), cursor.height())
        with QPainter(self) as painter:
            theme = self._appearance.theme
            painter.fillRect(place, qcolour(theme, "warning", 0.25))
            painter.fillRect(place.adjusted(0, place.height() - 2, 0, 0), qcolour(theme, "warning"))


class _Preview(QLabel):
    """A typeset formula, made smaller if it does not fit, or else a sentence."""

    def __init__(self) -> None:
        super().__init__()
        self.image: QImage | None = None
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_image(self, image: QImage | None) -> None:
        self.image = image
        self.show_text("", "note")

    def show_text(self, text: str, role: str) -> None:
        self.setText(text)
        self.setToolTip(plain_tip(text) if text else "")
        set_role(self, role)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.text() or self.image is None:
            super().paintEvent(event)
            return
        size = self.image.deviceIndependentSize()
        size *= min(1, self.width() / size.width(), self.height() / size.height())
        place = QRectF(
            (self.width() - size.width()) / 2,
            (self.height() - size.height()) / 2,
            size.width(),
            size.height(),
        )
        with QPainter(self) as painter:
            pixels = (size * self.devicePixelRatioF()).toSize()
            smooth = self.image.scaled(pixels, mode=Qt.TransformationMode.SmoothTransformation)
            painter.drawImage(place, smooth)
