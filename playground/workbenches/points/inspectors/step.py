"""One step's own numbers, the points that caused it, and the boundary before it."""

from dataclasses import replace

from algorithms.core.capabilities import HasGuarantee
from algorithms.linear.model import LinearModel
from playground.render.facts import Fact, fact, remark
from playground.render.marks import Dots, Line, Mark
from playground.workbench.inspectors import InspectorResult, step_facts
from playground.workbenches.points.inspectors.common import (
    PointsInspection,
    prepared,
    view_of,
    with_class_name,
)


def inspect_step(inspection: PointsInspection) -> InspectorResult:
    step, before = inspection.step, inspection.before if inspection.learner.iterative else None
    explanation = step.explain()
    named = {with_class_name(inspection, name): value for name, value in explanation.facts.items()}
    facts = list(step_facts(inspection, replace(explanation, facts=named)))
    facts += _guarantee(inspection)
    names_the_offset = any("θ₀" in name for name in explanation.facts)
    if isinstance(step.model, LinearModel) and inspection.learner.resumes_after_edit and not names_the_offset:
        facts.append(remark(_layout(step.model)))
    if inspection.learner.standardize:
        but = ", but μ and Σ are in the axes' units" if "μ" in explanation.facts else ""
        facts.append(remark(f"Standardise is on, so the numbers here refer to the rescaled inputs{but}."))

    marks: list[Mark] = []
    if before is not None:
        marks.append(
            Line(
                view_of(inspection, before.model).outline, "muted", 1.6, dashed=True, name="one step earlier"
            )
        )
    if explanation.rival is not None:
        marks.append(
            Line(
                view_of(inspection, explanation.rival).outline,
                "accent",
                1.6,
                dashed=True,
                name="tried in this step",
            )
        )
    if explanation.points is not None:
        places = inspection.scene.places_of(explanation.points)
        places = places[view_of(inspection).markable(places)]
        marks += [
            Dots(places, "accent", size, "ring", name="used in this step")
            for size in ((20, 23) if len(places) < 3 else (17,))
        ]
    return InspectorResult((), tuple(facts), tuple(marks))


def _layout(model: LinearModel) -> str:
    if (columns := model.matrix.shape[1]) == 1:
        return "The last entry of θ is the offset θ₀, which is never penalised."
    return f"θ has {columns} entries for each feature, one for each class, and then the {columns} offsets."


def _guarantee(inspection: PointsInspection) -> list[Fact]:
    if not isinstance(inspection.learner, HasGuarantee) or len(inspection.model.classes) < 2:
        return []
    learner, data = prepared(inspection)
    assert isinstance(learner, HasGuarantee)
    promised = inspection.remembered("guarantee", lambda: learner.guarantee(data))
    return [fact(name, value) for name, value in promised.items()]
