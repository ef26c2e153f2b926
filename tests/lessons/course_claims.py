"""The lessons numbered 56 to 60, and the one on ordered classes."""

import numpy as np
from pytest import approx

from algorithms.evaluation.calibration import calibration_curve
from algorithms.evaluation.roc import Counts
from algorithms.network.backpropagation import forward
from algorithms.network.inspection import flow
from playground.workbenches.points import sources
from playground.workbenches.points.class_scores import class_scores
from tests.lessons.claims import claim, solved
from tests.lessons.playing import play


@claim
def kernel_smoothing_1(page):
    X, y = page.training
    assert page.set(bandwidth=0.001).model.predict(X) == approx(y)
    assert page.set(bandwidth=1000.0).model.predict(X) == approx(y.mean(), abs=0.001)


@claim
def kernel_smoothing_2(page):
    page.answers("Below the points")
    truth = 0.7 * 4.4 + 0.5
    assert page.model.predict([[4.4]]) < truth - 0.6
    assert page.set(degree=1).model.predict([[4.4]]) == approx(truth, abs=0.2)


@claim
def kernel_smoothing_3(page):
    tried = [page.set(bandwidth=h) for h in (0.05, 0.1, 0.2, 0.3, 0.5, 1.0, 3.0)]
    assert (np.diff([each.train_error for each in tried]) > 0).all() and not tried[-1].solved
    assert min(tried, key=lambda each: each.model.leave_one_out(np.arange(each.model.data.n))).solved


@claim
def kernel_smoothing_4(page):
    assert page.updates == 5 and page.train_error < 1e-4
    X = page.training.X
    assert np.abs(page.set(l2=1.0).model.predict(X)).max() < np.abs(page.model.predict(X)).max() / 3


@claim
def kernel_smoothing_5(page):
    page.answers("0")
    last = page.points.xy[page.points.xy[:, 0].argmax(), 1]
    assert page.beside(1).model.predict([[12]]) == approx(0, abs=1e-6)
    assert page.model.predict([[12]]) == approx(last, abs=0.1) and last > 3


def calibration_of(page, test=True, rows=slice(None)):
    found = class_scores(page.scene, page.model, test)
    return calibration_curve(found.positive[rows], found.scores[rows])


def town_counts(page, town, threshold=0.5):
    found, own = class_scores(page.scene, page.model, test=False), page.training.X[:, 2] == town
    return Counts.of(found.positive[own], found.scores[own] >= threshold)


@claim
def calibration_1(page):
    assert calibration_of(page).error < 0.05


@claim
def calibration_2(page):
    page.answers("The Brier score")
    before = play("calibration", 1)
    assert page.measure("test_auc") == approx(before.measure("test_auc"), abs=0.005)
    assert page.measure("test_brier") > 1.7 * before.measure("test_brier")
    assert np.abs(page.model.scores(page.points.xy) - 0.5).mean() < 0.1


@claim
def calibration_3(page):
    assert page.measure("test_brier") == approx(page.test_error)


@claim
def calibration_4(page):
    page.answers("In East")
    X, y = page.training
    assert len(y) == 600 and [y[X[:, 2] == town].mean() for town in (0, 1)] == approx([0.7, 0.3], abs=0.03)
    for town in (0, 1):  # with 30 points in a bin, chance alone moves it off the diagonal
        bins = calibration_of(page, False, X[:, 2] == town)
        low, high = bins.intervals()
        assert np.mean((low < bins.predicted) & (bins.predicted < high)) >= 0.8
    assert town_counts(page, 0).recall > town_counts(page, 1).recall + 0.15


@claim
def calibration_5(page):
    east, lowered = town_counts(page, 0), [town_counts(page, 1, at / 100) for at in range(1, 50)]
    west = min(lowered, key=lambda counts: abs(counts.recall - east.recall))
    assert west.recall == approx(east.recall, abs=0.02)
    assert west.false_positive_rate == approx(east.false_positive_rate, abs=0.1)
    assert west.precision < east.precision - 0.25
    assert solved("calibration", 5).measure("train_group_error") > page.measure("train_group_error")


@claim
def adversarial_training_1(page):
    assert np.std(page.steps[0].model.parameters()["samples"], axis=0).max() < 1
    assert page.measure("uncovered_distance") < 0.3


