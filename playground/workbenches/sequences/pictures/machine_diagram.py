"""A state machine as circles and arrows."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from algorithms.sequences.machine import Machine
from playground.render.marks import Dots, Line, Mark
from playground.render.state_diagram import StateDiagram
from playground.wording import shortened
from playground.workbenches.sequences.pictures.paper import shown

MOST_LABELLED = 60  # arrows; with more, only those in use are labelled
Diagram = StateDiagram[str]


def machine_marks(
    diagram: Diagram,
    machine: Machine,
    symbols: Sequence[str],
    taken: Mapping[tuple[str, str], int],
    current_states: Sequence[str],
    stuck: Collection[tuple[str, str]],
) -> list[Mark]:
    """Draw the machine.

    `taken` gives the input that has just used each entry of f. `current_states` gives each input's state,
    and `stuck` the missing entries at which an input has stopped.
    """
    marks: list[Mark] = [
        diagram.discs(set(current_states), "accent", 0.16, "current state"),
        diagram.outlines(machine.g),
    ]
    edges = defaultdict(list)
    for (state, symbol), following in machine.f.items():
        edges[state, following].append(symbol)
    unused = []
    for (state, following), own in edges.items():
        path = diagram.path(state, following)
        used_by = next((taken[state, x] for x in own if (state, x) in taken), None)
        if used_by is None:
            unused.append(path)
        else:
            marks += diagram.arrows([path], used_by, 2.8)
        if used_by is not None or len(edges) <= MOST_LABELLED:
            at, text = (
                diagram.label_place(path, state == following),
                shortened(", ".join(map(shown, own)), 14),
            )
            marks.append(diagram.label(at, text))
    marks += diagram.arrows([*unused, diagram.entry(machine.start)], "muted", 1.4, "transition")
    for state, output in machine.g.items():
        marks += [diagram.title(state, state), diagram.subtitle(state, f"y = {output or '–'}")]
        if lacking := [x for x in symbols if (state, x) not in machine.f]:
            marks += _missing(diagram, state, lacking, any((state, x) in stuck for x in lacking))
    for number, state in enumerate(current_states):
        turn = 0.42 * current_states[:number].count(state) - np.pi / 2 + 0.5
        place = diagram.xy(diagram.centres[state] + diagram.radius * np.exp(1j * turn))
        marks.append(Dots(place[None], number, 11, number))
    return marks


def _missing(diagram: Diagram, state: str, symbols: list[str], is_reached: bool) -> list[Mark]:
    direction = diagram.outward(state) * np.exp(1.25j)
    way = diagram.centres[state] + direction * (diagram.radius + np.array([0, 20, 30]))
    text, width = shortened(", ".join(map(shown, symbols)), 10) + " ?", 2.6 if is_reached else 1.3
    return [
        Line(diagram.xy(way[:2]), "warning", width, dashed=not is_reached, name="missing transition"),
        diagram.label(way[2], text, "warning", small=not is_reached),
    ]
