"""Edits to a scene's models."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from algorithms.core.learner import Learner
from algorithms.descent.optimisers import OPTIMISERS
from algorithms.descent.settings import Descent
from playground.limits import MAX_MODELS, UserError, as_user_error
from playground.sandbox.user_code import code_of, with_code, without_unused_code
from playground.scene.examples import NO_EXAMPLES, ExampleSet
from playground.scene.scene import ModelEntry, Pin, S, Scene
from playground.workbench.registry import workbench_of

LAST_SETTINGS = ("standardize", "seed")  # they say least about a model, so they are shown last


def set_entry(scene: S, index: int, entry: ModelEntry) -> S:
    return replace(scene, models=(*scene.models[:index], entry, *scene.models[index + 1 :]))


def with_models(scene: S, learners: Sequence[Learner]) -> S:
    """Replace all models with these learners. The pins are removed if the learners are for another task."""
    if len(learners) > MAX_MODELS:
        raise UserError(f"At most {MAX_MODELS} models can be compared at once.")
    pins = scene.pins if scene.pins and type(learners[0]) in workbench_of(scene).choices(scene) else ()
    return replace(scene, models=tuple(ModelEntry(learner) for learner in learners), pins=pins)


def change_settings(scene: S, index: int, **values: Any) -> S:
    entry = scene.models[index]
    with as_user_error():
        learner = entry.learner.changed(**values)
    learner = workbench_of(scene).after_change(scene, learner, values.keys())
    keeps_start = keeps_weights(entry.learner, learner)
    return set_entry(scene, index, replace(entry, learner=learner) if keeps_start else ModelEntry(learner))


def set_everywhere(scene: S, **values: Any) -> S:
    for index in range(len(scene.models)):
        scene = change_settings(scene, index, **values)
    return scene


def add_model(scene: S, entry: ModelEntry) -> S:
    if len(scene.models) >= MAX_MODELS:
        raise UserError(f"At most {MAX_MODELS} models can be compared at once.")
    return replace(scene, models=(*scene.models, entry))


def remove_model(scene: S, index: int) -> S:
    return replace(scene, models=(*scene.models[:index], *scene.models[index + 1 :]) or scene.models)


def keeps_weights(before: Learner, after: Learner) -> bool:
    """Whether weights learned under the old settings still mean the same under the new."""
    return type(before) is type(after) and all(
        getattr(before, name) == getattr(after, name) for name, s in before.describe().items() if s.restarts
    )


def sharing_weights(scene: Scene, index: int) -> list[int]:
    """This model, and then the others whose weights mean the same and start alike, as in a race."""
    own = scene.models[index]
    alike = (
        at
        for at, e in enumerate(scene.models)
        if e.start == own.start and keeps_weights(own.learner, e.learner)
    )
    return sorted(alike, key=lambda at: at != index)


def set_start(scene: S, index: int, weights: tuple[float, ...] | None, seen: ExampleSet = NO_EXAMPLES) -> S:
    """Set a model's starting weights.

    If some come from a run, `seen` is the examples that they were learned on.
    """
    seen = NO_EXAMPLES if weights is None else seen | scene.models[index].start_seen
    for at in sharing_weights(scene, index):
        scene = set_entry(scene, at, ModelEntry(scene.models[at].learner, weights, seen))
    return scene


def all_families(scene: S) -> S:
    """Replace the models with one of each family.

    Models that are already in the scene keep their settings.
    """
    tuned = {entry.learner.key: entry.learner for entry in reversed(scene.models)}
    keys = workbench_of(scene).line_up(scene)[:MAX_MODELS]
    return with_models(scene, [tuned.get(key) or workbench_of(scene).new_learner(scene, key) for key in keys])


def optimiser_race(scene: S, index: int) -> S:
    """The model under each optimiser, from the same starting weights and with the same batches."""
    if (together := workbench_of(scene).race_on_one_canvas(scene, index)) is not None:
        return together
    entry = scene.models[index]
    if not isinstance(entry.learner, Descent):
        entry = ModelEntry(workbench_of(scene).new_learner(scene, workbench_of(scene).descent_model(scene)))
    racers = [without_unused_code(entry.learner.changed(optimizer=name)) for name in OPTIMISERS]
    if code_of(entry.learner) is not None and all(code_of(racer) is None for racer in racers):
        raise UserError("A race would lose this model's code, which uses none of the optimisers.")
    return replace(scene, models=tuple(replace(entry, learner=learner) for learner in racers))


def distinguishing_settings(scene: Scene, learner: Learner) -> list[str]:
    """The settings, as text, that tell this learner from the scene's others of its kind."""
    kin = [other.learner for other in scene.models if type(other.learner) is type(learner)]
    differing = [
        (len(values), name, described)
        for name, described in learner.applicable().items()
        if len(values := {getattr(other, name) for other in kin}) > 1
    ]
    shared = set.intersection(*(set(other.applicable()) for other in [learner, *kin]))
    differing.sort(
        key=lambda found: (-found[0], found[1] not in shared, getattr(learner, found[1]) == found[2].default)
    )
    names = [name for _, name, _ in differing]
    telling = names[: 1 if differing and differing[0][0] == len(kin) else 2]
    if {"optimizer", "learning_rate"} <= set(names):  # each optimiser brings its own, so say so
        telling = list(dict.fromkeys(["optimizer", "learning_rate", *telling]))[: len(telling) + 1]
    return [setting_text(learner, name) for name in telling]


