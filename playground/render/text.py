"""Fits one line of text into a narrow space.

Words may be cut, but numbers may not: "9.74e…" would mislead.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence

from playground.render.boxes import Box
from playground.render.surface import Surface, TextStyle

SMALLEST_SHARE = 0.75  # of the usual size, for a line that also has words
_NUMBER = re.compile(r"[-−+<>±]?\d(?:[\d.,]|e[-−+]?\d)*(?:%| m?s\b)?")
WidthOf = Callable[[str, int], float]  # of a text at a type size


def letters_that_fit(text: str, pixels: int, room: float, width_of: WidthOf) -> int:
    """How many letters fit when "…" follows them."""
    return bisect_left(range(1, len(text) + 1), room, key=lambda count: width_of(text[:count] + "…", pixels))


def fitted(text: str, pixels: int, room: float, width_of: WidthOf) -> tuple[str, int]:
    """The text to show, and its type size. A number is shown whole, if need be smaller, or left out."""
    if width_of(text, pixels) <= room:
        return text, pixels
    kept = letters_that_fit(text, pixels, room, width_of)
    if lost := next((number for number in _NUMBER.finditer(text) if number.end() > kept), None):
        is_only_a_number = len(text.split()) <= 2
        smallest = 4 if is_only_a_number else round(SMALLEST_SHARE * pixels)
        for size in range(pixels - 1, smallest - 1, -1):
            if width_of(text, size) <= room:
                return text, size
        kept = min(kept, lost.start())
    return text[:kept] + "…", pixels


def kept_apart(names: Sequence[str], pixels: int, room: float, width_of: WidthOf) -> list[str]:
    """If cutting their ends would make names look alike, cut the words that they share instead."""
    shown = []
    for name in names:
        shared = name[: max((_shared_letters(name, other) for other in names if other != name), default=0)]
        head, ending = name[: (at := shared.rfind(" ") + 1)], name[at:]
        if head and width_of(name, pixels) > room and width_of(f"{name[: len(shared) + 2]}…", pixels) > room:
            kept = letters_that_fit(head, pixels, room - width_of(f" {ending}", pixels), width_of)
            cut = next((n.start() for n in _NUMBER.finditer(head) if n.start() < kept < n.end()), kept)
            name = f"{head[:cut].rstrip()}… {ending}"
        shown.append(name)
    return shown


def _shared_letters(one: str, other: str) -> int:
    return next((at for at, letter in enumerate(one) if letter != other[at : at + 1]), len(one))


def draw_fitted(surface: Surface, box: Box, text: str, style: TextStyle) -> None:
    def width_of(part: str, pixels: int) -> float:
        return surface.text_width(part, style.font._replace(pixels=pixels))

    shown, pixels = fitted(text, style.font.pixels, box.width, width_of)
    surface.text(box, shown, style._replace(font=style.font._replace(pixels=pixels)))
