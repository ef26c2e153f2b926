"""The command that marks a class's hand-ins."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from playground.files.atomic import write_atomically
from playground.files.documents import json_bytes, one_line
from playground.lessons import HAND_IN_SUFFIX, gradescope
from playground.lessons.gradebook import Gradebook
from playground.lessons.lesson import Lesson
from playground.lessons.library import find_lesson
from playground.lessons.mark_sheet import MarkSheet, passed_over
from playground.lessons.marking import Marker
from playground.lessons.matching import match
from playground.lessons.submissions import NoHandIns
from playground.lessons.written_scores import (
    WrittenScores,
    read_written_scores,
    scores_path,
    written_scores_bytes,
)
from playground.limits import UserError
from playground.wording import counted

NEEDS = {"gradebook": "csv", "column": "gradebook", "match": "gradebook", "answers": "feedback"}


def run(arguments: Namespace) -> int:
    _check(arguments)  # before the slow marking
    lesson, source, out = find_lesson(arguments.lesson), arguments.source, arguments.csv
    if arguments.gradescope is not None:
        return _mark_for_gradescope(lesson, source, arguments.gradescope)
    gradebook = arguments.gradebook and Gradebook(arguments.gradebook, lesson.title, arguments.column)
    marker = Marker(lesson, source)
    sheet = MarkSheet(lesson, read_written_scores(source))
    for row in marker:
        sheet.add(row)
        if sys.stderr.isatty():
            print(f"Marked {len(sheet.rows)} of {len(marker.submissions.files)}", end="\r", file=sys.stderr)
    lines = list(_report(sheet, marker.submissions.other_files))
    try:
        matches = dict(_chosen_match(text, sheet, gradebook) for text in arguments.match)
        sheet.scores.matches.update(matches)
        if sheet.migrated or matches:
            with suppress(UserError):  # in a folder that cannot be written, they hold for this run only
                write_atomically(
                    scores_path(source), written_scores_bytes(source, {}, sheet.migrated, matches=matches)
                )
        if gradebook is not None:
            matching = match(sheet, gradebook)
            write_atomically(out, gradebook.filled(matching.marks))
            lines += ["", *matching.sentences]
            if matching.unmatched:
                lines.append("These are not in the sheet. To match one, add --match FILE=ID:")
                lines += [f"  {row.file}: {reason}." for row, reason in matching.unmatched]
        elif out is not None:
            write_atomically(out, sheet.csv_bytes())
        if arguments.feedback is not None:
            lines.append(f"\nWrote {counted(_write_feedback(sheet, arguments), 'feedback file')}.")
    finally:
        print("\n".join(lines))
    return 0


def _check(arguments: Namespace) -> None:
    for option, needed in NEEDS.items():
        if getattr(arguments, option) and not getattr(arguments, needed):
            raise UserError(f"--{option} needs --{needed}.")
    if arguments.gradescope and (arguments.csv or arguments.feedback):
        raise UserError("--gradescope cannot be used with --csv or --feedback.")
    for out in filter(None, (arguments.csv, arguments.gradescope)):
        if out.is_dir() or not out.parent.is_dir():
            raise UserError(f"Cannot save {str(out)!r}: give a file in a folder that exists.")


def _chosen_match(text: str, sheet: MarkSheet, gradebook: Gradebook) -> tuple[str, str]:
    file, _, wanted = text.rpartition("=")
    row = next((row for row in sheet.rows if row.file == file and row.pages), None)
    student = gradebook.student_with(wanted) or gradebook.students.get(wanted)
    if row is None or student is None:
        missing = f"no marked hand-in {file!r}" if row is None else f"no student with the id {wanted!r}"
        raise UserError(f"--match {text}: there is {missing}.")
    return row.key, student.id


def _write_feedback(sheet: MarkSheet, arguments: Namespace) -> int:
    from playground.ui.application import application  # only pictures need Qt
    from playground.ui.lessons.feedback import Feedback

    application(needs_display=False)
    return Feedback(sheet, arguments.answers).write(arguments.feedback, lambda _: None)


def _mark_for_gradescope(lesson: Lesson, source: Path, out: Path) -> int:
    """A student's mistake, such as sending no hand-in, is told to them in the results."""
    sheet = MarkSheet(lesson, WrittenScores())  # never from the folder, which the student has filled
    try:
        for row in Marker(lesson, source):
            sheet.add(row)
    except NoHandIns:
        results = gradescope.refusal(f"There is no {HAND_IN_SUFFIX} file. Lessons > Hand In makes one.")
    else:
        results = gradescope.results(sheet)
        print("\n".join(_report(sheet, [])))  # Gradescope shows this to the lecturer only
    write_atomically(out, json_bytes(results))
    return 0


def _report(sheet: MarkSheet, other_files: list[str]) -> Iterator[str]:
    yield f"{one_line(sheet.lesson.title)}: {counted(len(sheet.rows), 'hand-in')}\n"
    width = min(max(len(row.name) for row in sheet.rows), 30)
    for row in sheet.rows:
        _, _, score, out_of, *_, remark = sheet.cells(row)
        yield f"  {row.name:<{width}}  {score:>5} of {out_of}  {row.file}"
        if remark:
            yield f"      {remark}"
    if other_files:
        yield f"\n{passed_over(other_files)}"
    if hardest := sheet.hardest_first():
        yield "\nThe share of its worth that the class earned, the hardest page first:"
        yield from (f"  {line}" for line in hardest)
