"""Hidden Markov models, against sums over every path."""

from itertools import product

import numpy as np
import pytest

import algorithms

SYMBOLS = "abc"


def random_model(seed, states=3):
    rng = np.random.default_rng(seed)
    start, *transitions = rng.dirichlet(np.ones(states), states + 1)
    return algorithms.HMM(start, transitions, rng.dirichlet(np.ones(3), states), SYMBOLS)


def every_path(model, line):
    """Each path of states, and its chance together with the line."""
    paths = np.array(list(product(range(len(model.start)), repeat=len(line))))
    written = model.emissions[paths, [model.symbols.index(symbol) for symbol in line]].prod(axis=1)
    moved = model.transitions[paths[:, :-1], paths[:, 1:]].prod(axis=1)
    return paths, model.start[paths[:, 0]] * moved * written


@pytest.mark.parametrize("line", ["a", "cb", "abcca", "bbbacab"])
@pytest.mark.parametrize("seed", range(3))
def test_inference_agrees_with_every_path(seed, line):
    model = random_model(seed)
    paths, chances = every_path(model, line)
    posteriors = np.einsum("p,ptk->tk", chances / chances.sum(), paths[..., None] == np.arange(3))
    assert model.log_likelihood(line) == pytest.approx(np.log(chances.sum()))
    np.testing.assert_allclose(model.posteriors(line), posteriors)
    assert model.decode(line).tolist() == paths[chances.argmax()].tolist()


def test_a_round_gives_the_expected_counts_over_every_path():
    lines = ["abcca", "b", "cab", "cab"]
    before, after = (step.model for step in algorithms.create("hmm", states=3, rounds=1).train(lines))
    start, transitions, emissions = np.zeros(3), np.zeros((3, 3)), np.zeros((3, 3))
    for line in lines:
        paths, chances = every_path(before, line)
        for path, weight in zip(paths, chances / chances.sum(), strict=True):
            start[path[0]] += weight
            np.add.at(transitions, (path[:-1], path[1:]), weight)
            np.add.at(emissions, (path, [SYMBOLS.index(symbol) for symbol in line]), weight)
    for counts, found in zip(
        (start, transitions, emissions), (after.start, after.transitions, after.emissions), strict=True
    ):
        np.testing.assert_allclose(found, counts / counts.sum(axis=-1, keepdims=True))


@pytest.mark.parametrize("lines", [["a"], ["aaaa"] * 3, random_model(0).sample(9, length=12)])
@pytest.mark.parametrize("states", [1, 2, 8])
def test_the_loss_never_rises(lines, states):
    steps = list(algorithms.create("hmm", states=states, rounds=25).train(lines))
    assert (np.diff([step.loss for step in steps]) <= 1e-12).all()
    total = sum(map(steps[-1].model.log_likelihood, lines))
    assert steps[-1].loss == pytest.approx(-total / sum(map(len, lines)), abs=1e-12)


def test_a_long_line_does_not_underflow():
    model = algorithms.HMM([0.5, 0.5], [[0.9, 0.1], [0.1, 0.9]], [[0.5, 0.5]] * 2, "ab")
    assert model.log_likelihood("ab" * 1000) == pytest.approx(2000 * np.log(0.5))
    np.testing.assert_allclose(model.posteriors("ab" * 1000), 0.5)


def test_a_line_may_be_words_or_a_list_or_empty():
    model = algorithms.HMM(
        [0.5, 0.5], [[0.7, 0.3], [0.3, 0.7]], [[0.9, 0.1], [0.2, 0.8]], ["umbrella", "none"]
    )
    assert model.posteriors("umbrella umbrella")[0, 0] == pytest.approx(0.883, abs=5e-4)
    assert model.decode(["umbrella", "none", "none"]).tolist() == [0, 1, 1]
    assert (model.log_likelihood(""), model.posteriors("").shape, model.decode("").size) == (0, (0, 2), 0)


def test_impossible_lines_and_bad_tables_are_named():
    model = algorithms.HMM([1, 0], np.eye(2), np.eye(2), "ab")
    assert model.log_likelihood("ab") == -np.inf
    with pytest.raises(ValueError, match="chance of 0"):
        model.decode("ab")
    with pytest.raises(ValueError, match="'z' is not one"):
        model.posteriors("az")
    with pytest.raises(ValueError, match=r"row 1 of transitions sum to 0\.9"):
        algorithms.HMM([1, 0], [[1, 0], [0.5, 0.4]], np.eye(2), "ab")


def test_given_chances_are_kept_and_the_others_take_the_rest():
    learner = algorithms.create(
        "hmm", learn=False, transitions="A B 0.1; start B 1", emissions="B a 0.9; B b 0.6"
    )
    (step,) = learner.train(["ab"])
    assert step.model.start.tolist() == [0, 1]
    np.testing.assert_allclose(step.model.transitions[0], [0.9, 0.1])
    np.testing.assert_allclose(step.model.emissions[1], [0.6, 0.4])
    assert "emissions of B sum to 1.5" in step.note
