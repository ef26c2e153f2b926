"""The colours and type sizes of the light, dark and print themes."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from playground.render.colours import CLASS_RGB
from playground.render.marks import Tint

FONT_PIXELS = 13


class Colour(NamedTuple):
    red: int
    green: int
    blue: int
    opacity: float = 1.0


class Font(NamedTuple):
    pixels: int
    bold: bool = False


@dataclass(frozen=True)
class Theme:
    window: str
    panel: str
    plot: str
    field: str
    faint: str
    muted: str
    ink: str
    accent: str
    accent_wash: str
    warning: str
    scale: float = 1.0  # of type, points and lines

    def scaled(self, scale: float) -> "Theme":
        return replace(self, scale=scale)

    def px(self, pixels: float) -> int:
        return round(pixels * self.scale)

    def font(self, pixels: float = FONT_PIXELS, bold: bool = False) -> Font:
        return Font(self.px(pixels), bold)

    def colour(self, tint: Tint, opacity: float = 1.0) -> Colour:
        if isinstance(tint, str):
            red, green, blue = bytes.fromhex(getattr(self, tint)[1:])
        else:
            red, green, blue = tint if isinstance(tint, tuple) else CLASS_RGB[tint].tolist()
        return Colour(red, green, blue, opacity)


LIGHT = Theme(
    window="#f0f2f6",
    panel="#ffffff",
    plot="#ffffff",
    field="#f4f5f9",
    faint="#dcdfe7",
    muted="#646c7d",
    ink="#20242e",
    accent="#5b4bd6",
    accent_wash="#e9e6fb",
    warning="#c8372d",
)
DARK = Theme(
    window="#14161c",
    panel="#1d2028",
    plot="#191b22",
    field="#272b35",
    faint="#373c49",
    muted="#9aa2b3",
    ink="#e7e9ef",
    accent="#8b7df5",
    accent_wash="#322e55",
    warning="#ff7a6e",
)
PRINT = replace(
    LIGHT,
    faint="#b4b4b4",
    muted="#484848",
    ink="#000000",
    accent="#2c2380",
    accent_wash="#f0f0f0",
    warning="#d9594c",
)
