"""Linear models: the perceptron's theory, least squares' digits, and weights in the user's units."""

from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.svm import LinearSVC

from algorithms.catalogue import create
from algorithms.core.arrays import softmax
from algorithms.core.skipping import result_of
from algorithms.features import pretty_term
from algorithms.linear import separability
from tests.algorithms.examples import blobs, final, learned, places, problem, quick, wave

XOR = [[1, 1], [-1, -1], [1, -1], [-1, 1]], [1, 1, 0, 0]


def test_a_perceptron_by_hand():
    steps = list(create("perceptron").train([[2], [1]], ["yes", "no"]))
    by_hand = [(0, 0), (2, 1), (1, 0), (0, -1), (2, 0), (1, -1), (0, -2), (2, -1), (1, -2), (3, -1), (2, -2)]
    assert [tuple(step.model.vector) for step in steps] == [*by_hand, (1, -3), (3, -2), (2, -3)]
    assert [step.loss for step in steps] == [2, *[1] * 12, 0]  # only mistakes count, a margin of 0 included
    assert steps[-1].outcome.status == "converged"


def test_a_perceptron_needs_features_for_xor():
    assert final("perceptron", *XOR).outcome.status == "stopped"
    assert final("perceptron", *XOR, features="poly").loss == 0


@pytest.mark.parametrize(("key", "settings"), [("perceptron", {"variant": "pocket"}), ("random-linear", {})])
def test_the_best_so_far_is_kept(key, settings):
    X, y = blobs(noise=2.5)
    steps = list(quick(key, **settings).train(X, y))
    losses = [step.loss for step in steps]
    assert losses == sorted(losses, reverse=True) and losses[-1] < losses[0]
    wrong = steps[-1].model.predict(X) != y
    assert losses[-1] == (wrong.sum() if key == "perceptron" else wrong.mean())


def guarantee(X, y, **settings):
    learner = create("perceptron", **settings)
    return learner.guarantee(learner.prepare(X, y))


def test_the_bound_is_measured_on_the_augmented_points():
    # The points y(x, 1) are (2, 1) and (−1, −1); the line through them is 1/√13 from the origin.
    facts = guarantee([[2], [1]], [1, 0])
    assert [facts["radius R"], facts["margin γ"], facts["bound (R/γ)², from θ = 0"]] == pytest.approx(
        [5**0.5, 13**-0.5, 65]
    )
    facts = guarantee([[2], [-1]], [1, 0], offset=False)
    assert [facts["radius R"], facts["margin γ"]] == pytest.approx([2, 1])


def test_there_is_no_bound_without_a_separator():
    for facts in (
        guarantee(*XOR),
        guarantee([[2], [1]], [1, 0], offset=False),
        guarantee([[1], [1]], [1, 0]),
    ):
        assert facts["separable"].startswith("no") and "margin γ" not in facts
    assert guarantee(*XOR, features="poly")["separable"] == "yes"


@pytest.mark.parametrize("seed", range(6))
def test_the_margin_is_the_widest_and_the_mistakes_stay_within_the_bound(seed):
    X, y = blobs(30, 2 + seed % 2, noise=0.4, seed=seed)
    X += 2
    facts = guarantee(X, y)
    widest = LinearSVC(C=1e5, loss="hinge", tol=1e-8, max_iter=10**7, random_state=0).fit(X, y)
    assert_allclose(
        facts["margin γ"], 1 / np.linalg.norm(np.c_[widest.coef_, widest.intercept_], axis=1), rtol=1e-4
    )
    _, *mistakes = create("perceptron", epochs=10_000).train(X, y)
    assert mistakes[-1].loss == 0 and len(mistakes) <= facts["bound (R/γ)², from θ = 0"]


def test_the_margin_of_many_points_equals_that_of_one_solve(monkeypatch):
    X, y = blobs(2000, noise=0.5)
    in_rounds = guarantee(X, y, features="poly")["margin γ"]
    monkeypatch.setattr(separability, "POINTS_AT_ONCE", 10**6)
    assert in_rounds == pytest.approx(guarantee(X, y, features="poly")["margin γ"])


