"""The whole matrix, sorted by taste."""

from dataclasses import replace

import numpy as np

from algorithms.core.arrays import Array
from algorithms.recommenders.arranging import has_tastes, taste_order, two_factors
from algorithms.recommenders.data import Ratings
from algorithms.recommenders.model import Recommender, largest_first
from playground.render.facts import remark
from playground.render.marks import Cells, Chart, NumberRow
from playground.render.view import View
from playground.workbench.commands import Command
from playground.workbench.forms import Button
from playground.workbench.inspectors import Inspection, Inspector, InspectorResult
from playground.workbench.session import Session
from playground.workbenches.ratings.pictures.cells import SOLID, rating_colours
from playground.workbenches.ratings.scene import Order, RatingsScene

MOST_LINES = 100
WHOLE = View(0.0, 1.0, 0.0, 1.0)


def order_by_taste(ratings: Ratings, model: Recommender | None) -> Order:
    """Sort by the model's factors. If it has none, two factors are fitted for the purpose."""
    return Order(*taste_order(model if has_tastes(model) else two_factors(ratings)))


def sorted_matrix(inspection: Inspection[RatingsScene]) -> InspectorResult:
    matrix, model = inspection.scene.matrix, inspection.step.model
    key = model if has_tastes(model) else None
    order = inspection.remembered("order", lambda: order_by_taste(model.ratings, model), key)
    users, items = (
        _most_rated(order.users, model.ratings.counts("user")),
        _most_rated(order.items, model.ratings.counts("item")),
    )
    is_whole = (len(users), len(items)) == (len(order.users), len(order.items))
    part = "" if is_whole else f", among the {len(users)} × {len(items)} most rated"

    def chart(title: str, values: Array) -> Chart:
        def numbers() -> list[NumberRow]:
            known = np.argwhere(~np.isnan(values)).tolist()
            return [("rating", item + 1, user + 1, float(values[user, item])) for user, item in known]

        cells = Cells(rating_colours(values, matrix.scale, SOLID), WHOLE)
        return Chart(title, (cells,), view=WHOLE, bare=True, numbers=numbers)

    given = chart(f"Given{part}", matrix.train.at(users[:, None], items))
    return InspectorResult(
        (given, chart("Predicted", model.block(users, items))),
        (remark("Rows are users, and columns are items. Orange is a high rating, and blue a low one."),),
    )


def _most_rated(line: Array, counts: Array) -> Array:
    """The MOST_LINES users or items that have the most ratings, in their given order."""
    return np.asarray(line[np.sort(largest_first(counts[line], MOST_LINES))])


def sort_canvas(session: Session[RatingsScene]) -> None:
    """Sort the canvas by taste, or undo that."""
    scene, run = session.scene, session.run()

    def show(order: Order | None) -> None:
        if session.scene.matrix is scene.matrix:
            session.apply("Sort", lambda now: replace(now, order=order, corner=(0, 0)))

    if scene.order is not None:
        show(None)
    elif len(scene.matrix.train):
        model = run.step.model if run and run.step else None
        session.in_background("Sorting", lambda: order_by_taste(scene.matrix.for_training(), model), show)


SORT = Command(
    "sort_by_taste",
    "Sort by Taste",
    sort_canvas,
    "View",
    shortcuts=["B"],
    icon="sort-variant",
    tip="Sort rows and columns by taste, so that blocks appear",
    checked=lambda session: session.scene.order is not None,
)
BLOCKS = Inspector(
    "blocks",
    "Blocks",
    sorted_matrix,
    tip="The whole matrix, sorted by taste",
    controls=[Button("blocks_sort", "Sort or unsort the canvas", lambda page: sort_canvas(page.session))],
    charts=(1, 1),
)
