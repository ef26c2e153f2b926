"""The page on which lines are laid out, and how a symbol is shown on it."""

import unicodedata
from dataclasses import dataclass

from algorithms.core.caching import cached_property
from playground.render.boxes import PixelLayout

START, END = "›", "¶"  # how a line's edges are shown
_INVISIBLE = {" ": "␣", "\t": "⇥", "\xa0": "␣"}


@dataclass(frozen=True)
class Paper(PixelLayout):
    @cached_property
    def zoom(self) -> float:
        """Text grows with the canvas, so that it can be read on a projector."""
        fitting = min(self.viewport.width / 560, self.viewport.height / 500)
        return min(max(fitting, 0.85), 1.7)


def glyph(character: str) -> str:
    """A form of the character that can be drawn alone in a cell."""
    kind = unicodedata.category(character)
    if kind[0] == "M":
        return "◌" + character
    return _INVISIBLE.get(character, "·") if kind[0] == "C" or kind in ("Zl", "Zp") else character


def shown(symbol: str, edge: str = END) -> str:
    """How a symbol is shown alone. A space gets a visible sign, and the empty symbol becomes `edge`."""
    if len(symbol) == 1:
        return _INVISIBLE.get(symbol) or glyph(symbol)
    return (symbol if len(symbol) <= 14 else symbol[:13] + "…") or edge


def named(symbol: str, edge: str = "the line's end") -> str:
    """How a symbol is named in a sentence."""
    return f"“{shown(symbol)}”" if symbol else edge
