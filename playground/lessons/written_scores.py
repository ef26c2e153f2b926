"""What a lecturer adds to the automatic marks, and the file that keeps it beside the hand-ins.

A score's key depends only on the hand-in: the student, the page that holds the answer, and the text. So a
later edit of the lesson cannot lose a score or move it. docs/homework.md describes the format.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field, ValidationError

from playground.files.documents import Section, json_bytes, read_json, refusal
from playground.lessons.copies import plain_name
from playground.lessons.hand_in import HandIn
from playground.lessons.revisions import digest

SCORES_FILE = "written-scores.json"  # in the folder of hand-ins, so that it moves with them
FORMAT = 2
Share = Annotated[float, Field(ge=0, le=1)]  # of the answer's worth, which may yet change


class WrittenAnswer(NamedTuple):
    key: str
    title_keys: tuple[str, ...]  # those that format 1 may have used for it


class WrittenScores(Section):
    format: int = FORMAT
    shares: dict[str, Share | None] = Field(default_factory=dict)  # None for a score that was taken back
    by_title: dict[str, Share] = Field(default_factory=dict)  # from format 1, whose keys cannot be read back
    overrides: dict[str, Share | None] = Field(default_factory=dict)  # of a whole page's mark
    comments: dict[str, str] = Field(default_factory=dict)  # on a page, for the student
    matches: dict[str, str] = Field(default_factory=dict)  # a hand-in's student, as an id in the gradebook


def written_answer(
    hand_in: HandIn, place: int, text: str, lesson_title: str, page_title: str
) -> WrittenAnswer:
    """The answer on this page of the hand-in. The titles are those in the lecturer's copy."""
    student = plain_name(hand_in.name)
    questions = [*(hand_in.questions or ()), *[""] * len(hand_in.pages)]
    # The page is not identified by its position, which changes if the lesson gains a page and the student
    # hands in again.
    page = questions[place], questions[:place].count(questions[place])
    # Also try the titles that the student saw, to find a score given before the lecturer corrected a title.
    page_titles = dict.fromkeys([page_title, *(hand_in.titles or [])[place : place + 1]])
    lesson_titles = dict.fromkeys([lesson_title, hand_in.lesson])
    return WrittenAnswer(
        digest([plain_name(hand_in.lesson), student, page, text]),
        tuple(digest([lesson, student, title, text]) for lesson in lesson_titles for title in page_titles),
    )


def scores_path(source: Path) -> Path:
    """It is inside a folder of hand-ins, or beside a zip file of them."""
    return source.with_name(f"{source.stem}.{SCORES_FILE}") if source.is_file() else source / SCORES_FILE


def read_written_scores(source: Path) -> WrittenScores:
    if not (path := scores_path(source)).is_file():
        return WrittenScores()
    value = read_json(path, "scores", FORMAT)
    if value["format"] == 1 and "shares" in value:
        value = {"by_title" if name == "shares" else name: item for name, item in value.items()}
    try:
        return WrittenScores.model_validate(value | {"format": FORMAT})
    except ValidationError as error:
        raise refusal(error, f"file {SCORES_FILE}") from None


def written_scores_bytes(
    source: Path,
    changes: Mapping[str, float | None],
    migrated: Mapping[str, float],
    **others: Mapping[str, Any],
) -> bytes:
    """Apply these changes to the file's current contents, since someone else may be scoring other answers.

    `others` holds changes to the overrides, the comments or the matches.
    """
    stored = read_written_scores(source).model_dump()
    stored["shares"] = {**migrated, **stored["shares"], **changes}
    for name, values in others.items():
        stored[name] |= values
    return json_bytes(stored)
