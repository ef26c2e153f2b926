"""What every model of text can do, given the chances that it puts on the next symbol."""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.interruption import checkpoint
from algorithms.core.learner import Learner
from algorithms.core.settings import setting
from algorithms.sequences.text import (
    END,
    MAX_PAIR_LENGTH,
    MAX_VOCABULARY,
    Lines,
    Text,
    Unit,
    Vocabulary,
    as_lines,
    examples,
)

# Yields (lines, V) chances of the next symbol, and is sent the (lines,) symbols that were chosen.
Writer = Generator[Array, Array, None]


def tempered(chances: Array, temperature: float) -> Array:
    """p^(1/T), scaled to add up to 1. At T = 0 the likeliest symbol gets probability 1."""
    if temperature == 0:
        return np.asarray(np.arange(chances.shape[-1]) == chances.argmax(axis=-1)[..., None], dtype=float)
    odds = (chances.astype(float) / chances.max(axis=-1, keepdims=True)) ** (1 / temperature)
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


class Scores(NamedTuple):
    """How a model did on each symbol of some lines, their ends included."""

    lines: Lines
    surprise: Array  # (N,): −ln p, or NaN for a symbol that training never saw
    is_likeliest: Array  # (N,)

    @property
    def loss(self) -> float:
        known = self.surprise[self.lines.codes >= 0]
        return float(known.mean(dtype=float)) if len(known) else math.nan

    @property
    def right(self) -> Array:
        """For each line, whether every symbol is the model's likeliest one."""
        return np.asarray(np.logical_and.reduceat(self.is_likeliest, self.lines.starts))

    @property
    def exact(self) -> float:
        """The share of lines that are right."""
        return float(self.right.mean()) if len(self.lines.lengths) else math.nan


