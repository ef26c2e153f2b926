"""The previews of a table of ratings, of test ratings, and of the items' features."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from playground.engine.worker import Report
from playground.files.tables import Table
from playground.pictures.wording import counted
from playground.scene import model_edits
from playground.ui.files.table_dialog import TableDialog
from playground.ui.widgets import Choice
from playground.ui.workspace import Workspace
from playground.workbenches.ratings import edits
from playground.workbenches.ratings.files import feature_input, form, rows, table_input
from playground.workbenches.ratings.files.table_input import Imported
from playground.workbenches.ratings.matrix import Matrix
from playground.workbenches.ratings.scene import RatingsScene
from playground.workbenches.ratings.workbench import WORKBENCH

T = TypeVar("T")
Changed = tuple[Matrix, tuple[str, ...]]  # with notes
FORMS = (("Automatic", None), ("Rows: user, item, rating", "rows"), ("Matrix: a row for each user", "matrix"))


class _Preview(TableDialog[T]):
    def offer_columns(self, table: Table) -> None:
        """A row needs no number here, but how numbers and gaps are written still matters."""
        for control in (self._decimal, self._missing):
            self.form.setRowVisible(control, True)


class _FormDialog(_Preview[T]):
    kind = form.KIND

    def __init__(self, workspace: Workspace, source: Path | str) -> None:
        super().__init__(workspace, source)
        self._form = Choice("import_form", "Form", FORMS, "How the table holds its ratings")
        self._form.on_choice(lambda _: self.convert())
        self.start([("Form", self._form)])

    def reading(self, table: Table) -> Callable[[Report], Imported]:
        chosen = self._form.currentData()
        return lambda report: table_input.ratings_in(form.find_layout(table, chosen), report)


class RatingsDialog(_FormDialog[Imported]):
    def __init__(
        self,
        workspace: Workspace,
        source: Path | str,
        model: str | None = None,
        settings: Mapping[str, str] | None = None,
    ) -> None:
        self._model, self._settings = model, dict(settings or {})
        super().__init__(workspace, source)

    def conversion(self, table: Table) -> Callable[[Report], Imported]:
        return self.reading(table)

    def describe(self, converted: Imported) -> tuple[str, Iterable[str]]:
        self.highlight(converted.columns)
        size = self.workspace.workbench.describe(RatingsScene((), converted.matrix))
        skipped = [f"Left out for a gap: {counted(converted.skipped, 'row')}."] * bool(converted.skipped)
        return f"{size}. {converted.remark}.", (*skipped, *converted.notes)

    def load(self, converted: Imported) -> bool:
        def edit(scene: RatingsScene) -> RatingsScene:
            scene = WORKBENCH.with_models_of(scene, RatingsScene((), converted.matrix))
            if self._model is not None:
                scene = model_edits.with_models(scene, [WORKBENCH.new_learner(scene, self._model)])
            return model_edits.set_everywhere(scene, **self._settings)

        return self.workspace.document.replace("Import", edit)


class TestDialog(_FormDialog[Changed]):
    joins_recent = False

    def conversion(self, table: Table) -> Callable[[Report], Changed]:
        matrix, read = self.workspace.document.scene.matrix, self.reading(table)
        return lambda report: table_input.with_test(matrix, read(report))

    def describe(self, converted: Changed) -> tuple[str, Iterable[str]]:
        return (
            f"{counted(len(converted[0].test), 'test rating')}, in place of any that are held out.",
            converted[1],
        )

    def load(self, converted: Changed) -> bool:
        return self.workspace.document.apply(
            "Open test ratings", lambda s: edits.with_matrix(s, converted[0])
        )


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
        names = converted[0].features.names
        listed = f": {rows.listed(list(names))}" * bool(names)
        return (
            f"{counted(len(names), 'feature')} for {counted(len(converted[0].items), 'item')}{listed}.",
            converted[1],
        )

    def load(self, converted: Changed) -> bool:
        return self.workspace.document.apply("Open features", lambda s: edits.with_matrix(s, converted[0]))
