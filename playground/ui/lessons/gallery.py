"""The gallery of the built-in lessons, with a picture of each and the student's progress."""

from collections.abc import Callable
from functools import partial
from itertools import groupby

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPushButton, QWidget

from playground.lessons.library import BuiltIn, built_in_lessons
from playground.lessons.progress import pages_done
from playground.render.theme import Theme
from playground.ui.dialog import Dialog
from playground.ui.icons import themed_icon
from playground.ui.shell import Shell
from playground.ui.widgets import STRETCH, column, holder, label, named, notice, scrolling
from playground.wording import counted

PICTURE, CARD = QSize(200, 124), QSize(216, 196)
MOST_COLUMNS, GAP = 4, 10


class LessonCard(QPushButton):
    def __init__(self, lesson: BuiltIn, progress: tuple[int, int] | None, theme: Theme) -> None:
        super().__init__(autoDefault=False)
        self.lesson = lesson
        done, pages = progress or (0, 0)
        standing = f"{done} of {pages} pages done" if pages else counted(lesson.pages, "page")
        if 0 < pages <= done:
            standing = "✓ Finished"
        title = f"{lesson.number}. {lesson.title}"
        named(self, f"lesson_{lesson.key}", title, role="lesson")
        self.setAccessibleDescription(standing)
        self.picture = label()
        self.picture.setFixedSize(PICTURE * theme.scale)
        self.picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.picture.setScaledContents(has_picture := lesson.picture.is_file())
        self.picture.setPixmap(
            QPixmap(str(lesson.picture))
            if has_picture
            else themed_icon("school-outline", "muted", theme, self.devicePixelRatioF()).pixmap(theme.px(40))
        )
        texts = label(title, "strong", wrap=True), STRETCH, label(standing, "small")
        self.setLayout(column(self.picture, *texts, spacing=2, margin=theme.px(8)))
        self.setFixedSize(CARD * theme.scale)


class Gallery(Dialog):
    """The chapters that have lessons on the current workbench come first."""

    def __init__(self, shell: Shell, start: Callable[[str], object]) -> None:
        super().__init__(shell.window, "lesson_gallery", "Lessons")
        self._start, self._theme = start, shell.appearance.theme
        room = shell.window.size() * 0.92
        pitch = self._theme.px(CARD.width()) + GAP
        self._columns = max(1, min(MOST_COLUMNS, (room.width() - 4 * GAP) // pitch))
        self._search = named(QLineEdit(clearButtonEnabled=True), "lesson_search", "Search the lessons")
        self._search.setPlaceholderText("Search for a subject, such as margin or attention")
        self._search.textChanged.connect(self._filter)
        self._search.returnPressed.connect(self._choose_best_match)
        self._nothing = notice("no_lessons")
        self._nothing.setText("No lesson has all of those words.")
        chapters = [list(group) for _, group in groupby(built_in_lessons(), lambda lesson: lesson.chapter)]
        here = shell.workspace.workbench.key
        chapters.sort(key=lambda lessons: all(lesson.workbench != here for lesson in lessons))
        self._sections: list[tuple[QWidget, QGridLayout, list[LessonCard]]] = []
        for lessons in chapters:
            cards = [LessonCard(each, pages_done(shell.home, each.title), self._theme) for each in lessons]
            grid = QGridLayout()
            grid.setSpacing(GAP)
            grid.setColumnStretch(self._columns, 1)
            section = holder(column(label(lessons[0].chapter, "title"), grid))
            for card in cards:
                card.setParent(section)
                card.clicked.connect(partial(self._choose, card.lesson.key))
            self._sections.append((section, grid, cards))
        content = holder(column(*(each[0] for each in self._sections), self._nothing, STRETCH, spacing=16))
        self.setLayout(column(self._search, scrolling(content, "lessons"), margin=GAP + 4, spacing=GAP))
        self.resize(self._columns * pitch + 5 * GAP, room.height())
        self.shown: list[LessonCard] = []
        self._filter()

    def _choose(self, key: str) -> None:
        self.accept()
        self._start(key)

    def _choose_best_match(self) -> None:
        """A lesson with the text in its title comes before one that only mentions it."""
        text = " ".join(self._search.text().casefold().split())
        titles = {card: card.lesson.title.casefold() for card in self.shown}
        if titles:
            max(titles, key=lambda card: (text == titles[card], text in titles[card])).click()

    def _filter(self) -> None:
        words, self.shown = self._search.text().casefold().split(), []
        for section, grid, cards in self._sections:
            found = [card for card in cards if all(word in card.lesson.searched_text for word in words)]
            for card in cards:
                grid.removeWidget(card)
                card.setVisible(card in found)
            for at, card in enumerate(found):
                grid.addWidget(card, *divmod(at, self._columns), Qt.AlignmentFlag.AlignLeft)
            section.setVisible(bool(found))
            self.shown += found
        self._nothing.setVisible(not self.shown)
