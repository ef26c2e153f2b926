"""A scene of one typed function, and its edits."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import Field

from algorithms.formulas.formula import Formula, read_formula
from algorithms.functions.descent import USUAL_RATES, FunctionDescent
from algorithms.functions.function import FARTHEST, VARIABLES
from playground.files.scene_schema import invalid_scene
from playground.limits import as_user_error
from playground.render.view import View
from playground.scene.scene import ModelEntry, Scene
from playground.workbench.scene_data import SceneData
from playground.workbenches.functions.samples import SAMPLES


@dataclass(frozen=True)
class FunctionScene(Scene[Any]):
    workbench_key: ClassVar[str] = "functions"

    formula: str = ""
    start: tuple[float, ...] = (1.0,)  # it keeps its y while the formula has none, since typing may add one
    race: bool = False
    rates: tuple[float, ...] = tuple(USUAL_RATES.values())  # each optimiser's learning rate

    @property
    def f(self) -> Formula:
        return read_formula(self.formula or "0", VARIABLES)

    @property
    def is_surface(self) -> bool:
        return "y" in self.f.variables

    @property
    def descends(self) -> bool:
        """If not, the canvas shows only computation graphs."""
        return any(isinstance(entry.learner, FunctionDescent) for entry in self.models)

    @property
    def point(self) -> tuple[float, ...]:
        return self.start if self.is_surface else self.start[:1]

    @property
    def sample(self) -> str:
        return next((key for key, sample in SAMPLES.items() if sample.formula == self.formula), "")

    def rate(self, optimizer: str) -> float:
        return self.rates[list(USUAL_RATES).index(optimizer)]


def home_view(scene: FunctionScene) -> View:
    if scene.sample and SAMPLES[scene.sample].view.holds(place_of_start(scene)):
        return SAMPLES[scene.sample].view
    reach = max(3.0, 1.4 * max(map(abs, scene.point)))
    return View(-reach, reach, -reach, reach) if scene.is_surface else _around_curve(scene, -reach, reach)


def place_of_start(scene: FunctionScene) -> np.ndarray:
    return np.array(scene.start if scene.is_surface else (scene.start[0], scene.f.value(x=scene.start[0])))


def _around_curve(scene: FunctionScene, left: float, right: float) -> View:
    """The most extreme heights are left out, or a pole would flatten the rest of the curve."""
    heights = scene.f.value(x=np.append(np.linspace(left, right, 200), [scene.start[0]] * 10))
    heights = heights[np.abs(heights) < 1e50]
    low, high = np.quantile(heights, [0.03, 0.97]).tolist() if len(heights) else (0.0, 0.0)
    room = 0.15 * (high - low) if high - low > 1e-9 * abs(high) + 1e-50 else max(1.0, abs(high) / 10)
    return View(left, right, low - room, high + room)


def in_view(scene: FunctionScene) -> FunctionScene:
    return replace(scene, view=home_view(scene), equal_scales=scene.is_surface)


def with_formula(scene: FunctionScene, text: str) -> FunctionScene:
    """The plane stays where it is, and a curve is fitted to the height of the canvas."""
    typed = replace(scene, formula=text)
    with as_user_error():
        if typed.is_surface:
            typed = replace(typed, start=(*scene.start, 1.0)[:2])
    if typed.is_surface != scene.is_surface or typed.sample:
        return in_view(typed)
    return typed if typed.is_surface else replace(typed, view=_around_curve(typed, *scene.view[:2]))


def with_start(scene: FunctionScene, *point: float) -> FunctionScene:
    moved = np.clip(point, -FARTHEST, FARTHEST).tolist()
    return replace(scene, start=(*moved, *scene.start[len(moved) :]))


def with_rate(scene: FunctionScene, optimizer: str, rate: float) -> FunctionScene:
    rates = dict(zip(USUAL_RATES, scene.rates, strict=True)) | {optimizer: float(rate)}
    return replace(scene, rates=tuple(rates.values()))


class FunctionData(SceneData[FunctionScene]):
    formula: str
    start: Annotated[
        list[Annotated[float, Field(ge=-FARTHEST, le=FARTHEST)]], Field(min_length=1, max_length=2)
    ]
    race: bool = False
    rates: dict[str, Annotated[float, Field(gt=0, le=1e12)]] = Field(default_factory=dict)

    @classmethod
    def of(cls, scene: FunctionScene) -> Self:
        rates = dict(zip(USUAL_RATES, scene.rates, strict=True))
        return cls(formula=scene.formula, start=list(scene.start), race=scene.race, rates=rates)

    def scene(self, models: tuple[ModelEntry, ...]) -> FunctionScene:
        if unknown := self.rates.keys() - USUAL_RATES.keys():
            raise invalid_scene(f"it has a rate for {min(unknown)[:40]!r}, which is not an optimiser")
        rates = tuple((USUAL_RATES | self.rates).values())
        scene = FunctionScene(models, self.formula, tuple(self.start), self.race, rates)
        with as_user_error():
            if scene.is_surface and len(scene.start) < 2:
                raise invalid_scene("its formula uses y, so its start needs two numbers")
        return in_view(scene)
