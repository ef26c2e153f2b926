"""Opening the window."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject, QThread
from PySide6.QtWidgets import QApplication, QDialog

from playground.engine.worker_thread import unexpected
from playground.files.origins import opened
from playground.files.preferences import load_preferences
from playground.launch import Launch
from playground.ui.application import (
    OpenedFiles,
    application,
    errors_reported,
    home_folder,
    own_style,
    stopped_by_signals,
)
from playground.ui.window import MainWindow
from playground.workbench.registry import FIRST, REGISTERED, workbench_for_file, workbench_of_model

TITLE_BAR = 40  # pixels; its real height is not known until the window is shown


def launch(
    request: Launch,
    on_open: Callable[[MainWindow], object] | None = None,
    is_guest: bool = False,
    block: bool = True,
) -> int:
    """Open the window, and return when it has closed.

    Set `is_guest` when running inside another Python program, which is then left as it was found.
    """
    if request.lesson is not None:
        from playground.lessons.hand_in import find_work  # few launches need it

        find_work(request.lesson)
    app, home, owner = application(), home_folder(), QObject()
    with ExitStack() as undo:
        if block:
            undo.enter_context(stopped_by_signals(owner, lambda: _close(window), pass_on=is_guest))
        undo.enter_context(own_style(app))
        window = open_window(request, home)
        if (
            sys.platform == "darwin" and not is_guest
        ):  # elsewhere, a filter on every event would only cost time
            app.installEventFilter(OpenedFiles(window, window.files.open))
        if on_open is not None:
            on_open(window)
        if not block:  # these connections keep the window alive
            later = undo.pop_all()
            window.closed.connect(lambda: later.close())
            window.closed.connect(lambda: window.deleteLater())
            return 0
        with errors_reported(home, lambda error: window.shell.warn(unexpected(error))):
            _wait_until_closed(app, window, owner)
        window.deleteLater()
        QApplication.sendPostedEvents(window, QEvent.Type.DeferredDelete)
    return 0


def _wait_until_closed(app: QApplication, window: MainWindow, owner: QObject) -> None:
    if QThread.currentThread().loopLevel():  # we are within another program's event loop
        loop = QEventLoop(owner)
        window.closed.connect(loop.quit)
        loop.exec()
    else:
        window.closed.connect(app.exit)
        app.exec()
    if window.isVisible():
        window.guard.close_unasked(at_once=True)


def open_window(request: Launch, home: Path) -> MainWindow:
    window = MainWindow(request.scene or _first_workbench(request, home), home)
    workspace = window.shell.workspace
    if request.path is not None:
        workspace.document.history.origin = opened(request.path)
        window.shell.remember(request.path)
        window.files.show_title()
    workspace.run_manager.set_speed(request.speed)
    if window.screen().availableSize().height() < window.height() + TITLE_BAR:
        window.showMaximized()
    else:
        window.show()
    if request.lesson is not None:
        window.lessons.open(request.lesson)
    elif request.scene is None and request.table is None:
        window.lessons.reopen()
    if request.table is not None:
        window.shell.page.widgets.open_file(request.table, request.model, request.settings)
    return window


def _first_workbench(request: Launch, home: Path) -> str:
    if request.table is not None:
        return (workbench_of_model(request.model) if request.model else workbench_for_file(request.table)).key
    last = load_preferences(home).workbench
    return last if any(entry.key == last for entry in REGISTERED) else FIRST


def _close(window: MainWindow) -> None:
    for dialog in window.findChildren(QDialog):
        dialog.reject()
    window.guard.close_unasked()
