"""Reading users' own data into a scene. A workbench that has an `Importer` can do that."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Generic, NamedTuple

from playground.scene.scene import S

FileChoices = Mapping[str, str]  # the file options that were given, by name
ReportProgress = Callable[[float], None]  # it is told the share that is done, and may raise to cancel


class FileOption(NamedTuple):
    """An option of `fit` that says how FILE is read. Workbenches that declare the same name share it."""

    name: str
    metavar: str | None  # None for a switch, which takes no value and is "yes" when it is given
    help: str
    choices: tuple[str, ...] | None = None


TABLE_OPTIONS = (
    FileOption("sheet", "NAME", "a workbook's sheet"),
    FileOption("encoding", "NAME", "such as utf-8 or cp1252"),
    FileOption("decimal", "MARK", '"." or ","', (".", ",")),
    FileOption("missing", "A,B", 'further values that mean "missing"'),
)
TRANSPOSE = FileOption(
    "transpose", None, "a ratings matrix has a row for each item; pictures are stored column by column"
)
HEADER_OPTION = FileOption("header", "yes|no", "whether a table's first row names its columns", ("yes", "no"))


class Loaded(NamedTuple, Generic[S]):
    scene: S
    skipped: int = 0  # rows that were left out
    remarks: tuple[str, ...] = ()  # how the file was read
    notes: tuple[str, ...] = ()  # sentences that the user should read
    layout: Any = None  # what is needed in order to read a test file alike


def of_test_file(notes: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"In the test file: {note}" for note in notes)


class Importer(Generic[S]):
    suffixes: tuple[str, ...] = ()
    options: tuple[FileOption, ...] = ()
    preview: str  # the full name of the `ImportPreview` subclass with which the window opens a file
    reads_pasted_text = False  # whether that dialog also takes text in place of a file

    def reads(self, path: Path) -> bool:
        return path.suffix.lower() in self.suffixes

    def read_file(
        self, path: Path, learner: Any, choices: FileChoices, progress: ReportProgress
    ) -> Loaded[S]:
        """`learner` is None if the user has not chosen one."""
        raise NotImplementedError

    def read_test_file(self, loaded: Loaded[S], path: Path, choices: FileChoices) -> Loaded[S]:
        """The same scene, with the file's contents in place of its test data."""
        raise NotImplementedError

    def read_without_preview(self, path: Path, learner: Any) -> S | None:
        """For a file that is named at the launch: its scene, or None if the user should see a preview."""
        return None
