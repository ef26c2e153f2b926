"""The part of the data panel for a table: what is predicted, from which inputs, and where the slice is."""

import math
from collections.abc import Callable

from PySide6.QtWidgets import QToolButton, QWidget

from playground.ui.widgets import STRETCH, Choice, column, control, holder, label, named, row, switch
from playground.ui.workspace import Workspace
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.session import PointsSession, change_columns
from playground.workbenches.points.tables import arranging, table_edits
from playground.workbenches.points.tables.columns import Column, encoding_note
from playground.workbenches.points.tables.table import Roles, WholeTable
from playground.workbenches.points.ui.input_list import InputList
from playground.workbenches.points.ui.slice_sliders import SliceSliders

NO_LABEL = -1


class ColumnPanel(QWidget):
    def __init__(self, workspace: Workspace[PointsScene]) -> None:
        super().__init__()
        self._workspace, self._document = workspace, workspace.document
        self._predicted_options: list[tuple[str, int]] = []
        self._caption = label(role="muted")
        self._predicted = Choice(
            "predicted_column", "Label or target", tip="The column to predict"
        ).shrinkable()
        self._predicted.on_choice(self._predict)
        captioned = row(self._caption, self._predicted)
        captioned.setStretch(1, 1)
        self._predicted_row = holder(captioned)
        self._inputs = InputList("input_ticks")
        self._inputs.toggled.connect(self._toggle)
        self._gaps = named(label(role="small", wrap=True), "left_out", "Rows left out")
        self._principal = switch(
            "Principal axes",
            "principal_axes",
            self._turn,
            "Show the two directions in which the standardised inputs spread most",
        )
        self._pen = SliceSliders(workspace, "pen")
        self._sliders = SliceSliders(workspace, "slice")
        self._through = _link(
            "Selected", "slice_at_point", "Take the slice through the selected point", self._hold_at_point
        )
        medians = _link(
            "Medians", "slice_at_medians", "Put the other inputs back at their medians", self._reset
        )
        links = row(medians, STRETCH, self._through, spacing=0)
        self._slice = holder(column(label("Slice at", "muted"), links, self._sliders, spacing=2))
        self._new_points = named(label(role="small", wrap=True), "new_point_values", "What a new point gets")
        every = _link(
            "All", "all_inputs", "Tick every column except ids", lambda: self._set_inputs(every=True)
        )
        shown = _link(
            "Axes", "shown_inputs", "Tick only the columns on the axes", lambda: self._set_inputs(every=False)
        )
        inputs = row(label("Inputs", "muted"), STRETCH, every, shown, spacing=2)
        parts = self._gaps, self._principal, self._pen, self._slice, self._new_points
        self.setLayout(column(self._predicted_row, inputs, self._inputs, *parts, spacing=4))

    def refresh(self, session: PointsSession) -> bool:
        """Whether there is a table to show."""
        scene, table = session.scene, table_edits.offered_table(session.scene)
        self._predicted.setEnabled(session.offers("data"))  # a lesson may offer the inputs alone
        if table is None:
            return False
        roles, classifies = table_edits.roles_of(scene), scene.task == "classification"
        predicted = roles.label if classifies else roles.target
        options = [(each.name, at) for at, each in enumerate(table.columns)]
        if classifies:
            options.insert(0, ("None", NO_LABEL))
        if options != self._predicted_options:
            self._predicted_options = options
            self._predicted.set_options(options)
        self._predicted.show_value(NO_LABEL if predicted is None else predicted)
        self._caption.setText("Label" if classifies else "Target")
        self._predicted_row.setVisible(scene.task != "unsupervised")
        columns = [
            (at, _caption(each), _tip(each)) for at, each in enumerate(table.columns) if at != predicted
        ]
        self._inputs.show_columns(columns, roles.inputs)
        self._show_gaps(table)
        self._principal.setVisible(len(roles.inputs) > 2 or roles.principal)
        self._principal.setChecked(roles.principal)
        self._show_slice(table, roles)
        return True

    def _show_gaps(self, table: WholeTable) -> None:
        reasons = arranging.gaps_in_words(self._document.scene)
        why = "; ".join(reasons[:4]) + ("; …" if len(reasons) > 4 else "")
        self._gaps.setText(
            f"{len(table.left_out):,} left out: {why}." if reasons[1:] else f"Left out: {why}."
        )
        self._gaps.setVisible(bool(reasons))

    def _show_slice(self, table: WholeTable, roles: Roles) -> None:
        hidden, has_pen = (
            () if roles.principal else roles.hidden_inputs,
            self._document.scene.coloured_target is not None,
        )
        self._pen.show_columns(table, (roles.target or 0,) if has_pen else ())
        self._sliders.show_columns(table, hidden)
        self._slice.setVisible(bool(hidden))
        self._through.setEnabled(len(self._workspace.tool_state.selection) == 1)
        unused = len(table.columns) > len({*roles.used, roles.label} - {None})
        given = ["the inputs of its place in this plane"] if roles.principal else []
        if has_pen or hidden:
            given.append("the sliders' values" if len(hidden) + has_pen > 1 else "the slider's value")
        if unused:
            given.append("the median or the commonest value of each unticked column")
        self._new_points.setText(f"A new point gets {', and '.join(given)}.")
        self._new_points.setVisible(bool(given) and self._predicted.isEnabled())

    def _predict(self, chosen: int) -> None:
        if self._document.scene.task == "regression":
            change_columns(
                self._workspace, "Change target", lambda scene: table_edits.set_target(scene, chosen)
            )
        else:
            change_columns(
                self._workspace,
                "Change label",
                lambda s: table_edits.set_label(s, None if chosen == NO_LABEL else chosen),
            )
        self.refresh(self._workspace)

    def _toggle(self, toggled: int) -> None:
        inputs = table_edits.roles_of(self._document.scene).inputs
        wanted = [at for at in inputs if at != toggled] if toggled in inputs else [*inputs, toggled]
        if change_columns(
            self._workspace, "Change inputs", lambda scene: table_edits.set_inputs(scene, wanted)
        ):
            table = self._document.scene.table
            if table is not None and toggled in wanted and (note := encoding_note(table.columns[toggled])):
                self._workspace.say(note)

    def _set_inputs(self, every: bool) -> None:
        table, roles = (
            table_edits.offered_table(self._document.scene),
            table_edits.roles_of(self._document.scene),
        )
        assert table is not None
        usable = table_edits.usable_inputs(table, roles)
        wanted = usable if every else [at for at in (roles.across, roles.up) if at in roles.inputs]
        change_columns(
            self._workspace,
            "Change inputs",
            lambda scene: table_edits.set_inputs(scene, [at for at in wanted if at is not None]),
        )

    def _turn(self, on: bool) -> None:
        change_columns(
            self._workspace, "Change axes", lambda scene: table_edits.show_principal_axes(scene, on)
        )
        self.refresh(self._workspace)

    def _reset(self) -> None:
        self._document.apply(
            "Move the slice", lambda s: table_edits.hold(s, dict.fromkeys(s.roles.inputs, math.nan))
        )

    def _hold_at_point(self) -> None:
        point = int(self._workspace.tool_state.selection[0])
        self._document.apply("Move the slice", lambda scene: table_edits.hold_at_point(scene, point))


def _link(text: str, name: str, tip: str, slot: Callable[[], object]) -> QToolButton:
    made = control(QToolButton(), name, tip, tip, "link")
    made.setText(text)
    made.clicked.connect(lambda: slot())
    return made


def _caption(shown: Column) -> str:
    return f"{shown.name} ({shown.width:,})" if shown.width > 1 else shown.name


def _tip(shown: Column) -> str:
    return shown.objection or encoding_note(shown) or shown.name
