"""The defaults that applied when scenes and lessons had format 2, so that those files keep their runs."""

from typing import Any

from algorithms.core.learner import Learner

LAST_FORMAT = 2  # the last format to which they apply

# For each model, every setting whose default has changed since then, with the default that it had. Once a
# model is here, each setting that it has gained is listed too, with the value that gives the former run.
FORMER_DEFAULTS: dict[str, dict[str, Any]] = {
    "logistic": {"optimizer": "adam"},
    "svm-gd": {"optimizer": "adam"},
    "als": {"l2": 5.0, "scale": 1.0},
    "factor-sgd": {"l2": 5.0, "scale": 1.0},
}


def with_former_defaults(kind: type[Learner], stored: dict[str, Any], in_old_lesson: bool) -> dict[str, Any]:
    """Complete the settings of a file in format 1 or 2, if its run has to stay the same.

    That holds for a scene that the program wrote, which names every setting of its time, and for any scene
    in a lesson, since questions and marks depend on its run. A hand-written scene gets today's defaults.
    """
    former = FORMER_DEFAULTS.get(kind.key, {})
    was_written_by_program = kind.describe().keys() - former.keys() <= stored.keys()
    if not (was_written_by_program or in_old_lesson):
        return stored
    return former | stored


def as_formerly_created(learner: Learner) -> Learner:
    """The learner as the model picker made it then. Hand-ins of that time start from it."""
    fresh, former = learner.checked({}), FORMER_DEFAULTS.get(learner.key, {})
    at_default = {name: old for name, old in former.items() if getattr(learner, name) == getattr(fresh, name)}
    return learner.model_copy(update=at_default)


def unusual_settings(learner: Learner) -> dict[str, Any]:
    """The settings that differ from the former defaults. A change of defaults leaves the result the same."""
    former, described = FORMER_DEFAULTS.get(learner.key, {}), learner.describe()
    values = learner.model_dump()
    return {
        name: value for name, value in values.items() if value != former.get(name, described[name].default)
    }
