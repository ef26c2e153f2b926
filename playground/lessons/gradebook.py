"""The CSV sheet that Canvas or Moodle exports. One column is filled in, and no other byte changes."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from playground.files.documents import one_line
from playground.lessons.copies import plain_name
from playground.lessons.submissions import Site
from playground.limits import UserError
from playground.wording import first_few

MAX_BYTES = 50_000_000
ID_COLUMNS = ("SIS User ID", "SIS Login ID", "Integration ID", "ID number", "Username", "Email address")
NAME_COLUMNS = ("Student", "LastName", "FirstName", "Full name")
NOT_ASSIGNED = ("EX", "N/A")  # in Canvas: excused, or not set for this student
_ASSIGNMENT = re.compile(r"(.*) \(\d+\)", re.DOTALL)  # a Canvas column: its title, and its id


class Student(NamedTuple):
    id: str  # the site's own
    name: str
    other_ids: tuple[str, ...]  # those that students know, such as their login
    row: int


class UnknownColumn(UserError):
    def __init__(self, message: str, choices: list[str]) -> None:
        super().__init__(message)
        self.choices = choices


class Gradebook:
    def __init__(self, path: Path, lesson_title: str, column: str | None = None) -> None:
        text = _read(path)
        self._opening = "\ufeff" if text.startswith("\ufeff") else ""
        self._rows = _split(text.removeprefix(self._opening))
        cells = [[_unquoted(field) for field, _ in row] for row in self._rows]
        header = cells[0]
        rows = [(at, row) for at, row in enumerate(cells) if at and len(row) == len(header) and any(row)]
        self.site: Site
        if "ID" in header and header[0] in NAME_COLUMNS:
            self.site, ids = "Canvas", {at: row[header.index("ID")] for at, row in rows}
            choices = [title for title in header if _ASSIGNMENT.fullmatch(title)]
            self._column = header.index(_chosen(choices, column or lesson_title))
            maximum = next((row[self._column] for _, row in rows if row[0] == "Points Possible"), "")
        elif (
            rows and all(re.fullmatch(r"\D+\d+", row[0]) for _, row in rows) and (column or "Grade" in header)
        ):
            self.site, ids = "Moodle", {at: re.sub(r"\D", "", row[0]) for at, row in rows}
            self._column = header.index(_chosen(header[1:-1], column or "Grade"))
            maximum = rows[0][1][self._column + 1]  # the next column, in any language
            if _number(maximum) is None:
                raise UserError(f"{path.name!r} has no maximum grade. Grade the assignment in points.")
        else:
            raise UserError(
                f"{path.name!r} is not the sheet of Canvas (Grades > Export) or Moodle (Download grading "
                "worksheet). If it is Moodle's in another language, name the grade's column with --column."
            )
        self.column, self.maximum = header[self._column], _number(maximum)
        self._has_decimal_comma = "," in maximum and "." not in maximum

        def values(row: list[str], titles: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(cell for title, cell in zip(header, row, strict=True) if title in titles and cell)

        self.students = {
            ids[at]: Student(
                ids[at], one_line(", ".join(values(row, NAME_COLUMNS)) or row[1]), values(row, ID_COLUMNS), at
            )
            for at, row in rows
            if ids[at].isdigit()
        }
        if not self.students:
            raise UserError(
                f"{path.name!r} has no student whose ID is a whole number. Export the sheet again, unchanged."
            )
        self.not_assigned = {
            each.id for each in self.students.values() if cells[each.row][self._column] in NOT_ASSIGNED
        }
        self._by_other_id: defaultdict[str, set[str]] = defaultdict(set)
        for student in self.students.values():
            for other in student.other_ids:
                self._by_other_id[other.casefold()].add(student.id)

    def student_with(self, typed_id: str) -> Student | None:
        """The student whose login, number or address this is, if there is exactly one."""
        found = self._by_other_id.get(typed_id.casefold(), set())
        return self.students[next(iter(found))] if len(found) == 1 else None

    def filled(self, marks: Mapping[str, float]) -> bytes:
        """`marks` are by the site's id."""
        rows = [list(row) for row in self._rows]
        for student_id, mark in marks.items():
            row, text = rows[self.students[student_id].row], f"{mark:.2f}".rstrip("0").rstrip(".")
            if self._has_decimal_comma and "." in text:
                text = '"' + text.replace(".", ",") + '"'
            row[self._column] = text, row[self._column][1]
        whole = self._opening + "".join(field + ending for row in rows for field, ending in row)
        return whole.encode("utf-8", "surrogateescape")


def _read(path: Path) -> str:
    if not path.is_file() or not 0 < path.stat().st_size <= MAX_BYTES:
        raise UserError(f"{str(path)!r} is not a CSV file of at most {MAX_BYTES // 10**6} MB.")
    return path.read_bytes().decode("utf-8", "surrogateescape")  # so that other encodings come back unchanged


def _split(text: str) -> list[list[tuple[str, str]]]:
    """Each field as it is written, with the separator or the line ending that follows it.

    The csv module would lose the quotes and the line endings.
    """
    separator = max(",;\t", key=text.partition("\n")[0].count)
    field = rf'("(?:[^"]|"")*+"|[^{separator}\r\n]*)({separator}|\r\n|\n|\r|\Z)'
    rows: list[list[tuple[str, str]]] = [[]]
    for written, ending in re.findall(field, text):
        rows[-1].append((written, ending))
        if ending != separator:
            rows.append([])
    return rows


def _unquoted(field: str) -> str:
    return (field[1:-1].replace('""', '"') if field.startswith('"') else field).strip()


def _number(text: str) -> float | None:
    return float(text.replace(",", ".")) if re.fullmatch(r"\d{1,9}([.,]\d+)?", text) else None


def _chosen(titles: list[str], wanted: str) -> str:
    def forms(title: str) -> list[str]:
        assignment = _ASSIGNMENT.fullmatch(title)
        return [plain_name(title), plain_name(assignment[1]) if assignment else ""]

    found = [title for title in titles if plain_name(wanted) in forms(title)]
    if len(found) == 1:
        return found[0]
    trouble = f"{'Several columns are' if found else 'No column is'} called {one_line(wanted)!r}."
    listed = first_few(found or titles, 12, repr) or "none, so make the assignment first"
    raise UnknownColumn(f"{trouble} Choose one with --column. There are: {listed}.", found or titles)
