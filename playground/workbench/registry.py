"""The workbenches, a line for each. Their code is loaded when it is first needed."""

from collections.abc import Iterator
from functools import cache, partial
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from algorithms.core.settings import suggestion
from playground.limits import UserError
from playground.render.viewport import Viewport
from playground.scene.scene import S
from playground.workbench.base import Workbench
from playground.workbench.importing import Importer
from playground.workbench.interface import Interface
from playground.workbench.painter import Painter

PACKAGE = "playground.workbenches"


class Registration(NamedTuple):
    key: str  # also its folder, whose workbench.py holds WORKBENCH
    title: str
    icon: str  # a Material Design icon's name
    summary: str


REGISTERED = (
    Registration("points", "Points", "chart-scatter-plot", "Classify, fit and cluster points and tables"),
    Registration(
        "bandits", "Bandits", "slot-machine-outline", "Explore or exploit the arms of a slot machine"
    ),
    Registration("worlds", "Worlds", "map-outline", "Plan and learn in a grid, or among states and arrows"),
    Registration("images", "Images", "image-outline", "Draw, filter and classify small pictures"),
    Registration("sequences", "Sequences", "format-text", "State machines, recurrent networks and attention"),
    Registration("ratings", "Ratings", "star-half-full", "Fill in a matrix of users' ratings of items"),
    Registration("functions", "Functions", "function-variant", "Type a function, and watch descent on it"),
)
FIRST = REGISTERED[0].key


@cache
def find_workbench(key: str) -> Workbench[Any]:
    if key not in (known := [entry.key for entry in REGISTERED]):
        raise UserError(f"There is no workbench {key!r}. {suggestion(key, known)}")
    workbench: Workbench[Any] = import_module(f"{PACKAGE}.{key}.workbench").WORKBENCH
    return workbench


def workbench_of(scene: S) -> Workbench[S]:
    return find_workbench(scene.workbench_key)


def painter_for(scene: S, learner: Any, viewport: Viewport, switches: frozenset[str]) -> Painter[S]:
    workbench = workbench_of(scene)
    kind = workbench.drawing.painter_class(scene, learner)
    return kind(scene, learner, viewport, switches, partial(workbench.measures, scene, learner))


def importer_for(workbench: Workbench[S], path: Path) -> Importer[S]:
    if workbench.importer is None:
        raise UserError(f"The {workbench.key} workbench reads only scenes, and {path.name!r} is not one.")
    return workbench.importer


def importers() -> list[Importer[Any]]:
    return [each.importer for each in workbenches() if each.importer is not None]


def workbenches() -> Iterator[Workbench[Any]]:
    return (find_workbench(entry.key) for entry in REGISTERED)


def workbench_of_model(key: str) -> Workbench[Any]:
    return _holding(key, "learners", "model")


def workbench_of_sample(key: str) -> Workbench[Any]:
    return _holding(key, "samples", "sample")


def workbench_for_file(path: Path, preferred: str = FIRST) -> Workbench[Any]:
    """The preferred one if it reads such files, or else the first that does."""
    own = find_workbench(preferred)
    able = (each for each in chain([own], workbenches()) if each.importer and each.importer.reads(path))
    return next(able, own if own.importer else find_workbench(FIRST))  # a name need not say what a file holds


def _holding(key: str, table: str, noun: str) -> Workbench[Any]:
    for workbench in workbenches():
        if key in getattr(workbench, table):
            return workbench
    known = [name for workbench in workbenches() for name in getattr(workbench, table)]
    raise UserError(f"There is no {noun} {key!r}. {suggestion(key, known)}")


@cache
def interface_of(key: str) -> Interface[Any]:
    """The workbench's tools, controls and inspectors. `fit` does not need them, so they load separately."""
    interface: Interface[Any] = import_module(f"{PACKAGE}.{find_workbench(key).key}.interface").INTERFACE
    return interface
