"""How often a model of pairs is right, for each length of the input."""

import numpy as np

from algorithms.sequences.model import TextModel
from playground.render.facts import fact, remark
from playground.render.marks import Chart, Dots, Line, Mark, curve
from playground.render.view import View
from playground.wording import percent_text
from playground.workbench.inspectors import Inspection, Inspector, InspectorResult
from playground.workbenches.sequences import measures
from playground.workbenches.sequences.scene import SequenceScene

ESTIMATED_FROM = 4_000  # characters, while the run is moving


def by_length(inspection: Inspection[SequenceScene]) -> InspectorResult:
    scene, model, marks, facts, seen = inspection.scene, inspection.model, list[Mark](), [], set[int]()
    for name, examples, tint in (("training", scene.training, "accent"), ("test", scene.test, "warning")):
        if not examples.used():
            continue
        if inspection.moving:
            examples = measures.thinned(examples, ESTIMATED_FROM)
        text = measures.encoded(model.vocabulary, examples)
        assert text.inputs is not None
        right = model.score(text).right
        lengths, groups = np.unique(text.inputs.lengths - 1, return_inverse=True)  # without the end
        xy = curve(lengths, np.bincount(groups, right) / np.bincount(groups))
        marks += [Line(xy, tint, 1.6, name == "test"), Dots(xy, tint, hollow=name == "test", name=name)]
        facts.append(fact(f"{name} pairs right", f"{right.sum():,} of {len(right):,}"))
        seen.update(lengths.tolist())
    shortest, longest = min(seen, default=0), max(seen, default=0)
    chart = Chart(
        "Outputs that are completely right",
        tuple(marks),
        "symbols in the input",
        view=View(shortest - 0.5, longest + 0.5, -0.05, 1.05),
        x_ticks=tuple((n, str(n)) for n in range(shortest, longest + 1, 1 + (longest - shortest) // 10)),
        y_ticks=tuple((share, percent_text(share)) for share in (0, 0.5, 1)),
    )
    if inspection.moving:
        facts.append(remark("While the run is playing, only some of the pairs are scored."))
    return InspectorResult((chart,), tuple(facts))


BY_LENGTH: Inspector[SequenceScene] = Inspector(
    "by-length",
    "By length",
    by_length,
    group="Evaluate",
    applies=lambda in_view: isinstance(in_view.model, TextModel) and in_view.model.paired,
)
