"""From a table named on the command line to a scene."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from algorithms.core.tabular import TabularLearner
from playground.files import tables
from playground.limits import UserError
from playground.scene import model_edits
from playground.scene.scene import ModelEntry
from playground.workbench import FileChoices, Loaded, of_test_file
from playground.workbenches.points import edits
from playground.workbenches.points.files import choosing, guessing
from playground.workbenches.points.files.choosing import Chosen
from playground.workbenches.points.files.table_scene import (
    Imported,
    places_by_name,
    scene_of,
    with_table_rows,
)
from playground.workbenches.points.scene import PointsScene


class _Layout(NamedTuple):
    """Where the training table has its values, so that the test table can be read alike."""

    names: tuple[str, ...]
    has_header: bool
    chosen: Chosen


def read_for_window(path: Path, learner: TabularLearner | None) -> PointsScene | None:
    """None if the user has to settle its columns or numbers in the preview."""
    table = tables.read_table(path)
    try:
        task = guessing.likely_task(table) if learner is None else learner.task
        chosen = choosing.choose(table, task, {})
        has_unlikely_label = learner is None and task == "regression" and guessing.has_label(table)
        if has_unlikely_label or chosen.label != guessing.guess(table, task).label:
            return None
        empty = PointsScene.empty(task) if learner is None else PointsScene((ModelEntry(learner),))
        scene = scene_of(empty, table, chosen, keep_unlabelled=True, for_window=True).scene
    except UserError:  # another column or decimal mark may mend it
        return None
    return model_edits.set_everywhere(scene, standardize=True)


def read_training_table(path: Path, learner: TabularLearner, choices: FileChoices) -> Loaded[PointsScene]:
    table = tables.read_as_chosen(path, choices)
    chosen = _choose(table, choices, learner)
    found = scene_of(
        PointsScene((ModelEntry(learner),)),
        table,
        chosen,
        keep_unlabelled=learner.uses_unlabelled or learner.task == "unsupervised",
        for_window=False,
        two_numbers="inputs" not in choices,
    )
    layout = _Layout(table.names, table.has_header, chosen)
    return Loaded(
        found.scene, found.skipped, (_in_words(layout, choices), *found.reasons), found.notes, layout
    )


def with_test_table(found: Loaded[PointsScene], path: Path, choices: FileChoices) -> Loaded[PointsScene]:
    """Its rows take the place of the scene's own test points."""
    scene, layout = found.scene, found.layout
    if scene.task == "unsupervised":
        raise UserError("--test needs a model that predicts, and this one is unsupervised.")
    table = tables.read_as_chosen(path, choices)
    scene = replace(scene, points=scene.points[~scene.points.test])
    if scene.table is None:
        places = (
            _choose(table, choices, scene.models[0].learner).used
            if layout is None
            else _matching(table, layout)
        )
        added = _with_plain_rows(scene, table, places)
    else:
        needing_labels = replace(scene.table, roles=scene.table.roles._replace(keeps_unlabelled=False))
        scene = (
            scene if layout is None or scene.roles.keeps_unlabelled else replace(scene, table=needing_labels)
        )
        added = with_table_rows(
            scene, table, _matching(table, layout) if layout else places_by_name(scene, table), True
        )
    if scene.task == "classification":
        points = added.scene.points
        trained, tested = (set(points.labels[rows].tolist()) - {-1} for rows in (~points.test, points.test))
        if not tested:
            raise UserError("None of its rows has a label.")
        if trained and trained.isdisjoint(tested):
            name = added.scene.class_names[min(tested)]
            raise UserError(f"None of its classes, such as {name!r}, is in the training data.")
    return found._replace(
        scene=added.scene,
        remarks=(*found.remarks, *(f"in the test file, {reason}" for reason in added.reasons)),
        notes=(*found.notes, *of_test_file(added.notes)),
    )


def _with_plain_rows(scene: PointsScene, table: tables.Table, places: list[int]) -> Imported:
    if len(places) < 2 + (scene.task == "classification"):
        raise UserError("The scene has two inputs, and the table has only one.")
    rows = tables.extract(table, tables.Columns(places[0], places[1], places[2] if places[2:] else None))
    scene = edits.add_rows(scene, rows.xy, rows.labels, rows.class_names, np.ones(len(rows.xy), bool))
    return Imported(scene, rows.skipped, rows.reasons, rows.notes)


def _choose(table: tables.Table, choices: FileChoices, learner: TabularLearner) -> Chosen:
    chosen = choosing.choose(table, learner.task, choices)
    if learner.task == "classification" and chosen.label is None:
        raise UserError(
            "No column looks like class labels. Name one with --label, or use a regression model."
        )
    return chosen


def _in_words(layout: _Layout, choices: FileChoices) -> str:
    names, _, (inputs, label, target, _) = layout
    roles = dict(zip("xy", (names[at] for at in inputs), strict=False))
    if "inputs" in choices:
        roles = {
            "inputs": " + ".join(names[at] for at in inputs[:8])
            + f" + {len(inputs) - 8:,} more" * (len(inputs) > 8)
        }
    roles |= {role: names[at] for role, at in (("y", target), ("label", label)) if at is not None}
    return ", ".join(f"{role} = {name}" for role, name in roles.items())


def _matching(table: tables.Table, layout: _Layout) -> list[int]:
    """By name; by position if a table has no header, or the two share none of those names."""
    positions = layout.chosen.used
    names, available = [layout.names[at].casefold() for at in positions], [n.casefold() for n in table.names]
    if layout.has_header and table.has_header and set(names) & set(available):
        for at, name in zip(positions, names, strict=True):
            if name not in available:
                raise UserError(f"There is no column {layout.names[at]!r}.")
        return [available.index(name) for name in names]
    if len(table.names) != len(layout.names):
        raise UserError(f"It has {len(table.names)} columns, and the training file has {len(layout.names)}.")
    return positions
