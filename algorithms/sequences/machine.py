"""A state machine, given as tables. It does not learn."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BeforeValidator, StringConstraints

from algorithms.core.interruption import checkpoint
from algorithms.core.settings import inherited, setting
from algorithms.core.step import Explanation, Outcome, Step, Steps
from algorithms.sequences.model import SequenceLearner
from algorithms.sequences.ngram import strides
from algorithms.sequences.text import Unit, as_lines, join, split

MAX_STATES = 64
MAX_TRANSITIONS = 4_096
MAX_NAME = 40


def transduce(
    f: Mapping[tuple[str, str], str], g: Mapping[str, str], s: str, xs: Sequence[str]
) -> Iterator[tuple[str, str]]:
    """sₜ = f(sₜ₋₁, xₜ) and yₜ = g(sₜ), from the state s. It stops where f has no entry."""
    for x in xs:
        if (s, x) not in f:
            return
        s = f[s, x]
        yield s, g[s]


class Path(NamedTuple):
    """The states and outputs of the machine on one input."""

    symbols: Sequence[str]
    states: list[str]  # from the start, so one more than it has read
    outputs: list[str]
    missing: tuple[str, str] | None  # the state and symbol at which it is stuck


@dataclass(frozen=True, eq=False)
class Machine:
    f: dict[tuple[str, str], str]
    g: dict[str, str]  # every state is here
    start: str
    unit: Unit
    time: int = 0  # how many symbols of each input it has read at this step

    def path(self, line: str, time: int | None = None) -> Path:
        symbols, states, outputs = split(line, self.unit), [self.start], []
        moves = transduce(self.f, self.g, self.start, symbols[:time])
        while block := list(islice(moves, 5_000)):
            checkpoint()
            states += [state for state, _ in block]
            outputs += [output for _, output in block]
        is_stuck = len(outputs) < len(symbols[:time])
        return Path(symbols, states, outputs, (states[-1], symbols[len(outputs)]) if is_stuck else None)

    def written(self, path: Path) -> str:
        return join(filter(None, path.outputs), self.unit)

    def trace(self, line: str) -> list[str]:
        """The state after each symbol."""
        return self._whole_path(line).states[1:]

    def predict(self, inputs: Any) -> list[str]:
        """The output for each input. ValueError names a missing transition."""
        return [self.written(self._whole_path(line)) for line in as_lines(inputs, "The inputs")]

    def exact(self, inputs: Sequence[str], outputs: Sequence[str]) -> float:
        """The share of inputs that it reads to the end and for which it writes exactly the wanted output."""
        paths = zip(map(self.path, inputs), outputs, strict=True)
        right = sum(
            not p.missing and self.written(p) == join(split(y, self.unit), self.unit) for p, y in paths
        )
        return right / len(inputs)

    def parameters(self) -> dict[str, Any]:
        f = [[state, symbol, following] for (state, symbol), following in self.f.items()]
        return {"start": self.start, "f": f, "g": dict(self.g)}

    def _whole_path(self, line: str) -> Path:
        path = self.path(line)
        if path.missing:
            raise ValueError(missing_transition(*path.missing))
        return path


def missing_transition(state: str, symbol: str) -> str:
    return f"The table f has no entry for the state “{state}” and the symbol “{symbol}”."


@dataclass(frozen=True, eq=False)
class Inputs:
    lines: list[str]
    machine: Machine

    def survey(self) -> tuple[int, int, tuple[str, str] | None]:
        """The most symbols that it reads of any input, and when and where it is first stuck."""
        longest, stuck = 0, []
        for number, path in enumerate(map(self.machine.path, self.lines)):
            longest = max(longest, len(path.outputs) + bool(path.missing))
            if path.missing:
                stuck.append((len(path.outputs) + 1, number, path.missing))
                checkpoint()
        time, _, missing = min(stuck, default=(0, 0, None))
        return longest, time, missing


def _as_rows(value: Any) -> Any:
    """Table rows from a list of rows, from text such as "a 0 b; b 0 a", or from a mapping."""
    if isinstance(value, str):
        return [row.replace(",", " ").split() for row in re.split("[;\n]", value) if row.strip()]
    if isinstance(value, Mapping):
        return [
            [*(key if isinstance(key, tuple) else [key]), *rest]
            for key, inner in value.items()
            for rest in (inner.items() if isinstance(inner, Mapping) else [[inner]])
        ]
    return value


def _as_name(value: Any) -> Any:
    if isinstance(value, str | int | float):
        return unicodedata.normalize("NFC", str(value))
    return value


def _rows_of(width: int, wanted: str) -> Any:
    def checked(rows: tuple[tuple[str, ...], ...]) -> tuple[tuple[str, ...], ...]:
        rows = tuple((*row, "") if len(row) == 1 and width == 2 else row for row in rows)
        entries: dict[tuple[str, ...], str] = {}
        for row in rows:
            if len(row) != width or not all(row[:-1] if width == 2 else row):
                raise ValueError(f"each row needs {wanted}")
            if entries.setdefault(row[:-1], row[-1]) != row[-1]:
                raise ValueError(f"there are two entries for {' and '.join(row[:-1])}")
        return tuple((*key, value) for key, value in entries.items())

    return AfterValidator(checked)


Name = Annotated[str, StringConstraints(max_length=MAX_NAME), BeforeValidator(_as_name)]
Table = Annotated[tuple[tuple[Name, ...], ...], BeforeValidator(_as_rows)]


class StateMachine(SequenceLearner):
    key = "state-machine"
    title = "State machine"
    family = "Set by hand"
    summary = "Reads a symbol, moves to the state that table f gives, and writes what table g gives."
    rule = (transduce,)
    main_settings = ("f", "start", "symbols")

    seed: int = inherited(SequenceLearner, "seed", when=lambda s: False)
    f: Annotated[Table, _rows_of(3, "a state, a symbol and the next state")] = setting(
        (("even", "0", "even"), ("even", "1", "odd"), ("odd", "0", "odd"), ("odd", "1", "even")),
        "Transitions f",
        "Rows of a state, a symbol and the next state, as in even 1 odd; odd 1 even.",
        kind="table",
        max_length=MAX_TRANSITIONS,
    )
    g: Annotated[Table, _rows_of(2, "a state and its output")] = setting(
        (("even", "0"), ("odd", "1")),
        "Outputs g",
        "Rows of a state and its output, as in even 0; odd 1. A state with no row writes its own name.",
        kind="table",
        max_length=MAX_STATES,
    )
    start: Name = setting(
        "", "Start", "The state before any symbol is read; by default the first in f.", kind="table"
    )

    @classmethod
    def checked(cls, values: dict[str, Any]) -> "StateMachine":
        """If the user gives f but not g, g is empty, because the default g only fits the default f."""
        return super().checked(({"g": ()} if "f" in values else {}) | values)

    def machine(self) -> Machine:
        f = {(state, symbol): following for state, symbol, following in self.f}
        named = chain((state for state, _ in f), f.values())
        g = {row[0]: row[1] for row in self.g}
        g |= {state: state for state in named if state not in g}
        if not g:
            raise ValueError("The machine has no states. Add one to its tables.")
        if len(g) > MAX_STATES:
            raise ValueError(f"The machine has more than {MAX_STATES} states, which is the limit.")
        if self.start and self.start not in g:
            raise ValueError(f"The start, “{self.start}”, is not one of the machine's states.")
        return Machine(f, g, self.start or (self.f[0][0] if self.f else next(iter(g))), self.symbols)

    def prepare(self, lines: Any, outputs: Any = None) -> Inputs:
        return Inputs(self.checked_examples(lines, outputs)[0], self.machine())

    def steps(self, data: Inputs, start: Step[Any] | None) -> Steps[Machine]:
        longest, stuck_at, missing = data.survey()
        yield Step(data.machine, explain=partial(Explanation, {"s₀": data.machine.start}))
        for time in strides(longest, singly=500):
            machine = replace(data.machine, time=time)
            note = missing_transition(*missing) if missing and time >= stuck_at else ""
            yield Step(machine, explain=partial(_explanation, machine, data.lines), epoch=1, note=note)
        if missing:
            return Outcome("stopped", missing_transition(*missing))
        return Outcome("converged", "Every input is read.")

    def equations(self) -> dict[str, str]:
        return {"Rule": "\n".join(["s_t = f(s_{t-1}, x_t)", "y_t = g(s_t)"])}


def _explanation(machine: Machine, lines: list[str]) -> Explanation:
    t = machine.time
    facts: dict[str, Any] = {"t": t}
    for number, line in enumerate(lines[:8], 1):
        path = machine.path(line, t)
        if path.missing:
            facts[f"input {number}"] = "f({}, {}) is missing".format(*path.missing)
        elif len(path.outputs) == t:
            before, after, y = *path.states[-2:], path.outputs[-1]
            facts[f"input {number}"] = f"f({before}, {path.symbols[t - 1]}) = {after}, and g({after}) = {y}"
    return Explanation(facts)
