"""The chosen user, item and rating, where they can be typed; and what is held out."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QLayout, QToolButton

from algorithms.recommenders.data import Side
from playground.files.tables import quoted
from playground.limits import UserError
from playground.ui.panels.data_panel import DataPanel, SceneField, held_out_setting
from playground.ui.panels.number_field import TextField, field_text, parse_number
from playground.ui.panels.seed_row import SeedRow
from playground.ui.widgets import action_button, column, control, label, row, switch
from playground.ui.workspace import Workspace
from playground.workbenches.ratings import edits
from playground.workbenches.ratings.pictures.cells import PLANTED
from playground.workbenches.ratings.scene import RatingsScene
from playground.workbenches.ratings.ui.tools import RatingsDocument, go_to

SHARE = held_out_setting("Holds out this share of all the ratings, at random.")
SIDES: tuple[Side, ...] = ("user", "item")


def _test_percent(scene: RatingsScene) -> int:
    return round(100 * len(scene.matrix.test) / max(len(scene.matrix.train) + len(scene.matrix.test), 1))


def _seed(scene: RatingsScene) -> int | None:
    return None if scene.recipe is None else scene.recipe.seed


class RatingsPanel(DataPanel):
    def __init__(self, workspace: Workspace[RatingsDocument]) -> None:
        super().__init__(workspace)
        self._workspace, self._ratings, actions = workspace, workspace.document, workspace.commands.actions
        self._names = {
            side: TextField(f"{side}_name", f"The {side}'s name", partial(self._rename, side), workspace.warn)
            for side in SIDES
        }
        self._rating = TextField("rating", "The chosen rating", self._rate, workspace.warn)
        self._rating.setPlaceholderText("none")
        self._held = switch(
            "Held out",
            "held_out",
            lambda _: self._ratings.toggle_held_out(),
            "Test on it, and do not train on it",
        )
        finder = TextField("find_name", "Find a user or an item", self._find, workspace.warn)
        finder.setPlaceholderText("Find a name")
        self._reveal = switch(
            "Reveal the tastes",
            "reveal_tastes",
            lambda _: workspace.options.toggle(PLANTED),
            "Show the tastes that the sample was made from",
        )
        parts = column(
            *map(self._name_rows, SIDES),
            label("RATING", "heading"),
            row(self._rating, self._held),
            finder,
            SceneField(
                workspace,
                "test_share",
                SHARE,
                _test_percent,
                lambda s, share: edits.hold_out_share(s, share / 100),
            ),
            SeedRow(workspace, _seed, edits.resample, workspace.document.replace),
            action_button(actions["load_features"], True),
            action_button(actions["load_test"], True),
            self._reveal,
            spacing=7,
        )
        self.content.insertLayout(1, parts)
        self._ratings.changed.connect(self._show_chosen)
        workspace.options.changed.connect(self._show_chosen)
        self._show_chosen()

    def _name_rows(self, side: Side) -> QLayout:
        remove = control(
            QToolButton(),
            f"remove_{side}",
            f"Remove the {side}",
            f"Remove this {side} and its ratings",
            "command",
        )
        self._workspace.appearance.set_icon(remove, "close")
        remove.clicked.connect(lambda: self._remove(side))
        add = action_button(self._workspace.commands.actions[f"add_{side}"])
        return column(
            row(label(side.upper(), "heading"), None, add, remove, spacing=0), self._names[side], spacing=1
        )

    def _remove(self, side: Side) -> None:
        if (at := self._ratings.scene.chosen_of(side)) is not None:
            self._ratings.apply(f"Remove {side}", lambda scene: edits.remove(scene, side, at))

    def _rename(self, side: Side, name: str) -> bool:
        at = self._ratings.scene.chosen_of(side)
        return at is not None and self._ratings.apply(
            f"Rename {side}", lambda scene: edits.rename(scene, side, at, name)
        )

    def _rate(self, text: str) -> bool:
        return (
            self._ratings.rate(parse_number(text))
            if text.strip()
            else self._ratings.on_cell("Clear rating", edits.clear)
        )

    def _find(self, text: str) -> bool:
        """A whole name comes before a part of one."""
        wanted, matrix = text.strip().casefold(), self._ratings.scene.matrix
        for matches in (str.__eq__, str.__contains__):
            for side in SIDES:
                for at, name in enumerate(matrix.names(side)):
                    if matches(name.casefold(), wanted):
                        go_to(self._workspace, **{side: at})
                        return True
        raise UserError(f"No user or item has {quoted(text)} in its name.")

    def _show_chosen(self) -> None:
        scene = self._ratings.scene
        for side, field in self._names.items():
            at = scene.chosen_of(side)
            field.show_text("" if at is None else scene.matrix.names(side)[at])
            field.setEnabled(at is not None)
        rating, is_held = scene.matrix.at(*scene.cell or (0, 0))
        self._rating.show_text("" if np.isnan(rating) else field_text(float(rating)))
        self._rating.setEnabled(scene.cell is not None)
        self._held.setEnabled(not np.isnan(rating))
        self._held.setChecked(bool(is_held))
        self._reveal.setChecked(self._workspace.options[PLANTED])
        self._reveal.setEnabled(scene.truth is not None)
