"""The defaults that applied when scenes and lessons had format 2, so that those files keep their runs."""

from typing import Any

from algorithms.core.learner import Learner

LAST_FORMAT = 2  # the last format to which they apply

_TABLE_AGENT = {
    "learning_rate": 0.1,
    "rate_schedule": "constant",
    "epsilon": 0.4,
    "epsilon_schedule": "constant",
    "initial": 0.0,
}
# For each model, every setting whose default has changed since then, with the default that it had. Once a
# model is here, each setting that it has gained is listed too, with the value that gives the former run.
FORMER_DEFAULTS: dict[str, dict[str, Any]] = {
    "q-learning": _TABLE_AGENT | {"episodes": 1500},
    "sarsa": _TABLE_AGENT | {"episodes": 1500},
    "dyna-q": _TABLE_AGENT | {"learning_rate": 0.05},
    "policy-search": {"method": "reinforce", "actor_rate": 1.0, "rate_schedule": "constant"},
    "model-based": {"epsilon": 0.4, "epsilon_schedule": "constant", "optimistic_tries": 0},
    "deep-q": {"episodes": 300, "target_every": 200},
    "fitted-q": {"episodes": 200},
    "logistic": {"optimizer": "adam", "formulas": "x1; x1^2"},
    "svm-gd": {
        "optimizer": "adam",
        "formulas": "x1; x1^2",
        "loss": "hinge",
        "loss_formula": "max(0, 1 - m)^2",
    },
    "als": {"l2": 5.0, "scale": 1.0},
    "factor-sgd": {"l2": 5.0, "scale": 1.0},
}
# What these samples gave to a newly picked Q-learning, SARSA or Dyna-Q.
_FORMER_SAMPLE_SETTINGS = {
    sample: _TABLE_AGENT | {"learning_rate": 0.5, "epsilon": 0.1, "episodes": episodes}
    for sample, episodes in (("cliff", 500), ("windy", 500), ("maze", 100))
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


def as_formerly_created(learner: Learner, sample: str = "") -> Learner:
    """Return the learner as the model picker created it in the time of format 2.

    Old hand-ins start from it.
    """
    fresh, former = learner.checked({}), FORMER_DEFAULTS.get(learner.key, {})
    at_default = {name: old for name, old in former.items() if getattr(learner, name) == getattr(fresh, name)}
    if learner.key in ("q-learning", "sarsa", "dyna-q"):
        at_default |= _FORMER_SAMPLE_SETTINGS.get(sample, {})
    return learner.model_copy(update=at_default)


def unusual_settings(learner: Learner) -> dict[str, Any]:
    """Return the settings that differ from the former defaults.

    Changing a default does not change the result.
    """
    former, described = FORMER_DEFAULTS.get(learner.key, {}), learner.describe()
    values = learner.model_dump()
    return {
        name: value for name, value in values.items() if value != former.get(name, described[name].default)
    }
