"""A formula, a vector of formulas or a matrix of them, as typed: x^2, [x, 2y] or [1, x; x, 1]."""

import re
from collections.abc import Sequence

from algorithms.formulas.formula import Formula
from algorithms.formulas.parsing import MAX_LENGTH, FormulaError, parse

Matrix = tuple[tuple[Formula, ...], ...]  # its rows
Span = tuple[int, int]
MAX_ENTRIES = 36


def read_matrix(text: str, variables: Sequence[str]) -> Matrix:
    """Rows may also be nested, as in [[1, x], [x, 1]], and a vector may have round brackets."""
    if len(text) > MAX_LENGTH:
        parse(text)  # which refuses it
    rows = _entries(text)
    if uneven := [row for row in rows if len(row) != len(rows[0])]:
        raise FormulaError("this row is not as long as the first", text, uneven[0][0][0], uneven[0][-1][1])
    if len(rows) * len(rows[0]) > MAX_ENTRIES:
        raise FormulaError(f"there are more than {MAX_ENTRIES} entries", text, 0, len(text))
    for start, end in (span for row in rows for span in row if text.strip()):
        if not text[start:end].strip():
            raise FormulaError("an entry is missing", text, end, end + 1)
    return tuple(tuple(Formula.of_graph(parse(text, variables, span)) for span in row) for row in rows)


def matrix_latex(matrix: Matrix) -> str:
    if len(matrix) == len(matrix[0]) == 1:
        return matrix[0][0].latex()
    gap = r",\quad " if len(matrix) == 1 else r" & \quad "  # or [a, b] would look like the product a b
    rows = r" \\ ".join(gap.join(entry.latex() for entry in row) for row in matrix)
    return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}"


def _entries(text: str) -> list[list[Span]]:
    whole = 0, len(text)
    if (inside := _inside(text, whole)) is None:
        return [[whole]]
    rows = [_split(text, row, ",") for row in _split(text, inside, ";")]
    if len(rows) == 1 and all(text[start:end].lstrip().startswith("[") for start, end in rows[0]):
        return [_split(text, _inside(text, row) or row, ",") for row in rows[0]]
    return rows


def _inside(text: str, span: Span) -> Span | None:
    """What stands between the brackets, if one pair encloses the whole span."""
    part = text[slice(*span)]
    start, end = span[1] - len(part.lstrip()), span[0] + len(part.rstrip())
    if start >= end or text[start] not in "[(":
        return None
    closing = _split(text, (start + 1, end), "]" if text[start] == "[" else ")")[0][1]
    if closing == end and text[start] == "[":
        raise FormulaError("this bracket, or one inside it, is never closed", text, start, start + 1)
    return (start + 1, closing) if closing == end - 1 else None


def _split(text: str, span: Span, separator: str) -> list[Span]:
    """Split at each separator that is not inside brackets."""
    parts, start, depth = [], span[0], 0
    for sign in re.compile(r"[][(),;]").finditer(text, *span):
        if sign[0] == separator and depth == 0:
            parts.append((start, sign.start()))
            start = sign.end()
        elif sign[0] in "[(":
            depth += 1
        elif sign[0] in "])":
            depth -= 1
    return [*parts, (start, span[1])]
