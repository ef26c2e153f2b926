"""One step's own numbers, the points that caused it, and the boundary before it."""

from algorithms.core.capabilities import HasGuarantee
from algorithms.linear.model import LinearModel
from playground.pictures.facts import Fact, fact, remark
from playground.pictures.inspectors.specimen import Findings, Specimen
from playground.pictures.marks import Dots, Line, Mark


def inspect_step(specimen: Specimen) -> Findings:
    step, before = specimen.step, specimen.before if specimen.learner.iterative else None
    account = step.explain()
    facts = [fact("step", specimen.number)] * specimen.learner.iterative
    facts += [fact("epoch", step.epoch)] * bool(step.epoch)
    facts += [fact(specimen.with_class_names(name), value) for name, value in account.facts.items()]
    if before is not None and before.loss is not None:
        facts.append(fact("loss before", before.loss))
    if step.loss is not None:
        facts.append(fact("loss", step.loss))
    facts += _guarantee(specimen)
    names_the_offset = any("θ₀" in name for name in account.facts)
    if isinstance(step.model, LinearModel) and specimen.learner.descends and not names_the_offset:
        facts.append(remark(_layout(step.model)))
    if specimen.learner.standardize:
        but = ", but μ and Σ are in the axes' units" * ("μ" in account.facts)
        facts.append(remark(f"Standardise is on, so the numbers here belong to the rescaled inputs{but}."))

    marks: list[Mark] = []
    if before is not None:
        marks.append(Line(specimen.subject(before.model).outline, "muted", 1.6, dashed=True))
    if account.rival is not None:
        marks.append(Line(specimen.subject(account.rival).outline, "accent", 1.6, dashed=True))
    if account.points is not None:
        places = account.points[specimen.subject().markable(account.points)]
        marks += [Dots(places, "accent", size, "ring") for size in ((20, 23) if len(places) < 3 else (17,))]
    return Findings((), tuple(facts), tuple(marks))


def _layout(model: LinearModel) -> str:
    if (columns := model.matrix.shape[1]) == 1:
        return "The last entry of θ is the offset θ₀, which is never penalised."
    return f"θ has {columns} entries for each feature, one for each class, and then the {columns} offsets."


def _guarantee(specimen: Specimen) -> list[Fact]:
    if not isinstance(specimen.learner, HasGuarantee) or len(specimen.model.classes) < 2:
        return []
    learner, data = specimen.prepared()
    assert isinstance(learner, HasGuarantee)
    promised = specimen.remembered("guarantee", lambda: learner.guarantee(data))
    return [fact(name, value) for name, value in promised.items()]
