"""The arms themselves, and the user's own pulls. Arm i stands at x = i + 1, with rewards upward."""

from typing import Any

import numpy as np

from algorithms.bandits.arms import MAX_ARMS
from algorithms.core.arrays import Array
from playground.render.marks import Area, Dots, Label, Line, Mark, Tint, curve, joined, rectangles, segments
from playground.render.viewport import Viewport
from playground.workbenches.bandits.scene import BanditScene

TRUTH: Tint = 0
YOU: Tint = 1
HALF_WIDTH = 0.38
MOST_DOTS = 300  # the latest rewards
TERMS = {
    "true mean": "What the arm pays on average. The policy never sees it.",
    "spread": "How the arm's rewards vary. The rings are one standard deviation from the mean.",
    "estimate": "The policy's estimate of what the arm pays on average, in its first run.",
    "upper bound": "The estimate plus a bonus for uncertainty. The highest one is pulled next.",
    "posterior": "The policy's belief about the arm's mean. It draws one value from each arm's posterior.",
    "rewards": "What the first run's latest pulls paid. The last one has a ring around it.",
    "pulls": "How often the first run has pulled the arm.",
    "your rewards": "What your own pulls paid. The last one has a ring around it.",
    "regret": "How much more reward, on average, always pulling the best arm would have earned.",
    "share of best pulls": "The share of the runs that pulled a best arm.",
}


def places(scene: BanditScene) -> Array:
    return np.arange(1.0, len(scene.means) + 1)


def half_violins(xs: Array, heights: Array, densities: Array, side: int) -> Array:
    """Each row of `densities` as a shape on one side of its arm, scaled to the same width."""
    across = xs[:, None] + side * HALF_WIDTH * densities / densities.max(axis=1, keepdims=True)
    spine = np.stack([np.column_stack([xs, heights[:, end]]) for end in (-1, 0)], axis=1)
    return joined(np.concatenate([np.stack([across, heights], axis=-1), spine], axis=1))


def bells(xs: Array, means: Array, spreads: Array, side: int) -> Array:
    z = np.linspace(-3, 3, 41)
    return half_violins(
        xs, means[:, None] + spreads[:, None] * z, np.tile(np.exp(-(z**2) / 2), (len(xs), 1)), side
    )


def levels(xs: Array, heights: Any, left: float, right: float) -> Array:
    return segments(curve(xs + left, heights), curve(xs + right, heights))


def _ring_size(viewport: Viewport) -> float:
    """The rings are smaller when the arms are close together."""
    return float(np.clip(0.12 / (viewport.pixel[0] * viewport.scale), 4, 8))


def arm_marks(scene: BanditScene, viewport: Viewport) -> list[Mark]:
    xs, means, spreads, view = places(scene), scene.arms.means, scene.arms.spreads, viewport.view
    marks: list[Mark] = [Line(curve(view[:2], [0, 0]), "muted", 1, opacity=0.3)]
    if not len(xs):
        return marks
    if scene.hidden:
        marks.append(Area(rectangles(xs - 0.44, xs + 0.44, view.bottom, view.top), "muted", 0.07))
    elif scene.rewards == "bernoulli":
        marks.append(Area(rectangles(xs - HALF_WIDTH, xs, 0, means), TRUTH, 0.22))
    else:
        marks.append(Area(bells(xs, means, spreads, -1), TRUTH, 0.22, "spread"))
        marks += [
            Dots(
                curve(xs - 0.61 * HALF_WIDTH, means + sign * spreads),
                TRUTH,
                _ring_size(viewport),
                hollow=True,
            )
            for sign in (1, -1)
        ]
    if not scene.hidden:
        marks.append(Line(levels(xs, means, -HALF_WIDTH, 0), TRUTH, 3, name="true mean"))
        if len(xs) < MAX_ARMS and viewport.shrink == 1:
            marks.append(Label(len(xs) + 0.95, viewport.centre[1], "+", "muted", plate=True))
    if scene.pulled:
        pulled = np.array(scene.pulled[-MOST_DOTS:])
        offsets = -0.06 - 0.26 * (np.arange(len(scene.pulled))[-MOST_DOTS:] * 0.618 % 1)
        dots = curve(pulled + 1 + offsets, scene.hand_rewards[-MOST_DOTS:])
        marks += [Dots(dots, YOU, 8, 1, name="your rewards"), Dots(dots[-1:], YOU, 18, "ring")]
    return marks
