"""The tools that shape arms and pull them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.core.arrays import Array
from playground.workbench.session import Session
from playground.workbench.tools import Gesture, Tool
from playground.workbenches.bandits import scene as edits
from playground.workbenches.bandits.scene import BanditScene

REACH = 9  # how near a press must be to a ring to drag it, in pixels


class ShapeArm(Gesture[BanditScene]):
    """Drag an arm's mean, or a ring that marks its spread. A press beside the arms adds an arm."""

    def begin(self) -> None:
        scene, height = self.session.scene, self.press.place[1]
        self.arm, self.spreading, self.grip = edits.arm_at(scene, self.press.place), False, 0.0
        if (arm := self.arm) is None:
            if self.session.apply("Add arm", lambda s: edits.add_arm(s, self._mean(height))):
                self.arm = len(scene.means)
            return
        distance, reach = abs(height - scene.means[arm]), REACH * self.viewport.pixel[1]
        on_ring = abs(distance - scene.spreads[arm]) < min(reach, distance)
        self.spreading = scene.rewards == "gaussian" and (self.press.shifted or on_ring)
        self.grip = scene.means[arm] - height
        self.session.adjust(lambda s: replace(s, chosen=arm))

    def drag(self, place: Array) -> None:
        if (arm := self.arm) is None:
            return
        if self.spreading:
            spread = self._rounded(abs(place[1] - self.session.scene.means[arm]))
            self.session.apply("Change spread", lambda s: edits.set_arm(s, arm, spread=spread))
        else:
            mean = self._mean(place[1] + self.grip)
            self.session.apply("Change mean", lambda s: edits.set_arm(s, arm, mean))

    def end(self) -> None:
        view, needed = self.session.scene.view, edits.home_view(self.session.scene)
        if self.has_moved and (needed.bottom < view.bottom or needed.top > view.top):
            self.session.set_view(needed)

    def _mean(self, height: float) -> float:
        is_chance = self.session.scene.rewards == "bernoulli"
        return self._rounded(min(max(height, 0), 1) if is_chance else height)

    def _rounded(self, value: float) -> float:
        """Round the value to about the height of a pixel."""
        return round(float(value), -int(np.floor(np.log10(self.viewport.pixel[1] * 3))))


class RemoveArm(Gesture[BanditScene]):
    def begin(self) -> None:
        if (arm := edits.arm_at(self.session.scene, self.press.place)) is not None:
            self.session.apply("Remove arm", lambda scene: edits.remove_arm(scene, arm))


class PullArm(Gesture[BanditScene]):
    def begin(self) -> None:
        if (arm := edits.arm_at(self.session.scene, self.press.place)) is not None:
            pull(self.session, arm)


def pull(session: Session[BanditScene], arm: int) -> None:
    session.apply("Pull", lambda scene: edits.pull(scene, arm))


TOOLS = (
    Tool(
        "arm",
        "Arms",
        "arrow-up-down",
        "P",
        "Drag a mean or a ring, or click + to add an arm.",
        ShapeArm,
        RemoveArm,
        applies=lambda in_view: not (in_view.scene.hidden and in_view.scene.means),
    ),
    Tool("pull", "Pull", "hand-pointing-up", "A", "Click an arm, or press its number, to pull it.", PullArm),
)


def key_action(session: Session[BanditScene], key: str) -> Callable[[], object] | None:
    """The digits pull the first ten arms."""
    arm = "1234567890".find(key) if len(key) == 1 else -1
    return partial(pull, session, arm) if 0 <= arm < len(session.scene.means) else None
