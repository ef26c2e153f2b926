"""A model's scores on a mesh, and the regions and lines that they make."""

import numpy as np

from algorithms.core.arrays import Array, largest, total
from algorithms.core.caching import cached_property
from algorithms.core.capabilities import HasSupport
from algorithms.core.model import Model
from playground.render.colours import region_image
from playground.render.contours import contour, shade
from playground.render.marks import Shade
from playground.workbench.painter import NO_LINE


class Surface:
    """Which class wins at each node, and by how much. `scores` replaces the model's own grid."""

    def __init__(self, model: Model, xs: Array, ys: Array, scores: Array | None = None) -> None:
        self.model, self.xs, self.ys = model, xs, ys
        self.scores = model.grid(xs, ys) if scores is None else scores
        self.undefined: Array | None = None  # the nodes where a typed formula has no value
        if not np.isfinite(self.scores.sum()):
            self.undefined = np.asarray(np.isnan(self.scores).any(axis=-1))
            self.scores = np.nan_to_num(self.scores, posinf=1e300, neginf=-1e300)
        merits = model.merits(self.scores)
        self._merits = merits if merits is self.scores else merits / total(merits)[..., None]

    @cached_property
    def _ranking(self) -> tuple[Array, Array, Array]:
        """The winner's column, its merit, and the runner-up's merit. A tie goes to the earlier class."""
        merits = self._merits
        if merits.shape[-1] == 2:
            return (merits[..., 1] > merits[..., 0]).astype(np.intp), largest(merits), -largest(-merits)
        winner, best = np.zeros(merits.shape[:2], np.intp), merits[..., 0]
        second = np.full(best.shape, -np.inf if merits.shape[-1] > 1 else 0.0)
        for column in range(1, merits.shape[-1]):
            merit = merits[..., column]
            winner[merit > best] = column
            best, second = np.maximum(best, merit), np.maximum(second, np.minimum(best, merit))
        return winner, best, second

    def regions(self) -> Shade:
        winner, best, second = self._ranking
        lead = best - second
        if not self.model.probabilistic:
            # Margins have a unit only where the loss gives them one.
            lead = np.tanh(lead / (2.0 if isinstance(self.model, HasSupport) else lead.max() / 3 or 1.0))
        image = region_image(self.model.classes[winner], np.nan_to_num(lead))
        return shade(self.clear_where_undefined(image), self.xs, self.ys, "faint is less certain")

    def clear_where_undefined(self, image: Array) -> Array:
        return image if self.undefined is None else image * ~self.undefined[..., None]

    def contours(self, heights: Array, *levels: float) -> Array:
        known = heights if self.undefined is None else np.where(self.undefined, np.nan, heights)
        return contour(self.xs, self.ys, known, *levels)

    def boundary(self) -> Array:
        """Around each class, the line where its lead over all the others is zero."""
        if self._merits.shape[-1] == 2:  # the same line, in a third of the calls
            lead = self._merits[..., 1] - self._merits[..., 0]
            return self.contours(lead, 0.0)
        winner, best, second = self._ranking
        present = np.flatnonzero(np.bincount(winner.ravel()))
        lines = []
        for column in present[1:]:  # the first class's border is the others' borders
            lead = np.where(
                winner == column, np.maximum(best - second, 1e-300), self._merits[..., column] - best
            )
            lines.append(self.contours(lead, 0.0))
        return np.vstack([NO_LINE, *lines])
