"""Edit an answer given by hand, and start the models from it."""

from dataclasses import replace

import numpy as np

from algorithms.core.arrays import Array
from algorithms.descent import losses
from algorithms.linear.model import LinearModel
from playground.limits import MAX_COORDINATE, UserError
from playground.scene.scene import ModelEntry
from playground.workbench.model_edits import change_settings, set_entry
from playground.workbenches.points import model_settings
from playground.workbenches.points.by_hand.answer import Answer, answer_in
from playground.workbenches.points.by_hand.attempt import Attempt
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.training import prepare


def with_attempt(scene: PointsScene, attempt: Attempt) -> PointsScene:
    if any(not abs(number) <= MAX_COORDINATE for part in attempt.parts for number in part):
        raise UserError(f"That lies beyond ±{MAX_COORDINATE:g}, which is the limit.")
    return replace(scene, attempt=attempt)


def remove_answer(scene: PointsScene) -> PointsScene:
    """Remove the user's answer. Models that started from the user's line get their usual start again."""
    handed_over = scene.attempt is not None and scene.attempt.kind in ("line", "perceptron")
    models = tuple(ModelEntry(entry.learner) for entry in scene.models) if handed_over else scene.models
    return replace(scene, attempt=None, models=models if models != scene.models else scene.models)


def let_it_try(scene: PointsScene) -> PointsScene:
    """Reveal the models, each starting from the user's answer if it can."""
    if (answer := answer_in(scene)) is None:
        return scene
    for index, entry in enumerate(scene.models):
        if _takes_centres(answer, entry):
            scene = change_settings(scene, index, k=len(answer.places))
            scene = model_settings.place_centres(scene, index, answer.places)
        elif (weights := _starting_weights(answer, entry)) is not None:
            scene = set_entry(scene, index, ModelEntry(entry.learner, tuple(weights.tolist())))
    return replace(scene, attempt=answer.attempt._replace(revealed=True))


def can_start_from(answer: Answer, entry: ModelEntry) -> bool:
    return _takes_centres(answer, entry) or _starting_weights(answer, entry) is not None


def _takes_centres(answer: Answer, entry: ModelEntry) -> bool:
    placed = answer.attempt.kind == "centres" and bool(answer.attempt.parts)
    return placed and model_settings.takes_centres(entry.learner)


def _starting_weights(answer: Answer, entry: ModelEntry) -> Array | None:
    """Convert the user's line to this model's weights, if it is a linear model with starting weights."""
    if not isinstance(answer.model, LinearModel) or not (
        entry.learner.resumes_after_edit or entry.learner.key == "perceptron"
    ):
        return None
    try:
        learner, data = prepare(answer.scene, entry.learner)
        first = next(learner.run(data))
    except ValueError:
        return None
    model, terms = first.model, answer.model.features.terms
    if not isinstance(model, LinearModel) or first.surface is None or not {*terms} <= {*model.features.terms}:
        return None
    # The line's scores at the model's own origin and one unit along each axis give its weights there.
    corners = data.context.inputs.undo(np.vstack([np.eye(data.d), np.zeros(data.d)]))
    *along, offset = answer.model.linear_scores(answer.model.standardised(corners))[:, 0]
    vector = np.zeros_like(model.vector)
    vector[[model.features.terms.index(term) for term in terms]] = np.array(along) - offset
    vector[-1] = offset * getattr(learner, "offset", True)
    if answer.attempt.kind == "line" and data.class_count:
        # A line does not fix θ's length. A long θ keeps a perceptron's updates small. For other models,
        # choose the length with the least loss.
        lengths = np.geomspace(0.01, 10, 31) / (
            np.abs(model.with_vector(vector).linear_scores(data.X)).mean() or 1
        )
        nudged = model.loss is losses.mistakes
        surface = first.surface
        vector *= (
            lengths[-1] * np.mean(data.X**2) if nudged else min(lengths, key=lambda k: surface(k * vector))
        )
    return vector if np.abs(vector).max() < 1e50 else None
