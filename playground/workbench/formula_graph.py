"""The computation graph of a typed formula, and its derivative by four methods."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.settings import FORMULA_KINDS
from algorithms.formulas.formula import Formula
from algorithms.formulas.parsing import FormulaError
from algorithms.formulas.walk import STEP_SIZES, FourWays, Mode, Visit, Walk, four_ways
from playground.limits import UserError
from playground.render.facts import Fact, fact, remark
from playground.render.flow_diagram import FlowBox, FlowDiagram, Focus
from playground.render.marks import Chart, Line, curve
from playground.render.view import View
from playground.render.viewport import Viewport
from playground.wording import number_text, shortened
from playground.workbench.forms import Dropdown, Input, Slider, TextBox
from playground.workbench.inspectors import Inspection, Inspector, InspectorResult, OpenInspector, option
from playground.workbench.session import InView

MODES = (("Reverse mode", "reverse"), ("Forward mode", "forward"))
USUAL_H = int(np.abs(STEP_SIZES - 1e-5).argmin())


# The graph


def walk_diagram(walk: Walk, done: int, viewport: Viewport) -> FlowDiagram:
    """The graph after this many visits."""
    values, derivatives = walk.known_values(done), walk.known_derivatives(done)
    visit, index = walk.visits[max(done - 1, 0)], {node: at for at, node in enumerate(walk.nodes)}
    boxes = [
        FlowBox(
            _as_printed(walk.definition(node)),
            number_text(values[node]) if node in values else "",
            f"{_partial(walk, visit._replace(node=node))} =",
            number_text(derivatives[node], 3) if node in derivatives else "",
            tuple(index[each] for each in node.arguments if each in index),
        )
        for node in walk.nodes
    ]
    return FlowDiagram(boxes, Focus(index[visit.node], visit.backwards) if done else None, viewport)


def visit_text(walk: Walk, done: int) -> str:
    """The sum that the latest visit worked out."""
    if not done:
        return (
            "The values go forwards first." if walk.mode == "reverse" else "Each variable has its own pass."
        )
    visit = walk.visits[done - 1]
    value = f"{_as_printed(walk.definition(visit.node))} = {number_text(walk.values[visit.node])}"
    if not visit.backwards and not visit.by:
        return value
    shares, name, sums = walk.shares(visit), walk.names[visit.node], []
    if shares:
        others = [(visit._replace(node=each.neighbour), walk.names[each.neighbour]) for each in shares]
        rule = (
            f"{_partial(walk, other)} × " + (f"∂{its}/∂{name}" if visit.backwards else f"∂{name}/∂{its}")
            for other, its in others
        )
        numbers = (f"{_factor(each.derivative)} × {_factor(each.slope)}" for each in shares)
        sums = [" + ".join(rule), " + ".join(numbers)]
    result = number_text(walk.known_derivatives(done)[visit.node])
    derivative = " = ".join([_partial(walk, visit), *sums, result])
    return derivative if visit.backwards else f"{value}, and {derivative}"


def _as_printed(text: str) -> str:
    powers = re.sub(r"\^([23])(?![\d.e])", lambda power: "²" if power[1] == "2" else "³", text)
    return powers.replace("-", "−").replace("*", "×")


def _factor(value: float) -> str:
    return f"({number_text(value)})" if value < 0 else number_text(value)


def _partial(walk: Walk, visit: Visit) -> str:
    return f"∂{walk.names[visit.node]}/∂{visit.by}" if visit.by else f"∂f/∂{walk.names[visit.node]}"


# Four methods


def error_chart(ways: FourWays) -> Chart:
    """Both axes are logarithmic. An error of exactly 0 is drawn at the size of one rounding."""
    rounding = max(1e-16 * (abs(ways.reverse) or 1.0), 1e-300)

    def errors(estimates: np.ndarray) -> np.ndarray:
        sizes = np.log10(np.maximum(np.abs(estimates - ways.reverse), rounding))
        return curve(np.log10(STEP_SIZES), np.where(np.isfinite(sizes), sizes, np.nan))

    lines = (
        Line(errors(ways.one_sided), "muted", 1.6, dashed=True, name="one-sided"),
        Line(errors(ways.central), "accent", 1.8, name="central"),
    )
    low = int(np.floor(np.log10(rounding)))
    high = int(np.nanmax([low + 16, *lines[0].xy[:, 1], *lines[1].xy[:, 1]])) + 1
    return Chart(
        "Error of finite differences",
        lines,
        "h",
        view=View(-15.5, 0.5, low - 0.5, high + 0.5),
        x_ticks=_powers_of_ten(range(-15, 1, 5)),
        y_ticks=_powers_of_ten(range(low, high + 1, (high - low) // 4)),
        numbers=[(line.name, 10**x, 10**y, "") for line in lines for x, y in line.xy],
    )


def _powers_of_ten(exponents: range) -> tuple[tuple[float, str], ...]:
    return tuple((float(each), f"1e{each}".replace("-", "−") if each else "1") for each in exponents)


# The two inspectors


class Options(NamedTuple):
    formula: int = 0
    point: str = ""  # as it was typed, such as "x1 = 2; x2 = 1"
    mode: Mode = "reverse"
    done: int | None = None  # the visits; None stands for all of them
    variable: str = ""


class Subject(NamedTuple):
    formulas: list[Formula]
    formula: Formula
    point: dict[str, float]
    visits: int = 0


Opened = OpenInspector[Any, Options, Subject]
FormulasOf = Callable[[Any, Any], list[Formula]]  # given the scene and the learner
PointOf = Callable[[Inspection[Any, Options]], dict[str, float]]


def formulas_in_settings(scene: object, learner: Any) -> list[Formula]:
    """The typed formulas that a learner's settings now use."""
    typed = {name: each for name, each in learner.applicable().items() if each.kind in FORMULA_KINDS}
    return [formula for name, each in typed.items() for formula in each.formulas_in(getattr(learner, name))]


