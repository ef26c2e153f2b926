"""The learners for points that no library has, against scikit-learn's network making the same updates."""

import warnings
from functools import partial
from itertools import count

import numpy as np
from sklearn.neural_network import MLPRegressor

from algorithms import create
from algorithms.network import many, reptile
from algorithms.unsupervised import denoiser, gan
from tests.benchmarks.points import SIZES, problem, timed
from tests.benchmarks.seed import SEED

EPOCHS = 5


def same_updates(sizes, batch, updates):
    rng = np.random.default_rng(SEED)
    X, y = rng.normal(size=(batch * updates, sizes[0])), rng.normal(size=(batch * updates, sizes[-1]))
    return partial(MLPRegressor(hidden_layer_sizes=sizes[1:-1], batch_size=batch, max_iter=1).fit, X, y)


def cases(d):
    """Each key, with our settings, and the layers, batch size and number of updates of its networks."""
    diffusion, rivals = create("diffusion"), create("gan")
    sizes = (d + 3 + 2 * denoiser.WAVES, diffusion.units, diffusion.units, d)
    updates = EPOCHS * denoiser.EXAMPLES // diffusion.batch_size
    yield "diffusion", {"epochs": EPOCHS}, (sizes, diffusion.batch_size, updates)
    # A round trains on a real and a generated batch, and then passes a batch through both networks.
    sizes = (d, *[rivals.units] * gan.DEPTH, 1)
    yield "gan", {"epochs": EPOCHS}, (sizes, 2 * rivals.batch_size, 2 * EPOCHS * gan.ROUNDS_PER_EPOCH)
    updates = reptile.UPDATES * reptile.TASKS * reptile.STEPS
    yield "reptile", {"rounds": 1}, ((d, many.UNITS, many.UNITS, 1), reptile.POINTS, updates)


def figures():
    seeds = count(SEED)  # with the same seed, Reptile would remember its practice

    def ours(key, settings, X, y):
        learner = create(key, seed=next(seeds), **settings)
        learner.fit(X, y if learner.task == "regression" else None)

    for n, d in SIZES:
        for key, settings, network in cases(d):
            X, y, *_ = problem(create(key), n, d)
            with warnings.catch_warnings(action="ignore"):
                (theirs, own), _ = timed(same_updates(*network), partial(ours, key, settings, X, y))
            yield (
                f"{key}, {n:,}×{d}: {1000 * own:.1f} ms against {1000 * theirs:.1f}",
                theirs / own,
                ">=",
                0.6,
            )
