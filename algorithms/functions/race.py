"""Several descents on one function, step by step together."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from algorithms.core.step import Outcome, Step
from algorithms.functions.descent import TITLES
from algorithms.functions.path import Path


def race(runs: Sequence[Iterator[Step[Path]]]) -> Iterator[Step[Path]]:
    """The first run's steps, with the others as its `rivals`. One that has ended waits for the rest."""
    steps = [next(run) for run in runs]
    while True:
        is_over = all(step.outcome for step in steps)
        path = replace(steps[0].model, rivals=tuple(step.model for step in steps[1:]))
        yield replace(steps[0], model=path, outcome=_result(steps) if is_over else None, ends_epoch=is_over)
        if is_over:
            return
        steps = [step if step.outcome else next(run) for step, run in zip(steps, runs, strict=True)]


def _result(steps: Sequence[Step[Path]]) -> Outcome:
    """The status is the first run's, and the sentence is about all of them."""
    sentences = []
    for status, words in (("converged", "Came to rest at step"), ("diverged", "Diverged at step")):
        paths = [step.model for step in steps if step.outcome and step.outcome.status == status]
        paths.sort(key=lambda path: path.count)
        if paths:
            listed = ", ".join(f"{path.count:,} ({TITLES[path.settings.optimizer]})" for path in paths)
            sentences.append(f"{words} {listed}.")
    assert steps[0].outcome is not None
    return Outcome(steps[0].outcome.status, " ".join(sentences) or "None has come to rest.", "The race ended")
