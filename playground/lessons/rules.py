"""What a student may change on a page. The window and the marking apply the same rules."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from algorithms.core.learner import Learner
from playground.files.former_defaults import as_formerly_created
from playground.lessons.code_cases import starter_text
from playground.lessons.lesson import Page
from playground.sandbox.user_code import code_of
from playground.scene.scene import ModelEntry, Scene
from playground.scene.weights import START
from playground.workbench.model_edits import set_code
from playground.workbench.registry import interface_of, workbench_of
from playground.workbench.session import InView

ALWAYS_OFFERED = frozenset({"seed"})  # New Seed works on every page


class Objection(NamedTuple):
    remark: str  # for the lecturer
    advice: str  # for the student


def opening_scene(page: Page) -> Scene:
    """The scene that the student starts from."""
    scene = page.scene if page.content.coding is None else set_code(page.scene, 0, starter_text(page))
    return workbench_of(scene).held_out.removed(scene) if page.content.is_sealed else scene


def objections(page: Page, scene: Scene, model: int) -> list[Objection]:
    """List the ways in which this scene and its model number `model` break the challenge's rules."""
    noun = workbench_of(page.scene).homework.noun
    if scene.workbench_key != page.scene.workbench_key:
        return [Objection("the scene is of another workbench", "Reset the page: this is not its scene")]
    found = []
    if not _keeps_data(page, scene):
        advice = f"Leave the given {noun} alone: undo, or reset the page"
        found.append(Objection(f"the given {noun} had been changed", advice))
    entry = scene.models[model]
    starts = _starting_points(page, entry.learner)
    if not starts:
        remark = f"the model is {entry.learner.title}, which the page does not offer"
        return [*found, Objection(remark, "Keep the given model: undo, or reset the page")]
    if changed := min((_unoffered(page, scene, given, entry) for given in starts), key=len):
        names = ", ".join(sorted(changed))
        remark = f"the page does not offer a change of {names}"
        found.append(Objection(remark, f"This page does not offer a change of {names}: undo, or reset it"))
    return found


def _keeps_data(page: Page, scene: Scene) -> bool:
    assert page.content.challenge is not None
    rule, keeps = page.content.challenge.points, workbench_of(scene).homework.keeps_data
    return (
        rule == "free"
        or keeps(page.scene, scene, rule == "add")
        or (page.content.is_sealed and keeps(opening_scene(page), scene, rule == "add"))
    )


def _starting_points(page: Page, learner: Learner) -> list[ModelEntry]:
    """The models that the student could have begun with in order to arrive at this one."""
    scene, workbench = page.scene, workbench_of(page.scene)
    entries = [entry for entry in scene.models if entry.learner.key == learner.key]
    if {"picker", "compare"} & set(page.content.controls) and type(learner) in workbench.choices(scene):
        picked = workbench.new_learner(scene, learner.key)
        entries += [ModelEntry(picked), ModelEntry(as_formerly_created(picked, workbench.sample_key(scene)))]
    return entries


def _unoffered(page: Page, scene: Scene, given: ModelEntry, entry: ModelEntry) -> list[str]:
    """Describe each change that none of the page's controls can make."""
    content, workbench, learner = page.content, workbench_of(page.scene), entry.learner
    offered = {name.removeprefix("setting:") for name in content.controls if name.startswith("setting:")}
    # The page's own data decides which tools apply, since the student may have changed theirs.
    in_view = InView(replace(page.scene, models=(entry,)))
    offered |= interface_of(workbench.key).editable(
        in_view, content.controls, content.inspector, content.study or {}
    )
    offered |= ALWAYS_OFFERED
    if "settings" in content.controls:
        offered |= set(learner.describe())
    values = learner.model_dump()
    # Changing one setting may reset another. That does not count as the student's change.
    expected = given.learner.model_copy(
        update={name: getattr(learner, name) for name in offered & set(values)}
    )
    readings = [given.learner.model_dump(), workbench.after_change(scene, expected, ()).model_dump()]
    with suppress(ValueError):  # a default may follow an offered setting, as a schedule follows ε
        chosen = {name: values[name] for name in offered & set(values) if values[name] != readings[0][name]}
        readings.append(given.learner.changed(**chosen).model_dump())
    changed = {
        name: described.label
        for name, described in learner.describe().items()
        if all(values[name] != each[name] for each in readings)
    }
    if entry.start not in (None, given.start):
        changed[START] = "the starting weights"
    if content.coding is None and code_of(learner) not in (None, code_of(given.learner)):
        changed["the code"] = "the code"
    changed |= workbench.homework.other_changes(page.scene, scene)
    return [words for name, words in changed.items() if name not in offered]
