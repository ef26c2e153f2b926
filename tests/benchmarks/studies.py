"""Every study of the points workbench against the same work in scikit-learn, in processor time.

A study runs through the record that the window runs, and its last report is laid out. scikit-learn draws
nothing, and gets the same points and the same number of fits.
"""

import contextlib
import io
import itertools
import time
import warnings
from functools import partial

import numpy as np
from sklearn import ensemble, inspection, linear_model, model_selection, neighbors, neural_network, svm, tree
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from algorithms import create
from algorithms.evaluation.learning_curve import sizes_for
from algorithms.evaluation.penalty_path import PenaltyPath
from playground.cli import main as command_line
from playground.render.viewport import Viewport
from playground.workbench.session import InView
from playground.workbenches.points import sources
from playground.workbenches.points.inspectors.inputs import importance
from playground.workbenches.points.studies.common import training_folds
from playground.workbenches.points.studies.folds import FOLDS
from playground.workbenches.points.studies.labels import LABELS, QUESTIONS, RANDOM_ORDERS
from playground.workbenches.points.studies.pairs import PAIRS
from playground.workbenches.points.studies.sweep.report import POINTS
from playground.workbenches.points.studies.sweep.study import SWEEP
from playground.workbenches.points.studies.variance import BIAS
from playground.workbenches.points.tables import table_edits
from tests.benchmarks.points import problem
from tests.benchmarks.seed import SEED

TARGET, ROOM, EPOCHS, TREES, RESAMPLES = 0.6, (600, 300), 30, 20, 20
NETWORK = {"activation": "tanh", "batch_size": 32, "learning_rate_init": 0.01, "n_iter_no_change": EPOCHS}
# Each model's settings and its peer. The budgets are short, so that all of this takes about a minute.
MODELS = {
    "logistic": ({}, linear_model.LogisticRegression(C=np.inf)),
    "knn": ({}, neighbors.KNeighborsClassifier(5)),
    "svm": ({"gamma": 0.5}, svm.SVC(gamma=0.5)),
    "tree": ({}, tree.DecisionTreeClassifier()),
    "forest": ({"trees": TREES}, ensemble.RandomForestClassifier(TREES, max_features=None)),
    "mlp": ({"epochs": EPOCHS}, neural_network.MLPClassifier((16, 16), max_iter=EPOCHS, **NETWORK)),
}
SWEEPS = {  # our setting, theirs, and the values
    "knn": ("k", "n_neighbors", [1, 2, 3, 5, 9, 15, 25, 45]),
    "tree": ("max_depth", "max_depth", [1, 2, 3, 4, 6, 8, 11, 15]),
    "svm": ("gamma", "gamma", [0.01, 0.1, 1, 10]),
    "mlp": ("learning_rate", "learning_rate_init", [0.001, 0.01, 0.1]),
}


def scene_and_peer(key, sample="moons", size=500):
    settings, peer = MODELS[key]
    scene = sources.sample_scene(sample, create(key, **settings), size)
    if sample == "moons":
        scene = sources.change_recipe(scene, scene.recipe._replace(noise=0.8, seed=SEED))
    return scene, make_pipeline(StandardScaler(), peer) if scene.models[0].learner.standardize else peer


def points_of(scene):
    X, y, folds = training_folds(scene, 5)
    return X, np.asarray(y), model_selection.PredefinedSplit(folds)


def run(study, scene, **options):
    in_view = InView(scene)
    chosen = study.resolve(in_view, study.options._replace(**options))
    *_, report = study.run(in_view, chosen, Viewport(scene.view))
    report.result(in_view, chosen, ROOM)


def seconds(work):
    """Quick work is done again, since its first time includes imports."""
    started = time.process_time()
    work()
    if (first := time.process_time() - started) > 0.7:
        return first
    work()
    return min(first, time.process_time() - started - first)


def validated(peer, X, y, folds):
    return model_selection.cross_validate(peer, X, y, cv=folds, return_train_score=True)


def folds():
    for key in MODELS:
        scene, peer = scene_and_peer(key)
        yield key, partial(run, FOLDS, scene), partial(validated, peer, *points_of(scene))


def leave_one_out():
    for key in ("logistic", "knn", "tree"):
        scene, peer = scene_and_peer(key, size=100)
        theirs = partial(validated, peer, *points_of(scene)[:2], model_selection.LeaveOneOut())
        yield key, partial(run, FOLDS, scene, folds="loo"), theirs


def sweep():
    for key, (ours, theirs, values) in SWEEPS.items():
        scene, peer = scene_and_peer(key)
        X, y, split = points_of(scene)
        curve = partial(model_selection.validation_curve, param_name=theirs, param_range=values, cv=split)
        typed = " ".join(map(str, values))
        yield key, partial(run, SWEEP, scene, setting=ours, values=typed), partial(curve, peer, X, y)


def learning_curve():
    for key in ("logistic", "svm", "tree", "forest", "mlp"):
        scene, peer = scene_and_peer(key)
        X, y, split = points_of(scene)
        curve = partial(model_selection.learning_curve, train_sizes=sizes_for(split.test_fold), cv=split)
        yield key, partial(run, SWEEP, scene, setting=POINTS), partial(curve, peer, X, y, shuffle=True)


