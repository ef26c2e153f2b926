"""The commands that edit points."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtGui import QKeySequence

from algorithms.core.arrays import Array
from playground.ui.commands import DELETE_KEYS
from playground.workbenches.points import edits
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.ui.document import NO_ROWS, PointsWorkspace

Key = QKeySequence.StandardKey


def add_edit_commands(workspace: PointsWorkspace) -> None:
    document, commands, options = workspace.document, workspace.commands, workspace.options
    add = partial(commands.add, "Edit")
    add(
        "select_all",
        "Select All",
        lambda: document.select(np.arange(len(document.scene.points))),
        [Key.SelectAll],
    )

    def on_selection(label: str, edit: Callable[[PointsScene, Array], PointsScene]) -> Callable[[], bool]:
        return lambda: document.apply(label, lambda scene: edit(scene, document.selection))

    selected = [
        add("select_none", "Select None", lambda: document.select(NO_ROWS), [Key.Deselect]),
        add("delete", "Delete Selected", on_selection("Delete", edits.remove_points), DELETE_KEYS),
        add("make_test", "Hold Out Selected", on_selection("Hold out", partial(edits.set_test, test=True))),
        add("make_train", "Train on Selected", on_selection("Train on", partial(edits.set_test, test=False))),
    ]

    def chosen_or_all() -> Array:
        return document.selection if len(document.selection) else np.arange(len(document.scene.points))

    def snap(scene: PointsScene) -> PointsScene:
        rows, spacing = chosen_or_all(), workspace.run_manager.viewport.grid_spacing()
        return edits.move_points(scene, rows, edits.snapped(scene.points.xy[rows], spacing))

    commands.separate("Edit")
    rng = workspace.rng
    add(
        "jitter",
        "Jitter",
        lambda: document.apply("Jitter", lambda s: edits.jitter(s, chosen_or_all(), rng)),
        ["J"],
    )
    add(
        "hold_out_fifth",
        "Hold Out 20% at Random",
        lambda: document.apply("Hold out", lambda scene: edits.hold_out_a_fifth(scene, rng)),
    )
    add("snap_points", "Move to the Grid", lambda: document.apply("Move to the grid", snap))
    commands.separate("Edit")

    snapping = add("snap", "Snap to a Grid", partial(options.toggle, "snap"), ["G"], "grid", checked=False)

    def refresh() -> None:
        snapping.setChecked(options["snap"])
        for action in selected:
            action.setEnabled(len(document.selection) > 0)

    options.changed.connect(refresh)
    document.selection_changed.connect(refresh)
    refresh()
