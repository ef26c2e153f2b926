"""The measures about the positive class, and the inspectors that judge a classifier."""

import json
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
from playground.files.scene_file import scene_bytes, scene_from_json
from playground.limits import UserError
from playground.workbench.inspectors import Inspection, OpenInspector, Pointer
from playground.workbenches.points import sources
from playground.workbenches.points.files.scene_data import PointsData
from playground.workbenches.points.inspectors import groups, scores
from playground.workbenches.points.inspectors.calibration import CALIBRATION
from playground.workbenches.points.scene import Groups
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
    scene, options = replace(penguins(), groups=Groups("Sex")), groups.Options(test=False)
    result = opened(groups.GROUPS, scene, options)[0]
    assert "Species" not in result.detail.columns and "Island" in result.detail.columns
    moved = replace(scene, groups=Groups("Sex", ((result.detail.names[1], 0.8),)))
    before, after = rates(result), rates(opened(groups.GROUPS, moved, options)[0])
    X, y = scene.problem(scene.scored_rows(test=False))
    second, scores = X[:, 1] == 1, trained(scene).model.scores(X)[:, 0]
    called = np.where(second, scores >= 0.8, trained(scene).model.predict(X) == 0)
    recalls = [metrics.recall_score(y[own] == 0, called[own]) for own in (~second, second)]
    assert float(after["true positive rate"][1].rstrip("%")) == approx(100 * recalls[1], abs=0.06)
    assert all(after[name][0] == before[name][0] for name in before) and after != before
    found = measured(moved)
    assert found["train_recall_gap"] == approx(np.ptp(recalls))
    assert found["train_called_gap"] == approx(abs(called[second].mean() - called[~second].mean()))
    assert found["train_group_error"] == approx(np.mean(called != (y == 0)))
    assert moved.with_positive("Adelie") == moved and not moved.with_positive("Gentoo").groups.thresholds


def test_thresholds_are_dragged_typed_undone_and_saved(user):
    user.window.shell.document.replace("Open", lambda _: replace(penguins(), groups=Groups("Sex")))
    user.window.shell.page.drawer.open_page("groups")
    user.rest()
    page = user.window.shell.page.drawer.current_page
    second = page.detail.names[1]
    groups.GROUPS.click(page.opened(), Pointer(np.array([0.801, -1.2]), None))
    assert user.scene.groups == Groups("Sex", ((second, 0.8),))
    assert scene_from_json(json.loads(scene_bytes(user.scene))).groups == user.scene.groups
    for text, wanted in [("0,3", [0.3, 0.3]), ("0.2, 0.7", [0.2, 0.7]), ("usual;1", [1]), (" ", [])]:
        user.rest()
        user.type("group_thresholds", text)
        assert [least for _, least in user.scene.groups.thresholds] == wanted
    with pytest.raises(UserError, match="or 2 with"):
        groups.GROUPS.controls[-1].write(page.opened(), "0.1; 0.2; 0.3")
    user.act("undo")
    user.rest()
    assert user.scene.groups.thresholds == ((second, 1),)
    assert user.find("group_thresholds").text() == "usual; 1"
