"""Saves the scores, comments and matches that a marker adds to a folder of hand-ins."""

from collections import defaultdict
from functools import partial
from pathlib import Path

from playground.files.atomic import write_atomically
from playground.lessons.mark_sheet import MarkSheet
from playground.lessons.written_scores import SCORES_FILE, scores_path, written_scores_bytes
from playground.ui.files.writer import Save, Writer


class ScoreSaver:
    """It writes only what was changed here, because another marker may be using the same folder."""

    def __init__(self, writer: Writer, sheet: MarkSheet, folder: Path) -> None:
        self._writer, self._sheet, self._folder = writer, sheet, folder
        self._given: dict[str, float | None] = {}
        self._added: defaultdict[str, dict[str, object]] = defaultdict(dict)

    def give(self, key: str, share: float | None) -> None:
        """Give a written answer this share of its marks, or remove its score."""
        self._given[key] = share
        self._sheet.give(key, share)
        self.save()

    def store(self, table: str, key: str, value: object) -> None:
        """Store a value in one of the tables of `WrittenScores`."""
        getattr(self._sheet.scores, table)[key] = self._added[table][key] = value
        self.save()

    def save(self) -> None:
        given, added = dict(self._given), {name: dict(values) for name, values in self._added.items()}
        save = Save(
            "Your scores and comments are not saved.",
            partial(written_scores_bytes, self._folder, given, dict(self._sheet.migrated), **added),
            partial(write_atomically, scores_path(self._folder)),
            name=SCORES_FILE,
            is_precious=lambda: bool(given or added),
        )
        self._writer.keep(("scores", self._folder), save)
