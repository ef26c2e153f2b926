"""The lessons that come with the program. Their files are named NN-key.lesson, in teaching order."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from algorithms.core.settings import suggestion
from playground.lessons import LESSON_SUFFIX
from playground.lessons.faults import lesson_fault
from playground.lessons.lesson import Lesson
from playground.lessons.lesson_file import read_lesson
from playground.limits import UserError
from playground.resources import ASSETS

CHAPTERS = {  # by the number of its first lesson
    1: "First classifiers",
    5: "Margins and probabilities",
    9: "Regression and generalisation",
    12: "Descent and neural networks",
    15: "Trees, clusters and beliefs",
    19: "Decisions and rewards",
    26: "Images",
    30: "Sequences",
    34: "Recommenders",
    36: "Whole tables",
    38: "Further learners",
    43: "Functions and derivatives",
    46: "Coding exercises",
    51: "Your own features and losses",
    53: "States and codes",
    56: "More on fitting and judging",
    61: "Problem sets",
    80: "Ordered classes",
}


class BuiltIn(NamedTuple):
    key: str
    title: str
    path: Path
    workbench: str  # of its first page
    pages: int
    searched_text: str  # its titles and texts, in lower case

    @property
    def number(self) -> int:
        return int(self.path.stem.partition("-")[0])

    @property
    def picture(self) -> Path:
        return ASSETS / "lesson-pictures" / f"{self.key}.png"

    @property
    def chapter(self) -> str:
        return CHAPTERS[max(first for first in CHAPTERS if first <= self.number)]


@cache
def built_in_lessons() -> list[BuiltIn]:
    paths = sorted((ASSETS / "lessons").iterdir())
    return [_built_in(path) for path in paths if path.suffix == LESSON_SUFFIX]


def _built_in(path: Path) -> BuiltIn:
    """Read only what a list of lessons needs, which is much quicker than building the scenes."""
    stored, key = json.loads(path.read_bytes()), path.stem.partition("-")[2]
    title, pages = stored["title"], stored["pages"]
    texts = [key, title, *(page.get(part, "") for page in pages for part in ("title", "text"))]
    workbench = pages[0]["scene"].get("workbench", "points")
    return BuiltIn(key, title, path, workbench, len(pages), " ".join(texts).casefold())


def find_lesson(name: str) -> Lesson:
    """A lesson that can be played, by its key, its number or the path of its file."""
    known = {lesson.key: lesson.path for lesson in built_in_lessons()}
    numbered = {str(lesson.number): lesson.path for lesson in built_in_lessons()}
    path = Path(name) if name.lower().endswith(LESSON_SUFFIX) else (known | numbered).get(name)
    if path is None:
        raise UserError(f"There is no lesson {name!r}. {suggestion(name, list(known))}")
    lesson = read_lesson(path)
    if fault := lesson_fault(lesson):
        raise UserError(f"{path.name!r} cannot be played. {fault}")
    return lesson
