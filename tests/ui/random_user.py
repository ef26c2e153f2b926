"""A seeded user who does anything at all to the real window, without waiting for training."""

import random
import re
import time
from collections import Counter, deque
from collections.abc import Generator

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QSlider,
    QToolButton,
    QToolTip,
)
from shiboken6 import isValid

from playground.engine.worker import Worker
from playground.lessons.library import built_in_lessons
from playground.render.marks import Dots, Label
from playground.ui.plots.chart_view import ChartPlot
from playground.ui.plots.plot_view import PlotView
from playground.workbench.registry import REGISTERED, workbench_of
from tests.ui import random_checks, random_training
from tests.ui.driver import LEFT, MIDDLE, PLAIN, RIGHT, SHIFT, pause, until
from tests.ui.random_errands import Errands
from tests.ui.random_files import Disk

TYPED = ["", "0", "1", "2", "3", "7", "20", "256", "-1", "0,5", "0.999", "1e-12", "1e-300", "1e9", "1e12"]
TYPED += ["1e300", "9" * 20, "nan", "abc", "<b>&", "1;2", "=1+1", "猫 ab"]
KEYS = [Qt.Key[f"Key_{name}"] for name in ("Left", "Right", "Up", "Down", "Return", "Delete", "Escape", "4")]
PASTED = [
    "1\t2\ta\n3\t4\tb",
    "x,y\n1,2\n2,5\n3,1",
    "ann,p,3\nbo,q,5\nbo,p,1",
    "S.#\n..G",
    "<b>猫",
    "0\n\n",
    ",,",
]
MOST_POINTS = 3_000  # beyond this the next action is a small sample, or a run would take hours
NEVER = {"quit", "quit_anyway"}
PATIENCE = [1.5] * 9 + [15]  # seconds of processor time
PAUSES = [None] * 80 + [0] * 13 + [0.002] * 4 + [0.01, 0.01, 0.03]  # seconds after an action
# These restyle or rebuild the window, train many models, or write a file.
SLOW = re.compile(
    r"workbench_|export_|publish_|theme_|text_size_|present$|stop_presenting|choose_lesson|lesson_invitation"
    r"|write_lesson|mark_|manual|shortcuts|recover|open$|open_button|open_folder|save|copy_picture"
    r"|all_families|optimiser_race|race$|cross_validate|rank_pairs|sweep$|bias_variance"
)


def _move_mouse(widget, at, held=Qt.MouseButton.NoButton, modifier=PLAIN):
    """Unlike QTest's, this does not wait for the window to repaint."""
    places = QPointF(at), QPointF(widget.mapToGlobal(at))
    QApplication.sendEvent(
        widget, QMouseEvent(QEvent.Type.MouseMove, *places, Qt.MouseButton.NoButton, held, modifier)
    )


def _press(widget, key):
    """A cell's editor commits by a queued call, which a real window handles before the next input."""
    parent = widget.parentWidget()
    is_in_a_cell = parent is not None and isinstance(parent.parentWidget(), QAbstractItemView)
    QTest.keyClick(widget, key)
    if is_in_a_cell:
        pause(0)


