"""A recurrent network: one cell reads the symbols in turn, and each state predicts a symbol."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Literal

import numpy as np

from algorithms.core.arrays import Array, softmax
from algorithms.core.editable import agrees, editable, runs_user_code
from algorithms.core.learner import Code, FastForm
from algorithms.core.settings import setting
from algorithms.sequences.batches import Batch, Streams, next_symbols, side_by_side
from algorithms.sequences.cells import CELLS, Gradients, Moment, Unrolled, gated, lstm, plain, unroll
from algorithms.sequences.fused import unroll_lstm
from algorithms.sequences.layers import Weights, column_sums, look_up, surprise
from algorithms.sequences.model import Writer
from algorithms.sequences.network import Network, NetworkModel, Pass, Trace, Weight
from algorithms.sequences.text import END, Lines, Text
from algorithms.sequences.training import NetworkLearner, batch_gradient, clipped


@editable()
def rnn_cell(x: Array, s: Array, W: Array, U: Array, b: Array) -> Array:
    """The new state, tanh(xW + sU + b), for B lines at once.

    x: (B, V), one-hot. s: (B, H). W: (V, H). U: (H, H). b: (H,). Returns (B, H).
    """
    return np.asarray(np.tanh(x @ W + s @ U + b))


@editable()
def gated_cell(x: Array, s: Array, W: Array, U: Array, b: Array) -> Array:
    """The new state, (1 − g) s + g s̃. xW + sU + b has two blocks: g is σ of the first, s̃ tanh of the second.

    x: (B, V), one-hot. s: (B, H). W: (V, 2H). U: (H, 2H). b: (2H,). Returns (B, H).
    """
    z_gate, z_candidate = np.split(x @ W + s @ U + b, 2, axis=1)
    g = 1 / (1 + np.exp(-z_gate))
    return np.asarray((1 - g) * s + g * np.tanh(z_candidate))


@editable()
def lstm_cell(x: Array, s: Array, c: Array, W: Array, U: Array, b: Array) -> tuple[Array, Array]:
    """The new memory is c′ = f c + i c̃, and the new state is o tanh c′.

    xW + sU + b has four blocks. The gates o, f and i are σ of the first three, and c̃ is tanh of the last.
    x: (B, V), one-hot. s, c: (B, H). W: (V, 4H). U: (H, 4H). b: (4H,). Returns the state and the memory.
    """
    z_output, z_forget, z_input, z_candidate = np.split(x @ W + s @ U + b, 4, axis=1)
    o, f, i = (1 / (1 + np.exp(-z)) for z in (z_output, z_forget, z_input))
    c = f * c + i * np.tanh(z_candidate)
    return o * np.tanh(c), c


CELL_RULES: dict[str, Callable[..., Any]] = {"plain": rnn_cell, "gated": gated_cell, "lstm": lstm_cell}


def line_surprise(w: Weights, cell: Callable[[Array, Array, Array], Moment], line: Sequence[int]) -> float:
    """Σ −ln p(next symbol) along one line, up to its end. Training lowers the mean over all symbols.

    For V symbols, H units and a cell of k blocks, W: (V + 1, k H), where row x equals a one-hot x times W.
    U: (H, k H). output W: (V, H). `unroll` does this for many lines at once, and gives the gradient.
    """
    s = c = np.zeros((1, len(w["U"])))
    loss = 0.0
    for x, following in pairwise([END, *line, END]):
        s, c, *_ = cell(w["W"][x] + s @ w["U"] + w["b"], s, c)
        p = softmax(w["output W"] @ s[0] + w["output b"])
        loss -= np.log(p[following])
    return float(loss)


@dataclass(frozen=True)
class Recurrent(Network):
    """sₜ = cell(xₜ W + sₜ₋₁ U + b) from s₀ = 0, and pₜ = softmax(W_out sₜ + b_out). See cells.py."""

    cell: str
    gain: float = field(compare=False)  # these two only affect the initial weights
    gate_bias: float = field(compare=False)

    def forward(self, w: Weights, batch: Batch, trace: Trace | None = None) -> Pass:
        run, run_back = self.read(w, "", batch.reads, None, trace)

        def backward(d_states: Array, grads: Weights) -> None:
            run_back(d_states, None, grads)

        return run.states[1:], backward

    def read(
        self, w: Weights, name: str, codes: Array, start: tuple[Array, Array] | None, trace: Trace | None
    ) -> tuple[Unrolled, Callable[[Array, Array | None, Weights], Gradients]]:
        """Run the cell whose weights begin with `name` along (T, B) codes, from a state and a memory."""
        drive, look_up_backward = look_up(w, f"{name}W", codes)
        drive += w[f"{name}b"]
        s, c = start or np.zeros((2, codes.shape[1], self.units), drive.dtype)
        if self.cell == "lstm" and trace is None:
            run = unroll_lstm(drive, w[f"{name}U"], s, c)
        else:
            run = unroll(CELLS[self.cell].rule, drive, w[f"{name}U"], s, c)
        if runs_user_code():
            own = unroll(self._cell_by_rule(w, name, codes), drive, w[f"{name}U"], s, c)
            run = run if agrees(own.states, run.states) else own
        if trace is not None:
            trace.runs[name] = run

        def backward(d_states: Array, d_memories: Array | None, grads: Weights) -> Gradients:
            found = run.backward(d_states, d_memories)
            look_up_backward(found.z, grads)
            grads[f"{name}U"], grads[f"{name}b"] = found.U, column_sums(found.z.reshape(codes.size, -1))
            if trace is not None:
                trace.gradients[:0] = map(np.hstack, found.carried)
            return found

        return run, backward

    def _cell_by_rule(self, w: Weights, name: str, codes: Array) -> Callable[[Array, Array, Array], Moment]:
        """A cell for one pass along `codes`. It has the user's state, and the built-in backward pass."""
        weights, times = [w[name + part] for part in "WUb"], iter(codes)

        def cell(z: Array, s: Array, c: Array) -> Moment:
            x, moment = np.zeros((len(s), len(weights[0])), s.dtype), CELLS[self.cell].rule(z, s, c)
            x[np.arange(len(s)), next(times)] = 1
            if self.cell != "lstm":
                return moment._replace(state=CELL_RULES[self.cell](x, s, *weights))
            state, memory = lstm_cell(x, s, c, *weights)
            return moment._replace(state=state, memory=memory)

        return cell

    def cell_weights(self, name: str) -> dict[str, Weight]:
        keeps = CELLS[self.cell].keeps
        width = len(keeps) * self.units
        # Units start with memories of different lengths, from about 2 symbols to e^gate_bias.
        bias = np.outer(keeps, np.linspace(self.gate_bias, 0, self.units)).ravel()
        return {
            f"{name}W": Weight((self.size + 1, width), 0.5, by_symbol=True),
            f"{name}U": Weight((self.units, width), self.gain * self.units**-0.5),
            f"{name}b": Weight((width,), centre=bias),
        }

    def own_weights(self) -> dict[str, Weight]:
        return self.cell_weights("")

    def streams(self, text: Text) -> Streams:
        return next_symbols(text) if text.inputs is None else side_by_side(text, text.inputs)


