"""The points on the canvas."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.core.data import UNLABELLED
from playground.scene.contents import ComparedByContents


@dataclass(frozen=True, eq=False)
class Points(ComparedByContents):
    """Read-only arrays with a row per point. An edit shares the arrays that it does not change."""

    xy: Array  # (n, 2)
    labels: Array  # an index into the scene's class names, or UNLABELLED
    test: Array  # held out from training
    drawn: Array  # placed or changed by the user, so it is kept when the sample changes
    hidden: Array  # it has a label, but learners are not told
    cells: Array  # (n, columns) of the scene's table, NaN for a gap; without a table there are no columns

    def __post_init__(self) -> None:
        for array in self.arrays:
            array.flags.writeable = False

    @classmethod
    def of(
        cls,
        xy: Any,
        labels: Any = 0,
        test: Any = False,
        drawn: Any = True,
        hidden: Any = False,
        cells: Array | None = None,
    ) -> "Points":
        """Copy the coordinates; each other argument is one value for all points, or one per point."""
        places = np.array(xy, dtype=float).reshape(-1, 2)
        test, drawn, hidden = (np.full(len(places), flag, bool) for flag in (test, drawn, hidden))
        cells = np.zeros((len(places), 0)) if cells is None else cells
        return cls(places, np.full(len(places), labels, np.int8), test, drawn, hidden, cells)

    @property
    def arrays(self) -> list[Array]:
        return [getattr(self, field.name) for field in fields(self)]

    def __len__(self) -> int:
        return len(self.xy)

    def __getitem__(self, rows: Any) -> "Points":
        return Points(*(array[rows] for array in self.arrays))

    def __add__(self, other: "Points") -> "Points":
        return Points(*(np.concatenate(pair) for pair in zip(self.arrays, other.arrays, strict=True)))

    def updated(self, rows: Any, **values: Any) -> "Points":
        """The same points, with these rows of the named arrays set to new values."""
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        for name, value in values.items():
            arrays[name] = arrays[name].copy()
            arrays[name][rows] = value
        return Points(**arrays)

    @cached_property
    def shown_labels(self) -> Array:
        """The labels as learners and the canvas see them."""
        return np.where(self.hidden, UNLABELLED, self.labels)


NO_POINTS = Points.of([])
