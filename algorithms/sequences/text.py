"""From lines of text to arrays of symbols, and back."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any, Literal

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.core.interruption import checkpoint

MAX_LINES = 200_000
MAX_CHARACTERS = 3_000_000  # in all, and so also in one line
MAX_VOCABULARY = 200_000
MAX_PAIR_LENGTH = 500  # symbols on either side of a pair, which cannot be cut into pieces as a line can

Unit = Literal["characters", "words"]
END = 0  # the code of a line's end. As an input, it marks the beginning of a line
UNKNOWN = -1  # the code of a symbol that training never saw, and of padding
RARE = "⟨rare symbol⟩"  # no word holds a space, so this cannot be one of the user's


def split(line: str, unit: Unit) -> Sequence[str]:
    """A line's symbols. A letter with an accent is one symbol, however it was typed."""
    line = unicodedata.normalize("NFC", line)
    return line.split() if unit == "words" else line


def join(symbols: Iterable[str], unit: Unit) -> str:
    return (" " if unit == "words" else "").join(symbols)


@dataclass(frozen=True, eq=False)
class Lines:
    """Lines of codes laid end to end. Each line's last code is END."""

    codes: Array  # (N,)
    lengths: Array  # (lines,), with the END

    @classmethod
    def of(cls, lines: Sequence[Any]) -> "Lines":
        codes = np.concatenate([part for line in lines for part in (line, [END])]).astype(np.int32)
        return cls(codes, np.array([len(line) + 1 for line in lines]))

    @cached_property
    def starts(self) -> Array:
        return np.asarray(np.cumsum(self.lengths) - self.lengths)

    def offsets(self) -> Array:
        """(N,): each code's place within its own line."""
        return np.asarray(np.arange(len(self.codes)) - np.repeat(self.starts, self.lengths))

    def line(self, index: int) -> Array:
        """One line's codes, without the END."""
        return self.codes[int(self.starts[index]) :][: int(self.lengths[index]) - 1]


@dataclass(frozen=True, eq=False)
class Vocabulary:
    symbols: tuple[str, ...]  # by code; the first is "", for a line's end
    unit: Unit
    merged: int = 0  # how many of the rarest symbols share the last code, RARE

    @classmethod
    def of(cls, lines: Iterable[str], unit: Unit, most: int = MAX_VOCABULARY) -> "Vocabulary":
        blocks = [split((" " if unit == "words" else "\n").join(block), unit) for block in _blocks(lines)]
        kinds: set[str] = set()
        for symbols in blocks:
            checkpoint()
            kinds.update(symbols)
        kinds.discard("\n")
        if len(kinds) > MAX_VOCABULARY:
            raise ValueError(
                f"The text has more than {MAX_VOCABULARY:,} different {unit}, which is the limit."
            )
        if len(kinds) <= most:
            return cls(("", *sorted(kinds)), unit)
        counts: Counter[str] = Counter()
        for symbols in blocks:
            checkpoint()
            counts.update(symbols)
        del counts["\n"]
        return cls(("", *sorted(dict(counts.most_common(most))), RARE), unit, len(counts) - most)

    def __len__(self) -> int:
        return len(self.symbols)

    @cached_property
    def codes(self) -> dict[str, int]:
        return {symbol: code for code, symbol in enumerate(self.symbols)}

    @property
    def other(self) -> int:
        """The code of a symbol that has none of its own."""
        return len(self) - 1 if self.merged else UNKNOWN

    def code(self, symbol: str) -> int:
        return self.codes.get(symbol, self.other)

    def encode(self, lines: Iterable[str]) -> Lines:
        parts = [np.zeros(0, np.int32)]
        lengths: list[int] = []
        for block in _blocks(lines):
            symbols = [split(line, self.unit) for line in block]
            lengths += map(len, symbols)
            parts.append(self._codes_of(symbols))
        sizes = np.array(lengths, dtype=np.intp)
        return Lines(np.insert(np.concatenate(parts), np.cumsum(sizes), END), sizes + 1)

    def _codes_of(self, lines: list[Sequence[str]]) -> Array:
        if self.unit == "words":
            return np.fromiter(map(self.codes.get, chain(*lines), repeat(self.other)), np.int32)
        text = "".join(map(str, lines)).encode("utf-32-le", "surrogatepass")
        return self._codes_by_ordinal.take(np.frombuffer(text, "<u4"), mode="clip")

    @cached_property
    def _codes_by_ordinal(self) -> Array:
        """Each character's code, at its number in Unicode. The last entry stands for all later characters."""
        own = {ord(symbol): code for symbol, code in self.codes.items() if len(symbol) == 1}
        table = np.full(max(own, default=0) + 2, self.other, np.int32)
        table[list(own)] = list(own.values())
        return table

    def decode(self, codes: Iterable[int]) -> str:
        return join((self.symbols[code] for code in codes), self.unit)


@dataclass(frozen=True, eq=False)
class Text:
    """What is to be predicted, symbol by symbol: lines on their own, or each after an input."""

    vocabulary: Vocabulary
    outputs: Lines
    inputs: Lines | None = None

    @classmethod
    def encoded(cls, vocabulary: Vocabulary, lines: Sequence[str], outputs: Sequence[str] | None) -> "Text":
        if outputs is None:
            return cls(vocabulary, vocabulary.encode(lines))
        sides = vocabulary.encode(outputs), vocabulary.encode(lines)
        if (longest := max(side.lengths.max(initial=0) for side in sides) - 1) > MAX_PAIR_LENGTH:
            raise ValueError(
                f"One side of a pair has {longest:,} {vocabulary.unit}, and the limit is {MAX_PAIR_LENGTH}."
            )
        return cls(vocabulary, *sides)

    @property
    def n(self) -> int:
        return len(self.outputs.lengths)


def as_lines(given: Any, name: str) -> list[str]:
    """A list of lines, from one multi-line text or from a collection of lines. Line breaks are removed."""
    try:
        lines = given.splitlines() if isinstance(given, str) else list(given)
    except TypeError:
        raise ValueError(f"{name} must be a list of strings.") from None
    if len(lines) > MAX_LINES:
        raise ValueError(f"There are more than {MAX_LINES:,} lines, which is the limit.")
    for number, line in enumerate(lines, 1):
        if not isinstance(line, str):
            raise ValueError(f"{name} must be strings, and number {number} is {repr(line)[:40]}.")
    if sum(map(len, lines)) > MAX_CHARACTERS:
        raise ValueError(f"The text has more than {MAX_CHARACTERS:,} characters, which is the limit.")
    return [str(line).rstrip("\r\n").replace("\n", " ") for line in lines]


def examples(lines: Any, outputs: Any) -> tuple[list[str], list[str] | None]:
    """The checked lines, or inputs and outputs, without those that are blank."""
    if outputs is None:
        return [line for line in as_lines(lines, "The lines") if line.strip()], None
    sides = as_lines(lines, "The inputs"), as_lines(outputs, "The outputs")
    if len(sides[0]) != len(sides[1]):
        raise ValueError(f"There are {len(sides[0]):,} inputs but {len(sides[1]):,} outputs.")
    pairs = [pair for pair in zip(*sides, strict=True) if pair[0].strip() or pair[1].strip()]
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def _blocks(lines: Iterable[str]) -> Iterable[list[str]]:
    """Yield the lines in blocks that take a few milliseconds each, so that the work can be interrupted."""
    block: list[str] = []
    size = 0
    for line in lines:
        block.append(line)
        size += len(line) + 8
        if size > 30_000:
            checkpoint()
            yield block
            block, size = [], 0
    yield block
