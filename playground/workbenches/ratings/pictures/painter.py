"""A model's part of the picture: pale predictions, with their numbers where no rating is known."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.core.step import Step
from algorithms.recommenders.factors import Factors
from algorithms.recommenders.model import Recommender
from algorithms.recommenders.neighbours import Neighbourhood
from playground.render.marks import Cells, Chart, Dots, Label, Line, Mark, box, curve
from playground.render.view import View
from playground.wording import counted
from playground.workbench.painter import Drawing, Painter
from playground.workbenches.ratings.pictures.cells import HELD_OUT, PALE, PLANTED, rating_colours, written
from playground.workbenches.ratings.pictures.grid import Grid
from playground.workbenches.ratings.pictures.sums import cell_lines
from playground.workbenches.ratings.scene import RatingsScene

MOST_DOTS = 150


class RatingsPainter(Painter[RatingsScene]):
    @cached_property
    def _grid(self) -> Grid:
        return Grid.of(self.scene, self.viewport)

    @cached_property
    def _ratings(self) -> tuple[Array, Array]:
        return self.scene.matrix.at(self._grid.rows.shown[:, None], self._grid.columns.shown)

    def _fits(self, step: Step[Recommender]) -> bool:
        ratings, matrix = step.model.ratings, self.scene.matrix
        return (len(ratings.users), len(ratings.items)) == (len(matrix.users), len(matrix.items))

    def draw(self, step: Step[Recommender], budget: float | None) -> Drawing:
        grid, (ratings, is_held), scale = self._grid, self._ratings, self.scene.matrix.scale
        if not self._fits(step):
            return Drawing(())
        everywhere = step.model.block(grid.rows.shown, grid.columns.shown)
        predictions = np.where(np.isnan(ratings) | is_held, everywhere, np.nan)
        spread = scale[1] - scale[0]
        decimals = (0 if spread > 30 else 1 if spread > 1.5 else 2) + (grid.columns.size > 70)
        texts = written(np.where(is_held & (HELD_OUT in self.switches), np.nan, predictions), grid, decimals)
        offered = (HELD_OUT,) if self.scene.truth is None else (HELD_OUT, PLANTED)
        return Drawing(
            [Cells(rating_colours(everywhere, scale, PALE), grid.area, texts=texts, tint="muted")],
            offered=offered,
        )

    def pointed(self, step: Step[Recommender] | None, place: Array) -> Sequence[Mark]:
        grid, matrix = self._grid, self.scene.matrix
        user, item, _ = grid.target(place)
        model = step.model if step is not None and self._fits(step) else None
        marks: list[Mark] = []
        if user is not None and item is not None:
            lines, outlined = cell_lines(matrix, model, user, item), [(user, "ink")]
            if isinstance(model, Neighbourhood):
                outlined += [(other, "accent") for other in model.asked(user, item)[0].tolist()]
            marks += [
                Line(box(cell), tint, 2, front=True)
                for row, tint in outlined
                if (cell := grid.cell(row, item))
            ]
        elif user is not None:
            lines = [matrix.users[user], counted(len(matrix.train.items_of(user)), "rating")]
        elif item is not None:
            features = zip(matrix.features.names, matrix.features.values[item], strict=True)
            about = ", ".join(
                name if value == 1 else f"{name} {value:g}" for name, value in features if value
            )
            lines = [matrix.items[item], counted(int((matrix.train.item == item).sum()), "rating"), about]
        else:
            return ()
        # Beside the pointer, and towards the middle, so that the row and the column stay in sight.
        is_past = place > self.viewport.centre
        x, y = place + np.where(is_past, -1, 1) * [0.8 * min(grid.columns.size, 40), 14] * self.viewport.pixel
        anchor = float(is_past[0]), float(not is_past[1])
        return [*marks, Label(x, y, "\n".join(filter(None, lines)), anchor=anchor, plate=True)]

    def held_out_loss(self, step: Step[Any]) -> float | None:
        """The test loss, scaled to the number of training ratings, since the objective is a sum and not a
        mean.
        """
        test, model = self.scene.matrix.test, step.model
        if not len(test) or not isinstance(model, Factors) or not self._fits(step):
            return None
        return float(model.ratings.n * model.rmse(test.user, test.item, test.values) ** 2)

    def stand_in(self, step: Step[Recommender]) -> Chart | None:
        if self.learner.iterative or not self._fits(step):
            return None
        matrix, (low, high) = self.scene.matrix, self.scene.matrix.scale
        part, name = (matrix.test, "Held-out") if len(matrix.test) else (matrix.train, "Training")
        some = part.where(np.arange(0, len(part), 1 + len(part) // MOST_DOTS))
        dots = Dots(
            curve(some.values, step.model.at(some.user, some.item)),
            "accent",
            5,
            hollow=bool(len(matrix.test)),
        )
        view = View.around(curve([low, high], [low, high]))
        return Chart(
            f"{name} ratings, as predicted",
            (Line(curve([low, high], [low, high]), "muted", 1, True), dots),
            "rating",
            view=view,
        )
