"""A world of states and arrows as text, with a line for each arrow."""

import csv
import io

from algorithms.reinforcement.graph import FIELDS, MAX_STATES, ONLY_ACTION, Transition
from playground.limits import UserError
from playground.typed_numbers import field_text, parse_number, parse_share_or_number
from playground.workbenches.worlds.graphs.edits import places_of, rebuilt
from playground.workbenches.worlds.scene import Place, WorldScene, on_circle

LEGEND = (
    f"One arrow on each line:  {', '.join(FIELDS)}. A name alone is a state. The first state is the start."
)


def graph_text(scene: WorldScene) -> str:
    assert scene.graph is not None
    (start, *others), moves = scene.graph.states, scene.graph.moves
    named = {state for move in moves for state in (move.source, move.target)}
    rows = [] if moves and moves[0].source == start else [[start]]
    rows += [[*move[:3], field_text(move.chance), field_text(move.reward)] for move in moves]
    rows += [[state] for state in others if state not in named]
    return "\n".join(", ".join(map(_quoted, row)) for row in rows)


def with_graph_text(scene: WorldScene, text: str) -> WorldScene:
    """The states that were there keep their places and their order, apart from the start."""
    named: dict[str, None] = {}
    moves = []
    for number, line in enumerate(text.splitlines(), 1):
        try:
            cells = _cells(line)
            if len(cells) > 1:
                moves.append(_move(cells))
            named |= dict.fromkeys(cells[0:3:2])
        except (UserError, csv.Error) as error:
            raise UserError(f"Line {number}: {error}") from None
    if len(named) > MAX_STATES:
        raise UserError(f"A world has at most {MAX_STATES} states.")
    before = places_of(scene)
    places = {state: place for state, place in before.items() if state in named}
    new = [state for state in named if state not in places]
    # A state that is being renamed takes the place of its old name.
    vacant = [place for state, place in before.items() if state not in named]
    if len(new) > 1 and not places:
        vacant = list(on_circle(len(new)))
    for state in new:
        places[state] = vacant.pop(0) if vacant else _free_place(list(places.values()))
    start = {state: places[state] for state in list(named)[:1]}
    return rebuilt(scene, start | places, moves, None)


def _cells(line: str) -> list[str]:
    """A spreadsheet copies its cells with tabs between them."""
    reader = csv.reader(
        io.StringIO(line.strip()), delimiter="\t" if "\t" in line else ",", skipinitialspace=True
    )
    cells = [" ".join(cell.split()) for cell in next(reader, [])]
    return [] if tuple(cell.lower() for cell in cells) == FIELDS else cells


def _move(cells: list[str]) -> Transition:
    if not 3 <= len(cells) <= len(FIELDS):
        raise UserError(f"An arrow needs {', '.join(FIELDS)}, with commas between them. Write 0.5, not 0,5.")
    source, action, target, chance, reward = [*cells, "", ""][: len(FIELDS)]
    share = parse_share_or_number(chance or "1")
    return Transition(source, action or ONLY_ACTION, target, share, parse_number(reward or "0"))


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"' if "," in name or '"' in name else name


def _free_place(taken: list[Place]) -> Place:
    """The place that is farthest from those that are taken."""
    options = [(x / 10, y / 10) for x in range(2, 9) for y in range(2, 9)]
    return max(options, key=lambda p: min((abs(complex(*p) - complex(*q)) for q in taken), default=0))
