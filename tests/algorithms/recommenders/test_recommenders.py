from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

from algorithms import create
from algorithms.core.arrays import ALL
from algorithms.core.interruption import also_at_checkpoints
from algorithms.core.learner import last
from algorithms.recommenders import data, ids, neighbours, ridge, sgd
from algorithms.recommenders.catalogue import CATALOGUE
from algorithms.recommenders.sgd import FactorObjective


def planted(users=24, items=16, share=0.55, seed=0, stars=False):
    rng = np.random.default_rng(seed)
    U, V = rng.normal(size=(users, 2)), rng.normal(size=(items, 2))
    full = 3 + 0.4 * rng.normal(size=(users, 1)) + 0.7 * U @ V.T + 0.2 * rng.normal(size=(users, items))
    pairs = np.argwhere(rng.random((users, items)) < share)
    values = full[tuple(pairs.T)]
    return pairs, np.rint(values).clip(1, 5) if stars else values, dict(enumerate(V))


PAIRS, VALUES, FEATURES = planted()
QUICK = {"factor-sgd": {"epochs": 15}, "als": {"sweeps": 6}}


def quick(key, **settings):
    return create(key, **(QUICK.get(key, {}) | settings))


@pytest.mark.parametrize("key", CATALOGUE)
class TestEveryRecommender:
    def test_it_beats_the_mean_and_stays_in_range(self, key):
        steps = list(quick(key).train(PAIRS, VALUES, features=FEATURES))
        everything = steps[-1].model.predict(np.argwhere(np.ones((24, 16))))
        assert VALUES.min() <= everything.min() and everything.max() <= VALUES.max()
        assert steps[-1].model.train_rmse < 0.97 * VALUES.std()
        assert [step.outcome is None for step in steps] == [True] * (len(steps) - 1) + [False]
        assert steps[-1].explain().facts and quick(key).equations() and quick(key).rule

    def test_neither_the_order_of_rows_nor_the_type_of_ids_matters(self, key):
        order = np.random.default_rng(1).permutation(len(PAIRS))
        named = [(f"u{user}", f"i{item}") for user, item in PAIRS]
        features = {f"i{item}": x for item, x in FEATURES.items()}
        by_number = quick(key).fit(PAIRS, VALUES, FEATURES).predict(PAIRS)
        by_name = quick(key).fit([named[at] for at in order], VALUES[order], features).predict(named)
        assert by_name.tolist() == by_number.tolist()

    def test_the_terms_add_up_to_the_prediction(self, key):
        model = quick(key).fit(PAIRS, VALUES, FEATURES)
        for user, item in [(0, 0), (3, 7), (23, 15)]:
            total = sum(term.value for term in model.terms(user, item))
            assert total == pytest.approx(model.unclipped(np.array([user]), np.array([item]))[0])
            assert model.reason(user, item)

    def test_a_stranger_gets_the_offsets(self, key):
        model = quick(key).fit(PAIRS, VALUES, FEATURES)
        offsets = model if key in QUICK else create("rating-offsets").fit(PAIRS, VALUES)
        expected = VALUES.mean() + offsets.V[model.ratings.items.index(3), 0]
        assert model.predict([("new", 3), ("new", "new")]) == pytest.approx([expected, VALUES.mean()])
        assert model.predict([]).shape == (0,)

    def test_recommendations_are_the_best_unseen_items(self, key):
        model = quick(key).fit(PAIRS, VALUES, FEATURES)
        unseen = [item for item in range(16) if [2, item] not in PAIRS.tolist()]
        best = model.recommend(2, 3)
        assert {item for item, _ in best} <= set(unseen)
        expected = sorted(model.predict([(2, item) for item in unseen]), reverse=True)[:3]
        assert [value for _, value in best] == pytest.approx(expected)

    @pytest.mark.parametrize(
        ("pairs", "values"),
        [([(0, 0)], [4]), ([(0, 0), (0, 1), (1, 0)], [0.1, 0.1, 0.1]), ([(0, 0), (1, 1)], [-1e9, 1e9])],
    )
    def test_the_first_few_ratings_get_a_model(self, key, pairs, values):
        for settings in ({}, {} if key == "similar-users" else {"l2": 0}):
            step = last(quick(key, **settings).train(pairs, values, FEATURES))
            guesses = step.model.predict([(0, 0), (1, 1), (0, 5)])
            assert not step.has_diverged and min(values) <= guesses.min() <= guesses.max() <= max(values)

    def test_of_a_repeated_pair_the_last_counts(self, key):
        step = last(quick(key).train([*PAIRS[:1], *PAIRS], [99, *VALUES], FEATURES))
        assert "last rating counts" in step.note
        assert step.model.train_rmse == quick(key).fit(PAIRS, VALUES, FEATURES).train_rmse


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        (([], []), "no rating"),
        (([(1, 2, 3)], [1]), r"\(n, 2\)"),
        (([(1, 2)], [1, 2]), "1 pairs"),
        (([(1, 2)], ["good"]), "must be a number"),
        (([(1, 2)], [np.nan]), "finite"),
        (([(None, 2)], [1]), "no user"),
        (([(1, 2)], [1], {3: [1]}), "item 2 has no features"),
        (([(1, 2)], [1], {2: [1], 3: [1, 2]}), "same number"),
        (([(1, 2)], [1], [[1]]), "dictionary"),
        (([(1, 2)], [1]), "needs the items' features"),
        (([], np.zeros(data.MAX_RATINGS + 1)), "limit is 1,200,000"),
    ],
)
def test_unusable_ratings_are_refused_with_the_cause(inputs, message):
    with pytest.raises(ValueError, match=message):
        create("content-based").fit(*inputs)


