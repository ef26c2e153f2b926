"""Drives the real window with real mouse and key events, as a user would."""

import time

import numpy as np
from PySide6.QtCore import QEventLoop, QPointF, Qt, QTimer
from PySide6.QtGui import QEnterEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

import algorithms
from playground.engine.pace import MAX_SPEED
from playground.engine.worker import Worker
from playground.files.recovery import Recovery
from playground.files.scene_autosave import read_recovered
from playground.ui.files.autosaver import recovery_folder
from playground.ui.files.writer import Writer
from playground.ui.window import MainWindow
from playground.workbench import model_edits
from playground.workbenches.points import sources

LEFT, RIGHT, MIDDLE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.MiddleButton
PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier


def pause(seconds):
    """Run the event loop. Unlike QTest.qWait, this lets the workers have the GIL."""
    loop = QEventLoop()
    timer = QTimer(loop, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(round(1000 * seconds))
    loop.exec()


def lay_out():
    """A change of size passes one layout in each turn of the event loop, however long a turn takes."""
    for _ in range(12):
        pause(0)


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        pause(0.005)


def last_scene(home, workbench="points"):
    """What the next launch would bring back, and whether its window closed properly."""
    last = Recovery(recovery_folder(home, workbench)).last()
    return (None, True) if last is None else (read_recovered(last.path), last.clean)


class Driver:
    def __init__(self, home, scene=None, size=(1280, 720), speed=MAX_SPEED):
        self.window = MainWindow(scene or sources.sample_scene("empty"), home)
        self.shell = self.window.shell
        self.workspace.rng.bit_generator.state = np.random.default_rng(0).bit_generator.state
        self.run_manager.set_speed(speed)
        self.window.resize(*size)
        self.window.show()
        self.window.activateWindow()
        QTest.qWaitForWindowActive(self.window)

    @property
    def page(self):
        return self.shell.page

    @property
    def workspace(self):
        return self.shell.workspace

    @property
    def document(self):
        return self.shell.document

    @property
    def run_manager(self):
        return self.shell.run_manager

    @property
    def scene(self):
        return self.document.scene

    @property
    def frame(self):
        return self.run_manager.frame()

    @property
    def canvas(self):
        return self.window.shell.page.canvas_area.canvases[0]

    @property
    def status(self):
        return self.find("status").text()

    def close(self):
        self.window.guard.close_anyway()
        self.window.deleteLater()

    def find(self, name):
        """The widget with this object name; a visible one if there is any."""
        found = self.window.findChildren(QWidget, name)
        assert found, f"no widget is named {name}"
        return max(found, key=QWidget.isVisible)

    def rest(self):
        """Wait until the runs and every worker have nothing left to do, and the panels have caught up."""
        for _ in range(2):
            until(
                lambda: (
                    self.run_manager.at_rest
                    and not any(w.busy for kind in (Worker, Writer) for w in self.window.findChildren(kind))
                )
            )
            pause(0.075)

    def use(self, sample, key, **settings):
        learners = [algorithms.create(key, **settings)]
        self.document.replace(
            "Load", lambda _: model_edits.with_models(sources.sample_scene(sample), learners)
        )

    def act(self, name):
        self.workspace.commands.actions[name].trigger()

    def press(self, name):
        QTest.mouseClick(self.find(name), LEFT)

    def key(self, keys):
        QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(keys))

    def choose(self, name, value):
        box = self.find(name)
        QApplication.sendEvent(box, QEnterEvent(QPointF(), QPointF(), QPointF()))
        assert box.findData(value) >= 0, f"{name} does not offer {value}"
        box.setCurrentIndex(box.findData(value))

    def type(self, name, text):
        field = self.find(name)
        field.setFocus(Qt.FocusReason.MouseFocusReason)
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)

    def click(self, place, button=LEFT, modifier=PLAIN, plot=None):
        self.drag(place, place, button=button, modifier=modifier, plot=plot, moves=0)

    def drag(self, start, end, button=LEFT, modifier=PLAIN, plot=None, moves=6):
        """From one place to another, in the plot's own coordinates; the canvas by default."""
        plot = plot or self.canvas
        first, *path = (plot.position_of(place).toPoint() for place in np.linspace(start, end, moves + 1))
        QTest.mousePress(plot.viewport(), button, modifier, first)
        for position in path:
            QTest.mouseMove(plot.viewport(), position)
            pause(0.002)
        QTest.mouseRelease(plot.viewport(), button, modifier, [first, *path][-1])

    def hover(self, place, plot=None):
        plot = plot or self.canvas
        QTest.mouseMove(plot.viewport(), plot.position_of(place).toPoint())

    def marks(self, layer, kind=object, plot=None):
        layers = (plot or self.canvas).layers
        return [mark for mark in (layers[layer].marks if layer in layers else ()) if isinstance(mark, kind)]
