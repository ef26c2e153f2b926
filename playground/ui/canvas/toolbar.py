"""The row above the canvas: tools, the workbench's own part, and what is shown."""

from functools import partial

from PySide6.QtGui import QActionGroup, QResizeEvent
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from playground.ui.canvas.tools import Stroke
from playground.ui.options import SHELL_SWITCHES
from playground.ui.widgets import (
    STRETCH,
    Slider,
    action_button,
    column,
    control,
    keep_room_when_hidden,
    row,
    shares,
)
from playground.ui.workbench_widgets import ToolbarPart, WorkbenchWidgets

RADII = (6, 90)  # of the brush, in pixels
SPACING = 2


class Toolbar(QWidget):
    def __init__(self, widgets: WorkbenchWidgets) -> None:
        super().__init__()
        workspace, tool_state = widgets.workspace, widgets.tool_state
        self._widgets, self._workspace, self._tool_state = widgets, workspace, tool_state
        commands = workspace.commands
        menu, group = commands.menus["Edit"].addMenu("Tools"), QActionGroup(self)
        self._tools = {}
        self._offered: dict[str, bool] = {}
        for tool in widgets.tools:
            tip, slot = f"{tool.title}. {tool.hint}", partial(self._take, tool.key)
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
        self._size.setFixedWidth(64)
        self._size.valueChanged.connect(lambda radius: setattr(tool_state, "radius", radius))
        if any(issubclass(tool.gesture, Stroke) for tool in widgets.tools):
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

        self._part = widgets.toolbar_part() or ToolbarPart()
        self._overlays = self._overlay_menu()
        show = control(
            QToolButton(), "overlays_button", "Overlays", "Choose what is drawn on the canvas", "command"
        )
        workspace.appearance.set_icon(show, "layers-outline")
        show.setMenu(self._overlays)
        show.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        names = (*widgets.view_commands(), *["fit_view"] * commands.actions["fit_view"].isVisible())
        views = (action_button(commands.actions[name]) for name in names)
        left = row(*self._tools.values(), self._size, STRETCH, spacing=SPACING)
        right = row(STRETCH, show, *views, spacing=SPACING)
        self._ends = left, right
        self._first_row = shares((left, 1), (self._part, 0), (right, 1), spacing=SPACING)
        self._second_row = row(STRETCH, STRETCH, spacing=0)
        self.setLayout(column(self._first_row, self._second_row, spacing=SPACING))
        self._part.resized.connect(self._fit)
        workspace.document.changed.connect(self._refresh)
        workspace.document.active_changed.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """The workbench's own part goes to a second row when it must, so that it never widens the window."""
        for end in self._ends:
            end.invalidate()
        least = sum(end.minimumSize().width() + SPACING for end in self._ends)
        self.setMinimumWidth(least)
        fits = least + self._part.width_within(self.width()) <= self.width()
        place, other = (self._first_row, self._second_row) if fits else (self._second_row, self._first_row)
        if other.indexOf(self._part) >= 0:
            other.removeWidget(self._part)
            place.insertWidget(1, self._part)

    def _take(self, key: str) -> None:
        self._tool_state.tool = key
        self._workspace.say(self._widgets.hint(self._widgets.tool))
        self._refresh()

    def _refresh(self) -> None:
        offered = {tool.key: self._widgets.offers(tool) for tool in self._widgets.tools}
        for key, applies in offered.items():
            self._tools[key].setVisible(applies)
            self._tools[key].defaultAction().setEnabled(applies)
        if not offered[self._tool_state.tool] and any(offered.values()):
            self._tool_state.tool = max(offered, key=offered.__getitem__)
            self._tools[self._tool_state.tool].defaultAction().setChecked(True)
        self._size.setVisible(issubclass(self._widgets.tool.gesture, Stroke))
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
