"""Edits to a world of states and arrows. Each takes a scene and gives a new one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from algorithms.reinforcement.graph import GraphWorld, Transition
from playground.limits import UserError, as_user_error
from playground.workbenches.worlds.edits import evaluating_drawn_policy
from playground.workbenches.worlds.scene import ANY_ACTION, Place, WorldScene, on_circle


def graph_of(scene: WorldScene) -> GraphWorld:
    assert scene.graph is not None
    return scene.graph


def places_of(scene: WorldScene) -> dict[str, Place]:
    states = graph_of(scene).states
    return dict(zip(states, scene.places or on_circle(len(states)), strict=True))


def policy_of(scene: WorldScene) -> dict[str, str]:
    """The action that the user chose in each state, if any."""
    graph = graph_of(scene)
    return {graph.states[s]: graph.actions[s][a] for s, a in enumerate(scene.drawn) if a != ANY_ACTION}


def with_policy(scene: WorldScene, policy: dict[str, str]) -> WorldScene:
    """Choices of states or actions that do not exist are dropped."""
    graph = graph_of(scene)
    drawn = tuple(
        actions.index(policy[state]) if policy.get(state) in actions else ANY_ACTION
        for state, actions in zip(graph.states, graph.actions, strict=True)
    )
    return replace(scene, drawn=drawn if max(drawn) != ANY_ACTION else ())


def rebuilt(
    scene: WorldScene, places: dict[str, Place], moves: Iterable[Any], selected: str | int | None
) -> WorldScene:
    with as_user_error():
        graph = GraphWorld(list(places), moves)
    changed = replace(scene, graph=graph, places=tuple(places.values()), selected=selected)
    return with_policy(changed, policy_of(scene))


def add_state(scene: WorldScene, place: Place) -> WorldScene:
    places = places_of(scene)
    name = next(name for number in count(len(places) + 1) if (name := f"s{number}") not in places)
    return rebuilt(scene, places | {name: place}, graph_of(scene).moves, name)


def move_state(scene: WorldScene, state: str, place: Place) -> WorldScene:
    return replace(scene, places=tuple((places_of(scene) | {state: place}).values()))


def rename_state(scene: WorldScene, old: str, new: str) -> WorldScene:
    if (new := " ".join(new.split())) != old and new in graph_of(scene).states:
        raise UserError(f"There is a state “{new}” already.")
    names = {state: new if state == old else state for state in graph_of(scene).states}
    places = {names[state]: place for state, place in places_of(scene).items()}
    moves = [m._replace(source=names[m.source], target=names[m.target]) for m in graph_of(scene).moves]
    policy = {names[state]: action for state, action in policy_of(scene).items()}
    return with_policy(rebuilt(scene, places, moves, new), policy)


def start_at(scene: WorldScene, state: str) -> WorldScene:
    places = places_of(scene)
    return rebuilt(scene, {state: places[state]} | places, graph_of(scene).moves, state)


def add_move(scene: WorldScene, source: str, action: str, target: str, reward: float) -> WorldScene:
    """The new arrow gets the chance that its action lacks, or else an equal share."""
    graph, action = graph_of(scene), " ".join(action.split())
    others = graph.outcomes(source, action)
    for move in others:
        if move.target == target:
            return replace(scene, selected=graph.moves.index(move))
    lacking = round(1 - sum(move.chance for move in others), 12)
    chance = lacking if lacking > 1e-6 else 1 / (len(others) + 1)
    moves = [*_scaled(graph.moves, others, 1 - chance), Transition(source, action, target, chance, reward)]
    return rebuilt(scene, places_of(scene), moves, len(graph.moves))


def change_move(scene: WorldScene, index: int, **values: Any) -> WorldScene:
    moves = list(graph_of(scene).moves)
    moves[index] = moves[index]._replace(**values)
    return rebuilt(scene, places_of(scene), moves, index)


def remove(scene: WorldScene, part: str | int) -> WorldScene:
    """Remove a state with its arrows, or one arrow. The other outcomes of an action take up its chance."""
    graph, places = graph_of(scene), places_of(scene)
    moves = [move for at, move in enumerate(graph.moves) if part not in (at, move.source, move.target)]
    for pair in {move[:2] for move in set(graph.moves) - set(moves)} - set(graph.wrong_sums):
        moves = _scaled(moves, [move for move in moves if move[:2] == pair], 1.0)
    return rebuilt(scene, {state: at for state, at in places.items() if state != part}, moves, None)


def normalise(scene: WorldScene) -> WorldScene:
    graph = graph_of(scene)
    moves = list(graph.moves)
    for pair in graph.wrong_sums:
        moves = _scaled(moves, graph.outcomes(*pair), 1.0)
    return rebuilt(scene, places_of(scene), moves, scene.selected)


def choose_action(scene: WorldScene, index: int, state: str, action: str) -> WorldScene:
    """Draw a policy. An empty action leaves the state's choice to chance."""
    return evaluating_drawn_policy(with_policy(scene, policy_of(scene) | {state: action}), index)


def clear(scene: WorldScene) -> WorldScene:
    return replace(rebuilt(scene, {"s1": (0.2, 0.5)}, (), None), steered=(), waits=False, sample="")


def _scaled(moves: Sequence[Transition], chosen: Sequence[Transition], total: float) -> list[Transition]:
    """The moves, with the chances of the chosen ones scaled to this total."""
    present = sum(move.chance for move in chosen)

    def scaled(move: Transition) -> Transition:
        return move._replace(
            chance=round(total * (move.chance / present if present else 1 / len(chosen)), 12)
        )

    return [scaled(move) if move in chosen else move for move in moves]
