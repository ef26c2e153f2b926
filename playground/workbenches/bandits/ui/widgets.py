"""The tools and the data panel of bandits."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from algorithms.bandits.arms import MAX_REWARD
from algorithms.core.settings import Setting
from playground.ui.canvas.tools import Tool
from playground.ui.panels.data_panel import DataPanel, SceneField
from playground.ui.widgets import Choice, button, label, row, switch
from playground.ui.workbench_widgets import Clearing, WorkbenchWidgets
from playground.ui.workspace import Workspace
from playground.workbenches.bandits import scene as edits
from playground.workbenches.bandits.scene import BanditScene
from playground.workbenches.bandits.ui.contest import Contest
from playground.workbenches.bandits.ui.tools import TOOLS, BanditDocument, pull

MEAN = Setting(0, "Mean", "What the arm pays on average.", {"ge": -MAX_REWARD, "le": MAX_REWARD}, (-3, 3))
CHANCE = Setting(0, "Chance", "How often the arm pays 1.", {"ge": 0, "le": 1}, (0, 1))
SPREAD = Setting(0, "Spread", "The standard deviation of its rewards.", {"ge": 0, "le": MAX_REWARD}, (0, 3))
DIGITS = "1234567890"


class BanditWidgets(WorkbenchWidgets[BanditDocument]):
    tools = TOOLS
    clearing = Clearing("Remove all arms", edits.without_arms)
    mouse_help = (
        ("Change a mean", "Drag the arm"),
        ("Change a spread", "Drag a ring, or Shift-drag"),
        ("Add an arm", "Click beside the arms"),
        ("Remove an arm", "Right-click"),
        ("Pull an arm", "1 to 9, and 0"),
    )

    def __init__(self, workspace: Workspace[BanditDocument]) -> None:
        super().__init__(workspace)
        self._contest = Contest(workspace)

    def data_panel(self) -> QWidget:
        document, apply = self.document, self.document.apply
        self._rewards = Choice(
            "arm_rewards", "Rewards", (("Gaussian rewards", "gaussian"), ("Bernoulli: 0 or 1", "bernoulli"))
        )
        self._rewards.on_choice(lambda kind: apply("Change rewards", lambda s: edits.set_rewards(s, kind)))
        self._arm = Choice("arm_chooser", "Arm", tip="The arm to edit").shrinkable(4)
        self._arm.on_choice(lambda arm: document.adjust(lambda scene: replace(scene, chosen=arm)))
        add = button("Add", "add_arm", lambda: apply("Add arm", edits.add_arm), "Add an arm")
        self._remove = button(
            "Remove", "remove_arm", lambda: apply("Remove arm", lambda s: edits.remove_arm(s, s.chosen))
        )
        self._redrawn = switch(
            "New means in each run",
            "redrawn",
            lambda on: apply("Change the runs", lambda scene: replace(scene, redrawn=on)),
            "Every run but the first draws its means from N(0, 1), or its chances evenly.",
        )
        self._hidden = switch(
            "Hide the truth",
            "hide_truth",
            lambda on: apply("Hide the truth", lambda scene: replace(scene, hidden=on)),
        )
        secret = button(
            "New secret arms",
            "secret_arms",
            lambda: apply("New secret arms", lambda scene: edits.secret_arms(scene, self.workspace.rng)),
            "Draw new means and hide them, then pull against the algorithm",
        )
        self._forget = button(
            "Forget my pulls",
            "forget_pulls",
            lambda: apply("Forget pulls", lambda scene: replace(scene, pulled=())),
        )
        document.changed.connect(self._refresh)
        self._refresh()
        fields = (
            self._field("mean", MEAN, "gaussian"),
            self._field("mean", CHANCE, "bernoulli"),
            self._field("spread", SPREAD, "gaussian"),
        )
        by_hand = label("PLAY IT YOURSELF", "heading"), self._hidden, secret, self._forget
        return DataPanel(
            self.workspace, self._rewards, self._redrawn, self._arm, *fields, row(add, self._remove), *by_hand
        )

    def offers(self, tool: Tool) -> bool:
        return tool.key == "pull" or not (self.document.scene.hidden and self.document.scene.means)

    def hint(self, tool: Tool) -> str:
        return (tool if self.offers(tool) else TOOLS[-1]).hint

    def key_action(self, key: str) -> Callable[[], object] | None:
        arm = DIGITS.find(key) if len(key) == 1 else -1
        return partial(pull, self.document, arm) if 0 <= arm < len(self.document.scene.means) else None

    def _field(self, name: str, setting: Setting, rewards: str) -> SceneField:
        def read(scene: BanditScene) -> float | None:
            shown = scene.means and scene.rewards == rewards and not scene.hidden
            return getattr(scene, f"{name}s")[scene.chosen] if shown else None

        def write(scene: BanditScene, value: float) -> BanditScene:
            return edits.in_view(edits.set_arm(scene, scene.chosen, **{name: value}))

        return SceneField(self.workspace, f"arm_{setting.label.lower()}", setting, read, write)

    def _refresh(self) -> None:
        scene = self.document.scene
        self._rewards.show_value(scene.rewards)
        self._arm.set_options(((f"Arm {arm + 1}", arm) for arm in range(len(scene.means))), scene.chosen)
        self._redrawn.setChecked(scene.redrawn)
        self._hidden.setChecked(scene.hidden)
        self._forget.setEnabled(bool(scene.pulled))
        for part in (self._arm, self._remove):
            part.setEnabled(bool(scene.means))
