import asyncio
import gc
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from PySide6.QtCore import QUrl
from PySide6.QtGui import QColor, QFileOpenEvent, QPalette
from sklearn.linear_model import Ridge
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_info

import playground
from playground.ui.application import OpenedFiles
from playground.ui.panels.model_picker import ModelPicker
from playground.ui.window import MainWindow
from playground.workbenches.points import edits
from tests.ui.driver import pause, until

ROOT = Path(__file__).parents[2]
X, Y = np.array([[0, 0], [0, 1], [3, 0], [3, 1.0]]), [7, 7, 9, 9]


@pytest.fixture
def show(qapp):
    opened = []

    def open_one(*arguments, **options):
        opened.append(playground.show(*arguments, block=False, **options))
        (window,) = (
            each for each in qapp.topLevelWidgets() if isinstance(each, MainWindow) and each.isVisible()
        )
        window.shell.run_manager.set_speed(float("inf"))
        until(lambda: window.shell.run_manager.at_rest)
        return opened[-1], window.shell

    yield open_one
    for shown in opened:
        shown.close()


def the_manuals_learner():
    names = {}
    text = (ROOT / "docs" / "scripting.md").read_text(encoding="utf-8")
    exec("import numpy as np\ndef " + text.partition("\ndef ")[2].partition("\n\n\n")[0], names)
    return names["my_perceptron"]


def test_the_manuals_examples_run_as_they_stand(show, monkeypatch):
    def show_and_close(*data, model, **settings):
        shown, shell = show(*data, model, **settings)
        assert all(frame.finished and frame.picture for frame in shell.run_manager.frames)
        shown.close()
        return shown

    monkeypatch.chdir(ROOT)
    text = (ROOT / "docs" / "scripting.md").read_text(encoding="utf-8")
    code = "".join(part.partition("```")[0] for part in text.split("```python")[1:])
    exec(code.replace("playground.show(", "show("), {"show": show_and_close})


def test_drawn_points_come_back_with_their_own_labels(show):
    shown, shell = show(X, Y, "knn")
    shell.document.apply("Add", lambda scene: edits.add_points(scene, [[5, 6], [7, 8]], [1, -1]))
    assert shown.X[-2:].tolist() == [[5, 6], [7, 8]]
    shown.close()
    assert shown.y.tolist() == [*Y, 9, None]


def test_a_frame_keeps_its_columns_and_its_gaps(show):
    frame = pd.DataFrame(
        {
            "a": [0, 1, 2, np.nan, 4],
            "b": [1, 0, 1, 0, 1],
            "town": list("uvuvw"),
            "kind": ["p", "q", pd.NA, "q", "p"],
        }
    )
    shown, shell = show(frame, "kind", "tree")
    scene = shell.document.scene
    assert scene.axis_titles == ("a", "b") and scene.input_titles[2] == "town = u"
    assert (
        shown.y.tolist() == ["p", "q", None, "p"]
        and shell.run_manager.frame().picture.readings.values["train_error"] == 0
    )


def test_an_estimator_stands_beside_ours_and_is_not_saved(show, pick):
    _, shell = show(X, Y, [DecisionTreeClassifier(), "knn"], k=1)
    assert [frame.picture.readings.values["train_error"] for frame in shell.run_manager.frames] == [0, 0]
    assert shell.window.findChild(ModelPicker).currentText() == "DecisionTreeClassifier"
    path = pick("mine.playground")
    shell.commands.actions["save_as"].trigger()
    until(lambda: "left out: DecisionTreeClassifier" in shell.window.status.sentence.text())
    assert [model["model"] for model in json.loads(path.read_bytes())["models"]] == ["knn"]


def test_a_regressor_is_drawn_as_a_curve(show):
    _, shell = show([0, 1, 2], [1, 3, 5], Ridge(alpha=0))
    xs, ys = shell.run_manager.frame().picture.outline.T
    assert ys == pytest.approx(2 * xs + 1)


def test_a_students_generator_is_animated_and_rewinds(show):
    _, shell = show(X, Y, the_manuals_learner())
    frame = shell.run_manager.frame()
    assert frame.picture.readings.values["train_error"] == 0 and frame.number > 2
    assert len({step.model.scores(X).tobytes() for step in frame.path}) == frame.number + 1


@pytest.mark.parametrize("when", ["training", "predicting"])
def test_an_error_in_a_students_code_is_shown_with_its_line(show, when):
    def mine(X, y):
        yield lambda X: X @ np.ones(2)
        yield X[99] if when == "training" else lambda X: X @ np.ones(3)

    problem = show(X, Y, mine)[1].run_manager.frame().problem
    line = mine.__code__.co_firstlineno + 2
    assert f"line {line} " in problem and ("matmul" if when == "predicting" else "IndexError") in problem


def test_the_host_is_left_as_it_was(qapp, show):
    def state():
        limits = [pool["num_threads"] for pool in threadpool_info()]
        return (
            qapp.style().name(),
            qapp.palette().window().color(),
            gc.isenabled(),
            bool(gc.get_freeze_count()),
            limits,
        )

    palette = QPalette(qapp.palette())
    qapp.setStyle("Windows")
    qapp.setPalette(QPalette(QColor("pink")))
    before = state()
    show(X, Y, "lda")[0].close()
    pause(0)
    after = state()
    qapp.setStyle("Fusion")
    qapp.setPalette(palette)
    assert after == before


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_closes_the_window_and_reaches_the_host(name):
    script = f"""
import os, signal, playground
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
signal.signal(signal.SIGINT, signal.default_int_handler)
app = QApplication([])
QTimer.singleShot(0, lambda: os.kill(os.getpid(), signal.{name}))
playground.show()
print("went on")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8", timeout=100)
    assert done.returncode == -getattr(signal, name) and not done.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="there a process is ended with no chance to save")
def test_beside_another_qt_the_window_has_its_own_process(monkeypatch, home):
    monkeypatch.setitem(sys.modules, "PyQt6.QtCore", os)
    shown = playground.show(X, Y, "knn", block=False)
    until(lambda: any(home.glob("recovery/*.playground")))
    shown.close()
    until(lambda: not any(home.glob("recovery/*.lock")))
    assert shown.y.tolist() == Y


def test_a_file_from_the_finder_is_opened(qapp):
    opened = []
    receiver = OpenedFiles(qapp, opened.append)
    assert receiver.eventFilter(qapp, QFileOpenEvent(QUrl.fromLocalFile("/class/one.lesson")))
    assert opened == [Path("/class/one.lesson")]


async def executed(notebook):
    """Under `%gui qt`, ipykernel can leave a cell waiting until another message comes, so send some."""
    client = NotebookClient(notebook, timeout=100)
    running = asyncio.create_task(client.async_execute())
    while not (await asyncio.wait([running], timeout=1))[0]:
        if client.kc is not None and client.code_cells_executed:
            client.kc.kernel_info()
    return running.result()


def test_the_example_notebook_runs_in_a_real_kernel(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = asyncio.run(executed(nbformat.read(ROOT / "docs" / "example.ipynb", 4)))
    shown = [
        output["data"] for cell in notebook.cells for output in cell.get("outputs", ()) if "data" in output
    ]
    assert "image/png" in shown[0] and "image/gif" in shown[1]["text/html"]
    assert "'k'" in shown[2]["text/plain"] and "(80, 2)" in shown[3]["text/plain"]
