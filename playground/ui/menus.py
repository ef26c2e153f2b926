"""The commands of the Edit, View and Compare menus that belong to no panel."""

from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, get_args

import numpy as np
from PySide6.QtGui import QAction, QActionGroup, QKeySequence

from playground.figures.results import shown_losses
from playground.files.preferences import TextSize, ThemeChoice
from playground.render.marks import curve
from playground.render.viewport import panned, zoomed
from playground.scene.scene import Pin
from playground.ui.services import Services
from playground.ui.widgets import plain_caption
from playground.ui.workspace import Workspace
from playground.workbench import model_edits
from playground.workbench.commands import Command

Key = QKeySequence.StandardKey


def add_undo_commands(workspace: Workspace) -> None:
    document, commands = workspace.document, workspace.commands
    add = partial(commands.add, "Edit")
    undo = add("undo", "Undo", document.undo, [Key.Undo])
    redo = add("redo", "Redo", document.redo, [Key.Redo, "Ctrl+Shift+Z", "Ctrl+Y"])
    commands.separate("Edit")

    def refresh() -> None:
        for action, verb, label in (
            (undo, "Undo", document.history.undo_label),
            (redo, "Redo", document.history.redo_label),
        ):
            action.setEnabled(label is not None)
            action.setText(plain_caption(f"{verb} {label or ''}".strip()))

    document.changed.connect(refresh)
    refresh()


def add_declared_commands(workspace: Workspace) -> None:
    """The workbench's own commands, which stay enabled and ticked as their records say."""
    commands, interface = workspace.commands, workspace.interface
    actions: dict[Command[Any], QAction] = {}

    def refresh() -> None:
        for command, action in actions.items():
            action.setEnabled(command.enabled(workspace))
            if command.checked is not None:
                action.setChecked(command.checked(workspace))

    def run(command: Command[Any]) -> None:
        command.run(workspace)
        refresh()  # Qt has toggled the check mark, even if the command changed nothing

    for command in interface.all_commands():
        if command.begins_group:
            commands.separate(command.menu)
        actions[command] = action = commands.add(
            None if command.menu == "File" else command.menu,
            command.key,
            command.title,
            partial(run, command),
            command.shortcuts,
            command.icon,
            command.tip,
            None if command.checked is None else False,
        )
        if command.menu == "File":
            commands.list_below_open(action)
        if command.button_text:
            action.setIconText(command.button_text)
    if (on_play := interface.on_play) is not None:
        commands.actions["play"].triggered.connect(lambda: on_play(workspace))
    workspace.state_changed.connect(refresh)
    refresh()


def add_view_commands(workspace: Workspace) -> None:
    document, commands, options = workspace.document, workspace.commands, workspace.options
    add = partial(commands.add, "View")

    def zoom(factor: float) -> None:
        shown = workspace.run_manager.viewport
        document.set_view(zoomed(shown.view, shown.centre, factor))

    def pan(across: int, up: int) -> None:
        view = workspace.run_manager.viewport.view
        document.set_view(panned(view, (across * view.width / 8, up * view.height / 8)))

    add(
        "fit_view",
        "Fit to the Data",
        lambda: document.set_view(workspace.workbench.drawing.home_view(document.scene)),
        ["F"],
        "fit-to-screen-outline",
    )
    add("zoom_in", "Zoom In", lambda: zoom(0.8), [Key.ZoomIn, "+", "="])
    add("zoom_out", "Zoom Out", lambda: zoom(1.25), [Key.ZoomOut, "-"])
    panning = commands.menus["View"].addMenu("Pan")
    for side, shift in (("Left", (-1, 0)), ("Right", (1, 0)), ("Up", (0, 1)), ("Down", (0, -1))):
        commands.add(panning, f"pan_{side.lower()}", f"Pan {side}", partial(pan, *shift), [f"Ctrl+{side}"])
    equal = add(
        "equal_scales",
        "Equal Scales",
        lambda: document.set_view(document.scene.view, not document.scene.equal_scales),
        checked=True,
    )
    commands.menus["View"].aboutToShow.connect(lambda: equal.setChecked(document.scene.equal_scales))
    axes = workspace.workbench.drawing.axes(document.scene, False)
    for action in (commands.actions["zoom_in"], commands.actions["zoom_out"], equal, *panning.actions()):
        action.setVisible(axes.zooms)
    panning.menuAction().setVisible(axes.zooms)
    commands.actions["fit_view"].setVisible(axes.zooms or not axes.bare)  # a page in pixels always fits
    commands.separate("View")
    switches = {
        key: add(key.replace("-", "_"), text, partial(options.toggle, key), icon=icon, checked=options[key])
        for key, text, icon in (
            ("log-loss", "Curves on a Log Scale", "math-log"),
            ("loss-parts", "Data Loss and Penalty Apart", "call-split"),
        )
    }

    def show_switches() -> None:
        for key, action in switches.items():
            action.setChecked(options[key])

    options.changed.connect(show_switches)