class RecurrentModel(NetworkModel):
    network: Recurrent

    def encode(self, lines: Any, outputs: Any = None) -> Text:
        text = super().encode(lines, outputs)
        _check_lengths(text)
        return text

    def longest_outputs(self, inputs: Lines) -> Array:
        return inputs.lengths

    def writer(self, inputs: Lines | None, prefix: Array, count: int) -> Writer:
        return (
            self._stateful_writer(prefix, count) if inputs is None else super().writer(inputs, prefix, count)
        )

    def _stateful_writer(self, prefix: Array, count: int) -> Writer:
        """The state holds all that was read, so each new symbol costs one step of the cell."""
        w, start = self.weights, None
        codes = np.tile(np.append([END], prefix)[-self.window :, None], count)
        while True:
            with np.errstate(all="ignore"):
                run = self.network.read(w, "", codes, start, None)[0]
            start = run.states[-1], run.memories[-1]
            codes = (yield self.chances_from(w, start[0]))[None]


class CellSettings(NetworkLearner):
    cell: Literal["plain", "gated", "lstm"] = setting(
        "lstm",
        "Cell",
        "A plain cell rewrites its state at every symbol; gates let the others keep theirs.",
        restarts=True,
    )
    gain: float = setting(
        0.6,
        "Starting gain",
        "The size of the initial state-to-state weights. Well below 1 gradients vanish, and well above 1 "
        "they explode.",
        ge=0,
        le=100,
        slider=(0, 5),
        restarts=True,
    )
    gate_bias: float = setting(
        3.0,
        "Starting gate bias",
        "How strongly the gates keep the old state at first. The units' biases range from 0 to this.",
        ge=0,
        le=20,
        slider=(0, 8),
        when=lambda s: s.cell != "plain",
        restarts=True,
    )

    def rule_in_use(self) -> Code:
        unused = {cell.rule for name, cell in CELLS.items() if name != self.cell}
        unused |= {rule for name, rule in CELL_RULES.items() if name != self.cell}
        return tuple(function for function in super().rule_in_use() if function not in unused)

    def fast_form_in_use(self) -> FastForm:
        if self.cell != "lstm":
            return FastForm(
                (unroll,), (CELL_RULES[self.cell],), "It looks up xW, and gives the backward pass."
            )
        reason = "It computes the LSTM's derivatives for all times together."
        return FastForm((unroll_lstm,), (lstm_cell, lstm, unroll), reason)

    def phrase_for(self, name: str) -> str:
        cells = {"plain": "Plain cell", "gated": "Gated cell", "lstm": "LSTM"}
        return cells[self.cell] if name == "cell" else super().phrase_for(name)


class RecurrentNetwork(CellSettings):
    key = "rnn"
    title = "Recurrent network"
    summary = "A state machine that learns its own tables: it carries a state along the line."
    rule = (*CELL_RULES.values(), line_surprise, plain, gated, lstm, unroll, surprise, clipped)
    main_settings = ("cell", "units", "learning_rate")
    model_type = RecurrentModel

    def fast_form_in_use(self) -> FastForm:
        runs: Code = (batch_gradient, Recurrent.read)
        reason = "It reads many lines at once."
        cell = super().fast_form_in_use()
        return FastForm((*runs, *cell.runs), (line_surprise, *cell.replaces), f"{reason} {cell.reason}")

    def network(self, size: int) -> Network:
        return Recurrent(size, self.units, self.cell, self.gain, self.gate_bias)

    def prepare(self, lines: Any, outputs: Any = None) -> Text:
        text = super().prepare(lines, outputs)
        _check_lengths(text)
        return text

    def own_formulas(self) -> dict[str, str]:
        return {
            "Cell": "\n".join(CELLS[self.cell].formulas),
            "Prediction": r"p_t = \text{softmax}(W_\text{out}\, s_t + b_\text{out})",
        }


def _check_lengths(text: Text) -> None:
    if text.inputs is not None and (unequal := text.inputs.lengths != text.outputs.lengths).any():
        sides = [
            text.vocabulary.decode(side.line(int(unequal.argmax())))[:30]
            for side in (text.inputs, text.outputs)
        ]
        raise ValueError(
            f"A recurrent network writes a symbol for each it reads, but “{sides[0]}” and “{sides[1]}” "
            "differ in length. Choose seq2seq or transformer."
        )
