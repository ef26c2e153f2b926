"""The marker's comment on one page of a hand-in, and a mark that replaces the automatic one."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from playground.lessons.mark_sheet import MarkSheet
from playground.lessons.marking import Marked
from playground.limits import UserError
from playground.typed_numbers import field_text, parse_number
from playground.ui.panels.number_field import TextField
from playground.ui.widgets import STRETCH, Choice, column, label, named, row
from playground.wording import number_text, shortened

MOST_OFFERED = 30  # earlier comments
Store = Callable[[str, str, object], None]  # the table of `WrittenScores`, the key and the value


class PageReview(QWidget):
    def __init__(self, store: Store, warn: Callable[[str], object]) -> None:
        super().__init__()
        self._store, self._key, self._worth = store, "", 0.0
        self._score: Callable[[], float] = float
        self._mark = TextField("page_mark", "Your own mark for this page", self._take_mark, warn)
        self._mark.setFixedWidth(56)
        self._mark.setToolTip("It replaces the page's automatic mark. Leave it empty to keep that.")
        self._out_of = label(role="muted")
        self._comment = named(
            QPlainTextEdit(placeholderText="A comment for the student"), "page_comment", "Comment"
        )
        self._comment.setTabChangesFocus(True)
        self._comment.setFixedHeight(64)
        self._comment.textChanged.connect(self._take_comment)
        self._earlier = Choice("earlier_comments", "Earlier comments").shrinkable()
        self._earlier.setPlaceholderText("Add an earlier comment…")
        self._earlier.activated.connect(self._add_earlier)
        self.setLayout(
            column(row(label("Page mark"), self._mark, self._out_of, STRETCH), self._comment, self._earlier)
        )
        self.hide()

    def show_page(self, sheet: MarkSheet, marked: Marked | None, at: int) -> None:
        self._mark.clearFocus()  # so that a mark being typed goes to the page that was in view
        self._key = ""
        self.setVisible(marked is not None)
        if marked is None:
            return
        self._worth, override = sheet.lesson.pages[at].content.out_of, sheet.override(marked, at)
        self._mark.setEnabled(bool(self._worth))
        self._score = partial(sheet.score, marked, at)
        self.show_score()
        self._mark.show_text("" if override is None else field_text(round(override * self._worth, 3)))
        self._out_of.setText(f"of {number_text(self._worth, 3)}")
        self._comment.setPlainText(sheet.comment(marked, at))
        self._key = marked.page_keys[at]
        here = Counter(sheet.comment(each, at) for each in sheet.rows)
        earlier = dict.fromkeys(
            [*(text for text, _ in here.most_common()), *reversed(sheet.scores.comments.values())]
        )
        offered = [text for text in earlier if text][:MOST_OFFERED]
        self._earlier.set_options(((shortened(" ".join(text.split()), 60), text) for text in offered), None)
        self._earlier.setCurrentIndex(-1)
        self._earlier.setEnabled(bool(offered))

    def show_score(self) -> None:
        """The page's mark shows in grey while the field is empty."""
        self._mark.setPlaceholderText(number_text(self._score(), 3))

    def _take_mark(self, text: str) -> bool:
        mark = parse_number(text) if text.strip() else None
        if mark is not None and not 0 <= mark <= self._worth:
            raise UserError(f"Give a mark from 0 to {number_text(self._worth, 3)}.")
        self._store("overrides", self._key, None if mark is None else mark / self._worth)
        self._mark.show_text(text.strip())
        self.show_score()
        return True

    def _take_comment(self) -> None:
        if self._key:
            self._store("comments", self._key, self._comment.toPlainText().strip())

    def _add_earlier(self) -> None:
        self._comment.appendPlainText(self._earlier.currentData())
        self._earlier.setCurrentIndex(-1)
