"""What every entry of the catalogue promises."""

import datetime
import inspect
import subprocess
import sys
import threading
from dataclasses import FrozenInstanceError, replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pydantic import ValidationError

import algorithms
from algorithms.catalogue import CATALOGUE
from algorithms.core import capabilities
from algorithms.core.arrays import mesh
from algorithms.core.interruption import install_hook
from algorithms.core.learner import last
from algorithms.core.step import Explanation, Loss
from tests.algorithms.examples import (
    CLASSIFIERS,
    KEYS,
    REGRESSORS,
    blobs,
    places,
    problem,
    quick,
    strict_json,
)

every_learner = pytest.mark.parametrize("key", KEYS)
every_classifier = pytest.mark.parametrize("key", CLASSIFIERS)
P = places()


def test_little_is_public_and_importing_is_light():
    assert algorithms.__all__ == ["HMM", "MDP", "Formula", "GraphWorld", "GridWorld", "create", "estimator"]
    code = "import sys, algorithms; print({'scipy', 'sklearn', 'PySide6', 'playground'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").strip() == "set()"


@every_learner
def test_it_describes_itself(key):
    learner = algorithms.create(key)
    assert learner.key == key
    assert learner.title and learner.family and learner.summary.endswith(".")
    assert {"seed", "standardize", *learner.main_settings} <= set(learner.describe())
    assert not learner.standardize


@every_learner
def test_only_the_last_step_has_an_outcome_and_fit_returns_its_model(key):
    learner, (X, y) = quick(key), problem(key)
    *earlier, final = learner.train(X, y)
    assert earlier and all(step.outcome is None for step in earlier)
    assert learner.iterative or len(earlier) == 1
    assert final.outcome.status in ("converged", "stopped") and final.ends_epoch
    assert_array_equal(learner.fit(X, y).scores(P), final.model.scores(P))


@every_learner
def test_no_capability_is_claimed_by_a_mere_likeness_of_names(key):
    model = quick(key).fit(*problem(key))
    for title, protocol in vars(capabilities).items():
        if title.startswith("Has") and isinstance(model, protocol):
            for name, _ in inspect.getmembers(protocol, inspect.isfunction):
                assert name.startswith("_") or inspect.ismethod(getattr(model, name)), (title, name)


@every_learner
def test_the_first_step_comes_before_any_update(key):
    X, y = problem(key)
    steps = list(quick(key).train(X, y))
    assert steps[0].epoch == 0
    assert not np.array_equal(steps[0].model.scores(P), steps[-1].model.scores(P))
    if y is not None and key != "label-propagation":  # whose given labels are its start
        shuffled = next(quick(key).train(X, y[::-1]))
        assert_allclose(shuffled.model.scores(P), steps[0].model.scores(P))


@every_learner
def test_the_loss_is_computed_only_when_asked_for_and_once(key):
    for step in quick(key).train(*problem(key)):
        assert "loss_parts" not in vars(step)
        assert step.loss is None or (type(step.loss) is float and np.isfinite(step.loss))
    calls = []
    counted = replace(step, measure=lambda: calls.append(1) or Loss(1.0, 0.5))
    assert (len(calls), counted.loss, counted.loss, len(calls)) == (0, 1.5, 1.5, 1)


def test_a_paused_loss_does_not_hold_up_another_threads():
    step, others = next(quick("logistic").train(*blobs())), []

    def paused():
        thread = threading.Thread(target=lambda: others.append(step.loss))
        thread.start()
        thread.join(timeout=10)
        return Loss(len(others))

    assert replace(step, measure=paused).loss == 1


@every_learner
def test_steps_are_untouched_by_later_steps_and_by_the_caller(key):
    def seen(step):
        facts = step.explain().facts
        return [step.model.scores(P).copy(), step.loss, step.model.parameters(), repr(facts)]

    X, y = problem(key)
    at_once = [seen(step) for step in quick(key).train(X, y)]
    np.testing.assert_equal((X, y), problem(key))
    steps = list(quick(key).train(X, y))
    X[:] = 0
    if y is not None:
        y[:] = 0
    steps[-1].model.scores(P)[:] = 0
    np.testing.assert_equal([seen(step) for step in steps], at_once)
    with pytest.raises(FrozenInstanceError):
        steps[0].model = None
    with pytest.raises(FrozenInstanceError):
        steps[0].model.context = None
    with pytest.raises(ValidationError):
        quick(key).seed = 1


