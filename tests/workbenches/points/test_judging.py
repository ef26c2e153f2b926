"""The measures about the positive class, and the inspectors that judge a classifier."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy.stats import binomtest
from sklearn import calibration, metrics

from algorithms import create
from algorithms.core.learner import last
from algorithms.evaluation.calibration import calibration_curve
from algorithms.evaluation.roc import precision_recall_curve, roc_curve
from playground.limits import UserError
from playground.workbench.inspectors import Inspection, OpenInspector, Pointer
from playground.workbenches.points import sources
from playground.workbenches.points.files.scene_data import PointsData
from playground.workbenches.points.inspectors import groups, scores
from playground.workbenches.points.inspectors.calibration import CALIBRATION
from playground.workbenches.points.workbench import WORKBENCH


def noisy(sample="blobs", key="logistic", **settings):
    scene = WORKBENCH.sample_scene(sample, create(key, **settings))
    return sources.change_recipe(scene, scene.recipe._replace(noise=2.5))


def penguins():
    roles = {"inputs": ["Body mass (g)", "Sex"], "label": "Species"}
    data = PointsData.model_validate({"recipe": {"sample": "penguins"}, "roles": roles})
    return data.scene(noisy().models).with_positive("Adelie")


def trained(scene):
    return last(WORKBENCH.train(scene, scene.models[0]))


def measured(scene):
    step = trained(scene)
    table = WORKBENCH.measures(scene, scene.models[0].learner)
    return {measure.key: measure.read(step) for measure in table if measure.is_about_positive_class}


def opened(inspector, scene, options):
    """The result, the page that its controls get, and the options that those choose."""
    result = inspector.compute(Inspection(scene, scene.models[0].learner, trained(scene), options=options))
    chosen = {}
    return result, OpenInspector(None, options, result.detail, lambda **values: chosen.update(values)), chosen


@pytest.mark.parametrize(
    "scene",
    [noisy(), noisy(costs=(5, 1)).with_positive("A"), noisy("three-blobs", "knn").with_positive("B")],
)
def test_the_measures_match_scikit_learn(scene):
    model, found = trained(scene).model, measured(scene)
    for prefix, test in (("train", False), ("test", True)):
        X, y = scene.problem(scene.scored_rows(test))
        actual, called = y == scene.positive_class, model.predict(X) == scene.positive_class
        p = model.scores(X)[:, scene.positive_class]
        assert found[f"{prefix}_recall"] == approx(metrics.recall_score(actual, called))
        assert found[f"{prefix}_precision"] == approx(metrics.precision_score(actual, called))
        assert found[f"{prefix}_auc"] == approx(metrics.roc_auc_score(actual, p))
        assert found[f"{prefix}_brier"] == approx(metrics.brier_score_loss(actual, p))


def test_a_measure_that_is_not_defined_has_no_value():
    by_margins = measured(noisy(key="svm"))
    assert by_margins["train_brier"] is None and by_margins["train_auc"] > 0.7
    assert set(measured(WORKBENCH.sample_scene("sine")).values()) == {None}
    scene = noisy()
    unseen = measured(replace(scene, points=scene.points.updated(scene.points.labels == 1, test=True)))
    assert [unseen[f"test_{name}"] for name in ("recall", "precision", "auc")] == [0, None, None]


def test_the_curves_match_scikit_learn_with_tied_scores():
    rng = np.random.default_rng(0)
    p = rng.integers(0, 21, 200) / 20
    positive = rng.random(200) < p**2
    ours = precision_recall_curve(roc_curve(positive, p), positive.mean())
    precisions, recalls, _ = metrics.precision_recall_curve(positive, p)
    assert ours.precisions == approx(precisions[-2::-1]) and ours.recalls == approx(recalls[-2::-1])
    assert ours.average_precision == approx(metrics.average_precision_score(positive, p))
    bins = calibration_curve(positive, p)
    observed, predicted = calibration.calibration_curve(positive, p, n_bins=10)
    assert bins.observed == approx(observed) and bins.predicted == approx(predicted)
    wilson = binomtest(round(observed[5] * bins.counts[5]), bins.counts[5]).proportion_ci(method="wilson")
    assert [end[5] for end in bins.intervals()] == approx(list(wilson), abs=1e-4)


def test_the_calibration_inspector_shows_the_measure_s_brier_score():
    result, *_ = opened(CALIBRATION, noisy(), CALIBRATION.options)
    assert float(result.facts[0].text) == approx(measured(noisy())["test_brier"], rel=1e-3)


def test_a_click_on_the_precision_recall_curve_gives_that_precision_and_recall():
    options = scores.Options(shows_precision=True)
    result, page, chosen = opened(scores.SCORES, noisy(), options)
    shown = result.detail.precision_recall
    for at in (0, 17, -1):
        place = np.array([shown.recalls[at], shown.precisions[at]])
        scores.SCORES.click(page, Pointer(place, None, 1))
        after, *_ = opened(scores.SCORES, noisy(), options._replace(**chosen))
        assert after.charts[1].marks[-1].xy[0] == approx(place)


def rates(result):
    table = result.charts[1]
    return {name: row for (_, name), row in zip(table.y_ticks, table.marks[0].texts, strict=True)}


def test_each_group_has_its_own_rates_and_threshold():
    scene, options = penguins(), groups.Options(test=False, column="Sex")
    result, page, chosen = opened(groups.GROUPS, scene, options)
    assert "Species" not in result.detail.columns and "Island" in result.detail.columns
    groups.GROUPS.click(page, Pointer(np.array([0.801, -1.2]), None))
    assert chosen["thresholds"] == (None, 0.8)
    before, after = rates(result), rates(opened(groups.GROUPS, scene, options._replace(**chosen))[0])
    X, y = scene.problem(scene.scored_rows(test=False))
    second = X[:, 1] == 1
    called = trained(scene).model.scores(X[second])[:, 0] >= 0.8
    recall = 100 * metrics.recall_score(y[second] == 0, called)
    assert float(after["true positive rate"][1].rstrip("%")) == approx(recall, abs=0.06)
    assert after["called positive"][1] != before["called positive"][1]
    assert all(after[name][0] == before[name][0] for name in before)
    elsewhere, *_ = opened(groups.GROUPS, scene, options._replace(**chosen, column="Island"))
    assert elsewhere.detail.options.thresholds == (None,) * 3


def test_thresholds_can_be_typed():
    _, page, chosen = opened(groups.GROUPS, penguins(), groups.Options(column="Sex"))
    write = groups.GROUPS.controls[-1].write
    for text, wanted in [
        ("0,3", (0.3, 0.3)),
        ("0.2, 0.7", (0.2, 0.7)),
        ("usual;1", (None, 1)),
        ("", (None,) * 2),
    ]:
        write(page, text)
        assert chosen["thresholds"] == wanted
    with pytest.raises(UserError, match="or 2 with"):
        write(page, "0.1; 0.2; 0.3")
