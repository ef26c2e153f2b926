import numpy as np
import pytest
from sklearn import metrics

from algorithms import create
from algorithms.evaluation.active import asking_curve, least_sure
from algorithms.evaluation.confusion import confusion_matrix, precision, recall
from algorithms.evaluation.regression import r_squared, root_mean_squared_error
from algorithms.evaluation.roc import Counts, roc_curve


def test_confusion_precision_and_recall_match_scikit_learn():
    labels, predicted = np.random.default_rng(0).integers(3, size=(2, 50))
    matrix, classes = confusion_matrix(labels, predicted, 4), range(4)
    assert np.array_equal(matrix, metrics.confusion_matrix(labels, predicted, labels=classes))
    expected = metrics.precision_recall_fscore_support(
        labels, predicted, labels=classes, average=None, zero_division=np.nan
    )
    np.testing.assert_allclose([precision(matrix), recall(matrix)], expected[:2])


def test_roc_matches_scikit_learn_with_tied_scores():
    rng = np.random.default_rng(0)
    positive = rng.random(80) < 0.3
    scores = np.round(rng.normal(size=80) + positive)
    curve = roc_curve(positive, scores)
    np.testing.assert_allclose(curve, metrics.roc_curve(positive, scores, drop_intermediate=False))
    assert curve.area == pytest.approx(metrics.roc_auc_score(positive, scores))
    (tn, fp), (fn, tp) = metrics.confusion_matrix(positive, scores >= 1)
    assert Counts.of(positive, scores >= 1) == (tp, fp, fn, tn)
    with pytest.raises(ValueError, match="both"):
        roc_curve(positive[positive], scores[positive])


def test_regression_measures_match_scikit_learn():
    targets, predicted = np.random.default_rng(0).normal(size=(2, 30))
    expected = metrics.root_mean_squared_error(targets, predicted), metrics.r2_score(targets, predicted)
    found = root_mean_squared_error(targets, predicted), r_squared(targets, predicted)
    assert found == pytest.approx(expected)
    assert np.isnan(r_squared(np.full(30, 0.1), predicted))


def test_the_least_sure_point_is_nearest_the_boundary():
    X = np.array([[-2.0], [2.0], [1.5], [-0.2], [-1.0]])
    model = create("svm", kernel="linear").fit(X[:2], [0, 1])
    assert least_sure(model, X, np.arange(2, 5)) == 3
    with pytest.raises(ValueError, match="no unlabelled"):
        least_sure(model, X, np.arange(0))


def test_asking_finds_a_threshold_sooner_than_chance():
    X = np.linspace(0, 1, 100)[:, None]
    y, known = (X[:, 0] > 0.8).astype(int), np.isin(np.arange(100), [0, 99])
    rounds = list(asking_curve(create("svm", kernel="linear", C=1e6), X, y, known, (X, y), questions=7))
    assert [step.labels for step in rounds] == list(range(2, 10))
    assert rounds[0].asking_error == pytest.approx(rounds[0].random_error)
    assert rounds[-1].asking_error == 0 < rounds[-1].random_error


def test_asking_starts_from_no_labels_and_ends_with_the_last():
    X, y = np.arange(4.0)[:, None], np.array([0, 0, 1, 1])
    rounds = list(asking_curve(create("knn", k=1), X, y, np.zeros(4, bool), (X, y)))
    assert "label" in rounds[0].reason
    assert rounds[-1] == (4, 0, 0, "")
