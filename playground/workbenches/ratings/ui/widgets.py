"""The widgets of ratings, as the window sees them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QFileDialog, QToolButton, QWidget

from algorithms.core.arrays import Array
from algorithms.recommenders.data import Side
from algorithms.recommenders.factors import Factors
from playground.ui.canvas.tools import Gesture, Press
from playground.ui.commands import DELETE_KEYS
from playground.ui.files.save_dialog import starting_folder
from playground.ui.panels.drawer import Drawer, Group, page_maker
from playground.ui.plots.symbols import dot_icon
from playground.ui.widgets import control, row
from playground.ui.workbench_widgets import Clearing, ToolbarPart, WorkbenchWidgets
from playground.ui.workspace import Workspace
from playground.workbenches.ratings import edits
from playground.workbenches.ratings.pictures.blocks import order_by_taste
from playground.workbenches.ratings.pictures.cells import COLOURS, rating_text
from playground.workbenches.ratings.pictures.grid import Grid
from playground.workbenches.ratings.scene import Order, RatingsScene
from playground.workbenches.ratings.ui import tools
from playground.workbenches.ratings.ui.data_panel import RatingsPanel
from playground.workbenches.ratings.ui.import_dialogs import FeaturesDialog, RatingsDialog, TestDialog
from playground.workbenches.ratings.ui.tools import RatingsDocument

PAGES = (
    ("factors", "Factors", "inspectors.FactorsPage", "Users and items in the plane of two factors"),
    ("for-you", "Recommend", "inspectors.RecommendationsPage", "A user's best unseen items, and why"),
    ("blocks", "Blocks", "inspectors.BlocksPage", "The whole matrix, sorted by taste"),
    ("item-features", "Features", "features_page.FeaturesPage", "What is known about each item"),
)
MOVES: dict[str, tuple[Side, int]] = {
    "Up": ("user", -1),
    "Down": ("user", 1),
    "Ctrl+Up": ("user", -1),
    "Ctrl+Down": ("user", 1),
    "Ctrl+Left": ("item", -1),
    "Ctrl+Right": ("item", 1),
    "Shift+Return": ("item", -1),
    "Return": ("item", 1),
    "Enter": ("item", 1),
}


class LevelBar(ToolbarPart):
    """The five ratings that a click can give."""

    def __init__(self, workspace: Workspace[RatingsDocument]) -> None:
        super().__init__()
        self._workspace, self._document = workspace, workspace.document
        self._group = QButtonGroup(self)
        for level in range(len(COLOURS)):
            made = control(
                QToolButton(),
                f"rating_level_{level + 1}",
                f"Rating {level + 1} of 5",
                "The rating that a click gives",
            )
            made.setCheckable(True)
            made.setChecked(level == self._document.level)
            made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            made.setIcon(dot_icon(workspace.appearance.theme, COLOURS[level]))
            self._group.addButton(made, level)
        self._group.idClicked.connect(self._take)
        self.setLayout(row(*self._group.buttons(), spacing=0))
        self._document.changed.connect(self._refresh)
        self._refresh()

    def _take(self, level: int) -> None:
        self._document.level = level
        self._workspace.commands.actions["rate_tool"].trigger()

    def _refresh(self) -> None:
        texts = list(map(rating_text, self._document.scene.matrix.levels))
        if texts != [made.text() for made in self._group.buttons()]:
            for made, text in zip(self._group.buttons(), texts, strict=True):
                made.setText(text)
            self.resized.emit()


class RatingsWidgets(WorkbenchWidgets[RatingsDocument]):
    document_class = RatingsDocument
    tools = tools.TOOLS
    clearing = Clearing("Start with an empty matrix", edits.start_empty)
    mouse_help = (
        ("Rate", "Click a cell, drag it up or down, or type a number"),
        ("Choose without rating", "Shift-click a cell, or click a name"),
        ("Move to another cell", "Ctrl with the arrows; Up, Down and Enter"),
        ("Clear a rating", "Right-click, or Delete"),
        ("Scroll", "Wheel, or drag a bar"),
    )

    def __init__(self, workspace: Workspace[RatingsDocument]) -> None:
        super().__init__(workspace)
        self._typist = tools.Typist(self.document)

    def add_commands(self) -> None:
        document, commands = self.document, self.workspace.commands
        add = partial(commands.add, "Edit")
        add(
            "clear_rating",
            "Clear the Rating",
            lambda: document.on_cell("Clear rating", edits.clear),
            DELETE_KEYS,
        )
        add("hold_out_rating", "Hold the Rating Out, or Take It Back", document.toggle_held_out, ["Shift+T"])
        add(
            "add_user",
            "Add a User",
            partial(self._add, "user", "You"),
            ["U"],
            "account-plus-outline",
            "Add a user, such as yourself",
        )
        add(
            "add_item", "Add an Item", partial(self._add, "item", "New item"), ["Shift+U"], "plus-box-outline"
        )
        commands.add_opener(
            "load_features",
            "Open Features…",
            partial(self._ask_for, FeaturesDialog, "Open Item Features"),
            "table-arrow-left",
            "Open the items' features, from a table with a row for each item",
        )
        commands.add_opener(
            "load_test",
            "Open Test Ratings…",
            partial(self._ask_for, TestDialog, "Open Test Ratings"),
            "table-arrow-left",
            "Open ratings to test on, in place of those that are held out",
        )
        commands.add(
            "View",
            "sort_by_taste",
            "Sort by Taste",
            self._sort,
            ["B"],
            "sort-variant",
            "Sort rows and columns by taste, so that blocks appear",
            checked=False,
        )
        document.changed.connect(self._refresh)
        self._refresh()

    def data_panel(self) -> QWidget:
        return RatingsPanel(self.workspace)

    def toolbar_part(self) -> ToolbarPart:
        return LevelBar(self.workspace)

    def view_commands(self) -> tuple[str, ...]:
        return ("sort_by_taste",)

    def add_pages(self, drawer: Drawer) -> None:
        self._drawer = drawer
        has_factors = drawer.step_is(
            lambda step: isinstance(step.model, Factors) and step.model.U.shape[1] > 1
        )
        for key, title, name, tip in PAGES:
            make = page_maker(f"{__package__}.{name}", self.workspace)
            group: Group = "Data" if key == "item-features" else "Inspect"
            drawer.add_page(key, title, make, has_factors if key == "factors" else lambda: True, group, tip)

    def gesture_for(self, press: Press) -> type[Gesture[Any]] | None:
        user, item, bar = Grid.of(self.document.scene, press.viewport).target(press.place)
        if bar is not None:
            return tools.DragBar
        if user is None and item is None:
            return None
        if user is None or item is None:
            holds = self.tool.gesture is tools.HoldOut and not (press.is_right or press.shifted)
            return tools.HoldOutLine if holds else tools.Choose
        return tools.Choose if press.shifted else super().gesture_for(press)

    def key_action(self, key: str) -> Callable[[], object] | None:
        if key in MOVES:
            return partial(tools.move_by, self.workspace, *MOVES[key])
        key = key.removeprefix("Shift+")  # which some keyboards need for digits
        keys = "0123456789-" + ".," * self._typist.is_typing  # which otherwise set the speed
        return partial(self._typist.type, key) if len(key) == 1 and key in keys else None

    def scroll(self, place: Array, across: int, down: int) -> None:
        grid = Grid.of(self.document.scene, self.workspace.run_manager.viewport)
        if not grid.rows.scrolls or grid.at(place)[1] < grid.rows.start:  # over the items' names
            across, down = across + down, 0
        tools.scroll_by(self.workspace, down, across)

    def open_text(self, text: str) -> None:
        RatingsDialog(self.workspace, text).open()

    def open_file(
        self, path: Path, model: str | None = None, settings: Mapping[str, str] | None = None
    ) -> None:
        RatingsDialog(self.workspace, path, model, settings).open()

    def _ask_for(self, dialog: type[FeaturesDialog | TestDialog], title: str) -> None:
        if name := QFileDialog.getOpenFileName(
            self.workspace.window, title, str(starting_folder(self.workspace)), ""
        )[0]:
            dialog(self.workspace, Path(name)).open()

    def _add(self, side: Side, stem: str) -> None:
        def edit(scene: RatingsScene) -> RatingsScene:
            added = edits.add(scene, side, edits.unused_name(scene.matrix.names(side), stem))
            # Scrolled to the very end, it stays in view when the page opens and the canvas shrinks.
            last = len(scene.matrix.names(side))
            return replace(
                added, corner=(last, scene.corner[1]) if side == "user" else (scene.corner[0], last)
            )

        if self.document.apply(f"Add {side}", edit):
            self._drawer.open_page("for-you" if side == "user" else "item-features")
            self.workspace.say(
                "Rate a few items in the new row." if side == "user" else "Give it features, or ratings."
            )

    def _sort(self) -> None:
        scene, frame = self.document.scene, self.workspace.run_manager.current_frame()
        self._refresh()

        def show(order: Order | None) -> None:
            if self.document.scene.matrix is scene.matrix:
                self.document.apply("Sort", lambda now: replace(now, order=order, corner=(0, 0)))

        if scene.order is not None:
            show(None)
        elif len(scene.matrix.train):
            model = frame.step.model if frame and frame.step else None
            self.workspace.background_task.run(
                "Sorting", lambda _: order_by_taste(scene.matrix.for_training(), model), show
            )

    def _refresh(self) -> None:
        self.workspace.commands.actions["sort_by_taste"].setChecked(self.document.scene.order is not None)
