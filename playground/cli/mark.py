"""The command that marks a folder of hand-ins."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress

from playground.files.atomic import write_atomically
from playground.files.documents import one_line
from playground.lessons.library import find_lesson
from playground.lessons.mark_sheet import MarkSheet, passed_over
from playground.lessons.marking import Marker
from playground.lessons.written_scores import SCORES_FILE, read_written_scores, written_scores_bytes
from playground.limits import UserError
from playground.wording import counted


def run(arguments: Namespace) -> int:
    lesson, out = find_lesson(arguments.lesson), arguments.csv
    marker = Marker(lesson, arguments.folder)
    if out is not None and (out.is_dir() or not out.parent.is_dir()):  # report this before the slow marking
        raise UserError(f"Cannot save {str(out)!r}: give a file in a folder that exists.")
    sheet = MarkSheet(lesson, read_written_scores(arguments.folder))
    for row in marker:
        sheet.add(row)
        if sys.stderr.isatty():
            print(f"Marked {len(sheet.rows)} of {len(marker.paths)}", end="\r", file=sys.stderr)
    if sheet.migrated:
        with suppress(UserError):  # in a folder that cannot be written, they are migrated each time
            scores = written_scores_bytes(arguments.folder, {}, sheet.migrated)
            write_atomically(arguments.folder / SCORES_FILE, scores)
    try:
        if out is not None:
            write_atomically(out, sheet.csv_bytes())
    finally:
        print("\n".join(_report(sheet, marker.other_files)))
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
