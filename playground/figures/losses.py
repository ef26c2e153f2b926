"""The loss curves of one or several runs, as a chart."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from playground.figures.pins import PIN_TINTS
from playground.render.marks import Chart, Dots, Line, Mark, Tint, curve, joined
from playground.render.view import View
from playground.scene.scene import Pin
from playground.wording import number_text

MODEL_TINTS: tuple[Tint, ...] = (7, 2, 4, 10, 9, 11)  # of models side by side; unlike the first classes'
ROUND_NUMBERS = np.array([1, 1.5, 2, 3, 4, 6, 8, 10])


class Series(NamedTuple):
    name: str
    steps: Array
    values: Array
    tint: Tint
    dashed: bool = False


def has_penalty(rows: Array) -> bool:
    """`rows` has the painter's LOSS_COLUMNS."""
    return bool(len(rows) and (rows[:, 3] > 0).any())


def one_run(rows: Array, parts: bool) -> list[Series]:
    """Return the curves of one run.

    `rows` has the painter's LOSS_COLUMNS. A loss without a penalty has no parts.
    """
    if not len(rows):
        return []
    steps, loss, data, penalty, test = rows.T
    has_test, penalised = np.isfinite(test).any(), has_penalty(rows)
    parts = parts and penalised
    series = [
        Series(
            "train + penalty"
            if penalised and has_test and not parts
            else "total"
            if parts
            else "train"
            if has_test
            else "loss",
            steps,
            loss,
            "accent",
        )
    ]
    if parts:
        series += [Series("data", steps, data, 2), Series("penalty", steps, penalty, 3)]
    return series + ([Series("test", steps, test, "warning")] if has_test else [])


def pinned(pins: Sequence[Pin]) -> list[Series]:
    return [
        Series("", pin.losses[:, 0], pin.losses[:, 1], PIN_TINTS[at % len(PIN_TINTS)], True)
        for at, pin in enumerate(pins)
    ]


def loss_chart(
    title: str,
    series: list[Series],
    edits: Sequence[int],
    log: bool,
    rescale: bool = False,
) -> Chart:
    """Make a chart of loss curves.

    Its axes grow in jumps, since axes that keep moving are hard to read and slow to draw.
    """
    heights = [_heights(_as_shares(entry.values) if rescale else entry.values, log) for entry in series]
    known = np.concatenate([[], *(height[np.isfinite(height)] for height in heights)])
    low, high = (known.min(), known.max()) if len(known) else (0.0, 1.0)
    if log:
        low, high = np.floor(low), max(np.ceil(high), np.floor(low) + 1)
    elif low > 0 and high - low < 0.25 * high:  # such as a log-likelihood, whose zero means nothing
        unit = _round_up(max(high - low, 0.01 * high)) / 2
        low, high = np.floor(low / unit) * unit, (np.floor(high / unit) + 1) * unit
    else:
        low, high = -_round_up(-low) if low < 0 else 0.0, _round_up(high) if high > 0 else float(low >= 0)
    right = _round_up(max([4, *(entry.steps[-1] for entry in series if len(entry.steps))]))
    view = View(
        -right * 0.02, right * 1.03, float(low - (high - low) * 0.03), float(high + (high - low) * 0.03)
    )
    marks: list[Mark] = [Line(joined([curve([at, at], view[2:]) for at in edits]), "muted", 1, True)]
    for entry, height in zip(series, heights, strict=True):
        marks.append(
            Line(
                curve(entry.steps, height),
                entry.tint,
                1.2 if entry.dashed else 1.6,
                entry.dashed,
                name=entry.name if len(series) > 1 else "",
            )
        )
        if len(height) == 1 and np.isfinite(height[0]):  # one value makes no line
            marks.append(Dots(curve(entry.steps, height), entry.tint, 6))
    decades = np.arange(low, high + 1, np.ceil((high - low) / 4)) if log else ()
    ticks = tuple((float(decade), number_text(10.0**decade)) for decade in decades) or None
    return Chart(title, tuple(marks), "step", view=view, y_ticks=ticks, x_is_step=True)


def up_to(chart: Chart | None, step: int) -> Chart | None:
    """A loss chart as it stood at an earlier step, on the same axes."""
    if chart is None or not chart.x_is_step:
        return chart
    lines = (mark for mark in chart.marks if isinstance(mark, Line))
    return replace(chart, marks=tuple(replace(line, xy=line.xy[~(line.xy[:, 0] > step)]) for line in lines))


def values_at(series: list[Series], step: float, unit: str = "step") -> tuple[int, str] | None:
    """The sampled step nearest to `step`, and the curves' values there in words."""
    named = [entry for entry in series if entry.name and len(entry.steps)]
    if not named:
        return None
    steps = np.concatenate([entry.steps for entry in named])
    nearest = steps[np.abs(steps - step).argmin()]
    values = [
        f"{entry.name}: {number_text(entry.values[entry.steps == nearest][-1])}"
        for entry in named
        if (entry.steps == nearest).any()
    ]
    return int(nearest), "\n".join([f"{unit} {int(nearest):,}", *values])


def _as_shares(values: Array) -> Array:
    """Divide the values by the largest magnitude.

    Zero stays zero, so a model that fits badly never looks perfect.
    """
    return np.asarray(values / (np.abs(values[np.isfinite(values)]).max(initial=0) or 1.0))


def _heights(values: Array, log: bool) -> Array:
    values = np.clip(np.where(np.isinf(values), np.nan, values), -1e100, 1e100)
    if not log:
        return values
    positive = values[values > 0]
    # Zero has no logarithm; it is drawn a decade under the least other value rather than left out.
    floor = positive.min() / 10 if len(positive) else np.nan
    return np.log10(np.where(values < 0, np.nan, np.maximum(values, floor)))


def _round_up(value: float) -> float:
    """The next round number at or above a positive value."""
    unit = 10.0 ** np.floor(np.log10(max(value, 1e-100)))
    return float(
        unit * ROUND_NUMBERS[min(np.searchsorted(ROUND_NUMBERS, value / unit), len(ROUND_NUMBERS) - 1)]
    )
