"""The lesson editor's warning about a page that gives its marks away."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from playground.engine.worker import Worker
from playground.lessons.giveaways import broken_seal, giveaway, what_is_judged
from playground.lessons.lesson import Page
from playground.ui.widgets import named, scrolling


class GiveawayWarning(QLabel):
    """Warns about a page that gives marks for no work.

    The check may need a whole run, so it runs on a worker, and only when something that affects it has
    changed.
    """

    def __init__(self) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        named(self, "giveaway_warning", "Warning about this page", role="warning")
        self._judged: object = None
        self._worker = Worker(self)
        self._worker.succeeded.connect(self._show_sentence)
        self.area = scrolling(self, "warning")  # of a fixed height, so that the editor's fields never move
        self.area.setFixedHeight(3 * self.fontMetrics().height())
        self.hide()

    def follow(self, pages: tuple[Page, ...], at: int) -> None:
        judged = at, [what_is_judged(page) for page in pages]
        if judged == self._judged:
            return
        self._judged = judged
        self._worker.cancel()
        self._show_sentence("")
        if 0 <= at < len(pages):
            self._worker.submit(lambda _: f"{giveaway(pages[at])} {broken_seal(pages, at)}".strip())

    def _show_sentence(self, sentence: str) -> None:
        self.setText(sentence)
        self.setVisible(bool(sentence))
