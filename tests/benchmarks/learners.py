"""The learners' speed against scikit-learn, and how it scales.

Everything runs on one thread and is timed in processor time, so other programs disturb it little.
"""

import gc
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from algorithms.catalogue import CATALOGUE, create
from algorithms.core.arrays import Array, mesh
from algorithms.core.interruption import install_hook
from algorithms.core.learner import last
from algorithms.core.tabular import TabularLearner
from algorithms.kernel import gaussian_process, local_regression, ridge, svm
from algorithms.unsupervised import hierarchical
from playground.workbenches.points.shapes import SINE, spirals

SIZES = (1_000, 10_000, 100_000)
AXIS = np.linspace(-5.5, 5.5, 256)
NOISE = 0.4  # the arms overlap a little

# Small budgets, the same at every size. Learners whose step is one point or one split run to the end.
BUDGETS = {"epochs": 2, "trees": 3, "tries": 20, "max_steps": 20}
SVM_STEPS = 1_000
MOST_POINTS = {
    "svm": svm.MAX_POINTS,
    "kernel-regression": local_regression.MAX_POINTS,
    "kernel-ridge": ridge.MAX_POINTS,
    "gp-regression": gaussian_process.MAX_POINTS,
    "hierarchical": hierarchical.MAX_POINTS,
}


class Scaling(NamedTuple):
    key: str
    points: int
    seconds: float  # to train, and to compute the last step's loss
    peak_megabytes: float  # allocated by that, beyond the data
    longest_gap: float  # seconds between two chances to pause, a 256 × 256 grid included


def two_spirals(n: int) -> tuple[Array, Array]:
    return spirals(n, NOISE, np.random.default_rng(0))


def figures():
    for name, ratio, target in ratios():
        yield name + ", against scikit-learn" * ("against" not in name), ratio, ">=", target


def ratios() -> list[tuple[str, float, float]]:
    """(name, scikit-learn's time / ours, the target) on 2,000 points of two noisy spirals."""
    X, y = two_spirals(2_000)
    epochs = 20
    machines = create("svm", kernel="rbf", gamma=0.5, C=1), SVC(kernel="rbf", gamma=0.5, C=1)
    forests = create("forest", trees=100, max_features=1), RandomForestClassifier(100, random_state=0)
    neighbours = create("knn", k=5), KNeighborsClassifier(5)
    networks = (
        create("mlp", hidden=(32, 32), optimizer="adam", batch_size=32, epochs=epochs, tolerance=0),
        MLPClassifier(
            (32, 32),
            activation="tanh",
            batch_size=32,
            learning_rate_init=0.01,
            max_iter=epochs,
            n_iter_no_change=epochs,
            random_state=0,
        ),
    )
    cells = mesh(AXIS, AXIS)

    def grid(ours: TabularLearner, theirs) -> float:
        scores = getattr(theirs.fit(X, y), "predict_proba", None) or theirs.decision_function
        model = ours.fit(X, y)
        # A copy has cached nothing, like the model of each new frame.
        return _ratio(partial(scores, cells), lambda: replace(model).grid(AXIS, AXIS))

    def training(ours: TabularLearner, theirs) -> float:
        return _ratio(partial(theirs.fit, X, y), partial(ours.fit, X, y))

    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return [
            ("256×256 grid, RBF SVM", grid(*machines), 150.0),
            ("256×256 grid, forest of 100 trees", grid(*forests), 25.0),
            ("256×256 grid, 5-NN", grid(*neighbours), 4.0),
            ("5-NN grid on whole numbers, against jittered ones", _whole_numbers(), 0.5),
            ("256×256 grid, 32-32 network", grid(*networks), 4.0),
            ("Training a 32-32 network", training(*networks), 4.0),
            ("Training an RBF SVM on overlapping classes", _overlapping_classes(), 0.7),
        ]


def _whole_numbers() -> float:
    rng = np.random.default_rng(0)
    X, y, axis = rng.integers(1, 6, (2_000, 2)), rng.integers(2, size=2_000), np.linspace(0.5, 5.5, 256)
    models = (create("knn", k=5).fit(each, y) for each in (X + rng.uniform(-0.3, 0.3, X.shape), X))
    return _ratio(*(lambda model=model: replace(model).grid(axis, axis) for model in models))


def _overlapping_classes() -> float:
    """Two spirals of 1,000 points each, of radius 5 and 1¾ turns, against libsvm."""
    along, y = np.tile(np.linspace(0, 1, 1_000), 2), np.repeat([0, 1], 1_000)
    angles = 3.5 * np.pi * along + np.pi * y
    X = 5 * along[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    X += np.random.default_rng(0).normal(0, NOISE, X.shape)
    ours = create("svm", kernel="rbf", gamma=0.5, C=10)
    return _ratio(partial(SVC(gamma=0.5, C=10).fit, X, y), partial(ours.fit, X, y))


def scaling(sizes: tuple[int, ...] = SIZES, keys: tuple[str, ...] = tuple(CATALOGUE)) -> list[Scaling]:
    """Each learner at each size within its limit."""
    rows = []
    with threadpool_limits(1):
        for key in keys:
            learner = _on_a_budget(key)
            learner.fit(*_problem(learner, 100))  # imports are not part of the measurement
            rows += [_measured(learner, n) for n in sizes if n <= MOST_POINTS.get(key, n)]
    return rows


def _on_a_budget(key: str) -> TabularLearner:
    budgets = BUDGETS | ({"max_steps": SVM_STEPS} if key == "svm" else {})
    return create(key, **{name: budgets[name] for name in budgets.keys() & CATALOGUE[key].describe()})


def _problem(learner: TabularLearner, n: int) -> tuple[Array, Array | None]:
    if learner.task == "regression":
        places = SINE(n, 0.6, np.random.default_rng(0))[0]
        return places[:, :1], places[:, 1]
    X, y = two_spirals(n)
    if learner.uses_unlabelled:
        y = np.ma.masked_array(y, np.arange(n) % 50 > 1)
    return X, None if learner.task == "unsupervised" else y


def _measured(learner: TabularLearner, n: int) -> Scaling:
    X, y = _problem(learner, n)
    with checkpoint_times() as times:
        final = last(learner.train(X, y))
        _ = final.loss
        seconds = time.process_time() - times[0]
        if X.shape[1] == 2:
            final.model.grid(AXIS, AXIS)
    longest_gap = max(after - before for before, after in pairwise(times))

    tracemalloc.start()  # in a run of its own, since tracing is slow; later steps only repeat these
    _ = last(islice(learner.train(X, y), 3_000)).loss
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return Scaling(learner.key, n, seconds, peak / 1e6, longest_gap)


@contextmanager
def checkpoint_times() -> Iterator[list[float]]:
    gc.freeze()  # or a collection that walks all of scikit-learn's objects is charged to the learner
    times = [time.process_time()]
    install_hook(lambda: times.append(time.process_time()))
    try:
        yield times
    finally:
        install_hook(None)
        times.append(time.process_time())
        gc.unfreeze()


def _seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def _ratio(theirs: Callable[[], object], ours: Callable[[], object]) -> float:
    """The best of five each, taken in turns so that both meet the same conditions."""
    best = np.min([(_seconds(theirs), _seconds(ours)) for _ in range(5)], axis=0)
    return float(best[0] / best[1])
