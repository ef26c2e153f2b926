"""With their defaults, learners do on the built-in samples what a lecturer expects of them."""

from functools import cache

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from algorithms.catalogue import CATALOGUE, create
from algorithms.descent.optimisers import OPTIMISERS
from playground.scene.scene import ModelEntry
from playground.workbenches.points.samples import SAMPLES, samples_for
from playground.workbenches.points.sources import sample_scene
from playground.workbenches.points.training import error_on, train
from tests.algorithms.examples import blobs, final, having

scene_of = cache(sample_scene)


def run(sample, key, **settings):
    """The number of updates and the last step, with Standardise as the sample sets it."""
    scene = scene_of(sample)
    learner = create(key, standardize=scene.models[0].learner.standardize, **settings)
    *earlier, step = train(scene, ModelEntry(learner))
    return len(earlier), step


def error(sample, key, **settings):
    updates, step = run(sample, key, **settings)
    assert updates <= 4_000 and step.outcome.status != "diverged"
    return error_on(scene_of(sample), step.model, scene_of(sample).training_rows)


@pytest.mark.parametrize("key", sorted({*having("optimizer")} & {*having("features")}))
@pytest.mark.parametrize("optimizer", OPTIMISERS)
def test_defaults_do_not_diverge(key, optimizer):
    # A step size that is too large shows at once; regression's is the likeliest to be.
    epochs = 10 if CATALOGUE[key].task == "regression" else 1
    for sample in samples_for(CATALOGUE[key].task)[1:]:
        steepest = 9 if sample.height is None else 5  # two inputs have many more terms
        for features, degree in [("none", 2), ("poly", 2), ("poly", steepest), ("rbf", 4), ("sine", 9)]:
            _, step = run(
                sample.key, key, optimizer=optimizer, features=features, degree=degree, epochs=epochs
            )
            assert step.outcome.status != "diverged" and step.loss < 20, (sample.key, features, degree)


def test_plain_descent_on_too_many_terms_is_explained():
    _, step = run("slope", "linear-regression", optimizer="gd", features="poly", degree=9, epochs=10)
    assert step.loss > 20 and "learning rate" in step.note


@pytest.mark.parametrize("optimizer", OPTIMISERS)
@pytest.mark.parametrize(
    ("sample", "key", "settings", "most"),
    [
        ("spirals", "mlp", {}, 0.03),
        ("blobs", "logistic", {}, 0.01),
        ("circles", "svm-gd", {"features": "poly"}, 0.01),
        ("sine", "linear-regression", {"features": "poly", "degree": 3}, 0.4),  # the noise's variance is 0.36
        ("sine", "mlp-regression", {}, 0.5),
    ],
    ids=str,
)
def test_every_optimiser_fits(sample, key, settings, most, optimizer):
    assert error(sample, key, optimizer=optimizer, **settings) <= most


@pytest.mark.parametrize(
    ("sample", "key", "settings", "most"),
    [
        ("checkerboard", "mlp", {}, 0.03),
        ("spirals", "svm", {}, 0.02),
        ("checkerboard", "svm", {}, 0.02),
        ("moons", "svm", {"kernel": "poly"}, 0.04),
        ("xor", "perceptron", {"features": "poly"}, 0),
        ("circles", "perceptron", {"features": "poly"}, 0),
        ("moons", "perceptron", {"features": "rbf"}, 0),
        ("moons", "logistic", {"features": "rbf"}, 0.03),
        ("xor", "logistic", {"features": "rbf"}, 0.01),
        ("moons", "logistic", {"features": "sine"}, 0.03),
        ("circles", "logistic", {"features": "sine"}, 0.05),
        ("moons", "logistic", {"features": "poly", "degree": 9}, 0.02),
        ("penguins", "logistic", {}, 0.05),
        ("sine", "linear-regression", {"features": "rbf"}, 0.36),
        ("sine", "linear-regression", {"features": "sine"}, 0.36),
        ("sine", "bayesian-regression", {"features": "rbf"}, 0.5),
    ],
    ids=str,
)
def test_defaults_fit_wherever_the_model_can(sample, key, settings, most):
    assert error(sample, key, **settings) <= most


def test_adam_comes_near_the_minimum_on_tight_points():
    X, y = blobs(250, noise=1.8)
    X = X / 10 + [0, 0.5]
    assert (
        final("logistic", X, y, optimizer="adam").loss
        < 1.01 * final("logistic", X, y, optimizer="newton").loss
    )


def test_outliers_defeat_least_squares_and_not_logistic_regression():
    assert error("outliers", "least-squares") > 0.1
    assert error("outliers", "logistic") == 0


@pytest.mark.parametrize("sample", ["round", "stretched", "uneven"])
def test_only_round_clusters_suit_kmeans_and_all_suit_the_mixture(sample):
    points = scene_of(sample).points
    kmeans, mixture = (
        adjusted_rand_score(points.labels, run(sample, key, **settings)[1].model.predict(points.xy))
        for key, settings in [("kmeans", {"restarts": 10}), ("gmm", {})]
    )
    assert mixture > 0.94 and (kmeans > 0.98 if sample == "round" else kmeans < 0.65)


@pytest.mark.parametrize("sample", [key for key, sample in SAMPLES.items() if sample.shape and sample.size])
def test_generated_samples_fit_the_first_view(sample):
    assert 3 < np.abs(scene_of(sample).points.xy).max() < 5.5
