"""A hidden Markov model: the chances of its hidden states given a line, and their likeliest path."""

import math
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import as_numbers
from algorithms.core.editable import Indices, editable
from algorithms.core.interruption import checkpoint
from algorithms.core.learner import Learner
from algorithms.sequences.text import UNKNOWN, Lines, Unit, Vocabulary, examples, split

BATCH_SYMBOLS = 20_000
SUM_TOLERANCE = 1e-6


@editable()
def forward(start: Array, transitions: Array, fits: Array) -> tuple[Array, Array]:
    """α[t] = P(state at t | symbols up to t), and c[t] = P(symbol t | the symbols before it).

    start: (K,). transitions[i, j] = P(next state j | state i): (K, K).
    fits[t] = P(symbol t | state), and α: (T, lines, K). c: (T, lines, 1).
    """
    alpha, c, prior = np.zeros(fits.shape), np.zeros((*fits.shape[:2], 1)), start
    for t in range(len(fits)):
        joint = prior * fits[t]
        c[t] = joint.sum(axis=1, keepdims=True)
        alpha[t] = joint / np.where(c[t] > 0, c[t], 1)
        prior = alpha[t] @ transitions
    return alpha, c


@editable()
def backward(transitions: Array, fits: Array) -> Array:
    """β[t] is proportional to P(the symbols after t | state at t): (T, lines, K)."""
    beta = np.ones(fits.shape)
    for t in reversed(range(len(fits) - 1)):
        ahead = (fits[t + 1] * beta[t + 1]) @ transitions.T
        beta[t] = ahead / np.maximum(ahead.max(axis=1, keepdims=True), 1e-300)
    return beta


def _path_and_table(log_fits: Array) -> tuple[Indices, Array]:
    return Indices(log_fits.shape[1], log_fits.shape[:1]), np.full(log_fits.shape, -np.inf)


@editable(returns=_path_and_table)
def viterbi(log_start: Array, log_transitions: Array, log_fits: Array) -> tuple[Array, Array]:
    """The likeliest path through the states, (T,), and the log chance of the best path to each, (T, K).

    log_start: (K,). log_transitions: (K, K). log_fits[t] = log P(symbol t | state): (T, K). log 0 is −∞.
    """
    best, came_from = log_fits.copy(), np.zeros(log_fits.shape, int)
    best[:1] += log_start
    for t in range(1, len(best)):
        arriving = best[t - 1][:, None] + log_transitions
        came_from[t] = arriving.argmax(axis=0)
        best[t] += arriving.max(axis=0)
    path = best.argmax(axis=1)
    for t in reversed(range(1, len(best))):
        path[t - 1] = came_from[t, path[t]]
    return path, best