def model_titles(scene: Scene) -> list[str]:
    """Each model's title, with the settings that tell it from others of its kind."""
    learners, titles = [entry.learner for entry in scene.models], []
    is_one_kind = len(set(map(type, learners))) == 1
    for learner in learners:
        details = distinguishing_settings(scene, learner)
        parts = details if is_one_kind and details else [learner.title, *details]
        titles.append(", ".join(parts if code_of(learner) is None else [*parts, "your code"]))
    return titles


def pin_label(learner: Learner, step: int) -> str:
    """The model's title, with the settings that differ from their defaults, or else its main one."""
    applicable = learner.applicable()
    changed = [name for name, s in applicable.items() if getattr(learner, name) != s.default]
    changed = [name for name in changed if name not in LAST_SETTINGS[:1]]
    telling = changed or [
        name
        for name in learner.main_settings[:1]
        if name in applicable and getattr(learner, name) not in ((), "none")
    ]
    details = [setting_text(learner, name) for name in telling[:2]]
    return ", ".join([learner.title, *details, *([f"step {step:,}"] if learner.iterative else [])])


def settings_text(learner: Learner) -> str:
    """The settings that matter: those that were changed, then the main ones, and any degree or penalty."""
    applicable = learner.applicable()
    changed = [name for name, described in applicable.items() if getattr(learner, name) != described.default]
    usual = [name for name in (*learner.main_settings, "degree", "l2") if name in applicable]
    usual = [name for name in usual if getattr(learner, name) not in ((), "none", None, "")]
    texts = (setting_text(learner, name) for name in dict.fromkeys([*changed, *usual]))
    return ", ".join(text for text in texts if len(text) <= 48)  # not a whole grid of weights


def add_pin(scene: S, pin: Pin) -> S:
    if len(scene.pins) >= MAX_MODELS:
        raise UserError(f"At most {MAX_MODELS} results can be pinned. Remove the pins first.")
    return replace(scene, pins=(*scene.pins, pin))


def setting_text(learner: Learner, name: str) -> str:
    described, value = learner.describe()[name], getattr(learner, name)
    if phrase := learner.phrase_for(name):
        return phrase
    if name == "optimizer":
        return str(value)
    symbol = described.label.split()[-1]
    if len(symbol) == 1 and isinstance(value, int | float):
        return f"{symbol} = {value:g}"
    if described.kind == "switch":
        value = "on" if value else "off"
    elif isinstance(value, tuple):
        value = "-".join(f"{part:g}" if isinstance(part, float) else str(part) for part in value) or "none"
    elif isinstance(value, float):
        value = f"{value:g}"
    return f"{described.label} {described.unset if value is None else value}"


def add_editable_copy(scene: S, index: int, text: str) -> S:
    """Add a copy of this model that runs the user's code."""
    return set_code(add_model(scene, scene.models[index]), len(scene.models), text)


def set_code(scene: S, index: int, text: str | None) -> S:
    """Give a model the user's code for its rule, or with None its built-in rule again."""
    entry = scene.models[index]
    return set_entry(scene, index, replace(entry, learner=with_code(entry.learner, text)))


def with_sample_settings(learner: Any, old: Mapping[str, Any], new: Mapping[str, Any]) -> Any:
    """Replace the settings that the old sample chose by those of the new one. The user's own choices stay."""
    defaults = {name: setting.default for name, setting in learner.describe().items() if name in {*old, *new}}
    unchanged = [name for name in defaults if getattr(learner, name) == old.get(name, defaults[name])]
    if not unchanged:
        return learner
    return learner.changed(**{name: new.get(name, defaults[name]) for name in unchanged})
