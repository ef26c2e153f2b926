"""The axes of a plot: the room that they need, the ticks that fit, and how they are drawn."""

from typing import NamedTuple

import numpy as np

from playground.render.boxes import Box
from playground.render.marks import Axes, Ticks
from playground.render.surface import Stroke, Surface, TextMeasurer, TextStyle
from playground.render.theme import Theme
from playground.render.ticks import round_spacing, round_ticks, tick_labels
from playground.render.view import View
from playground.wording import shortened

MARGINS = (1, 5, 4, 1)  # left, top, right and bottom. They leave room for the outermost labels.
TICK_FONT, TITLE_FONT = 11, 12
TICK_LENGTH, LABEL_OFFSET = 3, 3
GAP_ACROSS, GAP_UP = 48, 34  # pixels between ticks
LONGEST_NAME, LONGEST_TITLE = 22, 80  # letters


class Tick(NamedTuple):
    value: float
    position: float  # in pixels, along the axis
    label: str  # "" where there is no room for it
    label_box: Box


def bottom_axis_height(axes: Axes, theme: Theme) -> int:
    return theme.px(34 if axes.titles[0] else 19)


def left_axis_width(axes: Axes, view: View, theme: Theme, measurer: TextMeasurer) -> int:
    """Return the left axis's width.

    It is computed from the requested view, because the view that is shown depends on this width.
    """
    font, labels = theme.font(TICK_FONT), []
    if (names := _names_on_the_left(axes)) is not None:
        room = max([theme.px(21), *(round(measurer.text_width(name, font)) + 4 for _, name in names)])
    else:
        if spacing := round_spacing(view.bottom, view.top, 200 * theme.scale, _gap(GAP_UP, theme)):
            bottom, top = (round(edge / spacing) * spacing for edge in view[2:])
            labels = tick_labels([bottom, top, top - spacing], spacing)
        room = theme.px(7 * min(max([3, *map(len, labels)]) + 1, 14))
    return room + theme.px(21 if axes.titles[1] else 6)


def bottom_ticks(axes: Axes, view: View, box: Box, theme: Theme, measurer: TextMeasurer) -> list[Tick]:
    """`box` is where the marks are drawn."""
    font, ticks = theme.font(TICK_FONT), []
    for value, label in _ticks(axes.ticks[0], view.left, view.right, box.width, GAP_ACROSS, theme):
        x = box.left + (value - view.left) / view.width * box.width
        width, height = measurer.text_size(label, font)
        place = Box(x - width / 2, box.bottom + TICK_LENGTH + LABEL_OFFSET, width, 0.8 * height)
        ticks.append(Tick(value, x, label, place))
    room = Box(box.left, box.bottom, box.width, bottom_axis_height(axes, theme))
    are_numbers = all(any(map(str.isdigit, tick.label)) for tick in ticks)  # close ones would read as one
    is_long = any(len(tick.label) > 3 for tick in ticks)
    needs_space = axes.ticks[0] is None or (are_numbers and is_long)
    return _without_crowded_labels(ticks, room, font.pixels / 2 if needs_space else 1)


def left_ticks(axes: Axes, view: View, box: Box, theme: Theme, measurer: TextMeasurer) -> list[Tick]:
    font, ticks = theme.font(TICK_FONT), []
    for value, label in _ticks(_names_on_the_left(axes), view.bottom, view.top, box.height, GAP_UP, theme):
        y = box.top + (view.top - value) / view.height * box.height
        width, height = measurer.text_size(label, font)
        place = Box(box.left - TICK_LENGTH - LABEL_OFFSET - width, y - 0.4 * height, width, 0.8 * height)
        ticks.append(Tick(value, y, label, place))
    return _without_crowded_labels(ticks, box.grown(1e6, 15), 1)


def draw_axes(surface: Surface, axes: Axes, view: View, box: Box, left_width: int, theme: Theme) -> None:
    across, up = bottom_ticks(axes, view, box, theme, surface), left_ticks(axes, view, box, theme, surface)
    lines = [
        (box.left - 1, box.top - 1, box.left - 1, box.bottom + 1),
        (box.left - 1, box.bottom + 1, box.right + 1, box.bottom + 1),
        *((tick.position, box.bottom, tick.position, box.bottom + TICK_LENGTH) for tick in across),
        *((box.left, tick.position, box.left - TICK_LENGTH, tick.position) for tick in up),
    ]
    surface.segments(np.array(lines), Stroke(theme.colour("faint"), crisp=True))
    style = TextStyle(theme.font(TICK_FONT), theme.colour("muted"), overflows=True)
    for tick in across:
        surface.text(tick.label_box, tick.label, style._replace(across="centre", down="top"))
    for tick in up:
        surface.text(tick.label_box, tick.label, style._replace(across="right"))

    style = style._replace(font=theme.font(TITLE_FONT), down="top")
    x_title, y_title = (title[:LONGEST_TITLE] for title in axes.titles)
    width, height = surface.text_size(x_title, style.font)
    top = box.bottom + int(bottom_axis_height(axes, theme) + 1 - np.ceil(height))
    surface.text(Box(box.left + int((box.width - width) / 2), top, width, height), x_title, style)
    width, height = surface.text_size(y_title, style.font)
    x, y = box.left - left_width - 1, box.top + int((box.height + width) / 2)
    with surface.rotated(x, y, 90):
        surface.text(Box(x, y, width, height), y_title, style)


def _gap(pixels: int, theme: Theme) -> float:
    return pixels * theme.px(TICK_FONT) / TICK_FONT


def _names_on_the_left(axes: Axes) -> Ticks:
    names = axes.ticks[1]
    return None if names is None else tuple((at, shortened(name, LONGEST_NAME)) for at, name in names)


def _ticks(
    given: Ticks, low: float, high: float, length: float, gap: int, theme: Theme
) -> list[tuple[float, str]]:
    # The axis line is one pixel longer than the plot at each end.
    found = (
        round_ticks(low, high, length + 2, _gap(gap, theme), 1.4 * theme.px(TICK_FONT))
        if given is None
        else given
    )
    return [(value, label) for value, label in found if low <= value <= high]


def _without_crowded_labels(ticks: list[Tick], room: Box, space: float) -> list[Tick]:
    """Of labels that would overlap, only the first is kept."""
    kept: list[Box] = []
    for at, tick in enumerate(ticks):
        padded = tick.label_box.grown(space, 1)
        if room.contains(tick.label_box) and not any(padded.overlaps(other) for other in kept):
            kept.append(tick.label_box)
        else:
            ticks[at] = tick._replace(label="")
    return ticks
