"""Each workbench's learners, and the features in `features`, at a usual size and at ten times that."""

import time
import tracemalloc
from itertools import islice, pairwise

import numpy as np
from threadpoolctl import threadpool_limits

from algorithms import GridWorld, create
from algorithms.core.learner import last
from playground.ui.application import application
from tests.benchmarks.features import FEATURES
from tests.benchmarks.learners import checkpoint_times, scaling
from tests.benchmarks.ratings import generated

STEPS = 20_000


def arms(key, runs):
    return create(key, runs=runs, pulls=1_000), (np.linspace(-1, 1, 10),)


def world(key, cells, **settings):
    side = round(cells**0.5)
    rows = [["."] * side for _ in range(side)]
    rows[0][-1], rows[-1][0] = "1", "S"
    return create(key, **settings), (GridWorld([" ".join(row) for row in rows], slip=0.2),)


def pictures(key, count):
    rng = np.random.default_rng(0)
    return create(key, epochs=1), (
        rng.integers(256, size=(count, 28, 28), dtype=np.uint8),
        np.arange(count) % 10,
    )


def points(key, count, **settings):
    return create(key, **settings), (np.random.default_rng(0).normal(size=(count, 2)),)


def lines(key, count, **settings):
    letters = np.random.default_rng(0).choice(list("abcdefghijklmnopqrstuvwxyz"), (count, 8))
    return create(key, **settings), (["".join(line) for line in letters],)


def ratings(key, count, **settings):
    return create(key, **settings), generated(count // 100, 2_000, count)


CASES = (  # the key, what its size counts, the usual size, the problem, and its budget
    ("epsilon-greedy", "runs", 200, arms, {}),
    ("thompson", "runs", 200, arms, {}),
    ("value-iteration", "cells", 250, world, {"horizon": 200}),
    ("q-learning", "cells", 250, world, {"episodes": 100_000}),
    ("cnn", "pictures", 2_000, pictures, {}),
    ("autoencoder", "pictures", 2_000, pictures, {}),
    ("gan", "points", 1_000, points, {"epochs": 20}),
    ("hmm", "lines", 2_000, lines, {"rounds": 5}),
    ("ngram", "lines", 5_000, lines, {}),
    ("rnn", "lines", 5_000, lines, {"cell": "lstm", "epochs": 1}),
    ("transformer", "lines", 5_000, lines, {"epochs": 1}),
    ("als", "ratings", 100_000, ratings, {"sweeps": 10}),
    ("factor-sgd", "ratings", 100_000, ratings, {"epochs": 2}),
)


def measured(learner, inputs):
    """Seconds to train, the peak MB allocated, and the longest gap between two chances to interrupt."""
    with checkpoint_times() as times:
        last(islice(learner.train(*inputs), STEPS))
        seconds = time.process_time() - times[0]
    tracemalloc.start()
    last(islice(learner.train(*inputs), 100))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 1e6, max(after - before for before, after in pairwise(times))


def print_features():
    application(needs_display=False)
    print(f"\n{'Feature':26}{'Usual size':>16}{'ms':>9}{'10×, ms':>9}{'Peak MB':>9}")
    for name, unit, size, prepare in FEATURES:
        usual, large, times = prepare(size), prepare(10 * size), []
        for job in (usual, usual, large):  # the first run imports and fills caches
            start = time.process_time()
            job()
            times.append(1000 * (time.process_time() - start))
        tracemalloc.start()
        large()
        megabytes = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        print(f"{name:26}{f'{size:,} {unit}':>16}{times[1]:9.0f}{times[2]:9.0f}{megabytes:9.0f}", flush=True)


def print_tables():
    print(f"\n{'Learner':22}{'Points':>9}{'ms':>9}{'Peak MB':>9}{'Longest gap, ms':>17}")
    for key, count, seconds, megabytes, gap in scaling():
        print(f"{key:22}{count:9,}{1000 * seconds:9.0f}{megabytes:9.0f}{1000 * gap:17.0f}")
    print(f"\n{'Learner':18}{'Usual size':>18}{'ms':>9}{'10×, ms':>9}{'Peak MB':>9}{'Longest gap, ms':>17}")
    with threadpool_limits(1):
        for key, unit, size, problem, budget in CASES:
            usual = min(measured(*problem(key, size, **budget))[0] for _ in range(2))
            seconds, megabytes, gap = measured(*problem(key, 10 * size, **budget))
            costs = f"{1000 * usual:9.0f}{1000 * seconds:9.0f}{megabytes:9.0f}{1000 * gap:17.0f}"
            print(f"{key:18}{f'{size:,} {unit}':>18}{costs}", flush=True)
        print_features()
