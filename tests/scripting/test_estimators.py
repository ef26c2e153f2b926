import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import algorithms
from algorithms.catalogue import CATALOGUE

X = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 2)) * [1, 3], columns=["height", "width"])
Y = pd.Series(np.where(X.height > 0, "tall", "short"))
QUICK = {"epochs": 30, "trees": 5, "rounds": 20}


@pytest.mark.parametrize("key", CATALOGUE)
def test_it_passes_the_estimator_checks(key):
    settings = {name: value for name, value in QUICK.items() if name in CATALOGUE[key].describe()}
    settings |= {
        "diffusion": {"epochs": 1, "noise_steps": 3},
        "gan": {"epochs": 1, "batch_size": 4, "units": 4},
    }.get(key, {})
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        results = check_estimator(algorithms.estimator(key, **settings), on_fail=None)
    failed = {
        each[
            "check_name"
        ]: f"{each['exception']} {each['exception'].__cause__} {each['exception'].__context__}"
        for each in results
        if each["status"] == "failed"
    }
    # The one exception, which docs/scripting.md explains: most checks do not give it a plane.
    assert not [name for name, cause in failed.items() if key != "point-rate" or "2 columns" not in cause], (
        failed
    )


def test_it_works_in_pipelines_and_searches():
    pipeline = make_pipeline(StandardScaler(), algorithms.estimator("svm", kernel="linear"))
    search = GridSearchCV(pipeline, {"supportvectormachineestimator__C": [1e-6, 10]}, cv=3).fit(X, Y)
    assert list(search.best_params_.values()) == [10]
    assert cross_val_score(algorithms.estimator("lda"), X, Y, scoring="roc_auc", cv=3).min() > 0.95
    assert (pickle.loads(pickle.dumps(search)).predict(X) == search.predict(X)).all()


def test_it_gives_the_learners_own_answers():
    fitted = clone(algorithms.estimator("logistic", epochs=3)).set_params(optimizer="gd").fit(X, Y)
    own = algorithms.create("logistic", epochs=3, optimizer="gd").fit(X, Y)
    assert np.array_equal(fitted.predict_proba(X), own.scores(X))
    with pytest.raises(ValueError, match="feature names"):
        fitted.predict(X[["width", "height"]])


@pytest.mark.parametrize(
    ("key", "settings", "cause"), [("ucb", {}, "no estimator"), ("knn", {"kk": 1}, "'k'")]
)
def test_a_mistake_is_named(key, settings, cause):
    with pytest.raises(ValueError, match=cause):
        algorithms.estimator(key, **settings)


def test_a_model_matches_a_frames_columns_by_name():
    model = algorithms.create("lda").fit(X, Y)
    assert (model.predict(X[["width", "height"]]) == model.predict(X.to_numpy())).all()
    with pytest.raises(ValueError, match=r"trained on \['height', 'width'\]"):
        model.predict(X.rename(columns={"width": "depth"}))


@pytest.mark.parametrize("dtype", ["string", "category", object, "Int64", "boolean"])
def test_na_marks_an_unlabelled_point(dtype):
    labels = pd.Series([0, 1, pd.NA, 1], dtype="Int64").astype(dtype)
    assert algorithms.create("class-shares").fit(X[:4], labels).classes.size == 2
    assert algorithms.create("knn").prepare(X[:4], list(labels) if dtype != "category" else labels).n == 3
