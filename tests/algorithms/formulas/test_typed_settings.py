"""Typed features, kernels, losses and activations."""

import pickle

import numpy as np
import pytest
from sklearn.linear_model import PoissonRegressor, QuantileRegressor

from algorithms import create
from algorithms.catalogue import CATALOGUE
from algorithms.core.learner import last
from algorithms.features import pretty_term

RNG = np.random.default_rng(0)
X = RNG.uniform(-3, 3, (60, 2))
CLASSES = (X[:, 0] * X[:, 1] + 0.5 * X[:, 0] + RNG.normal(size=60) > 0).astype(int)
THREE = CLASSES + (X[:, 1] > 2)
TARGETS = 2 * X[:, 0] - X[:, 1] ** 2 + RNG.normal(size=60)
WITH_FEATURES = [key for key, kind in CATALOGUE.items() if "formulas" in kind.describe()]


def labels(key):
    return TARGETS if CATALOGUE[key].task == "regression" else CLASSES


def run(key, y=None, inputs=X, **settings):
    short = {"epochs": 5} if key.startswith(("mlp", "perceptron")) else {}
    return last(create(key, **short | settings).train(inputs, labels(key) if y is None else y))


@pytest.mark.parametrize("key", WITH_FEATURES)
def test_typed_monomials_give_the_polynomial_model(key):
    typed = run(key, features="typed", formulas="x1; x2; x1^2; x1 x2; x2²")
    assert typed.model.scores(X) == pytest.approx(run(key, features="poly").model.scores(X), abs=1e-6)


@pytest.mark.parametrize(
    ("key", "name", "formula", "built_in"),
    [
        ("svm", "kernel", "exp(-dist^2 / 2)", "rbf"),
        ("svm", "kernel", "(0.15 dot + 1)^3", "poly"),
        ("svm-gd", "loss", "max(0, 1 - m)", "hinge"),
        ("linear-regression", "loss", "(g - a)^2", "squared"),
        ("linear-regression", "loss", "abs(g - a)", "absolute"),
        ("mlp-regression", "loss", "abs(g - a)", "absolute"),
        ("mlp-regression", "activation", "tanh(z)", "tanh"),
        ("mlp", "activation", "max(z, 0)", "relu"),
    ],
)
def test_a_typed_formula_gives_what_the_built_in_one_gives(key, name, formula, built_in):
    for y in (TARGETS,) if "regression" in key else (CLASSES, THREE):
        typed, usual = (
            run(key, y, **{name: "typed", f"{name}_formula": formula}),
            run(key, y, **{name: built_in}),
        )
        assert typed.loss == pytest.approx(usual.loss, rel=1e-5)
        copy = pickle.loads(pickle.dumps(typed.model))
        assert copy.scores(X) == pytest.approx(usual.model.scores(X), abs=0.01)
        assert copy.grid([0, 1], [1, 2]) == pytest.approx(usual.model.grid([0, 1], [1, 2]), abs=0.01)


@pytest.mark.parametrize("scale", [1e-6, 1.0, 1e6])
def test_the_default_optimiser_finds_a_quantile_in_any_units(scale):
    model = run("linear-regression", scale * TARGETS, X * [1000, 0.001], loss="typed").model
    oracle = QuantileRegressor(quantile=0.9, alpha=0).fit(X, TARGETS)
    assert model.predict(X * [1000, 0.001]) / scale == pytest.approx(oracle.predict(X), abs=1e-5)


@pytest.mark.parametrize("l1", [0.01, 0.3, 3.0])
def test_the_default_optimiser_leaves_the_corner_of_an_l1_penalty(l1):
    for key, formula in (("linear-regression", "(g - a)^2"), ("svm-gd", "max(0, 1 - m)")):
        typed = run(key, features="poly", degree=3, l1=l1, loss="typed", loss_formula=formula)
        assert typed.loss == pytest.approx(run(key, features="poly", degree=3, l1=l1).loss, rel=1e-4)


def test_a_loss_with_no_value_at_zero_starts_from_the_mean():
    counts = np.random.default_rng(1).poisson(10 + 2 * X[:, 0])
    linear = run("linear-regression", counts, loss="typed", loss_formula="g - a log(g)")
    assert linear.model.parameters()["weights"] == pytest.approx([2, 0], abs=0.4)
    logs = run("linear-regression", counts, loss="typed", loss_formula="exp(g) - a g").model
    oracle = PoissonRegressor(alpha=0, tol=1e-10).fit(X, counts)
    assert logs.parameters()["weights"] == pytest.approx(oracle.coef_, abs=1e-6)


