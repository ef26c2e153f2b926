"""Baum–Welch: learning a hidden Markov model from lines whose states are never seen."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import count
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator

from algorithms.core.arrays import Array
from algorithms.core.editable import editable, runs_user_code
from algorithms.core.interruption import checkpoint
from algorithms.core.learner import Code
from algorithms.core.settings import setting
from algorithms.core.step import Explanation, Outcome, Step, Steps, known_loss
from algorithms.sequences.hmm import HMM, backward, batches, forward, log_sum, viterbi
from algorithms.sequences.machine import Table
from algorithms.sequences.model import TextLearner
from algorithms.sequences.text import Text

STATE_NAMES = "ABCDEFGH"
START = "start"  # in the table of transitions, the row of the first state's chances
MAX_SYMBOLS = 500
MAX_LINE = 20_000
Rows = tuple[tuple[str, ...], ...]


@editable()
def expected_counts(
    start: Array, transitions: Array, emissions: Array, X: Array
) -> tuple[Array, Array, Array, Array]:
    """The E step: how often each start, transition and emission is expected to occur, given the lines.

    X: (T, lines) columns of `emissions`, with −1 after a line's end. Also returns the forward pass's c.
    """
    inside = (X >= 0)[:, :, None]
    fits = np.where(inside, emissions.T[X], 1.0)
    alpha, c = forward(start, transitions, fits)
    beta = backward(transitions, fits)
    # γ[t] = P(state at t | the whole line)
    gamma = inside * alpha * beta / np.maximum((alpha * beta).sum(axis=2, keepdims=True), 1e-300)
    # ξ[t, line, i, j] = P(i at t, and j at t + 1 | the whole line)
    xi = alpha[:-1, :, :, None] * transitions * (inside * fits * beta)[1:, :, None, :]
    xi = xi / np.maximum(xi.sum(axis=(2, 3), keepdims=True), 1e-300)
    emitted = np.zeros(emissions.T.shape)
    np.add.at(emitted, X, gamma)
    return gamma[0].sum(axis=0), xi.sum(axis=(0, 1)), emitted.T, c


@editable()
def reestimate(counts: Array, before: Array) -> Array:
    """The M step: each row of expected counts, divided by its sum. A row with no counts stays as it was."""
    sums = counts.sum(axis=-1, keepdims=True)
    return np.where(sums > 0, counts / np.maximum(sums, 1e-300), before)


def _checked_rows(rows: Rows) -> Rows:
    for row in rows:
        try:
            is_valid = len(row) == 3 and 0 <= float(row[2]) <= 1
        except ValueError:
            is_valid = False
        if not is_valid:
            raise ValueError("each row needs two names and a chance from 0 to 1")
        if row[0] not in (*STATE_NAMES, START):
            raise ValueError(f"the states are called A to {STATE_NAMES[-1]}, and not {row[0]}")
    return rows


def _checked_targets(rows: Rows) -> Rows:
    for _, target, _ in rows:
        if target not in tuple(STATE_NAMES):
            raise ValueError(f"the states are called A to {STATE_NAMES[-1]}, and not {target}")
    return rows


Chances = Annotated[Table, AfterValidator(_checked_rows)]


class BaumWelch(TextLearner):
    key = "hmm"
    title = "Hidden Markov model"
    family = "Counting"
    summary = "Explains each line by a chain of hidden states, each of which favours certain symbols."
    rule = (expected_counts, reestimate, forward, backward, viterbi)
    main_settings = ("states", "learn", "symbols")
    epoch_name = "round"

    states: int = setting(
        2, "States", "The number of hidden states.", ge=1, le=len(STATE_NAMES), slider=(1, len(STATE_NAMES))
    )
    learn: bool = setting(
        True, "Learn the chances", "Improve the chances by Baum–Welch. Otherwise they stay as they are given."
    )
    rounds: int = setting(
        300,
        "Rounds",
        "The maximum number of E and M steps.",
        ge=1,
        le=5000,
        slider=(1, 1000),
        log=True,
        when=lambda s: s.learn,
    )
    tolerance: float = setting(
        1e-7,
        "Tolerance",
        "Stop when a round lowers the loss by less than this.",
        ge=0,
        le=1e6,
        slider=(1e-10, 1e-2),
        log=True,
        when=lambda s: s.learn,
    )
    transitions: Annotated[Chances, AfterValidator(_checked_targets)] = setting(
        (),
        "Given transitions",
        "Chances to begin with, as in start A 0.5; A B 0.1. The others share the rest at random.",
        kind="table",
        max_length=100,
    )
    emissions: Chances = setting(
        (),
        "Given emissions",
        "Chances to begin with, as in A x 0.9; B x 0.2. The others share the rest at random.",
        kind="table",
        max_length=len(STATE_NAMES) * (MAX_SYMBOLS + 1),
    )

    @property
    def most_symbols(self) -> int:
        return MAX_SYMBOLS

    def rule_in_use(self) -> Code:
        return self.rule if self.learn else (expected_counts, forward, backward, viterbi)

    def unsuited(self, paired: bool) -> str:
        if paired:
            return "This model reads single lines, and these are pairs. Choose seq2seq or transformer."
        return ""

    def prepare(self, lines: Any, outputs: Any = None) -> Text:
        text = super().prepare(lines, outputs)
        if (longest := int(text.outputs.lengths.max()) - 1) > MAX_LINE:
            raise ValueError(
                f"A line has {longest:,} {self.symbols}, and this model's limit is {MAX_LINE:,}. "
                "Split it into shorter lines."
            )
        return text

    def first_model(self, data: Text) -> tuple[HMM, str]:
        """The given chances, completed at random, and a note if some had to be scaled."""
        rng, names, symbols = self.rng(), STATE_NAMES[: self.states], data.vocabulary.symbols[1:]
        # Each state begins near the symbols' frequencies. Equal states would stay equal for ever.
        frequencies = np.bincount(data.outputs.codes)[1:]
        moves = rng.uniform(0.5, 1.5, (self.states + 1, self.states))
        emissions = frequencies * rng.uniform(0.5, 1.5, (self.states, len(symbols)))
        notes = [
            *_fill_in(moves, self.transitions, [START, *names], list(names), "transitions"),
            *_fill_in(emissions, self.emissions, list(names), symbols, "emissions"),
        ]
        return HMM.of(moves[0], moves[1:], emissions, data.vocabulary), " ".join(notes[:1])

    def steps(self, data: Text, start: Step[Any] | None) -> Steps[HMM]:
        model, note = self.first_model(data)
        columns = [np.maximum(X - 1, -1) for X in batches(data.outputs)]
        symbols, before = int(np.count_nonzero(data.outputs.codes)), -math.inf
        counts: list[Array] = []
        for number in count():
            log_likelihood, following = _expectation(model, columns)
            loss = max(0.0, -log_likelihood / symbols)
            if runs_user_code():  # now, so that its errors and its output belong to this step
                first = data.outputs.line(0)
                model.learner, model.decoded = self, (first, model.path_of(first))
            explain = partial(_explanation, model, data, counts[:2], before, log_likelihood)
            if loss == math.inf:
                note = f"{note} These chances make a training line impossible. Raise one that is 0.".strip()
            yield Step(model, known_loss(loss), explain, number, note)
            if not self.learn or loss == math.inf:
                return Outcome("stopped", "The chances are as you gave them.", "Set by hand")
            if abs(log_likelihood - before) <= self.tolerance * symbols:
                return Outcome("converged", "The likelihood has stopped rising.")
            if number == self.rounds:
                break
            counts, before = following, log_likelihood
            tables = map(reestimate, counts, (model.start, model.transitions, model.emissions))
            model = HMM.of(next(tables), next(tables), next(tables), data.vocabulary)
        return Outcome("stopped", "It has used all of its rounds.")

    def equations(self) -> dict[str, str]:
        return {
            "Model": r"P(x, z) = \pi_{z_1} \prod_t B_{z_t, x_t} \prod_t A_{z_t, z_{t+1}}",
            "E step": r"\gamma_t(i) \propto \alpha_t(i)\, \beta_t(i)"
            "\n"
            r"\xi_t(i,j) \propto \alpha_t(i)\, A_{ij}\, B_{j, x_{t+1}}\, \beta_{t+1}(j)",
            "M step": r"A_{ij} \propto \sum_t \xi_t(i,j)"
            "\n"
            r"B_{iv} \propto \sum_{t: x_t = v} \gamma_t(i)",
            "Viterbi": r"\delta_t(j) = B_{j, x_t} \max_i \delta_{t-1}(i)\, A_{ij}",
        }


def _expectation(model: HMM, columns: list[Array]) -> tuple[float, list[Array]]:
    """The log-likelihood, and the expected starts, transitions and emissions, summed over the batches."""
    tables = model.start, model.transitions, model.emissions
    log_likelihood, totals = 0.0, [np.zeros(table.shape) for table in tables]
    for X in columns:
        checkpoint()
        *counts, c = expected_counts(*tables, X)
        log_likelihood += log_sum(c)
        totals = [total + more for total, more in zip(totals, counts, strict=True)]
    return log_likelihood, totals


def _fill_in(table: Array, given: Rows, rows: Sequence[str], columns: Sequence[str], name: str) -> list[str]:
    """Write the given chances into the table, and scale each row's others so that it sums to 1."""
    chances, notes = {(row, column): float(chance) for row, column, chance in given}, []
    for row, values in zip(rows, table, strict=True):
        fixed = np.array([chances.get((row, column), np.nan) for column in columns])
        free = np.isnan(fixed)
        values[free] *= max(1 - np.nansum(fixed), 0) / (values[free].sum() or 1)
        values[~free] = fixed[~free]
        if abs((total := values.sum()) - 1) > 1e-3:
            notes.append(f"The given {name} of {row} sum to {total:.3g}, so they were scaled to sum to 1.")
        values[:] = values / total if total else 1 / len(values)
    return notes


def _explanation(model: HMM, data: Text, counts: list[Array], before: float, after: float) -> Explanation:
    path = model.path_of(data.outputs.line(0))
    decoded = {"first line's Viterbi path": "".join(STATE_NAMES[state] for state in path[:20])}
    if not counts:
        return Explanation(
            {"log-likelihood": after, "start": model.start, "transitions": model.transitions, **decoded}
        )
    return Explanation(
        {
            "log-likelihood before": before,
            "expected starts": counts[0],
            "start": model.start,
            "expected transitions": counts[1],
            "transitions": model.transitions,
            "log-likelihood after": after,
            "gain": after - before,
            **decoded,
        }
    )
