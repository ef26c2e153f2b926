"""The page on which lines are laid out, and how a symbol is shown on it."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from playground.render.boxes import Box, PixelLayout
from playground.render.marks import Cells, Label, Line, Tint, box
from playground.render.view import View
from playground.render.viewport import Viewport

START, END = "›", "¶"  # how a line's edges are shown
_INVISIBLE = {" ": "␣", "\t": "⇥", "\xa0": "␣"}


@dataclass(frozen=True)
class Paper(PixelLayout):
    zooms: bool = True

    @classmethod
    def sized(cls, width: float, height: float) -> "Paper":
        return cls(Viewport(View(0, width, -height, 0), width, height), zooms=False)

    @cached_property
    def zoom(self) -> float:
        """A large canvas gets larger type, as a projector needs, and a small one smaller."""
        fitting = min(self.viewport.width / 560, self.viewport.height / 500)
        return min(max(fitting, 0.85), 1.7) if self.zooms else 1.0

    def places(self, pixels: Any) -> Array:
        """(…, 2) pixels → (…, 2) in the view's coordinates."""
        (across, down), view = self._unit, self.viewport.view
        return np.asarray(np.asarray(pixels, dtype=float) * (across, -down) + (view.left, view.top))

    def label(self, x: float, y: float, text: str, tint: Tint = "muted", side: float = 0.0) -> Label:
        """Small text, centred on y. `side` is 0 if it begins at x, and 1 if it ends there."""
        across, up = self.places((x, y)).tolist()
        return Label(across, up, text, tint, (side, 0.5), small=True)

    def tip(self, at: Box, text: str) -> Label:
        """On a plate, below or above the box that it explains."""
        is_low = at.top > 0.6 * self.height
        across, up = self.places((at.left + at.width / 2, at.top - 4 if is_low else at.bottom + 4)).tolist()
        return Label(across, up, text, anchor=(0.5, float(is_low)), plate=True)

    def outline(self, at: Box, tint: Tint = "accent", width: float = 2.0) -> Line:
        return Line(box(self.view(at)), tint, width, front=True)

    def texts(self, at: Box, texts: Sequence[Sequence[str]], tint: Tint | None = None) -> Cells:
        """Texts in a clear grid, sized to fit."""
        clear = np.zeros((len(texts), max(map(len, texts), default=0), 4), np.uint8)
        return Cells(clear, self.view(at), texts=texts, tint=tint)


def glyph(character: str) -> str:
    """A character so that it can stand alone in a cell."""
    kind = unicodedata.category(character)
    if kind[0] == "M":
        return "◌" + character
    return _INVISIBLE.get(character, "·") if kind[0] == "C" or kind in ("Zl", "Zp") else character


def shown(symbol: str, edge: str = END) -> str:
    """A symbol on its own, where a space must be visible too."""
    if len(symbol) == 1:
        return _INVISIBLE.get(symbol) or glyph(symbol)
    return (symbol if len(symbol) <= 14 else symbol[:13] + "…") or edge


def named(symbol: str, edge: str = "the line's end") -> str:
    """A symbol within a sentence."""
    return f"“{shown(symbol)}”" if symbol else edge
