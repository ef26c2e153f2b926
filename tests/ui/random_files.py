"""The disk of the random user: files to import, answers to file dialogs, and writes that fail."""

import errno
import os
from collections import Counter
from contextlib import contextmanager
from unittest.mock import patch

import numpy as np
from PIL import Image
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog

from playground.files import atomic
from tests.lessons.test_gradebook import CANVAS, MOODLE, canvas_row


def write_data_files(folder):
    """By workbench."""
    rng = np.random.default_rng(0)

    def table(name, header, rows):
        (folder / name).write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]), "utf-8")
        return folder / name

    rows = [
        (*rng.normal(size=3).round(2), "uvw"[at % 3], f"2020-01-{at % 28 + 1:02}", "ab"[at % 2])
        for at in range(40)
    ]
    (folder / "words.txt").write_text("ab\nabb\n<b>&\n猫の手\n\nbaab\n" * 3, "utf-8")
    for at in range(6):
        (folder / "pictures" / "ab"[at % 2]).mkdir(parents=True, exist_ok=True)
        picture = folder / "pictures" / "ab"[at % 2] / f"{at}.png"
        Image.fromarray(rng.integers(256, size=(12, 10), dtype=np.uint8)).save(picture)
    pixels = ",".join(f"p{at}" for at in range(64))
    ratings = [(f"u{at % 7}", f"<i>{at % 9}", at % 5 + 1) for at in range(40)]
    return {
        "points": [
            table("two.csv", "x,y,label", [(*row[:2], row[-1]) for row in rows]),
            table("wide.csv", "a,b,c,town,day,kind", [*rows, ("", 1, 2, "u", "", "a")]),
            table("one.csv", "x,kind", [(row[0], row[-1]) for row in rows]),
        ],
        "images": [
            table(
                "pixels.csv", f"{pixels},label", [(*rng.integers(17, size=64), at % 3) for at in range(30)]
            ),
            picture,
        ],
        "sequences": [folder / "words.txt", table("pairs.csv", "in,out", [("ab", "ba"), ("abc", "cba")] * 4)],
        "ratings": [
            table("long.csv", "user,item,rating", ratings),
            table("survey.csv", "name,p,q,r,s", [("a", 1, "", 3, 2), ("b", 2, 5, "", 1), ("c", "", 4, 4, 5)]),
        ],
    }


class Disk:
    def __init__(self, folder, random):
        self.folder, self.random = folder / "saved", random
        self.is_full = False
        self.written = Counter()  # by suffix, and "failed"
        self.folder.mkdir(exist_ok=True)
        self.data = write_data_files(folder)
        self.gradebooks = [folder / "canvas.csv", folder / "moodle.csv", self.data["points"][0]]
        self.gradebooks[0].write_text(CANVAS + "".join(map(canvas_row, (1, 2, 3))), encoding="utf-8")
        self.gradebooks[1].write_text(MOODLE + "Participant 2,Bo,b@example.org,No,,10,-", encoding="utf-8")
        self._replace = atomic._replace

    @contextmanager
    def in_use(self):
        with (
            patch.object(QFileDialog, "getSaveFileName", self._name_to_save),
            patch.object(QFileDialog, "getOpenFileName", self._name_to_open),
            patch.object(QFileDialog, "getExistingDirectory", self._folder_to_open),
            patch.object(atomic, "_replace", self._write),
            patch.object(QDesktopServices, "openUrl"),
        ):
            yield

    def choosing(self, name):
        """While this is entered, the user opens this file."""
        return patch.object(QFileDialog, "getOpenFileName", lambda *_: (str(self.folder / name), ""))

    def _write(self, target, data):
        if self.is_full:
            self.written["failed"] += 1
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        self._replace(target, data)
        self.written[target.suffix] += self.folder in target.parents

    def _name_to_save(self, parent, caption, proposal, kinds):
        return str(self.folder / f"{self.random.randint(1, 3)}.{proposal.rpartition('.')[2]}"), kinds

    def _name_to_open(self, parent, caption, folder, kinds):
        data = [path for paths in self.data.values() for path in paths]
        names = [self.folder / "missing.csv", *data, *sorted(self.folder.glob("?.*"))]
        offered = [name for name in names if f"*{name.suffix}" in kinds] * 3
        return str(self.random.choice(names + offered)), kinds

    def _folder_to_open(self, parent, caption, folder):
        if "Feedback" in caption:
            self.written["feedback"] += 1
            return str(self.folder / "feedback")
        return str(self.folder if "Hand" in caption else self.folder.parent / "pictures")
