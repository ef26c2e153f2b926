"""The tabs of the lesson editor. Each tab shows some fields of a page, and returns all of them at once."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QSizePolicy,
    QWidget,
)

from playground.lessons.lesson import MAX_LINE, Page
from playground.limits import UserError
from playground.typed_numbers import field_text, parse_share_or_number
from playground.ui.appearance import Appearance
from playground.ui.lessons.rich_text import RichText
from playground.ui.widgets import Choice, Item, button, column, label, named, row, set_role, switch

CONTROLS = {
    "data": "The data panel",
    "data:columns": "A table's columns",
    "tools": "Drawing tools",
    "axes": "A table's axes",
    "transport": "Play, step and speed",
    "results": "Results and curves",
    "scores": "Results without curves",
    "picker": "The model picker",
    "compare": "Compare",
    "inspectors": "Every inspector",
    "settings": "Every setting",
    "predict-first": "Settings only after the prediction",
}


class FormPart(QWidget):
    edited = Signal()
    scene_edited = Signal(object)
    refused = Signal(str)

    def show_page(self, page: Page) -> None:
        raise NotImplementedError

    def fields(self) -> dict[str, Any]:
        """Return the values of the `PageContent` fields that this tab edits."""
        raise NotImplementedError

    def arrange(self, *items: Item | str) -> None:
        """Lay the items out in a column. A string becomes a caption."""
        captioned = (label(item, "small", wrap=True) if isinstance(item, str) else item for item in items)
        layout = column(*captioned, spacing=4)
        layout.setContentsMargins(0, 8, 0, 0)
        for at, item in enumerate(items):
            layout.setStretch(at, isinstance(item, QAbstractScrollArea))  # the texts and lists take the room
        self.setLayout(layout)

    def line(self, name: str, spoken: str) -> QLineEdit:
        field = named(QLineEdit(maxLength=MAX_LINE, placeholderText=spoken), f"edit_{name}", spoken)
        field.textChanged.connect(self.edited)
        field.inputRejected.connect(lambda: self.refused.emit(f"That field holds {MAX_LINE} letters."))
        return field

    def prose(self, name: str, spoken: str, placeholder: str = "") -> QPlainTextEdit:
        field = named(QPlainTextEdit(tabChangesFocus=True), f"edit_{name}", spoken)
        field.setPlaceholderText(placeholder or spoken)
        field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        field.setMinimumHeight(46)
        field.textChanged.connect(self.edited)
        return field

    def choice(self, name: str, spoken: str, options: Iterable[tuple[str, Any]] = ()) -> Choice:
        choice = Choice(f"edit_{name}", spoken, options).shrinkable(10)
        choice.on_choice(lambda _: self.edited.emit())
        return choice

    def number_in(self, field: QLineEdit, fits: Callable[[float], bool] = lambda _: True) -> float | None:
        """Return the field's number, or None if it is empty or invalid. An invalid field is highlighted."""
        try:
            number = parse_share_or_number(field.text())
        except UserError:
            number = None
        number = number if number is not None and fits(number) else None
        set_role(field, "invalid" if number is None and field.text().strip() else "")
        return number


def show_number(field: QLineEdit, number: float | None, percent: bool = False) -> None:
    if number is None:
        field.setText("")
    else:
        field.setText(f"{field_text(100 * number)}%" if percent else field_text(number))


def lines_of(field: QPlainTextEdit) -> list[str]:
    return [line.strip() for line in field.toPlainText().splitlines() if line.strip()]


class TextPart(FormPart):
    def __init__(self, appearance: Appearance, add_picture: Callable[[], object]) -> None:
        super().__init__()
        self._title = self.line("title", "The page's title")
        hint = "A blank line starts a paragraph. Write **bold**, *italic*, $\\theta x$ or $$y = \\theta x$$."
        self.text = self.prose("text", "Text", hint)
        self.preview = RichText(appearance, "page_preview")
        self.preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.preview.setMinimumHeight(46)
        picture = button("Add a picture…", "add_picture", add_picture, "It is stored in the lesson's file")
        self.arrange(self._title, self.text, row(label("PREVIEW", "heading"), None, picture), self.preview)

    def show_page(self, page: Page) -> None:
        self._title.setText(page.content.title)
        self.text.setPlainText(page.content.text)

    def fields(self) -> dict[str, Any]:
        return {"title": self._title.text(), "text": self.text.toPlainText()}


class ControlsPart(FormPart):
    def __init__(self) -> None:
        super().__init__()
        self._controls = named(QListWidget(), "page_controls", "Controls to leave visible")
        self._controls.itemChanged.connect(self.edited)
        self._paused = switch("Start paused", "page_paused", lambda _: self.edited.emit())
        tip = "A written answer may not need it. A challenge or a coding task always shows it."
        self._canvas = switch("Show the canvas", "page_canvas", lambda _: self.edited.emit(), tip)
        about = "Leave these visible. A challenge does not count if any other setting is changed."
        self.arrange(about, self._controls, row(self._canvas, self._paused))

    def show_page(self, page: Page) -> None:
        settings, shown = page.scene.models[0].learner.describe(), page.content.controls
        offered = CONTROLS | {f"setting:{name}": f"Setting: {each.label}" for name, each in settings.items()}
        self._controls.clear()
        for name in dict.fromkeys([*offered, *shown]):
            item = QListWidgetItem(offered.get(name, name), self._controls)
            item.setData(Qt.ItemDataRole.UserRole, name)
            item.setCheckState(Qt.CheckState.Checked if name in shown else Qt.CheckState.Unchecked)
        self._paused.setChecked(page.content.paused)
        self._canvas.setChecked(page.content.canvas)

    def fields(self) -> dict[str, Any]:
        items = (self._controls.item(at) for at in range(self._controls.count()))
        ticked = [i.data(Qt.ItemDataRole.UserRole) for i in items if i.checkState() == Qt.CheckState.Checked]
        return {"controls": ticked, "paused": self._paused.isChecked(), "canvas": self._canvas.isChecked()}


class MorePart(FormPart):
    def __init__(self) -> None:
        super().__init__()
        self._worth = self.line("worth", "1")
        self._worth.setAccessibleName("Worth")
        self._hints = self.prose("hints", "Hints", "One on each line. They open one at a time.")
        self._notes = self.prose("notes", "Speaker notes", "For you, under Lessons > Speaker Notes.")
        worth = row(label("The page's questions are together worth"), self._worth)
        self.arrange(worth, "Hints", self._hints, "Speaker notes", self._notes)

    def show_page(self, page: Page) -> None:
        show_number(self._worth, page.content.worth)
        self._hints.setPlainText("\n".join(page.content.hints))
        self._notes.setPlainText(page.content.notes)

    def fields(self) -> dict[str, Any]:
        worth = self.number_in(self._worth, lambda number: 0 <= number <= 1e6)
        notes = self._notes.toPlainText()
        return {"worth": 1.0 if worth is None else worth, "hints": lines_of(self._hints), "notes": notes}
