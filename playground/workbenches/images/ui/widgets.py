"""The tools, commands, panels and pages of images."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from PySide6.QtWidgets import QFileDialog

from algorithms.core.arrays import Array
from algorithms.vision.filter import HandFilter
from algorithms.vision.model import ConvNet
from playground.scene import model_edits
from playground.ui.canvas.tools import Gesture, Press, Tool
from playground.ui.commands import DELETE_KEYS
from playground.ui.document import Document
from playground.ui.files.save_dialog import starting_folder
from playground.ui.files.table_dialog import with_controls
from playground.ui.panels.drawer import Drawer, Group, page_maker
from playground.ui.panels.editors import Editor
from playground.ui.workbench_widgets import Clearing, WorkbenchWidgets
from playground.workbench import Loaded
from playground.workbenches.images import edits
from playground.workbenches.images.files.picture_file import Picture, conversion_notes, read_picture
from playground.workbenches.images.files.reading import is_picture
from playground.workbenches.images.scene import ImagesScene
from playground.workbenches.images.ui import tools
from playground.workbenches.images.ui.class_bar import PictureClasses
from playground.workbenches.images.ui.import_dialog import PicturesDialog
from playground.workbenches.images.ui.panels import ImagesPanel
from playground.workbenches.images.ui.weights_editor import WeightsEditor

HELD_OUT = 0.2  # of a file that has no test pictures of its own
ARROWS = {"Left": (0, -1), "Right": (0, 1), "Up": (-1, 0), "Down": (1, 0)}
PAGES = {
    "Mistakes": "The pictures that the network gets wrong, the surest first",
    "Confusion": "Which classes are taken for which",
    "Pixels": "Which pixels of the picture on the pad mattered",
    "Shifts": "What the network says when a picture is moved",
    "Hidden": "Each picture's place in the last hidden layer, in two dimensions",
    "Transfer": "Keep these filters, and try them on other pictures",
}
SCORING_PAGES = ("Mistakes", "Confusion", "Shifts")


class ImagesWidgets(WorkbenchWidgets[Document[ImagesScene]]):
    tools = (tools.PEN, tools.SHIFT)
    editors: ClassVar[Mapping[str, type[Editor]]] = {"weights": WeightsEditor}
    clearing = Clearing("Remove all pictures", edits.clear)
    mouse_help = (
        ("Draw, or paint pixels", "Drag on the picture"),
        ("Clear the pad, or erase pixels", "Right-click"),
        ("Paint grey", "Shift-click"),
        ("Add the picture to a class", "Click its +"),
        ("Remove a picture from the strip", "Right-click it"),
        ("Change a filter's weight", "Drag it up or down"),
        ("Move the filter to an output", "Click the output"),
        ("Pick a class", "1 to 9"),
        ("Scroll", "Wheel"),
    )

    def add_commands(self) -> None:
        add, edit = self.workspace.commands.add, self._edit
        self.workspace.commands.add_opener(
            "open_folder",
            "Open a Folder…",
            self._ask_for_folder,
            icon="folder-image",
            tip="Open a folder that holds a folder of pictures for each class",
        )
        add(
            "Edit",
            "add_picture",
            "Add to Class",
            edit("Add picture", lambda scene: edits.add_to_class(scene, self._classes.current())),
            ["A"],
            "image-plus-outline",
            "Add the picture on the pad to this class",
        )
        add("Edit", "clear_pad", "Clear the Pad", edit("Clear the pad", edits.clear_pad), ["C"], "eraser")
        add("Edit", "previous_picture", "Previous Picture", partial(self._turn, -1), ["["], "chevron-left")
        add(
            "Edit",
            "next_picture",
            "Next Picture",
            partial(self._turn, 1),
            ["]"],
            "chevron-right",
            "Put the set's next picture on the pad",
        )
        remove = edit("Remove picture", lambda scene: edits.remove_picture(scene, scene.pad.chosen))
        add("Edit", "remove_picture", "Remove the Chosen Picture", remove, DELETE_KEYS)
        self._add_network_commands()

    def _add_network_commands(self) -> None:
        add, edit, document = self.workspace.commands.add, self._edit, self.document
        dense = edit("Compare", lambda scene: edits.beside_dense(scene, document.active), True)
        add("Compare", "beside_dense", "Compare with a Dense Network", dense, icon="compare")
        add(
            "Train",
            "keep_filters",
            "Keep These Filters",
            self._keep,
            icon="content-save-outline",
            tip="Start from this network's filters from now on, also on other pictures",
        )
        forget = add(
            "Train",
            "forget_filters",
            "Forget the Kept Filters",
            edit("Forget filters", partial(replace, kept=None), True),
            icon="close",
        )
        fresh = edit("Compare", lambda scene: edits.beside_fresh_start(scene, document.active), True)
        compare = add(
            "Compare",
            "beside_fresh_start",
            "Compare with a Fresh Start",
            fresh,
            icon="compare",
            tip="Kept and frozen, kept, and fresh filters side by side",
        )
        forget.setIconText("Forget Them")
        self._need_kept = forget, compare
        document.changed.connect(self._offer)
        self._offer()

    def _edit(
        self, label: str, change: Callable[[ImagesScene], ImagesScene], afresh: bool = False
    ) -> Callable[[], bool]:
        return lambda: self.document.apply(label, change, afresh=afresh)

    def _offer(self) -> None:
        for action in self._need_kept:
            action.setEnabled(self.document.scene.kept is not None)

    def data_panel(self) -> ImagesPanel:
        self._panel = ImagesPanel(self.workspace)
        return self._panel

    def toolbar_part(self) -> PictureClasses:
        self._classes = PictureClasses(self.workspace)
        return self._classes

    def view_commands(self) -> tuple[str, ...]:
        return ("clear_pad", "previous_picture", "next_picture")

    def add_pages(self, drawer: Drawer) -> None:
        for title, tip in PAGES.items():
            make = page_maker(f"{__package__}.pages.{title}Page", self.workspace)
            group: Group = "Evaluate" if title in SCORING_PAGES else "Inspect"
            drawer.add_page(
                title.lower(),
                title,
                make,
                lambda: not isinstance(self.document.learner, HandFilter),
                group,
                tip,
            )

    def hint(self, tool: Tool) -> str:
        return (
            tools.PAINT_HINT
            if tool is tools.PEN and isinstance(self.document.learner, HandFilter)
            else tool.hint
        )

    def gesture_for(self, press: Press) -> type[Gesture[Any]] | None:
        return tools.gesture_for(press)

    def key_action(self, key: str) -> Callable[[], object] | None:
        if self.tool is not tools.SHIFT or key not in ARROWS:
            return None
        (down, right), (by_down, by_right) = self.document.scene.pad.shift, ARROWS[key]
        return lambda: self.document.apply(
            "Shift", lambda scene: edits.shift_to(scene, down + by_down, right + by_right)
        )

    def scroll(self, place: Array, across: int, down: int) -> None:
        self.document.adjust(partial(tools.scrolled, pictures=across + down))

    def open_file(
        self, path: Path, model: str | None = None, settings: Mapping[str, str] | None = None
    ) -> None:
        """A single picture goes on the pad. A set of pictures is shown in a preview first."""
        if is_picture(path) and model is None:
            scene = self.document.scene
            self.workspace.background_task.run(
                "Opening",
                lambda _: read_picture(path, None if scene.has_filter else scene.pictures.side),
                partial(self._put_on_pad, path),
            )
        else:
            learner = self.workspace.workbench.learners[model or "cnn"].checked({})
            PicturesDialog(self.workspace, path, learner, partial(self._load, settings or {})).open()

    def _put_on_pad(self, path: Path, picture: Picture) -> None:
        if self.document.apply("Open picture", partial(edits.show, pixels=picture.grey)):
            self.workspace.say(" ".join(conversion_notes({path.name: picture}, len(picture.grey))))

    def _load(self, settings: Mapping[str, str], loaded: Loaded[ImagesScene]) -> bool:
        scene = loaded.scene
        pictures = scene.pictures if scene.pictures.test.any() else scene.pictures.holding_out(HELD_OUT)
        scene = replace(scene, pictures=pictures, kept=self.document.scene.kept)
        if not self.document.replace("Open", lambda _: model_edits.set_everywhere(scene, **settings)):
            return False
        self._panel.notes.setText(with_controls(" ".join(loaded.notes), {}))
        self.workspace.say(f"Opened {self.workspace.workbench.describe(scene)}.")
        return True

    def _ask_for_folder(self) -> None:
        start = str(starting_folder(self.workspace))
        if name := QFileDialog.getExistingDirectory(
            self.workspace.window, "Open a Folder of Class Folders", start
        ):
            self.open_file(Path(name))

    def _turn(self, by: int) -> None:
        def edit(scene: ImagesScene) -> ImagesScene:
            scene = edits.choose(
                scene, scene.first_shown if scene.pad.chosen is None else scene.pad.chosen + by
            )
            chosen = scene.pad.chosen or 0
            return replace(scene, first_shown=min(max(scene.first_shown, chosen - 7), chosen))

        self.document.apply("Choose picture", edit)

    def _keep(self) -> None:
        frame = self.workspace.run_manager.current_frame()
        if frame is None or frame.step is None or not isinstance(model := frame.step.model, ConvNet):
            self.workspace.warn("Train a convolutional network first.")
        elif self.document.apply(
            "Keep filters",
            partial(edits.keep_filters, model=model, seen=frame.ancestry.all_seen()),
            afresh=True,
        ):
            self.workspace.say(
                "The filters are kept, and training starts from them. Now choose other pictures."
            )
