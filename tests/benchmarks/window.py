"""How alive the real window is. Every figure is counted against a 60 Hz clock or a baseline from this run."""

import gc
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtTest import QTest

import algorithms
from playground.engine.pace import MAX_SPEED
from playground.ui.application import application
from playground.workbench import model_edits
from playground.workbench.registry import workbenches
from playground.workbenches.points import sources
from playground.workbenches.points.training import train
from tests.ui.driver import LEFT, PLAIN, Driver, pause, until

TICK = 1 / 60
SECONDS = 4
ENDLESS = {"epochs": 10**9, "tolerance": 0}


def spirals(points, *learners):
    scene = sources.sample_scene("spirals")
    scene = sources.change_recipe(scene, scene.recipe._replace(size=points, test_share=0))
    return model_edits.with_models(scene, list(learners))


def network(**settings):
    return algorithms.create("mlp", hidden=(16, 16), **ENDLESS, **settings)


@contextmanager
def window(scene, speed=5000):
    with tempfile.TemporaryDirectory() as home:
        user = Driver(Path(home), scene, (1280, 800), speed)
        try:
            until(lambda: all(user.run_manager.frames))
            yield user
        finally:
            user.close()
        pause(0.05)
        gc.collect()


class PaintWatcher(QObject):
    """Calls `on_paint` as the canvas begins to repaint, and leaves the painting itself as it is."""

    def __init__(self, canvas, on_paint):
        super().__init__(canvas)
        self._on_paint = on_paint
        canvas.viewport().installEventFilter(self)

    def eventFilter(self, viewport, event):
        if event.type() == QEvent.Type.Paint:
            self._on_paint()
        return False


def paint_times(canvas):
    """A list that grows by the time at which each repaint ends that shows a new picture or new points."""
    times, shown = [], [None]

    def on_paint():
        marks = canvas.layers["model"].marks, canvas.layers["data"].marks
        if shown[0] is None or any(now is not before for now, before in zip(marks, shown[0], strict=True)):
            QTimer.singleShot(0, lambda: times.append(time.perf_counter()))
        shown[0] = marks

    PaintWatcher(canvas, on_paint)
    return times


def watch(user, seconds=SECONDS, every_tick=None):
    """The worst canvas's share of ticks with a repaint, the longest stall in ticks, and steps a second."""
    paints, beats = [paint_times(canvas) for canvas in user.page.canvas_area.canvases], []
    clock = QTimer(user.window, interval=16, timerType=Qt.TimerType.PreciseTimer)
    clock.timeout.connect(lambda: beats.append(time.perf_counter()))
    if every_tick:
        clock.timeout.connect(every_tick)
    pause(0.7)
    first_step, started = user.frame.number, time.perf_counter()
    clock.start()
    pause(seconds)
    clock.stop()
    elapsed = time.perf_counter() - started
    share = (
        min(len({int((t - started) / TICK) for t in times if t >= started}) for times in paints)
        * TICK
        / elapsed
    )
    stall = max(later - earlier for earlier, later in pairwise(beats)) / TICK
    return min(share, 1.0), stall, (user.frame.number - first_step) / elapsed


def watch_while_running(user):
    """With a step due at every tick. A run that ends is started again."""
    user.run_manager.set_speed(120)
    return watch(user, every_tick=lambda: user.frame and user.frame.finished and user.run_manager.restart())


def steps_without_a_window(scene):
    steps, count, started = train(scene, scene.models[0]), 0, time.perf_counter()
    while time.perf_counter() - started < 2:
        count += len(list(islice(steps, 100)))
    return count / (time.perf_counter() - started)


def liveliness():
    def rows(name, target, share, stall, *_):
        return [
            (f"Repaints per tick, {name}", share, ">=", target),
            (f"Longest stall in ticks, {name}", stall, "<", 6),
        ]

    scene = spirals(500, network())
    with window(scene) as user:
        yield from rows("500 points", 0.9, *watch(user))
    alone = steps_without_a_window(scene)
    with window(scene, MAX_SPEED) as user:
        rate = watch(user)[2]
    yield (
        "Steps a second at Max, against no window",
        rate / statistics.mean([alone, steps_without_a_window(scene)]),
        ">=",
        0.7,
    )
    with window(spirals(200_000, network())) as user:
        yield from rows("200,000 points", 0.8, *watch(user))
    for workbench in workbenches():
        with window(workbench.sample_scene()) as user:
            yield from rows(f"the first sample of {workbench.key}", 0.9, *watch_while_running(user))
    with window(scene) as user:
        user.page.drawer.open_page("network")
        yield from rows("network diagram open", 0.75, *watch(user))
    with window(spirals(500, *(network(seed=seed) for seed in range(6)))) as user:
        yield from rows("six networks", 0.75, *watch(user))
    with window(spirals(5000, network())) as user:
        user.act("brush_tool")
        yield from rows("brushing over 5,000 points", 0.5, *stroke(user))
    for key in ("knn", "svm", "naive-bayes"):
        with window(spirals(500, algorithms.create(key)), speed=MAX_SPEED) as user:
            user.rest()
            yield f"Longest stall in ticks, dragging a point: {key}", stroke(user)[1], "<", 6


