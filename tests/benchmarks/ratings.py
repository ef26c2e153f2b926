"""Recommenders against Surprise, from the `benchmark` extra: `python -m tests.benchmarks ratings`.

The ratings are generated in the shape of MovieLens 100k, which may not be shipped.
"""

import importlib.util
import time
import tracemalloc

import numpy as np
from threadpoolctl import threadpool_limits

from algorithms import create
from algorithms.recommenders.planted import skewed_ratings
from tests.benchmarks.seed import SEED

STRENGTHS = (0.36, 0.22, 0.16, 0.13, 0.11, 0.1, 0.1, 0.1)


def generated(users, items, count):
    rng = np.random.default_rng(SEED)
    planted = skewed_ratings(users, items, count, STRENGTHS, 0.84, rng)
    order = rng.permutation(count)
    return np.column_stack([planted.user, planted.item])[order], planted.value[order]


def seconds(work, repeats=3):
    times = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def figures():
    with threadpool_limits(1):
        pairs, stars = generated(943, 1_682, 100_000)
        for key in ("als", "factor-sgd", "similar-users"):
            taken = seconds(lambda key=key: create(key).fit(pairs, stars).train_rmse)
            yield f"{key} on 100,000 ratings, with its training error, seconds", taken, "<", 1.5
        if importlib.util.find_spec("surprise"):
            yield from against_surprise(pairs, stars)
        else:
            print('Surprise is not installed, so its rows are left out: pip install -e ".[benchmark]"')
        pairs, stars = generated(6_040, 3_706, 1_000_000)
        tracemalloc.start()
        create("als").fit(pairs, stars)
        yield (
            "als on 1,000,000 ratings, peak MB allocated",
            tracemalloc.get_traced_memory()[1] / 1e6,
            "<",
            500,
        )
        tracemalloc.stop()


def against_surprise(pairs, stars):
    import surprise

    rows = [(user, item, value) for (user, item), value in zip(pairs.tolist(), stars.tolist(), strict=True)]
    train, test = slice(80_000), slice(80_000, None)
    trainset = surprise.Dataset(surprise.Reader()).construct_trainset([(*row, None) for row in rows[train]])
    svd, centred = surprise.SVD(random_state=0), surprise.KNNWithMeans(verbose=False)
    ours = seconds(lambda: create("als", factors=5, sweeps=10).fit(pairs[train], stars[train]))
    theirs = seconds(lambda: svd.fit(trainset))
    yield "Ten ALS sweeps, 5 factors, 80,000 ratings, against Surprise", theirs / ours, ">=", 3
    for key, peer in (("als", svd), ("similar-users", centred.fit(trainset))):
        errors = create(key).fit(pairs[train], stars[train]).predict(pairs[test]) - stars[test]
        target = surprise.accuracy.rmse(peer.test(rows[test]), verbose=False)
        name = f"Test RMSE of {key}, beside Surprise's {type(peer).__name__}"
        yield name, np.sqrt(np.mean(errors**2)), "<=", round(target, 3)
