"""What a table adds to the canvas: names and dates on the axes, the target as colour, the slice."""

import textwrap
from datetime import datetime

import numpy as np

from algorithms.core.arrays import Array
from playground.render.marks import Dots, Label, Line, Mark, Ticks, curve
from playground.render.view import View
from playground.render.viewport import Viewport
from playground.wording import counted, shortened
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.tables.columns import EPOCH, Column, moment

# Lightness rises all the way, so the order survives colour blindness and a grey printer.
_ANCHORS = np.array([[86, 62, 168], [46, 116, 196], [28, 168, 160], [134, 200, 76], [248, 206, 42]])
RAMP = np.column_stack([np.interp(np.linspace(0, 4, 64), range(5), part) for part in _ANCHORS.T]).astype(
    np.uint8
)
DOT_COLOURS = 22
MOST_TICKS, MOST_NAMED = 7, 3
_MONTH_STEPS = (1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 6000, 24_000)
_DAY_STEPS = (1 / 1440, 5 / 1440, 15 / 1440, 1 / 24, 3 / 24, 6 / 24, 12 / 24, 1, 2, 7, 14)


def axis_ticks(scene: PointsScene, compact: bool) -> tuple[Ticks, Ticks]:
    if scene.table is None or (roles := scene.roles).principal:
        return None, None
    columns, most = scene.table.columns, 4 if compact else MOST_TICKS
    across = column_ticks(columns[roles.across], *scene.view[:2], most)
    if roles.up is not None:
        return across, column_ticks(columns[roles.up], *scene.view[2:], most)
    classes = scene.class_names if scene.task == "classification" else ()
    return across, tuple((float(at), shortened(name, 13)) for at, name in enumerate(classes))


def column_ticks(column: Column, low: float, high: float, most: int) -> Ticks:
    if column.is_text:
        shown = [(float(at), name) for at, name in enumerate(column.categories) if low <= at <= high]
        return tuple((at, shortened(name, 13 if len(shown) <= most else 8)) for at, name in shown)
    if column.kind == "number":
        return None
    first, last = moment(low), moment(high)
    days = (last - first).total_seconds() / 86_400
    if column.kind == "date" and (step := next((s for s in _DAY_STEPS if days <= most * s), None)):
        places = (
            np.arange(np.ceil((first - EPOCH).total_seconds() / 86_400 / step), high / step)[: most + 1]
            * step
        )
        return tuple((at, _moment_text(moment(at), step < 1)) for at in places.tolist())
    months = next(
        (s for s in _MONTH_STEPS if days <= 30.5 * (most + 5 * (column.kind == "month")) * s), 24_000
    )
    counts = range(
        -(-(12 * first.year + first.month - 1) // months) * months, 12 * last.year + last.month, months
    )
    starts = [datetime(count // 12, count % 12 + 1, 1) for count in counts]
    form = "{0:%b}" if column.kind == "month" else "{0.year}" if months >= 12 else "{0:%b} {0.year}"
    return tuple((float((start - EPOCH).days), form.format(start)) for start in starts)


def _moment_text(when: datetime, with_time: bool) -> str:
    if with_time and (when.hour or when.minute):
        return f"{when:%H:%M}"
    return f"{when.day} {when:%b}" if with_time else f"{when.day} {when:%b} {when.year}"


def target_levels(target: Column, values: Array) -> Array:
    """Each value's index in the colour ramp."""
    share = (np.nan_to_num(values) - target.low) / (target.high - target.low or 1.0)
    return np.asarray(np.round(np.clip(share, 0, 1) * (len(RAMP) - 1)).astype(np.intp))


def target_image(target: Column, values: Array, opacity: float) -> Array:
    rgba = np.full((*values.shape, 4), round(255 * opacity), np.uint8)
    rgba[..., :3] = RAMP[target_levels(target, values)]
    return rgba


def target_dots(target: Column, xy: Array, values: Array, test: Array, size: float) -> list[Mark]:
    every = (len(RAMP) - 1) // (DOT_COLOURS - 1)
    groups = np.round(target_levels(target, values) / every).astype(np.intp) * 2 + test
    return [
        Dots(xy[groups == group], tuple(RAMP[group // 2 * every].tolist()), size, hollow=bool(group % 2))
        for group in np.unique(groups).tolist()
    ]


def colour_legend(target: Column, viewport: Viewport) -> list[Mark]:
    """Draw the target's colour scale in the lower right corner."""
    (across, up), view = viewport.pixel, viewport.view
    right, bottom = view.right - 12 * across, view.bottom + 24 * up
    bar = View(right - 130 * viewport.shrink * across, right, bottom, bottom + 9 * up)
    edges = np.linspace(bar.left, bar.right, DOT_COLOURS + 1)
    colours = RAMP[np.linspace(0, len(RAMP) - 1, DOT_COLOURS).astype(np.intp)].tolist()
    return [
        # These are lines, because an image would be drawn under the model's image.
        *(
            Line(
                curve([x, x], [bar.bottom + 3 * up, bar.top - 3 * up]),
                tuple(rgb),
                6.5 * viewport.shrink,
                front=True,
            )
            for x, rgb in zip((edges[1:] + edges[:-1]) / 2, colours, strict=True)
        ),
        Label(right, bar.top + 3 * up, shortened(target.name, 26), anchor=(1, 1), plate=True, small=True),
        Label(bar.left, bottom - 2 * up, target.text(target.low), anchor=(0, 0), plate=True, small=True),
        Label(right, bottom - 2 * up, target.text(target.high), anchor=(1, 0), plate=True, small=True),
    ]


def slice_sentence(scene: PointsScene, briefly: bool) -> str:
    """Describe the inputs that the picture does not show. Return "" if it shows them all."""
    if (table := scene.table) is None or not (hidden := (roles := scene.roles).hidden_inputs):
        return ""
    if briefly:
        return f"A slice of {counted(len(roles.inputs), 'input')}"
    if roles.principal:
        return f"A slice through the mean of {counted(len(hidden), 'input')}, along their principal axes."
    values, moved = table.held_values, set(dict(table.held)).intersection(hidden)
    if len(hidden) > MOST_NAMED:
        where = "where the sliders put them" if moved else "at their medians"
        return f"A slice: the other {len(hidden):,} inputs are {where}."
    named = (
        f"{shortened(table.columns[at].name, 24)} = {shortened(table.columns[at].text(values[at]), 20)}"
        for at in hidden
    )
    return f"A slice at {', '.join(named)}" + (
        "."
        if moved or any(table.columns[at].is_text for at in hidden)
        else " (the medians)."
        if len(hidden) > 1
        else " (the median)."
    )


def caption(text: str, viewport: Viewport, corner: int = 0, tint: str = "ink") -> list[Mark]:
    """Draw a caption in the upper left corner, or in the lower left if `corner` is 1."""
    (across, up), view = viewport.pixel, viewport.view
    lines = textwrap.fill(text, max(int(viewport.width / 6.6), 12), max_lines=3, placeholder=" …")
    y = view.bottom + 6 * up if corner else view.top - 6 * up
    return (
        [Label(view.left + 6 * across, y, lines, tint, (0, corner), plate=True, small=True)] if text else []
    )
