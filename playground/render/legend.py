"""A title and a legend, which flow like words. Charts, the canvas and exported figures all use it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from playground.render.boxes import Box
from playground.render.marks import Area, Arrows, Cells, Dots, Label, LegendEntry, Line, Mark, Shade
from playground.render.surface import Stroke, Surface, TextMeasurer, TextStyle
from playground.render.symbols import symbol_of
from playground.render.text import draw_fitted
from playground.render.theme import Colour, Theme

LINE, SWATCH, BETWEEN = 17, 16, 10  # pixels


class Legend(NamedTuple):
    title: str
    entries: Sequence[LegendEntry]
    theme: Theme

    def places(self, width: float, measurer: TextMeasurer) -> list[Box]:
        """The title's place, and then each entry's."""
        theme, line = self.theme, self.theme.px(LINE)
        places = [Box(0, 0, min(measurer.text_width(self.title, theme.font(12, bold=True)) + 2, width), line)]
        for entry in self.entries:
            length = min(measurer.text_width(entry.name, theme.font(11.5)) + theme.px(SWATCH + 6), width)
            left, top = places[-1].right, places[-1].top
            if left > 2:  # something stands before it on this line
                left += theme.px(BETWEEN)
                if left + length > width:
                    left, top = 0, top + line
            places.append(Box(left, top, length, line))
        return places

    def height(self, width: float, measurer: TextMeasurer) -> int:
        return round(self.places(width, measurer)[-1].bottom)

    def text_at(self, x: float, y: float, width: float, measurer: TextMeasurer) -> str:
        texts, places = (self.title, *(entry.name for entry in self.entries)), self.places(width, measurer)
        return next((text for text, box in zip(texts, places, strict=True) if box.holds(x, y)), "")

    def draw(self, surface: Surface, area: Box) -> None:
        theme = self.theme
        title, *places = (place.moved(area.left, area.top) for place in self.places(area.width, surface))
        draw_fitted(surface, title, self.title, TextStyle(theme.font(12, bold=True), theme.colour("ink")))
        style = TextStyle(theme.font(11.5), theme.colour("muted"))
        for entry, place in zip(self.entries, places, strict=True):
            swatch = Box(
                place.left, place.top + place.height / 2 - theme.px(5), theme.px(SWATCH), theme.px(10)
            )
            _draw_swatch(surface, swatch, entry, theme)
            draw_fitted(surface, place.inset(left=theme.px(SWATCH + 4)), entry.name, style)


def _draw_swatch(surface: Surface, box: Box, entry: LegendEntry, theme: Theme) -> None:
    right, middle = box.right, box.top + box.height / 2
    if entry.kind == "dot":
        symbol = symbol_of(theme, entry.tint, 12 if entry.shape == "ring" else 9.5, entry.shape, entry.hollow)
        surface.symbols(np.array([(right - theme.px(6), middle)]), symbol)
    elif entry.kind in ("area", "shade"):
        ramp = [
            Colour(each[0], each[1], each[2], each[3] / 255 if len(each) > 3 else 1.0) for each in entry.ramp
        ]
        surface.rectangle(box, ramp or [theme.colour(entry.tint, 0.4)], Stroke(theme.colour("faint")))
    else:
        dashes = (
            (2, 1) if entry.kind == "dashed" and not entry.dashes else [0.7 * each for each in entry.dashes]
        )
        ends, barb = [(box.left, middle, right, middle)], theme.px(4)
        if entry.kind == "arrow":
            ends += [(right - barb, middle + side, right, middle) for side in (-barb, barb)]
        surface.segments(
            np.array(ends), Stroke(theme.colour(entry.tint), 2 * theme.scale, tuple(dashes), "flat")
        )
        if entry.marker is not None:
            centre = np.array([(box.left + box.width / 2, middle)])
            surface.symbols(centre, symbol_of(theme, entry.tint, 8.5, entry.marker, False))


def legend_entries(marks: Iterable[Mark]) -> list[LegendEntry]:
    """An entry for each name. It looks like the first mark that has the name and draws anything."""
    entries: dict[str, LegendEntry] = {}
    for mark in marks:
        if not isinstance(mark, Label) and mark.name and mark.name not in entries and (entry := _entry(mark)):
            entries[mark.name] = entry
    return list(entries.values())


def _entry(mark: Line | Dots | Area | Shade | Cells | Arrows) -> LegendEntry | None:
    if isinstance(mark, Shade | Cells):
        return LegendEntry(mark.name, "muted", kind="shade", ramp=_ramp(mark))
    if not len(mark.starts if isinstance(mark, Arrows) else mark.xy):
        return None
    if isinstance(mark, Dots):
        return LegendEntry(mark.name, mark.tint, mark.shape, mark.hollow)
    if isinstance(mark, Line):
        return LegendEntry(mark.name, mark.tint, kind="dashed" if mark.dashed else "line", dashes=mark.dashes)
    return LegendEntry(mark.name, mark.tint, kind="area" if isinstance(mark, Area) else "arrow")


def _ramp(mark: Shade | Cells) -> tuple[tuple[int, ...], ...]:
    """The image's palest and deepest colours, as RGBA."""
    if isinstance(mark, Shade) and mark.ramp:
        return mark.ramp
    rows, columns, _ = mark.rgba.shape
    pixels = mark.rgba[:: rows // 24 + 1, :: columns // 24 + 1].reshape(-1, 4).astype(int)
    if not len(pixels):
        return ()
    depth = pixels[:, 3] * (800 - pixels[:, :3].sum(axis=1))
    return tuple(tuple(pixels[at].tolist()) for at in (depth.argmin(), depth.argmax()))