def test_least_squares_in_parts_equals_least_squares_at_once():
    X, y = wave(20_000, 3)
    found = learned("linear-regression", X, y)
    assert_allclose([*found["weights"], found["offset"]], np.linalg.lstsq(np.c_[X, np.ones(len(X))], y)[0])


def exact_polynomial(x, y, degree):
    """The normal equations, solved in rational numbers."""
    x, y = [Fraction(str(value)) for value in x], [Fraction(str(value)) for value in y]
    rows = np.array([[a**power for power in range(degree + 1)] + [b] for a, b in zip(x, y, strict=True)])
    system = rows[:, :-1].T @ rows
    for pivot in range(degree + 1):
        row = system[pivot] / system[pivot, pivot]
        system -= np.outer(system[:, pivot], row)
        system[pivot] = row
    return system[:, -1].astype(float)


@pytest.mark.parametrize("standardize", [False, True])
def test_an_ill_conditioned_polynomial_keeps_its_digits(standardize):
    rng = np.random.default_rng(0)
    x = rng.uniform(-9, -3, 82).round(6)  # the range and degree of NIST's Filip problem
    y = (0.85 + 0.07 * np.tanh(2 * (x + 6)) + rng.normal(0, 0.003, 82)).round(4)
    found = learned("linear-regression", x[:, None], y, features="poly", degree=10, standardize=standardize)
    assert_allclose([found["offset"], *found["weights"]], exact_polynomial(x, y, 10), rtol=1e-9)


@pytest.mark.parametrize(("n", "shift"), [(10, 0), (30, 0), (30, 2000), (200, -6)])
def test_the_training_error_never_rises_with_the_degree(n, shift):
    X, y = wave(n)
    models = [create("linear-regression", features="poly", degree=d).fit(X + shift, y) for d in range(1, 21)]
    assert np.diff([np.mean((model.predict(X + shift) - y) ** 2) for model in models]).max() < 1e-10


@pytest.mark.parametrize("scale", [1e-6, 1, 1e9])
def test_the_absolute_loss_ignores_an_outlier_at_any_scale(scale):
    x = np.arange(9.0)
    y = scale * np.where(x == 6, -100, 2 * x + 1)
    found = learned("linear-regression", x[:, None], y, loss="absolute")
    assert_allclose([*found["weights"], found["offset"]], [2 * scale, scale], rtol=1e-8)


def test_the_absolute_loss_with_a_ridge_by_hand():
    # |θ − 5| + λθ² is least at 1 / 2λ, or at the kink if that is nearer.
    for l2, weight in [(0.25, 2), (0.01, 5)]:
        found = learned("linear-regression", [[1]], [5], loss="absolute", l2=l2, offset=False)
        assert_allclose(found["weights"], weight, rtol=1e-7)


def test_too_few_points_are_fitted_exactly_with_a_note():
    step = final("linear-regression", [[0], [1]], [1, 3], features="poly", degree=5)
    assert step.loss < 1e-20 and "one of many" in step.note


def test_the_normal_equations_that_are_shown_hold():
    facts = final("linear-regression", *wave(), features="poly", l2=0.3).explain().facts
    assert_allclose(facts["ΦᵀΦ + nλI"] @ facts["θ, θ₀"], facts["Φᵀy"])


@pytest.mark.parametrize(
    "key", ["perceptron", "random-linear", "logistic", "svm-gd", "least-squares", "lda", "svm"]
)
@pytest.mark.parametrize("classes", [2, 3])
def test_weights_and_hyperplanes_are_in_the_users_units(key, classes):
    X, y = blobs(classes=classes)
    X, P = X * [50, 0.1] + [300, -2], places() * [50, 0.1] + [300, -2]
    model = quick(key, standardize=True, **{"kernel": "linear"} if key == "svm" else {}).fit(X, y)
    found, (normals, offsets) = model.parameters(), model.hyperplanes()
    assert np.shape(found["weights"]) == ((2,) if classes == 2 else (3, 2))
    assert_allclose(np.append(found["weights"], found["offset"]), np.append(normals, offsets))
    by_hand = P @ normals.T + offsets
    if model.probabilistic:
        assert_allclose(softmax(np.c_[0 * by_hand, by_hand] if classes == 2 else by_hand), model.scores(P))
    else:
        assert_allclose(by_hand, model.margins(P)[:, None] if classes == 2 else model.scores(P))


