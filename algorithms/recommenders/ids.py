"""Maps the ids of users and items, which may be any values, to their indices in a list."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from heapq import merge
from itertools import count, islice
from numbers import Integral
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, in_chunks
from algorithms.core.interruption import checkpoint

IDS_AT_ONCE = 10_000  # between checkpoints
Names = tuple[Hashable, ...]
Numbered = tuple[Names, Array]  # the distinct ids, and each row's index among them


def places(names: Sequence[Hashable], wanted: Sequence[Hashable]) -> Array:
    """The index of each wanted name in `names`, or −1."""
    place = {name: at for at, name in enumerate(names)}
    return np.fromiter((place.get(name, -1) for name in wanted), np.int32, len(wanted))


def places_of_ids(ids: Sequence[Hashable], wanted: Sequence[Hashable]) -> Array:
    """Like `places`, but an id that is not found is also looked for by its text, so "7" finds 7 and 7.0.

    NumPy turns numbers into text when an array mixes both, and a CSV reader often does too.
    """
    found = places(ids, wanted)
    if len(unknown := np.flatnonzero(found < 0)):
        by_text = {text: at for at, name in enumerate(ids) for text in _spellings(name)}
        for row in unknown.tolist():
            found[row] = next((by_text[text] for text in _spellings(wanted[row]) if text in by_text), -1)
    return found


def _spellings(name: Hashable) -> tuple[str, ...]:
    if isinstance(name, Integral) or (isinstance(name, float | np.floating) and float(name).is_integer()):
        return str(int(name)), f"{int(name)}.0"
    return (name.decode(errors="replace") if isinstance(name, bytes) else str(name),)


def id_columns(pairs: Any) -> tuple[list[Hashable], list[Hashable]]:
    table = pairs if isinstance(pairs, np.ndarray) else np.array(pairs, dtype=object)
    if not table.size:
        return [], []
    if table.ndim != 2 or table.shape[1] != 2:
        raise ValueError(f"The pairs must be (n, 2), a user and an item in each row, not {table.shape}.")
    return table[:, 0].tolist(), table[:, 1].tolist()


def numbered(pairs: Any, further_items: Iterable[Hashable] = ()) -> tuple[Numbered, Numbered]:
    """The users and the items of (n, 2) ids."""
    users, items = _Numbering("user"), _Numbering("item")
    for part in _parts(pairs):
        checkpoint()
        user_ids, item_ids = id_columns(part)
        users.add_rows(user_ids)
        items.add_rows(item_ids)
    items.add_ids(further_items)
    return users.in_order(), items.in_order()


def _parts(pairs: Any) -> Iterable[Any]:
    """Cut an array, list or data frame into slices. Anything else stays whole, for `id_columns` to check."""
    is_table = isinstance(pairs, list | tuple) or getattr(pairs, "shape", ())[1:] == (2,)
    if not is_table or not len(pairs):
        return [pairs]
    rows = getattr(pairs, "iloc", pairs)
    return (rows[first : first + IDS_AT_ONCE] for first in range(0, len(pairs), IDS_AT_ONCE))


class _Numbering:
    def __init__(self, side: str) -> None:
        self._numbers: dict[Hashable, int] = defaultdict(count().__next__)  # a new id gets the next number
        self._side, self._rows = side, list[Array]()

    def add_rows(self, ids: list[Hashable]) -> None:
        self._rows.append(np.fromiter(map(self._numbers.__getitem__, ids), np.int32, len(ids)))

    def add_ids(self, ids: Iterable[Hashable]) -> None:
        for name in ids:
            self._numbers.setdefault(name, len(self._numbers))

    def in_order(self) -> Numbered:
        """The ids are sorted as text, so that the order of the rows does not change what is learned."""
        ids, texts, runs = list(self._numbers), list[str](), []
        starts = range(0, len(ids), IDS_AT_ONCE)
        for first in starts:
            checkpoint()
            part = ids[first : first + IDS_AT_ONCE]
            if any(name is None or name != name for name in part):
                raise ValueError(f"A pair has no {self._side}.")
            texts += map(str, part)
            runs.append(sorted(range(first, len(texts)), key=texts.__getitem__))
        merged, names, place = merge(*runs, key=texts.__getitem__), [], np.empty(len(ids), np.int32)
        for first in starts:
            checkpoint()
            numbers = list(islice(merged, IDS_AT_ONCE))
            names += [ids[number] for number in numbers]
            place[numbers] = np.arange(first, len(names))
        checkpoint()
        return tuple(names), in_chunks(place.take, np.concatenate(self._rows), IDS_AT_ONCE)
