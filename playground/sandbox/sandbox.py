"""Calling the functions of a user's code. Whatever goes wrong raises RuleError."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple, Self

import numpy as np

from algorithms.core.editable import RuleError
from playground.sandbox.messages import TOO_MUCH_MEMORY
from playground.sandbox.process import (
    MAX_BATCH,
    Answer,
    damaged_answer,
    give_back,
    take_child,
    warm_up,
)

SECONDS = 5.0  # for one call, or from one yield to the next
KEPT_PRINTED = 20_000  # characters


class Variable(NamedTuple):
    """A variable just after its line has run. The names "return" and "yield" stand for a result."""

    line: int
    name: str
    shape: tuple[int, ...] | None  # of an array or a list
    value: str


class Sandbox:
    """The code, loaded afresh in a child process. Close it, or use it in a `with` statement.

    The code gets copies of the arguments, which may be numbers, text, numeric arrays, random generators, and
    lists, tuples, sets and dictionaries of those. If a limit ends the child, the next call starts another.
    """

    def __init__(
        self, text: str, seed: int = 0, seconds: float = SECONDS, fallbacks: Mapping[str, str] | None = None
    ) -> None:
        """`fallbacks` has the source of functions that the code may call without defining them."""
        self.text, self._seed, self._seconds, self._fallbacks = text, seed, seconds, dict(fallbacks or {})
        self.line: int | None = None  # where the latest result was returned or yielded
        self.functions: frozenset[str] = frozenset()  # those that the code defines
        self._printed, self._keys, self._is_closed = "", count(), False
        self._load()

    def _load(self) -> None:
        self._child = take_child(self.text)
        try:
            names = self._ask("load", self.text, self._seed, self._fallbacks)
            if not isinstance(names, list):
                raise damaged_answer()
            self.functions = frozenset(map(str, names))
            warm_up()
        except BaseException:
            self.close()
            raise

    def call(self, name: str, arguments: Sequence[Any]) -> Any:
        """The function's result. A random generator among the arguments moves on as if it had been shared."""
        self._revive()
        given = [each for each in arguments if isinstance(each, np.random.Generator)]
        match self._ask("call", name, tuple(arguments)):
            case (result, list(used)) if list(map(type, used)) == list(map(type, given)):
                for ours, theirs in zip(given, used, strict=True):
                    ours.bit_generator.state = theirs.bit_generator.state
                return result
        raise damaged_answer()

    def steps(self, name: str, arguments: Sequence[Any]) -> Iterator[Any]:
        """What a generator function yields. It may never end, so take only as many items as you need."""
        return self._items(name, arguments, None)

    def call_each(self, name: str, arguments: Sequence[Any], over: int) -> Iterator[Any]:
        """The function's result for each row of `arguments[over]`."""
        return self._items(name, arguments, over)

    def trace(self, name: str, arguments: Sequence[Any], item: int | None = None) -> list[Variable]:
        """The variables during one call, or while a generator works on its item with this index."""
        self._revive()
        rows = self._ask("trace", name, tuple(arguments), item)
        variables = []
        for row in rows if isinstance(rows, list) else [None]:
            match row:
                case (int(line), str(variable), tuple() | None as shape, str(value)):
                    variables.append(Variable(line, variable, shape, value))
                case _:
                    raise damaged_answer()
        return variables

    def take_printed(self) -> str:
        """What the code has printed since this was last called. Of a long text, only the end is kept."""
        printed, self._printed = self._printed, ""
        return printed

    def close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            give_back(self._child)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _revive(self) -> None:
        assert not self._is_closed
        if not self._child.is_alive:
            self._child.end()
            self._load()

    def _items(self, name: str, arguments: Sequence[Any], over: int | None) -> Iterator[Any]:
        self._revive()
        key, size = next(self._keys), 1 if over is None else MAX_BATCH
        self._ask("start", key, name, tuple(arguments), over)
        while True:
            assert not self._is_closed
            for answer in self._child.ask("advance", (key, size), self._seconds):
                value = self._accept(answer)
                if answer.kind == "item":
                    yield value
                elif answer.kind != "more":
                    return
            size = min(2 * size, MAX_BATCH)

    def _ask(self, request: str, *arguments: Any) -> Any:
        return self._accept(self._child.ask(request, arguments, self._seconds)[-1])

    def _accept(self, answer: Answer) -> Any:
        if answer.printed:
            printed = answer.printed.encode(errors="replace").decode()  # chr() can make broken Unicode
            self._printed = (self._printed + printed)[-KEPT_PRINTED:]
        if answer.kind == "error":
            reason = " ".join(str(answer.value)[:600].split()).encode(errors="replace").decode()
            if reason == TOO_MUCH_MEMORY:  # the child has dropped the code's variables
                self._child.end()
            raise RuleError(reason, answer.line, self._printed)
        self.line = answer.line or self.line
        return answer.value
