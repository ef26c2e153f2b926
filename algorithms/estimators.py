"""Our learners for points as scikit-learn estimators. Only this module needs scikit-learn."""

import inspect
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    DensityMixin,
    RegressorMixin,
    TransformerMixin,
)
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from algorithms.catalogue import CATALOGUE, create
from algorithms.core.arrays import Array
from algorithms.core.model import Model
from algorithms.core.skipping import result_of
from algorithms.core.tabular import TabularLearner, WithCosts


class Estimator(BaseEstimator):
    """The parameters are the learner's settings. None means a default that depends on another setting."""

    learner_class: ClassVar[type[TabularLearner]]
    model_: Model

    def _train(self, X: Array, y: Array | None) -> Self:
        following = self.learner_class.dependent_defaults({})
        settings = {n: v for n, v in self.get_params().items() if v is not None or n not in following}
        step = result_of(self.learner_class.checked(settings).train(X, y)).step
        self.model_, self.loss_ = step.model, step.loss
        return self

    def _inputs(self, X: Any) -> Array:
        check_is_fitted(self)
        return np.asarray(validate_data(self, X, reset=False))

    def _scores(self, X: Any) -> Array:
        inputs = self._inputs(X)
        return self.model_.scores(inputs)


class Predictor(Estimator):
    def predict(self, X: Any) -> Array:
        inputs = self._inputs(X)
        return self.model_.predict(inputs)


class Classifier(ClassifierMixin, Predictor):
    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y)
        check_classification_targets(y)
        self.classes_ = np.unique(y)
        return self._train(X, y)

    @available_if(lambda self: issubclass(self.learner_class, WithCosts))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Array:
        return self._scores(X)

    @available_if(lambda self: not issubclass(self.learner_class, WithCosts))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Array:
        scores = self._scores(X)
        return (scores[:, 1] - scores[:, 0]) / 2 if scores.shape[1] == 2 else scores

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        # class-shares does not look at X, and the checks' classes have no order for ordinal to find.
        tags.classifier_tags.poor_score = self.learner_class.key in ("class-shares", "ordinal")
        return tags


class Regressor(RegressorMixin, Predictor):
    def fit(self, X: Any, y: Any) -> Self:
        return self._train(*validate_data(self, X, y, y_numeric=True))


class Unsupervised(Estimator):
    def fit(self, X: Any, y: Any = None) -> Self:
        needs_two = getattr(self, "k", 1) != 1 and hasattr(self, "restarts")  # centres start on the points
        return self._train(validate_data(self, X, ensure_min_samples=1 + needs_two), None)


class Clusterer(ClusterMixin, Unsupervised, Predictor):
    def fit(self, X: Any, y: Any = None) -> Self:
        super().fit(X)
        own = getattr(self.model_, "cluster_labels", None)
        self.labels_ = self.predict(X) if own is None else own().astype(np.int64)
        return self


class Projector(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Unsupervised):
    def fit(self, X: Any, y: Any = None) -> Self:
        self._n_features_out = super().fit(X)._scores(X).shape[1]
        return self

    def transform(self, X: Any) -> Array:
        return self._scores(X)


class DensityEstimator(DensityMixin, Unsupervised):
    def score_samples(self, X: Any) -> Array:
        """The logarithm of the density."""
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(self._scores(X)[:, 0]))

    def score(self, X: Any, y: Any = None) -> float:
        return float(self.score_samples(X).sum())


_BASES: dict[str, type[Estimator]] = {
    "classification": Classifier,
    "regression": Regressor,
    "unsupervised": Unsupervised,
    **dict.fromkeys(("kmeans", "gmm", "dbscan", "hierarchical"), Clusterer),
    "pca": Projector,
    "kde": DensityEstimator,
}


def estimator(key: str, /, **settings: Any) -> Any:
    """The learner `key` as a scikit-learn estimator. ValueError names a bad key or setting."""
    create(key, **settings)
    if key not in CATALOGUE:
        raise ValueError(f"The model {key!r} does not learn from a table of points, so it has no estimator.")
    return _estimator_class(CATALOGUE[key])(**settings)


@cache
def _estimator_class(learner: type[TabularLearner]) -> type[Estimator]:
    following = learner.dependent_defaults({})
    defaults = {name: None if name in following else s.default for name, s in learner.describe().items()}

    def initialise(self: object, **settings: Any) -> None:
        vars(self).update(defaults | settings)

    # scikit-learn reads an estimator's parameters from the signature of its __init__.
    own = inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    keywords = (inspect.Parameter(name, own.KEYWORD_ONLY, default=value) for name, value in defaults.items())
    vars(initialise)["__signature__"] = inspect.Signature([own, *keywords])
    members = {
        "__init__": initialise,
        "__doc__": learner.summary,
        "__module__": __name__,
        "learner_class": learner,
    }
    return type(f"{learner.__name__}Estimator", (_BASES.get(learner.key, _BASES[learner.task]),), members)


def __getattr__(name: str) -> type[Estimator]:
    """Pickle finds the classes by name."""
    for learner in CATALOGUE.values():
        if name == f"{learner.__name__}Estimator":
            return _estimator_class(learner)
    raise AttributeError(name)