class HMM:
    """K hidden states and V symbols.

    start: (K,). transitions: (K, K), from each row's state. emissions: (K, V). symbols: V strings.
    A line is a list of symbols, or a string. A string is split at spaces if any symbol is a longer word.
    """

    learner: Learner | None = None  # if it was trained with the user's code, which then decodes too
    decoded: tuple[Array, Array] | None = None  # one line's codes, and the path that this code has found

    def __init__(self, start: Any, transitions: Any, emissions: Any, symbols: Sequence[Any]) -> None:
        names = tuple("".join(split(str(symbol), "characters")) for symbol in symbols)
        if len(set(names)) != len(names) or not all(names):
            raise ValueError("symbols must all be different, and none may be empty.")
        unit: Unit = "words" if any(len(name) > 1 for name in names) else "characters"
        self.vocabulary = Vocabulary(("", *names), unit)
        K = as_numbers(start, "start").size
        self.start = _chances(start, "start", (K,))
        self.transitions = _chances(transitions, "transitions", (K, K))
        self.emissions = _chances(emissions, "emissions", (K, len(names)))

    @classmethod
    def of(cls, start: Array, transitions: Array, emissions: Array, vocabulary: Vocabulary) -> "HMM":
        """A model whose chances need no checking."""
        model = cls.__new__(cls)
        model.start, model.transitions, model.emissions = start, transitions, emissions
        model.vocabulary = vocabulary
        return model

    @property
    def symbols(self) -> tuple[str, ...]:
        return self.vocabulary.symbols[1:]

    def log_likelihood(self, line: Any) -> float:
        """ln P(line), summed over all paths. It is −∞ for a line that the model cannot write."""
        c = forward(self.start, self.transitions, self.fits(self._codes(line))[:, None])[1]
        return log_sum(c)

    def posteriors(self, line: Any) -> Array:
        """(length, K): the chance of each state at each place, given the whole line."""
        return self.smoothed(self._possible_codes(line))

    def decode(self, line: Any) -> Array:
        """(length,): the states of the likeliest path."""
        return self.path_of(self._possible_codes(line))

    def loss(self, lines: Any) -> float:
        """Nats per symbol. Symbols that training never saw are left out."""
        return self.loss_of(self.vocabulary.encode(examples(lines, None)[0]))

    def sample(self, count: int = 1, *, length: int = 60, seed: int = 0) -> list[str]:
        """Lines of this length, written by walking through the states."""
        rng, lines = np.random.default_rng(seed), []
        for _ in range(count):
            chances, codes = self.start, []
            for _ in range(length):
                state = rng.choice(len(chances), p=chances)
                codes.append(1 + rng.choice(len(self.symbols), p=self.emissions[state]))
                chances = self.transitions[state]
            lines.append(self.vocabulary.decode(codes))
        return lines

    def parameters(self) -> dict[str, Any]:
        tables = {name: getattr(self, name).tolist() for name in ("start", "transitions", "emissions")}
        return {"symbols": list(self.symbols), **tables}

    def fits(self, codes: Array) -> Array:
        """P(symbol | state) for the vocabulary's codes: (…) → (…, K). An unknown one fits every state."""
        return np.where(codes[..., None] > 0, self.emissions.T[np.maximum(codes, 1) - 1], 1.0)

    def path_of(self, codes: Array) -> Array:
        if self.decoded is not None and np.array_equal(codes, self.decoded[0]):
            return self.decoded[1]
        with self.learner.running_user_code() if self.learner else nullcontext():
            return self.best_paths(codes)[0]

    def best_paths(self, codes: Array) -> tuple[Array, Array]:
        """Viterbi's path and table for one line's codes."""
        with np.errstate(divide="ignore"):
            return viterbi(np.log(self.start), np.log(self.transitions), np.log(self.fits(codes)))

    def smoothed(self, codes: Array) -> Array:
        """The posteriors of one line's codes. They are all 0 if the model cannot write the line."""
        fits = self.fits(codes)[:, None]
        joint = (forward(self.start, self.transitions, fits)[0] * backward(self.transitions, fits))[:, 0]
        return np.asarray(joint / np.maximum(joint.sum(axis=1, keepdims=True), 1e-300))

    def loss_of(self, lines: Lines) -> float:
        total = sum(log_sum(forward(self.start, self.transitions, self.fits(X))[1]) for X in batches(lines))
        known = int(np.count_nonzero(lines.codes > 0))
        return max(0.0, -total / known) if known else math.nan

    def _codes(self, line: Any) -> Array:
        symbols = split(line, self.vocabulary.unit) if isinstance(line, str) else list(map(str, line))
        codes = np.array([self.vocabulary.code(symbol) for symbol in symbols], int)
        for at in np.flatnonzero(codes <= 0)[:1]:
            raise ValueError(f"{symbols[at]!r} is not one of the model's symbols.")
        return codes

    def _possible_codes(self, line: Any) -> Array:
        codes = self._codes(line)
        if not forward(self.start, self.transitions, self.fits(codes)[:, None])[1].all():
            raise ValueError("The model gives this line a chance of 0, so no states explain it.")
        return codes


def log_sum(chances: Array) -> float:
    with np.errstate(divide="ignore"):
        return float(np.log(chances).sum())


def batches(lines: Lines) -> Iterator[Array]:
    """Lines of similar lengths side by side: (T, lines) codes without their ends, padded with UNKNOWN."""
    order, first = np.argsort(-lines.lengths, kind="stable"), 0
    while first < len(order) and (longest := int(lines.lengths[order[first]]) - 1):
        checkpoint()
        rows, times = order[first : first + max(BATCH_SYMBOLS // longest, 1)], np.arange(longest)[:, None]
        codes = lines.codes.take(lines.starts[rows] + times, mode="clip")
        yield np.where(times < lines.lengths[rows] - 1, codes, UNKNOWN)
        first += len(rows)


def _chances(values: Any, name: str, shape: tuple[int, ...]) -> Array:
    table = np.array(as_numbers(values, name), float)
    if table.shape != shape or not table.size:
        raise ValueError(f"{name} must have the shape {shape}, and not be empty. It has {table.shape}.")
    sums = table.sum(axis=-1, keepdims=True)
    if (table < 0).any():
        raise ValueError(f"{name} holds a negative chance.")
    for row in np.flatnonzero(abs(sums - 1) > SUM_TOLERANCE)[:1]:
        place = name if table.ndim == 1 else f"row {row} of {name}"
        raise ValueError(f"The chances in {place} sum to {sums.flat[row]:.7g}, not 1.")
    return np.asarray(table / sums)
