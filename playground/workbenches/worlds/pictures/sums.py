"""The arithmetic behind a cell's value and behind an update, in words."""

from algorithms.core.arrays import Array
from algorithms.reinforcement.acting import Learned
from algorithms.reinforcement.grid import CLIFF, WALL, Cell, GridWorld
from algorithms.reinforcement.mdp import MDP, cell_name
from algorithms.reinforcement.model import Solution
from algorithms.reinforcement.policy_search import SoftmaxPolicy
from algorithms.reinforcement.sweeps import Plan
from algorithms.reinforcement.temporal_difference import UpdatedTable
from playground.wording import counted, number_text
from playground.workbenches.worlds.pictures.layout import NEGLIGIBLE

SIGNS = "↑→↓←"


def about_cell(world: GridWorld, at: Cell, model: Solution | None) -> str:
    s, cell, name = world.state(*at), world.cell(at), cell_name(at)
    if cell == WALL:
        return f"{name} is a wall."
    if cell == CLIFF:
        return f"{name} is a cliff: entering it pays {_text(world.cliff_reward)} and leads back to the start."
    if model is None:
        return name
    if model.mdp.ends[s]:
        return f"{name} is an exit: entering it pays {_text(float(cell))} and ends the episode, so V = 0."
    return about_state(model, s)


def about_state(model: Solution, s: int) -> str:
    if not model.mdp.live[s]:
        return f"{model.mdp.state_name(s)} has no moves, so it ends the episode, and V = 0."
    return "\n".join(_planned(model, s) if isinstance(model, Plan) else _learned(model, s))


def bellman_sum(mdp: MDP, s: int, a: int, discount: float, V: Array) -> tuple[str, float]:
    """Σ T (r + γ V(s′)) as text, and its value. A reward that all outcomes share is written once, first."""
    ahead, outcomes = mdp.extended(V), mdp.listed(s, a)
    total = sum(chance * (reward + discount * float(ahead[to])) for chance, to, reward in outcomes)
    if len(outcomes) > 1 and len(rewards := {reward for *_, reward in outcomes}) == 1:
        future = " + ".join(f"{_text(chance)}×{_factor(ahead[to])}" for chance, to, _ in outcomes)
        return f"{_text(rewards.pop())} + {_text(discount)} × ({future})", total
    terms = []
    for chance, to, reward in outcomes:
        term = (
            _text(reward)
            if to == mdp.states
            else f"{_text(reward)} + {_text(discount)} × {_factor(ahead[to])}"
        )
        terms.append(term if chance > 1 - 1e-12 else f"{_text(chance)}×({term.replace(' × ', '×')})")
    return " + ".join(terms), total


def update_sum(model: UpdatedTable) -> str:
    """The latest update of Q with its numbers, or "" if there is none."""
    if (move := model.record.last) is None or (backup := model.backup) is None:
        return ""
    old, future = float(backup.old), float(backup.future)
    new = old + backup.alpha * (move.r + model.discount * future - old)
    target = f"{_text(move.r)} + {_text(model.discount)} × {_factor(future)}"
    name = f"Q({model.mdp.state_name(move.s)}, {model.mdp.action_name(move.s, move.a)})"
    return f"{name} ← {_text(old)} + {_text(backup.alpha)} × ({target} − {_factor(old)}) = {_text(new)}"


def _planned(plan: Plan, s: int) -> list[str]:
    name, mdp = _v_name(plan.mdp, s), plan.mdp
    if plan.before is None:
        return [f"{name} = 0, as every value is before the first step."]
    if _is_exit(mdp, s):
        return [f"{name} = {_text(plan.V[s])}: the only action here is to leave, which pays that."]
    sums = [bellman_sum(mdp, s, a, plan.discount, plan.before) for a in range(mdp.allowed[s].sum())]
    lines = [f"{_q_name(mdp, s, a)} = {terms} = {_text(total)}" for a, (terms, total) in enumerate(sums)]
    if plan.evaluated is None:
        return [f"{name} = the largest Q = {_text(plan.V[s])}", *lines]
    mixed = [(chance, total) for chance, (_, total) in zip(plan.evaluated[s], sums, strict=False) if chance]
    mean = sum(chance * total for chance, total in mixed)
    terms = " + ".join(f"{_text(chance)} × {_factor(total)}" for chance, total in mixed)
    # Just after an improvement, V is still the old policy's.
    stale = abs(mean - plan.V[s]) > 1e-6 * abs(mean)
    lead = f"{name} = {_text(plan.V[s])}; the new policy gives" if stale else f"{name} ="
    return [f"{lead} {terms} = {_text(mean)}", *lines]


def _learned(model: Solution, s: int) -> list[str]:
    assert isinstance(model, Learned)
    mdp, q, V = model.mdp, model.q[s], model.values
    lead = f"{_v_name(mdp, s)} = {_text(V[s])} after {counted(int(model.record.visits[s]), 'visit')}."
    if _is_exit(mdp, s):
        return [f"{lead} Leaving from here pays {_text(mdp.rewards[s, 0])}."]
    lines = [f"{lead} Each Q, and the Bellman sum in the true world:"]
    for a in range(mdp.allowed[s].sum()):
        terms, total = bellman_sum(mdp, s, a, model.discount, V)
        chance = f", π {_text(model.followed[s, a])}" if isinstance(model, SoftmaxPolicy) else ""
        lines.append(f"{_q_name(mdp, s, a)} = {_text(q[a])}{chance};   {terms} = {_text(total)}")
    return lines


def _is_exit(mdp: MDP, s: int) -> bool:
    return mdp.grid is not None and not mdp.allowed[s].all()


def _v_name(mdp: MDP, s: int) -> str:
    return f"V{mdp.state_name(s)}" if mdp.grid else f"V({mdp.state_name(s)})"


def _q_name(mdp: MDP, s: int, a: int) -> str:
    return f"Q{SIGNS[a]}" if mdp.grid else f"Q({mdp.action_name(s, a)})"


def _text(value: float) -> str:
    if abs(value) < NEGLIGIBLE:
        return "0"
    return number_text(float(value), 3 if abs(value) < 1 else 4)


def _factor(value: float) -> str:
    return f"({_text(value)})" if value < 0 else _text(value)
