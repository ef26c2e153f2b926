"""What a world means, and which worlds are refused."""

import re
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import algorithms
from algorithms import MDP, GridWorld
from algorithms.reinforcement.grid_moves import decision_process
from tests.algorithms.reinforcement.examples import ROWS, SLIPPERY, dense, final, random_world


def test_random_worlds_follow_a_plain_reading_of_their_rules():
    for seed in range(150):
        world = random_world(seed)
        (T, R), mdp = dense(world), decision_process(world)
        V = np.random.default_rng(seed).normal(size=mdp.states)
        assert_allclose(mdp.rewards, R, atol=1e-12, err_msg=str(world))
        assert_allclose(mdp.expected(V), T @ V, atol=1e-12, err_msg=str(world))


def test_moves_are_drawn_with_their_chances():
    mdp, rng = decision_process(SLIPPERY), np.random.default_rng(0)
    landed = np.bincount([mdp.draw(8, 0, rng)[1] for _ in range(4000)], minlength=12) / 4000
    assert_allclose(landed[[4, 8, 9]], [0.8, 0.1, 0.1], atol=0.02)


def test_the_largest_world_keeps_no_table_of_states_by_states():
    world = GridWorld(["C " + ". " * 48 + "1"] * 50, slip=0.2)  # with no S, a cliff leads to every open cell
    assert decision_process(world).outcomes.successors.shape == (2500, 4, 3)


def test_rows_as_people_type_them():
    assert GridWorld("\n  .  .\t. 1\r\n. # . −1 \r\nS . . .\n") == GridWorld(ROWS)
    assert GridWorld(["S +1 .5 1e2 0"]).payoffs[0, 1:].tolist() == [1, 0.5, 100, 0]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"rows": [". . 1", "S ."]}, "Row 2 has 2 cells, but the first row has 3"),
        ({"rows": [". . 1", "S x ."]}, "unknown cell 'x' at row 2, column 2"),
        ({"rows": ["S..1"]}, "separated by spaces"),
        ({"rows": ["S nan"]}, "unknown cell 'nan'"),
        ({"rows": ["S 1e999"]}, "The payoff at row 1, column 2"),
        ({"rows": []}, "no cells"),
        ({"rows": ["# 1"]}, "needs an open cell"),
        ({"rows": [["S", "1"]]}, "must be text"),
        ({"rows": [". " * 51]}, "at most 50"),
        ({"slip": 1.2}, "slip is a chance"),
        ({"slip": "0.2"}, "slip is a chance"),
        ({"step_reward": float("nan")}, "step_reward must be a number"),
        ({"payoff": "enter"}, "'leaving' or 'entering'"),
        ({"wind": [1, 0]}, "wind has 2 numbers, but the grid has 4"),
        ({"wind": [0, 0.5, 0, 0]}, "wind in column 2"),
        ({"jumps": [{"from": [0, 0], "to": [1, 1]}]}, "Jump 1 ends in a wall, at [1, 1]"),
        ({"jumps": [{"from": [0, 3], "to": [0, 0]}]}, "Jump 1 starts in an exit"),
        ({"jumps": [{"from": [0, 0], "to": [-1, 0]}]}, "outside the grid"),
        ({"jumps": [{"from": [0, 0], "to": [0, 1]}] * 2}, "Jump 2 starts at [0, 0]"),
        ({"jumps": [{"from": [0, 0]}]}, "must have the fields"),
        ({"rewards": [{"at": [1, 1], "reward": 1}]}, "Reward 1 lies in a wall"),
    ],
)
def test_a_bad_world_is_refused_with_its_place(fields, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        GridWorld(**{"rows": ROWS} | fields)


def test_a_bad_table_is_refused_with_its_place():
    T, R = np.full((3, 2, 3), 1 / 3), np.zeros((3, 2))
    short, negative, endless = T.copy(), T.copy(), R.copy()
    short[2, 1, 0], negative[1, 0], endless[0, 1] = 0.2, [1.5, -0.5, 0], np.inf
    for arguments, message in [
        ((short, R), "State 2, action 1: the chances sum to 0.8666667, not 1"),
        ((negative, R), "State 1, action 0: a chance is negative"),
        ((T, endless), "State 0, action 1: the reward"),
        ((T[:, :, :2], R), "shape"),
        ((T, R.T), "shape"),
        ((T, R, 3), "start must be"),
        (([[1], [1, 2]], R), "array of numbers"),
    ]:
        with pytest.raises(ValueError, match=message):
            MDP(*arguments)
    with pytest.raises(ValueError, match="no table P"):
        MDP.from_gymnasium(object())
    with pytest.raises(ValueError, match="State 0, action 0: there is no next state 4"):
        MDP.from_gymnasium(SimpleNamespace(P={0: {0: [(1.0, 4, 0, False)]}}))
    with pytest.raises(ValueError, match="needs a GridWorld or an MDP"):
        algorithms.create("sarsa").fit(np.zeros((3, 2)))


def test_a_state_that_is_never_left_and_pays_nothing_ends_an_episode():
    mdp = MDP([[[0, 1], [1, 0]], [[0, 1], [0, 1]]], [[5, -1], [0, 0]])
    model = final("q-learning", mdp, episodes=30, learning_rate=1, discount=1).model
    assert model.q.tolist() == [[5, 4], [0, 0]] and model.record.moves < 100
