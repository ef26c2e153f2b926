"""The Recommend inspector."""

from collections.abc import Sequence

import numpy as np

from algorithms.core.arrays import Array
from algorithms.recommenders.model import brief
from playground.render.facts import Fact, remark
from playground.render.marks import Area, Chart, Label, Line, box, rectangles
from playground.render.view import View
from playground.wording import counted, shortened
from playground.workbench.inspectors import Inspection, Inspector, InspectorResult
from playground.workbenches.ratings.pictures.grid import Grid
from playground.workbenches.ratings.scene import RatingsScene

BEST, NEAREST = 5, 5


def recommendations(inspection: Inspection[RatingsScene]) -> InspectorResult:
    """The chosen user's best unseen items, and why; and the items nearest to the chosen one."""
    matrix, model = inspection.scene.matrix, inspection.step.model
    assert inspection.scene.cell is not None  # there is a step, and so a rating
    user, item = inspection.scene.cell
    name, title = shortened(matrix.users[user], 30), shortened(matrix.items[item], 30)
    items, guesses = model.best_unseen(user, BEST, matrix.test.items_of(user))
    heading = f"Best unseen for {name}, from {counted(len(matrix.train.items_of(user)), 'rating')}"
    titles = [shortened(matrix.items[best], 36) for best in items]
    reasons = [model.reason(user, best) for best in items.tolist()]
    chart = _ranking(heading, titles, guesses, reasons, matrix.scale)
    ranked = tuple(zip(titles, map(brief, guesses.tolist()), strict=True))
    facts = [Fact("Predicted ratings", ranked) if ranked else remark(f"{name} has rated every item.")]
    nearest, cosines = model.nearest_items(item, NEAREST)
    rows = tuple(
        (shortened(matrix.items[at], 36), brief(cosine)) for at, cosine in zip(nearest, cosines, strict=True)
    )
    facts.append(
        Fact(f"Nearest to {title}, by cosine", rows)
        if rows
        else remark(f"This model finds no item like {title}.")
    )
    grid = Grid.of(inspection.scene, inspection.viewport)
    cells = (grid.cell(user, best) for best in items[:3])
    frames = tuple(Line(box(cell), 2, 2.5, name="best unseen", front=True) for cell in cells if cell)
    return InspectorResult((chart,), tuple(facts), frames)


def _ranking(
    heading: str, titles: list[str], guesses: Array, reasons: list[str], scale: Sequence[float]
) -> Chart:
    """A bar for each item, with its name on it and its reason below it."""
    low, high = min(scale[0], 0), max(scale[1], scale[0] + 1)
    tops = -np.arange(len(titles), dtype=float)
    bars = rectangles(low, np.clip(guesses, low, high), tops - 0.52, tops - 0.04)
    labels = []
    for top, title, reason in zip(tops.tolist(), titles, reasons, strict=True):
        labels.append(Label(low, top - 0.28, title, anchor=(0, 0.5)))
        labels.append(Label(low, top - 0.52, reason, "muted", (0, 0), small=True))
    numbers = [("prediction", title, "", float(guess)) for title, guess in zip(titles, guesses, strict=True)]
    view = View(low, high, -BEST, 0)
    return Chart(
        heading,
        (Area(bars, "accent", 0.35), *labels),
        "predicted rating",
        view=view,
        y_ticks=(),
        numbers=numbers,
    )


RECOMMEND = Inspector("for-you", "Recommend", recommendations, tip="A user's best unseen items, and why")
