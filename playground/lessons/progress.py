"""A student's work on a lesson, and the file that keeps it from one launch to the next.

The file holds each page's work under a fingerprint of that page. Nothing in it is dropped when the lesson is
revised: work moves to the page of the same questions or title, or else is set aside for the summary.
"""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import ConfigDict, Field

from playground.files.atomic import make_folder, write_atomically
from playground.files.documents import Section, json_bytes, plain, read_json
from playground.files.former_defaults import unusual_settings
from playground.lessons import PROGRESS_FOLDER
from playground.lessons.copies import are_alike, for_student, name_words, plain_name
from playground.lessons.hand_in import HandIn
from playground.lessons.lesson import Lesson, Page
from playground.lessons.merging import Merger, Record, changed_fields, parts_of, with_parts
from playground.lessons.revisions import Likeness, asked, digest, likeness, paired
from playground.lessons.work import Count, Work, work_from_json, work_to_json
from playground.limits import MAX_FILE_BYTES, UserError
from playground.wording import counted
from playground.workbench.registry import workbench_of

FORMAT = 2
REPLACED = "replaced-"  # begins the key of another window's work that a save has replaced
_MADE = ("scene", "choice", "number", "formula", "text")  # the fields of a record that hold a student's work
Records = dict[str, Record]  # by the page's fingerprint


class _ProgressFile(Section):
    model_config = ConfigDict(extra="ignore")

    name: str = ""  # the student's, if the lesson's data is drawn from it
    page: Count = 0
    done: Count = 0
    of: Count = 0
    work: Records = Field(default_factory=dict)


class SetAside(NamedTuple):
    """Work that no longer belongs to any page of the lesson."""

    title: str
    option: str
    work: Work


class Change(NamedTuple):
    """Work on a page that is not in the file yet."""

    page: Page
    work: Work
    fields: frozenset[str]  # those that have changed


