"""Sequence to sequence: an encoder reads the whole input, and then a decoder writes the output.

Objective: the mean of −ln p(an output symbol | the input, the output before it).
Shapes: B pairs at once, and H units. The encoder's states h: (S, B, H). The decoder's s: (T, B, H).
"""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.learner import Code, FastForm
from algorithms.core.settings import inherited, setting
from algorithms.sequences.batches import Batch, Streams, next_symbols
from algorithms.sequences.cells import CELLS, gated, lstm, plain, unroll
from algorithms.sequences.layers import Weights, attend, attention, linear, surprise
from algorithms.sequences.network import Network, Pass, Trace, Weight, dense
from algorithms.sequences.rnn import CELL_RULES, CellSettings, Recurrent
from algorithms.sequences.text import Text
from algorithms.sequences.training import clipped


@dataclass(frozen=True)
class EncoderDecoder(Recurrent):
    attention: bool

    def forward(self, w: Weights, batch: Batch, trace: Trace | None = None) -> Pass:
        """The decoder starts from the encoder's last state. Without attention, that is all that it gets.

        With attention, each state s takes a weighted mix of the h, and predicts from tanh([s, mix] W + b).
        """
        assert batch.sources is not None and batch.source_lengths is not None
        last = batch.source_lengths - 1, np.arange(len(batch.lengths))
        encoder, encoder_back = self.read(w, "encoder ", batch.sources, None, trace)
        h, c = encoder.states[1:], encoder.memories[1:]
        decoder, decoder_back = self.read(w, "decoder ", batch.reads, (h[last], c[last]), trace)
        states = s = decoder.states[1:]
        if self.attention:
            queries, query_back = linear(w, "query", s)
            is_input = np.arange(len(h)) < batch.source_lengths[:, None, None, None]
            attended = attend(_by_line(queries), _by_line(h), _by_line(h), is_input)
            joined, join_back = linear(w, "join", np.concatenate([s, _by_time(attended.mixed)], axis=2))
            states = np.tanh(joined)
            if trace is not None:
                trace.attention.append(attended)

        def backward(d_states: Array, grads: Weights) -> None:
            ds, dh, dc = d_states, np.zeros_like(h), np.zeros_like(c)
            if self.attention:
                ds, d_mixed = np.split(join_back(d_states * (1 - states**2), grads), 2, axis=2)
                d_queries, d_keys, d_values = map(_by_time, attended.backward(_by_line(d_mixed)))
                ds, dh = ds + query_back(d_queries, grads), d_keys + d_values
            handed = decoder_back(ds, None, grads)
            dh[last] += handed.first_state
            dc[last] += handed.first_memory
            encoder_back(dh, dc, grads)

        return states, backward

    def own_weights(self) -> dict[str, Weight]:
        weights = self.cell_weights("encoder ") | self.cell_weights("decoder ")
        if self.attention:
            weights |= dense("query", self.units, self.units) | dense("join", 2 * self.units, self.units)
        return weights

    def streams(self, text: Text) -> Streams:
        return replace(next_symbols(text), sources=text.inputs)


def _by_line(values: Array) -> Array:
    """(T, B, H) → (B, 1, T, H), which is one head."""
    return values.swapaxes(0, 1)[:, None]


def _by_time(values: Array) -> Array:
    return values[:, 0].swapaxes(0, 1)


class SequenceToSequence(CellSettings):
    key = "seq2seq"
    title = "Sequence to sequence"
    summary = (
        "One recurrent network reads the input and another writes the output, optionally with attention."
    )
    rule = (
        EncoderDecoder.forward,
        attention,
        *CELL_RULES.values(),
        plain,
        gated,
        lstm,
        unroll,
        surprise,
        clipped,
    )
    main_settings = ("attention", "cell", "units", "learning_rate")

    attention: bool = setting(
        True,
        "Attention",
        "Let the decoder look back at every state of the encoder, and not only start from the last.",
        restarts=True,
    )
    window: int = inherited(CellSettings, "window", when=lambda s: False)

    def rule_in_use(self) -> Code:
        return tuple(part for part in super().rule_in_use() if self.attention or part is not attention)

    def fast_form_in_use(self) -> FastForm:
        cell = super().fast_form_in_use()
        return (
            cell._replace(runs=(*cell.runs, attend), replaces=(*cell.replaces, attention))
            if self.attention
            else cell
        )

    def unsuited(self, paired: bool) -> str:
        if paired:
            return ""
        return "Sequence to sequence needs pairs of an input and an output. For single lines, choose rnn."

    def network(self, size: int) -> Network:
        return EncoderDecoder(size, self.units, self.cell, self.gain, self.gate_bias, self.attention)

    def own_formulas(self) -> dict[str, str]:
        formulas = {"Cell": "\n".join(CELLS[self.cell].formulas)}
        if self.attention:
            formulas["Attention"] = "\n".join(
                [
                    r"a_{tj} = \text{softmax}_j(q_t \cdot h_j / \sqrt{d}), \quad q_t = s_t W_q + b_q",
                    r"m_t = \sum_j a_{tj}\, h_j",
                ]
            )
        state = r"\tanh([s_t, m_t] W + b)" if self.attention else "s_t"
        return formulas | {
            "Prediction": rf"p_t = \text{{softmax}}(W_\text{{out}}\, {state} + b_\text{{out}})"
        }
