"""A web page for each student, with their marks, the lecturer's comments and pictures of their own work."""

import html
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from playground.files.atomic import make_folder, write_atomically
from playground.files.scene_file import scene_to_json
from playground.lessons.copies import as_solved, for_student
from playground.lessons.formula_answers import answer_latex
from playground.lessons.hand_in import read_hand_in
from playground.lessons.handout import printed_questions
from playground.lessons.judging import right_number
from playground.lessons.lesson import Page, PageContent
from playground.lessons.mark_sheet import MarkSheet
from playground.lessons.marking import Marked
from playground.lessons.page_figure import page_figure
from playground.lessons.revisions import digest
from playground.lessons.work import Work
from playground.limits import UserError
from playground.render.figure import Style
from playground.render.qt.files import figure_image
from playground.render.qt.surface import MEASURER
from playground.render.theme import LIGHT
from playground.time_limit import TooLong
from playground.ui.lessons.pictures import data_address
from playground.ui.lessons.rich_text import label_html, web_html
from playground.wording import number_text

WIDTH = 720
PICTURE = Style((960, 540))
STYLE = f"""body {{ max-width: {WIDTH}px; margin: 2em auto; padding: 0 1em;
font: 16px/1.5 system-ui, sans-serif; color: {LIGHT.ink}; background: white }}
img {{ max-width: 100%; height: auto; vertical-align: middle }}
h2 {{ margin-top: 2em }} h3 {{ margin-bottom: 0 }} .typed, pre {{ white-space: pre-wrap; margin-top: 0 }}"""


class Feedback:
    """Marking's remarks are left out. So are the right answers, unless the lecturer asks for them."""

    def __init__(self, sheet: MarkSheet, with_answers: bool) -> None:
        self._sheet, self._with_answers = sheet, with_answers
        self._lesson = as_solved(sheet.lesson)
        self._made: dict[object, str] = {}  # questions, and pictures of scenes that several students have

    def write(self, folder: Path, report: Callable[[float], object]) -> int:
        """Write a file for each hand-in that was marked, and return how many."""
        make_folder(folder)
        rows, names = [row for row in self._sheet.rows if row.pages], set[str]()
        for at, row in enumerate(rows):
            report(at / len(rows))
            stem = re.sub(r"[^\w -]+", "_", re.sub(r"(?i)\.handin(\.\w+)?$", "", row.file)).strip()[:80]
            name = stem if stem and stem.casefold() not in names else f"{stem} {at + 1}"
            names.add(name.casefold())
            write_atomically(folder / f"{name}.html", "\n".join(self._page(row)).encode("utf-8", "replace"))
        return len(rows)

    def _page(self, row: Marked) -> Iterator[str]:
        sheet, hand_in = self._sheet, read_hand_in(row.path)
        title, lesson = html.escape(sheet.lesson.title), for_student(self._lesson, hand_in.name)
        yield '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        yield f"<title>{title}</title><style>{STYLE}</style><h1>{title}</h1>"
        yield f"<p>{html.escape(row.name)}: <b>{_out_of(sheet.total(row), sheet.out_of)}</b></p>"
        for at, (page, place) in enumerate(zip(lesson.pages, hand_in.places(sheet.lesson), strict=True)):
            content, comment, work = page.content, sheet.comment(row, at), Work()
            if not (content.out_of or comment):
                continue
            has_scene = content.is_judged or content.coding is not None
            with suppress(UserError):  # a damaged page has scored nothing
                work = work if place is None else hand_in.work(place, content, has_scene)
            mark = f": {_out_of(sheet.score(row, at), content.out_of)}" if content.out_of else ""
            yield f"<h2>{at + 1}. {html.escape(content.title)}{mark}</h2>"
            yield self._once((at, hand_in.name if lesson.personal else ""), self._questions, page)
            yield "<h3>Your answer</h3>"
            yield from list(_answers(content, work)) or ([] if work.scene else ["<p>You gave none.</p>"])
            if work.scene is not None and content.shows_canvas:
                yield self._once((at, digest(scene_to_json(work.scene))), _picture, Page(content, work.scene))
            if sheet.is_unread(row, at):
                yield "<p>Your written answer has not been marked yet.</p>"
            if comment:
                yield f"<h3>Comment</h3>{_typed(comment)}"

    def _once(self, key: object, make: Callable[[Page], str], page: Page) -> str:
        if key not in self._made:
            if len(self._made) > 200:
                self._made.clear()
            self._made[key] = make(page)
        return self._made[key]

    def _questions(self, page: Page) -> str:
        right = None
        with suppress(TooLong, ValueError):
            right = right_number(page) if self._with_answers else None
        return web_html(
            printed_questions(page.content, self._with_answers, right, room=False), page.content.pictures
        )


def _answers(content: PageContent, work: Work) -> Iterator[str]:
    if work.choice is not None and work.choice < len(content.options):
        yield f"<p>{label_html(content.options[work.choice], LIGHT, 2)}</p>"
    if work.number is not None:
        yield _typed(work.number_as_typed or number_text(work.number, 10))
    if content.formula is not None and work.formula.strip():
        latex = answer_latex(content.formula, work.formula)
        yield _typed(work.formula) + (f"<p>{label_html(f'${latex}$', LIGHT, 2)}</p>" if latex else "")
    if work.text.strip():
        yield _typed(work.text)
    for entry in work.scene.models if work.scene is not None else ():
        if (code := entry.learner.user_code) is not None:
            yield f"<pre>{html.escape(code.text)}</pre>"


def _picture(page: Page) -> str:
    """It leaves the page's study out, which could take long for a whole class."""
    page = page._replace(content=page.content.model_copy(update={"study": None, "paused": False}))
    try:
        image = figure_image(page_figure(page, False, PICTURE, LIGHT, MEASURER))
    except ValueError:  # one student's broken code must not stop the feedback for the others
        return "<p>There is no picture, because your model could not be trained.</p>"
    return f'<p><img src="{data_address(image)}" alt="Your scene, with your model after training"></p>'


def _typed(text: str) -> str:
    return f'<p class="typed">{html.escape(text)}</p>'


def _out_of(score: float, worth: float) -> str:
    return f"{number_text(round(score, 3))} of {number_text(worth)}"
