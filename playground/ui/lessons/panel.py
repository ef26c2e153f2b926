"""The panel that shows a lesson's page: its text, its questions and the status of its challenge."""

from collections.abc import Callable

from PySide6.QtCore import QRect, Signal
from PySide6.QtWidgets import QSizePolicy

from playground.lessons.blocks import page_blocks
from playground.lessons.challenges import Check
from playground.lessons.progress import Progress
from playground.ui.lessons.answers import Answers, Student
from playground.ui.lessons.rich_text import RichText
from playground.ui.services import Services
from playground.ui.widgets import (
    STRETCH,
    Card,
    ShortLabel,
    action_button,
    button,
    column,
    label,
    named,
    row,
)
from playground.wording import number_text

MARGIN = 12


class LessonPanel(Card):
    room_changed = Signal()

    def __init__(self, services: Services, student: Student, go_on: Callable[[], object]) -> None:
        super().__init__("lesson_panel")
        self.needs_room = False  # for pictures or typed answers, so the controls had better go elsewhere
        actions = services.commands.actions
        self._lesson_title = ShortLabel("heading")
        self._position = named(label(role="muted"), "page_number", "The page's number")
        self._title = named(label(role="title", wrap=True), "page_title", "The page's title")
        self._text = RichText(services.appearance, "lesson_text")
        self._text.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._notice = named(label(role="warning", wrap=True), "lesson_notice", "About your earlier work")
        self._answers = Answers(services.appearance, student, services.warn)
        tools = (action_button(actions[name]) for name in ("hand_in", "reset_page", "leave_lesson"))
        header = row(self._lesson_title, *tools, spacing=0)
        header.setStretch(0, 1)
        self._back = button("Back", "previous_page_button", actions["previous_page"].trigger, "Page Up")
        self._next = button("Next", "next_page_button", go_on, "Page Down", "primary")
        # They stand at the left, because the panel's width differs from page to page.
        footer = row(self._back, self._next, STRETCH, self._position)
        page = self._notice, self._title, self._text, self._answers
        self.controls = column()  # the page's settings and results, which the arrangement puts here
        self._body = column(header, *page, self.controls, STRETCH)
        self._body.setStretchFactor(self.controls, 1000)
        layout = column(self._body, footer, margin=MARGIN)
        layout.setStretchFactor(self._body, 1)
        self.setLayout(layout)

    def place(self, text: QRect, footer: QRect | None) -> None:
        """Cover both areas, and keep the page within `text`. With no `footer`, it holds the buttons too."""
        whole = text if footer is None else text.united(footer)
        below = 0 if footer is None else footer.top() - text.bottom()
        self._body.setContentsMargins(text.left() - whole.left(), 0, whole.right() - text.right(), below)
        self.setGeometry(whole)

    def show_notice(self, sentence: str) -> None:
        """Show a notice for as long as the lesson is open."""
        self._notice.setText(sentence)
        self._notice.setVisible(bool(sentence))

    def show_page(self, progress: Progress, checks: list[Check], is_reviewing: bool) -> None:
        lesson, index = progress.lesson, progress.index
        content, work = lesson.pages[index].content, progress.work[index]
        hidden = content.asks and not work.revealed
        blocks = page_blocks(content, work, is_reviewing)
        has_news = work.solved or work.revealed or work.hints > 0
        self._text.show_blocks(blocks, has_news, content.pictures)
        self._text.setVisible(any(heading or text.strip() for heading, text in blocks))
        if self._answers.option_has_focus and not hidden:
            self._next.setFocus()
        self._answers.show_work(content, work, checks, may_answer=not is_reviewing)
        self._lesson_title.setText(f"Work of {progress.name}" if is_reviewing else lesson.title)
        self._title.setText(content.title)
        self._title.setVisible(bool(content.title))
        worth = f", worth {number_text(content.out_of)}" if content.out_of not in (0, 1) else ""
        self._position.setText(f"{index + 1} of {len(lesson.pages)}{worth}")
        self._back.setEnabled(index > 0)
        onward = "Next" if index + 1 < len(lesson.pages) else "Finish"
        self._next.setText("Reveal" if hidden and content.may_be_revealed else onward)
        needs_room = bool(content.number or content.formula or content.writing or content.pictures)
        needs_room |= bool(content.challenge and content.curve)  # the curves' list takes another line
        if needs_room != self.needs_room:
            self.needs_room = needs_room
            self.room_changed.emit()
        self._next.setMinimumWidth(6 * self._next.fontMetrics().height())  # enough for any of its texts
        self._next.setAccessibleName(self._next.text())
