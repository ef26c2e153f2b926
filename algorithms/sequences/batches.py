"""What a network reads and predicts at each time, and how lines of different lengths share a batch."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.interruption import checkpoint
from algorithms.sequences.text import UNKNOWN, Lines, Text

NOTHING = -1


class Batch(NamedTuple):
    """B lines side by side, each padded at its end to T symbols."""

    reads: Array  # (T, B) codes
    targets: Array  # (T, B) codes; negative wherever no loss counts, as in the padding
    places: Array  # (T, B): where each target is among the text's outputs, or NOTHING
    lengths: Array  # (B,)
    sources: Array | None = None  # (S, B): what an encoder reads first
    source_lengths: Array | None = None


@dataclass(frozen=True, eq=False)
class Streams:
    """A text as segments of one long array. Each array has an extra last entry, which padding indexes."""

    reads: Array
    targets: Array
    places: Array
    starts: Array
    lengths: Array
    sources: Lines | None = None

    @classmethod
    def of(cls, text: Text, reads: Array, places: Array, starts: Array, lengths: Array) -> "Streams":
        places = np.concatenate([places, [NOTHING]], dtype=np.int32)
        targets = np.concatenate([text.outputs.codes, [UNKNOWN]], dtype=np.int32)[places]
        return cls(np.concatenate([reads, [UNKNOWN]], dtype=np.int32), targets, places, starts, lengths)

    def cut(self, window: int) -> "Streams":
        """Split longer lines into pieces of `window` symbols. Every symbol is still predicted once."""
        pieces = -(-self.lengths // window)
        skipped = (np.arange(pieces.sum()) - np.repeat(np.cumsum(pieces) - pieces, pieces)) * window
        lengths = np.minimum(np.repeat(self.lengths, pieces) - skipped, window)
        return replace(self, starts=np.repeat(self.starts, pieces) + skipped, lengths=lengths)

    def tails(self, window: int) -> "Streams":
        lengths = np.minimum(self.lengths, window)
        return replace(self, starts=self.starts + self.lengths - lengths, lengths=lengths)

    def batch(self, rows: Array) -> Batch:
        lengths = self.lengths[rows]
        at = _padded(self.starts[rows], lengths)
        batch = Batch(self.reads[at], self.targets[at], self.places[at], lengths)
        if self.sources is None:
            return batch
        lengths = self.sources.lengths[rows]
        at = _padded(self.sources.starts[rows], lengths)
        sources = np.where(at == NOTHING, UNKNOWN, self.sources.codes[at])
        return batch._replace(sources=sources, source_lengths=lengths)

    def batches(self, rows: Array, most: int) -> Iterator[Batch]:
        """These rows in batches of about `most` symbols, which bounds memory and lets a caller interrupt."""
        sizes = self.lengths[rows] + (0 if self.sources is None else self.sources.lengths[rows])
        if len(rows) * sizes.max(initial=0) > most:
            order = np.argsort(-sizes, kind="stable")  # lines of similar length need little padding
            rows, sizes = rows[order], sizes[order]
        while len(rows):
            checkpoint()
            count = max(1, most // sizes[0])
            yield self.batch(rows[:count])
            rows, sizes = rows[count:], sizes[count:]


def next_symbols(text: Text) -> Streams:
    """Read END x₁ … xₙ, and predict x₁ … xₙ END."""
    lines = text.outputs
    return Streams.of(text, np.roll(lines.codes, 1), np.arange(len(lines.codes)), lines.starts, lines.lengths)


def side_by_side(text: Text, inputs: Lines) -> Streams:
    """Read x₁ … xₙ END, and predict y₁ … yₙ END."""
    outputs, offsets = text.outputs, inputs.offsets()
    has_target = offsets < np.repeat(outputs.lengths, inputs.lengths)
    places = np.where(has_target, np.repeat(outputs.starts, inputs.lengths) + offsets, NOTHING)
    return Streams.of(text, inputs.codes, places, inputs.starts, np.minimum(inputs.lengths, outputs.lengths))


def after_prompt(text: Text, inputs: Lines) -> Streams:
    """Read x₁ … xₙ END y₁ … yₘ, and from the END on predict y₁ … yₘ END."""
    outputs = text.outputs
    prompts = np.delete(inputs.codes, inputs.starts + inputs.lengths - 1)
    before = np.repeat(outputs.starts, inputs.lengths - 1)
    reads = np.insert(np.roll(outputs.codes, 1), before, prompts)
    places = np.insert(np.arange(len(outputs.codes)), before, NOTHING)
    lengths = inputs.lengths - 1 + outputs.lengths
    return Streams.of(text, reads, places, np.cumsum(lengths) - lengths, lengths)


def _padded(starts: Array, lengths: Array) -> Array:
    times = np.arange(lengths.max())[:, None]
    return np.where(times < lengths, starts + times, NOTHING)