class Progress:
    def __init__(self, source: Lesson, name: str = "") -> None:
        """The work is kept only in memory until `load` gives it a file."""
        self.source, self.name, self.lesson = source, name, for_student(source, name)
        self.index, self.work = 0, [Work()] * len(source.pages)
        self.set_aside: list[SetAside] = []
        self.notice = ""  # what the student has to be told about their earlier work
        self.path: Path | None = None
        self.unsaved: dict[str, Record | Change] = {}  # by the record's key
        self._keys: list[str] = []
        self._merger = Merger()
        self._from_other_windows: Records = {}  # found at the last save

    @property
    def done(self) -> int:
        return sum(
            work.is_done(page.content) for page, work in zip(self.lesson.pages, self.work, strict=True)
        )

    def put(self, index: int, work: Work) -> None:
        before, self.work[index] = self.work[index], work
        if self.path is not None and (fields := changed_fields(self.lesson.pages[index], before, work)):
            key = self._keys[index]
            self.unsaved[key] = Change(self.lesson.pages[index], work, self._unsaved_fields(key) | fields)

    def load(self, home: Path) -> "Progress":
        self.path = progress_path(home, self.source.title, self.name if self.source.personal else "")
        self._keys = _fingerprints(self.lesson)
        stored, self.notice = _read(self.path)
        self.index = min(stored.page, len(self.work) - 1)
        spare = {key: r for key, r in stored.work.items() if key not in self._keys and not r.get("moved")}
        changed, sources = [], self._earlier_pages(stored.work, spare)
        for at, (page, key) in enumerate(zip(self.lesson.pages, self._keys, strict=True)):
            if key in stored.work:
                self._merger.remember(key, stored.work[key])
                self.work[at] = self._decoded(key, stored.work[key], page)
            elif old := sources.get(at):
                self.unsaved[old] = spare[old] | {"moved": True}  # kept, for the lesson that it came from
                self.put(at, _revised(self._decoded(old, spare[old], page), spare.pop(old), page))
                if self.work[at].is_begun:
                    changed.append(str(at + 1))
        self._tell_of_revision(changed, spare)
        return self

    def take(self, hand_in: HandIn) -> "Progress":
        """Replace the current work with a hand-in's work. The replaced work is set aside, not deleted."""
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

    def file_bytes(self, changes: Mapping[str, Record | Change]) -> bytes:
        """Apply only these changes to the file's current contents, since other windows write to it too."""
        assert self.path is not None
        records = _read(self.path)[0].work
        for key, change in changes.items():
            stored = records.pop(key, {})  # so that the newest comes last
            if isinstance(change, Change):
                own = _record(change.page, change.work)
                records[key], replaced = self._merger.merge(key, stored, own, change.fields)
                if replaced:
                    aside = {"title": change.page.content.title, **replaced, "aside": True, "told": True}
                    records[f"{REPLACED}{digest(aside)}"] = aside
            else:
                records[key] = change
        self._from_other_windows = {
            key: record
            for key, record in records.items()
            if (key in self._keys or key.startswith(REPLACED)) and self._merger.unknown_parts(key, record)
        }
        pages = zip(self.lesson.pages, self._keys, strict=True)
        document = {
            "format": FORMAT,
            "lesson": self.source.title,
            **({"name": self.name} if self.source.personal else {}),
            "page": self.index,
            "done": sum(_is_done(records.get(key), page) for page, key in pages),
            "of": len(self.work),
            "work": records,
        }
        data = json_bytes(document)
        if len(data) > MAX_FILE_BYTES:
            raise UserError(f"It is larger than {MAX_FILE_BYTES // 10**6} MB. Reset a page with much data.")
        return data

    def store(self, data: bytes) -> None:
        assert self.path is not None
        make_folder(self.path.parent)
        write_atomically(self.path, data)

    def catch_up(self) -> bool:
        """Add the work from other windows that the last save found. Returns whether anything changed."""
        found, self._from_other_windows = self._from_other_windows, {}
        before, notices = list(self.work), []
        for key, record in found.items():
            if key not in self._keys:
                self._merger.remember(key, record)
                self.set_aside += _set_aside(record)
                notices = ["Where two windows differed, the earlier work is under Lessons > Summary."]
                continue
            at, edited = self._keys.index(key), parts_of(self._unsaved_fields(key))
            parts = [part for part in self._merger.unknown_parts(key, record) if part not in edited]
            with suppress(UserError):  # it is then reported when the lesson is next opened
                theirs = _fitted(work_from_json(record), self.lesson.pages[at])
                self.work[at] = with_parts(self.work[at], theirs, parts)
                self._merger.remember(key, record, parts)
        pages = zip(self.lesson.pages, before, self.work, strict=True)
        if any(changed_fields(*each) - {"seen"} for each in pages):
            notices.insert(0, "Your work in another window has been added here.")
        if notices:
            self.notice = " ".join(notices)
        return bool(notices)

    def _unsaved_fields(self, key: str) -> frozenset[str]:
        change = self.unsaved.get(key)
        return change.fields if isinstance(change, Change) else frozenset()

    def _earlier_pages(self, stored: Records, spare: Records) -> dict[int, str]:
        """For each new or changed page, return the key of the earlier work that now belongs to it."""
        new = {at: page for at, page in enumerate(self.lesson.pages) if self._keys[at] not in stored}
        pages, keys = list(new.values()), list(reversed(spare))  # the newest work first
        places = paired(
            [likeness(page.content) for page in pages],
            [Likeness(str(spare[key].get("title")), spare[key].get("questions")) for key in keys],
            lambda at, place: _fits(spare[keys[place]], pages[at]),
        )
        return {at: keys[place] for at, place in zip(new, places, strict=True) if place is not None}

    def _decoded(self, key: str, record: Record, page: Page) -> Work:
        try:
            return _fitted(work_from_json(record), page)
        except UserError as error:
            self.unsaved[f"{key}-unreadable"] = record | {"moved": True}
            if key in self._keys:
                self.unsaved[key] = Change(page, Work(), frozenset(Work._fields))
            self.notice += f"Your work on {page.content.title or 'a page'!r} cannot be opened. {error} "
            return Work()

    def _put_aside(self, record: Record) -> None:
        self.unsaved[secrets.token_hex(8)] = record | {"aside": True}
        self.set_aside += _set_aside(record)

    def _tell_of_revision(self, changed: list[str], spare: Records) -> None:
        untold = 0
        for key, record in spare.items():
            self._merger.remember(key, record)
            self.set_aside += (found := _set_aside(record))
            if found and not record.get("told"):
                self.unsaved[key], untold = record | {"told": True}, untold + 1
        if changed or untold:
            self.notice += "This lesson has been revised since you worked on it."
        if changed:
            self.notice += f" Your work is kept, but check it on page {', '.join(changed)}."
        if untold:
            self.notice += (
                f" Your work on {counted(untold, 'page')} that it no longer has is under Lessons > Summary."
            )


