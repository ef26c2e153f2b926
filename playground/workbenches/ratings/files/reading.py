"""The files of ratings, of test ratings and of features, as `fit` reads them."""

from pathlib import Path
from typing import NamedTuple

from playground.files import tables
from playground.files.tables import Table
from playground.limits import UserError
from playground.workbench.importing import FileChoices, Loaded, ReportProgress
from playground.workbenches.ratings import edits
from playground.workbenches.ratings.files import feature_input, form, table_input
from playground.workbenches.ratings.files.arrays import read_array_matrix
from playground.workbenches.ratings.files.choices import Choices, Form
from playground.workbenches.ratings.files.rows import top_row, without_remarks
from playground.workbenches.ratings.scene import RatingsScene


class TrainingFile(NamedTuple):
    """What is needed to read a test file in the same way."""

    form: Form
    heading: list[str]  # its first row


def read_file(path: Path, options: FileChoices, progress: ReportProgress) -> Loaded[RatingsScene]:
    """The scene has no model yet."""
    choices = Choices.from_options(options)
    table = without_remarks(_read_table(path, options, progress))
    heading = top_row(table)
    read = table_input.ratings_in(form.layout_of(table, choices))
    del table  # the features need the memory
    matrix, notes = read.matrix, read.notes
    if "features" in options:
        shared = {name: options[name] for name in ("encoding", "decimal") if name in options}
        try:
            table = tables.read_as_chosen(Path(options["features"]), shared, feature_input.KIND)
            matrix, further = feature_input.with_features(matrix, table)
        except UserError as error:
            raise UserError(f"In the table of features: {error}") from None
        notes += further
    training = TrainingFile(read.form, heading)
    return Loaded(RatingsScene((), matrix), read.skipped, (read.remark,), notes, training)


def read_test_file(loaded: Loaded[RatingsScene], path: Path, options: FileChoices) -> Loaded[RatingsScene]:
    choices, table = Choices.from_options(options), _read_table(path, options, None)
    if loaded.layout is None:  # the training ratings are a scene or a sample
        layout = form.find_layout(table, choices)
    else:
        layout = form.find_test_layout(table, choices, *loaded.layout)
    matrix, notes = table_input.with_test(loaded.scene.matrix, table_input.ratings_in(layout))
    return loaded._replace(scene=edits.with_matrix(loaded.scene, matrix), notes=loaded.notes + notes)


def _read_table(path: Path, options: FileChoices, progress: ReportProgress | None) -> Table:
    return read_array_matrix(path, options) or tables.read_as_chosen(path, options, form.KIND, progress)
