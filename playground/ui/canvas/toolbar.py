"""The row above the canvas: the tools, the workbench's own controls, and the view buttons."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QActionGroup, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from playground.ui.canvas.class_bar import ClassBar
from playground.ui.panels.form import Form
from playground.ui.widgets import (
    STRETCH,
    Slider,
    action_button,
    column,
    control,
    keep_room_when_hidden,
    row,
    set_role,
    shares,
)
from playground.ui.workspace import Workspace
from playground.workbench.forms import ClassButtons
from playground.workbench.switches import SHELL_SWITCHES
from playground.workbench.tools import Stroke, Tool

RADII = (6, 90)  # of the brush, in pixels
SPACING = 2
NAMES_WIDTH, NAMED_HEIGHT = 560, 44  # a narrower toolbar has only icons


class Toolbar(QWidget):
    tool_taken = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        interface, tool_state = workspace.interface, workspace.tool_state
        self._workspace, self._tool_state = workspace, tool_state
        commands = workspace.commands
        menu, group = commands.menus["Edit"].addMenu("Tools"), QActionGroup(self)
        self._tools = {}
        self._offered: dict[str, bool] = {}
        self._part_width = 0
        self._measured: tuple[object, list[int]] = None, []
        for tool in interface.tools:
            tip, slot = f"{tool.title}. {tool.hint}", partial(self._take, tool)
            action = commands.add(
                menu,
                f"{tool.key}_tool",
                tool.title,
                slot,
                [tool.shortcut],
                tool.icon,
                tip,
                tool.key == tool_state.tool,
            )
            self._tools[tool.key] = action_button(group.addAction(action))
        self._size = Slider("brush_size", "Brush size", RADII[1], "Brush size ([ and ])")
        self._size.setMinimum(RADII[0])
        self._size.setValue(tool_state.radius)
        self._size.setFixedWidth(52)
        self._size.valueChanged.connect(lambda radius: setattr(tool_state, "radius", radius))
        if any(issubclass(tool.gesture, Stroke) for tool in interface.tools):
            keep_room_when_hidden(self._size)  # so that the rest stays put when the tool changes
            menu.addSeparator()
            commands.add(
                menu,
                "smaller_brush",
                "Smaller Brush",
                lambda: self._size.setValue(tool_state.radius - 6),
                ["["],
            )
            commands.add(
                menu,
                "larger_brush",
                "Larger Brush",
                lambda: self._size.setValue(tool_state.radius + 6),
                ["]"],
            )

        self._part: ClassBar | Form
        if isinstance(interface.toolbar, ClassButtons):
            self._part = ClassBar(workspace, interface.toolbar)
        else:
            self._part = Form(workspace, interface.toolbar, in_a_row=True)
        self._overlays = self._overlay_menu()
        show = control(
            QToolButton(), "overlays_button", "Overlays", "Choose what is drawn on the canvas", "command"
        )
        workspace.appearance.set_icon(show, "layers-outline")
        show.setMenu(self._overlays)
        show.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        names = [command.key for command in interface.view_buttons]
        if commands.actions["fit_view"].isVisible():
            names.append("fit_view")
        views = [action_button(commands.actions[name]) for name in names]
        show.setText("Show")
        for name in names:  # one word fits under an icon, and the tooltip says the rest
            commands.actions[name].setIconText(commands.actions[name].text().split()[0])
        self._buttons = [*self._tools.values(), show, *views]
        left = row(*self._tools.values(), self._size, STRETCH, spacing=SPACING)
        right = row(STRETCH, show, *views, spacing=SPACING)
        self._ends = left, right
        self._first_row = shares((left, 1), (self._part, 0), (right, 1), spacing=SPACING)
        self._second_row = row(STRETCH, STRETCH, spacing=0)
        self.setLayout(column(self._first_row, self._second_row, spacing=SPACING))
        self._part.installEventFilter(self)
        workspace.state_changed.connect(self._refresh)
        self._refresh()

    def reset(self) -> None:
        """Select the tool that a lesson's page starts with, and the first class."""
        workspace, interface = self._workspace, self._workspace.interface
        workspace.set_tool_state(current_class=0)
        if special := interface.lesson_tool and interface.lesson_tool(workspace.in_view):
            workspace.take_tool(special)
        elif not self._tools[interface.tools[0].key].isChecked():
            workspace.take_tool(interface.tools[0].key)

    def eventFilter(self, part: QObject, event: QEvent) -> bool:
        changes = QEvent.Type.LayoutRequest, QEvent.Type.ShowToParent, QEvent.Type.HideToParent
        if event.type() in changes and self._wanted_width() != self._part_width:
            self._fit()
        return False

    def _wanted_width(self) -> int:
        return 0 if self._part.isHidden() else self._part.minimumSizeHint().width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def showEvent(self, event: QShowEvent) -> None:
        self._fit()  # the classes may have changed while it was hidden

    def _fit(self) -> None:
        """Move the workbench's controls to a second row if needed, so that they never widen the window."""
        least, with_names = self._widths()
        self.setMinimumWidth(least)
        if isinstance(self._part, ClassBar):
            self._part.fit_within(self.width())
        self._part_width = self._wanted_width()
        fits = least + self._part_width <= self.width()
        px = self._workspace.appearance.theme.px
        is_wide = self.width() >= px(NAMES_WIDTH)
        self._show_names(is_wide and with_names + (self._part_width if fits else 0) <= self.width())
        for button in self._buttons:  # the height stays, so that the canvas does not move if the names go
            button.setMinimumHeight(px(NAMED_HEIGHT) if is_wide else 0)
        place, other = (self._first_row, self._second_row) if fits else (self._second_row, self._first_row)
        if other.indexOf(self._part) >= 0:
            other.removeWidget(self._part)
            place.insertWidget(1, self._part)

    def _widths(self) -> list[int]:
        """What the buttons need without and with their names. Measuring restyles them, which is slow."""
        looks = (
            self.isVisible(),
            self._workspace.appearance.theme,
            [each.isHidden() for each in self._buttons],
        )
        if looks != self._measured[0]:
            self._measured = looks, [self._show_names(False), self._show_names(True)]
        return self._measured[1]

    def _show_names(self, shown: bool) -> int:
        """Show or hide the names under the icons, and return the width that the buttons then need."""
        style = Qt.ToolButtonStyle
        for button in self._buttons:
            button.setToolButtonStyle(style.ToolButtonTextUnderIcon if shown else style.ToolButtonIconOnly)
            set_role(button, "tool" if shown else "command")
        for end in self._ends:
            end.invalidate()
        return sum(end.minimumSize().width() + SPACING for end in self._ends)

    def _take(self, tool: Tool) -> None:
        workspace = self._workspace
        self._switch_to(tool.key)
        workspace.say(tool.hint_for(workspace.in_view))
        if tool.on_take is not None:
            tool.on_take(workspace)
        self.tool_taken.emit()

    def _switch_to(self, key: str) -> None:
        left = self._workspace.tool
        if left.key != key and left.on_leave is not None:
            left.on_leave(self._workspace)
        self._workspace.set_tool_state(tool=key)

    def _refresh(self) -> None:
        self._part.refresh()
        in_view = self._workspace.in_view
        offered = {tool.key: tool.applies(in_view) for tool in self._workspace.interface.tools}
        for key, applies in offered.items():
            self._tools[key].setVisible(applies)
            self._tools[key].defaultAction().setEnabled(applies)
        if not offered[self._tool_state.tool] and any(offered.values()):
            self._switch_to(max(offered, key=offered.__getitem__))
            self._tools[self._tool_state.tool].defaultAction().setChecked(True)
        self._size.setVisible(issubclass(self._workspace.tool.gesture, Stroke))
        if offered != self._offered:
            self._offered = offered
            self._fit()

    def _overlay_menu(self) -> QMenu:
        options, commands = self._workspace.options, self._workspace.commands
        menu = commands.menus["View"].addMenu("Overlays")
        switches = (*self._workspace.workbench.switches, *SHELL_SWITCHES)
        titles = {switch.key: switch.title for switch in switches if switch.title}
        actions = {
            key: commands.add(menu, f"show_{key}", title, partial(options.toggle, key), checked=options[key])
            for key, title in titles.items()
        }

        def offer() -> None:
            pictures = (
                frame.picture for frame in self._workspace.run_manager.frames if frame and frame.picture
            )
            offered = {switch.key for switch in SHELL_SWITCHES}.union(
                *(titles if picture.offered is None else picture.offered for picture in pictures)
            )
            for key, action in actions.items():
                action.setVisible(key in offered)
                action.setChecked(options[key])

        menu.aboutToShow.connect(offer)
        return menu
