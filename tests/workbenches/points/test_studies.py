"""What the studies report, against scikit-learn and closed forms."""

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import algorithms
from playground.render.marks import Dots
from playground.render.viewport import Viewport
from playground.wording import percent_text
from playground.workbench import model_edits
from playground.workbench.session import InView
from playground.workbenches.points import edits, sources
from playground.workbenches.points.studies.common import LEAVE_ONE_OUT, training_folds
from playground.workbenches.points.studies.folds import Options, study_folds
from playground.workbenches.points.studies.labels import point_to_ask, study_asking
from playground.workbenches.points.studies.sweep import report as sweep
from playground.workbenches.points.studies.variance import study_variance

VIEWPORT = Viewport()


def scene_of(sample, *learners, **recipe):
    scene = sources.sample_scene(sample)
    scene = sources.change_recipe(scene, scene.recipe._replace(**recipe))
    return model_edits.with_models(scene, list(learners))


def final(study):
    reports = list(study)
    assert [report.done for report in reports] == pytest.approx(np.arange(1, len(reports) + 1) / len(reports))
    return reports[-1]


def texts(report, scene):
    return {fact.name: fact.text for fact in report.result(InView(scene), Options(shown=2), (600, 240)).facts}


def noisy_moons(**settings):
    return scene_of("moons", algorithms.create("knn", **settings), noise=0.9)


@pytest.mark.parametrize("count", [5, LEAVE_ONE_OUT])
def test_cross_validation_shows_scikit_learns_mean_and_spread(count):
    scene = noisy_moons(k=3)
    X, y, folds = training_folds(scene, count)
    splits = PredefinedSplit(folds) if count else LeaveOneOut()
    errors = 1 - cross_val_score(KNeighborsClassifier(3), X, y.data, cv=splits)
    report = final(study_folds(scene, VIEWPORT, count))
    shown = texts(report, scene)
    assert (shown["validation error"], shown["spread (σ)"]) == (
        percent_text(errors.mean()),
        percent_text(errors.std()),
    )
    rings = next(
        mark
        for mark in report.result(InView(scene), Options(shown=2), (600, 240)).on_each_canvas[0]
        if isinstance(mark, Dots)
    )
    assert rings.xy.tolist() == X[folds == 2].tolist()


def test_a_sweep_matches_scikit_learn_and_never_looks_at_the_test_points():
    scene = noisy_moons()
    learner, axes = scene.models[0].learner, (sweep.Axis("k", "k", (1, 7, 15, 99)),)
    X, y, folds = training_folds(scene, 5)
    expected = [
        1 - cross_val_score(KNeighborsClassifier(k), X, y.data, cv=PredefinedSplit(folds)).mean()
        for k in axes[0].values
    ]
    spoiled = edits.move_points(scene, scene.points.test, 0 * scene.points.xy[scene.points.test])
    for each in (scene, spoiled):
        report = final(sweep.study_sweep(each, learner, axes, 5))
        assert [cell.errors.validation_error for cell in report.cells] == pytest.approx(expected)
    assert report.settings_of(report.best) == {"k": axes[0].values[np.argmin(expected)]}
    assert report.holds_for(learner.changed(k=33))
    assert not report.holds_for(learner.changed(metric="manhattan"))


def test_a_cell_that_diverges_is_explained_and_the_rest_go_on():
    scene = scene_of("line", learner := algorithms.create("linear-regression", optimizer="gd", epochs=30))
    axes = sweep.Axis("learning_rate", "η", (0.01, 5.0, 0.03)), sweep.Axis("l2", "λ", (0.0, 0.1))
    report = final(sweep.study_sweep(scene, learner, axes, 3))
    assert [bool(cell.errors.failed) for cell in report.cells] == [False, False, True, True, False, False]
    assert any(
        "diverged" in fact.text for fact in report.result(InView(scene), Options(shown=2), (600, 240)).facts
    )
    assert "diverged" in report.read_out(report.cell_near(np.array([1.2, 0.1])))[-1].text


def test_sweeping_the_degree_switches_polynomials_on():
    scene = scene_of("sine", learner := algorithms.create("linear-regression"))
    report = final(sweep.study_sweep(scene, learner, (sweep.usual_axis(learner, "degree", 1),), 5))
    settings = report.settings_of(report.best)
    assert settings["features"] == "poly" and 3 <= settings["degree"] <= 7
    assert report.holds_for(learner.changed(**settings))


