"""The scores of an answer given by hand, as measures and as a line on the canvas."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from algorithms.core.model import Model
from playground.wording import counted, number_text
from playground.workbench.measures import Measure
from playground.workbenches.points.by_hand.answer import Answer, answer_in, kinds_for
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.training import error_text

MOVES = {"line": "line", "perceptron": "update", "splits": "split", "centres": "centre", "sketch": "stroke"}


def is_hiding_models(scene: PointsScene) -> bool:
    return scene.attempt is not None and not scene.attempt.revealed and scene.attempt.kind in kinds_for(scene)


def with_hand_measures(scene: PointsScene, measures: list[Measure]) -> list[Measure]:
    """Add the measures of the user's answer. They are the headlines until the models are revealed."""
    answer, classifies, hiding = (
        cache(partial(answer_in, scene)),
        scene.task == "classification",
        is_hiding_models(scene),
    )
    kind, supervised = "MSE" if scene.task == "regression" else "error", scene.task != "unsupervised"
    noun = "move" if scene.attempt is None else MOVES[scene.attempt.kind]

    def own(read: Callable[[Answer], float | None]) -> Callable[[], float | None]:
        return lambda: None if (found := answer()) is None else read(found)

    by_hand = [
        Measure(
            "hand_error",
            f"Your {kind}",
            "The error of your own answer on the training points.",
            of_scene=own(lambda a: a.error(a.model, test=False)),
            headline="Yours" if hiding and supervised else "",
            is_share=classifies,
        ),
        Measure(
            "test_hand_error",
            f"Your test {kind}",
            "The error of your own answer on the test points, which are hollow.",
            of_scene=own(lambda a: a.error(a.model, test=True)),
            validation_title=f"Your validation {kind}",
            headline="Test" if hiding and supervised else "",
            is_share=classifies,
        ),
        Measure(
            "hand_loss",
            "Your loss",
            "A line's hinge loss or squared error, the impurity after your splits, or the k-means loss.",
            of_scene=own(lambda a: a.loss(a.model)),
            headline="Loss" if hiding and (not supervised) else "",
            digits=3 if supervised else 4,
        ),
        Measure(
            "hand_margin",
            "Your margin",
            "The distance from your line to the nearest training point. A mistake makes it negative.",
            of_scene=own(lambda a: a.margin(a.model)),
        ),
        Measure(
            "hand_moves",
            f"Your {noun}s",
            "The number of updates, splits, centres or strokes that you have made.",
            of_scene=own(lambda a: a.moves),
        ),
        Measure(
            "hand_difference",
            "Your difference from the model",
            "The share of all points that you and the model classify differently, or the mean squared gap.",
            lambda step: None if (found := answer()) is None else found.difference(step.model),
            is_share=classifies,
        ),
    ]
    if scene.attempt is None:  # so that `fit` does not list them
        by_hand = [replace(measure, costly=True) for measure in by_hand]
    return [*(replace(measure, headline="") if hiding else measure for measure in measures), *by_hand]


def scores(answer: Answer, model: Model | None, brief: bool = False) -> dict[str, str]:
    """The scores for this kind of answer, by title. A score that this model does not have is a dash."""

    def text(value: float | None) -> str:
        return "–" if value is None else number_text(value, 4 if answer.attempt.kind == "centres" else 3)

    scene, found = answer.scene, {}
    kind = "MSE" if scene.task == "regression" else "error"
    for name, test in ((kind if brief else f"training {kind}", False), (f"test {kind}", True)):
        if len(scene.scored_rows(test)):
            found[name] = error_text(answer.error(model, test), scene.task)
    if scene.task == "classification" and len(answer.thetas):
        found["margin"] = text(answer.margin(model))
    if answer.loss_name:
        found[answer.loss_name] = text(answer.loss(model))
    return found


def score_line(answer: Answer, model: Model | None, name: str) -> str:
    parts = [f"{title} {value}" for title, value in scores(answer, model, brief=True).items() if value != "–"]
    if model is answer.model and model is not None and answer.scene.task == "classification":
        error = error_text(answer.error(model, test=False), "classification")
        parts[0] = f"{counted(len(answer.mistakes), 'mistake')} ({error})"
    return f"{name}: {', '.join(parts[:3])}" if parts else ""
