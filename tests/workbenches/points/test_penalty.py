"""The pictures of a penalty, against scikit-learn and the penalty's own formula."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import Lasso, Ridge

from playground.workbenches.points.inspectors import weights as surface
from playground.workbenches.points.inspectors.penalty import Options, inspect_penalty
from playground.workbenches.points.measures import nonzero_weights
from tests.workbenches.points.inspecting import given, inspected_step


def whole(inspection, kind, memory):
    while (
        result := inspect_penalty(replace(inspection, options=Options(kind), lasting_memory=memory))
    ).unfinished:
        pass
    return result


@pytest.mark.parametrize("kind", ["l1", "l2"])
def test_the_path_agrees_with_scikit_learn_and_goes_on_until_the_weights_are_gone(kind):
    inspection, memory = inspected_step("slope", "linear-regression"), {}
    whole(inspection, kind, memory)
    path, (X, y) = memory[kind][2], inspection.scene.problem(inspection.scene.training_rows)
    for strength, weights in path.found[::5]:
        oracle = Lasso(strength / 2, tol=1e-12) if kind == "l1" else Ridge(strength * len(X))
        assert weights == approx(oracle.fit(X, y).coef_, abs=1e-8)
    assert np.abs(path.weights[-1]).max() < 0.01

    whole(inspected_step(inspection.scene, "linear-regression", **{kind: 2.0}), kind, memory)
    assert memory[kind][2] is path
    whole(inspected_step(inspection.scene, "linear-regression", offset=False), kind, memory)
    assert memory[kind][2] is not path


@pytest.mark.parametrize(
    ("sample", "key", "settings", "count"),
    [
        ("sine", "linear-regression", {"features": "poly", "degree": 12}, 12),
        ("iris", "logistic", {"epochs": 2}, 6),
        ("three-blobs", "least-squares", {}, 6),
        ("moons", "svm-gd", {"epochs": 2}, 2),
        ("moons", "mlp", {"hidden": (8, 4), "epochs": 2}, 16 + 32 + 8),
    ],
)
def test_every_weight_has_a_bar_and_no_offset_has(sample, key, settings, count):
    inspection = inspected_step(sample, key, **settings)
    bars, paths = whole(inspection, "l2", {}).charts
    assert len({row[0] for row in bars.numbers}) == nonzero_weights(inspection.step) == count
    assert {row[0] for row in paths.numbers} == {row[0] for row in bars.numbers}


@pytest.mark.parametrize(("l1", "l2"), [(5.0, 0.0), (0.0, 5.0), (2.0, 2.0)])
def test_the_outline_has_one_penalty_and_the_optimum_is_its_best_fit(l1, l2):
    inspection = inspected_step("slope", "linear-regression", l1=l1, l2=l2)
    marks = surface.inspect_weights(given(inspection, surface.Options(), (300, 300))).charts[0].marks
    (outline,) = (mark.xy for mark in marks if getattr(mark, "name", "") == "same penalty")
    X, y = inspection.scene.problem(inspection.scene.training_rows)
    places = np.vstack([inspection.model.vector[:2], outline])
    assert np.ptp(l1 * np.abs(places).sum(axis=1) + l2 * (places**2).sum(axis=1)) < 1e-9
    errors = ((X @ places.T + inspection.model.vector[2] - y[:, None]) ** 2).mean(axis=0)
    assert errors[0] <= errors.min() + 1e-9


def test_an_offset_has_no_outline():
    inspection = inspected_step("line", "linear-regression", l2=1.0)
    chart = surface.inspect_weights(given(inspection, surface.Options(), (300, 300))).charts[0]
    assert "same penalty" not in {getattr(mark, "name", "") for mark in chart.marks}


@pytest.mark.parametrize(
    "settings", [{"optimizer": "gd", "learning_rate": 5.0, "l2": 1.0}, {"l1": 1e12}, {"l2": 1e12}]
)
def test_weights_that_blow_up_or_vanish_are_still_drawn(settings):
    inspection = inspected_step("slope", "linear-regression", **settings)
    with np.errstate(all="ignore"):  # as on the worker
        charts = whole(inspection, "l1", {}).charts
        charts += surface.inspect_weights(given(inspection, surface.Options(), (300, 300))).charts
    assert all(np.isfinite(chart.view).all() and chart.view.height > 0 for chart in charts)
