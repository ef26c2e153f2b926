"""Small seeded problems, and learners on a small budget."""

import json

import numpy as np

from algorithms.catalogue import CATALOGUE, create
from algorithms.core.learner import last
from algorithms.descent.settings import SOLVERS

KEYS = list(CATALOGUE)
CLASSIFIERS, REGRESSORS, UNSUPERVISED = (
    [key for key in KEYS if CATALOGUE[key].task == task]
    for task in ("classification", "regression", "unsupervised")
)
BUDGETS = {"epochs": 4, "trees": 4, "tries": 10, "max_steps": 40, "rounds": 3}
BUDGETS_OF = {
    "gan": {"epochs": 1, "batch_size": 4, "units": 6, "samples": 5},
    "diffusion": {"epochs": 1, "batch_size": 2048, "units": 3, "noise_steps": 2, "samples": 5},
    "reptile": {"rounds": 1, "adapting_steps": 2},
}


def having(setting):
    return [key for key in KEYS if setting in CATALOGUE[key].model_fields]


def quick(key, **settings):
    budgets = {name: value for name, value in BUDGETS.items() if name in CATALOGUE[key].model_fields}
    if getattr(create(key, **settings), "optimizer", None) in SOLVERS:
        del budgets["epochs"]  # which would choose Adam in place of the default
    return create(key, **budgets | BUDGETS_OF.get(key, {}) | settings)


def blobs(n=60, classes=2, d=2, noise=1.5, seed=0):
    """Overlapping groups of unequal size, with centres on a circle in the first two axes."""
    rng = np.random.default_rng(seed)
    y = np.arange(n) % (classes + 1) % classes
    angles = 2 * np.pi * y / classes + 0.5
    X = rng.normal(0, noise, (n, d))
    X[:, :2] += 2 * np.column_stack([np.cos(angles), np.sin(angles)])[:, :d]
    return X, y


def wave(n=60, d=1, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-3, 3, (n, d))
    return X, 2 * np.sin(X[:, 0]) + 0.5 * X[:, -1] + 1 + rng.normal(0, 0.3, n)


def problem(key, n=60, classes=2, d=2, seed=0):
    """X and y for the learner's task. A learner that uses unlabelled points gets some."""
    learner = CATALOGUE[key]
    if learner.task == "regression":
        return wave(n, d, seed)
    X, y = blobs(n, classes, d, seed=seed)
    if learner.uses_unlabelled:
        y = np.ma.masked_array(y, np.arange(n) >= max(n // 2, classes))
    return X, None if learner.task == "unsupervised" else y


def places(d=2, n=40):
    return np.random.default_rng(99).uniform(-4, 4, (n, d))


def final(key, X, y=None, **settings):
    return last(create(key, **settings).train(X, y))


def learned(key, X, y=None, **settings):
    """The fitted parameters, as arrays."""
    found = final(key, X, y, **settings).model.parameters()
    return {name: np.array(value) for name, value in found.items()}


def strict_json(value):
    return json.loads(json.dumps(value, allow_nan=False))
