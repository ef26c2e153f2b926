"""The QApplication and the process around it: the display, signals, and errors that nobody caught."""

import logging
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import (
    QEvent,
    QObject,
    QSocketNotifier,
    QStandardPaths,
    Qt,
    QtMsgType,
    qInstallMessageHandler,
)
from PySide6.QtGui import QFileOpenEvent, QPalette
from PySide6.QtWidgets import QApplication, QMessageBox

from playground.engine.worker_thread import log
from playground.limits import UserError
from playground.ui import LIBRARY_ADVICE

WITHOUT_A_WINDOW = "To train without a window, use: ml-playground fit"


def application(needs_display: bool = True) -> QApplication:
    """The running application, or a new one."""
    if not isinstance(app := QApplication.instance(), QApplication):
        screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
        headless = sys.platform not in ("win32", "darwin") and not any(map(os.environ.get, screens))
        if needs_display and headless:
            raise UserError(f"There is no display to open a window on. {WITHOUT_A_WINDOW}")
        offscreen = not needs_display and sys.platform not in ("win32", "darwin")  # elsewhere it has no fonts
        previous = qInstallMessageHandler(_exit_if_fatal)
        app = QApplication(["ml-playground", "-platform", "offscreen"] if offscreen else ["ml-playground"])
        qInstallMessageHandler(previous)
    return app


@contextmanager
def own_style(app: QApplication) -> Iterator[None]:
    """Apply the Fusion style. Afterwards, restore the style and palette of the program that called us."""
    style, palette = app.style(), QPalette(app.palette())
    if is_other := style.name() != "fusion":
        style.setParent(None)  # or Qt would delete it
        app.setStyle("Fusion")
    try:
        yield
    finally:
        if is_other:
            app.setStyle(style)
        app.setPalette(palette)


class OpenedFiles(QObject):
    """Receives files that are opened from the macOS Finder, which sends an event instead of an argument."""

    def __init__(self, window: QObject, open_file: Callable[[Path], object]) -> None:
        super().__init__(window)
        self._open_file = open_file

    def eventFilter(self, target: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._open_file(Path(event.file()))
            return True
        return False


def _exit_if_fatal(kind: QtMsgType, context: object, message: str) -> None:
    """Qt aborts when it cannot reach the display, and gives no chance to raise instead."""
    if kind == QtMsgType.QtFatalMsg:
        cause = f"The display cannot be reached, or a system library is missing. {LIBRARY_ADVICE}"
        print(f"ml-playground: {cause} {WITHOUT_A_WINDOW}", file=sys.stderr, flush=True)
        os._exit(2)


def show_mistake(sentence: str) -> None:
    application()
    box = QMessageBox(QMessageBox.Icon.Warning, "ML Playground", sentence)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()


def home_folder() -> Path:
    if chosen := os.environ.get("ML_PLAYGROUND_HOME"):
        return Path(chosen).absolute()
    return Path(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation), "ml-playground"
    )


@contextmanager
def stopped_by_signals(owner: QObject, stop: Callable[[], object], pass_on: bool = False) -> Iterator[None]:
    """Call `stop` from the event loop on Ctrl-C or SIGTERM.

    With `pass_on`, the signal is raised again afterwards. Python's signal handlers run only while Python code
    does, so a socket wakes the idle loop.
    """
    caught: list[int] = []
    with ExitStack() as undo:
        if threading.current_thread() is threading.main_thread():
            receiver, sender = (undo.enter_context(end) for end in socket.socketpair())
            sender.setblocking(False)
            undo.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(sender.fileno()))
            ending = {
                getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
            }
            for number in ending:
                undo.callback(
                    signal.signal,
                    number,
                    signal.signal(number, lambda number, _: caught.append(number)) or signal.SIG_DFL,
                )
            notifier = QSocketNotifier(receiver.fileno(), QSocketNotifier.Type.Read, owner)
            notifier.activated.connect(lambda: ending.isdisjoint(receiver.recv(64)) or stop())
            undo.callback(notifier.setEnabled, False)
        yield
    if pass_on and caught:
        signal.raise_signal(caught[0])


@contextmanager
def errors_reported(home: Path, report: Callable[[Exception], object]) -> Iterator[None]:
    """Log errors to a file, and report any exception from a slot or a paint event instead of stopping."""
    with ExitStack() as undo:
        with suppress(OSError):
            home.mkdir(parents=True, exist_ok=True)
            handler = RotatingFileHandler(
                home / "errors.log", maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True
            )
            handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            log.addHandler(handler)
            undo.callback(handler.close)
            undo.callback(log.removeHandler, handler)
        undo.callback(setattr, sys, "excepthook", sys.excepthook)
        sys.excepthook = lambda kind, error, trace: report(error) if isinstance(error, Exception) else None
        yield