@claim
def adversarial_training_2(page):
    page.answers("2 log 2, which is about 1.39")
    assert page.loss == approx(2 * np.log(2), abs=0.05)
    assert np.abs(page.model.realness(page.points.xy) - 0.5).mean() < 0.07


@claim
def adversarial_training_3(page):
    drawn = np.array([step.model.particles()[0][-1] for step in page.steps])
    assert np.median(drawn.std(axis=1)) < 1 and np.ptp(drawn.mean(axis=1), axis=0).max() > 5


@claim
def adversarial_training_4(page):
    page.answers("The GAN")
    first = play("adversarial-training", 1)
    assert (page.learner, page.points) == (first.learner, first.points)
    assert first.measure("stray_distance") > 1.5 * page.beside(1).measure("stray_distance")
    page.says(f"{page.beside(1).learner.noise_steps} passes")


@claim
def batch_normalisation_1(page):
    X, y = page.training
    assert page.train_error > 0.45
    for step in (page.steps[0], page.steps[-1]):
        sizes = flow(step.model, X, np.ma.getdata(y)).gradient_sizes
        assert sizes[0] < sizes[-1] / 100 and step.model.trace(X)[-2].a.std(axis=0).max() < 0.01


@claim
def batch_normalisation_2(page):
    assert page.learner == play("batch-normalisation", 1).learner
    assert page.beside(1).learner == page.learner.changed(batch_norm=True)
    assert page.beside(1).train_error < 0.2


@claim
def batch_normalisation_3(page):
    page.answers("Almost nothing")
    first, *others = layers = page.model.layers
    X, f = page.training.X[:20], page.model.architecture.f
    scaled = forward([first._replace(W=10 * first.W), *others], X, f)
    assert scaled[0].a == approx(forward(layers, X, f)[0].a, abs=0.001)


@claim
def batch_normalisation_4(page):
    pair = forward(page.model.layers, page.training.X[:2], page.model.architecture.f)[0].normalised.values
    assert np.median(np.abs(pair)) == approx(1, abs=0.01) and page.train_error > 0.3
    assert not page.set(batch_size=160).solved


@claim
def double_descent_1(page):
    exact = page.beside(1)
    assert (len(page.training.X), len(exact.model.vector)) == (15, 16)
    assert page.test_error < 1 and exact.test_error > 1000 > 1e5 * exact.train_error
    assert np.abs(exact.model.vector).max() > 100


@claim
def double_descent_2(page):
    page.answers("Far lower")
    assert len(page.model.vector) == 42 and page.train_error < 1e-6 and np.abs(page.model.vector).max() < 5
    assert page.set(degree=2).test_error < page.test_error < page.set(degree=7).test_error / 1000


@claim
def double_descent_3(page):
    degrees = [int(text) for text in page.content.study["values"].split(",")]
    folds = [page.set(degree=degree).fold_results() for degree in degrees]
    errors = np.array([np.mean([fold.validation_error for fold in each]) for each in folds])
    assert degrees[errors.argmax()] in (4, 5, 6) and errors.max() > 100 * max(errors[0], errors[-1])
    assert all(fold.train_error < 0.01 for each in folds[-4:] for fold in each)


@claim
def double_descent_4(page):
    assert page.test_error > 1000 and page.learner.degree == 7


@claim
def ordered_classes_1(page):
    page.answers(str(len(page.model.vector)))
    weights = np.array(page.beside(1).model.parameters()["weights"])
    assert weights.shape == (4, 2) and np.ptp(np.arctan2(*np.diff(weights, axis=0).T)) > 0.03


@claim
def ordered_classes_2(page):
    page.answers("Ordinal regression")
    softmax = page.beside(1)
    assert len(page.training.X) == 21 and softmax.train_error < page.train_error
    assert page.test_error < softmax.test_error - 0.05
    others = [
        page.on(sources.change_recipe(page.scene, page.scene.recipe._replace(seed=s))) for s in range(1, 7)
    ]
    gains = [each.beside(1).test_error - each.test_error for each in others]
    assert min(gains) < 0 < np.mean(gains)


@claim
def ordered_classes_3(page):
    assert list(page.scene.class_names) == sorted(page.scene.class_names) and page.train_error > 0.4
    assert page.set(ranks=[1, 3, 2, 4]).train_error == solved("ordered-classes", 3).train_error


@claim
def ordered_classes_4(page):
    page.answers("Softmax")
    assert page.train_error > 2 * page.beside(1).train_error
