"""What a setting's help text promises stays true beside every other setting."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose

from algorithms.catalogue import CATALOGUE, create
from tests.algorithms.examples import KEYS, learned, places, problem, quick

SHIFT, SCALE = np.array([3.0, -2.0]), np.array([2.0, 0.5])
# Beside every choice and switch, these values are crossed.
VALUES = {
    "epochs": 2,
    "tolerance": 0,
    "batch_size": 7,
    "l2": 0.2,
    "l1": 0.05,
    "omit": ("x2",),
    "hidden": (3,),
    "dropout": 0.3,
    "input_noise": 0.2,
    "max_depth": 2,
    "min_leaf": 4,
    "prune": 0.02,
    "max_features": 1,
    "k": 2,
    "restarts": 2,
    "costs": (1, 5),
    "priors": (3, 1),
    "C": 0.3,
    "components": 2,
    "rounds": 2,
    "threshold": 1.0,
}
BUDGETS = {"epochs": 1, "trees": 2, "tries": 3, "max_steps": 6}


def variations(key):
    for name, described in CATALOGUE[key].describe().items():
        if key in ("diffusion", "gan") and name == "batch_size":
            continue  # its batches are not of the user's points
        if described.kind in ("choice", "switch"):
            values = described.choices or (False, True)
            yield from ((name, value) for value in values if value != described.default)
        elif name in VALUES and (VALUES[name] or "gt" not in described.limits):
            yield name, VALUES[name]


@cache
def example(key):
    X, y = problem(key, 20)
    return X * SCALE + SHIFT, y  # off centre and unevenly spread, so that Standardise matters


def trees_of(model):
    return getattr(model, "trees", getattr(model, "terms", [model]))


def passes_through_the_origin(learner, steps, X):
    if learner.features in ("none", "poly"):
        assert all(not step.model.scores([[0, 0]]).any() for step in steps)
        assert steps[-1].model.parameters()["offset"] == 0


def is_standardised(learner, steps, X):
    Z = steps[-1].model.standardised(X)
    if getattr(learner, "features", "") == "typed":  # typed features are rescaled in place of the inputs
        Z = steps[-1].model.features(Z)
    assert_allclose(Z.std(axis=0), 1)
    assert np.allclose(Z.mean(axis=0), 0) == getattr(learner, "offset", True)


def keeps_to_its_epochs(learner, steps, X):
    assert steps[-1].epoch <= 2 + (learner.key == "diffusion")


def runs_every_epoch(learner, steps, X):
    if "epochs" in learner.applicable():
        assert steps[-1].epoch == learner.epochs + (learner.key == "diffusion")  # whose drawing is one more


def takes_batches(learner, steps, X):
    if "batch_size" in learner.applicable():
        assert len(steps[1].explain().points) == 7


def omits_the_term(learner, steps, X):
    assert "x2" not in steps[-1].model.features.terms
    if learner.features == "none":
        assert_allclose(steps[-1].model.scores(X + np.array([0, 5])), steps[-1].model.scores(X))


def keeps_to_its_depth(learner, steps, X):
    assert all(tree.parameters()["depth"] <= 2 for tree in trees_of(steps[-1].model))


def keeps_its_leaves_full(learner, steps, X):
    assert all(tree.nodes.count[tree.leaves()].min() >= 4 for tree in trees_of(steps[-1].model))


def predicts_the_least_cost(learner, steps, X):
    model = steps[-1].model
    assert (model.predict(X) == (model.scores(X) * [1, 5]).argmax(axis=1)).all()


def uses_the_priors(learner, steps, X):
    assert steps[-1].model.parameters()["priors"] == [0.75, 0.25]


def bounds_the_dual_weights(learner, steps, X):
    assert np.abs(steps[-1].model.parameters()["dual_coefficients"]).max() <= 0.3


def has_upright_ovals(learner, steps, X):
    assert not steps[-1].model.gaussians()[1][:, 0, 1].any()


def keeps_the_best(learner, steps, X):
    assert steps[-1].loss == min(step.loss for step in steps)


def starts_from_nothing(learner, steps, X):
    assert np.ptp(steps[0].model.scores(X), axis=0).max() == 0


def predicts_without_chance(learner, steps, X):
    assert (steps[-1].model.scores(X) == steps[-1].model.scores(X)).all()


def reports_the_penalty(learner, steps, X):
    assert steps[-1].loss_parts.penalty > 0 or getattr(learner, "init", "") == "zeros"


PROMISES = {
    ("offset", False): passes_through_the_origin,
    ("standardize", True): is_standardised,
    ("epochs", 2): keeps_to_its_epochs,
    ("tolerance", 0): runs_every_epoch,
    ("batch_size", 7): takes_batches,
    ("omit", ("x2",)): omits_the_term,
    ("max_depth", 2): keeps_to_its_depth,
    ("min_leaf", 4): keeps_its_leaves_full,
    ("costs", (1, 5)): predicts_the_least_cost,
    ("priors", (3, 1)): uses_the_priors,
    ("C", 0.3): bounds_the_dual_weights,
    ("covariance", "diagonal"): has_upright_ovals,
    ("covariance", "spherical"): has_upright_ovals,
    ("variant", "pocket"): keeps_the_best,
    ("init", "zeros"): starts_from_nothing,
    ("dropout", 0.3): predicts_without_chance,
    ("input_noise", 0.2): predicts_without_chance,
    ("l2", 0.2): reports_the_penalty,
}


def weights_give_the_scores(model, X):
    """The reported weights are in the user's units, whatever training used."""
    found = model.parameters()
    if "weights" in found and "standardization" not in found and hasattr(model, "features"):
        names = {"x1": X[:, 0], "x2": X[:, 1], "sin": np.sin, "cos": np.cos}
        if model.features.kind != "rbf":
            terms = np.column_stack([eval(term.replace("^", "**"), names) for term in found["terms"]])
            scores = model.margins(X) if len(model.classes) else model.predict(X)
            offset = -found["thresholds"][0] if "thresholds" in found else found["offset"]
            assert_allclose(terms @ found["weights"] + offset, scores, atol=1e-7)


@pytest.mark.parametrize("key", KEYS)
def test_every_pair_of_settings_keeps_its_promises(key):
    X, y = example(key)
    budgets = {name: value for name, value in BUDGETS.items() if name in CATALOGUE[key].model_fields}
    singles = [(one, ("seed", 0)) for one in variations(key)]
    for pair in [*singles, *combinations(variations(key), 2)]:
        if pair[0][0] == pair[1][0]:
            continue
        learner = quick(key, **budgets | dict(pair))
        steps = list(learner.train(X, y))
        try:
            assert np.isfinite(steps[-1].model.scores(places())).all()
            weights_give_the_scores(steps[-1].model, X)
            for chosen in pair:
                if chosen in PROMISES and not steps[-1].has_diverged:
                    PROMISES[chosen](learner, steps, X)
        except AssertionError as error:
            error.add_note(f"with {pair}")
            raise


@pytest.mark.parametrize("optimizer", ["exact", "gd"])
def test_without_an_offset_standardising_finds_the_same_line(optimizer):
    x, y = np.array([1.0, 2, 4, 7]), np.array([4.0, 5, 9, 12])
    found = learned("linear-regression", x[:, None], y, offset=False, standardize=True, optimizer=optimizer)
    assert found["offset"] == 0
    assert_allclose(found["weights"], x @ y / (x @ x), rtol=1e-4)
    assert create("perceptron", offset=False, standardize=True).fit([[1], [3]], [0, 1]).margins([[0]]) == 0
