"""Edits to a state machine's tables. Each gives the settings that make the changed machine."""

from itertools import chain, islice
from typing import Any

from algorithms.sequences.machine import MAX_STATES, Machine
from algorithms.sequences.text import split
from playground.limits import UserError
from playground.workbenches.sequences.scene import SequenceScene

MAX_SYMBOLS = 64  # columns of the table
_INPUTS_SEARCHED, _CHARACTERS_SEARCHED = 200, 2_000


def alphabet(scene: SequenceScene, machine: Machine) -> list[str]:
    """The table's columns: the symbols in f, and then those of the inputs that f lacks."""
    inputs = (
        line.partition("\t")[0] if scene.paired else line for line in scene.training.lines[:_INPUTS_SEARCHED]
    )
    typed = chain.from_iterable(
        split(line[:_CHARACTERS_SEARCHED], machine.unit) for line in inputs if line.strip()
    )
    own = sorted({symbol for _, symbol in machine.f})
    return list(islice(dict.fromkeys(chain(own, typed)), MAX_SYMBOLS))


def set_transition(machine: Machine, state: str, symbol: str, following: str) -> dict[str, Any]:
    """Set an entry of f. An empty `following` removes the entry, and an unknown one adds a state."""
    f = {key: value for key, value in (machine.f | {(state, symbol): following}).items() if value}
    return _settings(
        f, machine.g | ({following: machine.g.get(following, "0")} if following else {}), machine.start
    )


def set_output(machine: Machine, state: str, output: str) -> dict[str, Any]:
    return _settings(machine.f, machine.g | {state: output}, machine.start)


def rename(machine: Machine, old: str, new: str) -> dict[str, Any]:
    """Rename a state. An empty `old` adds a state, and an empty `new` removes one."""
    if new in machine.g and new != old:
        raise UserError(f"There is a state “{new}” already.")
    names = {state: new if state == old else state for state in machine.g}
    g = {names[state]: output for state, output in machine.g.items() if names[state]}
    if new and not old:
        g[new] = "0"
    if not g:
        raise UserError("A machine needs at least one state.")
    f = {(names[s], x): names[to] for (s, x), to in machine.f.items() if names[s] and names[to]}
    return _settings(f, g, names[machine.start] or next(iter(g)))


def _settings(f: dict[tuple[str, str], str], g: dict[str, str], start: str) -> dict[str, Any]:
    if len(g) > MAX_STATES:
        raise UserError(f"A machine can have at most {MAX_STATES} states.")
    is_default = start == next((state for state, _ in f), next(iter(g)))
    return {"f": f, "g": g, "start": "" if is_default else start}