def formula_inspectors(
    formulas_of: FormulasOf = formulas_in_settings, point_of: PointOf | None = None
) -> tuple[Inspector[Any, Options, Subject], ...]:
    """Graph and Derivatives. Without `point_of`, the user types the point."""

    def subject(inspection: Inspection[Any, Options]) -> Subject:
        formulas, options = formulas_of(inspection.scene, inspection.learner), inspection.options
        formula = formulas[min(options.formula, len(formulas) - 1)]
        typed = _read_point(options.point)
        usual = {name: typed.get(name, 0.5 + at) for at, name in enumerate(formula.variables)}
        return Subject(formulas, formula, point_of(inspection) if point_of else usual)

    def applies(in_view: InView[Any]) -> bool:
        return in_view.step is not None and bool(formulas_of(in_view.scene, in_view.learner))

    choosing = () if point_of else (_FORMULA, _POINT)
    graph = Inspector(
        "graph",
        "Graph",
        lambda inspection: _show_graph(subject(inspection), inspection.options, inspection.room),
        tip="The formula's computation graph, with values going forwards and derivatives going backwards",
        applies=applies,
        options=Options(),
        controls=[*choosing, option("graph_mode", "mode", Dropdown("Method", MODES)), _VISITS],
        uses_room=True,
    )
    derivatives = Inspector(
        "derivatives",
        "Derivatives",
        lambda inspection: _compare_methods(subject(inspection), inspection.options),
        tip="One derivative by reverse mode, forward mode, the symbolic rules and finite differences",
        applies=applies,
        options=Options(),
        controls=[*choosing, _VARIABLE],
    )
    return graph, derivatives


def _show_graph(subject: Subject, options: Options, room: tuple[float, float]) -> InspectorResult[Subject]:
    walk = Walk(subject.formula, subject.point, options.mode)
    done = len(walk.visits) if options.done is None else min(options.done, len(walk.visits))
    viewport = Viewport(View(0, room[0], 0, room[1]), *room)
    chart = Chart(
        "Each value, and its derivative below it",
        tuple(walk_diagram(walk, done, viewport).marks()),
        view=viewport.view,
        bare=True,
    )
    facts = remark(visit_text(walk, done)), *_trouble(subject)
    return InspectorResult((chart,), facts, detail=subject._replace(visits=len(walk.visits)))


def _compare_methods(subject: Subject, options: Options) -> InspectorResult[Subject]:
    names = list(subject.point)
    if not names:
        return InspectorResult(facts=(remark("A constant has the derivative 0."),), detail=subject)
    if trouble := _trouble(subject):
        return InspectorResult(facts=trouble, detail=subject)
    name = options.variable if options.variable in names else names[0]
    ways = four_ways(subject.formula, subject.point, name)
    found = {
        "reverse mode": ways.reverse,
        "forward mode": ways.forward,
        "symbolic": ways.symbolic,
        "central, h = 1e−5": ways.central[USUAL_H],
    }
    facts = [fact(method, number_text(value, 10)) for method, value in found.items()]
    facts.insert(0, remark(f"∂f/∂{name} = {_as_printed(shortened(str(ways.formula), 400))}"))
    return InspectorResult((error_chart(ways),), tuple(facts), detail=subject)


def _trouble(subject: Subject) -> tuple[Fact, ...]:
    sentence = subject.formula.why_not_finite(**subject.point)
    return (remark(sentence),) if sentence else ()


def _read_point(text: str) -> dict[str, float]:
    point = {}
    for part in filter(str.strip, re.split(r"[;,]", text)):
        name, _, value = part.partition("=")
        try:
            point[name.strip()] = Formula(value, ()).value()
        except FormulaError:
            raise UserError("Type the point as names and numbers, such as: x1 = 0.5, x2 = 2") from None
    return point


def _type_point(page: Opened, text: str) -> None:
    if unknown := _read_point(text).keys() - page.detail.point.keys():
        raise UserError(f"This formula has no variable {min(unknown)!r}.")
    page.choose(point=text)


_FORMULA = option(
    "shown_formula",
    "formula",
    Dropdown("Formula", lambda page: [(str(each), at) for at, each in enumerate(page.detail.formulas)]),
)
_POINT = Input(
    "formula_point",
    TextBox("At", "The value of each variable"),
    lambda page: ", ".join(f"{name} = {value:g}" for name, value in page.detail.point.items()),
    _type_point,
)
_VISITS = Input(
    "graph_visits",
    Slider("Node", lambda page: page.detail.visits, "Go through the graph one node at a time"),
    lambda page: page.detail.visits if page.options.done is None else page.options.done,
    lambda page, done: page.choose(done=None if done == page.detail.visits else done),
)
_VARIABLE = option(
    "derivative_by",
    "variable",
    Dropdown("Derivative", lambda page: [(f"∂f/∂{name}", name) for name in page.detail.point]),
)
