"""Every learner for points against scikit-learn: fit, and then predict 1,000 new points."""

import math
import statistics
import time
import warnings

import numpy as np
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score

from algorithms import create
from tests.benchmarks.points_peers import pairs
from tests.benchmarks.seed import SEED

SIZES = ((500, 2), (20_000, 2), (5_000, 20))
NEW_POINTS = 1_000
SECONDS = 0.3  # a quick pair is timed again until this much time has passed
WORSE_BY = 0.05  # a score this far below the peer's is not the same work


def problem(learner, n, d):
    """Six overlapping blobs of two classes, or a wavy target on them: X, y, and the same for new points."""
    rng = np.random.default_rng([SEED, n, d])
    blob = rng.integers(6, size=n + NEW_POINTS)
    X = rng.normal(0, 2.5 * (2 / d) ** 0.6, (6, d))[blob] + rng.normal(size=(len(blob), d))
    along = X @ rng.normal(size=d) / math.sqrt(d)
    y = np.sin(X[:, 0]) + along + rng.normal(0, 0.3, len(X)) if learner.task == "regression" else blob % 2
    return X[:n], y[:n], X[n:], y[n:]


def jobs(learner, peer, X, y, new):
    """Their job and ours. Each gives its predictions."""
    labels = their_labels = None if learner.task == "unsupervised" else y
    if learner.uses_unlabelled:
        hidden = np.arange(len(y)) % 10 > 0
        labels, their_labels = np.ma.masked_array(y, hidden), np.where(hidden, -1, y)
    # A clustering that cannot place new points is only fitted, by both.
    method = next((m for m in ("predict", "transform", "score_samples") if hasattr(peer, m)), None)

    def theirs():
        peer.fit(X, their_labels)
        return getattr(peer, method)(new) if method else getattr(peer, "labels_", None)

    def ours():
        model = learner.fit(X, labels)
        if method:
            return (model.predict if method == "predict" else model.scores)(new)
        return model.cluster_labels() if hasattr(model, "cluster_labels") else None

    return theirs, ours


def timed(*works):
    """The least processor time of each, taken in turns, and what each gave."""
    best, results, started = [math.inf] * len(works), [None] * len(works), time.process_time()
    while time.process_time() - started < SECONDS:
        for at, work in enumerate(works):
            before = time.process_time()
            results[at] = work()
            best[at] = min(best[at], time.process_time() - before)
    return best, results


def score(task, predicted, y):
    return (
        np.mean(predicted == y) if task == "classification" else 1 - np.mean((predicted - y) ** 2) / y.var()
    )


def scores_without_labels(key, theirs, ours, new):
    """Their score and ours. Where there is only one right answer, ours is its agreement with theirs."""
    if key in ("kmeans", "gmm"):  # the share of the new points' variance that the clusters explain
        within = [
            sum(len(part := new[z == k]) * part.var(axis=0).sum() for k in set(z)) for z in (theirs, ours)
        ]
        return 1 - np.array(within) / (len(new) * new.var(axis=0).sum())
    if key in ("dbscan", "hierarchical"):
        return 1, adjusted_rand_score(theirs, ours)
    if key == "kde":
        return 1, np.isclose(ours[:, 0], np.exp(theirs), atol=0).mean()
    if key == "pca":
        return 1, np.isclose(np.abs(ours), np.abs(theirs)).mean()
    return 1, 1  # the peer only does similar work


def measured(key, n, d):
    """The row of one learner at one size."""
    pair = pairs(n, d)[key]
    learner, n = create(key, **pair.settings), min(n, pair.most_points)
    X, y, new, truth = problem(learner, n, d)
    for work in jobs(learner, clone(pair.peer), X[:100], y[:100], new[:10]):
        work()  # imports are not part of the measurement
    (theirs, ours), predictions = timed(*jobs(learner, pair.peer, X, y, new))
    name = f"{key}, {n:,}×{d}: {1000 * ours:.1f} ms against {1000 * theirs:.1f}"
    if learner.task == "unsupervised":
        their_score, our_score = scores_without_labels(key, *predictions, new)
    else:
        their_score, our_score = (score(learner.task, each, truth) for each in predictions)
    if our_score < their_score - WORSE_BY:
        name += f", SCORE {our_score:.2f} < {their_score:.2f}"
    return name, theirs / ours, ">=", 0.15 if pair.goes_step_by_step else 0.6


def figures(*keys):
    ratios = []
    for key in keys or pairs(*SIZES[0]):
        for n, d in SIZES:
            if d > pairs(n, d)[key].most_inputs:
                continue
            with warnings.catch_warnings(action="ignore"):  # the peers say that a fixed budget ran out
                row = measured(key, n, d)
            if pairs(n, d)[key].is_alike:
                ratios.append(row[1])
            yield row
    if ratios:
        yield f"Geometric mean of {len(ratios)} cases", statistics.geometric_mean(ratios), ">=", 1.5
