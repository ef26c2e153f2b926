"""Matching hand-ins to the students of a gradebook. Only ids are used, and never a similar name."""

from collections import defaultdict
from typing import NamedTuple

from playground.lessons.gradebook import Gradebook, Student
from playground.lessons.mark_sheet import MarkSheet
from playground.lessons.marking import Marked
from playground.lessons.submissions import id_in_file_name
from playground.wording import counted, number_text

LEFT_OUT = "-"  # a match that says that a hand-in belongs to no student


class Matching(NamedTuple):
    marks: dict[str, float]  # by the site's id, on the gradebook's scale
    unmatched: list[tuple[Marked, str]]  # each with the reason
    sentences: list[str]  # what the lecturer should know before uploading


def match(sheet: MarkSheet, gradebook: Gradebook) -> Matching:
    by_student: defaultdict[Student, list[Marked]] = defaultdict(list)
    unmatched: list[tuple[Marked, str]] = []
    for row in sheet.rows:
        if not row.pages:
            unmatched.append((row, "it could not be marked"))
        elif sheet.scores.matches.get(row.key) == LEFT_OUT:
            continue
        elif isinstance(found := _student_of(row, sheet, gradebook), str):
            unmatched.append((row, found))
        else:
            by_student[found].append(row)

    scale = gradebook.maximum / sheet.out_of if gradebook.maximum and sheet.out_of else 1.0
    marks, unread = {}, 0
    for student, rows in by_student.items():
        rows = [row for row in rows if sheet.scores.matches.get(row.key) == student.id] or rows
        if len({row.key for row in rows}) > 1:
            unmatched += [(row, f"{student.name} has {len(rows)} different hand-ins") for row in rows]
        elif student.id in gradebook.not_assigned:
            unmatched.append((rows[0], f"{student.name} is excused, or does not have this assignment"))
        else:
            marks[student.id] = scale * sheet.total(rows[0])
            unread += sum(sheet.is_unread(rows[0], at) for at in range(len(rows[0].pages)))

    filled = f"{len(marks):,} of {counted(len(gradebook.students), 'student')}"
    sentences = [f"{gradebook.site}, column {gradebook.column!r}: {filled} got a mark."]
    if scale != 1:
        worths = number_text(sheet.out_of), number_text(scale * sheet.out_of)
        sentences.append("The marks are scaled from the lesson's {} to the column's {}.".format(*worths))
    if unread:
        sentences.append(f"Still to be read, and so far counted as 0: {counted(unread, 'written answer')}.")
    return Matching(marks, unmatched, sentences)


def _student_of(row: Marked, sheet: MarkSheet, gradebook: Gradebook) -> Student | str:
    """The student, or the reason why there is none. The site's id comes before one that a student typed."""
    if chosen := gradebook.students.get(sheet.scores.matches.get(row.key, "")):
        return chosen
    if (named := id_in_file_name(row.file)) is not None and named[0] == gradebook.site:
        return gradebook.students.get(named[1]) or f"the sheet has no student with the id {named[1]}"
    if row.student_id:
        return gradebook.student_with(row.student_id) or f"{row.student_id!r} is not the id of one student"
    return "it has no id"
