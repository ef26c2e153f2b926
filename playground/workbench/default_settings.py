"""Checks whether a model still has its default settings, or has been changed by the user."""

from dataclasses import replace

from playground.scene.scene import ModelEntry, S, Scene
from playground.workbench.registry import workbench_of


def with_default_settings(scene: S) -> S:
    """The same models, as picking each on the untouched sample would give them."""
    workbench, name = workbench_of(scene), workbench_of(scene).sample_key(scene)
    sample = workbench.sample_scene(name if name in workbench.samples else None)
    learners = (  # a script's own learner is not in the picker's list
        workbench.new_learner(sample, each.key) if each.key in workbench.learners else each
        for each in (entry.learner for entry in scene.models)
    )
    return replace(scene, models=tuple(map(ModelEntry, learners)))


def can_be_made_again(scene: Scene) -> bool:
    """Whether picking a sample and a model would make this scene, so that it need not be kept."""
    is_plain = len(scene.models) == 1 and not scene.pins
    return is_plain and workbench_of(scene).is_untouched_sample(scene) and has_default_settings(scene)


def has_default_settings(scene: Scene) -> bool:
    """Whether the model of a sample's scene is as the picker gives it, or as the sample itself sets it."""
    if scene.models in (with_default_settings(scene).models, workbench_of(scene).first_scene().models):
        return True
    name, learner = workbench_of(scene).sample_key(scene) or None, type(scene.models[0].learner).checked({})
    return any(
        scene.models == workbench_of(scene).sample_scene(name, each).models for each in (None, learner)
    )
