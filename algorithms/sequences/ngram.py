"""The n-gram model: count which symbol follows each context of n − 1 symbols."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.editable import editable, runs_user_code, unusable
from algorithms.core.learner import FastForm, Learner
from algorithms.core.settings import inherited, setting
from algorithms.core.step import Explanation, Loss, Outcome, Step, Steps
from algorithms.sequences.model import Scores, TextLearner, TextModel, Writer
from algorithms.sequences.tally import Tally, contexts_of
from algorithms.sequences.text import END, Lines, Text


@editable(lambda n: {})
def count_ngrams(symbols: list[int], n: int) -> dict[tuple[int, ...], int]:
    """How often each n-gram occurs: a tuple of a context of n − 1 symbols, and the symbol that follows it.

    `symbols` holds the lines one after another, with the symbol 0 after each, which is counted too.
    At the start of each line, the context is all 0s.
    """
    counts: dict[tuple[int, ...], int] = {}
    context = (0,) * (n - 1)
    for symbol in symbols:
        gram = (*context, symbol)
        counts[gram] = counts.get(gram, 0) + 1
        context = (0,) * (n - 1) if symbol == 0 else gram[1:]
    return counts


@editable()
def smoothed_chances(counts: Array, totals: Array, alpha: float, V: int) -> Array:
    """p(symbol | context) = (count(context, symbol) + α) / (count(context) + α V), for V kinds of symbol.

    counts, totals and the result have the same shape. The denominator is never 0.
    """
    return (counts + alpha) / (totals + alpha * V)


@dataclass(frozen=True, eq=False)
class Counts(TextModel):
    """The same rule on arrays, after counting the first `counted` symbols of the text."""

    tally: Tally
    counted: int
    smoothing: float
    learner: Learner | None = None  # if it has the user's code, which then gives the chances

    @property
    def order(self) -> int:
        return self.tally.order

    def smoothed(self, counts: Array, totals: Array) -> Array:
        """With no counts and no smoothing the rule is 0 / 0, and all symbols are taken as equally likely."""
        V = len(self.vocabulary)
        is_defined = totals + self.smoothing * V > 0
        totals = np.broadcast_to(np.where(is_defined, totals, 1), np.shape(counts))
        with nullcontext() if self.learner is None else self.learner.running_user_code():
            return np.where(is_defined, smoothed_chances(counts, totals, self.smoothing, V), 1 / V)

    def after(self, contexts: Array) -> Array:
        """(m, n − 1) contexts → (m, V) chances."""
        rows = self.tally.rows(self.tally.find(contexts), self.counted)
        return self.smoothed(rows, rows.sum(axis=1, keepdims=True))

    def score(self, text: Text) -> Scores:
        lines = text.outputs
        chances = self.smoothed(*self.tally.look_up(lines, self.counted))
        with np.errstate(divide="ignore"):
            surprise = np.where(lines.codes >= 0, 0.0 - np.log(chances), np.nan)
        return Scores(lines, surprise, chances > 0.5)

    def chances(self, text: Text) -> Array:
        return self.after(contexts_of(text.outputs, self.order))

    def writer(self, inputs: Lines | None, prefix: Array, count: int) -> Writer:
        contexts = np.tile(contexts_of(Lines.of([prefix]), self.order)[-1], (count, 1))
        while True:
            chosen = yield self.after(contexts)
            contexts = np.column_stack([contexts, chosen])[:, 1:]

    def parameters(self) -> dict[str, Any]:
        """A row of `counts` is a context's symbols, the next symbol and how often. "" is a line's edge."""
        names = np.array(self.symbols, dtype=object)
        grams, counts = self.tally.grams(self.counted)
        rows = [[*gram, count] for gram, count in zip(names[grams].tolist(), counts.tolist(), strict=True)]
        return {"symbols": list(self.symbols), "counts": rows}


def strides(total: int, singly: int) -> Iterator[int]:
    """1, 2, 3, … up to `singly`, and then in growing strides, so that a long text takes few steps."""
    done = 0
    while done < total:
        done = min(total, done + (1 if done < singly else 1 + done // 6))
        yield done


class NGram(TextLearner):
    key = "ngram"
    title = "N-gram"
    family = "Counting"
    summary = "Counts which symbol follows each short context, and predicts in those proportions."
    rule = (count_ngrams, smoothed_chances)
    fast_form = FastForm(
        runs=(Tally, Counts.score),
        replaces=(count_ngrams,),
        reason="It counts in sorted arrays, so that the counts after any number of symbols can be looked up.",
    )
    main_settings = ("order", "smoothing", "symbols")

    seed: int = inherited(TextLearner, "seed", when=lambda s: False)
    order: int = setting(
        2, "Order n", "Each symbol is predicted from the n − 1 before it.", ge=1, le=10, slider=(1, 8)
    )
    smoothing: float = setting(
        0.1,
        "Smoothing α",
        "Added to the count of each symbol and of the line's end, so that nothing is impossible.",
        ge=0,
        le=1e6,
        slider=(1e-3, 100),
        log=True,
    )

    def unsuited(self, paired: bool) -> str:
        return (
            "An n-gram reads single lines, and these are pairs. Choose seq2seq or transformer."
            if paired
            else ""
        )

    def steps(self, data: Text, start: Step[Any] | None) -> Steps[Counts]:
        model = Counts(data.vocabulary, False, Tally.of(data, self.order), 0, self.smoothing)
        if runs_user_code():
            model = replace(model, learner=self)
            model.score(data)  # so that the errors and the output of smoothing belong to a step
        yield Step(model, partial(_loss, model, data))
        for counted in strides(len(data.outputs.codes), singly=30):
            before, model = model.counted, replace(model, counted=counted)
            if runs_user_code():
                model = replace(model, tally=_counted_by_rule(model.tally, counted))
                model.score(data)
            yield Step(model, partial(_loss, model, data), partial(_explanation, model, before), epoch=1)
        return Outcome("converged", "Every symbol is counted.")

    def equations(self) -> dict[str, str]:
        return {
            "Objective": r"J = -\frac{1}{N}\sum_t \ln p(x_t \mid c_t)",
            "Rule": r"p(x \mid c) = \frac{\text{count}(c, x) + \alpha}{\text{count}(c) + \alpha V}",
        }


@dataclass(frozen=True, eq=False)
class _GivenCounts(Tally):
    given: Array

    def counts(self, counted: int) -> tuple[Array, Array]:
        return self.given, np.append(np.bincount(self.levels[-1] // self.size, self.given[:-1]), 0)


def _counted_by_rule(tally: Tally, counted: int) -> Tally:
    grams = tally.spelled(np.arange(len(tally.levels[-1])), tally.order).tolist()
    places, given = {tuple(gram): place for place, gram in enumerate(grams)}, np.zeros(len(grams) + 1, int)
    for gram, count in count_ngrams(tally.text.outputs.codes[:counted].tolist(), tally.order).items():
        if count and gram not in places:
            raise unusable(f"count_ngrams counts {gram!r:.60}, which is not an n-gram of the text.")
        if not 0 <= count < 1e15 or count % 1:
            raise unusable(f"count_ngrams gives the count {count:g}, but counts are whole numbers from 0.")
        if count:
            given[places[gram]] = count
    return _GivenCounts(tally.text, tally.levels, tally.occurrences, [], given)


def _loss(model: Counts, text: Text) -> Loss:
    return Loss(model.score(text).loss)


def _explanation(model: Counts, before: int) -> Explanation:
    *context, symbol = model.tally.gram_at(model.counted - 1)
    row = model.tally.rows(model.tally.find(np.array([context], dtype=int)), model.counted)[0]
    shown = model.vocabulary.decode(code for code in context if code != END)
    return Explanation(
        {
            "symbols counted in this step": model.counted - before,
            "symbols counted so far": model.counted,
            "latest context c": f"the line's start, “{shown}”" if END in context else f"“{shown}”",
            "latest symbol x": f"“{model.symbols[symbol]}”" if symbol != END else "the line's end",
            "count(c, x)": int(row[symbol]),
            "count(c)": int(row.sum()),
            "α": model.smoothing,
            "V": len(model.symbols),
            "p(x | c)": float(model.smoothed(row[symbol], row.sum())),
        }
    )
