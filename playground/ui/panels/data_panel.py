"""The data panel: the samples, the controls that the workbench declares, and Open."""

from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent

from playground.engine.worker import Worker
from playground.ui.panels.form import Form, Part
from playground.ui.widgets import STRETCH, Card, action_button, column, holder, label, named, row, scrolling
from playground.ui.workspace import Workspace
from playground.workbench.forms import Custom, Dropdown, Input, Note
from playground.workbench.registry import workbench_of
from playground.workbench.session import Session

BY_CHANCE = 0.5  # this share of a built-in sample's test examples may equal training examples
OVERLAP_DELAY = 400  # milliseconds after the last edit, so that a drag is not slowed


class DataPanel(Card):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("data_panel")
        self._workspace, interface, actions = workspace, workspace.interface, workspace.commands.actions
        about = () if interface.above_data else (Note(_about),)
        self._top = Form(workspace, [interface.above_data or _SAMPLES])
        self._form = Form(workspace, [*about, *interface.data_panel], narrow=True)
        first, *others = (action_button(actions[name], True) for name in ("open", "clear") if name in actions)
        self._buttons = holder(row(first, STRETCH, *others))
        self._overlap = named(label(role="trouble", wrap=True), "overlap_note", "Repeated test data")
        self._overlap.hide()
        parts = self._top, scrolling(self._form, "samples"), self._overlap, self._buttons
        self.setLayout(column(label("DATA", "heading"), *parts, margin=10, spacing=8))
        self._worker = Worker(self)
        self._worker.succeeded.connect(self._show_overlap)
        self._timer = QTimer(self, singleShot=True, interval=OVERLAP_DELAY)
        self._timer.timeout.connect(self._find_overlap)
        workspace.document.changed.connect(self._follow_edit)
        workspace.state_changed.connect(self._refresh)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def _follow_edit(self) -> None:
        self._worker.cancel()
        self._timer.start()

    def _find_overlap(self) -> None:
        scene, entry = self._workspace.scene, self._workspace.document.entry
        workbench = workbench_of(scene)
        allowed = BY_CHANCE if workbench.sample_key(scene) in workbench.samples else 0.0
        if self.isVisible():
            self._worker.submit(lambda _: workbench.held_out.split(scene, entry).overlap_note(allowed))

    def _show_overlap(self, note: str) -> None:
        self._overlap.setText(note)
        self._overlap.setVisible(bool(note) and self._workspace.offers("data"))

    def _refresh(self) -> None:
        self._buttons.setVisible(self._workspace.offers("data"))
        self._top.refresh(self._is_offered)
        self._form.refresh(self._is_offered)

    def _is_offered(self, part: Part) -> bool:
        """A lesson's page may offer only a part of the panel, such as a table's columns."""
        if isinstance(part, Note):
            return True
        return self._workspace.offers(*part.offered_by if isinstance(part, Custom) else ["data"])


def _about(session: Session[Any]) -> str:
    scene, workbench = session.scene, workbench_of(session.scene)
    sample = workbench.samples.get(workbench.sample_key(scene))
    about = "\n".join(filter(None, (workbench.describe(scene), sample.credit if sample else "")))
    return about[:1].upper() + about[1:]


def _load(session: Session[Any], key: str) -> bool:
    workbench = workbench_of(session.scene)
    return session.replace(f"Load {workbench.samples[key].title}", lambda s: workbench.load_sample(s, key))


_SAMPLES = Input(
    "sample",
    Dropdown(
        "Sample",
        lambda session: [(sample.title, key) for key, sample in workbench_of(session.scene).samples.items()],
        "Built-in data to start from",
        repeats=True,  # choosing the same sample again restores it
        placeholder="Your own",
    ),
    lambda session: workbench_of(session.scene).sample_key(session.scene),
    _load,
    labelled=False,
)
