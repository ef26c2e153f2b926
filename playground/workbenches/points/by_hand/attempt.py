"""An answer given by hand, as it is stored in a scene and in a file."""

from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from playground.files.documents import Section
from playground.limits import MAX_CLASSES, MAX_COORDINATE

Kind = Literal["line", "perceptron", "splits", "centres", "sketch"]
Part = tuple[float, ...]
MOST_PARTS: dict[Kind, int] = {
    "line": 2,
    "perceptron": 5_000,
    "splits": 50,
    "centres": MAX_CLASSES,
    "sketch": 10,
}
MOST_VERTICES = 1_000  # of a stroke
_THIRD_NUMBERS = {"perceptron": (-1, 1), "splits": (0, 1)}


class Attempt(NamedTuple):
    """Each part begins with a place x, y on the canvas.

    line: two places on it. perceptron: each mistake that was picked, with its label ±1. splits: a place on
    each cut, with the axis that it divides. centres: each centre. sketch: each stroke's places in turn.
    """

    kind: Kind
    parts: tuple[Part, ...] = ()
    revealed: bool = False  # whether the model is shown beside it

    def with_part(self, index: int, part: Part | None) -> "Attempt":
        """Replace the part at this index, or add it at the end. None removes the part."""
        new = () if part is None else (tuple(map(float, part)),)
        return self._replace(parts=(*self.parts[:index], *new, *self.parts[index + 1 :]))


class AttemptSection(Section):
    kind: Kind
    parts: list[list[Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]]] = Field(
        default_factory=list
    )
    revealed: bool = False

    @model_validator(mode="after")
    def _well_formed(self) -> Self:
        if len(self.parts) > MOST_PARTS[self.kind]:
            raise ValueError(f"it has more than {MOST_PARTS[self.kind]:,} parts, which is the limit")
        if self.kind == "line" and len(self.parts) == 1:
            raise ValueError("a line needs two places")
        thirds = _THIRD_NUMBERS.get(self.kind)
        for part in self.parts:
            if self.kind == "sketch":
                if len(part) % 2 or not 2 <= len(part) <= 2 * MOST_VERTICES:
                    raise ValueError(f"a stroke should be 1 to {MOST_VERTICES:,} pairs of x and y")
            elif len(part) != 2 + bool(thirds) or (thirds and part[2] not in thirds):
                raise ValueError(
                    "each part should be x and y" + (f", then {thirds[0]} or {thirds[1]}" if thirds else "")
                )
        return self

    def attempt(self) -> Attempt:
        return Attempt(self.kind, tuple(map(tuple, self.parts)), self.revealed)
