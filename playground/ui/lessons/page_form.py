"""The fields of one page in the lesson editor."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget

from playground.lessons.faults import size_fault
from playground.lessons.lesson import MAX_PROSE, Page, PageContent
from playground.ui.lessons.coding_part import CodingPart
from playground.ui.lessons.form_parts import ControlsPart, FormPart, MorePart, TextPart
from playground.ui.lessons.formula_part import FormulaPart
from playground.ui.lessons.question_parts import AnswersPart, ChallengePart, PredictionPart
from playground.ui.shell import Shell
from playground.ui.widgets import named, scrolling


class PageForm(QTabWidget):
    edited = Signal(object)  # PageContent
    scene_edited = Signal(object)
    warned = Signal(str)  # "" once the cause has gone

    def __init__(self, shell: Shell, add_picture: Callable[[], object]) -> None:
        super().__init__()
        named(self.tabBar(), "page_parts", "Parts of the page", role="open")
        self.tabBar().setStyleSheet("QTabBar::tab { padding: 5px 4px; }")
        self.setDocumentMode(True)
        self._content: PageContent | None = None
        self._text = TextPart(shell.appearance, add_picture)
        self._parts: dict[str, FormPart] = {
            "Text": self._text,
            "Controls": ControlsPart(),
            "Predict": PredictionPart(),
            "Challenge": ChallengePart(),
            "Number or words": AnswersPart(),
            "Formula": FormulaPart(shell.appearance),
            "Code": CodingPart(shell),
            "More": MorePart(),
        }
        answers = QTabWidget(documentMode=True)  # in a second row, since one row cannot hold all the tabs
        named(answers.tabBar(), "answer_kinds", "Kinds of answer", role="open")
        for title, part in self._parts.items():
            tabs = answers if isinstance(part, AnswersPart | FormulaPart | CodingPart) else self
            tabs.addTab(scrolling(part, f"{title.split()[0].lower()}_part"), title)
            part.edited.connect(partial(self._collect, part))
            part.scene_edited.connect(self.scene_edited)
            part.refused.connect(self.warned)
        self.insertTab(self.count() - 1, answers, "Answers")

    def show_page(self, page: Page | None) -> None:
        self._content = None  # so that filling the fields is not taken for editing
        self.setVisible(page is not None)
        if page is not None:
            for part in self._parts.values():
                part.show_page(page)
            self.show_preview(page.content)
            self._content = page.content

    def start_typing(self) -> None:
        self.setCurrentIndex(0)
        self._text.text.setFocus()

    def insert_picture(self, name: str) -> None:
        self._text.text.insertPlainText(f"\n![]({name})\n")

    def _collect(self, part: FormPart) -> None:
        """Read only the tab that was edited, so that the others keep any values that the form cannot show."""
        if (before := self._content) is not None:
            self._content = content = before.model_copy(update=part.fields())
            self.edited.emit(content)
            if (fault := size_fault(content)) or size_fault(before):
                self.warned.emit(fault and f"All of it is kept, but it cannot be played like this: {fault}.")

    def show_preview(self, content: PageContent) -> None:
        self._text.preview.show_blocks([("", content.text[:MAX_PROSE])], pictures=content.pictures)