@every_learner
def test_two_runs_of_one_learner_give_the_same_steps(key):
    learner, (X, y) = quick(key, seed=7), problem(key, classes=3)
    for one, other in zip(learner.train(X, y), learner.train(X, y), strict=True):
        assert one.loss == other.loss
        assert_array_equal(one.model.scores(P), other.model.scores(P))


@every_classifier
@pytest.mark.parametrize(
    "names",
    [
        [-1, 0, 1],
        ["ant", "bee", "cat"],
        [-0.5, 0.25, 1e9],
        [False, True],
        [b"a", b"b"],
        [(0, "b"), (1, "a")],
        [datetime.date(1999, 1, 1), datetime.date(2000, 1, 1)],
        [-1, 2**63 + 1, 2**63 + 2],
    ],
    ids=lambda names: repr(names[1]),
)
def test_labels_are_any_sortable_values(key, names):
    X, y = blobs(24, len(names))
    X, y = X[::-1], y[::-1]
    model, plain = quick(key).fit(X, [names[index] for index in y]), quick(key).fit(X, y)
    assert model.classes.tolist() == names
    assert model.predict(P).tolist() == [names[index] for index in plain.predict(P)]


@pytest.mark.parametrize("key", CLASSIFIERS + REGRESSORS)
def test_none_marks_an_unlabelled_point(key):
    X, y = problem(key)
    y = np.ma.getdata(y)
    model = quick(key).fit(X, [*y[:30], *[None] * 30])
    masked = quick(key).fit(X, np.ma.masked_array(y, np.arange(60) >= 30))
    assert_array_equal(model.scores(P), masked.scores(P))
    ignored = np.array_equal(model.scores(P), quick(key).fit(X[:30], y[:30]).scores(P))
    assert ignored != CATALOGUE[key].uses_unlabelled


@every_classifier
@pytest.mark.parametrize("classes", [2, 3, 20])
def test_scores_have_a_column_per_class(key, classes):
    model = quick(key).fit(*problem(key, classes=classes))
    scores = model.scores(P)
    assert scores.shape == (len(P), classes) and np.isfinite(scores).all()
    assert_array_equal(model.predict(P), scores.argmax(axis=1))
    assert model.probabilistic == ("costs" in CATALOGUE[key].model_fields)
    if model.probabilistic:
        assert scores.min() >= 0
        assert_allclose(scores.sum(axis=1), 1)


