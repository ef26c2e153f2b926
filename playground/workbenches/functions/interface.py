"""The tools, the data panel and the inspectors of functions."""

from dataclasses import replace

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.settings import Setting
from algorithms.functions.descent import TITLES, FunctionDescent
from algorithms.functions.function import FARTHEST, VARIABLES
from playground.render.marks import Mark
from playground.workbench.commands import clear_command
from playground.workbench.forms import Checkbox, Field, Note
from playground.workbench.formula_graph import formula_inspectors
from playground.workbench.inspectors import this_step
from playground.workbench.interface import Interface
from playground.workbench.tools import PAN, Gesture, Tool
from playground.workbenches.functions.inspectors import AVERAGES, SURFACE, explain_step
from playground.workbenches.functions.painter import start_marks
from playground.workbenches.functions.samples import SAMPLES
from playground.workbenches.functions.scene import FunctionScene, with_formula, with_rate, with_start

FORMULA = Setting(
    "",
    "Function",
    "A formula in x, or in x and y. You can use + − * / ^, and functions such as sin, exp, log and abs.",
    kind="formula",
    variables=VARIABLES,
    examples=(
        "abs(x)",
        "x sin(x)",
        "x - log(x)",
        "(x - 2)^2 + sin(x y)",
        *(s.formula for s in SAMPLES.values()),
    ),
)


class MoveStart(Gesture[FunctionScene]):
    def begin(self) -> None:
        self.drag(self.press.place)

    def drag(self, place: Array) -> None:
        if isinstance(self.session.learner, FunctionDescent):
            digits = -np.floor(np.log10(self.viewport.pixel)).astype(int)  # those that a pixel can tell apart
            point = [round(float(value), int(count)) for value, count in zip(place, digits, strict=True)]
            self.session.apply("Move the start", lambda s: with_start(s, *point[: len(s.point)]))

    def marks(self) -> list[Mark]:
        """The ring keeps up with the pointer, even while a long run is still being computed."""
        scene = self.session.scene
        return start_marks(scene) if isinstance(self.session.learner, FunctionDescent) else []


def _start_field(axis: int) -> Field[FunctionScene]:
    name, limits = VARIABLES[axis], {"ge": -FARTHEST, "le": FARTHEST}
    return Field(
        f"start_{name}",
        Setting(0.0, f"Start {name}", f"The value of {name} at the start.", limits, (-5, 5)),
        lambda scene: scene.start[axis],
        lambda scene, value: with_start(scene, *scene.start[:axis], value),
        shown=lambda scene: axis < len(scene.point),
    )


def _rate_field(optimizer: str) -> Field[FunctionScene]:
    """A model's own optimiser has its learning rate among the model's settings."""
    title = TITLES[optimizer]
    return Field(
        f"rate_{optimizer}",
        Setting(0.1, title, f"The learning rate of {title} in the race.", {"ge": 1e-12, "le": 1e12}),
        lambda scene: scene.rate(optimizer),
        lambda scene, rate: with_rate(scene, optimizer, rate),
        shown=lambda scene: (
            scene.race and any(getattr(e.learner, "optimizer", optimizer) != optimizer for e in scene.models)
        ),
    )


START = Tool(
    "start",
    "Start",
    "map-marker-outline",
    "S",
    "Click or drag to move the start, or type a function of your own.",
    MoveStart,
    other_hint=lambda in_view: "" if in_view.scene.descends else "The arrow keys go from node to node.",
)
INTERFACE: Interface[FunctionScene] = Interface(
    tools=[START, PAN],
    tabs=[
        this_step(explain_step),
        AVERAGES,
        SURFACE,
        *formula_inspectors(
            lambda scene, _: [scene.f], lambda shown: shown.model.function.named(shown.model.point)
        ),
    ],
    data_panel=[
        Field("formula", FORMULA, lambda scene: scene.formula, with_formula, labelled=False),
        _start_field(0),
        _start_field(1),
        Field(
            "race",
            Checkbox("Race all optimisers", "Run every optimiser and Newton's method from the same start."),
            lambda scene: scene.race,
            lambda scene, on: replace(scene, race=on),
            "restart",
            shown=lambda scene: scene.descends,
        ),
        Note("LEARNING RATES", "heading", shown=lambda s: s.scene.race and s.scene.descends),
        *map(_rate_field, TITLES),
    ],
    commands=[clear_command("Remove the function", lambda scene: with_formula(scene, ""))],
    mouse_help=[("Move the start", "Click or drag")],
)
