"""Storing the record of what an agent has done."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.state import State, count, numbers, whole_numbers
from algorithms.reinforcement.agent import EPISODE, MOVE, TRAIL, EpisodeLog, Log, Move, Record
from algorithms.reinforcement.mdp import MDP


def record_state(record: Record) -> dict[str, Array]:
    last = np.array([] if record.last is None else [tuple(record.last)], MOVE)
    greedy = record.episodes["greedy"]
    valued = np.flatnonzero(~np.isnan(greedy))
    return {
        "trail": np.array(record.trail),
        "in_episode": np.array(int(record.playing)),
        "return_so_far": np.array(record.earned, float),
        "moves_so_far": np.array(record.length),
        "total_moves": np.array(record.moves),
        "steered": np.array(record.steered, int),
        "visits": record.visits,
        "episode_returns": record.episodes["return"],
        "episode_moves": record.episodes["moves"],
        "greedy_episodes": valued,
        "greedy_values": np.where(np.isfinite(greedy[valued]), greedy[valued], -np.inf),
        **_moves_state("last", last),
        **_moves_state("memory", record.experience),
    }


def restored_record(state: State, mdp: MDP) -> Record:
    returns = numbers(state, "episode_returns", (None,))
    episodes = np.zeros(len(returns), EPISODE)
    episodes["return"], episodes["moves"] = returns, whole_numbers(state, "episode_moves", returns.shape)
    episodes["greedy"] = np.nan
    if "greedy_episodes" in state:  # they are only used for a plot, so they are optional
        valued = whole_numbers(state, "greedy_episodes", (None,), len(returns) - 1)
        episodes["greedy"][valued] = numbers(state, "greedy_values", valued.shape, may_be_minus_infinity=True)
    last, memory = _restored_moves(state, "last", mdp)[-1:].tolist(), _restored_moves(state, "memory", mdp)
    return Record(
        trail=tuple(whole_numbers(state, "trail", (None,), mdp.states - 1)[-TRAIL - 1 :].tolist()),
        last=Move(*last[0]) if last else None,
        playing=bool(count(state, "in_episode", 1)),
        earned=float(numbers(state, "return_so_far", ())),
        length=count(state, "moves_so_far"),
        moves=count(state, "total_moves"),
        steered=tuple(whole_numbers(state, "steered", (None,), mdp.actions - 1).tolist()),
        visits=whole_numbers(state, "visits", (mdp.states,)),
        finished=len(episodes),
        episode_log=EpisodeLog(episodes),
        move_log=Log(memory),
        remembered=len(memory),
    )


def _moves_state(prefix: str, moves: Array) -> dict[str, Array]:
    columns = {"states": "s", "actions": "a", "rewards": "r", "next_states": "s2"}
    return {f"{prefix}_{name}": moves[column] for name, column in columns.items()}


def _restored_moves(state: State, prefix: str, mdp: MDP) -> Array:
    rewards = numbers(state, f"{prefix}_rewards", (None,))
    moves = np.zeros(len(rewards), MOVE)
    moves["r"] = rewards
    moves["s"] = whole_numbers(state, f"{prefix}_states", rewards.shape, mdp.states - 1)
    moves["a"] = whole_numbers(state, f"{prefix}_actions", rewards.shape, mdp.actions - 1)
    moves["s2"] = whole_numbers(state, f"{prefix}_next_states", rewards.shape, mdp.states)
    return moves
