import numpy as np
import pytest
from sklearn.datasets import make_blobs, make_moons
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from algorithms.catalogue import CATALOGUE, create
from algorithms.core.interruption import install_hook
from algorithms.evaluation.cross_validation import cross_validate, summarise
from algorithms.evaluation.folds import NEVER_HELD_OUT, k_fold, leave_one_out
from algorithms.evaluation.learning_curve import learning_curve, sizes_for
from algorithms.evaluation.sweep import best, sweep, sweep_loss
from algorithms.evaluation.sweep_values import settings_for, sweepable, values_for

X, Y = make_moons(63, noise=0.35, random_state=0)
FOLDS = k_fold(Y, 5, stratified=True)


def test_folds_are_even_in_size_and_in_every_class():
    for members in (Y >= 0, Y == 0, Y == 1):
        assert np.ptp(np.bincount(FOLDS[members])) <= 1
    assert np.array_equal(FOLDS, k_fold(Y, 5, stratified=True))
    assert not np.array_equal(FOLDS, k_fold(Y, 5, stratified=True, seed=1))


def test_too_few_points_or_folds():
    with pytest.raises(ValueError, match="there are 3"):
        k_fold(Y[:3], 5, stratified=False)
    with pytest.raises(ValueError, match="2 folds"):
        k_fold(Y, 1, stratified=False)
    with pytest.raises(ValueError, match="2 points"):
        leave_one_out(Y[:1])


def test_scaling_is_fitted_inside_each_fold_as_scikit_learn_does():
    stretched = X * [1, 100]
    stretched[0, 0] = 50  # changes the scale, but only in the folds that train on it
    oracle = make_pipeline(StandardScaler(), KNeighborsClassifier(3))
    expected = 1 - cross_val_score(oracle, stretched, Y, cv=PredefinedSplit(FOLDS))
    results = list(cross_validate(create("knn", k=3, standardize=True), stretched, Y, FOLDS))
    assert [result.validation_error for result in results] == pytest.approx(expected)
    assert summarise(results)[1:4] == pytest.approx((expected.mean(), expected.std(), 0))


def test_leave_one_out_regression_matches_scikit_learn():
    x, y = X[:15, :1], X[:15, 1]
    expected = -cross_val_score(LinearRegression(), x, y, cv=LeaveOneOut(), scoring="neg_mean_squared_error")
    results = cross_validate(create("linear-regression"), x, y, leave_one_out(y))
    assert [result.validation_error for result in results] == pytest.approx(expected)


def test_unlabelled_points_are_always_trained_on_and_never_scored():
    y = np.ma.array(Y, mask=np.arange(63) >= 12)
    folds = k_fold(y, 3, stratified=True)
    assert np.array_equal(folds == NEVER_HELD_OUT, y.mask)
    for result in cross_validate(create("label-propagation"), X, y, folds):
        assert len(result.model.memberships()) == 63 - 4
        assert result.validation_error in (0, 0.25, 0.5, 0.75, 1)


def test_per_class_settings_follow_a_class_that_a_fold_lacks():
    y = Y + 1
    y[0] = 0
    results = list(cross_validate(create("knn", costs=(1, 2, 3)), X, y, FOLDS))
    assert results[FOLDS[0]].model.context.costs.tolist() == [2, 3]
    assert not summarise(results).failed


def test_a_sweep_of_k_matches_scikit_learn():
    ks = [1, 5, 45]
    cells = list(sweep(create("knn"), X, Y, {"k": ks}, FOLDS))
    expected = [
        1 - cross_val_score(KNeighborsClassifier(k), X, Y, cv=PredefinedSplit(FOLDS)).mean() for k in ks
    ]
    assert [cell.errors.validation_error for cell in cells] == pytest.approx(expected)
    assert cells[0].errors.train_error == 0
    assert best(cells).values == {"k": ks[np.argmin(expected)]}


@pytest.mark.parametrize(
    ("learner", "y"),
    [
        (create("knn", costs=(1, 3)), Y % 2),
        (create("knn", standardize=True), np.ma.masked_array(Y, np.arange(len(Y)) % 7 == 0)),
        (create("knn"), (np.arange(len(Y)) == 0).astype(int)),  # one fold has only one class
        (create("knn-regression"), X[:, 0] ** 2),
    ],
)
def test_a_sweep_of_k_gives_exactly_the_errors_of_training_for_each_value(learner, y):
    tied, axes = X.round(), {"k": [4, 1, 1000], "weights": ["uniform", "distance"]}
    for cell in sweep(learner, tied, y, axes, FOLDS):
        assert cell.errors == summarise(cross_validate(learner.changed(**cell.values), tied, y, FOLDS))


def test_a_sweep_of_k_trains_once_in_each_fold_and_still_explains_a_refused_value(monkeypatch):
    trained, solve = [], type(create("knn")).solve
    monkeypatch.setattr(
        type(create("knn")), "solve", lambda own, data: trained.append(own.k) or solve(own, data)
    )
    cells = list(sweep(create("knn"), X, Y, {"k": [0, 9, 3]}, FOLDS))
    assert trained == [9] * (FOLDS.max() + 1)
    assert [bool(cell.errors.reason) for cell in cells] == [True, False, False]


def test_a_cell_that_fails_is_explained_and_the_rest_go_on():
    learner = create("linear-regression", optimizer="gd")
    axes = {"learning_rate": [1e6, -1, 0.1], "epochs": [5, 10]}
    cells = list(sweep(learner, X[:, :1], X[:, 1], axes, FOLDS))
    assert "diverged" in cells[0].errors.reason
    assert "learning_rate" in cells[2].errors.reason
    assert best(cells).position[0] == 2
    assert best(cells[:4]) is None


def test_a_sweep_can_be_cancelled():
    def cancel():
        raise InterruptedError

    install_hook(cancel)
    try:
        with pytest.raises(InterruptedError):
            next(sweep(create("knn"), X, Y, {"k": [1]}, FOLDS))
    finally:
        install_hook(None)


@pytest.mark.parametrize("key", CATALOGUE)
def test_every_offered_value_is_legal(key):
    learner = create(key)
    for name, described in sweepable(learner).items():
        values = values_for(described)
        assert 2 <= len(values) <= 18
        for value in values:
            learner.changed(**settings_for(learner, {name: value}))


@pytest.mark.parametrize(
    ("values", "hidden"),
    [({"width": 3}, [3, 3]), ({"depth": 3}, [8, 4, 4]), ({"depth": 0}, []), ({"width": 2, "depth": 1}, [2])],
)
def test_width_and_depth_become_layers(values, hidden):
    assert settings_for(create("mlp", hidden=(8, 4)), values) == {"hidden": hidden}


def test_the_elbow_is_at_the_true_number_of_clusters():
    blobs, _ = make_blobs(60, centers=[[0, 0], [9, 0], [0, 9]], random_state=0)
    cells = list(sweep_loss(create("kmeans", restarts=3), blobs, {"k": [2, 3, 4, 0]}))
    assert cells[0].loss > 5 * cells[1].loss > 5 * cells[2].loss > cells[1].loss
    assert "k cannot" in cells[3].reason


def test_a_learning_curve_ends_at_cross_validation():
    (x, y), learner = make_moons(60, noise=0.1, random_state=0), create("knn", k=1)
    folds = k_fold(y, 5, stratified=True)
    curve = list(learning_curve(learner, x, y, sizes_for(folds), folds))
    assert (curve[0].size, curve[-1].size) == (4, 48)
    assert curve[-1].errors == summarise(cross_validate(learner, x, y, folds))
    assert curve[0].errors.validation_error > curve[-1].errors.validation_error
