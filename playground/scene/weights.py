"""Setting a model's weights by hand."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from algorithms.core.arrays import Array
from algorithms.core.capabilities import HasVector
from algorithms.core.step import Step

START = "start"  # stands for the starting weights among the names of settings


def with_weights(step: Step[Any], vector: Array) -> Step[Any] | None:
    """Return a step to resume from with these weights, or None if they do not fit its model."""
    model = step.model
    if not isinstance(model, HasVector) or model.vector.shape != vector.shape:
        return None
    return replace(step, model=model.with_vector(vector), outcome=None)


def with_note(steps: Iterator[Step[Any]], note: str) -> Iterator[Step[Any]]:
    return (replace(step, note=f"{note} {step.note}".strip()) for step in steps)
