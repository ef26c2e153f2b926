"""JSON files with a format number: what scenes and lessons share."""

import io
import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import numpy as np
from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from algorithms.core.refusals import plain_reason
from playground.files.json_faults import json_fault
from playground.limits import MAX_FILE_BYTES, UserError
from playground.workbench.scene_data import STRICT

MAX_VALUES = 10_000_000  # parsed, each takes many times its size in the file
_VALUES_AT_ONCE = 200  # one call of json.dumps holds the GIL, which painting needs many times a frame


class Section(BaseModel):
    """A part of a document. Misspelt names and values of the wrong type are refused, not guessed at."""

    model_config = STRICT


class Encoded(NamedTuple):
    """A value that is JSON already, which `json_bytes` only indents."""

    text: str


def value_count(data: bytes) -> int:
    return sum(map(data.count, b",[{"))


def read_json(path: Path, kind: str, newest_format: int, max_bytes: int | None = None) -> dict[str, Any]:
    """The file's object. `kind` is what messages call it, such as "scene"."""
    name, max_bytes = repr(path.name), max_bytes or MAX_FILE_BYTES
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except (OSError, ValueError) as error:
        raise UserError(f"Cannot open {name}: {getattr(error, 'strerror', None) or error}.") from None
    if len(data) > max_bytes:
        raise UserError(f"{name} is larger than {max_bytes // 10**6} MB, which is the limit.")
    if not data:
        raise UserError(f"{name} is empty, so it is damaged or not a {kind} file.")
    if value_count(data) > MAX_VALUES:
        raise UserError(f"{name} holds more than {MAX_VALUES:,} values, which is the limit.")
    try:
        value = json.loads(data, parse_constant=_refuse_constant)
    except UnicodeError:
        raise UserError(f"{name} is not a {kind} file: it is not UTF-8 text.") from None
    except json.JSONDecodeError as error:
        raise UserError(
            f"{name} is damaged or not a {kind} file: its JSON breaks at {json_fault(error)}."
        ) from None
    except ValueError:
        raise UserError(f"{name} is damaged: it holds NaN, infinity or an endless number.") from None
    except RecursionError:
        raise UserError(f"{name} is not a {kind} file: it is nested too deeply.") from None
    check_format(value.get("format") if isinstance(value, dict) else None, name, kind, newest_format)
    return dict(value)


def read_small_json(path: Path) -> Any:
    """What one of the program's own small files holds, or None if it is missing or damaged."""
    try:
        if path.is_file() and path.stat().st_size < 1_000_000:  # reading a pipe would never end
            return json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        pass
    return None


def check_format(number: object, name: str, kind: str, newest_format: int) -> None:
    if isinstance(number, str | float) and re.fullmatch(r"[1-9](\.0)?", str(number)):
        raise UserError(f'{name} should have "format": {str(number)[0]}, without quotes or a decimal point.')
    if type(number) is not int or not 0 < number < 10**9:
        raise UserError(f'{name} is not a {kind} file: it has no "format" number.')
    if number > newest_format:
        raise UserError(
            f"{name} has {kind} format {number}, and this version reads up to format {newest_format}. "
            "Update ML Playground to open it."
        )


def refusal(error: ValidationError, kind: str) -> UserError:
    """Describe the first validation error and its place: "The scene is not valid at points.x[3]: …"."""
    fault = error.errors(include_url=False, include_input=False)[0]
    place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in fault["loc"])
    reason = plain_reason(fault)
    where = f" at {place.removeprefix('.')[:80]}" if place else ""
    return UserError(one_line(f"The {kind} is not valid{where}: {reason[:300].rstrip('.')}."))


def one_line(text: str) -> str:
    """Replace line breaks and other control characters with spaces."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def json_bytes(value: Any) -> bytes:
    """Encode strict UTF-8 JSON with one field on each line.

    It works in pieces, so that other threads can run.
    """
    out = io.BytesIO()
    out.writelines(piece.encode(errors="replace") for piece in _pieces(value, "\n"))
    out.write(b"\n")
    return out.getvalue()


def plain(value: Any) -> Any:
    """The value in JSON's own types, with None for a number that is not finite."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(name): plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _pieces(value: Any, line_start: str) -> Iterator[str]:
    inner = line_start + "  "
    if isinstance(value, Encoded):
        yield value.text.replace("\n", line_start)
    elif isinstance(value, dict) and value:
        for index, (name, item) in enumerate(value.items()):
            yield f"{',' if index else '{'}{inner}{_dumps(name)}: "
            yield from _pieces(item, inner)
        yield line_start + "}"
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        for index, item in enumerate(value):
            yield ("," if index else "[") + inner
            yield from _pieces(item, inner)
        yield line_start + "]"
    elif isinstance(value, list) and value:
        for first in range(0, len(value), _VALUES_AT_ONCE):
            yield (", " if first else "[") + _dumps(value[first : first + _VALUES_AT_ONCE])[1:-1]
        yield "]"
    else:
        yield _dumps(value)


def _dumps(value: Any) -> str:
    if isinstance(value, str) and value.isascii():  # the same text, and much faster for packed numbers
        return to_json(value).decode()
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(name)
