"""A student's work on a lesson, and the file that keeps it from one launch to the next.

The file holds each page's work under a fingerprint of that page. Nothing in it is dropped when the lesson is
revised: work moves to the page of the same questions or title, or else is set aside for the summary.
"""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ConfigDict, Field

from playground.files.atomic import make_folder, write_atomically
from playground.files.documents import Section, json_bytes, plain, read_json
from playground.files.former_defaults import unusual_settings
from playground.lessons.copies import for_student, plain_name
from playground.lessons.hand_in import HandIn
from playground.lessons.lesson import Lesson, Page
from playground.lessons.revisions import Likeness, asked, digest, likeness, paired
from playground.lessons.work import Count, Work, work_from_json, work_to_json
from playground.limits import MAX_FILE_BYTES, UserError
from playground.pictures.wording import counted

FOLDER, FORMAT = "progress", 1
Records = dict[str, dict[str, Any]]  # by fingerprint: a page's work as JSON, with its title


class _ProgressFile(Section):
    model_config = ConfigDict(extra="ignore")

    page: Count = 0
    done: Count = 0
    of: Count = 0
    work: Records = Field(default_factory=dict)


class SetAside(NamedTuple):
    """Work for which the lesson no longer has a place."""

    title: str
    option: str
    work: Work


class Progress:
    def __init__(self, source: Lesson, name: str = "") -> None:
        """Work that is kept only in memory, until `load` gives it a file."""
        self.source, self.name, self.lesson = source, name, for_student(source, name)
        self.index, self.work = 0, [Work()] * len(source.pages)
        self.set_aside: list[SetAside] = []
        self.notice = ""  # what the student has to be told about their earlier work
        self.path: Path | None = None
        self.unsaved: dict[str, dict[str, Any] | tuple[Page, Work]] = {}  # records, by their key
        self._keys: list[str] = []

    @property
    def done(self) -> int:
        return sum(
            work.is_done(page.content) for page, work in zip(self.lesson.pages, self.work, strict=True)
        )

    def put(self, index: int, work: Work) -> None:
        self.work[index] = work
        if self.path is not None:
            self.unsaved[self._keys[index]] = self.lesson.pages[index], work

    def load(self, home: Path) -> "Progress":
        self.path = progress_path(home, self.source.title, self.name * self.source.personal)
        self._keys = _fingerprints(self.lesson)
        stored, self.notice = _read(self.path)
        self.index = min(stored.page, len(self.work) - 1)
        spare = {key: r for key, r in stored.work.items() if key not in self._keys and not r.get("moved")}
        changed, sources = [], self._earlier_pages(stored.work, spare)
        for at, (page, key) in enumerate(zip(self.lesson.pages, self._keys, strict=True)):
            if key in stored.work:
                self.work[at] = self._decoded(key, stored.work[key], page)
            elif old := sources.get(at):
                self.unsaved[old] = spare[old] | {"moved": True}  # kept, for the lesson that it came from
                self.put(at, _revised(self._decoded(old, spare[old], page), spare.pop(old), page))
                changed += [str(at + 1)] * self.work[at].is_begun
        self._tell_of_revision(changed, spare)
        return self

    def take(self, hand_in: HandIn) -> "Progress":
        """Make a hand-in the present work. What it replaces is set aside."""
        before, places = len(self.set_aside), hand_in.places(self.lesson)
        self.notice = ""
        for at, (page, place) in enumerate(zip(self.lesson.pages, places, strict=True)):
            try:
                work = Work() if place is None else _fitted(hand_in.work(place, page.content), page)
            except UserError as error:
                work, self.notice = Work(), f"Page {at + 1} of the hand-in is damaged. {error} "
            if (old := self.work[at]).is_begun and old.substance != work.substance:
                self._put_aside(_record(page, old) | {"told": True})
            self.put(at, work)
        if len(self.set_aside) > before:
            self.notice += "Your other work on this lesson is set aside: see Lessons > Summary."
        self.name = hand_in.name
        return self

    def start_over(self) -> None:
        for at in range(len(self.work)):
            self.put(at, Work())
        self.index = 0

    def file_bytes(self, changes: Mapping[str, Any]) -> bytes:
        """The file as it is now, with only these changes: another window may have the lesson open too."""
        assert self.path is not None
        records = _read(self.path)[0].work
        for key, change in changes.items():
            records.pop(key, None)  # so that the newest comes last
            records[key] = _record(*change) if isinstance(change, tuple) else change
        counts = {"page": self.index, "done": self.done, "of": len(self.work)}
        data = json_bytes({"format": FORMAT, "lesson": self.source.title, **counts, "work": records})
        if len(data) > MAX_FILE_BYTES:
            raise UserError(f"It is larger than {MAX_FILE_BYTES // 10**6} MB. Reset a page with much data.")
        return data

    def store(self, data: bytes) -> None:
        assert self.path is not None
        make_folder(self.path.parent)
        write_atomically(self.path, data)

    def _earlier_pages(self, stored: Records, spare: Records) -> dict[int, str]:
        """For each page that is new or changed, the key of the work that it takes over."""
        new = {at: page for at, page in enumerate(self.lesson.pages) if self._keys[at] not in stored}
        pages, keys = list(new.values()), list(reversed(spare))  # the newest work first
        places = paired(
            [likeness(page.content) for page in pages],
            [Likeness(str(spare[key].get("title")), spare[key].get("questions")) for key in keys],
            lambda at, place: _fits(spare[keys[place]], pages[at]),
        )
        return {at: keys[place] for at, place in zip(new, places, strict=True) if place is not None}

    def _decoded(self, key: str, record: dict[str, Any], page: Page) -> Work:
        try:
            return _fitted(work_from_json(record), page)
        except UserError as error:
            self.unsaved[f"{key}-unreadable"] = record | {"moved": True}
            self.notice += f"Your work on {page.content.title or 'a page'!r} cannot be opened. {error} "
            return Work()

    def _put_aside(self, record: dict[str, Any]) -> None:
        self.unsaved[secrets.token_hex(8)] = record | {"aside": True}
        self.set_aside += _set_aside(record)

    def _tell_of_revision(self, changed: list[str], spare: Records) -> None:
        untold = 0
        for key, record in spare.items():
            self.set_aside += (found := _set_aside(record))
            if found and not record.get("told"):
                self.unsaved[key], untold = record | {"told": True}, untold + 1
        if changed or untold:
            self.notice += "This lesson has been revised since you worked on it."
        if changed:
            self.notice += f" Your work is kept, but check it on page {', '.join(changed)}."
        if untold:
            self.notice += (
                f" Your work on {counted(untold, 'page')} that it has lost is under Lessons > Summary."
            )


