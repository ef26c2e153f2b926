"""Looking inside a model as it reads one line."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.sequences.batches import Batch
from algorithms.sequences.cells import CELLS
from algorithms.sequences.layers import Weights, log_chances, surprise
from algorithms.sequences.model import TextModel
from algorithms.sequences.network import NetworkModel, Pass, Trace
from algorithms.sequences.rnn import Recurrent
from algorithms.sequences.text import Lines, Text
from algorithms.sequences.training import batch_gradient


class Sum(NamedTuple):
    """The terms of one entry of z = x W + s U + b."""

    from_symbol: float
    from_state: float
    bias: float


class Attention(NamedTuple):
    """One head's attention, from T queries to S keys."""

    queries: Array  # (T, d)
    keys: Array  # (S, d)
    values: Array  # (S, d)
    shares: Array  # (T, S)
    mixed: Array  # (T, d): the values, weighted by the shares
    allowed: Array  # (T, S)

    @property
    def scores(self) -> Array:
        return np.asarray(self.queries @ self.keys.T / np.sqrt(self.keys.shape[1]))


class Influence(NamedTuple):
    """How much changing one symbol changes the states and the predictions, at each time step."""

    states: Array | None  # the distance between the two states; an n-gram has none
    predictions: Array  # the share of the next symbol's probability that moved, from 0 to 1


@dataclass(frozen=True, eq=False)
class Reading:
    """One pass of a network over one line, in double precision. Time runs over an encoder's symbols first."""

    model: NetworkModel
    batch: Batch

    @classmethod
    def of(cls, model: NetworkModel, text: Text) -> "Reading":
        """Read the text's first line. If it is longer than the window, read only the first piece."""
        return cls(model, model.streams(text).batch(np.array([0])))

    @cached_property
    def weights(self) -> Weights:
        return self.model.network.unpack(self.model.theta.astype(float))

    @cached_property
    def _pass(self) -> tuple[Pass, Trace]:
        trace = Trace()
        with np.errstate(all="ignore"):
            return self.model.network.forward(self.weights, self.batch, trace), trace

    @property
    def encoded(self) -> int:
        """How many of the time steps belong to the encoder."""
        return 0 if self.batch.sources is None else len(self.batch.sources)

    @cached_property
    def reads(self) -> Array:
        """(T,) codes."""
        sides = self.batch.sources, self.batch.reads
        return np.concatenate([side[:, 0] for side in sides if side is not None])

    @cached_property
    def targets(self) -> Array:
        """(T,) codes, negative where nothing is predicted."""
        return np.append(np.full(self.encoded, -1), self.batch.targets[:, 0])

    @cached_property
    def chances(self) -> Array:
        """(T, V), and NaN where the network predicts nothing."""
        with np.errstate(all="ignore"):
            chances = np.exp(log_chances(self.weights, self._pass[0][0][:, 0]).T)
        chances[self.batch.places[:, 0] < 0] = np.nan
        return np.vstack([np.full((self.encoded, chances.shape[1]), np.nan), chances])

    @cached_property
    def values(self) -> dict[str, Array]:
        """(T, H) by name: a cell's gates, memory and state, or a transformer's vectors after each layer."""
        network, trace = self.model.network, self._pass[1]
        if not isinstance(network, Recurrent):
            return {f"layer {n}" if n else "input": layer[:, 0] for n, layer in enumerate(trace.layers)}
        moments = [moment for run in trace.runs.values() for moment in run.moments]
        names = CELLS[network.cell].parts
        values = {name: np.vstack([m.parts[block] for m in moments]) for block, name in enumerate(names)}
        if network.cell == "lstm":
            values["memory"] = np.vstack([moment.memory for moment in moments])
        return values | {"state": np.vstack([moment.state for moment in moments])}

    def before(self, name: str, time: int) -> Array:
        """The state or the memory that the cell started from at this time."""
        return self.values[name][time - 1] if time else np.zeros(self.model.network.units)

    def sum_of(self, name: str, time: int, unit: int) -> Sum:
        network = self.model.network
        assert isinstance(network, Recurrent)
        column = CELLS[network.cell].parts.index(name) * network.units + unit
        side = "" if not self.encoded else "encoder " if time < self.encoded else "decoder "
        W, U, b = (self.weights[side + letter][..., column] for letter in "WUb")
        return Sum(float(W[self.reads[time]]), float(self.before("state", time) @ U), float(b))

    @property
    def attention(self) -> list[list[Attention]]:
        """By layer and head."""
        return [
            [
                Attention(*head, np.broadcast_to(layer.allowed, layer.shares.shape)[0, 0])
                for head in zip(
                    layer.queries[0],
                    layer.keys[0],
                    layer.values[0],
                    layer.shares[0],
                    layer.mixed[0],
                    strict=True,
                )
            ]
            for layer in self._pass[1].attention
        ]

    def gradient_sizes(self, time: int) -> Array:
        """The norm of the gradient of the loss at `time` with respect to each state so far: (time + 1,).

        An LSTM's state includes its memory. A transformer has no state, so each symbol's input is used.
        """
        (states, backward), trace = self._pass
        d_states, at = np.zeros_like(states), time - self.encoded
        trace.gradients = []
        with np.errstate(all="ignore"):
            d_states[at] = surprise(self.weights, states[at], self.batch.targets[at], {})[1]
            backward(d_states, {})
            return np.array([np.linalg.norm(gradient) for gradient in trace.gradients[: time + 1]])

    def gradient_length(self) -> float:
        """‖g‖ if this line were the whole batch, before any clipping."""
        gradient = batch_gradient(self.model.network, self.weights, self.batch)[1]
        return float(np.linalg.norm(gradient) / np.count_nonzero(self.targets >= 0))

    def with_symbol(self, time: int, code: int) -> "Reading":
        side, at = ("sources", time) if time < self.encoded else ("reads", time - self.encoded)
        codes = getattr(self.batch, side).copy()
        codes[at] = code
        return Reading(self.model, self.batch._replace(**{side: codes}))

    @property
    def carried(self) -> Array:
        """(T, any): all that the network holds at each time."""
        held = [self.values[name] for name in ("state", "memory") if name in self.values]
        return np.hstack(held or list(self.values.values())[-1:])


def influence(model: TextModel, text: Text, time: int, code: int) -> Influence:
    """Read the first line twice, the second time with `code` as the symbol at `time`."""
    if isinstance(model, NetworkModel):
        first = Reading.of(model, text)
        second = first.with_symbol(time, code)
        distances = np.linalg.norm(first.carried - second.carried, axis=1)
        return Influence(distances, np.abs(first.chances - second.chances).sum(axis=1) / 2)
    codes = text.outputs.codes.copy()
    codes[time - 1] = code  # the line's start is read first
    changed = replace(text, outputs=Lines(codes, text.outputs.lengths))
    return Influence(None, np.abs(model.chances(text) - model.chances(changed)).sum(axis=1) / 2)
