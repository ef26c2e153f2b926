"""The user's attempt as a model of the scene's points, and its scores."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from algorithms.by_hand import lines, regions
from algorithms.catalogue import create
from algorithms.core.arrays import Array, squared_distances
from algorithms.core.caching import cached_property
from algorithms.core.capabilities import HasCentres, HasHyperplanes
from algorithms.core.data import Data
from algorithms.core.model import Model
from algorithms.core.tabular import Task
from algorithms.features import with_ones
from algorithms.linear.model import LinearModel
from algorithms.trees.growing import Criterion
from algorithms.trees.model import Tree
from algorithms.trees.tree import impurity
from algorithms.unsupervised.kmeans import Centres
from playground.workbenches.points.by_hand.attempt import Attempt, Kind
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.training import error_on, prepare

_PLAIN_LEARNERS: dict[Task, str] = {
    "classification": "knn",
    "regression": "knn-regression",
    "unsupervised": "kmeans",
}


def kinds_for(scene: PointsScene) -> tuple[Kind, ...]:
    if scene.is_sliced or not len(scene.training_rows):
        return ()
    if scene.task != "classification":
        return ("line", "splits", "sketch") if scene.task == "regression" else ("centres",)
    classes = np.count_nonzero(np.bincount(scene.points.labels[scene.scored_rows(test=False)]))
    return (
        ()
        if classes < 2
        else ("splits", "sketch")
        if classes > 2
        else ("line", "perceptron", "splits", "sketch")
    )


def usual_kind(scene: PointsScene, index: int) -> Kind | None:
    """The kind of the current attempt, or else the kind that is most like this model."""
    learner, kinds = scene.models[index].learner, kinds_for(scene)
    straight = learner.family == "Linear" or getattr(learner, "kernel", "") == "linear"
    wishes = [scene.attempt and scene.attempt.kind, learner.key, straight and "line"]
    wishes += [learner.family == "Trees" and "splits", "sketch", "centres"]
    return next((kind for wish in wishes for kind in kinds if kind == wish), None)


def answer_in(scene: PointsScene) -> "Answer | None":
    """The user's answer, or None if there is none that suits the points.

    For example, a line does not suit three classes.
    """
    if scene.attempt is None or scene.attempt.kind not in kinds_for(scene):
        return None
    learner = create(_PLAIN_LEARNERS[scene.task], standardize=scene.models[0].learner.standardize)
    try:
        return Answer(scene, scene.attempt, prepare(scene, learner)[1])
    except ValueError:  # the model says what is wrong with the points
        return None


@dataclass(frozen=True, eq=False)
class Answer:
    """An attempt as a model. Distances are in standardised units if the scene's first model uses them."""

    scene: PointsScene
    attempt: Attempt
    data: Data

    @cached_property
    def places(self) -> Array:
        """Where each part begins on the canvas, (parts, 2)."""
        return np.array([part[:2] for part in self.attempt.parts]).reshape(-1, 2)

    @cached_property
    def strokes(self) -> list[Array]:
        return [np.reshape(part, (-1, 2)) for part in self.attempt.parts]

    @cached_property
    def _inputs(self) -> Array:
        return self.data.context.inputs.apply(self.places[:, : self.data.d])

    @cached_property
    def thetas(self) -> Array:
        """Each θ and θ₀ so far, for a line or a perceptron. It is empty until the line is drawn."""
        if self.attempt.kind == "perceptron":
            signs = np.array([part[2] for part in self.attempt.parts])
            return lines.after_updates(
                self._inputs, signs, getattr(self.scene.models[0].learner, "offset", True)
            )
        if self.attempt.kind != "line" or not self.attempt.parts:
            return np.zeros((0, self.data.d + 1))
        if self.data.class_count:
            return lines.separator_through(*self._inputs)[None]
        return lines.graph_through(*np.column_stack([self._inputs, self.places[:, 1]]))[None]

    @cached_property
    def cuts(self) -> list[regions.Cut]:
        return regions.cuts_at(
            self._inputs, [min(int(part[2]), self.data.d - 1) for part in self.attempt.parts]
        )

    @property
    def criterion(self) -> Criterion:
        chosen: Criterion = getattr(self.scene.models[0].learner, "criterion", "gini")
        return chosen if self.data.class_count else "squared"

    @cached_property
    def gains(self) -> list[float]:
        return regions.gains(self.data, self.cuts, self.criterion)

    @cached_property
    def polygons(self) -> list[Array]:
        return [regions.closed(self.data.context.inputs.apply(stroke), self.data) for stroke in self.strokes]

    @cached_property
    def model(self) -> Model | None:
        kind, data = self.attempt.kind, self.data
        if kind == "splits":
            return regions.Regions.fitted(data, partial(regions.leaves_of, self.cuts), len(self.cuts) + 1)
        if len(self.thetas):
            return lines.linear_model(data, self.thetas[-1])
        if not self.attempt.parts:
            return None
        if kind == "centres":
            return Centres(data.context, (self._inputs,), None)
        if not data.class_count:
            return regions.DrawnCurve.along(data, self.strokes)
        return regions.Regions.fitted(data, partial(regions.sides_of, self.polygons), 2 ** len(self.polygons))

    @cached_property
    def mistakes(self) -> Array:
        """The training rows that are misclassified.

        A point exactly on a line counts, as for the perceptron.
        """
        rows = self.scene.scored_rows(test=False)
        if self.model is None or not self.data.class_count:
            return rows[:0]
        if len(self.thetas):
            return np.asarray(rows[lines.margins(self.data, self.thetas[-1]) <= 0])
        return np.asarray(rows[self.model.outputs(self.data.X).argmax(axis=1) != self.data.y])

    def follows_the_rule(self) -> bool:
        """Whether each of a perceptron's updates was on a training point that was then a mistake."""
        if self.attempt.kind != "perceptron":
            return True
        signs, signed = self.data.signs[:, 0], with_ones(self.data.X) * self.data.signs
        for x, (*_, y), theta in zip(self._inputs, self.attempt.parts, self.thetas, strict=False):
            same = np.isclose(self.data.X, x, rtol=1e-9, atol=1e-12).all(axis=1) & (signs == y)
            if not (signed[same] @ theta <= 1e-9).any():
                return False
        return True

    @property
    def moves(self) -> int:
        return len(self.attempt.parts) // (2 if self.attempt.kind == "line" else 1)

    @property
    def loss_name(self) -> str:
        if self.attempt.kind == "centres":
            return "k-means loss"
        if not self.data.class_count or self.attempt.kind == "sketch":
            return ""  # the error is the only score
        return "impurity" if self.attempt.kind == "splits" else "hinge loss"

    # Each score takes any model, so that the user's and the learner's are measured in the same way.

    def error(self, model: Model | None, test: bool) -> float | None:
        if model is self.model and not test and len(self.thetas) and self.data.class_count:
            return len(self.mistakes) / self.data.n
        return None if model is None else error_on(self.scene, model, self.scene.scored_rows(test))

    def line_of(self, model: Model | None) -> Array | None:
        """The model's θ and θ₀ in the units used here, if it is a straight line."""
        if isinstance(model, LinearModel) and not self.data.class_count:
            if not model.features.is_plain:
                return None
            level, further = model.predict(self.data.context.inputs.undo(np.array([[0.0], [1.0]])))
            return np.array([further - level, level])
        planes = model.hyperplanes() if isinstance(model, HasHyperplanes) else None
        if planes is None or len(planes[0]) != 1 or self.data.class_count != 2:
            return None
        normal, scaler = planes[0][0], self.data.context.inputs
        return np.append(normal * scaler.scale, planes[1][0] + normal @ scaler.mean)

    def margin(self, model: Model | None) -> float | None:
        theta = self.line_of(model) if self.data.class_count and len(self.thetas) else None
        return None if theta is None or not theta[:-1].any() else float(lines.margins(self.data, theta).min())

    def loss(self, model: Model | None) -> float | None:
        if self.attempt.kind == "centres":
            return (
                float(self.squared_distances(model).min(axis=1).sum())
                if isinstance(model, HasCentres)
                else None
            )
        if not self.loss_name:
            return self.error(model, test=False)
        if self.attempt.kind == "splits":
            left = max(impurity(self.data.targets, self.criterion) - sum(self.gains), 0.0)
            if isinstance(model, Tree) and model.criterion == self.criterion:
                return float(model.nodes.cost[model.leaves()].sum() / self.data.n)
            return round(left, 12) if model is self.model else None
        theta = self.line_of(model)
        return None if theta is None else float(lines.line_losses(self.data, theta[None])[0])

    def squared_distances(self, model: HasCentres) -> Array:
        return squared_distances(self.data.X, self.data.context.inputs.apply(model.trail()[-1]))

    def difference(self, model: Model) -> float | None:
        """Compare the answer with a model on all points.

        Return the share that they classify differently, or the mean squared difference of their predictions.
        """
        if self.model is None or self.scene.task == "unsupervised":
            return None
        X = self.scene.points.xy[:, : self.data.d]
        mine, theirs = self.model.predict(X), model.predict(X)
        return float(np.mean(mine != theirs if self.data.class_count else (mine - theirs) ** 2))
