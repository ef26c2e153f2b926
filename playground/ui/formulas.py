"""Typesetting LaTeX. It is slow the first time, so call it on a worker."""

import re
import threading
from functools import lru_cache
from itertools import accumulate

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from playground.render.qt.style import qcolour, qfont
from playground.render.theme import Theme

# Formulas come from lesson files too. These limits keep typesetting quick and its picture small.
MAX_LETTERS, MAX_NESTING, MAX_PIXELS = 500, 6, 3_000
_MACROS = re.compile(r"\\(newcommand|renewcommand|newenvironment|def|let|DeclareMathOperator)(?![a-zA-Z])")
_TEXT_OR_SIGN = re.compile(r"(\\text\w*\{[^}]*\})|(?<=[(\[,=<>])\s*([-+]|\\(?:pm|mp)(?![a-zA-Z]))")
MATH_AXIS = 0.27  # the height of a minus sign above the baseline, in ems
_TYPESETTER = threading.Lock()


@lru_cache(maxsize=512)
def formula_image(
    latex: str, theme: Theme, pixels: float = 15, inline: bool = False, density: float = 2.0
) -> QImage:
    """Typeset a formula, or draw its source if that fails. An inline formula is centred on its math axis."""
    size = pixels * theme.scale
    renderer = QSvgRenderer()
    if svg := _svg(latex, theme.ink, size, inline):
        renderer.load(svg.encode())
    box = renderer.viewBoxF()
    if not renderer.isValid() or not 0 < max(box.width(), box.height()) < MAX_PIXELS:
        return _as_typed(latex[:80], theme, density)
    axis = -MATH_AXIS * size
    half = max(axis - box.top(), box.bottom() - axis)
    top, height = (axis - half, 2 * half) if inline else (box.top(), box.height())
    image = _blank(box.width(), height, density)
    with QPainter(image) as painter:
        renderer.render(painter, QRectF(0, box.top() - top, box.width(), box.height()))
    return image


def can_typeset(latex: str) -> bool:
    depths = accumulate(
        (token in ("{", r"\left")) - (token in ("}", r"\right"))
        for token in re.findall(r"[{}]|\\left\b|\\right\b", latex)
    )
    unbraced_nesting = len(re.findall(r"\\(?:sqrt|[dt]?frac)(?!\s*[{\[])", latex))
    return not (
        len(latex) > MAX_LETTERS
        or max(depths, default=0) + unbraced_nesting > MAX_NESTING
        or _MACROS.search(latex)
    )


def _svg(latex: str, colour: str, size: float, inline: bool) -> str:
    if not can_typeset(latex):
        return ""
    import ziamath

    # ziamath puts the spaces of a subtraction around a sign, as in exp(−x), unless it is in braces.
    latex = _TEXT_OR_SIGN.sub(lambda found: found[1] or f"{{{found[2]}}}", latex)
    with _TYPESETTER:
        ziamath.config.svg2 = False  # or Qt draws a blank
        try:
            return str(ziamath.Latex(latex, size=size, color=colour, inline=inline).svg())
        except Exception:  # it raises many kinds on what it cannot parse
            return ""


def _as_typed(text: str, theme: Theme, density: float) -> QImage:
    metrics = QFontMetricsF(qfont(theme))
    image = _blank(metrics.horizontalAdvance(text), metrics.height(), density)
    with QPainter(image) as painter:
        painter.setFont(qfont(theme))
        painter.setPen(qcolour(theme, "warning"))
        painter.drawText(0, round(metrics.ascent()), text)
    return image


def _blank(width: float, height: float, density: float) -> QImage:
    image = QImage(
        int(width * density) + 2, int(height * density) + 2, QImage.Format.Format_ARGB32_Premultiplied
    )
    image.setDevicePixelRatio(density)
    image.fill(Qt.GlobalColor.transparent)
    return image
