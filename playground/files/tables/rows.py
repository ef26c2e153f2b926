"""The lines of a text and the rows of a table, which can be taken one at a time or in blocks."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self

from playground.limits import UserError

from .packed import JOINT, PackedRows
from .reader import Reader
from .table import Row

_BLOCK_ROWS = 200
_LONGEST_LINE = 500_000
_EMPTY_LINES = 1_100_000  # a whole spreadsheet of empty rows


class Lines:
    """An iterator over the lines of a text, which checks the limits and reports progress."""

    def __init__(self, text: str, reader: Reader) -> None:
        self._text, self._reader = text, reader
        self.position = 0
        self.taken = 0  # lines

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        if not (line := self.ahead(0)):
            raise StopIteration
        self.skip(line, 1)
        if len(line) > _LONGEST_LINE:
            raise UserError(f"A line is longer than {_LONGEST_LINE:,} characters, which is the limit.")
        return line

    def ahead(self, letters: int) -> str:
        """The next whole lines, which together have just over this many letters."""
        end = self._text.find("\n", self.position + letters) + 1
        return self._text[self.position : end or None]

    def skip(self, text: str, lines: int) -> None:
        self.position += len(text)
        self.taken += lines
        self._reader.kind.check_rows(self.taken - 1 - _EMPTY_LINES)
        self._reader.report(self.position / len(self._text))


class Block(NamedTuple):
    """Rows that follow each other."""

    lines: Sequence[int]
    packed: PackedRows

    @classmethod
    def of(cls, rows: list[Row]) -> "Block":
        return cls([line for line, _ in rows], PackedRows.of(JOINT.join(cells) for _, cells in rows))

    def rows(self) -> Iterator[Row]:
        return ((line, row.split(JOINT)) for line, row in zip(self.lines, self.packed, strict=True))


def in_blocks(rows: Iterable[Row]) -> Iterator[Block]:
    gathered: list[Row] = []
    try:
        for row in rows:
            gathered.append(row)
            if len(gathered) == _BLOCK_ROWS:
                yield Block.of(gathered)
                gathered = []
    except UserError:
        yield Block.of(gathered)  # a fault in an earlier row is reported first
        raise
    yield Block.of(gathered)


class Rows:
    """An iterator over rows, which can also hand over those that remain in blocks."""

    def __init__(self, blocks: Iterable[Block]) -> None:
        self._blocks = iter(blocks)
        self._begun: Iterator[Row] = iter(())  # the rest of the block that is being taken row by row

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Row:
        while (row := next(self._begun, None)) is None:
            self._begun = next(self._blocks).rows()
        return row

    def put_back(self, rows: list[Row]) -> None:
        self._begun = iter([*rows, *self._begun])

    def blocks(self) -> Iterator[Block]:
        yield Block.of(list(self._begun))
        yield from self._blocks
