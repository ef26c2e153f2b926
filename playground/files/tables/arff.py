"""Weka's ARFF, dense and sparse, and KEEL's dialect of it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from playground.limits import UserError

from .cells import GUARD, MISSING, NO_NUMBER, quoted
from .header import LABEL_NAME
from .packed import JOINT
from .reader import Reader
from .table import UNWEIGHTED, Table, assemble

_QUOTED = r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)")
_OUTPUT = re.compile(r"(?i)@outputs?\s+([^,]+).*")
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[,{{}}]|[^\s,{{}}%]+")
_ORDINARY = re.compile(r"""[^\s'"%{}]*""")
_WEIGHT = re.compile(r"[,\s]\{\s*(?!1(\.0*)?\s*\})[-+.\deE]+\s*\}\s*(%.*)?$")
_DATE_FIELD = re.compile(r"'([^']*)'|([a-zA-Z])\2*")
_DATE_FIELDS = {"yy": "%y", "MMM": "%b", "MMMM": "%B", "EEEE": "%A"} | {
    letter: f"%{code}" for letter, code in zip("yMdHhmsSaEDZXz", "YmdHIMSfpajzzZ", strict=True)
}


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: str  # numeric, nominal, string or date
    values: tuple[str, ...] = ()
    date_format: str = ""  # for strptime; empty for ISO 8601

    @property
    def absent(self) -> str:
        """The attribute's value in a sparse row that does not list it."""
        return self.values[0] if self.values else "0" if self.kind == "numeric" else MISSING

    def cell(self, value: str) -> str:
        if self.date_format and value != "?":
            try:
                return datetime.strptime(value, self.date_format).isoformat(" ").removesuffix(" 00:00:00")
            except (ValueError, re.error):
                return value
        # A value that the header declares is not missing, even if it is spelled NA.
        return GUARD + value if value in NO_NUMBER and value in self.values and value != "?" else value


def is_arff(opening: list[str]) -> bool:
    return any(line.lstrip().lower().startswith(("@relation", "@attribute ")) for line in opening)


def read_arff(text: Iterable[str], reader: Reader) -> Table:
    stripped = enumerate(map(str.strip, text), 1)
    content = ((number, line) for number, line in stripped if line and not line.startswith("%"))
    attributes, output = _header(content, reader)
    absent = [attribute.absent for attribute in attributes]
    special = [at for at, a in enumerate(attributes) if a.date_format or NO_NUMBER.intersection(a.values)]
    packed, lines, weighted = [], [], False
    for number, line in content:
        cells = _sparse(line, absent, number) if line.startswith("{") else _values(line)
        while len(cells) > len(attributes) and not cells[-1]:
            del cells[-1]
        if len(cells) != len(attributes):
            raise UserError(f"Line {number} has {len(cells)} values for {len(attributes)} attributes.")
        for at in special:
            if cells[at].casefold() not in reader.missing:
                cells[at] = attributes[at].cell(cells[at])
        weighted = weighted or ("{" in line and bool(_WEIGHT.search(line)))
        packed.append(JOINT.join(reader.blanked(cells)))
        lines.append(number)
        reader.kind.check_rows(len(packed))
    table = assemble([attribute.name for attribute in attributes], packed, lines, len(attributes), reader)
    return _with_roles(
        replace(table, decimal=".", notes=(UNWEIGHTED,) if weighted else ()), attributes, output
    )


def _with_roles(table: Table, attributes: list[_Attribute], output: str | None) -> Table:
    """The class is the attribute named "class", or else the last one, as is usual in Weka."""

    def of_kind(*kinds: str) -> list[int]:
        return [at for at, attribute in enumerate(attributes) if attribute.kind in kinds]

    nominal, text, usable = of_kind("nominal"), of_kind("string", "date"), of_kind("nominal", "numeric")
    named = [at for at in usable if attributes[at].name == output]
    named = named or [at for at in usable if attributes[at].name.lower() == "class"]
    named = named or [at for at in usable[-1:] if LABEL_NAME.fullmatch(attributes[at].name)]
    last = max(named or usable, default=None)
    return replace(
        table,
        numeric=table.numeric.difference(text),
        declared_label=max(set(named).intersection(nominal) if named else nominal, default=None),
        declared_target=None if last in nominal else last,
        target_is_custom=not named,
        declared_classes=frozenset(nominal),
        declared_ignored=frozenset(of_kind("string")),
    )


def _header(content: Iterator[tuple[int, str]], reader: Reader) -> tuple[list[_Attribute], str | None]:
    attributes: list[_Attribute] = []
    output = None
    for number, line in content:
        if line.lower().startswith("@data"):
            return attributes, output
        if found := _ATTRIBUTE.fullmatch(line):
            attributes.append(_attribute(_unquoted(found[1]), found[2], number))
            reader.kind.check_width(len(attributes))
        elif found := _OUTPUT.fullmatch(line):
            output = _unquoted(found[1].strip())
        elif not line.lower().startswith(("@relation", "@input")):
            raise UserError(f"Line {number}: expected @attribute or @data, not {quoted(line)}.")
    raise UserError("The ARFF file has no @data section.")


def _attribute(name: str, kind: str, number: int) -> _Attribute:
    if kind.startswith("{"):
        return _Attribute(name, "nominal", tuple(_values(kind[1:])))
    word, *pattern = _fields(kind)[0] or [""]
    if word.lower() == "relational":
        raise UserError(
            f"Line {number}: {quoted(name)} is relational. Flatten it in Weka, and save it again."
        )
    if word.lower() == "date":
        return _Attribute(name, "date", date_format=_DATE_FIELD.sub(_strptime_field, " ".join(pattern)))
    return _Attribute(name, "string" if word.lower() == "string" else "numeric")


def _strptime_field(field: re.Match[str]) -> str:
    """Convert one field of a date format from Java's notation, which ARFF uses, to that of `strptime`."""
    if field[2] is None:
        return field[1]
    return _DATE_FIELDS.get(field[0]) or _DATE_FIELDS.get(field[2], field[0])


def _values(line: str) -> list[str]:
    if _ORDINARY.fullmatch(line):
        return line.split(",")
    fields = _fields(line)
    if len(fields) == 1 and fields[0]:  # Weka also takes spaces and tabs between the values
        return fields[0]
    return [" ".join(tokens).strip() for tokens in fields]


def _sparse(line: str, absent: list[str], number: int) -> list[str]:
    cells = absent.copy()
    for index, *value in filter(None, _fields(line[1:])):
        if not (value and index.isdecimal() and len(index) < 10 and int(index) < len(cells)):
            raise UserError(f"Line {number}: {quoted(index)} is not an attribute's number with a value.")
        cells[int(index)] = " ".join(value).strip()
    return cells


def _fields(line: str) -> list[list[str]]:
    """The tokens between commas, up to a comment, a closing brace or an instance's {weight}."""
    fields: list[list[str]] = [[]]
    for token in _TOKEN.findall(line):
        if token[0] in "%{}":
            return fields[:-1] if token == "{" and len(fields) > 1 and not fields[-1] else fields
        if token == ",":
            fields.append([])
        else:
            fields[-1].append(_unquoted(token))
    return fields


def _unquoted(token: str) -> str:
    if len(token) > 1 and token[0] == token[-1] and token[0] in "'\"":
        text = re.sub(r"\\(.)", r"\1", token[1:-1]).strip()
        return GUARD + text if text == "?" else text  # only a bare ? is missing
    return token
