"""What the parts of one workbench's page share, so that none of them needs to know another.

It is also the `Session` that the workbench's tools, commands and controls are given.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pkgutil import resolve_name
from typing import Any, Generic

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from algorithms.core.arrays import Array
from playground.engine.frame import Frame
from playground.render.marks import Mark
from playground.render.view import View
from playground.render.viewport import Viewport
from playground.scene.history import Change, History
from playground.scene.scene import S
from playground.ui.commands import Commands
from playground.ui.difference_finder import DifferenceFinder
from playground.ui.document import Document
from playground.ui.run_manager import RunManager
from playground.ui.services import Services
from playground.workbench.base import Workbench
from playground.workbench.interface import Interface
from playground.workbench.registry import interface_of, workbench_of
from playground.workbench.session import InView, T
from playground.workbench.tools import Tool

Annotation = dict[int | None, Sequence[Mark]]  # by model; None stands for the active one


def marks_for(annotation: Annotation, index: int, active: int) -> Sequence[Mark]:
    return annotation.get(index, annotation.get(None, ()) if index == active else ())


class Workspace(QObject, Generic[S, T]):
    state_changed = Signal()  # anything that a declared control may show: the scene, a switch or a tool
    tool_state_changed = Signal()
    annotated = Signal(str, object)  # a layer's name, and its Annotation
    drawn_on_chart = Signal(object, object, bool)  # a PlotView, a place, and whether a stroke begins there
    hovered = Signal(object)  # the place under the pointer, or None
    controls_limited = Signal(object)  # the names of the controls to leave visible, or None for all
    inspector_asked = Signal(str, bool, object)  # the arguments of `open_inspector`
    chart_menu_asked = Signal(object)  # by this ChartView
    opening = Signal()  # emit it before a file of the user's takes this page's canvas

    def __init__(self, page: QWidget, services: Services, scene: S) -> None:
        super().__init__(page)
        self.is_drawing = False  # the pen, the spotlight or labels are in use, so clicks edit nothing
        self.services, self.window, self.home = services, services.window, services.home
        self.preferences, self.appearance, self.options = (
            services.preferences,
            services.appearance,
            services.options,
        )
        self.background_task = services.background_task
        self.document: Document[S] = Document(page, scene)
        self.workbench: Workbench[Any] = workbench_of(scene)
        self.interface: Interface[S] = interface_of(scene.workbench_key)
        self._tool_state: Any = self.interface.tool_state()
        self._tool_state.tool = self.interface.tools[0].key
        self.document.changed.connect(self._follow_edit)  # first, so that no view sees a stale selection
        self.options.declare(self.workbench.switches)
        self.commands = Commands(page, self.appearance, services.commands)
        self.run_manager = RunManager(self, self.document, self.options)
        self.difference = DifferenceFinder(
            self, self.document, self.run_manager, lambda: self.hides("difference")
        )
        self.rng = np.random.default_rng()
        self.curve = ""  # the key of the curve in view, where there is a choice
        self.history_before_lesson: History | None = (
            None  # the user's own work, while a lesson has the canvas
        )
        self._controls: frozenset[str] | None = None
        self._gesture: object = None
        self.controls_limited.connect(self._limit)
        for signal in (
            self.document.changed,
            self.document.active_changed,
            self.options.changed,
            self.appearance.changed,
            self.tool_state_changed,
            self.controls_limited,
        ):
            signal.connect(self._announce_state)
        self.document.refused.connect(self.warn)
        self.run_manager.said.connect(self.say)
        self.opening.connect(lambda: services.canvas_wanted.emit(self.workbench.key))

    @property
    def tool(self) -> Tool:
        return next(tool for tool in self.interface.tools if tool.key == self._tool_state.tool)

    @contextmanager
    def one_undo_step(self, gesture: object) -> Iterator[None]:
        """Edits that are made inside, here or later with the same `gesture`, are undone together."""
        outer, self._gesture = self._gesture, gesture
        try:
            yield
        finally:
            self._gesture = outer

    def hides(self, part: str) -> bool:
        """Whether a lesson's page hides the "canvas", "curves", built-in "rule" or "difference" from it."""
        return self._controls is not None and f"hide:{part}" in self._controls

    def annotate_each(self, layer: str, marks: Sequence[Sequence[Mark]]) -> None:
        """Like `annotate`, with marks for each model's own canvas."""
        self.annotated.emit(layer, dict(enumerate(marks)))

    def _follow_edit(self, change: Change) -> None:
        self._tool_state.follow(self, change)

    def _limit(self, controls: frozenset[str] | None) -> None:
        self._controls = controls

    def _announce_state(self) -> None:
        self.state_changed.emit()

    # The members below implement `Session`, where they are documented.

    @property
    def scene(self) -> S:
        return self.document.scene

    @property
    def active(self) -> int:
        return self.document.active

    @property
    def learner(self) -> Any:
        return self.document.learner

    @property
    def tool_state(self) -> T:
        state: T = self._tool_state
        return state

    @property
    def in_view(self) -> InView[S]:
        frame = self.run_manager.frame()
        return InView(self.scene, self.active, frame.step if frame else None, self._tool_state.tool)

    @property
    def viewport(self) -> Viewport:
        return self.run_manager.viewport

    @property
    def switches(self) -> frozenset[str]:
        return self.options.switched_on

    @property
    def in_lesson(self) -> bool:
        return self.history_before_lesson is not None

    def offers(self, *controls: str) -> bool:
        return self._controls is None or not self._controls.isdisjoint(controls)

    def run(self) -> Frame | None:
        return self.run_manager.current_frame()

    def apply(
        self, label: str, edit: Callable[[S], S], gesture: object = None, restart: bool = False
    ) -> bool:
        return self.document.apply(label, edit, self._gesture if gesture is None else gesture, restart)

    def replace(self, label: str, edit: Callable[[S], S]) -> bool:
        changed = self.document.replace(label, edit)
        if changed and not self.in_lesson:  # new data with no boundary would look broken
            self.run_manager.play(True)
        return changed

    def adjust(self, edit: Callable[[S], S]) -> None:
        self.document.adjust(edit)

    def set_view(self, view: View) -> None:
        self.document.set_view(view)

    def set_switches(self, values: Mapping[str, bool]) -> None:
        self.options.update(dict(values))

    def set_tool_state(self, **values: Any) -> None:
        vars(self._tool_state).update(values)
        self.tool_state_changed.emit()

    def take_tool(self, key: str) -> None:
        self.commands.actions[f"{key}_tool"].trigger()

    def play(self, playing: bool) -> None:
        self.run_manager.play(playing)

    def seek(self, number: int) -> None:
        self.run_manager.seek(number)

    def set_weights(self, vector: Array) -> None:
        self.run_manager.set_weights(vector)

    def say(self, sentence: str) -> None:
        self.services.say(sentence)

    def warn(self, sentence: str) -> None:
        self.services.warn(sentence)

    def annotate(self, layer: str, marks: Sequence[Mark]) -> None:
        self.annotated.emit(layer, {None: tuple(marks)})

    def open_inspector(self, key: str, start: bool = False, **options: Any) -> None:
        self.inspector_asked.emit(key, start, options)

    def open_dialog(self, name: str) -> None:
        resolve_name(name)(self)

    def in_background(self, title: str, work: Callable[[], Any], then: Callable[[Any], object]) -> None:
        self.background_task.run(title, lambda _: work(), then)
