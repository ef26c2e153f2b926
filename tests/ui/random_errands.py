"""Jobs of several actions, which the random user would seldom finish by chance.

Each is a generator that yields after every action. Other actions can come between, so each step looks at the
window again.
"""

from functools import cache
from zipfile import ZipFile

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QPushButton, QWidget

from playground.engine.worker import Worker
from playground.lessons.code_cases import solution_text
from playground.lessons.library import built_in_lessons
from playground.lessons.matching import LEFT_OUT
from playground.ui.panels.formula_field import FormulaField
from playground.workbench import model_edits
from tests.random_texts import code_change, random_formula
from tests.ui.driver import LEFT, pause, until

CONTROL = Qt.KeyboardModifier.ControlModifier
DIAGRAMS = {
    "worlds": ["machine-care", "weather"],
    "sequences": ["umbrellas", "casino", "parity", "delay", "pattern", "adder"],
}


@cache
def _sample(workbench, key):
    return workbench.sample_scene(key)


def _with_a_formula(learner):
    """The learner with each choice that brings a formula into use."""
    choices = [{name: value} for name, setting in learner.describe().items() for value in setting.choices]
    for choice in [{}, *choices]:
        try:
            changed = learner.changed(**choice)
        except ValueError:
            continue
        if any(setting.variables for setting in changed.applicable().values()):
            yield changed


