"""A seeded user who does anything at all to the real window, without waiting for training."""

import random
from collections import Counter, deque

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QSlider,
    QToolButton,
)
from shiboken6 import isValid

from playground.engine.worker import Worker
from playground.lessons.library import built_in_lessons
from playground.ui.plots.chart_view import ChartPlot
from playground.workbench.registry import REGISTERED, workbench_of
from tests.ui import random_checks, random_training
from tests.ui.driver import LEFT, MIDDLE, PLAIN, RIGHT, SHIFT, pause, until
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


class RandomUser:
    def __init__(self, user, folder, seed, roams=True):
        """One who does not roam stays on the workbench that is in view."""
        self.roams, self._starts, self._first_size = roams, {}, {}
        self.user, self.window = user, user.window
        self.random = random.Random(seed)
        self.disk = Disk(folder, self.random)
        self.recent = deque(maxlen=12)
        self.done = Counter()  # actions on each workbench, and imports and markings that were completed
        self._note_start()
        user.shell.switched.connect(self._note_start)
        self._controls = {
            self.choose: 7,
            self.press_a_button: 10,
            self.slide: 6,
            self.type: 7,
            self.write: 2,
            self.use_a_list: 3,
        }
        self.habits = self._controls | {
            self.use_the_canvas: 22,
            self.press_a_key: 4,
            self.zoom: 2,
            self.give_a_command: 16,
            self.drive_the_run: 8,
            self.undo_or_redo: 6,
            self.pick_a_model: 4,
            self.open_a_page: 6,
            self.use_a_chart: 6,
            self.draw_over_the_picture: 0.7,
            self.import_a_file: 2,
            self.export: 0.5,
            self.paste: 0.5,
            self.fill_or_empty_the_disk: 0.7,
            self.switch_workbench: 1.5 * roams,
            self.open_a_lesson: 0.8 * roams,
            self.do_homework: 5 * roams,
            self.hand_in_and_mark: 1.5 * roams,
            self.leave_the_lesson: 1.5,
            self.resize: 0.4,
        }

    def act(self, count, faults, before_each=lambda: None):
        try:
            with self.disk.in_use(), random_checks.repeatable_pictures(), random_training.training_watched():
                for number in range(1, count + 1):
                    before_each()
                    self._act_once()
                    assert not faults, faults[0]
                    random_checks.check_fit(self.user)
                    random_training.check_no_leak(self.user)
                    if number % 10 == 0:
                        with random_checks.paused(self.user):
                            random_training.check_no_leak(self.user)
                            self.done["stored models"] += random_training.check_reopened(self.user)
                    if number % 50 == 0:
                        random_checks.check_pictures(self.user)
                        random_checks.check_saved(self.user)
                self.disk.is_full = False
                self.user.run_manager.play(False)
                self._wait_for_files()
                self._answer_dialogs()
                random_checks.check_saved(self.user)
                self.leave_the_lesson()
                random_checks.check_undo(self.user, self._starts)
                assert not faults, faults[0]
        except AssertionError as error:
            error.add_note(f"after {list(self.recent)}\nwith {self.user.document.learner!r}")
            raise

    def _act_once(self):
        workbench = self.user.workspace.workbench
        is_large = workbench.size(self.user.scene) > max(MOST_POINTS, 2 * self._first_size[workbench.key])
        habit = self.take_a_small_sample if is_large else self._any_of(self.habits)
        self.done[workbench.key] += 1
        self.recent.append((habit.__name__, habit()))
        pause(self.random.choice([0] * 12 + [0.002] * 5 + [0.01, 0.01, 0.03]))
        self._answer_dialogs()

    def use_the_canvas(self):
        button = self.random.choice([LEFT] * 8 + [RIGHT, MIDDLE])
        return self._gesture(self.random.choice(self.window.shell.page.canvas_area.canvases), button)

    def use_a_chart(self):
        if self.random.random() < 0.1:
            return self._with_any(ChartPlot, self._ask_for_a_menu)
        return self._with_any(ChartPlot, lambda plot: self._gesture(plot, LEFT))

    def press_a_key(self):
        focused = self.window.focusWidget()
        may_take_it = focused is not None and focused.isVisible() and not isinstance(focused, QAbstractButton)
        target = self.random.choice([self.user.canvas, focused if may_take_it else self.user.canvas])
        QTest.keyClick(target, key := self.random.choice(KEYS))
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
        self.user.act(
            name := self.random.choice([name for name in self._commands() if name.startswith("export")])
        )
        return name

    def hand_in_and_mark(self):
        lessons = self.window.lessons
        if lessons.player.lesson is None:
            return
        self.user.act("hand_in")
        self._answer_dialogs()
        self.user.shell.writer.flush()
        self.user.act("mark_hand_ins")
        if lessons.marks is not None and lessons.marks.isVisible():
            until(lambda: not lessons.marks.findChild(Worker).busy)
            pause(0)
            if rows := [at for at, row in enumerate(lessons.marks.sheet.rows) if row.pages]:
                self.done["markings"] += 1
                lessons.marks.open(self.random.choice(rows), self.random.randint(-1, 4))
        return

    def fill_or_empty_the_disk(self):
        self.disk.is_full = not self.disk.is_full and self.random.random() < 0.4
        return self.disk.is_full

    def switch_workbench(self):
        self.user.act(name := f"workbench_{self.random.choice(REGISTERED).key}")
        return name

    def do_homework(self):
        player = self.window.lessons.player
        if player.lesson is None:
            return self.use_the_canvas()
        name = self.random.choice(["next_page"] * 5 + ["previous_page", "reset_page", "hand_in"])
        self.user.act(name)
        return name

    def zoom(self):
        at, notches = QPointF(self._place(self.user.canvas)), QPoint(0, 120 * self.random.randint(-9, 9))
        event = QWheelEvent(
            at, at, QPoint(), notches, Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
        )
        QApplication.sendEvent(self.user.canvas.viewport(), event)

    def give_a_command(self):
        self.user.act(name := self.random.choice(self._commands()))
        return name

    def press_a_shortcut(self):
        actions = self.user.workspace.commands.actions
        self.user.act(
            name := self.random.choice([name for name in self._commands() if actions[name].shortcuts()])
        )
        return name

    def paste(self):
        QApplication.clipboard().setText(text := self.random.choice(PASTED))
        self.user.act("paste")
        return text

    def drive_the_run(self):
        self.user.act(self.random.choice(["play", "restart", "step_back", "step_forward", "epoch_back"]))
        self.user.run_manager.play(self.random.random() < 0.8)

    def undo_or_redo(self):
        self.user.act(self.random.choice(["undo", "undo", "redo"]))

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
            QTest.keyClick(field, Qt.Key.Key_Return)
            return text

        return self._with_any(QLineEdit, type_into, within)

    def write(self, within=None):
        def write_in(field):
            if not field.isReadOnly():
                field.insertPlainText(self.random.choice(TYPED) + self.random.choice(["", "\n", "\t", "$"]))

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
                view.edit(cell)
                for field in view.viewport().findChildren(QLineEdit):
                    field.setText(self.random.choice(TYPED))
                    QTest.keyClick(field, Qt.Key.Key_Return)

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
        self.user.act("leave_lesson")

    def resize(self):
        self.window.resize(*self.random.choice([(1280, 720), (1000, 600), (1920, 1080)]))

    def take_a_small_sample(self):
        self.user.document.replace("Load", lambda scene: workbench_of(scene).sample_scene())

    def _commands(self):
        names = [name for name in self.user.workspace.commands.actions if name not in NEVER]
        return [name for name in names if self.roams or not name.startswith("workbench_")]

    def _wait_for_files(self):
        """An animation of several networks is slow, but it hangs only if its bar stands still."""
        task = self.user.shell.background_task
        title, bar = task.findChild(QLabel), task.findChild(QProgressBar)
        while task.isVisible():
            stage = title.text(), bar.value()
            try:
                until(lambda stage=stage: not task.isVisible() or (title.text(), bar.value()) != stage)
            except AssertionError as error:
                error.add_note(f"{stage[0]} stands still at {stage[1]}%")
                raise

    def _open_dialog(self):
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
        widgets = [
            w
            for w in window.findChildren(kind)
            if w.isVisible() and w.isEnabled() and w.window() is window and w.objectName() not in NEVER
        ]
        if widgets:
            widget = self.random.choice(widgets)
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
        actions = [a for a in menu.actions() if a.isVisible() and a.text() and a.objectName() not in NEVER]
        if actions:
            text = (action := self.random.choice(actions)).text()
            action.trigger()
            return text
        return None

    def _place(self, plot):
        return QPoint(
            self.random.randint(1, max(plot.width(), 2)), self.random.randint(1, max(plot.height(), 2))
        )

    def _gesture(self, plot, button):
        viewport, modifier, at = plot.viewport(), self.random.choice([PLAIN, PLAIN, SHIFT]), self._place(plot)
        name = plot.objectName()
        QTest.mouseMove(viewport, at)
        QTest.mousePress(viewport, button, modifier, at)
        for _ in range(self.random.choice([0, 0, 1, 4])):
            at += QPoint(self.random.randint(-40, 40), self.random.randint(-40, 40))
            QTest.mouseMove(viewport, at)
            pause(0.001)
            if self.random.random() < 0.05:
                self.recent.append(
                    ("in mid-drag", self.random.choice([self.undo_or_redo, self.press_a_shortcut])())
                )
            if not (isValid(viewport) and viewport.isVisible()):
                break
        if isValid(viewport):
            QTest.mouseRelease(viewport, button, modifier, at)
        if (
            isValid(viewport)
            and viewport.isVisible()
            and self.random.random() < 0.05
            and not self._open_dialog()
        ):
            QTest.mouseDClick(viewport, button, modifier, at)
            QTest.mouseRelease(viewport, button, modifier, at)
        return name

    def _any_of(self, habits):
        return self.random.choices(list(habits), list(habits.values()))[0]

    def _answer_dialogs(self):
        """Try a few of a dialog's controls, and then press its main button or close it."""
        if (popup := QApplication.activePopupWidget()) is not None:
            popup.close()
            if isinstance(popup, QMenu) and self.roams:
                self.recent.append(("menu", self._choose_from(popup)))
        while dialog := self._open_dialog():
            name, is_open = dialog.objectName(), [True]
            dialog.finished.connect(lambda _, is_open=is_open: is_open.clear())
            for _ in range(self.random.choice([0, 0, 1, 3])):
                habit = self._any_of(self._controls)
                self.recent.append((name, habit.__name__, is_open and habit(dialog)))
                pause(0.002)
            if is_open and self.random.random() < 0.75:
                self._confirm(dialog, is_open)
            if is_open:
                dialog.reject()
            pause(0)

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
                self.recent.append((name, "confirm"))
                button.click()