def stroke(user):
    def position():
        angle = 2 * time.perf_counter()
        return user.canvas.position_of((3 * np.cos(angle), 3 * np.sin(angle))).toPoint()

    viewport = user.canvas.viewport()
    QTest.mousePress(viewport, LEFT, PLAIN, position())
    measured = watch(user, 2, lambda: QTest.mouseMove(viewport, position()))
    QTest.mouseRelease(viewport, LEFT, PLAIN, position())
    return measured


def click_latencies():
    rng = np.random.default_rng(0)
    for key in ("knn", "naive-bayes", "svm", "tree"):
        with window(spirals(500, algorithms.create(key))) as user:
            ticks = []
            for place in rng.uniform(-4, 4, (11, 2)):
                user.rest()
                clicked = time.perf_counter()
                user.click(place)
                ticks.append((_new_boundary_painted(user) - clicked) / TICK)
            yield f"Ticks from a click to the new boundary: {key}", statistics.median(ticks), "<=", 3


def drag_latency():
    """From a move of the mouse to the SVM's new boundary, while a point is held."""
    with window(spirals(500, algorithms.create("svm"))) as user:
        user.rest()
        ticks, viewport = [], user.canvas.viewport()
        places = [
            user.canvas.position_of((3 * np.cos(at / 9), 3 * np.sin(at / 9))).toPoint() for at in range(23)
        ]
        QTest.mousePress(viewport, LEFT, PLAIN, places[0])
        for place in places[2:]:
            pause(0.15)
            moved = time.perf_counter()
            QTest.mouseMove(viewport, place)
            ticks.append((_new_boundary_painted(user) - moved) / TICK)
        QTest.mouseRelease(viewport, LEFT, PLAIN, places[-1])
        yield "Ticks from dragging a point to the new boundary: svm", statistics.median(ticks), "<=", 2


def _new_boundary_painted(user):
    """When the first repaint ends that began after the result had arrived."""
    arrivals, paints = [], []

    def note_paint():
        if arrivals:
            QTimer.singleShot(0, lambda: paints.append(time.perf_counter()))

    def note_arrival():
        if (frame := user.run_manager.current_frame()) is not None and (frame.finished or frame.is_preview):
            arrivals.append(time.perf_counter())

    watcher = PaintWatcher(user.canvas, note_paint)
    user.run_manager.framed.connect(note_arrival)
    pause(0.15)  # polling would take the GIL from the worker that is being timed
    until(lambda: paints)
    user.run_manager.framed.disconnect(note_arrival)
    watcher.deleteLater()
    return paints[0]


def idleness():
    with window(spirals(500, network())) as user:
        user.run_manager.play(False)
        user.rest()
        pause(1.5)
        paints = []
        PaintWatcher(user.canvas, lambda: paints.append(None))
        started = time.process_time()
        pause(2)
        yield "Repaints while paused", len(paints), "<=", 0
        yield "Share of a core while paused", (time.process_time() - started) / 2, "<", 0.01


BARE = """
import os, PySide6, pyqtgraph
class Plot(pyqtgraph.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        os._exit(0)
app = pyqtgraph.mkQApp()
plot = Plot()
plot.plot([0, 1])
plot.show()
app.exec()
"""
OURS = """
import gc, os
gc.disable()  # as `main` does before these imports, which come first here only in order to add the watcher
from playground.cli import main
import playground.cli.window
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication
class Watcher(QObject):
    def eventFilter(self, viewport, event):
        if event.type() == QEvent.Type.Paint and self.parent().layers["model"].marks:
            QTimer.singleShot(0, lambda: os._exit(0))
        return False
def watched(app, run=QApplication.exec):
    canvas = next(widget for widget in app.allWidgets() if widget.objectName() == "canvas")
    canvas.viewport().installEventFilter(Watcher(canvas))
    run()
QApplication.exec = watched
main([])
"""


def launch_time():
    def seconds(program):
        with tempfile.TemporaryDirectory() as home:
            started = time.perf_counter()
            # Installed code is compiled once, not at every launch.
            variables = os.environ | {"ML_PLAYGROUND_HOME": home, "PYTHONDONTWRITEBYTECODE": ""}
            subprocess.run([sys.executable, "-c", program], env=variables, check=True)
            return time.perf_counter() - started

    bare, ours = zip(*((seconds(BARE), seconds(OURS)) for _ in range(9)), strict=True)
    yield (
        "Launch to first frame, against bare pyqtgraph",
        min(ours) / min(bare),  # the best of each, since noise only ever adds time
        "<=",
        1.8,
    )


def figures(*names):
    """Rows of name, measured value, comparison and target."""
    application()
    for measure in (liveliness, click_latencies, drag_latency, idleness, launch_time):
        if not names or measure.__name__ in names:
            yield from measure()
