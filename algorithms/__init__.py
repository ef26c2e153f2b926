"""Learning algorithms in NumPy, written to be read.

    learner = algorithms.create("svm", kernel="rbf", C=10)
    for step in learner.train(X, y):
        print(step.loss)

`create` and what it returns are public, as docs/api.md describes. Everything else is internal.
"""

from algorithms.catalogue import create

__all__ = ["create"]
