"""scikit-learn gives the same answers wherever it has the same model."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import (
    cluster,
    decomposition,
    discriminant_analysis,
    ensemble,
    linear_model,
    mixture,
    model_selection,
    naive_bayes,
    neighbors,
    neural_network,
    semi_supervised,
    svm,
    tree,
)
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import PolynomialFeatures

from algorithms.catalogue import create
from tests.algorithms.examples import blobs, final, learned, places, problem, wave

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
two_or_three = pytest.mark.parametrize("classes", [2, 3])
P = places()


def fit(key, X, y=None, **settings):
    return create(key, **settings).fit(X, y)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
def test_neighbours(weights, metric):
    settings = {"weights": weights, "metric": metric}
    X, y = blobs(classes=3)
    at = np.vstack([P, X])
    theirs = neighbors.KNeighborsClassifier(4, **settings).fit(X, y)
    assert_allclose(fit("knn", X, y, k=4, **settings).scores(at), theirs.predict_proba(at))
    theirs = neighbors.KNeighborsRegressor(4, **settings).fit(X, X[:, 0] * y)
    assert_allclose(fit("knn-regression", X, X[:, 0] * y, k=4, **settings).predict(at), theirs.predict(at))


def test_leave_one_out_error():
    X, y = blobs(20, 3)
    errors = fit("knn", X, y).profiles()[0].curves[0].ys
    for k in (1, 4):
        guesses = model_selection.cross_val_predict(
            neighbors.KNeighborsClassifier(k), X, y, cv=model_selection.LeaveOneOut()
        )
        assert errors[k - 1] == pytest.approx(100 * (guesses != y).mean())


@two_or_three
@pytest.mark.parametrize("offset", [True, False])
@pytest.mark.parametrize("variant", ["plain", "averaged"])
def test_perceptron(classes, offset, variant):
    X, y = blobs(300, classes)
    theirs = linear_model.SGDClassifier(
        "perceptron", penalty=None, learning_rate="constant", eta0=1, shuffle=False, tol=None, max_iter=3
    )
    theirs.set_params(fit_intercept=offset, average=variant == "averaged").fit(X, y)
    ours = learned("perceptron", X, y, epochs=3, offset=offset, variant=variant)
    assert_allclose(ours["weights"], theirs.coef_.squeeze())
    assert_allclose(ours["offset"], theirs.intercept_.squeeze(), atol=1e-12)


@two_or_three
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("C", [0.01, 2])
def test_support_vector_machine(classes, kernel, C):
    X, y = blobs(40, classes)
    settings = {"kernel": kernel, "C": C, "gamma": 0.1, "degree": 3, "coef0": 0.5}
    theirs = OneVsRestClassifier(svm.SVC(tol=1e-7, **settings)).fit(X, y)
    steps = list(create("svm", tolerance=1e-7, **settings).train(X, y))
    model, margins = steps[-1].model, theirs.decision_function(P)
    assert_allclose(model.margins(P) if classes == 2 else model.scores(P), margins, atol=2e-4)
    assert np.diff([step.loss for step in steps]).max() < 1e-12
    dual = 0
    for machine in theirs.estimators_:
        beta, vectors = machine.dual_coef_[0], machine.support_vectors_
        dual += beta @ model.kernel(vectors, vectors) @ beta / 2 - np.abs(beta).sum()
    assert steps[-1].loss == pytest.approx(dual, rel=1e-6)
    assert_array_equal(
        model.support_vectors(), X[np.unique(np.concatenate([m.support_ for m in theirs.estimators_]))]
    )


def test_hinge_descent():
    X, y = blobs()
    settings = {"optimizer": "gd", "schedule": "inverse-sqrt", "batch_size": 60, "epochs": 2000}
    ours = learned("svm-gd", X, y, l2=0.1, learning_rate=0.5, tolerance=0, **settings)
    theirs = svm.SVC(kernel="linear", C=1 / (0.1 * 60), tol=1e-6).fit(X, y)
    assert_allclose([*ours["weights"], ours["offset"]], [*theirs.coef_[0], *theirs.intercept_], atol=0.01)


@two_or_three
@pytest.mark.parametrize(
    "settings",
    [
        {"optimizer": "newton", "l2": 0, "l1": 0},
        {"optimizer": "newton", "l2": 0.1, "l1": 0},
        {"optimizer": "newton", "l2": 0.05, "l1": 0.15},
        {"optimizer": "momentum", "l2": 0.1, "l1": 0, "batch_size": 60, "learning_rate": 0.3, "epochs": 500},
    ],
    ids=str,
)
def test_logistic_regression(classes, settings):
    X, y = blobs(classes=classes, noise=2)
    penalty = settings["l1"] + settings["l2"]
    theirs = linear_model.LogisticRegression(
        C=1 / (60 * penalty) if penalty else np.inf, tol=1e-10, max_iter=5000
    )
    if settings["l1"]:
        theirs.set_params(solver="saga", l1_ratio=settings["l1"] / penalty, random_state=0)
    ours = fit("logistic", X, y, tolerance=1e-13, **settings)
    assert_allclose(ours.scores(P), theirs.fit(X, y).predict_proba(P), atol=1e-5)


def test_least_squares_classifier():
    X, y = blobs(classes=3)
    theirs = linear_model.RidgeClassifier(alpha=60 * 0.2).fit(X, y)  # whose targets are ±1
    assert_allclose(2 * fit("least-squares", X, y, l2=0.2).scores(P) - 1, theirs.decision_function(P))


@pytest.mark.parametrize("offset", [True, False])
@pytest.mark.parametrize(
    ("settings", "theirs"),
    [
        ({}, linear_model.LinearRegression()),
        ({"l2": 0.3}, linear_model.Ridge(60 * 0.3)),
        ({"l1": 0.4}, linear_model.Lasso(0.2, tol=1e-12, max_iter=10**5)),
        ({"l1": 0.4, "l2": 0.3}, linear_model.ElasticNet(0.5, l1_ratio=0.4, tol=1e-12, max_iter=10**5)),
        ({"loss": "absolute"}, linear_model.QuantileRegressor(alpha=0)),
        ({"loss": "absolute", "l1": 0.1}, linear_model.QuantileRegressor(alpha=0.05)),
    ],
    ids=str,
)
def test_linear_regression(settings, theirs, offset):
    X, y = wave(d=2)
    theirs.set_params(fit_intercept=offset).fit(PolynomialFeatures(3, include_bias=False).fit_transform(X), y)
    ours = learned("linear-regression", X, y, features="poly", degree=3, offset=offset, **settings)
    tolerance = 1e-6 if "loss" in settings else 1e-8
    assert_allclose([*ours["weights"], ours["offset"]], [*theirs.coef_, theirs.intercept_], atol=tolerance)
    if "l1" in settings and "loss" not in settings:
        assert_array_equal(ours["weights"] == 0, theirs.coef_ == 0)


@two_or_three
@pytest.mark.parametrize("given_priors", [False, True])
def test_generative_classifiers(classes, given_priors):
    X, y = blobs(classes=classes)
    X = X @ [[1, 0.6], [0, 1]]
    priors = np.arange(1, classes + 1) / sum(range(classes + 1)) if given_priors else None

    def agree(key, theirs, **settings):
        ours = fit(key, X, y, priors=priors, **settings)
        assert_allclose(ours.scores(P), theirs.fit(X, y).predict_proba(P), atol=1e-10)

    agree("naive-bayes", naive_bayes.GaussianNB(priors=priors, var_smoothing=0))
    coins = naive_bayes.BernoulliNB(alpha=2, binarize=0.5, class_prior=priors)
    agree("naive-bayes", coins, likelihood="bernoulli", threshold=0.5, smoothing=2)
    agree("qda", discriminant_analysis.QuadraticDiscriminantAnalysis(priors=priors))
    if not given_priors:  # scikit-learn pools the covariances by the priors, and we by the counts
        agree("lda", discriminant_analysis.LinearDiscriminantAnalysis(solver="lsqr"))


@two_or_three
def test_fishers_direction(classes):
    X, y = blobs(classes=classes, d=3)
    theirs = discriminant_analysis.LinearDiscriminantAnalysis(solver="eigen").fit(X, y).scalings_[:, 0]
    assert abs(fit("lda", X, y).fisher_direction()[1] @ theirs) == pytest.approx(np.linalg.norm(theirs))


@pytest.mark.parametrize("key", ["mlp", "mlp-regression"])
@pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid"])
def test_a_network_follows_the_same_path_from_the_same_weights(key, activation):
    X, y = problem(key, classes=3)
    settings = {"optimizer": "momentum", "learning_rate": 0.02, "batch_size": 60, "l2": 0.1, "epochs": 5}
    steps = list(create(key, hidden=(5, 4), activation=activation, **settings).train(X, y))
    # Its squared error has a ½, and its penalty is divided by n.
    kind, factor = (neural_network.MLPClassifier, 1) if key == "mlp" else (neural_network.MLPRegressor, 2)
    theirs = kind(
        hidden_layer_sizes=(5, 4),
        activation=activation.replace("sigmoid", "logistic"),
        solver="sgd",
        nesterovs_momentum=False,
        learning_rate_init=0.02 * factor,
        alpha=0.1 * 60 / factor,
        max_iter=5,
        warm_start=True,
        random_state=0,
    ).fit(X, y)
    theirs.coefs_ = [layer.W.copy() for layer in steps[0].model.layers]
    theirs.intercepts_ = [layer.b.copy() for layer in steps[0].model.layers]
    theirs.fit(X, y)
    assert_allclose(steps[-1].model.layers[0].W, theirs.coefs_[0], atol=1e-12)
    assert steps[-2].loss == pytest.approx(theirs.loss_ * factor)


@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
@pytest.mark.parametrize(("depth", "leaf", "prune"), [(3, 1, 0), (None, 15, 0), (None, 1, 0.02)])
def test_trees(criterion, depth, leaf, prune):
    settings = {"max_depth": depth, "min_samples_leaf": leaf, "ccp_alpha": prune, "random_state": 0}
    if criterion == "squared_error":
        X, y = wave(200, 2)
        step = final("tree-regression", X, y, max_depth=depth, min_leaf=leaf, prune=prune)
        theirs = tree.DecisionTreeRegressor(**settings).fit(X, y)
        assert_allclose(step.model.predict(X), theirs.predict(X))
    else:
        X, y = blobs(200, 3, noise=2)
        step = final("tree", X, y, criterion=criterion, max_depth=depth, min_leaf=leaf, prune=prune)
        theirs = tree.DecisionTreeClassifier(criterion=criterion, **settings).fit(X, y)
        assert_allclose(step.model.scores(X), theirs.predict_proba(X))
    assert step.loss == pytest.approx(
        theirs.tree_.impurity[theirs.apply(X)].mean() + prune * theirs.get_n_leaves()
    )


def test_a_tree_makes_its_best_split_first():
    X, y = wave(100, 2)
    steps = list(create("tree-regression").train(X, y))
    for leaves in (2, 5, 12):
        theirs = tree.DecisionTreeRegressor(max_leaf_nodes=leaves, random_state=0).fit(X, y)
        assert_allclose(steps[leaves - 1].model.predict(X), theirs.predict(X))


@pytest.mark.parametrize("max_features", [1, None])
def test_a_forest_agrees_up_to_its_random_draws(max_features):
    X, y = blobs(200, 3)
    step = final("forest", X, y, trees=80, max_features=max_features)
    theirs = ensemble.RandomForestClassifier(80, max_features=max_features, oob_score=True, random_state=0)
    assert np.abs(step.model.scores(P) - theirs.fit(X, y).predict_proba(P)).mean() < 0.04
    assert step.loss == pytest.approx(1 - theirs.oob_score_, abs=0.04)


def test_label_propagation():
    X, y = problem("label-propagation", classes=3)
    edges = neighbors.kneighbors_graph(X, 7).toarray()
    theirs = semi_supervised.LabelPropagation(lambda A, B: np.maximum(edges, edges.T), tol=1e-12)
    theirs.fit(X, y.filled(-1))
    steps = list(create("label-propagation", tolerance=1e-12).train(X, y))
    assert_allclose(steps[-1].model.memberships(), theirs.label_distributions_, atol=1e-8)
    assert np.diff([step.loss for step in steps]).max() < 1e-10


def test_kmeans_from_the_same_centres():
    X = blobs(200, 3)[0]
    step = final("kmeans", X, k=4, init="placed", centres=X[:4])
    theirs = cluster.KMeans(4, init=X[:4], tol=0).fit(X)
    assert_allclose(step.model.centres, theirs.cluster_centers_)
    assert_array_equal(step.model.predict(P), theirs.predict(P))
    assert step.loss == pytest.approx(theirs.inertia_)


@pytest.mark.parametrize("covariance", ["full", "diagonal", "spherical"])
def test_a_mixture_from_the_same_start(covariance):
    X = blobs(200, 3)[0]
    start, *_, end = create("gmm", covariance=covariance, max_steps=20, tolerance=0).train(X)
    precisions = np.linalg.inv(start.model.covariances)
    shaped = {"full": precisions, "diagonal": precisions.diagonal(0, 1, 2), "spherical": precisions[:, 0, 0]}
    theirs = mixture.GaussianMixture(
        3,
        covariance_type=covariance.replace("diagonal", "diag"),
        weights_init=start.model.priors,
        means_init=start.model.means,
        precisions_init=shaped[covariance],
        reg_covar=0,
        tol=0,
        max_iter=10,
    ).fit(X)
    assert_allclose(end.model.scores(P), theirs.predict_proba(P), atol=1e-10)
    assert end.loss == pytest.approx(-theirs.score(X))


def test_kernel_density():
    X = blobs()[0]
    theirs = neighbors.KernelDensity(bandwidth=0.7).fit(X)
    assert_allclose(fit("kde", X, bandwidth=0.7).predict(P), np.exp(theirs.score_samples(P)))


def test_principal_components():
    X = blobs(d=4)[0]
    step, theirs = final("pca", X, components=2), decomposition.PCA(2).fit(X)
    assert_allclose(step.model.scores(X), theirs.transform(X))
    assert_allclose(step.model.parameters()["variance_explained"], theirs.explained_variance_ratio_)
    assert_allclose(step.model.reconstruct(X), theirs.inverse_transform(theirs.transform(X)))
    assert step.loss == pytest.approx(((X - step.model.reconstruct(X)) ** 2).sum(axis=1).mean())
