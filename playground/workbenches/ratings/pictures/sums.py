"""The numbers behind a prediction, a step and a recommendation, as text."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.step import Explanation
from algorithms.recommenders.data import Side
from algorithms.recommenders.factors import Factors
from algorithms.recommenders.model import Recommender, Term, brief
from algorithms.recommenders.ridge import regression
from playground.pictures.facts import Fact, remark
from playground.pictures.inspection import Findings, Inspection, step_facts
from playground.pictures.wording import counted, number_text, shortened
from playground.workbenches.ratings.matrix import Matrix
from playground.workbenches.ratings.pictures.cells import rating_text
from playground.workbenches.ratings.scene import RatingsScene

MOST_TERMS, MOST_ROWS, MOST_COLUMNS = 8, 12, 5
BEST, NEAREST = 5, 5


def cell_lines(matrix: Matrix, model: Recommender | None, user: int, item: int) -> list[str]:
    rating, is_held = matrix.at(user, item)
    given = "" if np.isnan(rating) else f": rated {rating_text(float(rating))}" + ", held out" * bool(is_held)
    lines = [f"{shortened(matrix.users[user], 30)} on {shortened(matrix.items[item], 40)}{given}"]
    if model is None:
        return lines
    terms = model.terms(user, item)
    total, (low, high) = sum(term.value for term in terms), model.ratings.range
    if len(rest := terms[MOST_TERMS - 1 :]) > 1:
        terms[MOST_TERMS - 1 :] = [Term(f"{len(rest)} more", sum(term.value for term in rest))]
    for at, (name, value, working) in enumerate(terms):
        number = brief(value) if not at else f"{'−' if round(value, 2) < 0 else '+'} {brief(abs(value))}"
        working = working if len(working) <= 60 else working[:60].rpartition(" + ")[0] + " + …"
        lines.append(f"{number}   {shortened(name, 24)}" + f": {working}" * bool(working))
    clipped = min(max(total, low), high)
    return [
        *lines,
        f"= {brief(total)}" + f", clipped to {rating_text(clipped)}" * (brief(clipped) != brief(total)),
    ]


def explain(inspection: Inspection[RatingsScene]) -> Findings:
    """After a solve, the regression of the chosen user or item. After any step, the chosen cell's sum."""
    scene, model = inspection.scene, inspection.step.model
    if scene.cell is None:
        return Findings(facts=step_facts(inspection))
    title, *lines = cell_lines(scene.matrix, model, *scene.cell)
    cell = Fact(title, tuple((line,) for line in lines))
    if not isinstance(model, Factors) or model.solved is None:
        return Findings(facts=(*step_facts(inspection), cell))
    solved = _regression_facts(model, model.solved, scene.cell[model.solved == "item"])
    return Findings(facts=(*solved, *step_facts(inspection, Explanation()), cell))


def _regression_facts(model: Factors, side: Side, row: int) -> list[Fact]:
    other: Side = "item" if side == "user" else "user"
    name, solved = shortened(str(model.ratings.names(side)[row]), 40), regression(model, side, row)
    if not len(solved.others):
        return [remark(f"{name} has no training rating, and so keeps zeros. Click another {side}.")]
    names = [shortened(str(model.ratings.names(other)[at]), 14) for at in solved.others[: MOST_ROWS + 1]]
    listed = [*names[:MOST_ROWS], *["⋮"] * (len(names) > MOST_ROWS)]
    scaled = ""
    if model.scale != 1:
        scaled = f" Λ has λ for the offset and cλ for each factor, with the rating scale c = {model.scale:g}."
    has_offsets = bool(model.table(other)[:, 0].any())
    return [
        remark(
            f"The ridge regression of {name}, from {counted(len(solved.others), 'rating')}, with "
            f"μ = {number_text(model.ratings.mean)} and λ = {number_text(model.l2)}. "
            f"Every {side} has one. Click another {side} to see theirs.{scaled}"
        ),
        Fact(other, tuple((text,) for text in listed)),
        _table("r", solved.ratings[:, None]),
        _table("X", solved.X),
        _table("y = r − μ" + " − b" * has_offsets, solved.y[:, None]),
        _table(f"XᵀX + {model.penalty_name}", solved.matrix, MOST_COLUMNS),
        _table("Xᵀy", solved.moments[:, None], MOST_COLUMNS),
        _table(
            f"b({side})" + f", {'u' if side == 'user' else 'v'}" * (len(solved.weights) > 1),
            solved.weights[:, None],
            MOST_COLUMNS,
        ),
    ]


def _table(name: str, numbers: Array, most_rows: int = MOST_ROWS) -> Fact:
    cut_rows, cut_columns = numbers.shape[0] > most_rows, numbers.shape[1] > MOST_COLUMNS
    shown = numbers[:most_rows, :MOST_COLUMNS].round(3).tolist()
    rows = [(*map(number_text, row), *["…"] * cut_columns) for row in shown]
    return Fact(name, (*rows, *[("⋮",) * len(rows[0])] * cut_rows), bracketed=True)


def recommendations(inspection: Inspection[RatingsScene]) -> Findings:
    """The chosen user's best unseen items, and why; and the items nearest to the chosen one."""
    matrix, model = inspection.scene.matrix, inspection.step.model
    assert inspection.scene.cell is not None  # there is a step, and so a rating
    user, item = inspection.scene.cell
    name, title = shortened(matrix.users[user], 30), shortened(matrix.items[item], 30)
    items, guesses = model.best_unseen(user, BEST, matrix.test.items_of(user))
    heading = f"Best unseen for {name}, from {counted(len(matrix.train.items_of(user)), 'rating')}"
    facts = [] if len(items) else [remark(f"{name} has rated every item.")]
    for rank, (best, guess) in enumerate(zip(items.tolist(), guesses.tolist(), strict=True), 1):
        row = shortened(matrix.items[best], 36), brief(guess)
        facts += [Fact(heading if rank == 1 else f"No. {rank}", (row,)), remark(model.reason(user, best))]
    nearest, cosines = model.nearest_items(item, NEAREST)
    if not len(nearest):
        return Findings(facts=(*facts, remark(f"This model finds no item like {title}.")), detail=items)
    rows = tuple(
        (shortened(matrix.items[at], 36), brief(cosine)) for at, cosine in zip(nearest, cosines, strict=True)
    )
    return Findings(facts=(*facts, Fact(f"Nearest to {title}, by cosine", rows)), detail=items)
