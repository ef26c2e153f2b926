"""Material Design icons, drawn from the font that QtAwesome ships.

Importing QtAwesome itself would take a fifth of the launch, and its icons run Python on every repaint.
"""

import json
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontDatabase, QIcon, QPainter, QPixmap

from playground.render.marks import Tint
from playground.render.qt.style import qcolour
from playground.render.qt.symbols import sprite
from playground.render.symbols import symbol_of
from playground.render.theme import Theme

SIDES = (16, 19, 38)  # pixels: in a button, in a toolbar, and one to scale down from


@cache
def _font() -> tuple[str, dict[str, str]]:
    """The font's family, and each icon's code point by name."""
    package = find_spec("qtawesome")
    assert package is not None and package.origin is not None
    folder = Path(package.origin).with_name("fonts")
    number = QFontDatabase.addApplicationFont(str(next(folder.glob("materialdesignicons6*.ttf"))))
    codes = json.loads(next(folder.glob("materialdesignicons6*.json")).read_bytes())
    return QFontDatabase.applicationFontFamilies(number)[0], codes


@lru_cache(maxsize=256)
def themed_icon(name: str, tint: str, theme: Theme, density: float) -> QIcon:
    """Return a Material Design icon. `tint` is the name of a theme colour, or "white"."""
    family, codes = _font()
    icon, font = QIcon(), QFont(family)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    enabled = Qt.GlobalColor.white if tint == "white" else qcolour(theme, tint)
    looks = [(QIcon.Mode.Normal, enabled, side) for side in SIDES]
    looks.append((QIcon.Mode.Disabled, qcolour(theme, "muted", 0.45), SIDES[-1]))  # it need not be as sharp
    for mode, colour, size in looks:
        side = round(theme.px(size) * density)
        font.setPixelSize(round(0.875 * side))
        pixmap = QPixmap(side, side)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setFont(font)
            painter.setPen(colour)
            painter.drawText(pixmap.rect(), Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
        icon.addPixmap(pixmap, mode)
    return icon


def class_icon(theme: Theme, index: int) -> QIcon:
    """A class's symbol, or a grey disc for no class."""
    return dot_icon(theme, "muted") if index < 0 else dot_icon(theme, index, index)


def dot_icon(theme: Theme, tint: Tint, shape: int = 0) -> QIcon:
    return QIcon(QPixmap.fromImage(sprite(symbol_of(theme, tint, 20, shape), 2.0)))
