"""Small factories, so that every control is named, accessible and styled alike."""

import html
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAccessible, QAction, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAccessibleWidget,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from playground.ui.fitted_text import draw_fitted

W = TypeVar("W", bound=QWidget)
STRETCH = None  # in `row` and `column`
Item = QWidget | QLayout | None


def named(widget: W, name: str, spoken: str, tip: str = "", role: str = "") -> W:
    widget.setObjectName(name)
    if isinstance(widget, QLabel):  # a name would hide its text from screen readers
        widget.setAccessibleDescription(spoken)
    else:
        widget.setAccessibleName(spoken)
    if tip:
        widget.setToolTip(plain_tip(tip))
    if role:
        widget.setProperty("role", role)
    return widget


def control(widget: W, name: str, spoken: str, tip: str = "", role: str = "") -> W:
    """Name a control that does not take the focus when clicked, so that Space and the arrows still control
    the run.
    """
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return named(widget, name, spoken, tip, role)


def plain_tip(text: str) -> str:
    """Escape a tooltip's text as HTML, since Qt would otherwise guess its format.

    This also wraps long text.
    """
    wrapping = "normal" if len(text) > 60 else "pre"
    return f"<p style='white-space:{wrapping}'>{html.escape(text)}</p>"


def plain_caption(text: str) -> str:
    """Escape "&", which would mark a shortcut in a button, a menu or a tab."""
    return text.replace("&", "&&")


def set_role(widget: QWidget, role: str) -> None:
    if (widget.property("role") or "") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


def keep_room_when_hidden(widget: QWidget) -> None:
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    widget.setSizePolicy(policy)


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    return made


class ShortLabel(QLabel):
    """A one-line label that never asks for more space, so that frequent changes need no new layout."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def set_width(self, pixels: int) -> None:
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setFixedWidth(pixels)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_fitted(painter, self.rect(), self.alignment(), self.text())


class Choice(QComboBox):
    def __init__(
        self, name: str, spoken: str, options: Iterable[tuple[str, Any]] = (), tip: str = ""
    ) -> None:
        super().__init__()
        control(self, name, spoken, tip)
        self.setItemDelegate(QStyledItemDelegate(self))
        self.setMaxVisibleItems(24)
        self.set_options(options)

    def set_options(self, options: Iterable[tuple[str, Any]], current: Any = None) -> None:
        """Like `show_value`, this emits nothing."""
        blocked = self.blockSignals(True)
        self.clear()
        for text, value in options:
            self.addItem(text, value)
        self.setCurrentIndex(max(self.findData(current), 0))
        self.blockSignals(blocked)

    def show_value(self, value: Any) -> None:
        blocked = self.blockSignals(True)
        self.setCurrentIndex(self.findData(value))
        self.blockSignals(blocked)

    def on_choice(self, slot: Callable[[Any], object]) -> None:
        self.currentIndexChanged.connect(lambda _: slot(self.currentData()))

    def shrinkable(self, characters: int = 6) -> "Choice":
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(characters)
        return self

    def shown_option(self) -> QStyleOptionComboBox:
        """Its text ends in … where Qt would cut it in the middle of a letter."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        field = self.style().subControlRect(
            QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, self
        )
        room = field.width() - (0 if option.currentIcon.isNull() else option.iconSize.width() + 4)
        text = self.placeholderText() if self.currentIndex() < 0 else option.currentText
        option.currentText = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
        return option

    def paintEvent(self, event: QPaintEvent) -> None:
        option = self.shown_option()
        if not option.currentText.endswith("…"):
            super().paintEvent(event)
            return
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change what passes under the pointer


class Slider(QSlider):
    def __init__(self, name: str, spoken: str, maximum: int, tip: str = "") -> None:
        super().__init__(Qt.Orientation.Horizontal)
        control(self, name, spoken, tip)
        self.setRange(0, maximum)
        self.spoken_value = ""  # the real value, if the position only stands for it

    def show_value(self, value: int) -> None:
        if not self.isSliderDown():
            blocked = self.blockSignals(True)
            self.setValue(value)
            self.blockSignals(blocked)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class _SpokenSlider(QAccessibleWidget):
    """Gives screen readers a slider's real value. Qt's own interface gives its position."""

    def text(self, kind: QAccessible.Text) -> str:
        if kind == QAccessible.Text.Value and isinstance(slider := self.object(), Slider):
            return slider.spoken_value or str(slider.value())
        return super().text(kind)


def _accessible(_: str, widget: QObject) -> QAccessibleWidget | None:
    return _SpokenSlider(widget, QAccessible.Role.Slider) if isinstance(widget, Slider) else None


QAccessible.installFactory(_accessible)


def button(text: str, name: str, slot: Callable[[], object], tip: str = "", role: str = "") -> QPushButton:
    made = control(QPushButton(text), name, text, tip, role)
    made.clicked.connect(lambda: slot())
    return made


def switch(text: str, name: str, slot: Callable[[bool], object], tip: str = "") -> QCheckBox:
    """Make a checkbox. `slot` is called only for the user's clicks, not for `setChecked`."""
    made = control(QCheckBox(text), name, text, tip)
    made.clicked.connect(lambda: slot(made.isChecked()))
    return made


def action_button(action: QAction, with_text: bool = False, role: str = "command") -> QToolButton:
    made = control(QToolButton(), f"{action.objectName()}_button", action.iconText(), role=role)
    made.setDefaultAction(action)
    if with_text:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def row(*items: Item, spacing: int = 6, margin: int = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margin)


def column(*items: Item, spacing: int = 6, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margin)


def _filled(layout: QBoxLayout, items: tuple[Item, ...], spacing: int, margin: int) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def shares(*parts: tuple[QWidget | QLayout, int], spacing: int = 12) -> QBoxLayout:
    """A row whose items divide its width in these proportions."""
    layout = row(*(item for item, _ in parts), spacing=spacing)
    for at, (_, share) in enumerate(parts):
        layout.setStretch(at, share)
    return layout


def captioned(*lines: tuple[str, QWidget | QLayout]) -> QLayout:
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setHorizontalSpacing(8)
    grid.setVerticalSpacing(4)
    grid.setColumnStretch(1, 1)
    for at, (caption, item) in enumerate(lines):
        grid.addWidget(label(caption, "muted"), at, 0)
        grid.addLayout(row(item), at, 1)
    return grid


def notice(name: str) -> QLabel:
    """A sentence in the middle of a space that has nothing else to show."""
    made = named(label(role="muted", wrap=True), name, "Message")
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


def holder(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


def empty_out(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            for part in (widget, *widget.findChildren(QWidget)):
                part.setObjectName("")  # its successor has the name now
            widget.deleteLater()


def scrolling(content: QWidget, name: str) -> QScrollArea:
    area = named(QScrollArea(), name, name.replace("_", " "))
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    if (layout := content.layout()) is not None:  # or new rows squeeze the others until the area catches up
        layout.setSizeConstraints(
            QLayout.SizeConstraint.SetDefaultConstraint, QLayout.SizeConstraint.SetMinimumSize
        )
    return area


class Card(QFrame):
    def __init__(self, name: str) -> None:
        super().__init__()
        named(self, name, name.replace("_", " "), role="card")
