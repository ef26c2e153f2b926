"""What an overlay is."""

from collections.abc import Callable
from typing import NamedTuple

from playground.pictures.marks import Mark, Tint
from playground.pictures.subject import Subject

BELIEF_TINTS: dict[str, Tint] = {"prior": "muted", "likelihood": 1, "posterior": "accent", "main": "accent"}


class Overlay(NamedTuple):
    key: str
    title: str
    applies: Callable[[Subject], bool]
    draw: Callable[[Subject], list[Mark]]
    on_by_default: bool = True
