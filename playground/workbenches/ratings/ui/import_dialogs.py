"""The previews of a table of ratings, of test ratings, and of the items' features."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from playground.engine.worker import Report
from playground.files.tables import Table
from playground.ui.files.table_dialog import TableDialog
from playground.ui.workspace import Workspace
from playground.wording import counted
from playground.workbench import model_edits
from playground.workbenches.ratings import edits
from playground.workbenches.ratings.files import feature_input, form, rows, table_input
from playground.workbenches.ratings.files.arrays import read_array_matrix
from playground.workbenches.ratings.files.table_input import Imported
from playground.workbenches.ratings.matrix import Matrix
from playground.workbenches.ratings.scene import RatingsScene
from playground.workbenches.ratings.ui.import_controls import OPTION_TITLES, LayoutControls
from playground.workbenches.ratings.workbench import WORKBENCH

T = TypeVar("T")
Changed = tuple[Matrix, tuple[str, ...]]  # the new matrix, and notes


class _Preview(TableDialog[T]):
    def offer_columns(self, table: Table) -> None:
        """The base class hides these controls for tables whose rows need no number, but ratings need them."""
        for control in (self.decimal, self._missing):
            self.form.setRowVisible(control, True)


class _RatingsPreview(_Preview[T]):
    kind = form.KIND
    asks_for_header = True

    def __init__(
        self,
        workspace: Workspace,
        source: Path | str,
        model: str | None = None,
        settings: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(workspace, source, model, settings)
        self._controls = LayoutControls(self.form, self.convert)
        self.option_titles |= OPTION_TITLES
        self.start(self._controls.rows)
        self.resize(980, 640)

    def opening(self, sheet: str | None, encoding: str | None) -> Callable[[Report], Table]:
        source, read_table = self.source, super().opening(sheet, encoding)
        if isinstance(source, str):
            return read_table
        options = {"sheet": sheet or "", "missing": self._missing.text()}
        return lambda report: read_array_matrix(source, options) or read_table(report)

    def offer_columns(self, table: Table) -> None:
        super().offer_columns(table)
        self._controls.offer(table)

    def reading(self, table: Table) -> Callable[[Report], Imported]:
        header = self.header.currentData()
        choices = self._controls.choices(None if header is None else header == "yes")
        self.highlight(())
        return lambda report: table_input.ratings_in(form.find_layout(table, choices), report)

    def show_columns(self, read: Imported) -> None:
        self.highlight({read.user, read.item, *read.ratings})
        self._controls.show_result(read)


class RatingsDialog(_RatingsPreview[Imported]):
    def conversion(self, table: Table) -> Callable[[Report], Imported]:
        return self.reading(table)

    def describe(self, converted: Imported) -> tuple[str, Iterable[str]]:
        self.show_columns(converted)
        size = self.workspace.workbench.describe(RatingsScene((), converted.matrix))
        return f"{size}. {converted.remark}.", converted.notes

    def load(self, converted: Imported) -> bool:
        def edit(scene: RatingsScene) -> RatingsScene:
            scene = WORKBENCH.with_models_of(scene, RatingsScene((), converted.matrix))
            if self.model is not None:
                scene = model_edits.with_models(scene, [WORKBENCH.new_learner(scene, self.model)])
            return model_edits.set_everywhere(scene, **self.settings)

        return self.workspace.document.replace("Import", edit)


class TestDialog(_RatingsPreview[tuple[Imported, Changed]]):
    joins_recent = False

    def conversion(self, table: Table) -> Callable[[Report], tuple[Imported, Changed]]:
        matrix, read = self.workspace.document.scene.matrix, self.reading(table)

        def work(report: Report) -> tuple[Imported, Changed]:
            test = read(report)
            return test, table_input.with_test(matrix, test)

        return work

    def describe(self, converted: tuple[Imported, Changed]) -> tuple[str, Iterable[str]]:
        test, (matrix, notes) = converted
        self.show_columns(test)
        size = counted(len(matrix.test), "test rating")
        return f"{size}, in place of any that are held out. {test.remark}.", notes

    def load(self, converted: tuple[Imported, Changed]) -> bool:
        _, (matrix, _) = converted
        return self.workspace.document.apply("Open test ratings", lambda s: edits.with_matrix(s, matrix))


class FeaturesDialog(_Preview[Changed]):
    kind = feature_input.KIND
    joins_recent = False

    def __init__(self, workspace: Workspace, source: Path) -> None:
        super().__init__(workspace, source)
        self.start()

    def conversion(self, table: Table) -> Callable[[Report], Changed]:
        matrix = self.workspace.document.scene.matrix
        return lambda _: feature_input.with_features(matrix, table)

    def describe(self, converted: Changed) -> tuple[str, Iterable[str]]:
        matrix, notes = converted
        names = matrix.features.names
        size = f"{counted(len(names), 'feature')} for {counted(len(matrix.items), 'item')}"
        return f"{size}: {rows.listed(list(names))}." if names else f"{size}.", notes

    def load(self, converted: Changed) -> bool:
        return self.workspace.document.apply("Open features", lambda s: edits.with_matrix(s, converted[0]))
