"""Telling a model that the user has set up or built from one that they have only picked."""

from dataclasses import replace

from playground.scene.scene import ModelEntry, S, Scene


def with_default_settings(scene: S) -> S:
    """The same models, as picking each on the untouched sample would give them."""
    workbench, name = scene.workbench, scene.workbench.name_of(scene)
    sample = workbench.sample_scene(name if name in workbench.samples else None)
    learners = (  # a script's own learner is not in the picker's list
        workbench.new_learner(sample, each.key) if each.key in workbench.learners else each
        for each in (entry.learner for entry in scene.models)
    )
    return replace(scene, models=tuple(map(ModelEntry, learners)))


def has_default_settings(scene: Scene) -> bool:
    """Whether the model of a sample's scene is as the picker gives it, or as the sample itself sets it."""
    if scene.models == with_default_settings(scene).models:
        return True
    name, learner = scene.workbench.name_of(scene) or None, type(scene.models[0].learner).checked({})
    return any(scene.models == scene.workbench.sample_scene(name, each).models for each in (None, learner))
