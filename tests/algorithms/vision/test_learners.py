"""`cnn` and `filter`, through the public interface, and the questions asked of a trained network."""

from functools import cache

import numpy as np
import pytest
from scipy import signal
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA

from algorithms import create
from algorithms.core.learner import last
from algorithms.vision import inspection
from algorithms.vision.network import forward

DIGITS = load_digits()
X, Y = DIGITS.images[:200], DIGITS.target[:200]


@cache
def trained():
    return create("cnn", epochs=10).fit(X, Y)


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "rmsprop", "adadelta", "adam"])
def test_every_optimiser_learns_at_its_default_rate(optimizer):
    step = last(create("cnn", optimizer=optimizer, epochs=25, l2=1e-4, l1=1e-5).train(X, Y))
    assert np.mean(step.model.predict(X) != Y) < 0.15
    assert step.model.vector.dtype == np.float32


def test_steps_repeat_and_never_change():
    steps = [
        (step, step.model.vector.copy()) for step in create("cnn", epochs=1, shift=1, dropout=0.2).train(X, Y)
    ]
    again = list(create("cnn", epochs=1, shift=1, dropout=0.2).train(X, Y))
    assert len(steps) == 1 + 7
    for (step, then), other in zip(steps, again, strict=True):
        assert np.array_equal(step.model.vector, then) and np.array_equal(other.model.vector, then)
    chances = step.model.scores(X)[np.arange(200), Y]
    assert step.loss == pytest.approx(-np.log(chances).mean())


@pytest.mark.parametrize(
    "change",
    [lambda x: x / 16, lambda x: x * 1e50 - 3e50, lambda x: 16 - x, lambda x: (15 * x).astype(np.uint8)],
)
def test_any_range_of_values_gives_the_same_network(change):
    expected = create("cnn", epochs=1).fit(X, Y).scores(X)
    np.testing.assert_allclose(
        create("cnn", epochs=1).fit(change(X), Y).scores(change(X)), expected, atol=1e-4
    )


def test_labels_are_any_sortable_values():
    names = [None if label > 2 else "abc"[label] for label in Y]
    model = create("cnn", epochs=20).fit(X.tolist(), names)
    assert model.classes.tolist() == ["a", "b", "c"]
    assert model.predict(X[:3]).tolist() == ["a", "b", "c"]
    assert model.scores(X[:0]).shape == (0, 3) and model.features(X[:0]).shape == (0, 64)


def test_the_taper_halves_the_run_and_begins_again_on_carrying_on():
    learner = create("cnn", epochs=4, batch_size=100, learning_rate=0.01)
    steps = list(learner.train(X, Y))
    for run in (steps, list(learner.train(X, Y, start=steps[3]))):
        assert [step.explain().facts["η"] for step in run[1:]] == pytest.approx([0.01] * 6 + [0.005] * 2)


def test_carrying_on_keeps_the_weights_only_if_they_fit():
    step = last(create("cnn", epochs=1).train(X, Y))
    assert next(create("cnn").train(X[:100], Y[:100], start=step)).model.vector is step.model.vector
    assert next(create("cnn").train(X, Y % 3, start=step)).restarted
    assert next(create("cnn", kernel=5).train(X, Y, start=step)).restarted


@pytest.mark.parametrize("freeze", [False, True])
def test_kept_filters_start_a_network_for_other_pictures(freeze):
    larger, kept = np.kron(X, np.ones((2, 2))), trained().filters
    steps = list(create("cnn", epochs=1, freeze=freeze, l2=0.1).train(larger, Y % 2, start_filters=kept))
    assert np.array_equal(steps[0].model.filters, kept)
    assert np.array_equal(steps[-1].model.filters, kept) == freeze
    assert steps[-1].loss < steps[0].loss


def test_divergence_ends_on_a_finite_model():
    step = last(create("cnn", optimizer="gd", learning_rate=1e9).train(X, Y))
    assert step.has_diverged and np.isfinite(step.model.vector).all()


