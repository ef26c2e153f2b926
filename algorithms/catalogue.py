"""Every learner, by its key. A new one needs a line here and nothing else."""

from typing import Any

from algorithms.bayesian.class_shares import ClassShares
from algorithms.bayesian.gaussian_mean import GaussianMean
from algorithms.bayesian.point_rate import PointRate
from algorithms.bayesian.regression import BayesianRegression
from algorithms.core.learner import Learner
from algorithms.core.settings import suggestion
from algorithms.generative.discriminant import LinearDiscriminant, QuadraticDiscriminant
from algorithms.generative.naive_bayes import NaiveBayes
from algorithms.kernel.svm import SupportVectorMachine
from algorithms.linear.hinge import HingeDescent
from algorithms.linear.least_squares import LeastSquares
from algorithms.linear.logistic import Logistic
from algorithms.linear.perceptron import Perceptron
from algorithms.linear.random_linear import RandomLinear
from algorithms.linear.regression import LinearRegression
from algorithms.neighbours.knn import NeighboursClassifier, NeighboursRegressor
from algorithms.neighbours.propagation import LabelPropagation
from algorithms.network.mlp import NetworkClassifier, NetworkRegressor
from algorithms.trees.forest import ForestClassifier, ForestRegressor
from algorithms.trees.tree import TreeClassifier, TreeRegressor
from algorithms.unsupervised.density import KernelDensity
from algorithms.unsupervised.kmeans import KMeans
from algorithms.unsupervised.mixture import GaussianMixture
from algorithms.unsupervised.pca import PrincipalComponents

_LEARNERS: tuple[type[Learner], ...] = (
    NeighboursClassifier,
    LabelPropagation,
    Perceptron,
    RandomLinear,
    Logistic,
    HingeDescent,
    LeastSquares,
    SupportVectorMachine,
    NaiveBayes,
    LinearDiscriminant,
    QuadraticDiscriminant,
    NetworkClassifier,
    TreeClassifier,
    ForestClassifier,
    ClassShares,
    LinearRegression,
    NeighboursRegressor,
    NetworkRegressor,
    TreeRegressor,
    ForestRegressor,
    BayesianRegression,
    KMeans,
    GaussianMixture,
    KernelDensity,
    PrincipalComponents,
    GaussianMean,
    PointRate,
)
CATALOGUE = {learner.key: learner for learner in _LEARNERS}


def create(key: str, /, **settings: Any) -> Learner:
    """The learner `key` with these settings. ValueError names a bad key or setting."""
    if key not in CATALOGUE:
        raise ValueError(f"There is no model {key!r}. {suggestion(key, list(CATALOGUE))}")
    return CATALOGUE[key].checked(settings)