@dataclass(frozen=True, eq=False)
class TextModel:
    """A subclass supplies `score`, `chances` and `writer`."""

    vocabulary: Vocabulary
    paired: bool  # it writes an output for an input

    def score(self, text: Text) -> Scores:
        raise NotImplementedError

    def chances(self, text: Text) -> Array:
        """(N, V): before each symbol of a short text, the chance of every symbol."""
        raise NotImplementedError

    def writer(self, inputs: Lines | None, prefix: Array, count: int) -> Writer:
        """Write `count` lines at once, each beginning with the codes `prefix`."""
        raise NotImplementedError

    def longest_outputs(self, inputs: Lines) -> Array:
        """Where to stop an output that does not end by itself."""
        return np.full(len(inputs.lengths), MAX_PAIR_LENGTH)

    def parameters(self) -> dict[str, Any]:
        raise NotImplementedError

    @property
    def symbols(self) -> tuple[str, ...]:
        """Every symbol that it can predict. The first, "", is the end of a line."""
        return self.vocabulary.symbols

    def encode(self, lines: Any, outputs: Any = None) -> Text:
        if self.paired and outputs is None:
            raise ValueError("This model learned from pairs, so it needs inputs and outputs.")
        if not self.paired and outputs is not None:
            raise ValueError("This model learned from single lines, so it takes no outputs.")
        return Text.encoded(self.vocabulary, *examples(lines, outputs))

    def loss(self, lines: Any, outputs: Any = None) -> float:
        """Nats per predicted symbol. Symbols that training never saw are left out."""
        return self.score(self.encode(lines, outputs)).loss

    def probabilities(self, prefix: str = "", *, input: str | None = None) -> dict[str, float]:
        """The chance of each symbol after `prefix`."""
        writer = self.writer(self._inputs(input, 1), self.vocabulary.encode([prefix]).line(0), 1)
        return dict(zip(self.symbols, next(writer)[0].tolist(), strict=True))

    def sample(
        self,
        count: int = 1,
        prefix: str = "",
        *,
        input: str | None = None,
        temperature: float = 1.0,
        length: int = 200,
        seed: int = 0,
    ) -> list[str]:
        """Lines that begin with `prefix`, with up to `length` further symbols drawn one at a time."""
        if not temperature >= 0:
            raise ValueError("The temperature cannot be negative.")
        if count < 1:
            return []
        start = self.vocabulary.encode([prefix]).line(0)
        lines = self.write(self._inputs(input, count), start, count, temperature, length, seed)
        joint = " " if self.vocabulary.unit == "words" and prefix[-1:].strip() else ""
        return [prefix + (joint if len(line) else "") + self.vocabulary.decode(line) for line in lines]

    def predict(self, inputs: Any) -> list[str]:
        """The output for each input, taking the likeliest symbol each time."""
        if not self.paired:
            raise ValueError("This model learned from single lines: use `sample` or `probabilities`.")
        given, outputs = as_lines(inputs, "The inputs"), []
        for first in range(0, len(given), 64):
            block = self._encoded_inputs(given[first : first + 64])
            length = min(2 * int(block.lengths.max()) + 100, MAX_PAIR_LENGTH + 1)
            outputs += self.write(block, np.zeros(0, int), len(block.lengths), 0.0, length, 0)
        return [self.vocabulary.decode(output) for output in outputs]

    def write(
        self, inputs: Lines | None, prefix: Array, count: int, temperature: float, length: int, seed: int
    ) -> list[Array]:
        """The codes that follow `prefix` in each of `count` lines, without the END."""
        rng = np.random.default_rng(seed)
        room = np.full(count, length)
        if inputs is not None:
            room = np.minimum(room, self.longest_outputs(inputs) - len(prefix))
        writer, written = self.writer(inputs, prefix, count), [np.zeros((0, count), int)]
        chances, is_open, lengths = next(writer), room > 0, np.zeros(count, int)
        while is_open.any():
            checkpoint()
            shares = tempered(chances, temperature).cumsum(axis=1)
            chosen = (shares <= rng.random((count, 1)) * shares[:, -1:]).sum(axis=1)
            written.append(chosen[None])
            is_open &= chosen != END
            lengths += is_open
            is_open &= lengths < room
            if is_open.any():
                chances = writer.send(chosen)
        return [line[:size] for line, size in zip(np.concatenate(written).T, lengths, strict=True)]

    def _inputs(self, input: str | None, count: int) -> Lines | None:
        if self.paired == (input is None):
            raise ValueError("A model of pairs needs an input, and a model of single lines takes none.")
        return None if input is None else self._encoded_inputs([input] * count)

    def _encoded_inputs(self, inputs: Sequence[str]) -> Lines:
        encoded = Text.encoded(self.vocabulary, inputs, [""] * len(inputs)).inputs
        assert encoded is not None
        return encoded


class SequenceLearner(Learner):
    """Takes `fit(lines)` or `fit(inputs, outputs)`."""

    symbols: Unit = setting(
        "characters", "Symbols", "Read a character at a time, or a word at a time.", restarts=True
    )

    def unsuited(self, paired: bool) -> str:
        """Why it cannot learn from this kind of data (pairs or single lines), or "" if it can."""
        return ""

    def checked_examples(self, lines: Any, outputs: Any) -> tuple[list[str], list[str] | None]:
        lines, outputs = examples(lines, outputs)
        if not lines:
            raise ValueError("There are no lines to read. Type some, or pick a sample.")
        if reason := self.unsuited(outputs is not None):
            raise ValueError(reason)
        return lines, outputs


class TextLearner(SequenceLearner):
    """Minimises the mean surprise, −ln p(symbol | what came before), over all symbols and lines' ends."""

    loss_name = "Nats per symbol"

    @property
    def most_symbols(self) -> int:
        return MAX_VOCABULARY

    def prepare(self, lines: Any, outputs: Any = None) -> Text:
        lines, outputs = self.checked_examples(lines, outputs)
        vocabulary = Vocabulary.of([*lines, *(outputs or ())], self.symbols, self.most_symbols)
        return Text.encoded(vocabulary, lines, outputs)