def add_theme_commands(shell: Services) -> None:
    themes, group = shell.commands.menus["View"].addMenu("Theme"), QActionGroup(shell)
    for choice in get_args(ThemeChoice):
        choose, chosen = partial(shell.appearance.choose, choice), choice == shell.appearance.choice
        group.addAction(
            shell.commands.add(themes, f"theme_{choice}", choice.capitalize(), choose, checked=chosen)
        )
    sizes, group = shell.commands.menus["View"].addMenu("Text Size"), QActionGroup(shell)
    for size in get_args(TextSize):
        resize, chosen = partial(shell.appearance.set_text_size, size), size == shell.appearance.text_size
        group.addAction(shell.commands.add(sizes, f"text_size_{size}", f"{size}%", resize, checked=chosen))


def add_compare_commands(workspace: Workspace) -> None:
    document, add = workspace.document, partial(workspace.commands.add, "Compare")

    def add_model() -> None:
        if document.apply("Add model", lambda scene: model_edits.add_model(scene, replace(document.entry))):
            document.activate(len(document.scene.models) - 1)

    def pin() -> None:
        frame = workspace.run_manager.current_frame()
        if frame is None or frame.picture is None:
            workspace.warn("There is no model to pin yet.")
            return
        learner = document.learner
        losses = (
            shown_losses(frame.curves.rows, learner)[frame.curves.rows[:, 0] <= frame.number, :2]
            if learner.iterative
            else np.zeros((0, 2))
        )
        if curves := frame.picture.readings.curves:
            losses = curve(curves[0].xs, curves[0].values)
        made = Pin(model_edits.pin_label(learner, frame.number), frame.picture.outline, losses.reshape(-1, 2))
        document.apply("Pin", lambda scene: model_edits.add_pin(scene, made))

    add("add_model", "Add a Model Beside This One", add_model, ["Ctrl+D"])
    add(
        "all_families",
        "Line Up All Families",
        lambda: document.apply("Line up all families", model_edits.all_families, restart=True),
    )
    race = add(
        "optimiser_race",
        "Race the Optimisers",
        lambda: document.apply(
            "Race the optimisers", lambda s: model_edits.optimiser_race(s, document.active), restart=True
        ),
    )
    kinds = chain([type(document.learner)], workspace.workbench.learners.values())  # imported one by one
    race.setVisible(any("optimizer" in each.model_fields for each in kinds))
    alone = add(
        "only_this_model",
        "Keep Only This Model",
        lambda: document.apply("Keep one model", lambda s: replace(s, models=(document.entry,))),
    )
    workspace.commands.separate("Compare")
    add("pin", "Pin This Result", pin, ["K"], "pin-outline", "Keep a faint copy of this curve and boundary")
    unpin = add(
        "unpin",
        "Remove the Pins",
        lambda: document.apply("Remove pins", lambda s: replace(s, pins=())),
        ["Shift+K"],
    )

    def refresh() -> None:
        alone.setEnabled(len(document.scene.models) > 1)
        unpin.setEnabled(bool(document.scene.pins))

    document.changed.connect(refresh)
    refresh()