def progress_path(home: Path, title: str, name: str = "") -> Path:
    return home / FOLDER / f"{digest([plain_name(title), plain_name(name)])}.progress"


def pages_done(home: Path, title: str) -> tuple[int, int] | None:
    """How many pages are done, and of how many; None if the lesson has not been begun."""
    if (path := progress_path(home, title)).is_file():
        with suppress(ValueError):
            stored = _ProgressFile.model_validate(read_json(path, "progress", FORMAT))
            return stored.done, stored.of
    return None


def _read(path: Path) -> tuple[_ProgressFile, str]:
    """A file that cannot be read is put out of the way of the next save, under a name that is told."""
    if not path.is_file():
        return _ProgressFile(), ""
    try:
        return _ProgressFile.model_validate(read_json(path, "progress", FORMAT)), ""
    except ValueError:
        kept = path.with_suffix(f".unreadable-{secrets.token_hex(4)}")
        try:
            path.rename(kept)
        except OSError as error:
            raise UserError(f"Cannot read or replace {str(path)!r}: {error.strerror}.") from None
        return (
            _ProgressFile(),
            f"Your earlier work on this lesson cannot be read. Its file is kept as {kept}. ",
        )


def _record(page: Page, work: Work) -> dict[str, Any]:
    prediction = page.content.prediction
    option = {"option": prediction.options[work.choice]} if prediction and work.choice is not None else {}
    return {
        **likeness(page.content)._asdict(),
        "workbench": page.scene.workbench_key,
        **option,
        **work_to_json(work),
    }


def _fits(record: dict[str, Any], page: Page) -> bool:
    """Whether the page, though changed, still has a place for all of this work."""
    content = page.content
    return (
        record.get("workbench") == page.scene.workbench_key
        and not record.get("aside")
        and ("option" not in record or record["option"] in content.options)
        and ("number" not in record or content.number is not None)
        and ("text" not in record or content.writing is not None)
    )


def _revised(work: Work, record: dict[str, Any], page: Page) -> Work:
    prediction = page.content.prediction
    choice = prediction.options.index(record["option"]) if prediction and "option" in record else None
    return work._replace(choice=choice, solved=False, committed=False, number_is_right=None)


def _fitted(work: Work, page: Page) -> Work:
    """Without what the page could not show."""
    if work.scene is not None and work.scene.workbench_key != page.scene.workbench_key:
        raise UserError("Its scene is of another workbench.")
    return work._replace(choice=work.choice if work.choice in range(len(page.content.options)) else None)


def _set_aside(record: dict[str, Any]) -> list[SetAside]:
    with suppress(UserError):
        if (work := work_from_json(record)).is_begun:
            return [SetAside(str(record.get("title", "")), str(record.get("option", "")), work)]
    return []


def _fingerprints(lesson: Lesson) -> list[str]:
    """Of what is asked, and not of the answers or the prose: mending a sentence revises no page."""
    keys: list[str] = []
    for content, scene in lesson.pages:
        models = [(e.learner.key, unusual_settings(e.learner), e.start) for e in scene.models]
        questions = asked(content) | ({"title": content.title} if content.title else {})
        key = digest([questions, plain(models), scene.workbench.to_json(scene)])
        while key in keys:  # a page may be repeated
            key = digest(key)
        keys.append(key)
    return keys
