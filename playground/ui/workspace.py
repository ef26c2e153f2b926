"""What the parts of one workbench's page share, so that none of them needs to know another."""

from collections.abc import Sequence
from typing import Any, Generic

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget
from typing_extensions import TypeVar

from playground.pictures.marks import Mark
from playground.scene.history import History
from playground.ui.commands import Commands
from playground.ui.document import Document
from playground.ui.run_manager import RunManager
from playground.ui.shell import Shell
from playground.workbench import Workbench

D = TypeVar("D", bound=Document[Any], default=Document[Any], covariant=True)
Annotation = dict[int | None, Sequence[Mark]]  # by model; None stands for the active one


def marks_for(annotation: Annotation, index: int, active: int) -> Sequence[Mark]:
    return annotation.get(index, annotation.get(None, ()) if index == active else ())


class Workspace(QObject, Generic[D]):
    annotated = Signal(str, object)  # a layer's name, and its Annotation
    hovered = Signal(object)  # the place under the pointer, or None
    controls_limited = Signal(object)  # the names of the controls to leave visible, or None for all
    chart_menu_asked = Signal(object)  # by this ChartView
    opening = Signal()  # emit it before a file of the user's takes this page's canvas

    def __init__(self, page: QWidget, shell: Shell, document: D) -> None:
        super().__init__(page)
        self.shell, self.window, self.home = shell, shell.window, shell.home
        self.preferences, self.appearance, self.options = shell.preferences, shell.appearance, shell.options
        self.background_task = shell.background_task
        self.document = document
        self.workbench: Workbench[Any] = document.scene.workbench
        self.options.declare(self.workbench.switches)
        self.commands = Commands(page, self.appearance, shell.commands)
        self.run_manager = RunManager(self, document, self.options)
        self.rng = np.random.default_rng()  # for random edits, such as the brush's spray
        self.curve = ""  # the title of the curve in view, where there is a choice
        self.borrowed: History | None = None  # the user's own work, while a lesson has the canvas
        document.refused.connect(self.warn)
        self.run_manager.said.connect(self.say)
        self.opening.connect(lambda: shell.take_canvas(self.workbench.key))

    def say(self, sentence: str) -> None:
        self.shell.say(sentence)

    def warn(self, sentence: str) -> None:
        self.shell.warn(sentence)

    def annotate(self, layer: str, marks: Sequence[Mark]) -> None:
        """Draw marks over the active canvas, in place of that layer's earlier ones."""
        self.annotated.emit(layer, {None: tuple(marks)})

    def annotate_each(self, layer: str, marks: Sequence[Sequence[Mark]]) -> None:
        """The same, with marks for each model's own canvas."""
        self.annotated.emit(layer, dict(enumerate(marks)))
