"""Learning algorithms in NumPy, written to be read.

    learner = algorithms.create("svm", kernel="rbf", C=10)
    for step in learner.train(X, y):
        print(step.loss)

The names in `__all__`, and what they return, are public, as docs/api.md describes. The rest is internal.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from algorithms.catalogue import create
from algorithms.formulas.formula import Formula

if TYPE_CHECKING:
    from algorithms.reinforcement.graph import GraphWorld
    from algorithms.reinforcement.grid import GridWorld
    from algorithms.reinforcement.mdp import MDP
    from algorithms.sequences.hmm import HMM

__all__ = ["HMM", "MDP", "Formula", "GraphWorld", "GridWorld", "create", "estimator"]

# Imported on first use, so that the program starts quickly.
_MODULES = {
    "GraphWorld": "algorithms.reinforcement.graph",
    "HMM": "algorithms.sequences.hmm",
    "GridWorld": "algorithms.reinforcement.grid",
    "MDP": "algorithms.reinforcement.mdp",
}


def estimator(key: str, /, **settings: Any) -> Any:
    """The learner for points `key` as a scikit-learn estimator, whose parameters are its settings."""
    if find_spec("sklearn") is None:
        raise ImportError('algorithms.estimator needs scikit-learn: pip install "scikit-learn>=1.8"')
    return import_module("algorithms.estimators").estimator(key, **settings)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'algorithms' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
