"""The tab of the lesson editor that sets a page's coding task."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from playground.lessons.lesson import CodingTask, Page
from playground.sandbox.rule_text import rule_text
from playground.sandbox.user_code import code_of
from playground.ui.code_editor import CodeEditor
from playground.ui.lessons.form_parts import FormPart
from playground.ui.shell import Shell
from playground.ui.widgets import STRETCH, button, label, row


class CodingPart(FormPart):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._shown = shell, CodingTask()
        self._task = self.prose(
            "coding_task", "What to write", "What the student should write for this model"
        )
        self._editors: dict[str, CodeEditor] = {}
        items: list[QWidget | QLayout] = []
        for name, caption, default in (
            (
                "starter",
                "Starter code",
                "If this is empty, students start from the signatures and docstrings.",
            ),
            ("solution", "Your solution", "If this is empty, the built-in rule is the solution."),
        ):
            editor = self._editors[name] = CodeEditor(shell.appearance, f"edit_{name}", caption)
            editor.setPlaceholderText(default)
            editor.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            editor.setMinimumHeight(60)
            editor.edited.connect(self.edited)
            tip = "Copy the code of the model on the canvas. You can write and try it on the Code page."
            take = button("Take from the Code page", f"take_{name}", partial(self._take, editor), tip)
            items += [row(label(caption, "small"), STRETCH, take), editor]
        self.arrange(self._task, *items)

    def show_page(self, page: Page) -> None:
        self._shown = task = page.content.coding or CodingTask()
        self._task.setPlainText(task.task)
        for name, editor in self._editors.items():
            editor.show_text(getattr(task, name))

    def fields(self) -> dict[str, Any]:
        texts = {name: editor.toPlainText() for name, editor in self._editors.items()}
        texts = {name: text if text.strip() else "" for name, text in texts.items()}
        kept = CodingTask() if texts["solution"] else self._shown  # a student's copy keeps its cases
        task = kept.model_copy(update={"task": self._task.toPlainText(), **texts})
        return {"coding": None if task == CodingTask() else task}

    def _take(self, editor: CodeEditor) -> None:
        learner = self._shell.document.learner
        if text := code_of(learner) or rule_text(learner):
            editor.selectAll()
            editor.insertPlainText(text)  # which can be undone
        else:
            self.refused.emit("The rule of the model on the canvas cannot be edited.")
