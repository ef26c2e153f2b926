"""Every learner, by its key. A new one is listed here, and docs/generate.py then describes it."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

from algorithms.bayesian.class_shares import ClassShares
from algorithms.bayesian.gaussian_mean import GaussianMean
from algorithms.bayesian.point_rate import PointRate
from algorithms.bayesian.regression import BayesianRegression
from algorithms.core.learner import Learner
from algorithms.core.settings import suggestion
from algorithms.core.tabular import TabularLearner
from algorithms.generative.discriminant import LinearDiscriminant, QuadraticDiscriminant
from algorithms.generative.naive_bayes import NaiveBayes
from algorithms.kernel.gaussian_process import GaussianProcess
from algorithms.kernel.local_regression import KernelRegression
from algorithms.kernel.ridge import KernelRidge
from algorithms.kernel.svm import SupportVectorMachine
from algorithms.linear.hinge import HingeDescent
from algorithms.linear.least_squares import LeastSquares
from algorithms.linear.logistic import Logistic
from algorithms.linear.ordinal import Ordinal
from algorithms.linear.perceptron import Perceptron
from algorithms.linear.random_linear import RandomLinear
from algorithms.linear.regression import LinearRegression
from algorithms.neighbours.knn import NeighboursClassifier, NeighboursRegressor
from algorithms.neighbours.propagation import LabelPropagation
from algorithms.network.mlp import NetworkClassifier, NetworkRegressor
from algorithms.network.reptile import Reptile
from algorithms.trees.adaboost import AdaBoost
from algorithms.trees.boosting import BoostingRegression
from algorithms.trees.forest import ForestClassifier, ForestRegressor
from algorithms.trees.tree import TreeClassifier, TreeRegressor
from algorithms.unsupervised.dbscan import Dbscan
from algorithms.unsupervised.density import KernelDensity
from algorithms.unsupervised.diffusion import Diffusion
from algorithms.unsupervised.gan import Adversarial
from algorithms.unsupervised.hierarchical import Hierarchical
from algorithms.unsupervised.kmeans import KMeans
from algorithms.unsupervised.mixture import GaussianMixture
from algorithms.unsupervised.pca import PrincipalComponents

_LEARNERS: tuple[type[TabularLearner], ...] = (
    NeighboursClassifier,
    LabelPropagation,
    Perceptron,
    RandomLinear,
    Logistic,
    HingeDescent,
    LeastSquares,
    Ordinal,
    SupportVectorMachine,
    NaiveBayes,
    LinearDiscriminant,
    QuadraticDiscriminant,
    NetworkClassifier,
    TreeClassifier,
    ForestClassifier,
    AdaBoost,
    ClassShares,
    LinearRegression,
    NeighboursRegressor,
    KernelRegression,
    KernelRidge,
    NetworkRegressor,
    Reptile,
    TreeRegressor,
    ForestRegressor,
    BoostingRegression,
    BayesianRegression,
    GaussianProcess,
    KMeans,
    GaussianMixture,
    Dbscan,
    Hierarchical,
    KernelDensity,
    Diffusion,
    Adversarial,
    PrincipalComponents,
    GaussianMean,
    PointRate,
)
CATALOGUE = {learner.key: learner for learner in _LEARNERS}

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
