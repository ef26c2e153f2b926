"""Every learner, by its key. A new one is listed here, and docs/generate.py then describes it."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from pkgutil import resolve_name
from typing import Any

from algorithms.core.learner import Learner
from algorithms.core.settings import suggestion
from algorithms.core.tabular import TabularLearner

# The learners for points: key → module and class. Each is imported when it is first needed.
_LEARNERS = {
    "knn": "neighbours.knn:NeighboursClassifier",
    "label-propagation": "neighbours.propagation:LabelPropagation",
    "perceptron": "linear.perceptron:Perceptron",
    "random-linear": "linear.random_linear:RandomLinear",
    "logistic": "linear.logistic:Logistic",
    "svm-gd": "linear.hinge:HingeDescent",
    "least-squares": "linear.least_squares:LeastSquares",
    "ordinal": "linear.ordinal:Ordinal",
    "svm": "kernel.svm:SupportVectorMachine",
    "naive-bayes": "generative.naive_bayes:NaiveBayes",
    "lda": "generative.discriminant:LinearDiscriminant",
    "qda": "generative.discriminant:QuadraticDiscriminant",
    "mlp": "network.mlp:NetworkClassifier",
    "tree": "trees.tree:TreeClassifier",
    "forest": "trees.forest:ForestClassifier",
    "adaboost": "trees.adaboost:AdaBoost",
    "class-shares": "bayesian.class_shares:ClassShares",
    "linear-regression": "linear.regression:LinearRegression",
    "knn-regression": "neighbours.knn:NeighboursRegressor",
    "kernel-regression": "kernel.local_regression:KernelRegression",
    "kernel-ridge": "kernel.ridge:KernelRidge",
    "mlp-regression": "network.mlp:NetworkRegressor",
    "reptile": "network.reptile:Reptile",
    "tree-regression": "trees.tree:TreeRegressor",
    "forest-regression": "trees.forest:ForestRegressor",
    "boosting-regression": "trees.boosting:BoostingRegression",
    "bayesian-regression": "bayesian.regression:BayesianRegression",
    "gp-regression": "kernel.gaussian_process:GaussianProcess",
    "kmeans": "unsupervised.kmeans:KMeans",
    "gmm": "unsupervised.mixture:GaussianMixture",
    "dbscan": "unsupervised.dbscan:Dbscan",
    "hierarchical": "unsupervised.hierarchical:Hierarchical",
    "kde": "unsupervised.density:KernelDensity",
    "diffusion": "unsupervised.diffusion:Diffusion",
    "gan": "unsupervised.gan:Adversarial",
    "pca": "unsupervised.pca:PrincipalComponents",
    "gaussian-mean": "bayesian.gaussian_mean:GaussianMean",
    "point-rate": "bayesian.point_rate:PointRate",
}


class _Catalogue(Mapping[str, type[TabularLearner]]):
    def __getitem__(self, key: str) -> type[TabularLearner]:
        return _learner(key)

    def __iter__(self) -> Iterator[str]:
        return iter(_LEARNERS)

    def __len__(self) -> int:
        return len(_LEARNERS)


@cache
def _learner(key: str) -> type[TabularLearner]:
    learner: type[TabularLearner] = resolve_name(f"algorithms.{_LEARNERS[key]}")
    return learner


CATALOGUE = _Catalogue()

# The learners for other kinds of data. Each package lists its own in `catalogue.CATALOGUE`, and is imported
# only when it is needed, so that the program starts quickly.
PACKAGES: tuple[str, ...] = (
    "bandits",
    "vision",
    "reinforcement",
    "recommenders",
    "sequences",
    "functions",
)


def catalogues() -> Iterator[Mapping[str, type[Learner]]]:
    yield CATALOGUE
    for package in PACKAGES:
        yield import_module(f"algorithms.{package}.catalogue").CATALOGUE


def create(key: str, /, **settings: Any) -> Any:
    """The learner `key` with these settings. ValueError names a bad key or setting."""
    for catalogue in catalogues():
        if key in catalogue:
            return catalogue[key].checked(settings)
    known = [name for catalogue in catalogues() for name in catalogue]
    raise ValueError(f"There is no model {key!r}. {suggestion(key, known)}")
