"""The ratings themselves as marks: a badge for each, the names around them, and the scroll bars."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from algorithms.core.arrays import Array
from algorithms.recommenders.data import Side
from playground.render.marks import (
    Area,
    Cells,
    Dots,
    Label,
    LegendEntry,
    Line,
    Mark,
    Rgb,
    box,
    curve,
    joined,
    rectangles,
)
from playground.wording import number_text, shortened
from playground.workbenches.ratings.matrix import Matrix, Truth
from playground.workbenches.ratings.pictures.grid import SLANT, Grid
from playground.workbenches.ratings.scene import RatingsScene

PLANTED, HELD_OUT = "planted-tastes", "held-out-ratings"  # switches
COLOURS: tuple[Rgb, ...] = ((66, 146, 214), (140, 190, 230), (196, 199, 208), (242, 196, 120), (232, 140, 40))
SOLID, PALE = 255, 46
BADGE_LEVELS = 17  # of colour; whole and half stars from 1 to 5 fall exactly on them
ON_BADGE: Rgb = (16, 18, 26)
TASTE_TINTS = (2, 3, 7, 6)
TASTE_NAMES = ("taste A", "taste −A", "taste B", "taste −B")


def rating_colours(ratings: Array, scale: tuple[float, float], opacity: int) -> Array:
    """From blue for the lowest to orange for the highest, as for signed numbers. NaN is clear."""
    stops, known = np.linspace(*scale, len(COLOURS)), np.nan_to_num(ratings)
    channels = [np.interp(known, stops, channel) for channel in zip(*COLOURS, strict=True)]
    return np.stack([*channels, opacity * ~np.isnan(ratings)], axis=-1).round().astype(np.uint8)


@lru_cache(maxsize=256)  # a matrix has thousands of cells, but few different ratings
def rating_text(value: float) -> str:
    return number_text(value, 3)


def legend_entries(matrix: Matrix) -> list[LegendEntry]:
    def ramp(name: str, opacity: int) -> LegendEntry:
        return LegendEntry(name, "muted", kind="shade", ramp=tuple((*rgb, opacity) for rgb in COLOURS))

    entries = [ramp("rated {} to {}".format(*map(rating_text, matrix.scale)), SOLID), ramp("predicted", PALE)]
    if len(matrix.test):
        entries.append(LegendEntry("held out", "ink", 2, hollow=True))
    return [*entries, LegendEntry("chosen", "accent", 2, hollow=True)]


def written(values: Array, grid: Grid, decimals: int | None = None) -> list[list[str]] | None:
    """The numbers as text, or None if they would not all fit their cells."""

    def text(value: float) -> str:
        if value != value:
            return ""
        return rating_text(value) if decimals is None else f"{value:.{decimals}f}".replace("-", "−")

    texts = [list(map(text, row)) for row in values.tolist()]
    longest = max((len(cell) for row in texts for cell in row), default=0)
    return texts if 5.4 * longest + 3 <= grid.columns.size else None


def taste_groups(truth: Truth, side: Side, which: Array) -> Array:
    """The strongest planted taste: 0 to 3, for each end of two factors, or −1 if none is known."""
    factors = truth.table(side)[which, 1:3]
    strongest = np.abs(np.nan_to_num(factors)).argmax(axis=1)
    is_low = factors[np.arange(len(which)), strongest] < 0
    return np.where(np.isnan(factors[:, 0]), -1, 2 * strongest + is_low)


def matrix_marks(scene: RatingsScene, grid: Grid, switches: frozenset[str]) -> list[Mark]:
    ratings, is_held = scene.matrix.at(grid.rows.shown[:, None], grid.columns.shown)
    known = np.where(is_held, np.nan, ratings)
    texts, clear = written(known, grid), np.zeros((*known.shape, 4), np.uint8)
    marks: list[Mark] = [
        *_badges(known, scene.matrix.scale, grid, texts),
        Cells(clear, grid.area, texts=texts, tint=ON_BADGE),
    ]
    if HELD_OUT in switches:
        marks.append(Cells(clear, grid.area, texts=written(np.where(is_held, ratings, np.nan), grid)))
    marks += _held_out_marks(scene, grid, ratings, is_held)
    marks += _names(scene, grid)
    marks += _scroll_bars(grid)
    if PLANTED in switches and scene.truth is not None:
        marks += _planted(scene.truth, grid)
    if scene.cell is not None and (chosen := grid.cell(*scene.cell)):
        marks.append(Line(box(chosen), "accent", 2.5, front=True))
    return marks


def _badges(
    known: Array, scale: tuple[float, float], grid: Grid, texts: list[list[str]] | None
) -> list[Mark]:
    """A badge for each known rating, so that it differs from a prediction in shape as well as in colour."""
    width, height = grid.columns.size, grid.rows.size
    letters = max((len(text) for row in texts or () for text in row), default=1)
    if letters > 1:  # a disc would be too narrow for the number
        colours = np.zeros((len(known), 12, known.shape[1], 12, 4), np.uint8)
        colours[:, 1:-1, :, 1:-1] = rating_colours(known, scale, SOLID)[:, None, :, None]
        return [Cells(colours.reshape(12 * len(known), 12 * known.shape[1], 4), grid.area)]
    row, column = np.nonzero(~np.isnan(known))
    places = curve(grid.x(grid.columns.middles[column]), grid.y(grid.rows.middles[row]))
    levels = np.rint(np.interp(known[row, column], scale, (0, BADGE_LEVELS - 1))).astype(int)
    palette = rating_colours(np.linspace(*scale, BADGE_LEVELS), scale, SOLID)[:, :3].tolist()
    size = round(min(width, height, 44)) - 1
    return [Dots(places[levels == level], tuple(palette[level]), size) for level in np.unique(levels)]


def _held_out_marks(scene: RatingsScene, grid: Grid, ratings: Array, is_held: Array) -> Iterator[Mark]:
    """A frame around the prediction, and a corner in the colour of the true rating."""
    row, column = np.nonzero(is_held)
    width, height = grid.columns.size, grid.rows.size
    left, top = grid.columns.start + column * width + 1, grid.rows.start + row * height + 1
    frames = rectangles(grid.x(left), grid.x(left + width - 2), grid.y(top + height - 2), grid.y(top))
    yield Line(frames, "muted", 1, opacity=0.55)
    side = min(0.4 * min(width, height), 16)
    corners = np.stack([grid.x(left[:, None] + [0, side, 0]), grid.y(top[:, None] + [0, 0, side])], axis=-1)
    levels = np.rint(np.interp(ratings[is_held], scene.matrix.scale, (0, len(COLOURS) - 1)))
    for level, colour in enumerate(COLOURS):
        yield Area(joined(corners[levels == level]), colour, 1.0)


def _names(scene: RatingsScene, grid: Grid) -> Iterator[Label]:
    left, top = float(grid.x(grid.columns.start - 11)), float(grid.y(grid.rows.start - 9))
    for user, y in zip(grid.rows.shown.tolist(), grid.y(grid.rows.middles).tolist(), strict=True):
        tint = "accent" if user == scene.chosen_of("user") else "ink"
        yield Label(left, y, _cut(scene.matrix.users[user], grid.user_letters), tint, (1, 0.5), small=True)
    for item, x in zip(grid.columns.shown.tolist(), grid.x(grid.columns.middles).tolist(), strict=True):
        tint, name = "accent" if item == scene.chosen_of("item") else "ink", scene.matrix.items[item]
        anchor, angle = ((0, 0.5), SLANT) if grid.slanted else ((0.5, 1.0), 0)
        yield Label(x, top, _cut(name, grid.item_letters), tint, anchor, small=True, angle=angle)


def _cut(name: str, letters: int) -> str:
    """Shorten a name. A title keeps its beginning, and a name that ends in a number keeps its end too."""
    if len(name) <= letters or name[-1].isdigit():
        return shortened(name, letters)
    return name[: letters - 1].rstrip() + "…"


def _scroll_bars(grid: Grid) -> Iterator[Area]:
    rows, columns = grid.rows, grid.columns
    if rows.scrolls:
        beside = columns.end + 4, columns.end + 10
        yield Area(box(grid.between(beside, (rows.start, rows.end))), "faint", 0.6)
        yield Area(box(grid.between(beside, rows.thumb)), "muted", 0.9)
    if columns.scrolls:
        below = rows.end + 4, rows.end + 10
        yield Area(box(grid.between((columns.start, columns.end), below)), "faint", 0.6)
        yield Area(box(grid.between(columns.thumb, below)), "muted", 0.9)


def _planted(truth: Truth, grid: Grid) -> Iterator[Dots]:
    rows, columns = grid.rows, grid.columns
    beside = curve(grid.x(np.full(len(rows.shown), columns.start - 7)), grid.y(rows.middles))
    above = curve(grid.x(columns.middles), grid.y(np.full(len(columns.shown), rows.start - 6)))
    groups = np.append(taste_groups(truth, "user", rows.shown), taste_groups(truth, "item", columns.shown))
    for group, tint in enumerate(TASTE_TINTS):
        yield Dots(np.vstack([beside, above])[groups == group], tint, 9, group, name=TASTE_NAMES[group])