def progress_path(home: Path, title: str, name: str = "") -> Path:
    return home / PROGRESS_FOLDER / f"{digest([plain_name(title), plain_name(name)])}.progress"


def pages_done(home: Path, title: str) -> tuple[int, int] | None:
    """How many pages are done, and of how many; None if the lesson has not been begun."""
    if (path := progress_path(home, title)).is_file():
        with suppress(ValueError):
            stored = _ProgressFile.model_validate(read_json(path, "progress", FORMAT))
            return stored.done, stored.of
    return None


def similar_names(home: Path, title: str, name: str, last_name: str = "") -> list[str]:
    """If this name has no work on the lesson, return the similar names that do, the most likely first.

    Files of the first release do not store the name, so `last_name`, the name last typed, is tried too.
    """
    with_work: dict[Path, str] = {}
    with suppress(OSError):
        for path in sorted(
            (home / PROGRESS_FOLDER).glob("*.progress"), key=lambda path: -path.stat().st_mtime
        ):
            with suppress(ValueError):
                stored = _ProgressFile.model_validate(read_json(path, "progress", FORMAT))
                if any(part in record for record in stored.work.values() for part in _MADE):
                    with_work[path] = stored.name or last_name
    if progress_path(home, title, name) in with_work:
        return []
    others = [other for path, other in with_work.items() if path == progress_path(home, title, other)]
    alike = [other for other in others if other and are_alike(name, other)]
    return sorted(alike, key=lambda other: name_words(other) != name_words(name))


def _is_done(record: Record | None, page: Page) -> bool:
    try:
        return work_from_json(record, with_scene=False).is_done(page.content)
    except UserError:
        return False


def _read(path: Path) -> tuple[_ProgressFile, str]:
    """Return the file's contents and a notice for the student.

    An unreadable file is renamed, so that the next save does not overwrite it. The notice gives its new name.
    """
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


def _record(page: Page, work: Work) -> Record:
    prediction = page.content.prediction
    option = {"option": prediction.options[work.choice]} if prediction and work.choice is not None else {}
    return {
        **likeness(page.content)._asdict(),
        "workbench": page.scene.workbench_key,
        **option,
        **work_to_json(work),
    }


def _fits(record: Record, page: Page) -> bool:
    """Whether the revised page still has a question or a scene for every part of this work."""
    content = page.content
    return (
        record.get("workbench") == page.scene.workbench_key
        and not record.get("aside")
        and ("option" not in record or record["option"] in content.options)
        and ("number" not in record or content.number is not None)
        and ("formula" not in record or content.formula is not None)
        and ("text" not in record or content.writing is not None)
    )


def _revised(work: Work, record: Record, page: Page) -> Work:
    prediction = page.content.prediction
    choice = prediction.options.index(record["option"]) if prediction and "option" in record else None
    if work.scene is not None and page.content.is_judged:  # its run may not be the one that Restart gives
        work = work._replace(scene=work.scene.with_snapshots(()))
    return work._replace(
        choice=choice,
        solved=False,
        committed=False,
        number_is_right=None,
        formula_is_right=None,
        code_passes=False,
    )


def _fitted(work: Work, page: Page) -> Work:
    """Drop a choice that the page does not have. Raises UserError for another workbench's scene."""
    if work.scene is not None and work.scene.workbench_key != page.scene.workbench_key:
        raise UserError("Its scene is of another workbench.")
    return work._replace(choice=work.choice if work.choice in range(len(page.content.options)) else None)


def _set_aside(record: Record) -> list[SetAside]:
    with suppress(UserError):
        if (work := work_from_json(record)).is_begun:
            return [SetAside(str(record.get("title", "")), str(record.get("option", "")), work)]
    return []


def _fingerprints(lesson: Lesson) -> list[str]:
    """Return a key for each page.

    It depends on the questions and the scene, but not on the answers or the page's text. So correcting a
    sentence does not count as revising the page.
    """
    keys: list[str] = []
    for content, scene in lesson.pages:
        models = [(e.learner.key, unusual_settings(e.learner), e.start) for e in scene.models]
        questions = asked(content) | ({"title": content.title} if content.title else {})
        key = digest([questions, plain(models), workbench_of(scene).stored.of(scene).as_json()])
        while key in keys:  # a page may be repeated
            key = digest(key)
        keys.append(key)
    return keys
