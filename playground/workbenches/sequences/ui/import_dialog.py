"""The preview of a text file or a table, in which the user says which columns to read."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from playground.engine.worker import Report
from playground.files.tables import Table
from playground.limits import UserError
from playground.ui.files.table_dialog import TableDialog
from playground.ui.widgets import Choice
from playground.ui.workspace import Workspace
from playground.workbench import model_edits
from playground.workbenches.sequences import columns, reading
from playground.workbenches.sequences.workbench import WORKBENCH


class TextDialog(TableDialog[reading.Read]):
    kind = reading.KIND
    asks_for_header = True

    def __init__(
        self,
        workspace: Workspace,
        source: Path | str,
        model: str | None = None,
        settings: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(workspace, source, model, settings)
        automatic = ("Automatic", None)
        self._read_as = Choice(
            "import_read_as", "Read as", [automatic, ("Lines", "lines"), ("A table", "table")]
        )
        self._x, self._y = (Choice(f"import_{name}", name).shrinkable(14) for name in ("inputs", "outputs"))
        self._usual: list[int] = []
        self.option_titles |= {"x": "Lines", "y": "Outputs", "read-as": "Read as"}
        self._read_as.on_choice(lambda _: self.read())
        for choice in (self._x, self._y):
            choice.on_choice(lambda _: self.convert())
        self.start(
            [
                ("Read as", self._read_as),
                ("Lines", self._x),
                ("Outputs", self._y),
            ]
        )

    def opening(self, sheet: str | None, encoding: str | None) -> Callable[[Report], Table]:
        given = {"sheet": sheet, "encoding": encoding}
        given |= {"read-as": self._read_as.currentData(), "header": self.header.currentData()}
        choices, paired = (
            {name: value for name, value in given.items() if value},
            reading.needs_pairs(self.named_learner),
        )
        source = self.source
        return lambda report: reading.open_table(source, paired, choices, report)

    def offer_columns(self, table: Table) -> None:
        names = [(name[:60], name) for name in table.names]
        try:
            self._usual = columns.choose(table, reading.needs_pairs(self.named_learner), {})
        except UserError:  # too few columns for pairs, so offer single lines
            self._usual = columns.choose(table, False, {})
        x, *y = self._usual
        self._x.set_options(names, table.names[x])
        self._y.set_options([("None: single lines", None), *names], table.names[y[0]] if y else None)
        for choice in (self._x, self._y):
            self.form.setRowVisible(choice, len(names) > 1)

    def conversion(self, table: Table) -> Callable[[Report], reading.Read]:
        chosen = {
            name: box.currentData() for name, box in (("x", self._x), ("y", self._y)) if box.currentData()
        }
        used = [table.names.index(name) for name in chosen.values()]
        self.highlight(used)
        notes = columns.notes_on(table, used) if used == self._usual else []

        def work(_: Report) -> reading.Read:
            read = reading.examples_in(table, "y" in chosen, chosen)
            return read._replace(notes=(*notes, *read.notes))

        return work

    def describe(self, converted: reading.Read) -> tuple[str, Iterable[str]]:
        examples = converted.examples
        count = WORKBENCH.describe(WORKBENCH.own_scene(examples))
        return f"{count}, with {examples.characters:,} characters in all.", converted.notes

    def load(self, converted: reading.Read) -> bool:
        def edit(scene: Any) -> Any:
            opened = WORKBENCH.with_own_lines(scene, converted.examples, self.named_learner)
            return model_edits.set_everywhere(opened, **self.settings)

        return self.workspace.document.replace("Open", edit)
