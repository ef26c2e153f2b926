"""A state machine's settings: one table for f and g, and the start."""

from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTableWidget, QTableWidgetItem

from algorithms.sequences.machine import Machine, StateMachine, missing_transition
from playground.render.qt.style import qcolour, qfont
from playground.ui.panels.editors import Editor
from playground.ui.widgets import Choice, column, label, named, plain_tip, row
from playground.workbench import model_edits
from playground.workbenches.sequences import machine_edits
from playground.workbenches.sequences.pictures.paper import shown
from playground.workbenches.sequences.scene import SequenceScene

MISSING, NEW = "?", "+"
MOST_ROWS_IN_VIEW = 9


def machine_of(learner: Any) -> Machine:
    """The learner's machine. If its tables are not valid, a machine with one state, so it can be edited."""
    try:
        return (
            learner.machine()
            if isinstance(learner, StateMachine)
            else Machine({}, {"a": "0"}, "a", "characters")
        )
    except ValueError:
        return Machine({}, {"a": "0"}, "a", learner.symbols)


class MachineTable(Editor):
    """A row for each state: its name, the next state for each symbol, and its output."""

    wide, labelled = True, False

    def build(self) -> None:
        self._table = named(QTableWidget(), self.key, "The tables f and g")
        self._table.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self._table.setEditTriggers(
            QTableWidget.EditTrigger.AllEditTriggers & ~QTableWidget.EditTrigger.CurrentChanged
        )
        self._table.setTabKeyNavigation(False)
        self._table.verticalHeader().hide()
        self._table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self._table.itemChanged.connect(self._edited)
        self._shown: object = None
        self._symbols: list[str] = []
        hint = "Type in a cell. A new name adds a state, and erasing a state's name removes it."
        self.setLayout(column(self._table, label(hint, "small", wrap=True), spacing=4))
        self.workspace.document.changed.connect(self.refresh)

    def refresh(self) -> None:
        document, theme, table = self.workspace.document, self.workspace.appearance.theme, self._table
        machine = machine_of(document.learner)
        symbols = machine_edits.alphabet(document.scene, machine)
        if self._shown == (shown_now := (machine.f, list(machine.g.items()), symbols, theme)):
            return
        self._shown, self._symbols = shown_now, symbols
        rows: list[list[str | None]] = [
            [s, *(machine.f.get((s, x)) for x in symbols), y] for s, y in machine.g.items()
        ]
        blank: list[str | None] = [NEW, *[""] * (len(symbols) + 1)]
        blocked = table.blockSignals(True)
        table.setColumnCount(len(symbols) + 2)
        table.setRowCount(len(rows) + 1)
        table.setHorizontalHeaderLabels(
            ["s", *(f"f(s, {shown(x)})" if len(symbols) < 4 else shown(x) for x in symbols), "g(s)"]
        )
        table.horizontalHeader().setMinimumSectionSize(theme.px(34))
        table.verticalHeader().setMinimumSectionSize(theme.px(18))
        table.verticalHeader().setDefaultSectionSize(theme.px(22))
        for line, texts in enumerate([*rows, blank]):
            for place, text in enumerate(texts):
                item = QTableWidgetItem(MISSING if text is None else text)
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                if text is None:
                    item.setBackground(qcolour(theme, "warning", 0.25))
                    item.setToolTip(plain_tip(missing_transition(str(texts[0]), symbols[place - 1])))
                elif line == len(rows):
                    item.setForeground(qcolour(theme, "accent"))
                    item.setFlags(Qt.ItemFlag.NoItemFlags if place else item.flags())
                elif not place:
                    item.setFont(qfont(theme, bold=True))
                table.setItem(line, place, item)
        table.blockSignals(blocked)
        bar = theme.px(12) if len(symbols) > 4 else 0
        in_view = min(len(rows) + 1, MOST_ROWS_IN_VIEW) * theme.px(22)
        table.setFixedHeight(table.horizontalHeader().sizeHint().height() + in_view + bar + 4)

    def _edited(self, item: QTableWidgetItem) -> None:
        """Commit later, since committing now would replace the item while Qt is still using it."""
        line, place, text = item.row(), item.column(), item.text().strip()
        QTimer.singleShot(0, self, lambda: self._commit(line, place, text))

    def _commit(self, line: int, place: int, text: str) -> None:
        document, symbols = self.workspace.document, self._symbols
        index, machine = document.active, machine_of(document.learner)
        state = [*machine.g, ""][min(line, len(machine.g))]

        def edit(scene: SequenceScene) -> SequenceScene:
            if not place or not state:
                values = machine_edits.rename(machine, state, text if state else text.removeprefix(NEW))
            elif place > len(symbols):
                values = machine_edits.set_output(machine, state, text)
            else:
                values = machine_edits.set_transition(machine, state, symbols[place - 1], text.strip(MISSING))
            return model_edits.change_settings(scene, index, **values)

        document.apply("Edit the machine", edit)
        self._shown = None
        self.refresh()


class InTheTable(Editor):
    """An empty editor for g, which is edited in the last column of the table for f."""

    wide, labelled = True, False

    def build(self) -> None:
        self.setFixedHeight(0)

    def refresh(self) -> None:
        pass


class StartChoice(Editor):
    def build(self) -> None:
        self._choice = Choice(self.key, self.setting.label).shrinkable()
        self._choice.on_choice(self.commit)
        self.setLayout(row(self._choice))

    def refresh(self) -> None:
        machine = machine_of(self.workspace.document.learner)
        self._choice.set_options(((state, state) for state in machine.g), machine.start)
