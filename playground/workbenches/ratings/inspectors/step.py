"""What This step shows for a recommender."""

from algorithms.core.arrays import Array
from algorithms.core.step import Explanation
from algorithms.recommenders.data import Side
from algorithms.recommenders.factors import Factors
from algorithms.recommenders.ridge import regression
from playground.render.facts import Fact, remark
from playground.wording import counted, number_text, shortened
from playground.workbench.inspectors import Inspection, InspectorResult, step_facts
from playground.workbenches.ratings.pictures.sums import cell_lines
from playground.workbenches.ratings.scene import RatingsScene

MOST_ROWS, MOST_COLUMNS = 12, 5


def explain(inspection: Inspection[RatingsScene]) -> InspectorResult:
    """After a solve, the regression of the chosen user or item. After any step, the chosen cell's sum."""
    scene, model = inspection.scene, inspection.step.model
    if scene.cell is None:
        return InspectorResult(facts=step_facts(inspection))
    title, *lines = cell_lines(scene.matrix, model, *scene.cell)
    cell = Fact(title, tuple((line,) for line in lines))
    if not isinstance(model, Factors) or model.solved is None:
        return InspectorResult(facts=(*step_facts(inspection), cell))
    solved = _regression_facts(model, model.solved, scene.cell[model.solved == "item"])
    return InspectorResult(facts=(*solved, *step_facts(inspection, Explanation()), cell))


def _regression_facts(model: Factors, side: Side, row: int) -> list[Fact]:
    other: Side = "item" if side == "user" else "user"
    name, solved = shortened(str(model.ratings.names(side)[row]), 40), regression(model, side, row)
    if not len(solved.others):
        return [remark(f"{name} has no training rating, so its numbers stay 0. Click another {side}.")]
    names = [shortened(str(model.ratings.names(other)[at]), 14) for at in solved.others[: MOST_ROWS + 1]]
    listed = [*names[:MOST_ROWS], "⋮"] if len(names) > MOST_ROWS else names
    scaled = ""
    if model.scale != 1:
        scaled = f" Λ has λ for the offset and cλ for each factor, with the rating scale c = {model.scale:g}."
    has_offsets = bool(model.table(other)[:, 0].any())
    unknowns = f"b({side})"
    if len(solved.weights) > 1:
        unknowns += ", u" if side == "user" else ", v"
    return [
        remark(
            f"The ridge regression of {name}, from {counted(len(solved.others), 'rating')}, with "
            f"μ = {number_text(model.ratings.mean)} and λ = {number_text(model.l2)}. Every {side} has one. "
            f"Click another {side} to see theirs.{scaled}"
        ),
        Fact(other, tuple((text,) for text in listed)),
        _table("r", solved.ratings[:, None]),
        _table("X", solved.X),
        _table("y = r − μ − b" if has_offsets else "y = r − μ", solved.y[:, None]),
        _table(f"XᵀX + {model.penalty_name}", solved.matrix, MOST_COLUMNS),
        _table("Xᵀy", solved.moments[:, None], MOST_COLUMNS),
        _table(unknowns, solved.weights[:, None], MOST_COLUMNS),
    ]


def _table(name: str, numbers: Array, most_rows: int = MOST_ROWS) -> Fact:
    cut_rows, cut_columns = numbers.shape[0] > most_rows, numbers.shape[1] > MOST_COLUMNS
    shown = numbers[:most_rows, :MOST_COLUMNS].round(3).tolist()
    rows = [tuple(map(number_text, row)) for row in shown]
    if cut_columns:
        rows = [(*row, "…") for row in rows]
    if cut_rows:
        rows.append(("⋮",) * len(rows[0]))
    return Fact(name, tuple(rows), bracketed=True)
