"""Unpack the archive elsewhere and use it with no Python on the path: python .ci/standalone/check.py

On Linux it needs xvfb-run. The pictures that it takes stay in dist/check.
"""

import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import openpyxl
from build import ARCHIVE, DIST, ROOT
from notices import QT_MODULES, qt_module
from scipy.io import savemat

ROWS = [[1, 10, 0], [2, 9, 0], [1, 12, 0], [8, 30, 1], [9, 31, 1], [8, 33, 1]]
PROGRAM = {
    "darwin": "ML Playground.app/Contents/MacOS/ml-playground",
    "win32": "ml-playground/ml-playground.exe",
}


def write_inputs(folder: Path) -> None:
    book = openpyxl.Workbook()
    for row in (["size", "weight", "label"], *ROWS):
        book.active.append(row)
    book.save(folder / "table.xlsx")
    savemat(folder / "table.mat", {"X": np.array(ROWS)[:, :2], "y": np.array(ROWS)[:, 2:]})
    (folder / "table.csv").write_bytes("Größe;Maß;Art\n1,5;2;é\n2,5;3;é\n8,5;9;ü\n9,5;7;ü\n".encode("cp1252"))
    shutil.copy(ROOT / "assets" / "lessons" / "01-neighbours.lesson", folder / "one.lesson")
    lesson = json.loads((folder / "one.lesson").read_bytes())
    pages = [
        {"choice": page["prediction"]["answer"]} if "prediction" in page else None for page in lesson["pages"]
    ]
    (folder / "class").mkdir()
    (folder / "class" / "a.handin").write_text(
        json.dumps({"format": 1, "lesson": lesson["title"], "name": "A", "pages": pages}), encoding="utf-8"
    )


def check(folder: Path) -> None:
    (archive,) = DIST.glob(f"{ARCHIVE.name}.*")
    if sys.platform == "darwin":
        subprocess.run(["ditto", "-x", "-k", archive, folder], check=True)
    else:
        shutil.unpack_archive(archive, folder)
    files = [path.as_posix() for path in folder.rglob("*")]
    assert {"Core", "Widgets"} <= set(map(qt_module, files)) <= {None, *QT_MODULES}
    assert any(name.endswith("licences/Qt/LGPL-3.txt") for name in files)
    write_inputs(folder)
    program = str(folder / PROGRAM.get(sys.platform, "ml-playground/ml-playground"))
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "QT_"))
    }
    environment |= {"PATH": "", "ML_PLAYGROUND_HOME": str(folder / "home")}

    def run(*arguments: str, **more: str) -> str:
        done = subprocess.run(
            [program, *arguments],
            cwd=folder,
            env=environment | more,
            stdout=subprocess.PIPE,
            timeout=600,
            check=True,
        )
        return done.stdout.decode()

    for table in ("table.xlsx", "table.mat", "table.csv"):
        assert json.loads(run("fit", table, "--model", "svm", "--json"))["train_error"] == 0
    (folder / "rule.py").write_bytes(run("rule", "svm").encode())
    coded = json.loads(run("fit", "table.csv", "--model", "svm", "--rule", "rule.py", "--json"))
    assert coded["measures"]["first_difference"] is None
    run("mark", "one.lesson", "class", "--csv", "marks.csv")
    (marks,) = csv.DictReader((folder / "marks.csv").read_text(encoding="utf-8-sig").splitlines())
    assert float(marks["score"]) > 0
    run(ML_PLAYGROUND_CHECK=str(folder))
    log = folder / "home" / "errors.log"
    assert not log.exists(), log.read_text(encoding="utf-8")
    (DIST / "check").mkdir(exist_ok=True)
    for picture in folder.glob("*.png"):
        shutil.copy(picture, DIST / "check")


if __name__ == "__main__":
    if sys.platform == "linux" and "DISPLAY" not in os.environ:
        sys.exit(subprocess.call(["xvfb-run", "-a", "-s", "-screen 0 1440x900x24", sys.executable, __file__]))
    with TemporaryDirectory() as name:
        check(Path(name))
    print("The stand-alone program works.")
