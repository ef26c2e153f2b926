"""A table's rows in one block of bytes. A string for each cell would take thirty times the file's size."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from algorithms.core.interruption import checkpoint

JOINT = "\0"  # between the cells of a row
BREAK = b"\xff"  # before and after every row; UTF-8 never uses this byte
_BYTES_IN_PART = 200_000  # few enough to stay in the processor's cache
_LEAST_ROWS_IN_PART = 100
_IN_CELLS = bytes(range(1, 255))
_KEY_BYTES = 8
_MASKS = np.array([256**size - 1 for size in range(_KEY_BYTES + 1)], np.uint64)


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def text_of(data: bytes | bytearray) -> str:
    return data.decode(errors="surrogatepass")


def _is_mark(data: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return np.asarray((data == ord(JOINT)) | (data == ord(BREAK)))


class PackedRows(Sequence[str]):
    """A list of rows, each of which is its cells joined by JOINT. Only a table's reader changes it."""

    def __init__(self, data: bytes = BREAK) -> None:
        self._data = bytearray(data)
        self._breaks = array(
            "q", np.flatnonzero(np.frombuffer(data, np.uint8) == BREAK[0]).astype("q").tobytes()
        )

    @classmethod
    def of(cls, rows: Iterable[str]) -> "PackedRows":
        if isinstance(rows, PackedRows):
            return rows
        packed = cls()
        for row in rows:
            packed.append(row)
        return packed

    @classmethod
    def of_lines(cls, text: str) -> "PackedRows":
        return cls(encoded(f"\n{text}\n").replace(b"\n", BREAK))

    def append(self, row: str) -> None:
        self._data += encoded(row) + BREAK
        self._breaks.append(len(self._data) - 1)

    def extend(self, rows: "PackedRows") -> None:
        moved = np.frombuffer(rows._breaks, "q")[1:] + (self._breaks[-1] - rows._breaks[0])
        self._data += rows.data[1:]
        self._breaks.frombytes(moved.tobytes())

    def drop_first(self) -> None:
        del self._breaks[0]

    def drop_last(self) -> None:
        del self._breaks[-1], self._data[self._breaks[-1] + 1 :]

    @property
    def data(self) -> bytearray:
        return self._data[self._breaks[0] : self._breaks[-1] + 1]

    def __len__(self) -> int:
        return len(self._breaks) - 1

    @overload
    def __getitem__(self, at: int) -> str: ...
    @overload
    def __getitem__(self, at: slice) -> "PackedRows": ...
    def __getitem__(self, at: int | slice) -> "str | PackedRows":
        rows: Any = range(len(self))[at]
        if isinstance(rows, int):
            return text_of(self._data[self._breaks[rows] + 1 : self._breaks[rows + 1]])
        if rows.step != 1 or not rows:
            return PackedRows.of(map(self.__getitem__, rows))
        view = PackedRows()
        view._data, view._breaks = self._data, self._breaks[rows.start : rows.stop + 1]
        return view

    def __iter__(self) -> Iterator[str]:
        for part in self._parts():
            yield from map(text_of, bytes(part[1:-1]).split(BREAK))

    def __contains__(self, row: object) -> bool:
        return self._data.find(BREAK + encoded(str(row)) + BREAK, self._breaks[0], self._breaks[-1] + 1) >= 0

    def beginning_with(self, letters: str) -> list[int]:
        """The rows whose first letter is one of these ASCII letters."""
        firsts = np.frombuffer(self._data, np.uint8)[np.frombuffer(self._breaks, "q")[:-1] + 1]
        return list(np.flatnonzero(np.isin(np.arange(256), list(letters.encode()))[firsts]).tolist())

    def has_empty_end(self) -> bool:
        """Whether some row is empty, or ends in an empty cell."""
        lasts = np.frombuffer(self._data, np.uint8)[np.frombuffer(self._breaks, "q")[1:] - 1]
        return bool(_is_mark(lasts).any())

    def lengths(self) -> NDArray[np.int64]:
        """The number of cells in each row."""
        marks = b"".join(part[1:].translate(None, _IN_CELLS) for part in self._parts())
        return np.diff(np.flatnonzero(np.frombuffer(marks, np.uint8) == BREAK[0]), prepend=-1)

    def cells(self, columns: Sequence[int], width: int) -> Iterator[bytes]:
        """The cells of these rising columns, row after row and joined by JOINT, a few rows at a time."""
        is_wanted = np.isin(np.arange(width), columns)
        firsts = np.flatnonzero(np.diff(is_wanted, prepend=not is_wanted[0]))  # of each run of like columns
        for part in self._parts():
            data = bytes(part).replace(BREAK, JOINT.encode())
            if is_wanted.all():
                yield data[1:-1]
                continue
            letters = np.frombuffer(data, np.uint8)[:-1]
            starts = np.flatnonzero(letters == ord(JOINT)).reshape(-1, width)[:, firsts]
            kept = np.repeat(
                np.tile(is_wanted[firsts], len(starts)), np.diff(starts.ravel(), append=len(letters))
            )
            yield letters[kept][1:].tobytes()

    def keys(self, column: int, width: int) -> NDArray[np.uint64] | None:
        """A different number for each different cell of a column, or None if a cell is too long."""
        keys = []
        for part in self._parts():
            letters = np.frombuffer(part + bytes(_KEY_BYTES), np.uint8)
            marks = np.flatnonzero(_is_mark(letters[: len(part)]))
            starts = marks[column:-1:width] + 1
            sizes = marks[column + 1 :: width] - starts
            if sizes.max() > _KEY_BYTES:
                return None
            words = np.ndarray(len(part), "<u8", letters, strides=(1,))  # one begins at every byte
            keys.append(words[starts] & _MASKS[sizes])
        return np.concatenate(keys)

    def _parts(self) -> Iterator[bytearray]:
        size = self._breaks[-1] - self._breaks[0]
        step = max(_LEAST_ROWS_IN_PART, _BYTES_IN_PART * len(self) // max(size, 1))
        for row in range(0, len(self), step):
            checkpoint()
            yield self._data[self._breaks[row] : self._breaks[min(row + step, len(self))] + 1]
