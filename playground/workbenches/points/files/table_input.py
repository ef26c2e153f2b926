"""Make a scene from a table that is named on the command line."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from algorithms.core.tabular import TabularLearner
from playground.files import tables
from playground.files.tables import quoted, traits
from playground.files.tables.cells import is_word, loosely, name_in
from playground.files.tables.packed import JOINT, PackedRows
from playground.limits import UserError
from playground.scene.scene import ModelEntry
from playground.wording import first_few
from playground.workbench import model_edits
from playground.workbench.importing import FileChoices, Loaded, of_test_file
from playground.workbenches.points import edits
from playground.workbenches.points.files import choice_notes, choosing, guessing
from playground.workbenches.points.files.choosing import Chosen
from playground.workbenches.points.files.default_columns import Columns
from playground.workbenches.points.files.table_scene import (
    places_by_name,
    plane_points,
    scene_of,
    with_table_rows,
)
from playground.workbenches.points.scene import PointsScene


class _Layout(NamedTuple):
    """Where the training table has its values, so that the test table can be read alike."""

    names: tuple[str, ...]
    has_header: bool
    chosen: Chosen


def read_without_preview(path: Path, learner: TabularLearner | None) -> PointsScene | None:
    """Load a table directly.

    Return None if the user has a choice to make or a note to read in the preview.
    """
    table = tables.read_table(path)
    try:
        task = guessing.likely_task(table) if learner is None else learner.task
        chosen = choosing.choose(table, task, {})
        has_unlikely_label = learner is None and task == "regression" and guessing.has_label(table)
        if has_unlikely_label or chosen.label != guessing.guess(table, task).label:
            return None
        empty = PointsScene.empty(task) if learner is None else PointsScene((ModelEntry(learner),))
        found = scene_of(empty, table, chosen, keep_unlabelled=True, for_window=True)
    except UserError:  # choosing another column or decimal mark may help
        return None
    if found.notes or table.mixed or any(traits.is_unnamed_id(table, at) for at in table.numeric):
        return None
    return model_edits.set_everywhere(found.scene, standardize=True)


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
    notes = (*choice_notes.for_fit(table, learner.task, choices, chosen), *found.gap_notes, *found.notes)
    return Loaded(found.scene, found.skipped, (_in_words(layout, choices), *found.reasons), notes, layout)


def with_test_table(found: Loaded[PointsScene], path: Path, choices: FileChoices) -> Loaded[PointsScene]:
    """Use the rows of another file as the test points, in place of any that the scene has."""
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
        if len(places) < (3 if scene.task == "classification" else 2):
            raise UserError("The scene has two inputs, and the table has only one.")
        label = places[2] if places[2:] else None
        table, notes = _with_known_classes(table, label, scene.class_names)
        added = plane_points(table, Columns(places[0], places[1], label))
        points = replace(added.scene.points, test=np.ones(len(added.scene.points), bool))
        added = added._replace(scene=edits.add_points_of(scene, replace(added.scene, points=points)))
    else:
        needing_labels = replace(scene.table, roles=scene.table.roles._replace(keeps_unlabelled=False))
        scene = (
            scene if layout is None or scene.roles.keeps_unlabelled else replace(scene, table=needing_labels)
        )
        columns = _matching(table, layout) if layout else places_by_name(scene, table)
        label = None if scene.roles.label is None else columns[scene.roles.label]
        table, notes = _with_known_classes(table, label, scene.class_names)
        added = with_table_rows(scene, table, columns, True)
    if scene.task == "classification":
        notes += _new_classes(added.scene)
    return found._replace(
        scene=added.scene,
        remarks=(*found.remarks, *(f"in the test file, {reason}" for reason in added.reasons)),
        notes=(*found.notes, *of_test_file([*notes, *added.gap_notes, *added.notes])),
    )


def _with_known_classes(
    table: tables.Table, label: int | None, known: Sequence[str]
) -> tuple[tables.Table, list[str]]:
    """Respell the classes that differ from just one known class only in case or by a final full stop."""
    if label is None:
        return table, []
    cells, spellings = table.cells(label), {}
    alike = Counter(map(loosely, known))
    unique = {loosely(name): name for name in known if alike[loosely(name)] == 1}
    for cell in dict.fromkeys(cells):
        if is_word(cell) and name_in(cell) not in known and loosely(name_in(cell)) in unique:
            spellings[cell] = unique[loosely(name_in(cell))]
    if not spellings:
        return table, []
    rows = [row.split(JOINT) for row in table.packed]
    for row in rows:
        row[label] = spellings.get(row[label], row[label])
    listed = first_few([f"{quoted(cell)} as {quoted(name)}" for cell, name in spellings.items()], 6)
    note = (
        f"Classes that differ from the training data's only in case or by a full stop were matched: {listed}."
    )
    return replace(table, packed=PackedRows.of(map(JOINT.join, rows))), [note]


def _new_classes(scene: PointsScene) -> list[str]:
    """A note on the test classes that no training point has. If all of them are new, the file is refused."""
    points = scene.points
    trained, tested = (set(points.labels[rows].tolist()) - {-1} for rows in (~points.test, points.test))
    if not tested:
        raise UserError("None of its rows has a label.")
    if not trained or tested <= trained:
        return []
    new, known = (
        first_few([scene.class_names[at] for at in sorted(labels)], 6, quoted)
        for labels in (tested - trained, trained)
    )
    if trained.isdisjoint(tested):
        raise UserError(
            f"None of its classes ({new}) is in the training data, which has {known}. "
            "Spell them alike in both files, or choose another column (--label)."
        )
    return [f"No training point is of the class {new}, so those rows all count as mistakes."]


def _choose(table: tables.Table, choices: FileChoices, learner: TabularLearner) -> Chosen:
    try:
        chosen = choosing.choose(table, learner.task, choices)
    except UserError as error:
        if learner.task != "regression" or "y" in choices:
            raise
        # The target that the user has in mind may have been read as text.
        raise UserError(" ".join([str(error), *choice_notes.mixed_columns(table)])) from None
    if learner.task == "classification" and chosen.label is None:
        raise UserError(
            "No column looks like class labels. Name one with --label, or use a regression model."
        )
    return chosen


def _in_words(layout: _Layout, choices: FileChoices) -> str:
    names, _, (inputs, label, target) = layout
    roles = dict(zip("xy", (names[at] for at in inputs), strict=False))
    if "inputs" in choices:
        roles = {"inputs": " + ".join(names[at] for at in inputs[:8])}
        if len(inputs) > 8:
            roles["inputs"] += f" + {len(inputs) - 8:,} more"
    roles |= {role: names[at] for role, at in (("y", target), ("label", label)) if at is not None}
    return ", ".join(f"{role} = {name}" for role, name in roles.items())


def _matching(table: tables.Table, layout: _Layout) -> list[int]:
    """Where the test table has the chosen columns.

    They are found by name, or by position if a table has no header or the two share none of those names.
    """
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
