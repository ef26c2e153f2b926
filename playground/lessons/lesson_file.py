"""A lesson to JSON and back. docs/teaching.md describes the format."""

from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field, ValidationError

from algorithms.core.interruption import checkpoint
from algorithms.core.settings import suggestion
from playground.files.documents import (
    MAX_VALUES,
    Encoded,
    Section,
    check_format,
    json_bytes,
    read_json,
    refusal,
    value_count,
)
from playground.files.former_defaults import LAST_FORMAT
from playground.files.scene_file import scene_bytes, scene_from_json
from playground.lessons.lesson import MAX_PAGES, Lesson, Line, Page, PageContent
from playground.limits import MAX_FILE_BYTES, MAX_POINTS, UserError
from playground.scene.scene import Scene
from playground.workbench.registry import workbench_of

FORMAT = 3
MAX_LESSON_POINTS = 5 * MAX_POINTS


class _PageSection(PageContent):
    scene: dict[str, Any]


class _LessonDocument(Section):
    format: int
    title: Line = ""
    personal: bool = False
    pages: Annotated[list[_PageSection], Field(max_length=MAX_PAGES)]


class _EncodedScene(NamedTuple):
    scene: Scene  # kept alive, so that no other object gets its id
    text: Encoded


class LessonEncoder:
    """Encodes a lesson as JSON.

    It caches the last lesson's scenes, so that they are not encoded again after every key press.
    """

    def __init__(self) -> None:
        self._scenes: dict[int, _EncodedScene] = {}

    def to_json(self, lesson: Lesson) -> dict[str, Any]:
        _check_size(list(lesson.pages))
        known = self._scenes
        self._scenes = scenes = {id(s): known.get(id(s)) or _encoded(s) for _, s in lesson.pages}
        pages = [{**content.model_dump(), "scene": scenes[id(scene)].text} for content, scene in lesson.pages]
        personal = {"personal": True} if lesson.personal else {}
        return {"format": FORMAT, "title": lesson.title, **personal, "pages": pages}

    def to_bytes(self, lesson: Lesson) -> bytes:
        """Encode the lesson. Raises UserError if the file would be too large to read back."""
        data = json_bytes(self.to_json(lesson))
        if len(data) > MAX_FILE_BYTES or value_count(data) > MAX_VALUES:
            raise UserError(f"A lesson holds at most {MAX_FILE_BYTES // 10**6} MB and {MAX_VALUES:,} values.")
        return data


def lesson_bytes(lesson: Lesson) -> bytes:
    return LessonEncoder().to_bytes(lesson)


def read_lesson(path: Path) -> Lesson:
    return lesson_from_json(read_json(path, "lesson", FORMAT), path.name)


def lesson_from_json(value: dict[str, Any], file_name: str) -> Lesson:
    check_format(value.get("format"), repr(file_name), "lesson", FORMAT)
    try:
        document = _LessonDocument.model_validate(value)
    except ValidationError as error:
        raise refusal(error, "lesson") from None
    pages: list[Page] = []
    for number, section in enumerate(document.pages, 1):
        checkpoint()
        try:
            scene = scene_from_json(section.scene, in_old_lesson=document.format <= LAST_FORMAT)
            scene = scene.with_snapshots(())  # a page's run is the one that Restart gives
            check_measures(section, scene)
        except UserError as error:
            raise UserError(f"Page {number} of {file_name!r} is broken. {error}") from None
        pages.append(
            Page(PageContent(**{name: getattr(section, name) for name in PageContent.model_fields}), scene)
        )
        _check_size(pages)
    return Lesson(document.title, tuple(pages), document.personal)


def check_measures(content: PageContent, scene: Scene) -> None:
    table = workbench_of(scene).measures(scene, scene.models[0].learner)
    known = [*(measure.key for measure in table), "setting"]
    for name in _measures(content):
        if name not in known:
            raise UserError(f"There is no measure {name!r}. {suggestion(name, known)}")


def _encoded(scene: Scene) -> _EncodedScene:
    return _EncodedScene(scene, Encoded(scene_bytes(scene).decode().rstrip()))


def _measures(content: PageContent) -> list[str]:
    named = [condition.measure for condition in content.challenge.conditions] if content.challenge else []
    return [*named, content.number.measure] if content.number and content.number.measure else named


def _check_size(pages: list[Page]) -> None:
    if sum(workbench_of(page.scene).size(page.scene) for page in pages) > MAX_LESSON_POINTS:
        raise UserError(f"A lesson holds at most {MAX_LESSON_POINTS:,} points over all its pages.")
