"""What the three kinds of network share: their weights in one vector θ, and a softmax over the symbols."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.sequences.batches import Batch, Streams
from algorithms.sequences.cells import Unrolled
from algorithms.sequences.layers import Attended, Weights, log_chances
from algorithms.sequences.model import Scores, TextModel, Writer
from algorithms.sequences.text import Lines, Text

# The (T, B, H) states from which the next symbols are predicted, and their backward pass.
Pass = tuple[Array, Callable[[Array, Weights], None]]


class Weight(NamedTuple):
    shape: tuple[int, ...]
    spread: float = 0.0  # it starts at random with this standard deviation
    centre: Any = 0.0
    by_symbol: bool = False  # it has a row for each symbol


def dense(name: str, inputs: int, outputs: int, gain: float = 1.0) -> dict[str, Weight]:
    return {f"{name} W": Weight((inputs, outputs), gain * inputs**-0.5), f"{name} b": Weight((outputs,))}


@dataclass
class Trace:
    """The intermediate values that a pass records for the inspectors."""

    runs: dict[str, Unrolled] = field(default_factory=dict)  # by the prefix of the run's weights
    layers: list[Array] = field(default_factory=list)  # a transformer's (T, B, H) states, from its input on
    attention: list[Attended] = field(default_factory=list)  # by layer, with arrays of (B, heads, …)
    # for each time, (B, any): for the values that it passes on
    gradients: list[Array] = field(default_factory=list)


@dataclass(frozen=True)
class Network:
    """A network's shape. A subclass supplies `own_weights`, `streams` and `forward`."""

    size: int  # V, the number of symbols with the line's end
    units: int

    def own_weights(self) -> dict[str, Weight]:
        raise NotImplementedError

    def streams(self, text: Text) -> Streams:
        raise NotImplementedError

    def forward(self, w: Weights, batch: Batch, trace: Trace | None = None) -> Pass:
        raise NotImplementedError

    @cached_property
    def weights(self) -> dict[str, Weight]:
        return self.own_weights() | {
            "output W": Weight((self.size, self.units), 0.3 * self.units**-0.5, by_symbol=True),
            "output b": Weight((self.size,), by_symbol=True),
        }

    @cached_property
    def _spans(self) -> list[tuple[str, slice, tuple[int, ...]]]:
        spans, first = [], 0
        for name, weight in self.weights.items():
            spans.append((name, slice(first, first := first + math.prod(weight.shape)), weight.shape))
        return spans

    @property
    def symbols_at_once(self) -> int:
        """A batch size in symbols: large enough to be efficient, and small enough for the
        processor's cache.
        """
        return max(1, min(2_200, 2_000_000 // self.size, 100_000 // self.units))

    def unpack(self, theta: Array) -> Weights:
        """Views into θ, by name."""
        return {name: theta[span].reshape(shape) for name, span, shape in self._spans}

    def pack(self, weights: Weights) -> Array:
        return np.concatenate([weights[name].ravel() for name in self.weights])

    def initial(self, rng: np.random.Generator) -> Array:
        weights = {}
        for name, weight in self.weights.items():
            weights[name] = weight.centre + weight.spread * rng.standard_normal(weight.shape)
            if weight.by_symbol:
                weights[name][self.size :] = 0
        return self.pack(weights).astype(np.float32)


@dataclass(frozen=True, eq=False)
class NetworkModel(TextModel):
    network: Network
    theta: Array
    window: int  # a single line is read in pieces of this many symbols

    @property
    def weights(self) -> Weights:
        return self.network.unpack(self.theta)

    @property
    def vector(self) -> Array:
        return self.theta

    def with_vector(self, vector: Array) -> Self:
        return replace(self, theta=vector)

    def streams(self, text: Text) -> Streams:
        streams = self.network.streams(text)
        return streams if self.paired else streams.cut(self.window)

    def score(self, text: Text) -> Scores:
        codes = text.outputs.codes
        surprise, is_likeliest = np.full(len(codes), np.nan, self.theta.dtype), np.zeros(len(codes), bool)

        def record(places: Array, logs: Array) -> None:
            own = logs[codes[places], np.arange(len(places))]
            surprise[places] = np.where(codes[places] >= 0, 0 - own, np.nan)
            is_likeliest[places] = logs.argmax(axis=0) == codes[places]

        self._read(text, record)
        return Scores(text.outputs, surprise, is_likeliest)

    def chances(self, text: Text) -> Array:
        logs = np.full((len(text.outputs.codes), len(self.vocabulary)), np.nan, self.theta.dtype)
        self._read(text, lambda places, found: logs.__setitem__(places, found.T))
        return np.asarray(np.exp(logs))

    def writer(self, inputs: Lines | None, prefix: Array, count: int) -> Writer:
        """Write lines by reading all the text so far again for each new symbol."""
        w, written, rows = self.weights, np.tile(prefix, (count, 1)), np.arange(count)
        while True:
            streams = self.network.streams(Text(self.vocabulary, Lines.of(list(written)), inputs))
            batch = (streams if self.paired else streams.tails(self.window)).batch(rows)
            with np.errstate(all="ignore"):
                states = self.network.forward(w, batch)[0]
            chosen = yield self.chances_from(w, states[batch.lengths - 1, rows])
            written = np.column_stack([written, chosen])

    def chances_from(self, w: Weights, states: Array) -> Array:
        """Next-symbol probabilities, (B, H) → (B, V). Diverged weights give every symbol the same one."""
        with np.errstate(all="ignore"):
            chances = np.exp(log_chances(w, states).T)
        return np.where(np.isnan(chances), 1 / len(self.vocabulary), chances)

    def parameters(self) -> dict[str, Any]:
        weights = {name.replace(" ", "_"): values.tolist() for name, values in self.weights.items()}
        return {"symbols": list(self.symbols), **weights}

    def _read(self, text: Text, record: Callable[[Array, Array], None]) -> None:
        w, streams = self.weights, self.streams(text)
        for batch in streams.batches(np.arange(len(streams.lengths)), self.network.symbols_at_once):
            counts = batch.places >= 0
            with np.errstate(all="ignore"):
                record(batch.places[counts], log_chances(w, self.network.forward(w, batch)[0][counts]))
