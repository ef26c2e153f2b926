"""The numbers that say how a model does. Panels, captions, challenges and `fit` all read this one table."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from algorithms.core.learner import Learner
from algorithms.core.step import Step
from playground.wording import number_text, percent_text

Values = Mapping[str, float | None]  # by key; None means that this model or scene has no such value
STEPS = "steps"


@dataclass(frozen=True)
class Measure:
    """A number about a model. It has either `of_step` or `of_scene`, which runs on a worker thread."""

    key: str
    title: str
    help: str
    of_step: Callable[[Step[Any]], float | None] | None = None
    of_scene: Callable[[], float | None] | None = None  # for a value that needs no training
    headline: str = ""  # its short title, if panels and captions show it; the first two are compared
    is_share: bool = False  # from 0 to 1, and written as a percentage
    digits: int = 3
    negligible: float = 0.0  # a value that is nearer to 0 is written as 0
    optional: bool = False  # the results panel leaves it out while it has no value
    negated: bool = False  # the results panel shows it with the other sign
    gives_away: bool = False  # a challenge shows its value only once the other conditions are met
    costly: bool = False  # it is computed only for a challenge that names it
    is_about_positive_class: bool = False
    validation_title: str = ""  # for a measure on test data: its title when it is taken on validation data

    def read(self, step: Step[Any] | None, number: int = 0) -> float | None:
        if self.of_scene is not None:
            value = self.of_scene()
        elif step is None:
            value = None
        else:
            value = number if self.of_step is None else self.of_step(step)
        return None if value is None or math.isnan(value) else value

    def text(self, value: float | None) -> str:
        if value is None:
            return "–"
        if abs(value) < self.negligible:
            value = 0.0
        return percent_text(value) if self.is_share else number_text(value, self.digits)

    def panel_text(self, value: float | None) -> str:
        return self.text(-value if value and self.negated else value)


STEP_COUNT = Measure(STEPS, "Steps", "The number of updates in the run.")


def loss_measure(learner: Learner, headline: bool = True) -> Measure:
    about = f"{learner.name_of_loss} on the training data, with any penalty: what training makes smaller."
    if learner.shows_negated_loss:
        about = f"{learner.name_of_loss}, which training makes larger. The loss is its negative."
    return Measure(
        "loss",
        learner.loss_caption,
        about,
        _loss,
        headline="Loss" if headline else "",
        optional=True,
        negated=learner.shows_negated_loss,
    )


def headlines(measures: Sequence[Measure]) -> list[Measure]:
    return [measure for measure in measures if measure.headline]


def caption(measures: Sequence[Measure], values: Values, short: bool = False) -> str:
    """Summarise the headline measures, as in "training error 2%, test error 4%"."""
    named = (
        (measure.headline if short else measure.title, measure.text(value))
        for measure in headlines(measures)[:2]
        if (value := values.get(measure.key)) is not None
    )
    return ", ".join(
        f"{name if name[:2].isupper() else name[0].lower() + name[1:]} {text}" for name, text in named
    )


def _loss(step: Step[Any]) -> float | None:
    return step.loss