@pytest.mark.parametrize("l2", [0, 1e-11, 0.1, 5])
@pytest.mark.parametrize("factors", [0, 2, 9])
def test_the_objective_of_als_never_rises(factors, l2):
    losses = [step.loss for step in create("als", factors=factors, l2=l2, sweeps=12).train(PAIRS, VALUES)]
    assert all(after <= before + 1e-10 * losses[0] for before, after in pairwise(losses))


def test_in_als_one_side_stands_still_and_the_loss_is_the_sum():
    steps = list(create("als", l2=2, sweeps=2).train(PAIRS, VALUES))
    still = [(a.model.U is b.model.U, a.model.V is b.model.V) for a, b in pairwise(steps)]
    assert still == [(False, True), (True, False)] * 2
    model, total = steps[-1].model, 0
    for (user, item), value in zip(PAIRS, VALUES, strict=True):
        u, v = model.U[model.ratings.users.index(user)], model.V[model.ratings.items.index(item)]
        total += (value - VALUES.mean() - u[0] - v[0] - u[1:] @ v[1:]) ** 2
    assert steps[-1].loss == pytest.approx(total + 2 * (np.sum(model.U**2) + np.sum(model.V**2)))
    facts = steps[-1].explain().facts
    assert facts["XᵀX + λI"] @ facts["w"] == pytest.approx(facts["Xᵀy"])


@pytest.mark.parametrize(("l2", "width"), [(0, 3), (0, 10), (1e-12, 10), (2, 1), (2, 6)])
@pytest.mark.parametrize("chunk", [500, ridge.CHUNK_WORK])
@pytest.mark.fast_form("als", "content-based")
def test_the_fast_ridge_is_the_plain_one(l2, width, chunk, monkeypatch):
    monkeypatch.setattr(ridge, "CHUNK_WORK", chunk)
    R = data.from_pairs(PAIRS, VALUES, FEATURES | {99: [0, 0]}).by_item  # one row is empty
    other = np.random.default_rng(0).normal(size=(R.shape[1], width))
    assert ridge.ridge_for_all_rows(R, other, l2) == pytest.approx(
        ridge.ridge_for_each_row(R, other, l2), abs=1e-7
    )


def test_offsets_and_tastes_are_scikit_learns_ridge():
    X = np.hstack([np.eye(24)[PAIRS[:, 0]], np.eye(16)[PAIRS[:, 1]]])
    expected = Ridge(1.5, fit_intercept=False).fit(X, VALUES - VALUES.mean()).predict(X) + VALUES.mean()
    assert create("rating-offsets", l2=1.5).fit(PAIRS, VALUES).predict(PAIRS) == pytest.approx(expected)

    X, mine = np.array([[1, *x] for x in FEATURES.values()]), PAIRS[:, 0] == 4
    oracle = Ridge(1.5, fit_intercept=False).fit(X[PAIRS[mine, 1]], VALUES[mine] - VALUES.mean())
    model = create("content-based", l2=1.5).fit(PAIRS, VALUES, FEATURES | {"unrated": FEATURES[0]})
    guesses = model.predict([(4, item) for item in [*range(16), "unrated"]])
    assert guesses == pytest.approx(oracle.predict(X[[*range(16), 0]]) + VALUES.mean())