class RandomUser:
    def __init__(self, user, folder, seed, roams=True, spacing=1, log=lambda line: None):
        """One who does not roam stays on the workbench that is in view.

        The slow actions and the slow checks come `spacing` times as far apart as in a short test.
        """
        self.roams, self._starts, self._first_size = roams, {}, {}
        self.user, self.window = user, user.window
        self.random = random.Random(seed)
        self.disk = Disk(folder, self.random)
        self.recent = deque(maxlen=30)
        self.count = 0
        self.done = Counter()  # actions on each workbench, and jobs that were completed
        self._spacing, self._log, self._errand = spacing, log, None
        self._gives_up_at = None
        self._note_start()
        user.shell.switched.connect(self._note_start)
        errands = Errands(self)
        self._controls = {
            self.choose: 5,
            self.press_a_button: 10,
            self.slide: 6,
            self.type: 7,
            self.write: 2,
            self.use_a_list: 3,
        }
        slow = {
            self.pick_a_model: 4,
            self.import_a_file: 2,
            self.export: 0.5,
            self.paste: 0.5,
            self.fill_the_disk: 0.3,
            self.leave_the_lesson: 3,
            self.resize: 1,
            errands.try_a_model: 2,
            errands.write_code: 1.5,
            errands.edit_a_diagram: 0.7,
            errands.publish: 0.2,
        }
        if roams:
            slow |= {
                self.switch_workbench: 1,
                self.open_a_lesson: 0.5,
                errands.do_a_task: 0.8,
                errands.use_the_gallery: 0.2,
                errands.hand_in_and_mark: 0.7,
            }
        self.habits = self._controls | {habit: weight / spacing for habit, weight in slow.items()}
        self.habits |= {
            self.do_homework: 2,
            self.use_the_canvas: 20,
            self.point: 16,
            self.take_a_tool: 3,
            self.press_a_key: 4,
            self.zoom: 2,
            self.give_a_command: 12,
            self.drive_the_run: 8,
            self.undo_or_redo: 6,
            self.open_a_page: 3,
            self.use_a_chart: 6,
            self.draw_over_the_picture: 0.5,
            self.empty_the_disk: 1,
            self.simplify: 2,
            errands.type_a_formula: 1.5,
        }

    def act(self, count, faults, before_each=lambda: None):
        try:
            with self.disk.in_use(), random_checks.repeatable_pictures(), random_training.training_watched():
                for number in range(1, count + 1):
                    before_each()
                    self._act_once()
                    assert not faults, faults[0]
                    random_checks.check_fit(self.user)
                    random_checks.check_code_is_kept(self.user)
                    random_training.check_no_leak(self.user)
                    if number % (10 * self._spacing) == 0:
                        self._check_at_rest(in_full=number % (50 * self._spacing) == 0)
                self.disk.is_full, self._errand = False, None
                self.user.run_manager.play(False)
                self._wait_for_files()
                self._answer_dialogs()
                random_checks.check_saved(self.user)
                self.leave_the_lesson()
                random_checks.check_undo(self.user, self._starts)
                assert not faults, faults[0]
        except Exception as error:
            error.add_note("\n".join(["The last actions:", *self.recent, repr(self.user.document.learner)]))
            raise

    def _check_at_rest(self, in_full):
        with random_checks.paused(self.user):
            random_training.check_no_leak(self.user)
            self.done["stored models"] += random_training.check_reopened(self.user)
            if in_full:
                random_checks.check_pictures(self.user)
                random_checks.check_saved(self.user)

    def _act_once(self):
        """An attempt that finds nothing to act on does not count."""
        workbench, outcome = self.user.workspace.workbench, None
        while outcome is None:
            name, outcome = self._attempt()
        self.count += 1
        self.done[workbench.key] += 1
        self._note(workbench.key, name, outcome)
        # Most actions come before the window has repainted after the last one, as on a busy machine.
        if (seconds := self.random.choice(PAUSES)) is not None:
            pause(seconds)
        self._answer_dialogs()
        self._cancel_a_long_task()

    def _cancel_a_long_task(self):
        """This user seldom waits for an animation or a web page of a slow model."""
        if not (task := self.user.shell.background_task).isVisible():
            self._gives_up_at = None
        elif self._gives_up_at is None:
            self._gives_up_at = time.process_time() + self.random.choice(PATIENCE)
        elif time.process_time() > self._gives_up_at:
            self._note("cancel")
            QTest.mouseClick(task.findChild(QToolButton, "cancel"), LEFT)

    def _attempt(self):
        workbench = self.user.workspace.workbench
        if workbench.size(self.user.scene) > max(MOST_POINTS, 2 * self._first_size[workbench.key]):
            return "take_a_small_sample", self.take_a_small_sample()
        if self._errand is None or self.random.random() < 0.05:
            habit = self._any_of(self.habits)
            if not isinstance(outcome := habit(), Generator):
                return habit.__name__, outcome
            self._errand = self._errand or outcome  # one job at a time
        name = self._errand.__name__
        try:
            return name, next(self._errand)
        except StopIteration:
            self._errand = None
            return name, None

    def _note(self, *parts):
        self.recent.append(line := " ".join(map(str, (self.count, *parts)))[:400])
        self._log(line.replace("\n", "\\n"))

    def use_the_canvas(self):
        button = self.random.choice([LEFT] * 8 + [RIGHT, MIDDLE])
        return self._gesture(self.random.choice(self.window.shell.page.canvas_area.canvases), button)

    def point(self):
        """Move the pointer over a plot, or rest it on a widget until its tooltip is due."""
        if self.random.random() < 0.8:
            plot = self.random.choice(
                [each for each in self.user.page.findChildren(PlotView) if each.isVisible()]
                or [self.user.canvas]
            )
            _move_mouse(plot.viewport(), at := self._aim(plot))
            return plot.objectName(), at.toTuple()
        if (widget := self.window.childAt(at := self._place(self.window))) is None:
            return None
        place = self.window.mapToGlobal(at)
        QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, widget.mapFromGlobal(place), place))
        QToolTip.hideText()
        return "tooltip", at.toTuple()

    def use_a_chart(self):
        if self.random.random() < 0.1:
            return self._with_any(ChartPlot, self._ask_for_a_menu)
        return self._with_any(ChartPlot, lambda plot: self._gesture(plot, LEFT))

    def press_a_key(self):
        focused = self.window.focusWidget()
        may_take_it = focused is not None and focused.isVisible() and not isinstance(focused, QAbstractButton)
        target = self.random.choice([self.user.canvas, focused if may_take_it else self.user.canvas])
        _press(target, key := self.random.choice(KEYS))
        return key.name

    def draw_over_the_picture(self):
        self.user.act(name := f"marker_{self.random.choice(['pen', 'spotlight', 'label'])}")
        self.use_the_canvas()
        self.user.act(name)
        return name

    def import_a_file(self):
        if paths := self.disk.data.get(self.user.workspace.workbench.key):
            before = self.user.scene
            self.window.files.open(path := self.random.choice(paths))
            if self.random.random() < 0.7:
                self._wait_for_files()
                self._answer_dialogs()
                self._wait_for_files()
                self.done[f"imports of {self.user.scene.workbench_key}"] += (
                    self.user.scene.data != before.data
                )
            return path.name
        return None

    def export(self):
        return self._give(self._commands(lambda name: name.startswith("export")))

    def take_a_tool(self):
        return self._give(self._commands(lambda name: name.endswith("_tool")))

    def fill_the_disk(self):
        self.disk.is_full = True
        return "full"

    def empty_the_disk(self):
        was_full, self.disk.is_full = self.disk.is_full, False
        return "emptied" if was_full else None

    def switch_workbench(self):
        self.user.act(name := f"workbench_{self.random.choice(REGISTERED).key}")
        return name

    def do_homework(self):
        if self.window.lessons.player.lesson is None:
            return None
        return self._give(["next_page"] * 5 + ["previous_page", "reset_page", "hand_in"])

    def zoom(self):
        at, notches = QPointF(self._place(self.user.canvas)), QPoint(0, 120 * self.random.randint(-9, 9))
        event = QWheelEvent(
            at, at, QPoint(), notches, Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
        )
        QApplication.sendEvent(self.user.canvas.viewport(), event)
        return at.toTuple(), notches.y()

    def give_a_command(self):
        return self._give(self._commands(self.is_allowed))

    def press_a_shortcut(self):
        actions = self.user.workspace.commands.actions
        return self._give(self._commands(lambda name: actions[name].shortcuts() and self.is_allowed(name)))

    def paste(self):
        QApplication.clipboard().setText(text := self.random.choice(PASTED))
        self.user.act("paste")
        return text

    def drive_the_run(self):
        name = self._give(["play", "restart", "step_back", "step_forward", "epoch_back"])
        self.user.run_manager.play(playing := self.random.random() < 0.8)
        return name, playing

    def undo_or_redo(self):
        return self._give(["undo", "undo", "redo"])

    def pick_a_model(self):
        picker = self.user.find("model_picker")
        picker.list_all()
        return self._choose_in(picker) if picker.isEnabled() else None

    def choose(self, within=None):
        return self._with_any(QComboBox, self._choose_in, within)

    def press_a_button(self, within=None):
        def press(button):
            if isinstance(button, QToolButton) and button.menu():  # a click would block until it closed
                button.menu().aboutToShow.emit()
                return self._choose_from(button.menu())
            if (
                button.contextMenuPolicy() == Qt.ContextMenuPolicy.CustomContextMenu
                and self.random.random() < 0.5
            ):
                return self._ask_for_a_menu(button)
            return QTest.mouseClick(button, LEFT)

        return self._with_any(QAbstractButton, press, within)

    def slide(self, within=None):
        def slide(slider):
            low, high = slider.minimum(), slider.maximum()
            slider.setValue(
                self.random.choice([low, high, *(self.random.randint(low, high) for _ in range(4))])
            )
            return slider.value()

        return self._with_any(QSlider, slide, within)

    def type(self, within=None):
        def type_into(field):
            field.setText(text := self.random.choice(TYPED))
            _press(field, Qt.Key.Key_Return)
            return text

        return self._with_any(QLineEdit, type_into, within)

    def write(self, within=None):
        def write_in(field):
            if not field.isReadOnly():
                text = self.random.choice(TYPED) + self.random.choice(["", "\n", "\t", "$"])
                field.insertPlainText(text)
                return repr(text)
            return None

        return self._with_any(QPlainTextEdit, write_in, within)

    def use_a_list(self, within=None):
        def use(view):
            QTest.mouseClick(view.viewport(), LEFT, PLAIN, self._place(view.viewport()))
            cell = view.currentIndex() if isValid(view) else None
            if (
                cell
                and cell.flags() & Qt.ItemFlag.ItemIsEditable
                and view.editTriggers()
                and self.random.random() < 0.6
            ):
                # This form refuses quietly if the click has opened the editor, or will after a short delay.
                view.edit(cell, QAbstractItemView.EditTrigger.AllEditTriggers, None)
                for field in [each for each in view.viewport().findChildren(QLineEdit) if each.isVisible()][
                    :1
                ]:
                    field.setText(self.random.choice(TYPED))
                    _press(field, Qt.Key.Key_Return)

        return self._with_any(QAbstractItemView, use, within)

    def open_a_page(self):
        self.window.shell.page.drawer.open_page(
            key := self.random.choice(self.window.shell.page.drawer.offered or ["code"])
        )
        return key

    def open_a_lesson(self):
        self.window.lessons.open(
            key := self.random.choice([lesson.key for lesson in built_in_lessons()] or ["none"])
        )
        return key

    def leave_the_lesson(self):
        return self._give(["leave_lesson"])

    def resize(self):
        self.window.resize(*(size := self.random.choice([(1280, 720), (1000, 600), (1920, 1080)])))
        return size

    def simplify(self):
        """Leave a state in which every action is slow: many canvases, or a large window."""
        if len(self.user.scene.models) > 1 and self.random.random() < 0.5:
            return self._give(["only_this_model"])
        if self.window.width() > 1280 or (self.window.height() > 600 and self.random.random() < 0.1):
            self.window.resize(1000, 600)
            return "a small window"
        return None

    def take_a_small_sample(self):
        return self.user.document.replace("Load", lambda scene: workbench_of(scene).sample_scene())

    def is_allowed(self, name):
        if name in NEVER or (name.startswith("workbench_") and not self.roams):
            return False
        return not SLOW.match(name) or self.random.random() < 1 / self._spacing

    def _commands(self, is_wanted):
        return [name for name in self.user.workspace.commands.actions if is_wanted(name)]

    def _give(self, names):
        """Give one of these commands, unless it is disabled."""
        if names and self.user.workspace.commands.actions[name := self.random.choice(names)].isEnabled():
            self.user.act(name)
            return name
        return None

    def _wait_for_files(self):
        """An export may train for two minutes before its bar moves, so this user may give up here too."""
        task = self.user.shell.background_task

        def has_ended():
            self._cancel_a_long_task()
            return not task.isVisible()

        until(has_ended)

    def open_dialog(self):
        if sum(window.isVisible() for window in QApplication.topLevelWindows()) == 1:
            return None  # as is usual, and far quicker to tell than by a search of the widgets
        return next(
            (w for w in QApplication.topLevelWidgets() if isinstance(w, QDialog) and w.isVisible()), None
        )

    def _note_start(self):
        workspace = self.user.workspace
        if workspace.workbench.key not in self._first_size:
            self._first_size[workspace.workbench.key] = workspace.workbench.size(
                workspace.workbench.sample_scene()
            )
        self._starts.setdefault(
            workspace.workbench.key, (workspace.history_before_lesson or workspace.document.history).scene
        )

    def _with_any(self, kind, use, within=None):
        window = within or self.window
        widgets = [w for w in window.findChildren(kind) if w.isVisible()]
        widget = self.random.choice(widgets) if widgets else None
        if (
            widget
            and widget.isEnabled()
            and widget.window() is window
            and self.is_allowed(widget.objectName())
        ):
            self._log(f"Next: {type(widget).__name__} {widget.objectName()}")  # in case the process crashes
            return widget.objectName(), use(widget)
        return None

    def _choose_in(self, box):
        rows = [row for row in range(box.count()) if box.itemData(row) is not None]
        if rows:
            box.setCurrentIndex(row := self.random.choice(rows))
            return row
        return None

    def _ask_for_a_menu(self, widget):
        at = widget.rect().center()
        QApplication.sendEvent(
            widget, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, widget.mapToGlobal(at))
        )

    def _choose_from(self, menu):
        actions = [
            a for a in menu.actions() if a.isVisible() and a.text() and self.is_allowed(a.objectName())
        ]
        if actions:
            text = (action := self.random.choice(actions)).text()
            action.trigger()
            return text
        return None

    def _place(self, plot):
        return QPoint(
            self.random.randint(1, max(plot.width(), 2)), self.random.randint(1, max(plot.height(), 2))
        )

    def _aim(self, plot):
        """Often at a dot or a label, since the parts of a diagram are small."""
        marks = [mark for layer in plot.layers.values() for mark in layer.marks]
        places = [(mark.x, mark.y) for mark in marks if isinstance(mark, Label)]
        places += [self.random.choice(mark.xy) for mark in marks if isinstance(mark, Dots) and len(mark.xy)]
        place = np.array(self.random.choice(places)) if places and self.random.random() < 0.5 else None
        if place is not None and plot.shown.view.holds(place):
            return plot.position_of(place).toPoint()
        return self._place(plot)

    def _gesture(self, plot, button):
        viewport, modifier, at = plot.viewport(), self.random.choice([PLAIN, PLAIN, SHIFT]), self._aim(plot)
        name, start = plot.objectName(), at.toTuple()
        _move_mouse(viewport, at)
        QTest.mousePress(viewport, button, modifier, at)
        for _ in range(self.random.choice([0] * 6 + [1, 1, 1, 3])):
            at += QPoint(self.random.randint(-40, 40), self.random.randint(-40, 40))
            at = self._aim(plot) if self.random.random() < 0.2 else at
            _move_mouse(viewport, at, button, modifier)
            pause(0)
            if self.random.random() < 0.05:
                self._note("in mid-drag", self.random.choice([self.undo_or_redo, self.press_a_shortcut])())
            if not (isValid(viewport) and viewport.isVisible()):
                break
        if isValid(viewport):
            QTest.mouseRelease(viewport, button, modifier, at)
        if (
            isValid(viewport)
            and viewport.isVisible()
            and self.random.random() < 0.05
            and not self.open_dialog()
        ):
            QTest.mouseDClick(viewport, button, modifier, at)
            QTest.mouseRelease(viewport, button, modifier, at)
        return name, button.name, modifier.name, start, at.toTuple()

    def _any_of(self, habits):
        return self.random.choices(list(habits), list(habits.values()))[0]

    def _answer_dialogs(self):
        """Try a few of a dialog's controls, and then press its main button or close it."""
        if (popup := QApplication.activePopupWidget()) is not None:
            popup.close()
            if isinstance(popup, QMenu) and self.roams:
                self._note("menu", self._choose_from(popup))
        while dialog := self.open_dialog():
            name, is_open = dialog.objectName(), [True]
            dialog.finished.connect(lambda _, is_open=is_open: is_open.clear())
            for _ in range(self.random.choice([0, 0, 1, 3])):
                habit = self._any_of(self._controls)
                self._note(name, habit.__name__, is_open and habit(dialog))
                pause(0.002)
            if is_open and self.random.random() < 0.75:
                self._confirm(dialog, is_open)
            if is_open:
                dialog.reject()
            pause(0)

    def confirm_any_dialog(self):
        if (dialog := self.open_dialog()) is not None:
            is_open = [True]
            dialog.finished.connect(lambda _: is_open.clear())
            self._confirm(dialog, is_open)

    def _confirm(self, dialog, is_open):
        name = dialog.objectName()
        for _ in range(2):  # reading, and then converting
            until(lambda: not (is_open and any(worker.busy for worker in dialog.findChildren(Worker))))
            pause(0.005)
        if not is_open:
            return
        for field in dialog.findChildren(QLineEdit, "student_name"):
            field.setText(field.text() or "A student")
        for button in dialog.findChildren(QPushButton):
            if is_open and button.isDefault() and button.isEnabled():
                self._note(name, "confirm")
                button.click()
