"""The row above the canvas: tools, classes, and what is shown."""

from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from playground.pictures.overlays import OVERLAYS
from playground.scene.model_edits import takes_centres
from playground.ui.canvas.class_bar import ClassBar
from playground.ui.canvas.tools import TOOLS, Hand, Stroke
from playground.ui.widgets import STRETCH, Slider, action_button, control, row, shares
from playground.ui.workspace import Workspace

RADII = (6, 90)  # of the brush, in pixels


class Toolbar(QWidget):
    def __init__(self, workspace: Workspace, hand: Hand) -> None:
        super().__init__()
        self._workspace, self._hand = workspace, hand
        commands = workspace.commands
        menu, group = commands.menus["Edit"].addMenu("Tools"), QActionGroup(self)
        self._tools = {}
        for tool in TOOLS.values():
            tip, slot = f"{tool.title}. {tool.hint}", partial(self._take, tool.key)
            action = commands.add(
                menu,
                f"{tool.key}_tool",
                tool.title,
                slot,
                [tool.shortcut],
                tool.icon,
                tip,
                tool.key == hand.tool,
            )
            self._tools[tool.key] = action_button(group.addAction(action))
        self._size = Slider("brush_size", "Brush size", RADII[1], "Brush size ([ and ])")
        self._size.setMinimum(RADII[0])
        self._size.setValue(hand.radius)
        self._size.setFixedWidth(64)
        self._size.valueChanged.connect(lambda radius: setattr(hand, "radius", radius))
        menu.addSeparator()
        commands.add(
            menu, "smaller_brush", "Smaller Brush", lambda: self._size.setValue(hand.radius - 6), ["["]
        )
        commands.add(
            menu, "larger_brush", "Larger Brush", lambda: self._size.setValue(hand.radius + 6), ["]"]
        )

        self._classes = ClassBar(workspace)
        self._overlays = self._overlay_menu()
        show = control(
            QToolButton(), "overlays_button", "Overlays", "Choose what is drawn over the points", "command"
        )
        workspace.appearance.set_icon(show, "layers-outline")
        show.setMenu(self._overlays)
        show.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        views = (action_button(commands.actions[name]) for name in ("snap", "fit_view"))
        left = row(*self._tools.values(), self._size, STRETCH, spacing=2)
        right = row(STRETCH, show, *views, spacing=2)
        # Equal shares, so that the classes stay put when the brush's size appears.
        self.setLayout(shares((left, 1), (self._classes, 0), (right, 1), spacing=2))
        workspace.document.changed.connect(self._refresh)
        workspace.document.active_changed.connect(self._refresh)
        self._refresh()

    def _take(self, key: str) -> None:
        self._hand.tool = key
        self._workspace.say(TOOLS[key].hint_for(self._workspace.document.scene.task))
        self._refresh()

    def _refresh(self) -> None:
        document = self._workspace.document
        classifies = document.scene.task == "classification"
        for key, applies in (("relabel", classifies), ("centre", takes_centres(document.learner))):
            self._tools[key].setVisible(applies)
            self._tools[key].defaultAction().setEnabled(applies)
            if self._hand.tool == key and not applies:
                self._hand.tool = "point"
                self._tools["point"].defaultAction().setChecked(True)
        self._classes.setVisible(classifies)
        self._size.setVisible(issubclass(TOOLS[self._hand.tool].gesture, Stroke))

    def _overlay_menu(self) -> QMenu:
        options, commands = self._workspace.options, self._workspace.commands
        menu = commands.menus["View"].addMenu("Overlays")
        titles = {overlay.key: overlay.title for overlay in OVERLAYS} | {
            "probe": "Read out under the pointer"
        }
        actions = {
            key: commands.add(menu, f"show_{key}", title, partial(options.toggle, key), checked=options[key])
            for key, title in titles.items()
        }

        def offer() -> None:
            frames = self._workspace.conductor.frames
            offered = {"probe"}.union(*(frame.picture.offered for frame in frames if frame and frame.picture))
            for key, action in actions.items():
                action.setVisible(key in offered)
                action.setChecked(options[key])

        menu.aboutToShow.connect(offer)
        return menu
