"""What an overlay is."""

from collections.abc import Callable
from typing import NamedTuple

from playground.render.marks import Mark, Tint
from playground.workbenches.points.pictures.model_view import ModelView

BELIEF_TINTS: dict[str, Tint] = {"prior": "muted", "likelihood": 1, "posterior": "accent", "main": "accent"}


class Overlay(NamedTuple):
    key: str
    title: str
    applies: Callable[[ModelView], bool]
    draw: Callable[[ModelView], list[Mark]]
    on_by_default: bool = True
    in_slices: bool = False  # it is also correct when the inputs are not just the two axes