@pytest.mark.parametrize("k", [1, 3, 100])
@pytest.mark.parametrize("cells", [24, 100, neighbours.BLOCK_CELLS])
@pytest.mark.fast_form("similar-users")
def test_similar_users_follow_the_plain_rule_with_ties(k, cells, monkeypatch):
    monkeypatch.setattr(neighbours, "BLOCK_CELLS", cells)
    pairs, stars, _ = planted(items=5, share=0.7, stars=True)
    full = np.full((24, 5), np.nan)
    full[tuple(pairs.T)] = stars
    means = np.nanmean(full, axis=1)
    centred = np.nan_to_num(full - means[:, None])
    unit = centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-9)
    cosines = (unit @ unit.T).round(12) * (1 - np.eye(24))
    expected = []
    for user, item in np.ndindex(24, 5):
        asked, weights = neighbours.neighbours(cosines[user], np.flatnonzero(~np.isnan(full[:, item])), k)
        expected.append(np.clip(means[user] + weights @ centred[asked, item], 1, 5))
    assert create("similar-users", k=k).fit(pairs, stars).predict(list(np.ndindex(24, 5))) == pytest.approx(
        expected
    )


def test_the_descents_gradient_is_that_of_the_objective_per_rating():
    learner = create("factor-sgd", l2=3)
    objective = FactorObjective(learner.first_model(learner.prepare(PAIRS, VALUES), None, 3), 0.0, 32)
    theta, nudges = objective.initial + 0.1, 1e-5 * np.eye(len(objective.initial))
    slopes = [(objective.value(theta + h) - objective.value(theta - h)) / 2e-5 for h in nudges]
    assert objective.n * objective.gradient(theta, ALL, learner.rng())[1] == pytest.approx(slopes, abs=1e-5)


@pytest.mark.parametrize("optimizer", ["adam", "gd", "momentum", "rmsprop", "adadelta"])
def test_descent_reaches_the_answer_of_als(optimizer):
    exact = last(create("als", l2=1, sweeps=60).train(PAIRS, VALUES))
    descended = last(create("factor-sgd", l2=1, optimizer=optimizer, epochs=200).train(PAIRS, VALUES))
    assert descended.loss == pytest.approx(exact.loss, rel=0.02)
    assert np.abs(descended.model.predict(PAIRS) - exact.model.predict(PAIRS)).mean() < 0.05


def test_a_descent_that_blows_up_says_so():
    step = last(create("factor-sgd", optimizer="gd", learning_rate=1e3).train(PAIRS, VALUES))
    assert step.has_diverged and np.isfinite(step.model.predict(PAIRS)).all()


@pytest.mark.parametrize("key", QUICK)
def test_factors_carry_on_when_users_come_go_and_are_renamed(key):
    before = last(quick(key).train(PAIRS, VALUES))
    stays = PAIRS[:, 0] != 23
    pairs = [("9 renamed" if user == 9 else user, item) for user, item in PAIRS[stays].tolist()]
    steps = list(quick(key).train([*pairs, ("me", 0), (0, "new")], [*VALUES[stays], 5, 3], start=before))
    assert not steps[0].restarted
    assert steps[0].model.predict([(5, 5), (2, 11)]) == pytest.approx(
        before.model.predict([(5, 5), (2, 11)]), abs=0.1
    )
    assert steps[-1].loss < steps[0].loss
    assert next(quick(key, factors=3).train(PAIRS, VALUES, start=before)).restarted


def test_factors_that_a_penalty_crushed_grow_again():
    crushed = last(create("als", l2=1e6).train(PAIRS, VALUES))
    assert create("als", l2=1).fit(PAIRS, VALUES, start=crushed).train_rmse < 0.25


