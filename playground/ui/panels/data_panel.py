"""The data panel: the samples, the controls that the workbench declares, and Open."""

from typing import Any

from playground.ui.panels.form import Form, Part
from playground.ui.widgets import STRETCH, Card, action_button, column, holder, label, row, scrolling
from playground.ui.workspace import Workspace
from playground.workbench.forms import Custom, Dropdown, Input, Note
from playground.workbench.registry import workbench_of
from playground.workbench.session import Session


class DataPanel(Card):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("data_panel")
        self._workspace, interface, actions = workspace, workspace.interface, workspace.commands.actions
        about = () if interface.above_data else (Note(_about),)
        self._top = Form(workspace, [interface.above_data or _SAMPLES])
        self._form = Form(workspace, [*about, *interface.data_panel], narrow=True)
        first, *others = (action_button(actions[name], True) for name in ("open", "clear") if name in actions)
        self._buttons = holder(row(first, STRETCH, *others))
        parts = label("DATA", "heading"), self._top, scrolling(self._form, "samples"), self._buttons
        self.setLayout(column(*parts, margin=10, spacing=8))
        workspace.state_changed.connect(self._refresh)
        self._refresh()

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
