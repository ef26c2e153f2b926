"""The file that a student hands in. docs/homework.md describes the format."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import ConfigDict, Field, ValidationError

from playground.files.documents import Section, check_format, json_bytes, read_json, refusal
from playground.lessons import HAND_IN_SUFFIX, LESSON_SUFFIX
from playground.lessons.copies import plain_name
from playground.lessons.faults import lesson_fault
from playground.lessons.lesson import MAX_PAGES, Lesson, Line, PageContent
from playground.lessons.lesson_file import LessonEncoder, lesson_from_json
from playground.lessons.library import built_in_lessons, find_lesson
from playground.lessons.revisions import Likeness, likeness, paired
from playground.lessons.work import Work, work_from_json, work_to_json
from playground.limits import UserError

FORMAT = 2
MAX_HAND_IN_BYTES = 30_000_000
MAX_BYTES_WITH_LESSON = 5_000_000
T = TypeVar("T")


class HandIn(Section):
    """A hand-in file.

    Its pages stay as JSON until they are needed, so that one damaged page does not stop the others from being
    read.
    """

    model_config = ConfigDict(extra="ignore")

    lesson: Line
    name: Line
    student_id: Line = ""
    pages: Annotated[list[Any], Field(max_length=MAX_PAGES)]
    # One entry for each page. If the lesson has been revised, these identify the page and the chosen option.
    titles: list[Line] | None = None
    questions: list[Line] | None = None
    options: list[list[Line]] | None = None
    lesson_file: dict[str, Any] | None = None  # so that it opens anywhere; marking never reads it

    def is_for(self, lesson: Lesson) -> bool:
        return plain_name(self.lesson) == plain_name(lesson.title)

    def places(self, lesson: Lesson) -> list[int | None]:
        """For each of the lesson's pages, which page of the hand-in holds the work on it."""
        wanted, count = [likeness(page.content) for page in lesson.pages], len(self.pages)
        if self.titles is None or len(self.titles) != count:
            return [at if at < count else None for at in range(len(wanted))]
        places = paired(
            wanted, [Likeness(title, _at(self.questions, at)) for at, title in enumerate(self.titles)]
        )
        rewritten = set(range(count)) - set(places) if count == len(wanted) else set()
        return [at if place is None and at in rewritten else place for at, place in enumerate(places)]

    def work(self, place: int, content: PageContent, with_scene: bool = True) -> Work:
        """Read the hand-in's page `place` as work on `content`, whose options may have been reordered."""
        work = work_from_json(self.pages[place], with_scene)
        seen, options = _at(self.options, place) or [], content.options
        if work.choice is None or seen == options or work.choice >= len(seen):
            return work
        if seen[work.choice] in options:
            return work._replace(choice=options.index(seen[work.choice]))
        is_reworded = work.choice < len(options) and options[work.choice] not in seen
        return work if is_reworded else work._replace(choice=None)

    def has_other_questions(self, place: int, content: PageContent) -> bool:
        return _at(self.questions, place) not in (None, likeness(content).questions)


def _at(items: list[T] | None, place: int) -> T | None:
    return items[place] if items is not None and place < len(items) else None


def hand_in_bytes(lesson: Lesson, name: str, work: Sequence[Work], student_id: str = "") -> bytes:
    """Encode a hand-in. `lesson` is the lesson as in its file, without this student's own data."""
    document = {
        "format": FORMAT,
        "lesson": lesson.title,
        "name": name,
        **({"student_id": student_id} if student_id else {}),
        "pages": [work_to_json(each._replace(seen=False)) or None for each in work],
        "titles": [page.content.title for page in lesson.pages],
        "questions": [likeness(page.content).questions for page in lesson.pages],
        "options": [page.content.options for page in lesson.pages],
    }
    data = json_bytes(document)
    if len(data) > MAX_HAND_IN_BYTES:
        raise UserError(
            f"A hand-in holds at most {MAX_HAND_IN_BYTES // 10**6} MB. Reset a page with much data."
        )
    whole = json_bytes(document | {"lesson_file": LessonEncoder().to_json(lesson)})
    return whole if len(whole) <= MAX_BYTES_WITH_LESSON else data


def read_hand_in(path: Path) -> HandIn:
    if path.exists() and not path.is_file():  # reading a pipe or a device would never end
        raise UserError(f"{path.name!r} is not an ordinary file.")
    try:
        value = read_json(path, "hand-in", sys.maxsize, MAX_HAND_IN_BYTES)
        if "lesson" not in value and ("title" in value or "models" in value):
            kind = "lesson" if "title" in value else "scene"
            raise UserError(f"{path.name!r} is a {kind}, not a hand-in. Lessons > Hand In makes one.")
        check_format(value["format"], repr(path.name), "hand-in", FORMAT)
        return HandIn.model_validate(value)
    except ValidationError as error:
        raise refusal(error, "hand-in") from None


def find_work(name: str) -> tuple[Lesson, HandIn | None]:
    """Open a lesson or a hand-in. `name` is anything that `find_lesson` accepts, or a hand-in's path."""
    if not name.lower().endswith(HAND_IN_SUFFIX):
        return find_lesson(name), None
    hand_in = read_hand_in(Path(name))
    return _lesson_of(hand_in, Path(name)), hand_in


def _lesson_of(hand_in: HandIn, path: Path) -> Lesson:
    """The lesson in which a hand-in is opened: its own copy, a file beside it, or a built-in one."""
    if hand_in.lesson_file is not None:
        lesson = lesson_from_json(hand_in.lesson_file, path.name)
        if fault := lesson_fault(lesson):
            raise UserError(f"The lesson in {path.name!r} cannot be played. {fault}")
        return lesson
    built_in = [
        each.path for each in built_in_lessons() if plain_name(each.title) == plain_name(hand_in.lesson)
    ]
    for candidate in [*sorted(path.parent.glob(f"*{LESSON_SUFFIX}")), *built_in]:
        with suppress(UserError):
            if candidate.is_file() and hand_in.is_for(lesson := find_lesson(str(candidate))):
                return lesson
    raise UserError(
        f"{path.name!r} is work on {hand_in.lesson!r}. Put that lesson's file in the same folder."
    )
