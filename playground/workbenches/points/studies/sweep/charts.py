"""A sweep's curves and heat maps. The values tried stand at 0, 1, 2, …; NaN is a result still to come."""

import numpy as np

from algorithms.core.arrays import Array
from playground.render.colours import HEAT_RGB
from playground.render.marks import Area, Chart, Dots, Label, Line, Mark, box, curve, joined, segments
from playground.render.view import View
from playground.wording import number_text

AxisLabels = tuple[str, list[str]]  # the title, and each value
SHADES = 8


def heights(training: Array, validation: Array, *others: Array) -> list[Array]:
    """The errors as they are drawn: their logarithms, if an overfit one would flatten all the rest."""
    if not _is_wide(validation):
        return [training, validation, *others]
    floor = 10 ** _lowest_decade(validation)
    return [np.log10(np.maximum(errors, floor)) for errors in (training, validation, *others)]


def curves(training: Array, validation: Array, spread: Array, axis: AxisLabels, unit: str) -> Chart:
    places, is_log, validated = np.arange(len(training)), _is_wide(validation), not np.isnan(validation).all()
    named = ("training", training), ("validation", validation), ("validation σ", spread)
    numbers = [
        (name, x, y, None)
        for name, values in named[: 3 if validated else 1]
        for x, y in zip(axis[1], values.tolist(), strict=True)
    ]
    lowest = _lowest_decade(validation) if is_log else None
    training, validation, low, high = heights(
        training, validation, np.maximum(validation - spread, 0), validation + spread
    )
    marks: list[Mark] = [Line(segments(curve(places, low), curve(places, high)), "warning", 1, opacity=0.45)]
    drawn = ("training", training, "accent"), ("validation ± σ", validation, "warning")
    for name, errors, tint in drawn[: 1 + validated]:
        marks += [
            Line(curve(places, errors), tint, 1.8, name=name if validated else ""),
            Dots(curve(places, errors), tint, 7),
        ]
    known = np.concatenate([training, validation] if is_log else [training, validation, high])
    known = known[np.isfinite(known)] if np.isfinite(known).any() else np.zeros(1)
    bottom, top = (
        (np.floor(known.min()), np.ceil(known.max()))
        if is_log
        else (min(known.min(), 0) if validated else known.min(), known.max())
    )
    top = top if top > bottom else bottom + 1
    room = (top - bottom) * 0.06
    view = View(-0.5, len(places) - 0.5, float(bottom - room), float(top + room))
    decades = np.arange(bottom, top + 1, np.ceil((top - bottom) / 5)) if is_log else ()
    y_ticks = tuple((float(d), ("≤" if d == lowest else "") + number_text(10.0**d)) for d in decades) or None
    title = "Cross-validated error" if validated else "Final loss"
    return Chart(title, tuple(marks), axis[0], unit, view, _ticks(axis[1], 90), y_ticks, numbers=numbers)


def heat_map(title: str, errors: Array, axes: list[AxisLabels]) -> Chart:
    """Draw lower errors in a stronger colour.

    Shades follow rank, so one huge error does not hide the rest.
    """
    known = np.argwhere(np.isfinite(errors))
    values = errors[tuple(known.T)]
    shades = np.searchsorted(np.unique(values), values) * SHADES // max(len(np.unique(values)), 1)
    cells = known[:, None] + box(View(-0.48, 0.48, -0.47, 0.47))
    marks: list[Mark] = [
        Area(joined(cells[shades == shade]), HEAT_RGB, 0.62 * (1 - shade / SHADES) ** 1.6 + 0.03)
        for shade in range(SHADES)
    ]
    if len(errors) <= 13 and errors.shape[1] <= 13:
        marks += [
            Label(x, y, number_text(value, 2), small=True)
            for (x, y), value in zip(known.tolist(), values, strict=True)
        ]
    view = View(-0.5, errors.shape[0] - 0.5, -0.5, errors.shape[1] - 0.5)
    (x_label, xs), (y_label, ys) = axes
    numbers = [(title, xs[x], ys[y], float(errors[x, y])) for x, y in known.tolist()]
    return Chart(title, tuple(marks), x_label, y_label, view, _ticks(xs, 42), _ticks(ys, 80), numbers=numbers)


def _is_wide(validation: Array) -> bool:
    known = validation[np.isfinite(validation)]
    if not len(known) or known.min() <= 0:
        return False
    return bool(known.max() > min(150 * known.min(), 8 * np.median(known)))


def _lowest_decade(validation: Array) -> float:
    """The lowest power of ten on the axis. Smaller errors are drawn there, because 0 has no logarithm."""
    return float(np.floor(np.log10(np.nanmin(validation)))) - 2


def _ticks(texts: list[str], room: int) -> tuple[tuple[float, str], ...]:
    """As many ticks as fit into about `room` characters."""
    stride = -(-sum(len(text) + 1 for text in texts) // room)
    return tuple((float(at), text) for at, text in enumerate(texts) if at % stride == 0)
