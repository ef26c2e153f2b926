"""Run within the stand-alone program, this uses every part that a build could have left out."""

import sys
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QFileDialog, QPlainTextEdit, QPushButton

from playground.engine.worker import Worker
from playground.launch import Launch
from playground.ui import formulas
from playground.ui.app import open_window
from playground.ui.application import application, errors_reported
from playground.ui.shell import Shell
from playground.workbench.registry import workbenches


def until(condition: Callable[[], object], what: str) -> None:
    deadline, loop = time.monotonic() + 120, QEventLoop()
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        QTimer.singleShot(20, loop.quit)
        loop.exec()


def run(name: str) -> int:
    folder, errors = Path(name), []
    application().setStyle("Fusion")
    with errors_reported(folder / "home", errors.append):
        window = open_window(Launch(), folder / "home")
        try:
            for workbench in workbenches():
                _visit(window.shell, workbench.key, folder)
                for learner in workbench.learners.values():
                    scene = workbench.sample_scene(None, learner.checked({}))
                    assert list(islice(workbench.train(scene, scene.models[0]), 3))
            window.shell.take_canvas("points")
            window.files.open(folder / "table.xlsx")
            accept = window.findChild(QPushButton, "import_accept")
            until(accept.isEnabled, "the workbook's preview")
            accept.click()
            assert len(window.shell.document.scene.points) == 6
            assert "<path" in formulas._svg(r"\frac{1}{n}\sum_i x_i", "#000000", 15, False)
        finally:
            window.guard.close_unasked(at_once=True)
    print(*errors, file=sys.stderr)
    return len(errors)


def _visit(shell: Shell, key: str, folder: Path) -> None:
    actions = shell.take_canvas(key).commands.actions
    until(lambda: (frame := shell.run_manager.current_frame()) and frame.number > 1, f"{key} to train")
    shell.run_manager.play(False)
    for page in shell.page.drawer.offered:
        shell.page.drawer.open_page(page)
        until(lambda: not any(worker.busy for worker in shell.page.findChildren(Worker)), f"the page {page}")
    shell.page.drawer.open_page("code")
    assert "def " in shell.page.findChild(QPlainTextEdit, "rule_code").toPlainText()
    shell.page.drawer.open_page("step")
    for kind in ("png", "svg", "gif"):
        path = folder / f"{key}.{kind}"
        with patch.object(QFileDialog, "getSaveFileName", return_value=(str(path), "")):
            actions[f"export_{kind}"].trigger()
        until(path.exists, path.name)
    shell.window.grab().save(str(folder / f"{key}-window.png"))