@pytest.mark.parametrize("key", [key for key in CLASSIFIERS if key != "class-shares"])
@pytest.mark.parametrize("classes", [2, 4])
def test_it_learns_well_separated_classes(key, classes):
    X, y = blobs(60, classes, noise=0.2)
    learner = algorithms.create(key, epochs=40) if key in ("mlp", "logistic", "svm-gd") else None
    if key == "ordinal":  # no straight direction puts groups on a circle in order
        learner = algorithms.create(key, features="poly")
    if key == "adaboost":  # a stump can name only two classes
        learner = algorithms.create(key, max_depth=classes // 2)
    assert_array_equal((learner or algorithms.create(key)).fit(X, y).predict(X), y)


@every_learner
@pytest.mark.parametrize("d", [1, 5])
def test_any_number_of_inputs(key, d):
    X, y = problem(key, d=d)
    if key == "point-rate":
        with pytest.raises(ValueError, match="needs 2 columns"):
            quick(key).fit(X)
        return
    model = quick(key).fit(X, y)
    assert model.predict(places(d)).shape == (40,) and np.isfinite(model.scores(places(d))).all()
    assert strict_json(model.parameters())
    with pytest.raises(ValueError, match="2 inputs"):
        model.grid([0, 1], [0, 1])
    with pytest.raises(ValueError, match="2 columns"):
        model.predict(P)


@every_learner
@pytest.mark.parametrize(("classes", "standardize"), [(2, False), (3, True)])
def test_the_grid_equals_the_scores(key, classes, standardize):
    steps = list(quick(key, standardize=standardize).train(*problem(key, classes=classes)))
    even, uneven = np.linspace(-5, 5, 23), np.array([-40, -1, -0.9, 0, 0.3, 2, 2.1])
    axes = [(even, uneven), (uneven, even), (even[::-1], even), (even[:1], even[:2]), (even[:0], even)]
    for model in (steps[0].model, steps[len(steps) // 2].model, steps[-1].model):
        for xs, ys in axes:
            scores = model.scores(mesh(xs, ys))
            expected = scores.reshape(len(ys), len(xs), scores.shape[1])
            assert_allclose(model.grid(xs, ys), expected, atol=1e-5 if "mlp" in key else 1e-10, strict=True)


@every_learner
def test_it_carries_on_from_any_step(key):
    learner, (X, y) = quick(key), problem(key)
    final = last(learner.train(X, y))
    strangers = [last(quick(other).train(*problem(other, 12, 3))) for other in ("mlp", "logistic", "gmm")]
    for start in (final, *strangers):
        for settings, classes in (({}, 2), ({"standardize": True}, 3)):
            again = last(learner.changed(**settings).train(*problem(key, 30, classes, seed=1), start=start))
            assert again.outcome.status != "diverged" and np.isfinite(again.model.scores(P)).all()
    if key != "point-rate":
        assert last(learner.train(*problem(key, d=3), start=final)).model.predict(places(3)).shape == (40,)


@pytest.mark.parametrize(
    "key", ["perceptron", "logistic", "svm-gd", "mlp", "mlp-regression", "kmeans", "gmm"]
)
def test_carrying_on_starts_where_it_left_off(key):
    final = last(quick(key).train(*problem(key)))
    first = next(quick(key).train(*problem(key, seed=1), start=final))
    assert_allclose(first.model.scores(P), final.model.scores(P))


@every_learner
@pytest.mark.parametrize("standardize", [False, True])
def test_every_step_explains_itself_and_has_strict_json_parameters(key, standardize):
    X, y = problem(key, 20, classes=3)
    X = X * [100, 0.1] + [1000, -5] if standardize else X
    for step in quick(key, standardize=standardize).train(X, y):
        parameters, explanation = step.model.parameters(), step.explain()
        assert strict_json(parameters) == parameters
        assert isinstance(explanation, Explanation)
        for value in explanation.facts.values():
            assert isinstance(value, str) or np.isfinite(value).all()
        if explanation.points is not None:  # they are training points, in the user's units
            assert np.abs(explanation.points[:, None, :2] - X).max(axis=2).min(axis=1).max() < 1e-9
    assert parameters and explanation.facts


@every_learner
def test_standardising_makes_the_units_irrelevant(key):
    (X, y), scale, shift = problem(key), np.array([128, 1 / 8]), np.array([1000, -5])
    # Rounding can change an SVM's path, though not where it ends.
    learner = quick(key, standardize=True, **{"tolerance": 1e-9, "max_steps": 10**6} if key == "svm" else {})
    density = scale.prod() if key in ("kde", "gaussian-mean") else 1
    rescaled = learner.fit(X * scale + shift, y).scores(P * scale + shift)
    assert_allclose(rescaled * density, learner.fit(X, y).scores(P), atol=1e-7)


def test_every_formula_can_be_typeset():
    import ziamath

    lines = set()
    for key, kind in CATALOGUE.items():
        changes = [{name: choice} for name, s in kind.describe().items() for choice in s.choices]
        changes += [{"l1": 0.1, "l2": 0.1}] * ("l1" in kind.model_fields)
        for change in [{}, *changes]:
            formulas = algorithms.create(key, **change).equations()
            assert formulas
            lines.update(line for formula in formulas.values() for line in formula.split("\n"))
    for line in lines:
        assert line.count("{") == line.count("}")
        assert "\\" not in ziamath.zmath.tex2mml(line), line  # an unknown command is left as it is


@every_learner
def test_a_run_can_be_abandoned_at_a_checkpoint(key):
    def abandon():
        raise InterruptedError

    install_hook(abandon)
    try:
        with pytest.raises(InterruptedError):
            quick(key).fit(*problem(key))
    finally:
        install_hook(None)