class Errands:
    def __init__(self, someone):
        self.someone, self.user, self.random = someone, someone.user, someone.random
        self.window, self.done, self.disk = someone.window, someone.done, someone.disk

    def try_a_model(self):
        """Every model has the same chance, although few samples may suit it."""
        yield self._load_a_model(lambda learner: [learner])

    def type_a_formula(self):
        if not self._shown(FormulaField):
            if self.someone.is_allowed("workbench_points"):
                yield self._command("workbench_points")
            yield self._load_a_model(_with_a_formula)
            yield self._click("more_settings")
        if fields := self._shown(FormulaField):
            field = self.random.choice(fields)
            setting = field._setting
            text = random_formula(self.random, setting.variables, self.random.choice([1, 1, 2, 2, 4]))
            if setting.examples and self.random.random() < 0.3:
                text = self.random.choice(setting.examples)
            yield from self._fill_in(field.text.objectName(), text)
            self.done["formulas"] += 1

    def write_code(self):
        if self.user.document.learner.user_code is None:
            if not self.user.document.learner.editable_rule() or self.user.workspace.in_lesson:
                yield self._load_a_model(lambda learner: [learner] if learner.editable_rule() else [])
            yield self._command("show_code")
            name = self.random.choice(["edit_rule", "edit_rule", "edit_rule", "edit_signatures"])
            if self._shown(QWidget, "edit_code"):
                self.user.page.findChild(QAction, name).trigger()
                yield name
        else:
            yield self._command("show_code")
        yield from self._change_and_run_code()

    def edit_a_diagram(self):
        key = self.user.workspace.workbench.key
        if key not in DIAGRAMS:
            if not self.someone.roams:
                return
            yield self._command(f"workbench_{(key := self.random.choice(list(DIAGRAMS)))}")
        workbench = self.user.workspace.workbench
        if workbench.key != key:
            return
        yield self._load(_sample(workbench, self.random.choice(DIAGRAMS[key])))
        self.done["diagrams"] += 1
        someone = self.someone
        for _ in range(self.random.randint(10, 30)):
            yield self.random.choice(
                [someone.use_the_canvas] * 4 + [someone.take_a_tool, someone.use_a_list, someone.type]
            )()

    def do_a_task(self):
        """Answer a lesson's question about a formula, or write its code."""
        keys = [each.key for each in built_in_lessons() if each.key.startswith(("set-", "write-"))]
        self.window.lessons.open(key := self.random.choice(keys))
        self._wait_for_the_disk()
        self.someone.confirm_any_dialog()  # a personal lesson asks for a name
        self._wait_for_the_disk()
        yield key
        player = self.window.lessons.player
        pages = player.lesson.pages if player.lesson else ()
        if not (
            tasks := [at for at, page in enumerate(pages) if page.content.coding or page.content.formula]
        ):
            return
        player.turn_to(at := self.random.choice(tasks))
        yield f"page {at + 1}"
        self.done["tasks"] += 1
        if (question := pages[at].content.formula) is not None:
            text = self.random.choice([question.answer, random_formula(self.random, ["x", "w"]), "[1, 2; 3]"])
            yield from self._fill_in("answer_formula", text)
            yield self._click("check_formula")
        else:
            yield from self._fill_in("rule_code", solution_text(pages[at]))
            yield from self._change_and_run_code()

    def use_the_gallery(self):
        self.user.act("choose_lesson")
        if (gallery := self.someone.open_dialog()) is not None:
            words = self.random.choice(["", "margin", "ker", "write a", "<b>", "set"])
            QTest.keyClicks(gallery.findChild(QLineEdit, "lesson_search"), words)
            if gallery.shown:
                QTest.mouseClick(card := self.random.choice(gallery.shown), LEFT)
                self.done["lessons from the gallery"] += 1
                yield card.lesson.key

    def publish(self):
        is_lesson = self.user.workspace.in_lesson and self.random.random() < 0.3
        self.user.act(name := "publish_lesson" if is_lesson else "export_web_page")
        values = self.random.choice(["1, 2", "2", "0.1, abc", "<b>", ""])
        if (dialog := self.someone.open_dialog()) is not None:
            box = dialog.findChild(QComboBox, "publish_setting_1")
            box.setCurrentIndex(self.random.randrange(box.count()) if values else 0)
            QTest.keyClicks(dialog.findChild(QLineEdit, "publish_values_1"), values)
            name = name, box.currentData(), values
            dialog.findChild(QPushButton, "publish_save").click()
        yield name

    def hand_in_and_mark(self):
        lessons = self.window.lessons
        if lessons.player.lesson is None:
            yield from self.do_a_task()
        self.user.act("hand_in")
        self.someone.confirm_any_dialog()
        yield "hand_in"
        self.user.shell.writer.flush()
        with ZipFile(self.disk.folder / "1.zip", "w") as archive:
            for at, path in enumerate(sorted(self.disk.folder.glob("*.handin")), 1):
                archive.write(path, f"student_{at}_7_work.handin" if at > 1 else path.name)
        with self.disk.choosing("1.zip"):
            name = self._command(self.random.choice(["mark_hand_ins", "mark_zip"]))
        yield name
        if (marks := lessons.marks) is None or not marks.isVisible():
            return
        until(lambda: not marks.findChild(Worker).busy)
        if rows := [at for at, row in enumerate(marks.sheet.rows) if row.pages]:
            self.done["markings"] += 1
            marks.open(self.random.choice(rows), self.random.randint(-1, 4))
            self._wait_for_the_disk()
            yield "a student's page"
            yield from self._fill_in("page_comment", self.random.choice(["Good <b>&", "=1+1", "猫"]))
            for name in ("page_mark", "written_score"):
                yield from self._fill_in(name, self.random.choice(["0", "0.5", "9", "x"]))
            yield self._fill_the_gradebook()
            yield self._click("feedback_answers")
            yield self._click("write_feedback")
        if self.random.random() < 0.7:
            yield self._click("close_marks")

    def _fill_the_gradebook(self):
        with self.disk.choosing(self.random.choice(self.disk.gradebooks)):
            name = self._click("fill_gradebook")
        if name and (dialog := self.someone.open_dialog()) is not None:
            for part in ("column", "match_1"):
                if (box := dialog.findChild(QComboBox, f"gradebook_{part}")) is not None and box.count():
                    box.setCurrentIndex(self.random.choice([box.findData(LEFT_OUT), box.count() - 1]))
            if (save := dialog.findChild(QPushButton, "gradebook_save")).isEnabled():
                save.click()
                self.done["gradebooks"] += 1
        return name

    def _change_and_run_code(self):
        for _ in range(self.random.randint(0, 2)):
            if not (editors := self._shown(QWidget, "rule_code")) or editors[0].isReadOnly():
                return
            start, end, text = code_change(self.random, editors[0].toPlainText())
            cursor = editors[0].textCursor()
            cursor.setPosition(start)
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            editors[0].setTextCursor(cursor)
            yield from self._type("rule_code", text.replace("\n    ", "\n"))  # the editor indents
        for editor in self._shown(QWidget, "rule_code"):
            QTest.keyClick(editor, Qt.Key.Key_Return, CONTROL)
            self.done["runs of code"] += 1
            yield "Ctrl+Return"

    def _fill_in(self, name, text):
        for field in self._shown(QWidget, name):
            field.setFocus()
            field.selectAll()
            yield from self._type(name, text + ("\n" if isinstance(field, QLineEdit) else ""))

    def _type(self, name, text):
        """Each key is an action. All but the end of a long text is pasted."""
        start = max(len(text) - 12, 0) if text.isascii() else len(text.rstrip("\n"))
        for part in filter(None, [text[:start], *text[start:]]):
            if not (fields := self._shown(QWidget, name)):
                return
            if part == "\n":
                QTest.keyClick(fields[0], Qt.Key.Key_Return)
            elif len(part) == 1 and part.isascii():
                QTest.keyClicks(fields[0], part)
            else:
                QApplication.clipboard().setText(part)
                fields[0].paste()
            self.done["typed keys"] += 1
            yield name, part

    def _load_a_model(self, variants):
        """`variants` gives the forms of a learner that would do, which may be none."""
        workbench = self.user.workspace.workbench
        for kind in self.random.sample(list(workbench.learners.values()), len(workbench.learners)):
            if not list(variants(kind())):
                continue
            for key in self.random.sample(list(workbench.samples), len(workbench.samples)):
                suits = kind in workbench.choices(scene := _sample(workbench, key))
                if suits and (learners := list(variants(workbench.new_learner(scene, kind.key)))):
                    return self._load(model_edits.with_models(scene, [self.random.choice(learners)]))
        return None

    def _load(self, scene):
        self.user.act("leave_lesson")
        workspace = self.user.shell.take_canvas(scene.workbench_key)
        workspace.replace("Load", lambda _: scene)
        return workspace.workbench.sample_key(scene), repr(scene.models[0].learner)

    def _shown(self, kind, *name):
        return [
            each for each in self.window.findChildren(kind, *name) if each.isVisible() and each.isEnabled()
        ]

    def _click(self, name):
        for button in self._shown(QWidget, name):
            QTest.mouseClick(button, LEFT)
            return name
        return None

    def _command(self, name):
        self.user.act(name)
        return name

    def _wait_for_the_disk(self):
        for _ in range(2):  # a lesson is read, and then its progress
            until(lambda: not self.user.shell.writer.busy)
            pause(0)
