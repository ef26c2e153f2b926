"""The back end for web pages. It records the drawing calls, and `assets/web/page.js` replays them."""

import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image

from algorithms.core.arrays import Array
from playground.render.boxes import Box
from playground.render.surface import Stroke, Symbol, TextMeasurer, TextStyle
from playground.render.theme import Colour, Font

UNITS_PER_PIXEL = 4  # places are stored as 16-bit whole numbers of these
BREAK = -32768


class Pool:
    """The values that a page's frames are made of. Each is stored once, however many frames have it."""

    def __init__(self) -> None:
        self.places: dict[str, int] = {}
        self._images: dict[tuple[tuple[int, ...], bytes], int] = {}
        self.size = 0  # in bytes

    def add(self, value: Any) -> int:
        text = json.dumps(value, separators=(",", ":"), ensure_ascii=False)
        if text not in self.places:
            self.places[text] = len(self.places)
            self.size += len(text)
        return self.places[text]

    def add_image(self, rgba: Array) -> int:
        if (key := (rgba.shape, rgba.tobytes())) not in self._images:
            written = BytesIO()
            Image.fromarray(np.ascontiguousarray(rgba)).save(written, "PNG")
            self._images = {key: self.add({"png": b64encode(written.getvalue()).decode()})}
        return self._images[key]

    def json(self) -> str:
        return f"[{','.join(self.places)}]"


class WebSurface:
    def __init__(self, pool: Pool, measurer: TextMeasurer) -> None:
        self._pool, self._measurer = pool, measurer
        self.calls: list[int] = []

    def text_width(self, text: str, font: Font) -> float:
        return self._measurer.text_width(text, font)

    def text_size(self, text: str, font: Font, wrap_at: float = 1e6) -> tuple[float, float]:
        return self._measurer.text_size(text, font, wrap_at)

    def lines(self, xy: Array, stroke: Stroke) -> None:
        self._call("lines", self._places(xy), self._stroke(stroke))

    def segments(self, ends: Array, stroke: Stroke) -> None:
        self.lines(np.column_stack([ends, np.full((len(ends), 2), np.nan)]).reshape(-1, 2), stroke)

    def polygons(self, xy: Array, fill: Colour) -> None:
        self._call("polygons", self._places(xy), _css(fill))

    def rectangle(
        self, box: Box, fill: Sequence[Colour], edge: Stroke | None = None, radius: float = 0
    ) -> None:
        self._call("rectangle", _rounded(box), list(map(_css, fill)), edge and self._stroke(edge), radius)

    def symbols(self, xy: Array, symbol: Symbol) -> None:
        corners = [_rounded((x * symbol.size, y * symbol.size)) for x, y in symbol.corners]
        look = [corners, round(symbol.size, 2), _css(symbol.fill), self._stroke(symbol.edge)]
        self._call("symbols", self._places(xy), self._pool.add(look))

    def image(self, box: Box, rgba: Array, smooth: bool) -> None:
        self._call("image", _rounded(box), self._pool.add_image(rgba), smooth)

    def text(self, box: Box, text: str, style: TextStyle) -> None:
        look = [style.font.pixels, style.font.bold, _css(style.colour), style.across, style.down, style.wraps]
        if text:
            self._call("text", _rounded(box), text, self._pool.add(look))

    @contextmanager
    def clipped(self, box: Box) -> Iterator[None]:
        self._call("clip", _rounded(box))
        yield
        self._call("restore")

    @contextmanager
    def rotated(self, x: float, y: float, degrees: float) -> Iterator[None]:
        if degrees:
            self._call("rotate", *_rounded((x, y, degrees)))
        yield
        if degrees:
            self._call("restore")

    def _call(self, *call: Any) -> None:
        self.calls.append(self._pool.add(call))

    def _stroke(self, stroke: Stroke) -> int:
        cap = "butt" if stroke.cap == "flat" else stroke.cap
        return self._pool.add([_css(stroke.colour), round(stroke.width, 2), list(stroke.dashes), cap])

    def _places(self, xy: Array) -> int:
        with np.errstate(all="ignore"):
            units = np.clip(np.round(xy * UNITS_PER_PIXEL), BREAK + 1, -BREAK - 1)
        units[~np.isfinite(xy).all(axis=1)] = BREAK
        return self._pool.add(b64encode(units.astype("<i2").tobytes()).decode())


def _css(colour: Colour) -> str:
    return f"#{bytes([*colour[:3], round(255 * colour.opacity)]).hex()}"


def _rounded(values: Sequence[float]) -> list[float]:
    return [round(float(value), 1) for value in values]
