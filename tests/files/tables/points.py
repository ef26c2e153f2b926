"""The points that two columns of a table give, read as the program reads them."""

from types import SimpleNamespace

from playground.workbenches.points.files.table_scene import plane_points


def extract(table, columns, keep_unlabelled=False):
    found = plane_points(table, columns, keep_unlabelled=keep_unlabelled)
    scene, points = found.scene, found.scene.points
    return SimpleNamespace(
        xy=points.xy,
        labels=points.labels,
        test=points.test,
        class_names=scene.class_names[: points.labels.max() + 1],  # a scene adds names until it has two
        axis_names=scene.axis_names if table.has_header else ("", ""),
        skipped=found.skipped,
        reasons=found.reasons,
        notes=found.notes,
    )