def test_a_negative_loss_is_not_taken_for_divergence():
    shifted = run("linear-regression", loss="typed", loss_formula="(g - a)^2 - 1e3", optimizer="gd")
    assert shifted.loss + 1e3 == pytest.approx(run("linear-regression").loss, rel=0.02)


def test_formulas_see_the_users_units_when_standardising():
    inputs, settings = X + 4, {"features": "typed", "formulas": "log(x1); x2"}
    step = run("linear-regression", 3 * np.log(inputs[:, 0]) + 1, inputs, standardize=True, **settings)
    assert step.model.parameters()["weights"] == pytest.approx([3, 0], abs=1e-9)
    assert step.model.parameters()["offset"] == pytest.approx(1)
    network = run("mlp-regression", loss="typed", loss_formula="(g - a)^2", standardize=True, l2=0)
    assert network.loss == pytest.approx(np.mean((network.model.predict(X) - TARGETS) ** 2))
    assert network.loss == pytest.approx(
        run("mlp-regression", standardize=True, l2=0).loss * TARGETS.var(), 1e-4
    )


@pytest.mark.parametrize(
    ("key", "settings", "message"),
    [
        ("perceptron", {"features": "typed", "formulas": "x1; x3"}, "uses x3, but the last input is x2"),
        (
            "logistic",
            {"features": "typed", "formulas": "sqrt(x2)"},
            r'"sqrt\(x2\)" has no finite value at x2 = -',
        ),
        ("logistic", {"features": "typed", "formulas": "exp(99 x1)"}, "beyond the limit of 1e.100 at x1 = "),
        ("svm", {"kernel": "typed", "kernel_formula": "1 / dist"}, "no finite value at dist = 0"),
        ("svm-gd", {"loss": "typed", "loss_formula": "-log(m)"}, "no finite value at m = 0"),
        ("svm-gd", {"loss": "typed", "loss_formula": "-m", "l2": 0}, "has no minimum"),
        ("linear-regression", {"loss": "typed", "loss_formula": "g - a"}, "has no minimum"),
        ("mlp-regression", {"loss": "typed", "loss_formula": "log(a) + g"}, "no finite value at a = -"),
        ("mlp", {"activation": "typed", "activation_formula": "log(z)"}, "no finite value at z = -"),
    ],
)
def test_a_formula_that_cannot_be_used_is_explained(key, settings, message):
    with pytest.raises(ValueError, match=message):
        run(key, **settings)


@pytest.mark.parametrize(
    ("key", "settings"),
    [
        ("svm-gd", {"loss": "typed", "loss_formula": "sqrt(0.5 - m)", "optimizer": "adam"}),
        ("mlp-regression", {"loss": "typed", "loss_formula": "sqrt(g + 3)", "epochs": 100}),
    ],
)
def test_a_run_that_leaves_the_formulas_domain_says_where(key, settings):
    step = run(key, **settings)
    assert step.has_diverged and f'"{settings["loss_formula"]}" has no finite value at' in step.note


def test_a_flat_loss_says_why_nothing_moves():
    assert "slope 0 at every point" in run("svm-gd", loss="typed", loss_formula="step(-m)").note
    assert not run("svm-gd", loss="typed").note


def test_a_place_without_a_value_is_never_given_a_class():
    model = run("logistic", inputs=X + 4, features="typed", formulas="log(x1)").model
    assert np.isnan(model.grid([-1, 1], [0, 1])[0]).tolist() == [[True, True], [False, False]]
    with pytest.raises(ValueError, match="no finite value at x1 = -1"):
        model.predict([[-1, 0]])


def test_only_an_invalid_kernel_gets_a_warning():
    examples = CATALOGUE["svm"].describe()["kernel_formula"].examples
    notes = {
        text: run("svm", kernel="typed", kernel_formula=text).note for text in (*examples, "dot", "dist")
    }
    assert [text for text in notes if "not positive semi-definite" in notes[text]] == [examples[-1], "dist"]


def test_a_typed_term_keeps_its_meaning_as_a_label():
    assert [pretty_term(term) for term in ("x1^2.5", "2 * 3", "x1^2 x2")] == ["x₁^2.5", "2 · 3", "x₁² x₂"]
