"""Each bandit policy against a plain NumPy loop that plays all runs together and keeps the same curves."""

from functools import partial

import numpy as np

from algorithms import create
from tests.benchmarks.comparing import compared
from tests.benchmarks.seed import SEED

SIZES = (5, 200, 20), (10, 1_000, 2_000), (30, 2_000, 200)  # arms, pulls, runs


def epsilon_greedy(Q, N, t, rng):
    return np.where(rng.random(len(Q)) < 0.1, rng.integers(Q.shape[1], size=len(Q)), best(Q, rng))


def ucb(Q, N, t, rng):
    return best(Q + 2 * np.sqrt(np.log(t + 1) / (N + 1e-12)), rng)


def thompson(Q, N, t, rng):
    return rng.normal(N * Q / (1 + N), (1 + N) ** -0.5).argmax(axis=1)


def best(scores, rng):
    return (rng.random(scores.shape) * (scores == scores.max(axis=1, keepdims=True))).argmax(axis=1)


def play(choose, means, pulls, runs):
    rng, run, curves = np.random.default_rng(SEED), np.arange(runs), []
    Q, N = np.zeros((2, runs, len(means)))
    for t in range(1, pulls + 1):
        a = choose(Q, N, t, rng)
        r = means[a] + rng.standard_normal(runs)
        N[run, a] += 1
        Q[run, a] += (r - Q[run, a]) / N[run, a]
        curves.append((r.mean(), (a == means.argmax()).mean(), means.max() - means[a].mean()))


def figures():
    for key, choose in {"epsilon-greedy": epsilon_greedy, "ucb": ucb, "thompson": thompson}.items():
        for arms, pulls, runs in SIZES:
            means = np.random.default_rng(SEED).normal(size=arms)
            ours = partial(create(key, pulls=pulls, runs=runs).fit, means)
            name = f"{key}, {arms} arms, {pulls:,} pulls, {runs:,} runs"
            yield compared(name, partial(play, choose, means, pulls, runs), ours, 0.6)
