"""Finding a page again after its lesson has been revised."""

import hashlib
import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from playground.lessons.lesson import PageContent

_ASKED: dict[str, Any] = {
    "prediction": {"question", "options"},
    "number": {"question"},
    "formula": {"question", "variables"},
    "writing": {"question"},
    "coding": {"task"},
    "challenge": {"conditions", "points", "sealed"},
}


class Likeness(NamedTuple):
    """The details that identify a page across revisions of its lesson."""

    title: str
    questions: str | None = None  # a digest; "" if it asks nothing, and None if it was not stored


def asked(content: PageContent) -> dict[str, Any]:
    """Return the page's questions without answers or explanations. A student's copy gives the same result."""
    return content.model_dump(include=_ASKED, exclude_defaults=True)


def likeness(content: PageContent) -> Likeness:
    questions = asked(content)
    questions.get("prediction", {}).get("options", []).sort()
    return Likeness(content.title, digest(questions)[:12] if content.parts else "")


def paired(
    pages: Sequence[Likeness], earlier: Sequence[Likeness], fits: Callable[[int, int], bool] = lambda *_: True
) -> list[int | None]:
    """For each page, return the index of its earlier version, or None. The closest matches come first."""
    rules: tuple[Callable[[Likeness, Likeness], bool], ...] = (
        lambda page, old: page == old,
        lambda page, old: bool(page.questions) and page.questions == old.questions,
        lambda page, old: page.title == old.title,
    )
    places: dict[int, int] = {}
    for alike in rules:
        for at, page in enumerate(pages):
            for place, old in enumerate(earlier):
                if at not in places and alike(page, old) and place not in places.values() and fits(at, place):
                    places[at] = place
    return [places.get(at) for at in range(len(pages))]


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]
