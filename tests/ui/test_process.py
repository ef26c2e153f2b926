"""The whole program, in a process of its own."""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

import playground
from playground.launch import Launch
from playground.ui.app import open_window
from playground.ui.window import MainWindow
from tests.ui.driver import last_scene

PROGRAM = [sys.executable, "-m", "playground"]
ENDLESS = ["--sample", "spirals", "--points", "77", "--set", "epochs=100000000", "--speed", "max"]
NO_DISPLAY = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals or display variables")


def without_display(*arguments, **variables):
    environment = {name: value for name, value in os.environ.items() if name not in NO_DISPLAY} | variables
    return subprocess.run([*PROGRAM, *arguments], env=environment, capture_output=True, encoding="utf-8")


def page_named_in(message):
    return Path(re.search(r"listed in (.+\.md)", message)[1]).read_text(encoding="utf-8")


@on_linux
@pytest.mark.parametrize("variables", [{}, {"QT_QPA_PLATFORM": "no-such-platform"}])
def test_without_a_display_it_points_to_fit(variables):
    done = without_display(**variables)
    assert done.returncode == 2
    assert len(done.stderr.splitlines()) == 1
    assert "ml-playground fit" in done.stderr


@pytest.mark.parametrize("arguments", [(), ("fit", "--sample", "xor", "--model", "knn", "--png", "a.png")])
def test_a_missing_system_library_is_named_in_one_line(tmp_path, arguments):
    (tmp_path / "PySide6.py").write_text(
        "raise ImportError('libEGL.so.1: cannot open shared object file')", encoding="utf-8"
    )
    done = without_display(*arguments, PYTHONPATH=str(tmp_path))
    assert done.returncode == 2
    assert len(done.stderr.splitlines()) == 1
    assert "libEGL.so.1" in done.stderr
    assert "libegl1" in page_named_in(done.stderr)


@on_linux
def test_a_display_that_cannot_be_reached_points_to_the_list_of_libraries():
    assert "libxcb-cursor0" in page_named_in(without_display(QT_QPA_PLATFORM="no-such-platform").stderr)


def test_fit_draws_a_picture_without_a_display(tmp_path):
    done = without_display("fit", "--sample", "moons", "--model", "svm", "--png", str(tmp_path / "a.png"))
    assert (done.returncode, done.stderr) == (0, "")
    with Image.open(tmp_path / "a.png") as picture:
        assert (31, 131, 198) in {colour for _, colour in picture.getcolors(10**6)}


def has_autosave(home):
    """The scene and its note are written one after the other, in either order."""
    return all(any(home.glob(f"recovery/autosave-*.{suffix}")) for suffix in ("playground", "note"))


@on_linux
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_signal_in_mid_run_keeps_the_work(home, name, qtbot):
    with subprocess.Popen([*PROGRAM, *ENDLESS], stderr=subprocess.PIPE, encoding="utf-8") as process:
        while not has_autosave(home) and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(getattr(signal, name))
        errors = process.communicate(timeout=60)[1]
    clean = name != "SIGKILL"
    assert process.returncode == (0 if clean else -signal.SIGKILL)
    assert "Traceback" not in errors
    assert last_scene(home)[1] == clean
    window = open_window(Launch(), home)
    qtbot.addWidget(window)
    assert (
        len(window.shell.page.workspace.document.scene.points),
        window.shell.page.workspace.run_manager.playing,
    ) == (77, clean)


def test_damaged_recovery_and_settings_files_do_not_stop_the_launch(home, qtbot):
    open_window(Launch(), home).close()
    for path in home.rglob("*.*"):
        path.write_bytes(b"\xff{")
    window = open_window(Launch(), home)
    qtbot.addWidget(window)
    assert window.shell.page.workspace.document.scene.recipe.sample == "moons"


def test_show_opens_the_arrays_survives_an_error_in_a_view_and_returns_on_close(qapp, home):
    seen = []

    def look_and_close():
        window = next(
            w for w in QApplication.topLevelWidgets() if isinstance(w, MainWindow) and w.isVisible()
        )
        seen.extend([window.shell.page.workspace.document.scene, window.status.sentence.text()])
        window.close()

    hook = sys.excepthook
    QTimer.singleShot(0, lambda: 1 / 0)
    QTimer.singleShot(0, look_and_close)
    playground.show(np.array([[0, 0], [1, 1], [2, 0]]), ["no", "yes", None], model="knn")
    assert (seen[0].class_names, seen[0].points.labels.tolist()) == (("no", "yes"), [0, 1, -1])
    assert "ZeroDivisionError" in seen[1]
    assert "ZeroDivisionError" in (home / "errors.log").read_text(encoding="utf-8")
    assert sys.excepthook is hook
