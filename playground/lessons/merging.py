"""Merges one window's work on a page with what another window has saved for the same page.

A page's work has independent parts, such as its number and its written answer. A window writes only the parts
that were changed in it. If it replaces a part that it has never read, it keeps a copy of that part.
"""

import hashlib
from collections.abc import Collection
from typing import Any

from playground.files.documents import json_bytes
from playground.lessons.lesson import Page
from playground.lessons.rules import opening_scene
from playground.lessons.work import Work

Record = dict[str, Any]  # a page's work as JSON
Part = tuple[str, ...]  # the names of its fields

_ANSWERS: tuple[Part, ...] = (
    ("choice", "option", "revealed"),
    ("number", "number_as_typed", "number_is_right"),
    ("formula", "formula_is_right"),
    ("text",),
)
_COUNTS: tuple[Part, ...] = (("commits",), ("hints",), ("seen",))
_SCENE: Part = ("scene", *sorted(set(Work._fields).difference(["scene"], *_ANSWERS, *_COUNTS)))
# The first field of a part is what the student made. The others can change when a page is only looked at.
PARTS = (*_ANSWERS, _SCENE, *_COUNTS)


def changed_fields(page: Page, before: Work, after: Work) -> set[str]:
    """Return the names of the fields that differ.

    A scene that was only zoomed, trained or stored has not been edited, so it is reported as "view".
    """
    changed = {name for name, old, new in zip(Work._fields, before, after, strict=True) if old != new}
    old, new = before.scene, after.scene
    if "scene" in changed:
        old, new = old or opening_scene(page), new or opening_scene(page)
        if (old.judged, old.pins) == (new.judged, new.pins):
            return changed - {"scene"} | {"view"}
    if old and new and old.snapshots != new.snapshots:
        return changed | {"view"}
    return changed


def parts_of(fields: Collection[str]) -> list[Part]:
    return [part for part in PARTS if set(part) & set(fields) or (part is _SCENE and "view" in fields)]


def with_parts(work: Work, other: Work, parts: Collection[Part]) -> Work:
    names = (name for part in parts for name in part if name in Work._fields)
    return work._replace(**{name: getattr(other, name) for name in names})


class Merger:
    """Remembers what this window has read or written. Anything else in the file came from another window."""

    def __init__(self) -> None:
        self._known: set[bytes] = set()

    def remember(self, key: str, record: Record, parts: Collection[Part] = PARTS) -> None:
        self._known.update(_digest(key, record, part) for part in parts)

    def unknown_parts(self, key: str, record: Record) -> list[Part]:
        return [
            part for part in PARTS if _values(record, part) and _digest(key, record, part) not in self._known
        ]

    def merge(self, key: str, stored: Record, own: Record, changed: Collection[str]) -> tuple[Record, Record]:
        """Return the record to write, and the other window's work that this record replaces."""
        unknown = self.unknown_parts(key, stored)
        replaced: Record = {}
        merged = {name: value for name, value in own.items() if all(name not in part for part in PARTS)}
        for part in PARTS:
            theirs, mine = _values(stored, part), _values(own, part)
            if part not in unknown:
                keeps_mine = part in parts_of(changed) or not stored
            elif part in _COUNTS:
                keeps_mine = own.get(part[0], 0) >= stored[part[0]]
            else:
                keeps_mine = part[0] in changed
                if keeps_mine and part[0] in theirs and theirs[part[0]] != mine.get(part[0]):
                    replaced |= theirs
            merged |= mine if keeps_mine else theirs
            if keeps_mine:
                self.remember(key, own, [part])
        return merged, replaced


def _values(record: Record, part: Part) -> Record:
    return {name: record[name] for name in part if name in record}


def _digest(key: str, record: Record, part: Part) -> bytes:
    return hashlib.sha256(key.encode() + json_bytes(_values(record, part))).digest()