@pytest.mark.parametrize("form", [np.array, list, pd.DataFrame])
def test_numbering_many_ratings_reaches_a_checkpoint_every_few_ids(form, monkeypatch):
    touched = [0]  # ids looked up or spelled, between one checkpoint and the next

    class Id(int):
        def __hash__(self):
            touched[-1] += 1
            return int(self)

        def __str__(self):
            touched[-1] += 1
            return str(int(self))

    monkeypatch.setattr(ids, "IDS_AT_ONCE", 50)
    rows = np.random.default_rng(0).integers([300, 12], size=(2_000, 2)).tolist()
    pairs = form(np.array([[Id(user), Id(item)] for user, item in rows], object))
    with also_at_checkpoints(lambda: touched.append(0)):
        found = data.from_pairs(pairs, np.arange(len(rows)))
    assert len(touched) > len(rows) / 50 and sum(touched) > 2 * len(rows) and max(touched) <= 4 * 50

    latest = {tuple(pair): at for at, pair in enumerate(rows)}
    cells = zip(found.user, found.item, found.value, strict=True)
    assert [((found.users[user], found.items[item]), value) for user, item, value in cells] == sorted(
        latest.items(), key=lambda cell: tuple(map(str, cell[0]))
    )


def test_a_long_shuffle_has_checkpoints_and_an_epoch_still_meets_each_rating_once(monkeypatch):
    monkeypatch.setattr(sgd, "SHUFFLED_AT_ONCE", 20)
    objective = FactorObjective(quick("factor-sgd").fit(PAIRS, VALUES), 0.0, 50)
    rng, reached = np.random.default_rng(0), []
    with also_at_checkpoints(lambda: reached.append(1)):
        order = np.concatenate(list(objective.batches(None, 50, rng)))
    assert len(reached) > len(VALUES) / 20 and sorted(order) == list(range(len(VALUES)))
    mean_places = np.mean([sgd.shuffled_in_groups(60, rng).argsort() for _ in range(1_000)], axis=0)
    assert mean_places == pytest.approx(29.5, abs=2.5)


@pytest.mark.parametrize("key", ["als", "factor-sgd"])
@pytest.mark.parametrize("times", [1e-4, 0.2, 200, 1e6])
def test_the_defaults_learn_as_well_on_any_scale(key, times):
    pairs, values, _ = planted(40, 30)
    held = np.arange(len(values)) % 5 == 0
    guesses = create(key).fit(pairs[~held], times * values[~held]).predict(pairs[held])
    assert np.sqrt(np.mean((guesses / times - values[held]) ** 2)) < 0.33  # the noise is 0.2


@pytest.mark.parametrize(
    ("key", "settings"), [("als", {}), ("factor-sgd", {}), ("factor-sgd", {"optimizer": "gd", "l1": 0.1})]
)
def test_scaled_ratings_with_their_scale_give_the_same_run(key, settings):
    plain, scaled = (last(quick(key, l2=1, scale=c, **settings).train(PAIRS, c * VALUES)) for c in (1, 50))
    assert scaled.model.predict(PAIRS) == pytest.approx(50 * plain.model.predict(PAIRS))
    assert scaled.loss == pytest.approx(50**2 * plain.loss)


def test_a_given_penalty_is_not_scaled_unless_that_is_asked_for():
    model = create("als", l2=2).fit(PAIRS, 100 * VALUES)
    assert model.objective().penalty == pytest.approx(2 * ((model.U**2).sum() + (model.V**2).sum()))
    assert create("als", l2=2, scale="auto").fit(PAIRS, 100 * VALUES).scale == 100
    assert create("als").changed(l2=2).scale is None


def test_the_shown_regression_is_the_solved_one_on_another_scale():
    facts = last(quick("als").train(PAIRS, 100 * VALUES)).explain().facts
    assert facts["XᵀX + Λ"] @ facts["w"] == pytest.approx(facts["Xᵀy"])


def test_the_automatic_penalty_is_larger_for_noisier_ratings():
    noisy = 3 + np.random.default_rng(0).normal(size=len(VALUES))
    assert (create("als").fit(PAIRS, VALUES).l2, create("als").fit(PAIRS, noisy).l2) == (1, 5)


@pytest.mark.parametrize("key", CATALOGUE)
def test_ids_match_as_numbers_and_as_text(key):
    spellings = PAIRS, PAIRS.astype(str), PAIRS.astype(float)
    for trained in spellings:
        features = {type(trained[0, 1].item())(item): x for item, x in FEATURES.items()}
        model = quick(key).fit(trained, VALUES, features)
        for asked in (*spellings, PAIRS.astype(float).astype(str) if trained.dtype.kind != "U" else PAIRS):
            assert model.predict(asked).tolist() == model.predict(trained).tolist()
        assert model.recommend("3") == model.recommend(3) != model.recommend("03")
