"""The lesson as one student gets it: without its answers, and with data of their own."""

import ast
import hashlib
import re
import unicodedata
from collections.abc import Mapping
from difflib import SequenceMatcher

from playground.lessons.code_cases import packed_cases, solution_text, starter_text
from playground.lessons.lesson import CodingTask, Lesson, Page, PageContent
from playground.lessons.markup import picture_names
from playground.limits import UserError
from playground.sandbox.rule_text import functions_in
from playground.sandbox.user_code import code_of
from playground.workbench.model_edits import set_code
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
    """This runs the solutions of any coding tasks, so call it on a worker. Raises UserError if one fails."""
    pages = []
    for number, page in enumerate(without_solutions_on_canvas(lesson).pages, 1):
        try:
            content, scene = _with_task_withheld(page)
        except UserError as error:
            raise UserError(f"The coding task on page {number} cannot be checked. {error}") from None
        pages.append(Page(_without_answers(content), scene))
    return lesson._replace(pages=tuple(pages))


def without_solutions_on_canvas(lesson: Lesson) -> Lesson:
    """The author may have left a task's solution, or a draft of it, in the scene of any page."""
    tasks = [page for page in lesson.pages if page.content.coding is not None]
    drafts = {(code_of(entry.learner) or "").strip() for page in tasks for entry in page.scene.models}
    solved: set[str] = set()
    for page in tasks:
        solved |= _functions(solution_text(page)) - _functions(starter_text(page))
    pages = []
    for content, scene in lesson.pages:
        for at, entry in enumerate(scene.models):
            if (code := code_of(entry.learner)) and (code.strip() in drafts or _functions(code) & solved):
                scene = set_code(scene, at, None)
        pages.append(Page(content, scene))
    return lesson._replace(pages=tuple(pages))


def as_solved(lesson: Lesson) -> Lesson:
    """The scenes as a student with right code has them. A measure that a page asks for is read from these."""
    pages = (
        Page(content, set_code(scene, 0, content.coding.solution))
        if content.coding is not None and content.coding.solution
        else Page(content, scene)
        for content, scene in without_solutions_on_canvas(lesson).pages
    )
    return lesson._replace(pages=tuple(pages))


def lacks_answers(lesson: Lesson) -> bool:
    contents = [page.content for page in lesson.pages]
    if any(each.coding and each.coding.withheld for each in contents):
        return True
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


def _functions(text: str) -> set[str]:
    """The functions in some code, in a form that ignores comments, docstrings and layout."""
    return {
        name + "".join(ast.dump(line) for line in function.body[1 if ast.get_docstring(function) else 0 :])
        for name, function in functions_in(text).items()
    }


def _with_task_withheld(page: Page) -> Page:
    (content, scene), task = page, page.content.coding
    if task is None or task.withheld:
        return Page(content, scene)
    withheld = CodingTask(
        task=task.task,
        starter=starter_text(page),
        withheld=True,
        cases=packed_cases(page),
        has_own_solution=not task.follows_built_in_rule,
    )
    return Page(content.model_copy(update={"coding": withheld}), scene)


def _without_answers(content: PageContent) -> PageContent:
    parts = {name: getattr(content, name) for name in _WITHHELD}
    bare = {name: part.model_copy(update=_WITHHELD[name]) for name, part in parts.items() if part is not None}
    return with_pictures(content.model_copy(update={**bare, "notes": ""}), content.pictures)
