"""The Recommend inspector."""

from algorithms.recommenders.model import brief
from playground.render.facts import Fact, remark
from playground.render.marks import Line, box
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
    facts = [] if len(items) else [remark(f"{name} has rated every item.")]
    for rank, (best, guess) in enumerate(zip(items.tolist(), guesses.tolist(), strict=True), 1):
        row = shortened(matrix.items[best], 36), brief(guess)
        facts += [Fact(heading if rank == 1 else f"No. {rank}", (row,)), remark(model.reason(user, best))]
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
    return InspectorResult(facts=tuple(facts), on_canvas=frames)


RECOMMEND = Inspector(
    "for-you", "Recommend", recommendations, tip="A user's best unseen items, and why", charts=()
)
