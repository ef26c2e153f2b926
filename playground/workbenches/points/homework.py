"""What homework needs of points: rules for changing them, sealed test points, a sample for each student."""

from dataclasses import replace

import numpy as np

from playground.workbenches.points import sources
from playground.workbenches.points.by_hand.answer import answer_in
from playground.workbenches.points.group_rates import THRESHOLDS, group_column
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.tables import arranging, table_edits

# The ids of changes that are not settings. The controls that can make them name them in their `edits`.
INPUTS, HIDDEN_LABELS = "inputs", "hidden-labels"


def keeps_points(original: PointsScene, scene: PointsScene, may_add: bool) -> bool:
    if original.table is not None or scene.table is not None:
        return keeps_rows(original, scene, may_add)
    given = original.points
    kept = scene.points[: len(given)] if may_add else scene.points
    mine, theirs = (each.updated(slice(None), drawn=False, hidden=False).arrays for each in (kept, given))
    return (
        scene.task == original.task
        and len(scene.class_names) == len(original.class_names)
        and scene.points.test.sum() == given.test.sum()
        and all(map(_alike, mine, theirs))
    )


def keeps_rows(original: PointsScene, scene: PointsScene, may_add: bool) -> bool:
    """Whether a table's rows, their split and what is predicted are the same, whichever inputs are ticked."""
    before, after = table_edits.whole(original), table_edits.whole(scene)
    (given_table, given), (table, rows) = arranging.every_row(before), arranging.every_row(after)
    kept, classifies = rows[: len(given)] if may_add else rows, scene.task == "classification"
    return (
        (scene.task, after.roles.target) == (original.task, before.roles.target)
        and (not classifies or after.roles.label == before.roles.label)
        and (not classifies or after.roles.label is not None or _alike(kept.labels, given.labels))
        and [each.categories for each in table.columns] == [each.categories for each in given_table.columns]
        and rows.test.sum() == given.test.sum()
        and _alike(kept.test, given.test)
        and _alike(kept.cells, given.cells)
    )


def _alike(mine: np.ndarray, theirs: np.ndarray) -> bool:
    """Compare with a tolerance, because another machine may round a sample's last digit differently."""
    if mine.shape != theirs.shape or mine.dtype.kind != "f":
        return np.array_equal(mine, theirs)
    return np.allclose(mine, theirs, rtol=1e-11, atol=1e-13, equal_nan=True)


def other_changes(original: PointsScene, scene: PointsScene) -> dict[str, str]:
    found = {}
    if set(table_edits.roles_of(original).inputs) != set(table_edits.roles_of(scene).inputs):
        found[INPUTS] = "the inputs"
    if (original.positive or scene.positive) and original.positive_class != scene.positive_class:
        found["positive-class"] = "the positive class"
    if scene.groups != original.groups:
        found[THRESHOLDS] = "the groups' thresholds"
        if group_column(scene) != group_column(original):
            found["group-column"] = "the column of the groups"
    hidden = (each.points.hidden[~each.points.test] for each in (original, scene))
    if any(before != now for before, now in zip(*hidden, strict=False)):
        found[HIDDEN_LABELS] = "which labels are hidden"
    if original.attempt is not None and scene.attempt is not None:
        if original.attempt.kind != scene.attempt.kind:
            found["answer-kind"] = "the kind of answer"
        elif (answer := answer_in(scene)) is not None and not answer.follows_the_rule():
            found["answer-rule"] = "θ by anything but an update on a mistake"
    return found


def without_test(scene: PointsScene) -> PointsScene:
    if (table := scene.table) is not None and len(scene.points):
        kept, earlier = ~table.left_out.test, np.append(0, np.cumsum(~scene.points.test))
        at = earlier[np.minimum(table.left_out_at[kept], len(scene.points))]
        scene = replace(scene, table=replace(table, left_out=table.left_out[kept], left_out_at=at))
    return replace(scene, points=scene.points[~scene.points.test]) if scene.points.test.any() else scene


def with_test(scene: PointsScene, original: PointsScene) -> PointsScene:
    if scene.table is not None or original.table is not None:
        scene, (table, rows) = (
            table_edits.whole(without_test(scene)),
            arranging.every_row(table_edits.whole(original)),
        )
        return arranging.with_rows_of(scene, table, rows[rows.test])
    return replace(scene, points=without_test(scene).points + original.points[original.points.test])


def reseeded(scene: PointsScene, seed: int) -> PointsScene:
    """Generate the sample again with this seed, or split the table again.

    A page with hidden labels is not changed, because it depends on which labels are hidden.
    """
    if scene.points.drawn.all() or scene.points.hidden.any():
        return scene
    return sources.change_recipe(scene, scene.recipe._replace(seed=seed))