def test_one_class_and_blank_pictures_get_a_model():
    assert "one class" in last(create("cnn").train(X[:3], [1, 1, 1])).note
    assert create("cnn", epochs=2).fit(np.zeros((2, 8, 8)), [0, 1]).scores(X[:1] * 0)[0] == pytest.approx(
        [0.5, 0.5], abs=0.01
    )


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: create("cnn").fit(X.reshape(200, 64), Y), "shape"),
        (lambda: create("cnn").fit(X[:, :7, :7], Y), "from 8 to 32"),
        (lambda: create("cnn").fit(X * np.nan, Y), "NaN"),
        (lambda: create("cnn").fit(X, Y[:5]), "one entry"),
        (lambda: create("cnn").fit([], []), "no pictures"),
        (lambda: create("cnn").fit(np.broadcast_to(X[0], (70_001, 8, 8)), Y), "70,000"),
        (lambda: create("cnn", kernel=5).fit(X, Y, start_filters=trained().filters), "kept filters"),
        (lambda: create("cnn", filters=64, pool=1, hidden=256).fit(X, Y), "1,000,000"),
        (lambda: trained().predict(np.zeros((1, 9, 9))), "trained on 8×8"),
        (lambda: create("filter").fit(np.zeros((1, 1, 9))), "a filter of one row"),
        (lambda: create("filter", weights="1,2;3"), "equally long"),
        (lambda: create("filter", weights=""), "from 1 to 7"),
        (lambda: create("filter", weights="1,x"), "number"),
    ],
)
def test_what_cannot_be_done_is_explained(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize(
    "typed", ["1,2,3,-4", "1 2; 3 −4;", "[[1, 2], [3, -4]]", [1, 2, 3, -4], np.array([[1, 2], [3, -4]])]
)
def test_weights_can_be_given_in_many_ways(typed):
    assert create("filter", weights=typed).weights == ((1, 2), (3, -4))


def test_a_filter_correlates_and_its_steps_spell_out_each_output():
    W = np.arange(6.0).reshape(2, 3) - 2
    steps = list(
        create("filter", weights=W, offset=-20, stride=2, padding=1, activation="relu", pool=2).train(X)
    )
    sums = signal.correlate2d(np.pad(X[0], 1), W, "valid")[::2, ::2] - 20
    pooled = np.maximum(sums, 0)[:4].reshape(2, 2, 2, 2).max(axis=(1, 3))
    facts = [step.explain().facts for step in steps[1:]]
    assert [fact["sum z"] for fact in facts[:20]] == sums.ravel().tolist()
    assert [fact["largest"] for fact in facts[20:]] == pooled.ravel().tolist()
    assert steps[-1].model.predict(X)[0].tolist() == pooled.tolist()


def test_one_row_is_the_one_dimensional_case():
    row = [[[0, 0, 1, 1, 1, 0, 1, 0, 0, 0]]]
    assert create("filter", weights="-1,1,-1", padding=1).fit(row).predict(row).tolist() == [
        [[0, -1, 0, -1, 0, -2, 1, -1, 0, 0]]
    ]
    assert create("filter", weights="1,1,1,1;", pool=3).fit(row).predict(row).tolist() == [[[3, 3]]]


@pytest.mark.parametrize("settings", [{}, {"kernel": 4, "pool": 3}, {"kernel": 5, "pool": 1}])
@pytest.mark.parametrize("pooled", [False, True])
def test_a_receptive_field_is_exactly_the_pixels_that_count(settings, pooled):
    architecture = create("cnn", filters=(1, 1), hidden=(), **settings).architecture(20, 2)
    layers = architecture.layers(np.ones(sum(architecture.weight_counts)))
    lit = np.concatenate([np.zeros((1, 400)), np.eye(400)]).reshape(-1, 20, 20) * 1e3
    trace = forward(layers, lit)[1]
    unit = (trace.out if pooled else trace.z)[:, 0, 1, 0]
    top, left, side = inspection.receptive_field(architecture, 1, 1, 0, pooled)
    expected = np.zeros((20, 20), bool)
    expected[max(top, 0) : top + side, max(left, 0) : left + side] = True
    assert np.array_equal((unit[1:] > unit[0]).reshape(20, 20), expected)


def test_which_pixels_mattered():
    model, picture = trained(), X[3] / 16 + np.random.default_rng(0).random((8, 8)) / 50

    def lead(picture):
        scores = forward(model.layers, picture[None])[-1].z[0]
        return scores[3] - scores.mean()

    def log_odds(picture):
        chance = model.scores([16 * picture])[0, 3]
        return np.log(chance / (1 - chance))

    pixel = np.eye(64)[28].reshape(8, 8)
    slope = (lead(picture + 1e-6 * pixel) - lead(picture)) / 1e-6
    assert inspection.saliency(model, picture, 3)[3, 4] == pytest.approx(slope, rel=1e-4)
    fall = log_odds(picture) - log_odds(picture * (1 - pixel))
    assert inspection.occlusion(model, picture, 3)[3, 4] == pytest.approx(fall, abs=1e-4)


@pytest.mark.parametrize("count", [30, 200])
def test_two_dimensions_are_the_principal_components(count):
    features = trained().features(X[:count])
    places, share = inspection.in_two_dimensions(features, Y[:count], features[:1] / 2)
    oracle = PCA(2).fit(features)
    np.testing.assert_allclose(
        np.abs(places), np.abs(oracle.transform([*features, features[0] / 2])), atol=1e-6
    )
    assert share == pytest.approx(oracle.explained_variance_ratio_.sum())
