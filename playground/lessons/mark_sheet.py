"""A class's marks as a table, with the scores that the lecturer has given to written answers."""

from collections import Counter, defaultdict

from playground.files.documents import one_line
from playground.files.tables.export import csv_text
from playground.lessons.copies import name_words
from playground.lessons.lesson import Lesson
from playground.lessons.marking import Marked
from playground.lessons.written_scores import WrittenScores
from playground.wording import counted, first_few, percent_text

NAMED_FILES = 20  # how many of the ignored files are listed by name
Cell = str | float | None


def passed_over(files: list[str]) -> str:
    """List the ignored files by name, since one of them may be the only file that a student sent."""
    named = first_few(files, NAMED_FILES)
    return f"Passed over {counted(len(files), 'other file')}: {named}." if files else ""


class MarkSheet:
    def __init__(self, lesson: Lesson, scores: WrittenScores) -> None:
        self.lesson, self.scores = lesson, scores
        self.migrated: dict[str, float] = {}  # scores of format 1 under their new keys, for the next save
        self._in_doubt: dict[str, float] = {}  # format 1 scores that several answers share
        self.rows: list[Marked] = []
        self._files: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)  # by name

    @property
    def header(self) -> list[str]:
        pages = (f"page_{at + 1}" for at in range(len(self.lesson.pages)))
        return ["file", "name", "score", "out_of", *pages, "remark"]

    def add(self, row: Marked) -> None:
        self.rows.append(row)
        if row.name and row.pages:
            self._files[name_words(row.name)].append(row.file)
        self._migrate(row)

    def give(self, key: str, share: float | None) -> None:
        """Score a written answer. None removes its score."""
        self.scores.shares[key] = share
        self._in_doubt.pop(key, None)

    def share(self, key: str) -> float | None:
        """Return a written answer's score as a fraction of its full marks, or None if it has no score."""
        return self.scores.shares.get(key, self._in_doubt.get(key))

    def is_unread(self, row: Marked, at: int) -> bool:
        written = row.pages[at].written if row.pages else None
        return written is not None and self.share(written.key) is None and self.override(row, at) is None

    def override(self, row: Marked, at: int) -> float | None:
        """Return the share of the page's worth that the lecturer gave in place of its mark, if any."""
        return self.scores.overrides.get(row.page_keys[at]) if row.page_keys else None

    def comment(self, row: Marked, at: int) -> str:
        return self.scores.comments.get(row.page_keys[at], "") if row.page_keys else ""

    def total(self, row: Marked) -> float:
        return sum(self.score(row, at) for at in range(len(row.pages)))

    @property
    def out_of(self) -> float:
        return sum(page.content.out_of for page in self.lesson.pages)

    def score(self, row: Marked, at: int) -> float:
        if not row.pages or not (content := self.lesson.pages[at].content).out_of:
            return 0.0
        if (override := self.override(row, at)) is not None:
            return override * content.out_of
        mark = row.pages[at]
        share = None if mark.written is None else self.share(mark.written.key)
        return mark.score + (share or 0.0) * content.out_of / content.parts

    def troubles(self, row: Marked) -> str:
        """Describe the problems in this row that the lecturer should check."""
        remarks = [row.remark]
        if row.pages and (twins := [file for file in self._files[name_words(row.name)] if file != row.file]):
            remarks.append(
                f"The same name is on {', '.join(twins[:3])}{' and more' if len(twins) > 3 else ''}."
            )
        remarks += [f"Page {at}: {mark.remark}." for at, mark in enumerate(row.pages, 1) if mark.remark]
        remarks += [
            f"Page {at}: its written score was shared with a page of the same title, so score it again."
            for at, mark in enumerate(row.pages, 1)
            if mark.written is not None and mark.written.key in self._in_doubt
        ]
        return " ".join(filter(None, remarks))

    def remark(self, row: Marked) -> str:
        unread = [str(at + 1) for at in range(len(row.pages)) if self.is_unread(row, at)]
        return (
            self.troubles(row) + (f" Still to be read: page {', '.join(unread)}." if unread else "")
        ).strip()

    def cells(self, row: Marked) -> list[Cell]:
        """Return the row's cells. The cell is empty for a page that has no task."""
        worths = [page.content.out_of for page in self.lesson.pages]
        scores = [self.score(row, at) for at in range(len(worths))]
        pages = (_tidy(score) if worth else None for score, worth in zip(scores, worths, strict=True))
        return [row.file, row.name, _tidy(sum(scores)), _tidy(sum(worths)), *pages, self.remark(row)]

    def csv_bytes(self) -> bytes:
        return csv_text(self.header, map(self.cells, self.rows)).encode("utf-8-sig", errors="replace")

    def hardest_first(self) -> list[str]:
        """Return a line for each page, with the class's average score on the answers marked so far."""
        rows, found = [row for row in self.rows if row.pages], []
        for at, (content, _) in enumerate(self.lesson.pages):
            unread = sum(self.is_unread(row, at) for row in rows)
            if content.out_of and (marked := len(rows) - unread / content.parts):
                share = sum(self.score(row, at) for row in rows) / (marked * content.out_of)
                waiting = f", with {counted(unread, 'answer')} to read" if unread else ""
                found.append((share, at, f"page {at + 1}, {one_line(content.title) or 'untitled'}{waiting}"))
        return [f"{percent_text(share)} on {page}" for share, _, page in sorted(found)]

    def _migrate(self, row: Marked) -> None:
        """Migrate this row's scores from format 1.

        That format stores them by page title, and several pages may have the same title.
        """
        by_title = self.scores.by_title
        answers = [mark.written for mark in row.pages if mark.written is not None]
        uses = Counter(old for answer in answers for old in answer.title_keys)
        for key, title_keys in answers:
            old = next((each for each in title_keys if each in by_title), None)
            if old is None or key in self.scores.shares:
                continue
            if uses[old] > 1:
                self._in_doubt[key] = by_title[old]
            else:
                self.scores.shares[key] = self.migrated[key] = by_title[old]


def _tidy(score: float) -> float:
    return round(score) if round(float(score), 3).is_integer() else round(score, 3)
