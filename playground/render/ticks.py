"""Choosing a few round numbers for an axis, and writing them as the rest of the program does."""

import math

import numpy as np

from playground.wording import number_text


def round_spacing(low: float, high: float, length: float, gap: float) -> float | None:
    """A round distance between ticks that are `gap` pixels apart on an axis of `length` pixels."""
    least = (high - low) * min(gap / max(length, 1), 0.5)
    if not 0 < least < np.inf:
        return None
    spacings = 10.0 ** np.floor(np.log10(least)) * np.array([0.2, 0.5, 1, 2, 5, 10])
    roomy = spacings[spacings >= least * 0.999][0]
    # A single tick gives no scale, and a label at the edge would be cut, so it does not count.
    edge = (high - low) * min(gap / 4 / max(length, 1), 0.12)
    has_two_ticks = np.floor((high - edge) / spacings) > np.ceil((low + edge) / spacings)
    return float(spacings[has_two_ticks & (spacings <= roomy)].max(initial=spacings[0]))


def round_ticks(
    low: float, high: float, length: float, gap: float, least_gap: float
) -> list[tuple[float, str]]:
    """On a very short axis, ticks are left out until the others are `least_gap` pixels apart."""
    if (spacing := round_spacing(low, high, length, gap)) is None:
        return []
    first = math.ceil(low / spacing) * spacing
    values = (first + spacing * np.arange(int((high - first) / spacing) + 1)).tolist()
    every = math.ceil(least_gap * (high - low) / max(length, 1) / spacing)
    values = values[:: max(min(every, len(values) - 1), 1)]
    return list(zip(values, tick_labels(values, spacing), strict=True))


def tick_labels(values: list[float], spacing: float) -> list[str]:
    largest = max(map(abs, values), default=0)
    if 1e4 <= largest < 1e9 and spacing >= 1e3:
        unit, suffix = (1e6, "M") if spacing >= 1e6 else (1e3, "k")
        return [number_text(value / unit) + suffix if value else "0" for value in values]
    digits = max(int(np.log10(max(largest / spacing, 1))) + 2, 3)
    texts = [number_text(0 if abs(value) < spacing * 1e-6 else value, digits) for value in values]
    # Only whole numbers get separators, so they would be uneven beside fractions, and wrong in years.
    return [text.replace(",", "") if spacing < 100 else text for text in texts]
