"""A theme as Qt's palette and style sheet."""

from dataclasses import asdict
from string import Template

from PySide6.QtGui import QColor, QPalette

from playground.render.qt.style import qcolour
from playground.render.theme import FONT_PIXELS, Theme
from playground.resources import ASSETS


def palette_of(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.field), QColor(theme.panel))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for roles, colour in (
        (texts, theme.ink),
        ((role.Base, role.ToolTipBase), theme.panel),
        ((role.AlternateBase,), theme.field),
        ((role.Highlight, role.Accent, role.Link), theme.accent),
        ((role.HighlightedText,), "#ffffff"),
        ((role.PlaceholderText,), theme.muted),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, qcolour(theme, "muted", 0.6))
    return palette


def stylesheet_of(theme: Theme) -> str:
    sizes = {
        "text": FONT_PIXELS,
        "note": 12,
        "small": 11.5,
        "tiny": 10,
        "title": 16.5,
        "large": 19,
        "box": 14,
    }
    scaled = {name: theme.px(size) for name, size in sizes.items()}
    return Template(asset_text("theme.qss")).substitute(asdict(theme), assets=ASSETS.as_posix(), **scaled)


def asset_path(name: str) -> str:
    """Return an asset's path with forward slashes, as a style sheet needs."""
    return f"{ASSETS.as_posix()}/{name}"


def asset_text(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")
