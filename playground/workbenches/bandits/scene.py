"""A scene of arms, and its edits."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from algorithms.bandits.arms import Arms, Rewards, random_means
from algorithms.bandits.playing import Policy
from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from playground.limits import UserError, as_user_error
from playground.render.view import View
from playground.scene.scene import Scene

MAX_HAND_PULLS = 10_000


@dataclass(frozen=True)
class BanditScene(Scene[Policy]):
    workbench_key: ClassVar[str] = "bandits"
    display_fields: ClassVar[tuple[str, ...]] = ("sample", "hidden", "pulled", "chosen")

    means: tuple[float, ...] = ()
    spreads: tuple[float, ...] = ()
    rewards: Rewards = "gaussian"
    redrawn: bool = False  # every run but the first draws means of its own
    sample: str = ""
    hidden: bool = False  # the true means and spreads are not shown
    pulled: tuple[int, ...] = ()  # the arms that the user has pulled by hand, in order
    chosen: int = 0  # the arm that the panel edits

    @property
    def judged(self) -> tuple[object, ...]:
        return *super().judged, self.pulled

    @property
    def secret_fields(self) -> tuple[str, ...]:
        return ("means", "spreads") if self.hidden else ()

    @cached_property
    def arms(self) -> Arms:
        return Arms.checked(self.means, self.spreads, self.rewards, self.redrawn)

    @cached_property
    def hand_rewards(self) -> Array:
        """The rewards of the user's pulls.

        The seed is fixed, so undoing and repeating a pull pays the same.
        """
        pulled = np.array(self.pulled, np.intp)
        return self.arms.pay(self.arms.means[pulled], pulled, np.random.default_rng(len(self.means)))

    def regret_of(self, pulled: Any) -> float:
        return float(np.sum(max(self.means, default=0) - self.arms.means[np.asarray(pulled, np.intp)]))


def home_view(scene: BanditScene) -> View:
    """A view with a spare place for a new arm, and with room under the arms for their counts."""
    low, high = -0.03, 1.15
    if scene.rewards == "gaussian":
        means, spreads = scene.arms.means, scene.arms.spreads
        low, high = (means - 3 * spreads).min(initial=-1), (means + 3 * spreads).max(initial=1)
    return View(
        0.4,
        max(len(scene.means), 2) + 1.3,
        float(low - 0.2 * (high - low)),
        float(high + 0.12 * (high - low)),
    )


def in_view(scene: BanditScene) -> BanditScene:
    return replace(scene, view=home_view(scene), equal_scales=False)


def with_arms(scene: BanditScene, **fields: Any) -> BanditScene:
    """Change the arms. The user's pulls are removed, since they were pulls of the old arms."""
    scene = replace(replace(scene, pulled=(), redrawn=False), **fields)
    with as_user_error():
        count = len(scene.arms.means)
    return replace(scene, chosen=max(min(scene.chosen, count - 1), 0))


def set_arm(
    scene: BanditScene, arm: int, mean: float | None = None, spread: float | None = None
) -> BanditScene:
    means, spreads = list(scene.means), list(scene.spreads)
    means[arm] = means[arm] if mean is None else float(mean)
    spreads[arm] = spreads[arm] if spread is None else float(spread)
    return with_arms(scene, means=tuple(means), spreads=tuple(spreads), chosen=arm)


def add_arm(scene: BanditScene, mean: float | None = None) -> BanditScene:
    if mean is None:
        mean = 0.5 if scene.rewards == "bernoulli" else 0.0
    spreads = (*scene.spreads, *(scene.spreads[-1:] or (1.0,)))
    added = with_arms(scene, means=(*scene.means, float(mean)), spreads=spreads, chosen=len(scene.means))
    return replace(added, view=scene.view._replace(right=home_view(added).right))


def remove_arm(scene: BanditScene, arm: int) -> BanditScene:
    means, spreads = ((*values[:arm], *values[arm + 1 :]) for values in (scene.means, scene.spreads))
    return in_view(with_arms(scene, means=means, spreads=spreads))


def without_arms(scene: BanditScene) -> BanditScene:
    return in_view(with_arms(scene, means=(), spreads=(), hidden=False, sample="no-arms"))


def set_rewards(scene: BanditScene, rewards: Rewards) -> BanditScene:
    """Change the kind of rewards. Bernoulli means are scaled to lie between 0 and 1, if they do not yet."""
    means = scene.arms.means
    if rewards == "bernoulli" and not ((means >= 0) & (means <= 1)).all():
        means = np.round(0.5 + 0.4 * means / np.abs(means).max(), 3)
    return in_view(with_arms(scene, means=tuple(means.tolist()), rewards=rewards, redrawn=scene.redrawn))


def secret_arms(scene: BanditScene, rng: np.random.Generator) -> BanditScene:
    means = np.round(random_means(scene.rewards, (len(scene.means) or 5,), rng), 2)
    return in_view(with_arms(scene, means=tuple(means.tolist()), spreads=(1.0,) * len(means), hidden=True))


def pull(scene: BanditScene, arm: int) -> BanditScene:
    if len(scene.pulled) >= MAX_HAND_PULLS:
        raise UserError(f"At most {MAX_HAND_PULLS:,} pulls can be made by hand.")
    return replace(scene, pulled=(*scene.pulled, arm))


def arm_at(scene: BanditScene, place: Array) -> int | None:
    """The index of the arm at this place, or None. Arm 0 is drawn at x = 1."""
    arm = round(float(place[0])) - 1
    return arm if 0 <= arm < len(scene.means) else None