@pytest.mark.parametrize("key", ["linear-regression", "bayesian-regression"])
@pytest.mark.parametrize("omit", ["", "x1,x2^2"])
def test_polynomial_weights_are_in_the_users_units(key, omit):
    X, y = problem(key)
    X, y = X * [5, 0.1] + [30, -2], 100 * y + 7
    model = create(key, standardize=True, features="poly", omit=omit).fit(X, y)
    found, (a, b) = model.parameters(), X.T
    assert found["terms"] == ["x1", "x2", "x1^2", "x1*x2", "x2^2"]
    assert_allclose(np.c_[a, b, a * a, a * b, b * b] @ found["weights"] + found["offset"], model.predict(X))


def test_feature_maps_by_hand():
    def mapped(X, **settings):
        features = create("logistic", **settings).feature_map(np.array(X, float))
        return dict(zip(map(pretty_term, features.terms), features(np.array(X, float))[0], strict=True))

    assert mapped([[2, 3]], features="poly", omit="x2") == {"x₁": 2, "x₁²": 4, "x₁x₂": 6, "x₂²": 9}
    waves = {
        "x₁": 2,
        "sin(x₁)": np.sin(2),
        "cos(x₁)": np.cos(2),
        "sin(2x₁)": np.sin(4),
        "cos(2x₁)": np.cos(4),
    }
    assert mapped([[2]], features="sine") == pytest.approx(waves)
    squared_spacings = np.array([0, 1, 4, 1, 2, 5, 4, 5, 8])
    assert_allclose(
        list(mapped([[0, 0], [2, 20]], features="rbf", degree=1).values()), np.exp(-squared_spacings / 2)
    )


@pytest.mark.parametrize(("omit", "message"), [("x2*x1", "not a term"), ("x1,x2", "Every term")])
def test_omitting_the_impossible_is_refused(omit, message):
    with pytest.raises(ValueError, match=message):
        create("logistic", omit=omit).train(*XOR)


def test_newton_says_when_the_minimum_is_at_infinity():
    X, y = blobs(noise=0.3)
    step, learner = final("logistic", X, y, optimizer="newton"), create("logistic")
    assert "separable" in step.outcome.reason and learner.optimum(learner.prepare(X, y)) is None
    assert_array_equal(step.model.predict(X), y)


@pytest.mark.parametrize("key", ["logistic", "linear-regression"])
def test_the_optimum_is_the_lowest_place_of_the_surface(key):
    learner = quick(key, l2=0.1, optimizer="gd")
    data = learner.prepare(*problem(key))
    *_, step = learner.run(data)
    best = learner.optimum(data)
    assert step.surface(step.model.vector) == pytest.approx(step.loss)
    assert all(
        step.surface(best + nudge) > step.surface(best) for nudge in 1e-4 * np.r_[np.eye(3), -np.eye(3)]
    )
    assert step.model.loss_on(*problem(key)) == pytest.approx(step.loss_parts.data)


@pytest.mark.parametrize("variant", ["plain", "averaged", "pocket"])
@pytest.mark.parametrize(("classes", "d", "shuffle"), [(2, 2, False), (3, 2, True), (3, 4, False)])
def test_an_unwatched_perceptron_ends_with_the_same_step(variant, classes, d, shuffle):
    learner, (X, y) = create("perceptron", variant=variant, shuffle=shuffle, epochs=3), blobs(60, classes, d)
    steps, (number, unwatched) = list(learner.train(X, y)), result_of(learner.train(X, y))
    assert (number, unwatched.epoch) == (len(steps) - 1, steps[-1].epoch)
    np.testing.assert_equal(unwatched.explain().facts, steps[-1].explain().facts)
    np.testing.assert_equal(unwatched.model.vector, steps[-1].model.vector)