def bootstrap():
    def theirs(scene, peer):
        (X, y, _), rng = points_of(scene), np.random.default_rng(SEED)
        places = np.vstack([np.reshape(np.meshgrid(*Viewport(scene.view).axes(96)), (2, -1)).T, X])
        for rows in rng.integers(len(X), size=(RESAMPLES, len(X))):
            clone(peer).fit(X[rows], y[rows]).predict(places)

    for key in MODELS:
        scene, peer = scene_and_peer(key)
        yield key, partial(run, BIAS, scene, resamples=RESAMPLES), partial(theirs, scene, peer)


def asking():
    def theirs(scene, peer):
        X, y, _ = points_of(scene)
        one_of_each = np.unique(y, return_index=True)[1]
        for count, order in itertools.product(range(QUESTIONS + 1), range(RANDOM_ORDERS + 1)):
            rows = np.append(one_of_each, np.random.default_rng(order).permutation(len(X))[:count])
            clone(peer).fit(X[rows], y[rows]).score(X, y)

    for key in ("logistic", "svm", "tree"):
        scene, peer = scene_and_peer(key)
        yield key, partial(run, LABELS, scene), partial(theirs, scene, peer)


def pairs():
    def theirs(scene, peer, count):
        whole = table_edits.whole(scene)
        _, y, split = points_of(scene)
        cells = whole.points.cells[whole.training_rows]
        every = list(itertools.combinations(table_edits.usable_inputs(whole.table, whole.roles), 2))
        for pair in every[:: len(every) // count]:
            validated(peer, cells[:, pair], y, split)

    for key in MODELS:
        scene, peer = scene_and_peer(key, "wine", None)
        yield key, partial(run, PAIRS, scene), partial(theirs, scene, peer, 6), 78 / 6  # it tries 6 of the 78


def importances():
    for key in ("logistic", "knn", "forest", "mlp"):
        scene, peer = scene_and_peer(key, size=2_000)
        X, y, _ = points_of(scene)
        model, peer = scene.models[0].learner.fit(X, y), clone(peer).fit(X, y)
        scored = int(importance(scene, model).points.split()[0].replace(",", ""))
        theirs = partial(inspection.permutation_importance, peer, X[:scored], y[:scored], n_repeats=5)
        yield key, partial(importance, scene, model), theirs


def penalty_path():
    def ours(learner, X, y, kind):
        path = PenaltyPath(learner, learner.prepare(X, y), kind, learner.fit(X, y).penalised())
        while not path.is_complete:
            path.extend()
        return path.strengths

    def theirs(peer, X, y, strengths):
        for strength in strengths:
            peer(strength, len(X)).fit(X, y)

    peers = {
        ("logistic", "l2"): lambda strength, n: linear_model.LogisticRegression(C=1 / (strength * n)),
        ("linear-regression", "l2"): lambda strength, n: linear_model.Ridge(strength * n),
        ("linear-regression", "l1"): lambda strength, n: linear_model.Lasso(strength / 2),
    }
    for (key, kind), peer in peers.items():
        X, y, _, _ = problem(learner := create(key), 1_000, 10)
        work = partial(ours, learner, X, y, kind)
        yield f"{key}, {kind}", work, partial(theirs, peer, X, y, work())


def command():
    """`fit --folds 5` trains on all the points, scores them, and cross-validates."""

    def ours(key):
        settings = [f"--set={name}={value}" for name, value in MODELS[key][0].items()]
        arguments = [
            "fit",
            "--sample=moons",
            "--points=5000",
            "--model",
            key,
            "--folds=5",
            "--json",
            *settings,
        ]
        with contextlib.redirect_stdout(io.StringIO()):
            assert not command_line(arguments)

    def theirs(peer, X, y, folds):
        clone(peer).fit(X, y).score(X, y)
        validated(peer, X, y, folds)

    ours("logistic")  # imports are not part of the measurement
    points = points_of(sources.sample_scene("moons", size=5_000))
    for key in ("logistic", "knn", "svm", "tree", "forest"):
        yield key, partial(ours, key), partial(theirs, MODELS[key][1], *points)


STUDIES = {
    "folds": folds,
    "leave-one-out": leave_one_out,
    "sweep": sweep,
    "learning-curve": learning_curve,
    "bootstrap": bootstrap,
    "asking": asking,
    "pairs": pairs,
    "importance": importances,
    "penalty-path": penalty_path,
    "fit-folds": command,
}


def figures(*names):
    for name in names or STUDIES:
        with warnings.catch_warnings(action="ignore"):  # the peers say that a fixed budget ran out
            for model, ours, theirs, *factor in STUDIES[name]():
                our_time, their_time = seconds(ours), seconds(theirs) * np.prod(factor)
                row = f"{name}, {model}: {1000 * our_time:.0f} ms against {1000 * their_time:.0f}"
                yield row, their_time / our_time, ">=", TARGET
