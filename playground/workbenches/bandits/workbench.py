"""The bandits workbench: what the shell needs in order to train, draw and store its scenes."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.bandits.catalogue import CATALOGUE
from algorithms.bandits.epsilon_greedy import EpsilonGreedy
from algorithms.bandits.playing import Estimates, Policy
from algorithms.core.step import Step
from playground.render.marks import Axes, Mark
from playground.render.view import View
from playground.render.viewport import Viewport
from playground.scene.scene import ModelEntry
from playground.wording import counted
from playground.workbench.base import Workbench, refuse_size
from playground.workbench.drawing import SceneDrawing
from playground.workbench.homework import Homework
from playground.workbench.measures import STEP_COUNT, Measure
from playground.workbench.painter import Painter
from playground.workbench.switches import Switch
from playground.workbenches.bandits.marks import TERMS, arm_marks
from playground.workbenches.bandits.painter import BanditPainter
from playground.workbenches.bandits.samples import SAMPLES
from playground.workbenches.bandits.scene import BanditScene, home_view, in_view
from playground.workbenches.bandits.scene_data import BanditData


class BanditsDrawing(SceneDrawing[BanditScene]):
    def axes(self, scene: BanditScene, compact: bool) -> Axes:
        count = len(scene.means)
        ticks = tuple(
            (float(arm), str(arm)) for arm in range(1, count + 1, 1 + count // (8 if compact else 16))
        )
        return Axes(("", "") if compact else ("arm, and its pulls", "reward"), (ticks, None), zooms=False)

    def home_view(self, scene: BanditScene) -> View:
        return home_view(scene)

    def data_marks(self, scene: BanditScene, viewport: Viewport, switches: frozenset[str]) -> Sequence[Mark]:
        return arm_marks(scene, viewport)

    def painter_class(self, scene: BanditScene, learner: Any) -> type[Painter[BanditScene]]:
        return BanditPainter


class BanditsHomework(Homework[BanditScene]):
    noun = "arms"

    def reseeded(self, scene: BanditScene, seed: int) -> BanditScene:
        """The same arms in another order."""
        order = np.random.default_rng(seed).permutation(len(scene.means)).tolist()
        return replace(
            scene,
            means=tuple(scene.means[at] for at in order),
            spreads=tuple(scene.spreads[at] for at in order),
        )


class BanditsWorkbench(Workbench[BanditScene]):
    key = "bandits"
    learners = CATALOGUE
    stored = BanditData
    samples = SAMPLES
    terms = TERMS
    switches = (
        Switch("arm-doubt", "Bounds and posteriors"),
        Switch("arm-rewards", "The latest rewards"),
        Switch("arm-policy", "The policy's pulls and estimates"),
    )
    drawing = BanditsDrawing()
    homework = BanditsHomework()

    def sample_scene(
        self, key: str | None = None, learner: Policy | None = None, size: int | None = None
    ) -> BanditScene:
        sample = SAMPLES[key := key or "five-arms"]
        refuse_size(key, size)
        models = (ModelEntry(learner or EpsilonGreedy.checked({})),)
        spreads = sample.spreads or (1.0,) * len(sample.means)
        return in_view(
            BanditScene(models, sample.means, spreads, sample.rewards, sample.redrawn, key, sample.hidden)
        )

    def sample_key(self, scene: BanditScene) -> str:
        return scene.sample

    def describe(self, scene: BanditScene) -> str:
        return counted(len(scene.means), "arm")

    def empty_hint(self, scene: BanditScene) -> str:
        return "" if scene.means else "Click anywhere to add an arm, or pick a sample."

    def is_untouched_sample(self, scene: BanditScene) -> bool:
        return not scene.pulled and super().is_untouched_sample(scene)

    def unused_settings(self, scene: BanditScene) -> Collection[str]:
        gaussian, bernoulli = ("prior_mean", "prior_spread", "noise"), ("prior_wins", "prior_losses")
        return bernoulli if scene.rewards == "gaussian" else gaussian

    def train(
        self, scene: BanditScene, entry: ModelEntry, start: Step[Any] | None = None
    ) -> Iterator[Step[Estimates]]:
        policy: Policy = entry.learner
        return policy.train(scene.means, scene.spreads, scene.rewards, scene.redrawn)

    def measures(self, scene: BanditScene, learner: Policy) -> Sequence[Measure]:
        recent = "over all runs and the last tenth of the pulls so far"
        return (
            Measure(
                "reward",
                "Reward",
                f"The mean reward of a pull, {recent}.",
                lambda step: step.model.recent("reward"),
                headline="Reward",
            ),
            Measure(
                "regret",
                "Regret",
                "How much more reward, on average, always pulling the best arm would have earned.",
                lambda step: float(step.model.history.regret[-1:].sum()),
                headline="Regret",
            ),
            Measure(
                "best_arm",
                "Best arm",
                f"The share of pulls that go to a best arm, {recent}.",
                lambda step: step.model.recent("best_arm"),
                headline="Best",
                is_share=True,
            ),
            STEP_COUNT,
            Measure(
                "hand_pulls",
                "Your pulls",
                "The number of pulls that you have made yourself.",
                of_scene=lambda: len(scene.pulled),
            ),
            Measure(
                "hand_regret",
                "Your regret",
                "How much more reward you could expect if all your pulls had gone to the best arm.",
                of_scene=lambda: scene.regret_of(scene.pulled),
                gives_away=scene.hidden,
            ),
        )


WORKBENCH = BanditsWorkbench()
