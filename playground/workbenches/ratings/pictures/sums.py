"""The numbers behind a prediction, as text."""

import numpy as np

from algorithms.recommenders.model import Recommender, Term, brief
from playground.wording import shortened
from playground.workbenches.ratings.matrix import Matrix
from playground.workbenches.ratings.pictures.cells import rating_text

MOST_TERMS = 8


def cell_lines(matrix: Matrix, model: Recommender | None, user: int, item: int) -> list[str]:
    rating, is_held = matrix.at(user, item)
    given = "" if np.isnan(rating) else f": rated {rating_text(float(rating))}"
    if is_held:
        given += ", held out"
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
        lines.append(f"{number}   {shortened(name, 24)}" + (f": {working}" if working else ""))
    clipped = min(max(total, low), high)
    clipping = "" if brief(clipped) == brief(total) else f", clipped to {rating_text(clipped)}"
    return [*lines, f"= {brief(total)}{clipping}"]
