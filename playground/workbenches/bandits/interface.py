"""The tools and the data panel of bandits."""

from dataclasses import replace

from algorithms.bandits.arms import MAX_REWARD
from algorithms.core.settings import Setting
from playground.workbench.commands import clear_command, editing
from playground.workbench.forms import Button, Checkbox, Dropdown, Field, Note, Row
from playground.workbench.inspectors import this_step
from playground.workbench.interface import Interface
from playground.workbenches.bandits import scene as edits
from playground.workbenches.bandits import tools
from playground.workbenches.bandits.scene import BanditScene

MEAN = Setting(0, "Mean", "What the arm pays on average.", {"ge": -MAX_REWARD, "le": MAX_REWARD}, (-3, 3))
CHANCE = Setting(0, "Chance", "How often the arm pays 1.", {"ge": 0, "le": 1}, (0, 1))
SPREAD = Setting(0, "Spread", "The standard deviation of its rewards.", {"ge": 0, "le": MAX_REWARD}, (0, 3))
REWARDS = (("Gaussian rewards", "gaussian"), ("Bernoulli: 0 or 1", "bernoulli"))


def _arm_field(key: str, name: str, setting: Setting, rewards: str) -> Field[BanditScene]:
    """The chosen arm's mean or spread, for one kind of rewards."""
    return Field(
        key,
        setting,
        lambda scene: getattr(scene, f"{name}s")[scene.chosen],
        lambda scene, value: edits.in_view(edits.set_arm(scene, scene.chosen, **{name: value})),
        shown=lambda scene: scene.means and scene.rewards == rewards and not scene.hidden,
    )


INTERFACE: Interface[BanditScene] = Interface(
    tools=tools.TOOLS,
    tabs=[this_step()],
    data_panel=[
        Field(
            "arm_rewards",
            Dropdown("Rewards", REWARDS),
            lambda s: s.rewards,
            edits.set_rewards,
            labelled=False,
        ),
        Field(
            "redrawn",
            Checkbox(
                "New means in each run",
                "Every run except the first draws new means from N(0, 1), or new chances uniformly.",
            ),
            lambda scene: scene.redrawn,
            lambda scene, on: replace(scene, redrawn=on),
        ),
        Field(
            "arm_chooser",
            Dropdown(
                "Arm", lambda s: [(f"Arm {at + 1}", at) for at in range(len(s.means))], "The arm to edit"
            ),
            lambda scene: scene.chosen,
            lambda scene, arm: replace(scene, chosen=arm),
            "view",
            labelled=False,
            enabled=lambda scene: scene.means,
        ),
        _arm_field("arm_mean", "mean", MEAN, "gaussian"),
        _arm_field("arm_chance", "mean", CHANCE, "bernoulli"),
        _arm_field("arm_spread", "spread", SPREAD, "gaussian"),
        Row(
            [
                Button("add_arm", "Add", editing("Add arm", edits.add_arm), "Add an arm"),
                Button(
                    "remove_arm",
                    "Remove",
                    editing("Remove arm", lambda scene: edits.remove_arm(scene, scene.chosen)),
                    enabled=lambda session: session.scene.means,
                ),
            ]
        ),
        Note("PLAY IT YOURSELF", "heading"),
        Field(
            "hide_truth",
            Checkbox("Hide the true means"),
            lambda s: s.hidden,
            lambda s, on: replace(s, hidden=on),
        ),
        Button(
            "secret_arms",
            "New secret arms",
            lambda session: session.apply("New secret arms", lambda s: edits.secret_arms(s, session.rng)),
            "Draw new means and hide them, then compete with the algorithm",
        ),
        Button(
            "forget_pulls",
            "Forget my pulls",
            editing("Forget pulls", lambda scene: replace(scene, pulled=())),
            enabled=lambda session: session.scene.pulled,
        ),
    ],
    commands=[clear_command("Remove all arms", edits.without_arms)],
    mouse_help=[
        ("Change a mean", "Drag the arm"),
        ("Change a spread", "Drag a ring, or Shift-drag"),
        ("Add an arm", "Click beside the arms"),
        ("Remove an arm", "Right-click"),
        ("Pull an arm", "1 to 9, and 0"),
    ],
    key_action=tools.key_action,
    widgets=f"{__package__}.ui.contest.Contest",
)
