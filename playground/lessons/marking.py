"""Marking a class's hand-ins by the lecturer's own copy of the lesson. No stored verdict is trusted."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from algorithms.core.interruption import checkpoint
from playground.files.documents import one_line
from playground.lessons import judging
from playground.lessons.copies import as_solved, for_student, lacks_answers, plain_name
from playground.lessons.formula_answers import judge_formula
from playground.lessons.hand_in import HandIn, read_hand_in
from playground.lessons.lesson import Lesson, Page
from playground.lessons.revisions import digest
from playground.lessons.rules import objections
from playground.lessons.submissions import Submissions, id_in_file_name
from playground.lessons.verdicts import CodeMarker, NumberMarker, Verdict, challenge_verdict
from playground.lessons.work import Work
from playground.lessons.written_scores import WrittenAnswer, written_answer
from playground.limits import UserError
from playground.time_limit import time_limit

JOINER = "\u200c"  # it does not print, but Persian names are spelt with it


class PageMark(NamedTuple):
    score: float = 0.0  # without the written answer's
    written: WrittenAnswer | None = None  # if there is an answer to read
    remark: str = ""


class Marked(NamedTuple):
    """The marks for one hand-in. It holds nothing large, so that a class of any size fits in memory."""

    path: Path
    file: str  # the path within the folder, fit to print
    name: str = ""
    pages: tuple[PageMark, ...] = ()  # none if it could not be marked
    remark: str = ""
    student_id: str = ""  # as the student typed it
    key: str = ""  # what the lecturer adds to a hand-in is stored under this
    page_keys: tuple[str, ...] = ()  # and to a page, under these. They outlast a revision of the lesson.


class Marker:
    def __init__(self, lesson: Lesson, source: Path) -> None:
        if lacks_answers(lesson):
            raise UserError("This is a student's copy, without the answers. Mark with your own copy.")
        self._lesson, self.submissions = lesson, Submissions(source)
        self._verdicts: dict[str, Verdict] = {}  # many students arrive at the same scene
        self._numbers: dict[tuple[int, str], NumberMarker] = {}
        self._code = [CodeMarker(page) for page in lesson.pages]

    def __iter__(self) -> Iterator[Marked]:
        for file, path in self.submissions.files:
            checkpoint()
            try:
                yield self._mark(path, file, read_hand_in(path))
            except Exception as error:  # one bad file must not stop the others from being marked
                yield Marked(path, file, remark=_sentence(error))

    def _mark(self, path: Path, file: str, hand_in: HandIn) -> Marked:
        name = JOINER.join(map(one_line, hand_in.name.split(JOINER))).strip()
        if not hand_in.is_for(self._lesson):
            return Marked(path, file, name, remark=f"It is for another lesson, {one_line(hand_in.lesson)!r}.")
        lesson, places = for_student(self._lesson, hand_in.name), hand_in.places(self._lesson)
        remarks = [] if name else ["It has no name."]
        if len(hand_in.pages) > len(places) or (hand_in.titles and places != list(range(len(hand_in.pages)))):
            remarks.append("It is for another version of the lesson, with other pages.")
        marks = (
            PageMark() if place is None else self._mark_page(at, page, hand_in, place)
            for at, (page, place) in enumerate(zip(lesson.pages, places, strict=True))
        )
        key = digest([hand_in.name, hand_in.student_id, hand_in.pages, id_in_file_name(file)])
        page_keys = tuple(
            digest([key, page.content.title if place is None else place])
            for page, place in zip(lesson.pages, places, strict=True)
        )
        student_id = one_line(hand_in.student_id).strip()
        return Marked(path, file, name, tuple(marks), " ".join(remarks), student_id, key, page_keys)

    def _mark_page(self, at: int, page: Page, hand_in: HandIn, place: int) -> PageMark:
        content, student, value = page.content, plain_name(hand_in.name), hand_in.pages[place]
        if value is None or not content.out_of:
            return PageMark()
        try:
            with time_limit(judging.MARKING_SECONDS):  # reading a trained model takes a step of its run
                work = hand_in.work(
                    place, content, with_scene=content.is_judged or content.coding is not None
                )
        except UserError as error:
            return PageMark(remark=_reason(error))
        whose, right = student if self._lesson.personal else "", 0.0
        remarks = []
        if hand_in.has_other_questions(place, content):
            remarks.append("it was answered in another version")
        if content.prediction is not None and content.has_options:
            right += work.choice == content.prediction.answer
        if content.number is not None and work.number is not None:
            if (at, whose) not in self._numbers:
                lesson = as_solved(for_student(self._lesson, hand_in.name))
                self._numbers[at, whose] = NumberMarker(lesson.pages[at])
            is_right, remark = self._numbers[at, whose].verdict(work)
            right += is_right
            remarks.append(remark)
        if content.formula is not None and work.formula.strip():
            is_right, remark = judge_formula(content.formula, work.formula)
            right += is_right
            remarks.append(one_line(remark))
        if content.coding is not None:
            share, remark = self._code[at].mark(work)
            right += share
            remarks.append(remark)
        if content.challenge is not None and work.scene is not None:
            if broken := objections(page, work.scene, work.model):
                return PageMark(remark="; ".join(filter(None, [*remarks, *(each.remark for each in broken)])))
            scene = {field: item for field, item in value["scene"].items() if field not in ("view", "pins")}
            if (key := digest([at, whose, work.model, work.solved, scene])) not in self._verdicts:
                self._verdicts[key] = _verdict(page, work)
            solved, trouble = self._verdicts[key]
            right += solved
            remarks.append(trouble)
            if work.commits > 1:
                remarks.append(f"the test data was opened {work.commits} times")
        written = None
        if content.writing is not None and work.text.strip():
            written = written_answer(hand_in, place, work.text, self._lesson.title, content.title)
        return PageMark(right * content.out_of / content.parts, written, "; ".join(filter(None, remarks)))


def _verdict(page: Page, work: Work) -> Verdict:
    try:
        return challenge_verdict(page, work)
    except Exception as error:
        return Verdict(False, _reason(error))


def _sentence(error: Exception) -> str:
    is_worded = isinstance(error, ValueError | OSError)
    return one_line(str(error)[:400] if is_worded else f"It cannot be marked ({type(error).__name__}).")


def _reason(error: Exception) -> str:
    """Describe an error as a clause that can follow "Page 3: "."""
    sentence = _sentence(error).rstrip(".")
    return sentence[:1].lower() + sentence[1:]
