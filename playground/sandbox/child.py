"""The process in which a user's code runs. It answers one request at a time, until its input ends.

A request is a method of `Server` with its arguments. The answer is any number of messages, each a tuple of
a kind, a value, a line and the printed text. The kinds are "item", which is followed by more, and "done",
"more" and "error".
"""

import __future__

import ast
import inspect
import os
import signal
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from contextvars import Context
from copy import deepcopy
from itertools import islice
from types import FunctionType, GeneratorType
from typing import Any, NoReturn

import numpy as np
import numpy.ma  # np.unique and np.median import it when they first need it, which `confine` forbids

from playground.sandbox import wire
from playground.sandbox.checker import FILE_NAME, refusal_of
from playground.sandbox.confinement import confine, set_alarm
from playground.sandbox.messages import MAX_PRINTED, TooMuchPrinted, explained
from playground.sandbox.subset import new_namespace
from playground.sandbox.variables import Recorder

BATCH_SECONDS = 0.004  # a generator runs ahead for this long, which saves a round trip for each step
Message = tuple[str, Any, int | None]


class Mistake(Exception):
    """Its arguments are a line and a sentence."""


class Server:
    def __init__(self) -> None:
        self._tree = ast.Module([], [])
        self._text: str | None = None
        self._namespace: dict[str, Any] = {}
        self._generators: dict[int, tuple[Iterator[Any], str]] = {}
        self._result_lines: dict[str, int] = {}
        self._printed: list[str] = []
        self._printed_length = 0
        self._context = Context()
        self._seconds = 0.0
        self._name = ""  # of the function that was called last

    def answer(self, request: str, arguments: tuple[Any, ...], seconds: float) -> Iterator[bytes]:
        """Each message is packed at once, because the code may go on to change its arrays in place."""
        if request == "load":
            self._context = Context()  # it holds the state of np.errstate
            self._context.run(np.seterr, all="ignore")
        self._seconds = seconds
        messages = getattr(self, request)(*arguments)
        try:
            set_alarm(seconds)
            while (message := self._context.run(next, messages, None)) is not None:
                yield self._packed(message)
        except Mistake as mistake:
            yield self._packed(("error", mistake.args[1], mistake.args[0]))
        except BaseException as error:
            if isinstance(error, MemoryError):
                self._namespace.clear()
            line, sentence = explained(error, self._tree)
            yield self._packed(("error", sentence, line or self._result_lines.get(self._name)))
        finally:
            set_alarm(0)

    def _packed(self, message: Message) -> bytes:
        try:
            packed = wire.pack((*message, "".join(self._printed)))
        except (wire.Unsendable, RecursionError) as error:
            what = error if isinstance(error, wire.Unsendable) else "a list that is nested too deeply"
            raise Mistake(
                message[2], f"{self._name} gave {what}, but should give numbers or arrays."
            ) from None
        self._printed, self._printed_length = [], 0
        return packed

    def _print(self, text: str) -> None:
        self._printed_length += len(text) + (not text)
        if self._printed_length > MAX_PRINTED:
            raise TooMuchPrinted
        self._printed.append(text)

    def load(self, text: str, seed: int, fallbacks: dict[str, str]) -> Iterator[Message]:
        """Run the code's top level anew, and name its functions. `fallbacks` fill in those that it lacks."""
        if text != self._text:
            if (refusal := refusal_of(text)) is not None:
                raise Mistake(*refusal)
            self._tree, self._text = ast.parse(text), text
            flags = __future__.annotations.compiler_flag  # annotations are never evaluated
            self._code = compile(self._tree, FILE_NAME, "exec", flags)
            self._result_lines = _result_lines(self._tree)
        self._generators, self._namespace = {}, new_namespace(seed, self._print)
        exec(self._code, self._namespace)
        defined = [name for name, value in self._namespace.items() if isinstance(value, FunctionType)]
        # The fallbacks have their own globals, so that their imports cannot replace the user's variables.
        own = {"__builtins__": self._namespace["__builtins__"]}
        for name, source in fallbacks.items():
            if name not in self._namespace:
                exec(compile(source, "<built-in>", "exec"), own)
                self._namespace[name] = own[name]
            own[name] = self._namespace[name]
        yield "done", defined, None

    def call(self, name: str, arguments: tuple[Any, ...]) -> Iterator[Message]:
        """The result comes with the random generators among the arguments, whose state has moved on."""
        result = self._function(name, arguments)(*arguments)
        if isinstance(result, GeneratorType):
            raise Mistake(self._result_lines.get(name), f"{name} should use return, not yield.")
        rngs = [each for each in arguments if isinstance(each, np.random.Generator)]
        yield "done", (result, rngs), self._result_lines.get(name)

    def start(self, key: int, name: str, arguments: tuple[Any, ...], over: int | None) -> Iterator[Message]:
        """Call a generator function, or with `over`, prepare a call for each row of an argument."""
        function = self._function(name, arguments)
        if over is None:
            self._generators[key] = self._steps(name, function(*arguments)), name
        else:
            before, rows, after = arguments[:over], arguments[over], arguments[over + 1 :]
            self._generators[key] = (function(*deepcopy(before), row, *deepcopy(after)) for row in rows), name
        yield "done", None, None

    def advance(self, key: int, count: int) -> Iterator[Message]:
        generator, self._name = self._generators[key]
        deadline = time.perf_counter() + BATCH_SECONDS
        for number, item in enumerate(generator, 1):
            frame = getattr(generator, "gi_frame", None)
            is_users = frame is not None and frame.f_code.co_filename == FILE_NAME
            yield "item", item, frame.f_lineno if frame and is_users else self._result_lines.get(self._name)
            if number == count or time.perf_counter() > deadline:
                yield "more", None, None
                return
        del self._generators[key]
        yield "done", None, None

    def trace(self, name: str, arguments: tuple[Any, ...], item: int | None) -> Iterator[Message]:
        """Record one call, or a generator's work on one item. An error still leaves what came before it."""
        function, recorder = self._function(name, arguments), Recorder(self._tree)
        try:
            with recorder.recording() if item is None else nullcontext():
                result = function(*arguments)
            if item is not None:
                steps = self._steps(name, result)
                for _ in islice(steps, item):
                    self._printed, self._printed_length = [], 0
                    set_alarm(self._seconds)
                if item and isinstance(steps, GeneratorType) and steps.gi_frame is not None:
                    recorder.note_locals(steps.gi_frame)
                with recorder.recording():
                    next(steps, None)
        except (Exception, TooMuchPrinted):
            pass  # the run itself reports it
        yield "done", recorder.rows(), None

    def _function(self, name: str, arguments: tuple[Any, ...]) -> Callable[..., Any]:
        function, self._name = self._namespace.get(name), name
        if not isinstance(function, FunctionType):
            raise Mistake(1, f"The code has no function named {name}.")
        if function.__code__.co_argcount != len(arguments):
            try:
                inspect.signature(function).bind(*arguments)
            except TypeError:
                taken = function.__code__.co_argcount
                reason = f"{name} is called with {len(arguments)} arguments, but yours takes {taken}."
                raise Mistake(function.__code__.co_firstlineno, reason) from None
        return function

    def _steps(self, name: str, result: Any) -> Iterator[Any]:
        if not isinstance(result, GeneratorType | list):
            raise Mistake(self._result_lines.get(name), f"{name} should give each of its steps with yield.")
        return iter(result)


def _result_lines(tree: ast.Module) -> dict[str, int]:
    """For each function, the line of its only `return`, or else of its `def`."""
    lines = {}
    for function in tree.body:
        if isinstance(function, ast.FunctionDef):
            returns = [node.lineno for node in ast.walk(function) if isinstance(node, ast.Return)]
            lines[function.name] = returns[0] if len(returns) == 1 else function.lineno
    return lines


def main() -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the program, which then ends this process
    warnings.simplefilter("ignore")
    # A windowed program has no sys.stdin or sys.stderr, but it does have the descriptors that it was given.
    with os.fdopen(0, "rb") as requests, os.fdopen(1, "wb") as answers:
        server = Server()
        new_namespace(0, print)  # loads the parts of NumPy that are imported on first use
        confine()
        try:
            answers.write(wire.pack(("done", None, None, "")))
            answers.flush()
            while (request := wire.read(requests)) is not None:
                answers.writelines(server.answer(*wire.unpack(*request)))
                answers.flush()
        finally:
            os._exit(0)  # an ordinary exit would run the `finally` blocks of the code's paused generators


if __name__ == "__main__":
    main()
