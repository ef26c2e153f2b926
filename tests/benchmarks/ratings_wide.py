"""Every recommender against Surprise or a plain loop: on a few ratings, on many, and with many items.

Both sides start from a list of ids, fit, and then predict 2,000 ratings.
"""

from collections import defaultdict
from functools import partial

import numpy as np
import surprise

from algorithms import create
from tests.benchmarks.comparing import compared
from tests.benchmarks.ratings import generated
from tests.benchmarks.seed import SEED

SIZES = (60, 80, 1_500), (1_000, 1_700, 100_000), (300, 10_000, 40_000)  # users, items, ratings
ASKED = 2_000


def with_surprise(make, pairs, stars, features):
    rows = [(*pair, value, None) for pair, value in zip(pairs.tolist(), stars.tolist(), strict=True)]
    model = make().fit(surprise.Dataset(surprise.Reader()).construct_trainset(rows))
    return [model.predict(user, item).est for user, item in pairs[:ASKED].tolist()]


def ridge_for_each_user(pairs, stars, features):
    X, mean = {item: np.append(1, x) for item, x in features.items()}, stars.mean()
    rated, tastes = defaultdict(list), {}
    for row, user in enumerate(pairs[:, 0].tolist()):
        rated[user].append(row)
    for user, rows in rated.items():
        A = np.array([X[item] for item in pairs[rows, 1].tolist()])
        tastes[user] = np.linalg.solve(A.T @ A + 2 * np.eye(A.shape[1]), A.T @ (stars[rows] - mean))
    return [mean + tastes[user] @ X[item] for user, item in pairs[:ASKED].tolist()]


SVD = partial(with_surprise, partial(surprise.SVD, n_factors=5, n_epochs=20))
PAIRS = {
    "rating-offsets": (partial(with_surprise, partial(surprise.BaselineOnly, verbose=False)), {}),
    "content-based": (ridge_for_each_user, {}),
    "similar-users": (partial(with_surprise, partial(surprise.KNNWithMeans, verbose=False)), {}),
    "als": (SVD, {"factors": 5, "sweeps": 10}),
    "factor-sgd": (SVD, {"factors": 5, "epochs": 20}),
}


def ours(learner, pairs, stars, features):
    given = features if learner.key == "content-based" else None
    return learner.fit(pairs, stars, given).predict(pairs[:ASKED])


def figures(*keys):
    for users, items, count in SIZES:
        data = (
            *generated(users, items, count),
            dict(enumerate(np.random.default_rng(SEED).random((items, 8)))),
        )
        for key in keys or PAIRS:
            theirs, settings = PAIRS[key]
            name = f"{key}, {count:,} ratings of {items:,} items"
            yield compared(name, partial(theirs, *data), partial(ours, create(key, **settings), *data), 0.6)
