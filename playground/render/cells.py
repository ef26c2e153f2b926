"""Drawing a grid of crisp cells, and the numbers or texts in them."""

import numpy as np

from playground.render.boxes import Box
from playground.render.marks import Cells
from playground.render.surface import Stroke, Surface, TextStyle
from playground.render.text import letters_that_fit
from playground.render.theme import DARK, LIGHT, Font, Theme
from playground.wording import number_text

LEAST_RULED = 7  # pixels; in smaller cells, lines would hide the colours
SMALLEST_FONT, LARGEST_FONT = 7, 22


def draw_cells(surface: Surface, cells: Cells, box: Box, theme: Theme) -> None:
    rows, columns, _ = cells.rgba.shape
    if not rows * columns:
        return
    surface.image(box, cells.rgba, smooth=False)
    width, height = box.width / columns, box.height / rows
    if cells.ruled and min(width, height) >= LEAST_RULED:
        xs, ys = box.left + width * np.arange(columns + 1), box.top + height * np.arange(rows + 1)
        lines = [(x, box.top, x, box.bottom) for x in xs] + [(box.left, y, box.right, y) for y in ys]
        surface.segments(np.array(lines), Stroke(theme.colour("muted", 0.35), crisp=True))


def draw_cell_texts(surface: Surface, cells: Cells, box: Box, visible: Box, theme: Theme) -> None:
    """All texts have one size. Numbers are never cut: if one would be, none is shown."""
    rows, columns, _ = cells.rgba.shape
    if not rows * columns:
        return
    width, height = box.width / columns, box.height / rows
    size = min((0.42 if cells.texts is None else 0.66) * height, theme.px(LARGEST_FONT))
    if size < SMALLEST_FONT or width < 5:
        return
    shown_rows = _visible(visible.top - box.top, visible.bottom - box.top, height, rows)
    shown_columns = _visible(visible.left - box.left, visible.right - box.left, width, columns)
    places = ((row, column) for row in shown_rows for column in shown_columns)
    texts = {place: text for place in places if (text := _text(cells, *place))}
    widest = max((surface.text_width(text, Font(round(size))) for text in set(texts.values())), default=0)
    size *= min(0.9 * width / max(widest, 1), 1)
    if size < SMALLEST_FONT and cells.texts is None:
        return

    font, opacity = Font(max(int(size), SMALLEST_FONT)), cells.rgba[..., 3] / 255
    panel = theme.colour("panel")[:3]
    own, behind = cells.rgba[..., :3] @ np.array([0.3, 0.59, 0.11]) / 255, (min(panel) + max(panel)) / 510
    is_dark = (opacity * own + (1 - opacity) * behind < 0.47).tolist()
    inks = (each.colour("ink") if cells.tint is None else theme.colour(cells.tint) for each in (LIGHT, DARK))
    styles = [TextStyle(font, ink, "centre") for ink in inks]
    for (row, column), text in texts.items():
        if size < SMALLEST_FONT and surface.text_width(text, font) > int(width):
            kept = letters_that_fit(
                text, font.pixels, int(width), lambda part, _: surface.text_width(part, font)
            )
            text = text[:kept] + "…"
        cell = Box(box.left + column * width, box.top + row * height, width, height)
        surface.text(cell, text, styles[is_dark[row][column]])


def _visible(start: float, end: float, size: float, count: int) -> range:
    return range(int(min(max(start // size, 0), count)), int(min(max(end // size + 1, 0), count)))


def _text(cells: Cells, row: int, column: int) -> str:
    if cells.texts is not None:
        return cells.texts[row][column] if column < len(cells.texts[row]) else ""
    assert cells.numbers is not None
    number = float(cells.numbers[row, column])
    return "" if np.isnan(number) else number_text(number, cells.digits)
