"""How well a model does on a scene's lines, and what the user should know about those numbers."""

import math
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.step import Step
from algorithms.sequences.hmm import HMM
from algorithms.sequences.machine import Machine
from algorithms.sequences.model import TextModel
from algorithms.sequences.network import NetworkModel
from algorithms.sequences.text import Text, Vocabulary, split
from playground.wording import counted
from playground.workbench.measures import STEP_COUNT, Measure
from playground.workbenches.sequences.scene import Examples, SequenceScene


class Result(NamedTuple):
    loss: float = math.nan
    exact: float = math.nan


@lru_cache(maxsize=24)
def encoded(vocabulary: Vocabulary, examples: Examples) -> Text:
    return Text.encoded(vocabulary, *examples.sides())


@lru_cache(maxsize=4)  # a loss and its share of exact outputs come from one pass
def result(model: TextModel | Machine | HMM, examples: Examples) -> Result:
    if isinstance(model, Machine):
        inputs, outputs = examples.sides()
        return Result(exact=model.exact(inputs, outputs)) if outputs else Result()
    if isinstance(model, HMM):
        return (
            Result()
            if examples.paired
            else Result(model.loss_of(encoded(model.vocabulary, examples).outputs))
        )
    if not examples.lines or examples.paired != model.paired:
        return Result()
    scores = model.score(encoded(model.vocabulary, examples))
    return Result(scores.loss, scores.exact if examples.paired else math.nan)


def thinned(examples: Examples, characters: int) -> Examples:
    """Evenly spaced lines with about this many characters in all, for estimates. Very long lines are cut."""
    if (total := examples.characters) <= characters:
        return examples
    lines = examples.used()
    lines = lines[:: min(round(total / characters), max(len(lines) // 8, 1))]
    longest = None if examples.paired else max(2 * characters // max(len(lines), 1), 200)
    return Examples(tuple(line[:longest] for line in lines), examples.paired)


def measures(scene: SequenceScene, learner: Any) -> list[Measure]:
    is_machine = learner.key == "state-machine"
    parts = ("train", "Training", scene.training), ("test", "Test", scene.test)
    loss_headlines = {"train": "Loss", "test": ""} if scene.paired else {"train": "Train", "test": "Test"}
    ends = "Line ends do not count." if learner.key == "hmm" else "Line ends count too."
    losses = [
        Measure(
            f"{key}_loss",
            f"{title} loss",
            f"The mean surprise −ln p on the {title.lower()} lines, in nats per symbol. {ends}",
            partial(_loss, examples),
            negligible=1e-12,
            validation_title="Validation loss",
            headline="" if is_machine else loss_headlines[key],
            optional=key == "test",
        )
        for key, title, examples in parts
    ]
    exact = [
        Measure(
            f"{key}_exact",
            f"{title} exact",
            f"The share of the {title.lower()} pairs whose output is completely right.",
            partial(_exact, examples),
            validation_title="Validation exact",
            headline=key.capitalize() if scene.paired else "",
            is_share=True,
            optional=True,
        )
        for key, title, examples in parts
    ]
    states = Measure(
        "states",
        "States",
        "The number of states in the machine.",
        _states,
        headline="States" if is_machine else "",
    )
    return [*exact, *losses, states, STEP_COUNT] if scene.paired else [*losses, *exact, states, STEP_COUNT]


def _loss(examples: Examples, step: Step[Any]) -> float:
    return result(step.model, examples).loss


def _exact(examples: Examples, step: Step[Any]) -> float | None:
    return result(step.model, examples).exact if examples.paired else None


def _states(step: Step[Any]) -> float | None:
    if isinstance(step.model, HMM):
        return len(step.model.start)
    return len(step.model.g) if isinstance(step.model, Machine) else None


def notes(scene: SequenceScene, model: Any) -> Iterator[str]:
    """Notes that help the user to interpret the measures. They hold for every step of a run."""
    if scene.paired and (
        bare := sum(bool(line.strip()) and "\t" not in line for line in scene.training.lines)
    ):
        yield f"Left out because a tab and an output are missing: {counted(bare, 'line')}."
    if not isinstance(model, TextModel | HMM):
        return
    vocabulary, unit = model.vocabulary, model.vocabulary.unit
    if vocabulary.merged:
        yield f"The {vocabulary.merged:,} rarest {unit} count as one symbol, which lowers the losses."
    elif unseen := _unseen(vocabulary, scene.test):
        shown = " ".join(f"“{symbol[:20]}”" for symbol in unseen[:5])
        if len(unseen) > 5:
            shown += " …"
        yield f"The test loss leaves out {counted(len(unseen), unit[:-1])} that training never saw: {shown}."
    if isinstance(model, NetworkModel) and not scene.paired:
        longest = max(scene.training.lines, key=len, default="")
        if len(split(longest[: 40 * model.window], unit)) >= model.window:
            yield f"Long lines are read in pieces of {model.window} {unit}, which is the window."


def final_notes(scene: SequenceScene, model: Any) -> Iterator[str]:
    yield from notes(scene, model)
    if isinstance(model, TextModel) and result(model, scene.test).loss == math.inf:
        yield (
            "The test loss is infinite: a test line has an n-gram that training never saw. "
            " Use some smoothing."
        )


def _unseen(vocabulary: Vocabulary, test: Examples) -> list[str]:
    text = encoded(vocabulary, test)
    found: dict[str, None] = {}
    for lines, codes in zip(test.sides(), (text.inputs or text.outputs, text.outputs), strict=True):
        rows = np.unique(np.searchsorted(codes.starts, np.flatnonzero(codes.codes < 0), side="right") - 1)
        for row in rows.tolist() if lines else ():
            symbols = split((lines or [])[row], vocabulary.unit)
            found |= {symbol: None for symbol in symbols if symbol not in vocabulary.codes}
    return list(found)
