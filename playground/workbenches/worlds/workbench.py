"""The worlds workbench: what the shell needs in order to train, draw and store its scenes."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

from algorithms.core.learner import Learner
from algorithms.core.step import Step
from algorithms.reinforcement.catalogue import CATALOGUE
from algorithms.reinforcement.graph import GraphWorld
from algorithms.reinforcement.learner import WorldLearner
from algorithms.reinforcement.temporal_difference import TemporalDifference
from playground.render.marks import Axes, LegendEntry, Mark
from playground.render.view import View
from playground.render.viewport import Viewport
from playground.scene.scene import ModelEntry
from playground.wording import counted
from playground.workbench.base import Workbench, refuse_size
from playground.workbench.drawing import SceneDrawing
from playground.workbench.homework import Homework
from playground.workbench.measures import Measure
from playground.workbench.model_edits import set_everywhere, with_sample_settings
from playground.workbench.painter import Painter
from playground.workbenches.worlds.files import EXPORTS, WorldData
from playground.workbenches.worlds.graphs.picture import GraphLayout, GraphPainter
from playground.workbenches.worlds.measures import measures_for
from playground.workbenches.worlds.pictures.painter import SWITCHES, WorldPainter
from playground.workbenches.worlds.pictures.world import features, ground, legend
from playground.workbenches.worlds.samples import FIRST_SAMPLE, SAMPLE_FOR, SAMPLES
from playground.workbenches.worlds.scene import NO_GRID, WorldScene, home_view
from playground.workbenches.worlds.terms import TERMS


class WorldsDrawing(SceneDrawing[WorldScene]):
    def axes(self, scene: WorldScene, compact: bool) -> Axes:
        return Axes(bare=True, zooms=scene.graph is None)

    def home_view(self, scene: WorldScene) -> View:
        return home_view(scene.world)

    def backdrop(self, scene: WorldScene, viewport: Viewport, switches: frozenset[str]) -> Sequence[Mark]:
        return () if scene.graph else ground(scene.world)

    def data_marks(self, scene: WorldScene, viewport: Viewport, switches: frozenset[str]) -> Sequence[Mark]:
        if scene.graph is not None:
            return GraphLayout(scene, viewport).marks()
        return features(scene.world, float(1 / viewport.pixel.max()))

    def drawn_from(self, scene: WorldScene) -> tuple[object, ...]:
        return scene.world, scene.graph, scene.places, scene.selected

    def legend(self, scene: WorldScene) -> Sequence[LegendEntry]:
        return () if scene.graph else legend(scene.world)

    def painter_class(self, scene: WorldScene, learner: Any) -> type[Painter[WorldScene]]:
        return GraphPainter if scene.graph else WorldPainter


class WorldsHomework(Homework[WorldScene]):
    noun = "world"

    def keeps_data(self, original: WorldScene, scene: WorldScene, may_add: bool) -> bool:
        """Drawing a policy and steering do not change the world.

        `may_add` allows new rewards on open cells.
        """
        if original.graph or scene.graph:
            return original.graph == scene.graph
        given, world = original.world, scene.world
        if may_add and (world.rows, world.jumps) == (given.rows, given.jumps):
            return set(given.rewards) <= set(world.rewards) and replace(world, rewards=given.rewards) == given
        return world == given


class WorldsWorkbench(Workbench[WorldScene]):
    key = "worlds"
    learners = CATALOGUE
    stored = WorldData
    samples = SAMPLES
    switches = SWITCHES
    exports = EXPORTS
    terms = TERMS
    drawing = WorldsDrawing()
    homework = WorldsHomework()

    def sample_scene(
        self, key: str | None = None, learner: Any = None, size: int | None = None
    ) -> WorldScene:
        key = key or SAMPLE_FOR.get(getattr(learner, "key", ""), FIRST_SAMPLE)
        refuse_size(key, size)
        sample = SAMPLES[key]
        learner = learner or CATALOGUE[sample.model].checked({})
        suited = sample.settings if isinstance(learner, TemporalDifference) else {}
        entry = ModelEntry(learner.changed(discount=sample.discount, **suited))
        if isinstance(sample.world, GraphWorld):
            view = home_view(NO_GRID)
            return WorldScene(
                (entry,), NO_GRID, sample=key, graph=sample.world, places=sample.places, view=view
            )
        return WorldScene((entry,), sample.world, sample=key, view=home_view(sample.world))

    def load_sample(self, scene: WorldScene, key: str) -> WorldScene:
        """The models stay, but take the discount that the world was designed for."""
        models = tuple(replace(e, learner=_for_sample(e.learner, scene.sample, key)) for e in scene.models)
        return set_everywhere(replace(self.sample_scene(key), models=models), discount=SAMPLES[key].discount)

    def sample_key(self, scene: WorldScene) -> str:
        return scene.sample

    def describe(self, scene: WorldScene) -> str:
        if scene.graph is not None:
            return f"a world of {counted(len(scene.graph.states), 'state')}"
        return f"a world of {scene.world.width}×{scene.world.height} cells"

    def size(self, scene: WorldScene) -> int:
        return scene.world.width * scene.world.height

    def line_up(self, scene: WorldScene) -> list[str]:
        return ["value-iteration", "q-learning", "sarsa", "model-based", "policy-search", "fitted-q"]

    def new_learner(self, scene: WorldScene, key: str, remembered: Any = None) -> Learner:
        """A new model keeps the scene's discount, so that it solves the same problem."""
        learner = super().new_learner(scene, key, remembered)
        if remembered is None and isinstance(learner, TemporalDifference) and scene.sample:
            learner = learner.changed(**SAMPLES[scene.sample].settings)
        return learner.changed(discount=scene.models[0].learner.discount)

    def unused_settings(self, scene: WorldScene) -> Collection[str]:
        return ("inputs",) if scene.graph else ()

    def train(
        self, scene: WorldScene, entry: ModelEntry, start: Step[Any] | None = None
    ) -> Iterator[Step[Any]]:
        return scene.train(entry, start)

    def measures(self, scene: WorldScene, learner: Any) -> Sequence[Measure]:
        return measures_for(learner)


def _for_sample(learner: WorldLearner, old: str, new: str) -> WorldLearner:
    if isinstance(learner, TemporalDifference):
        learner = with_sample_settings(learner, SAMPLES[old].settings if old else {}, SAMPLES[new].settings)
    return learner


WORKBENCH = WorldsWorkbench()
