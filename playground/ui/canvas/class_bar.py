"""The classes in the toolbar: which one is current, and adding, renaming and removing them."""

from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QInputDialog, QMenu, QToolButton, QWidget

from algorithms.core.data import UNLABELLED
from playground.limits import MAX_CLASSES
from playground.ui.icons import class_icon, dot_icon
from playground.ui.widgets import Choice, action_button, control, empty_out, plain_caption, row
from playground.ui.workspace import Workspace
from playground.wording import told_apart
from playground.workbench.forms import ClassButtons

NAME_LETTERS = 26  # shared among the classes' buttons
MOST_NAMED, MOST_BUTTONS = 5, 9  # more classes are shown by their symbols, and yet more in a list
EDIT_TIP = ". Right-click to rename or remove."


class ClassBar(QWidget):
    def __init__(self, workspace: Workspace, classes: ClassButtons[Any]) -> None:
        super().__init__()
        self.workspace, self.document, self._classes = workspace, workspace.document, classes
        self._buttons: dict[int, QToolButton] = {}
        self._built: object = None
        commands = workspace.commands
        menu = commands.menus["Edit"].addMenu("Classes")
        self._add = commands.add(menu, "add_class", "Add a Class", self._add_class, icon="plus")
        self.class_actions = [
            commands.add(menu, "rename_class", "Rename the Current Class…", self._rename, ["F2"]),
            *(
                commands.add(menu, each.key, each.title, partial(each.run, workspace))
                for each in classes.commands
            ),
            commands.add(menu, "remove_class", "Remove the Current Class", self._remove),
        ]
        menu.addSeparator()
        for key in range(1, 10):
            commands.add(menu, f"class_{key}", f"Class {key}", partial(self.pick_by_key, key), [str(key)])
        if self._classes.has_no_label:
            commands.add(menu, "no_class", "No Label", partial(self.pick, UNLABELLED), ["0"])
        if classes.digits_by_name:
            commands.add(menu, "class_0", "Class 0", partial(self.pick_by_key, 0), ["0"])
        leading = [action_button(commands.actions[classes.leading.key], True)] if classes.leading else []
        self._list = Choice("current_class", "Class", tip="The current class (1 to 9)" + EDIT_TIP)
        self._list.shrinkable(6).on_choice(self.pick)
        self._offer_edits_on(self._list, None)
        self._chips = row(spacing=0)
        self.setLayout(row(*leading, self._chips, self._list, action_button(self._add), spacing=0))

    def current(self) -> int:
        return int(min(self.workspace.tool_state.current_class, len(self._names) - 1))

    def make_current(self, index: int) -> None:
        self.workspace.set_tool_state(current_class=index)

    def applies(self) -> bool:
        """Whether the scene's classes matter now. If not, the bar is hidden."""
        return self._classes.applies(self.workspace.scene)

    def class_of_key(self, digit: int) -> int:
        if self._classes.digits_by_name and str(digit) in self._names:
            return self._names.index(str(digit))
        return digit - 1

    def pick(self, index: int) -> None:
        """Select a class. An index one past the last class adds a new class."""
        if index == len(self._names):
            self.document.apply("Add class", self._classes.add)
        if index < len(self._names):
            self.make_current(index)
            if self._classes.on_pick is not None and self.applies():
                self._classes.on_pick(self.workspace, index)
        self.refresh()

    def pick_by_key(self, digit: int) -> None:
        if self.applies() and (index := self.class_of_key(digit)) >= 0:
            self.pick(index)

    def fit_within(self, room: int) -> None:
        """Show the classes' names only if there is room for them."""
        for style in (Qt.ToolButtonStyle.ToolButtonTextBesideIcon, Qt.ToolButtonStyle.ToolButtonIconOnly):
            for chip in self._buttons.values():
                if chip.text():
                    chip.setToolButtonStyle(style)
            self._chips.invalidate()
            if self.minimumSizeHint().width() <= room:
                break

    def refresh(self) -> None:
        if self._built != (wanted := (self._names, self.workspace.appearance.theme)):
            self._built = wanted
            self._build()
        self.setVisible(self.applies())
        self._list.show_value(self.current())
        for index, chip in self._buttons.items():
            chip.setChecked(index == self.current())

    @property
    def _names(self) -> tuple[str, ...]:
        return tuple(self.document.scene.class_names)

    def _build(self) -> None:
        names = dict(enumerate(self._names)) | (
            {UNLABELLED: "No label"} if self._classes.has_no_label else {}
        )
        is_listed = len(self._names) > MOST_BUTTONS
        empty_out(self._chips)
        self._buttons = {} if is_listed else {index: self._chip(index, name) for index, name in names.items()}
        for chip in self._buttons.values():
            self._chips.addWidget(chip)
            chip.show()  # at once, or it would not be measured
        self._list.set_options((name, index) for index, name in names.items())
        for at, index in enumerate(names):
            self._list.setItemIcon(at, self._icon(index))
        self._list.setVisible(is_listed)
        self._add.setEnabled(len(self._names) < MAX_CLASSES)
        self.updateGeometry()

    def _icon(self, index: int) -> QIcon:
        theme, markers = self.workspace.appearance.theme, self._classes.markers
        if markers is None:
            return class_icon(theme, index)
        return dot_icon(theme, index, markers(self.document.scene)[index])

    def _chip(self, index: int, name: str) -> QToolButton:
        names, theme = self._names, self.workspace.appearance.theme
        digit = next((digit for digit in range(10) if self.class_of_key(digit) == index), None)
        tip = name if digit is None else f"{name} ({digit})"
        if index != UNLABELLED:
            tip += EDIT_TIP
        chip = control(QToolButton(), f"class_chip_{index + 1}", f"Draw {name}", tip)
        chip.setCheckable(True)
        chip.setIcon(self._icon(index))
        chip.setIconSize(QSize(theme.px(18), theme.px(18)))
        chip.clicked.connect(lambda: self.pick(index))
        if index != UNLABELLED:
            if len(names) <= MOST_NAMED:
                letters = NAME_LETTERS // len(names) - (2 if len(names) > 3 else 0) + 1
                all_fit = sum(map(len, names)) <= max(NAME_LETTERS, letters * len(names))
                chip.setText(plain_caption(name if all_fit else told_apart(names, letters)[index]))
            self._offer_edits_on(chip, index)
        return chip

    def _offer_edits_on(self, widget: QWidget, index: int | None) -> None:
        widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        widget.customContextMenuRequested.connect(partial(self._offer_edits, widget, index))

    def _offer_edits(self, widget: QWidget, index: int | None, position: QPoint) -> None:
        if index is not None:
            self.make_current(index)
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions(self.class_actions)
        menu.popup(widget.mapToGlobal(position))

    def _add_class(self) -> None:
        self.pick(len(self._names))

    def _rename(self) -> None:
        if (index := self.current()) == UNLABELLED:
            return
        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Rename Class")
        dialog.setLabelText("Name")
        dialog.setTextValue(self._names[index])
        dialog.textValueSelected.connect(
            lambda name: self.document.apply("Rename class", lambda s: self._classes.rename(s, index, name))
        )
        dialog.open()

    def _remove(self) -> None:
        if (index := self.current()) != UNLABELLED:
            self.document.apply("Remove class", lambda scene: self._classes.remove(scene, index))
