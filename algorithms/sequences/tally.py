"""Every n-gram of a text, indexed so that the counts after any number of symbols can be looked up.

The contexts form a tree with a level for each of their symbols. A node's key is its parent's number × V +
its symbol, and its number is its place among its level's sorted keys. The last level holds the n-grams.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.interruption import checkpoint
from algorithms.sequences.text import END, Lines, Text

ABSENT = -1


def contexts_of(lines: Lines, order: int) -> Array:
    """(N, order − 1): the symbols before each one, filled up with END at a line's start."""
    offsets, contexts = lines.offsets(), np.empty((order - 1, len(lines.codes)), np.int32)
    for column, back in enumerate(range(order - 1, 0, -1)):
        contexts[column] = np.where(offsets >= back, np.roll(lines.codes, back), END)
    return contexts.T


def _numbered(keys: Array) -> tuple[Array, Array]:
    """The different keys in order, and each key's place among them. Small keys need no sorting."""
    if keys.max(initial=0) >= 4 * len(keys):
        return np.unique(keys, return_inverse=True)
    occurs = np.bincount(keys) > 0
    return np.flatnonzero(occurs), (occurs.cumsum() - 1)[keys]


@lru_cache(maxsize=2)  # every step's model is scored on the same training and test lines
def _located(tally: "Tally", lines: Lines) -> tuple[Array, Array]:
    """The number of the n-gram that each symbol completes, and of its context."""
    if lines is tally.text.outputs:
        return tally.occurrences, (tally.levels[-1] // tally.size).astype(np.int32)[tally.occurrences]
    contexts = tally.find(contexts_of(lines, tally.order))
    return tally.children(-1, contexts, lines.codes).astype(np.int32), contexts.astype(np.int32)


@dataclass(frozen=True, eq=False)
class Tally:
    text: Text
    levels: tuple[Array, ...]  # each level's sorted keys
    occurrences: Array  # (N,): the n-gram that each symbol of the text completes
    _latest: list[
        tuple[int, Array, Array]
    ]  # one cached set of counts; a set for each step would fill the memory

    @classmethod
    def of(cls, text: Text, order: int) -> "Tally":
        nodes, levels = np.zeros(len(text.outputs.codes), np.int64), []
        for symbols in [*contexts_of(text.outputs, order).T, text.outputs.codes]:
            checkpoint()
            keys, nodes = _numbered(nodes * len(text.vocabulary) + symbols)
            levels.append(keys)
        return cls(text, tuple(levels), nodes.astype(np.int32), [(-1, nodes[:0].copy(), nodes[:0].copy())])

    @property
    def order(self) -> int:
        return len(self.levels)

    @property
    def size(self) -> int:
        return len(self.text.vocabulary)

    def counts(self, counted: int) -> tuple[Array, Array]:
        """How often each n-gram and each context occurs. Both arrays end in a 0, which ABSENT indexes."""
        latest = self._latest[0]
        if latest[0] != counted:
            counts = np.bincount(self.occurrences[:counted], minlength=len(self.levels[-1]) + 1)
            totals = np.append(np.bincount(self.levels[-1] // self.size, counts[:-1]), 0)
            latest = self._latest[0] = counted, counts, totals
        return latest[1:]

    def totals_at_end(self) -> Array:
        """How often each context occurs in the whole text."""
        return np.bincount(self.levels[-1][self.occurrences] // self.size)

    def find(self, contexts: Array) -> Array:
        """(m, n − 1) → (m,) the contexts' numbers, or ABSENT."""
        nodes = np.zeros(len(contexts), np.int64)
        for level, symbols in enumerate(contexts.T):
            nodes = self.children(level, nodes, symbols)
        return nodes

    def look_up(self, lines: Lines, counted: int) -> tuple[Array, Array]:
        """For each symbol of these lines, count(context, symbol) and count(context)."""
        grams, contexts = _located(self, lines)
        counts, totals = self.counts(counted)
        return counts[grams], totals[contexts]

    def rows(self, contexts: Array, counted: int) -> Array:
        """(m,) contexts' numbers → (m, V) counts."""
        keys, counts = self.levels[-1], self.counts(counted)[0]
        rows = np.zeros((len(contexts), self.size), np.int64)
        edges = np.searchsorted(keys, np.column_stack([contexts, contexts + 1]) * self.size)
        for row, (first, last) in zip(rows, edges, strict=True):
            row[keys[first:last] % self.size] = counts[first:last]
        return rows

    def spelled(self, nodes: Array, depth: int) -> Array:
        """(m,) numbers of nodes with `depth` symbols → (m, depth) those symbols."""
        symbols = np.zeros((len(nodes), depth), np.int64)
        for level in reversed(range(depth)):
            nodes, symbols[:, level] = np.divmod(self.levels[level][nodes], self.size)
        return symbols

    def grams(self, counted: int) -> tuple[Array, Array]:
        """The (m, n) n-grams counted so far, and their (m,) counts."""
        counts = self.counts(counted)[0]
        found = np.flatnonzero(counts)
        return self.spelled(found, self.order), counts[found]

    def gram_at(self, place: int) -> list[int]:
        return list(self.spelled(self.occurrences[[place]], self.order)[0].tolist())

    def children(self, level: int, nodes: Array, symbols: Array) -> Array:
        checkpoint()
        keys, wanted = self.levels[level], nodes * self.size + symbols
        if keys[-1] < len(wanted):  # a table of every key's place is then quicker than searching for each
            places = np.searchsorted(keys, np.arange(keys[-1] + 1)).take(wanted, mode="clip")
        else:
            places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        return np.where((keys[places] == wanted) & (nodes >= 0) & (symbols >= 0), places, ABSENT)
