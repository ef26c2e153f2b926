"""Orange's headers: names, types and roles on three lines, or `cD#name` on one."""

import re
from dataclasses import replace
from itertools import chain, islice, zip_longest

from .cells import GUARD, MISSING, NO_LABEL
from .layout import find_table
from .numerals import is_number
from .reader import Reader
from .rows import Rows, in_blocks
from .table import UNWEIGHTED, Table

_TYPE = re.compile(r"|[cdst]|continuous|discrete|string|time|text|numeric|categorical|\S+( \S+)+")
_ROLE = re.compile(r"|[cmiw]|class|meta|ignore|weight|\S+=.*")
_PREFIXED = re.compile(r"(?=[^#])([cmi]?)([CDST]?)#\s*(.+)")
_FLAG = re.compile(r"(?:\\ |\S)+")  # a backslash keeps a space inside a flag


def find_annotated_table(rows: Rows, separator: str | None, reader: Reader) -> Table:
    """Like `find_table`, but if there is an Orange header, use the types and roles that it declares."""
    top = list(islice(rows, 3))
    if len(top) == 3 and separator != " " and _are_annotations(*(cells for _, cells in top)):
        types, roles = top.pop(1)[1], top.pop(1)[1]
    elif top and any(map(_PREFIXED.fullmatch, top[0][1])):
        line, cells = top[0]
        parts = [found.groups() if (found := _PREFIXED.fullmatch(cell)) else ("", "", cell) for cell in cells]
        roles, types, names = map(list, zip(*parts, strict=True))
        top[0] = line, names
    else:
        rows.put_back(top)
        return find_table(rows, separator, reader)
    # A value that the header lists is not missing, even if it is spelled null.
    spellings = [
        {"~": MISSING, ".": MISSING}
        | {value: GUARD + value for value in NO_LABEL.intersection(kind.split()) - {"?"}}
        for kind in [*types, *[""] * len(top[0][1])]
    ]
    respelled = (
        (
            line,
            [
                *(known.get(c, c) for c, known in zip(cells, spellings, strict=False)),
                *cells[len(spellings) :],
            ],
        )
        for line, cells in chain(top[1:], rows)
    )
    return _with_roles(
        find_table(Rows(in_blocks(chain(top[:1], respelled))), separator, reader), types, roles
    )


def _with_roles(table: Table, types: list[str], roles: list[str]) -> Table:
    label, target, classes, ignored, text, notes = None, None, set(), set(), set(), list(table.notes)
    for column, (kind, role) in enumerate(list(zip_longest(types, roles, fillvalue=""))[: len(table.names)]):
        flags = set(_FLAG.findall(role))
        if kind in ("d", "D", "discrete", "categorical") or " " in kind:
            classes.add(column)
        if flags & {"c", "class"}:
            if column in classes or not table.is_numeric(column):
                label = column
            else:
                target = column
        elif kind in ("s", "S", "string", "text"):
            text.add(column)
        if flags & {"m", "meta", "i", "ignore", "w", "weight"}:
            ignored.add(column)
        if flags & {"w", "weight"}:
            notes.append(UNWEIGHTED)
    return replace(
        table,
        notes=tuple(notes),
        numeric=table.numeric - text,
        declared_label=label,
        declared_target=target,
        declared_classes=frozenset(classes),
        declared_ignored=frozenset(ignored | text),
    )


def _are_annotations(names: list[str], types: list[str], roles: list[str]) -> bool:
    return (
        len(names) >= max(2, len(types))
        and not any(map(is_number, names))
        and all(map(_TYPE.fullmatch, types))
        and any(kind and " " not in kind for kind in types)
        and all(_ROLE.fullmatch(flag) for cell in roles for flag in _FLAG.findall(cell))
    )
