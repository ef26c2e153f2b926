"""Each learner for points with its peer in scikit-learn, set up to do the same work."""

import math
from typing import Any, NamedTuple

import numpy as np
from sklearn import (
    cluster,
    covariance,
    decomposition,
    discriminant_analysis,
    dummy,
    ensemble,
    gaussian_process,
    kernel_ridge,
    linear_model,
    mixture,
    naive_bayes,
    neighbors,
    neural_network,
    semi_supervised,
    svm,
    tree,
)
from sklearn.base import BaseEstimator
from sklearn.gaussian_process.kernels import RBF
from sklearn.metrics.pairwise import rbf_kernel

from algorithms.kernel import gaussian_process as our_process
from algorithms.kernel import ridge
from algorithms.unsupervised import hierarchical

EPOCHS = 10


class Pair(NamedTuple):
    peer: Any
    settings: dict[str, Any] = {}  # noqa: RUF012  (ours, where they are not the defaults)
    most_points: float = math.inf  # our learner's limit
    most_inputs: float = math.inf
    goes_step_by_step: bool = False  # an update for each point or small batch, so its target is lower
    is_alike: bool = True  # false if the peer only does similar work; the mean then leaves it out


class CellCounts(BaseEstimator):
    """scikit-learn has no model of counts in cells, so this is NumPy's histogram."""

    def fit(self, X, y=None):
        self.rate_ = np.histogram2d(*X.T, bins=4)[0].mean()

    def predict(self, X):
        return np.full(len(X), self.rate_)


class WeightedMean(BaseEstimator):
    """scikit-learn has no kernel regression. This is the quickest way to make it from its parts."""

    def __init__(self, gamma):
        self.gamma = gamma

    def fit(self, X, y):
        self.X_, self.y_ = X, y

    def predict(self, X):
        weights = rbf_kernel(X, self.X_, self.gamma)
        return weights @ self.y_ / weights.sum(axis=1)


def pairs(n: int, d: int) -> dict[str, Pair]:
    """For n points with d inputs. Lengths are set to suit the distances between the points."""
    reach, drawn = math.sqrt(d / 2), round(math.sqrt(d))
    gamma, eps = 0.5 / reach**2, {2: 10 / math.sqrt(n)}.get(d, 4.5)
    network = {
        "hidden_layer_sizes": (16, 16),
        "activation": "tanh",
        "batch_size": 32,
        "learning_rate_init": 0.01,
        "max_iter": EPOCHS,
        "n_iter_no_change": EPOCHS,
        "random_state": 0,
    }
    descent = {"epochs": EPOCHS, "tolerance": 0}
    return {
        "knn": Pair(neighbors.KNeighborsClassifier(5)),
        "label-propagation": Pair(
            semi_supervised.LabelPropagation("knn", n_neighbors=7, max_iter=200, tol=0),
            {"max_steps": 200, "tolerance": 0},
        ),
        "perceptron": Pair(
            linear_model.Perceptron(max_iter=EPOCHS, tol=None, shuffle=False),
            {"epochs": EPOCHS},
            goes_step_by_step=True,
        ),
        "random-linear": Pair(  # RANSAC also draws lines at random and keeps the best
            linear_model.RANSACRegressor(residual_threshold=0.5, max_trials=200, stop_probability=1),
            is_alike=False,
        ),
        "logistic": Pair(linear_model.LogisticRegression(C=np.inf)),
        "svm-gd": Pair(svm.LinearSVC(loss="hinge", C=1 / (0.001 * n), max_iter=10_000)),
        "least-squares": Pair(linear_model.RidgeClassifier(alpha=0)),
        "ordinal": Pair(linear_model.LogisticRegression(C=np.inf), is_alike=False),
        "svm": Pair(svm.SVC(gamma=gamma), {"gamma": gamma}),
        "naive-bayes": Pair(naive_bayes.GaussianNB()),
        "lda": Pair(discriminant_analysis.LinearDiscriminantAnalysis()),
        "qda": Pair(discriminant_analysis.QuadraticDiscriminantAnalysis()),
        "mlp": Pair(neural_network.MLPClassifier(**network), descent, goes_step_by_step=True),
        "tree": Pair(tree.DecisionTreeClassifier()),
        "forest": Pair(
            ensemble.RandomForestClassifier(20, max_features=drawn), {"trees": 20, "max_features": drawn}
        ),
        "adaboost": Pair(ensemble.AdaBoostClassifier(n_estimators=50)),
        "class-shares": Pair(dummy.DummyClassifier()),
        "linear-regression": Pair(linear_model.LinearRegression()),
        "knn-regression": Pair(neighbors.KNeighborsRegressor(5)),
        "kernel-regression": Pair(WeightedMean(2 / reach**2), {"bandwidth": 0.5 * reach}, is_alike=False),
        "kernel-ridge": Pair(
            kernel_ridge.KernelRidge(0.01 * min(n, ridge.MAX_POINTS), kernel="rbf", gamma=gamma),
            {"gamma": gamma},
            ridge.MAX_POINTS,
        ),
        "mlp-regression": Pair(neural_network.MLPRegressor(**network), descent, goes_step_by_step=True),
        "tree-regression": Pair(tree.DecisionTreeRegressor()),
        "forest-regression": Pair(
            ensemble.RandomForestRegressor(20, max_features=drawn), {"trees": 20, "max_features": drawn}
        ),
        "boosting-regression": Pair(ensemble.GradientBoostingRegressor(n_estimators=50, max_depth=2)),
        "bayesian-regression": Pair(linear_model.BayesianRidge(max_iter=1)),
        "gp-regression": Pair(
            gaussian_process.GaussianProcessRegressor(4.0 * RBF(1.5 * reach), alpha=0.25, optimizer=None),
            {"length_scale": 1.5 * reach},
            our_process.MAX_POINTS,
        ),
        "kmeans": Pair(cluster.KMeans(6, n_init=1, tol=0, random_state=0), {"k": 6}),
        "gmm": Pair(
            mixture.GaussianMixture(6, max_iter=30, tol=0, init_params="k-means++", random_state=0),
            {"k": 6, "max_steps": 60, "tolerance": 0},
        ),
        "dbscan": Pair(cluster.DBSCAN(eps), {"eps": eps}),
        "hierarchical": Pair(cluster.AgglomerativeClustering(3), most_points=hierarchical.MAX_POINTS),
        "kde": Pair(neighbors.KernelDensity(bandwidth=0.5 * reach), {"bandwidth": 0.5 * reach}),
        "pca": Pair(decomposition.PCA(1)),
        "gaussian-mean": Pair(covariance.EmpiricalCovariance(), is_alike=False),
        "point-rate": Pair(CellCounts(), is_alike=False, most_inputs=2),
    }
