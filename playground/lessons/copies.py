"""The lesson as one student gets it: without its answers, and with data of their own."""

import hashlib
import re
import unicodedata
from collections.abc import Mapping
from difflib import SequenceMatcher

from playground.lessons.lesson import Lesson, Page, PageContent
from playground.lessons.markup import picture_names
from playground.workbench.registry import workbench_of

ALIKE = 0.8  # the fraction of letters that two spellings of one name must share
_WITHHELD: dict[str, dict[str, object]] = {
    "prediction": {"answer": None, "explanation": ""},
    "number": {"answer": None, "measure": "", "explanation": "", "withheld": True},
    "formula": {"answer": "", "explanation": "", "withheld": True},
    "writing": {"guide": ""},
    "challenge": {"success": ""},
}


def students_copy(lesson: Lesson) -> Lesson:
    return lesson._replace(
        pages=tuple(Page(_without_answers(content), scene) for content, scene in lesson.pages)
    )


def lacks_answers(lesson: Lesson) -> bool:
    contents = [page.content for page in lesson.pages]
    return any(
        each.prediction and each.has_options and each.prediction.answer is None for each in contents
    ) or any(part and part.withheld for each in contents for part in (each.number, each.formula))


def for_student(lesson: Lesson, name: str) -> Lesson:
    """Return the lesson with this student's own data. The same name always gives the same data."""
    if not lesson.personal:
        return lesson
    seed = int.from_bytes(hashlib.sha256(plain_name(name).encode(errors="replace")).digest()[:4]) >> 1
    pages = (
        Page(content, workbench_of(scene).homework.reseeded(scene, seed)) for content, scene in lesson.pages
    )
    return lesson._replace(pages=tuple(pages))


def plain_name(name: str) -> str:
    """Normalise a name, so that capitals, spaces and the encoding of accents do not matter."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def name_words(name: str) -> tuple[str, ...]:
    """Return a name's words in alphabetical order, without accents, punctuation or invisible characters."""
    letters = unicodedata.normalize("NFKD", plain_name(name))
    bare = "".join(letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Cf", "Cc"))
    return tuple(sorted(re.findall(r"\w+", bare)))


def are_alike(name: str, other: str) -> bool:
    """Whether two names may be one student's: they differ by a typing mistake, or one leaves out a word."""
    shorter, longer = sorted((name_words(name), name_words(other)), key=len)
    if shorter and set(shorter) <= set(longer):
        return True
    spellings = ((" ".join(shorter), " ".join(longer)), (plain_name(name), plain_name(other)))
    return any(SequenceMatcher(None, *pair).ratio() >= ALIKE for pair in spellings)


def with_pictures(content: PageContent, pictures: Mapping[str, str]) -> PageContent:
    """The page with those of these pictures that its texts show, and no others."""
    used = dict.fromkeys(name for text in content.texts for name in picture_names(text))
    return content.model_copy(
        update={"pictures": {name: pictures[name] for name in used if name in pictures}}
    )


def _without_answers(content: PageContent) -> PageContent:
    parts = {name: getattr(content, name) for name in _WITHHELD}
    bare = {name: part.model_copy(update=_WITHHELD[name]) for name, part in parts.items() if part is not None}
    return with_pictures(content.model_copy(update={**bare, "notes": ""}), content.pictures)
