"""Recording, in the child, the value that each line of the code gives to its variables."""

import ast
import reprlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

import numpy as np

from playground.sandbox.checker import FILE_NAME

SHOWN_NUMBERS = 12
LONGEST_TEXT = 160


def assigned_by_line(tree: ast.Module) -> dict[int, list[str]]:
    """The variables that each line sets or changes. A `def` line has the function's arguments."""
    assigned: dict[int, list[str]] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            names = [each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)]
        elif isinstance(node, ast.Assign):
            names = [name for target in node.targets for name in _changed(target)]
        elif isinstance(node, ast.AugAssign | ast.AnnAssign | ast.For):
            names = _changed(node.target)
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            method = node.value.func
            names = (
                _changed(method.value) if isinstance(method, ast.Attribute) else []
            )  # as in rows.append(x)
        else:
            continue
        assigned.setdefault(node.lineno, []).extend(names)
    return assigned


def _changed(target: ast.expr) -> list[str]:
    if isinstance(target, ast.Tuple | ast.List):
        return [name for part in target.elts for name in _changed(part)]
    if isinstance(target, ast.Subscript | ast.Starred):
        return _changed(target.value)
    return [target.id] if isinstance(target, ast.Name) and target.id != "_" else []


class Recorder:
    """Keeps the latest value for each line and name. "return" and "yield" stand for a function's result."""

    def __init__(self, tree: ast.Module) -> None:
        self._assigned = assigned_by_line(tree)
        self._results = {
            node.lineno: "return" if isinstance(node, ast.Return) else "yield"
            for node in ast.walk(tree)
            if isinstance(node, ast.Return | ast.Yield) and node.value is not None
        }
        self._last_line: dict[FrameType, int | None] = {}
        self._values: dict[tuple[int, str], Any] = {}

    @contextmanager
    def recording(self) -> Iterator[None]:
        sys.settrace(self._on_event)
        try:
            yield
        finally:
            sys.settrace(None)

    def note_locals(self, frame: FrameType) -> None:
        """For a generator that is paused: show what its earlier lines have left in its variables."""
        last = max(line or 0 for *_, line in frame.f_code.co_lines())
        for name in frame.f_locals:
            lines = range(frame.f_code.co_firstlineno, last + 1)
            setting = [line for line in lines if name in self._assigned.get(line, ())]
            if len(setting) == 1 or name in self._assigned.get(lines[0], ()):
                self._values[setting[0], name] = _snapshot(frame.f_locals[name])

    def rows(self) -> list[tuple[int, str, tuple[int, ...] | None, str]]:
        """Each variable's line, name, shape and value, in the order of the lines."""
        ordered = sorted(self._values.items(), key=lambda item: item[0][0])
        return [(line, name, _shape(value), _text(value)) for (line, name), value in ordered]

    def _on_event(self, frame: FrameType, event: str, result: Any) -> Any:
        code = frame.f_code
        if code.co_filename != FILE_NAME or code.co_name.startswith("<"):
            return None
        if event == "call":
            is_resumed = frame.f_lineno != code.co_firstlineno
            self._last_line[frame] = None if is_resumed else code.co_firstlineno
            return self._on_event
        line = self._last_line.pop(frame, None)  # the line that has just run
        if event == "exception":
            return self._on_event
        for name in self._assigned.get(line or 0, ()):
            if name in frame.f_locals:
                self._values[line or 0, name] = _snapshot(frame.f_locals[name])
        if event == "line":
            self._last_line[frame] = frame.f_lineno
        elif line in self._results and result is not None:
            self._values[line, self._results[line]] = _snapshot(result)
        return self._on_event


class _Sample:
    """The shape and the first numbers of an array, which later lines may change in place."""

    def __init__(self, array: Any) -> None:
        self.shape = array.shape
        self._shown = array.copy() if array.size <= SHOWN_NUMBERS else array.flat[: SHOWN_NUMBERS // 2]
        self._is_whole = array.size <= SHOWN_NUMBERS

    def __repr__(self) -> str:
        text = _text(self._shown.tolist())
        return text if self._is_whole else f"{text[:-1]}, …]"


def _snapshot(value: Any, depth: int = 0) -> Any:
    if isinstance(value, np.ndarray):
        return _Sample(value)
    if isinstance(value, list | tuple) and depth < 2:
        items = [_snapshot(item, depth + 1) for item in value[: SHOWN_NUMBERS + 1]]
        return _Listed(items, len(value), isinstance(value, tuple))
    if isinstance(value, dict | set | list | tuple):
        return _Written(reprlib.repr(value))
    return value.item() if isinstance(value, np.generic) else value


class _Written(str):
    def __repr__(self) -> str:
        return str(self)


class _Listed:
    def __init__(self, items: list[Any], length: int, is_tuple: bool) -> None:
        self._items, self._is_tuple = items, is_tuple
        self.shape = None if is_tuple else (length,)

    def __repr__(self) -> str:
        text = ", ".join(map(_text, self._items[:SHOWN_NUMBERS]))
        text += ", …" if len(self._items) > SHOWN_NUMBERS else ""
        return f"({text})" if self._is_tuple else f"[{text}]"


def _shape(value: Any) -> tuple[int, ...] | None:
    return value.shape if isinstance(value, _Sample | _Listed) else None


def _text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4g}"
    if isinstance(value, int) and value.bit_length() > 1000:
        return "a huge number"
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    if isinstance(value, np.random.Generator):
        return "a random generator"
    text = "a function" if callable(value) else repr(value)
    return text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}…"