def test_the_elbow_is_the_k_means_objective():
    scene = scene_of("round", learner := algorithms.create("kmeans", restarts=5))
    report = final(sweep.study_sweep(scene, learner, (sweep.Axis("k", "k", (1, 2, 3)),), 5))
    expected = [KMeans(k, n_init=5, random_state=0).fit(scene.points.xy).inertia_ for k in (1, 2, 3)]
    assert [cell.errors.train_error for cell in report.cells] == pytest.approx(expected, rel=1e-3)
    assert report.best is None


def test_a_learning_curve_ends_at_the_cross_validated_error():
    scene = noisy_moons()
    report = final(sweep.study_learning_curve(scene, scene.models[0].learner, 5))
    whole = texts(final(study_folds(scene, VIEWPORT, 5)), scene)["validation error"]
    assert percent_text(report.cells[-1].errors.validation_error) == whole
    assert not report.adoptable


def test_a_line_fitted_to_a_line_has_no_bias_and_the_variance_of_two_parameters():
    scene = scene_of("line", algorithms.create("linear-regression"), size=20, test_share=0, noise=0.5)
    estimate = final(study_variance(scene, VIEWPORT, 400)).estimates[0]
    assert list(estimate.parts.values()) == pytest.approx([0, 2 * 0.25 / 20, 0.25], abs=0.004)
    assert sum(estimate.parts.values()) == pytest.approx(estimate.total)


def test_degrees_1_3_and_9_underfit_fit_and_overfit_twelve_points():
    learners = [
        algorithms.create("linear-regression", features="poly", degree=degree) for degree in (1, 3, 9)
    ]
    low, right, high = final(
        study_variance(scene_of("sine", *learners, size=12, test_share=0), VIEWPORT, 50)
    ).estimates
    assert right.total < min(low.total, high.total)
    assert low.parts["bias²"] > 10 * low.parts["variance"]
    assert high.parts["variance"] > 10 * high.parts["bias²"]


@pytest.mark.parametrize(("sample", "key"), [("sine", "tree-regression"), ("three-blobs", "tree")])
def test_drawn_points_claim_variance_only(sample, key):
    scene = edits.add_points(scene_of(sample, algorithms.create(key)), [[0, 3]], 0)
    report = final(study_variance(scene, VIEWPORT, 6))
    assert [name for name in texts(report, scene) if name] == ["variance"]
    assert report.estimates[0].parts["variance"] > 0


def test_too_few_points_are_explained():
    scene = edits.add_points(sources.sample_scene("empty"), [[0, 0], [1, 1]], [0, 1])
    with pytest.raises(ValueError, match="5 folds need at least 5 points"):
        next(study_folds(scene, VIEWPORT, 5))
    with pytest.raises(ValueError, match="too few labelled points"):
        next(study_asking(scene, scene.models[0].learner))
    with pytest.raises(ValueError, match="no points"):
        next(study_variance(sources.clear(scene), VIEWPORT, 5))


def test_the_point_to_ask_about_is_the_unlabelled_one_nearest_the_boundary():
    scene = edits.add_points(
        sources.sample_scene("empty"), [[-2, 0], [2, 0], [-1, 3], [0.2, -3], [0, 0]], [0, 1, -1, -1, -1]
    )
    scene = edits.set_test(scene, [4], True)
    assert point_to_ask(scene, algorithms.create("least-squares").fit([[-2, 0], [2, 0]], [0, 1])) == 3


def test_the_asking_curve_starts_from_the_labels_that_show():
    scene = scene_of("blobs", learner := algorithms.create("knn", k=1))
    scene = edits.hide_labels(scene, 2, np.random.default_rng(1))
    rounds = final(study_asking(scene, learner)).rounds
    known, test = scene.points[scene.scored_rows(False)], scene.points[scene.points.test]
    error = 1 - KNeighborsClassifier(1).fit(known.xy, known.labels).score(test.xy, test.labels)
    assert [each.labels for each in rounds] == list(range(4, 25))
    assert rounds[0][1:3] == pytest.approx((error, error))
