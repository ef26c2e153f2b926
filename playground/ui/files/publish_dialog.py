"""Choosing up to two settings that the reader of a web page can vary."""

from PySide6.QtWidgets import QLineEdit

from playground.lessons.lesson import Lesson
from playground.limits import UserError
from playground.ui.dialog import Dialog
from playground.ui.files.save_dialog import ask_where_to_save
from playground.ui.files.web_page import MAX_VARIED, WebPage, split_values
from playground.ui.widgets import STRETCH, Choice, button, column, label, named, row
from playground.ui.workspace import Workspace

ABOUT = (
    "The page plays the run in any browser, with no install. Its reader gets a slider for each setting that "
    "you choose here. Every value is trained beforehand."
)


class PublishDialog(Dialog):
    def __init__(self, workspace: Workspace, lesson: Lesson, stem: str = "") -> None:
        super().__init__(workspace.window, "publish_dialog", "Export a Web Page")
        self._workspace, self._lesson, self._stem = workspace, lesson, stem
        learners = [entry.learner for page in lesson.pages for entry in page.scene.models]
        labels = {name: setting.label for each in learners for name, setting in each.applicable().items()}
        options = [("Vary nothing", ""), *((text, name) for name, text in labels.items())]
        self._rows = [
            (
                Choice(f"publish_setting_{at}", f"Setting {at} to vary", options).shrinkable(16),
                named(
                    QLineEdit(placeholderText="Values, such as 1, 5, 25"),
                    f"publish_values_{at}",
                    "Its values",
                ),
            )
            for at in range(1, MAX_VARIED + 1)
        ]
        self._problem = named(label(role="warning", wrap=True), "publish_problem", "Problem")
        save = button("Save…", "publish_save", self._save, role="primary")
        footer = row(button("Cancel", "publish_cancel", self.reject), STRETCH, save)
        rows = (row(*parts) for parts in self._rows)
        self.setLayout(column(label(ABOUT, wrap=True), *rows, self._problem, footer, margin=16, spacing=10))
        self.setMinimumWidth(480)
        save.setDefault(True)

    def _save(self) -> None:
        chosen = [
            (name, split_values(values.text())) for box, values in self._rows if (name := box.currentData())
        ]
        try:
            if not all(values for _, values in chosen) or len(dict(chosen)) < len(chosen):
                raise UserError("Choose each setting once, and type its values with commas between them.")
            page = WebPage(self._lesson, dict(chosen))
        except UserError as error:
            self._problem.setText(str(error))
            return
        if path := ask_where_to_save(self._workspace, "Web page", ".html", stem=self._stem):
            self._workspace.services.export_in_steps(path, "Making the web page", page.html)
            self.accept()
