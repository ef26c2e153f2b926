"""The panel in which a lecturer writes a lesson, beside the canvas where its scenes are made."""

from itertools import count, islice
from pathlib import Path

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFileDialog, QLineEdit, QListWidget, QMenu, QToolButton, QWidget

from playground.lessons import LESSON_SUFFIX
from playground.lessons.copies import students_copy, with_pictures
from playground.lessons.faults import lesson_fault
from playground.lessons.lesson import MAX_LINE, MAX_PAGES, MAX_PICTURES, Page, PageContent
from playground.lessons.lesson_file import check_measures, lesson_bytes
from playground.limits import UserError
from playground.scene.positive_class import keeping_positive
from playground.scene.scene import Scene
from playground.ui.files.recover_dialog import RecoverDialog
from playground.ui.files.save_dialog import ask_where_to_save, starting_folder
from playground.ui.lessons.capture import captured, put_on_canvas
from playground.ui.lessons.draft import BLANK, Draft, file_stem
from playground.ui.lessons.giveaway_warning import GiveawayWarning
from playground.ui.lessons.page_form import PageForm
from playground.ui.lessons.page_picker import PagePicker
from playground.ui.lessons.pictures import stored_picture
from playground.ui.lessons.player import Player
from playground.ui.shell import Shell
from playground.ui.widgets import (
    STRETCH,
    Card,
    button,
    column,
    control,
    label,
    named,
    row,
    set_role,
    shares,
    switch,
)
from playground.wording import counted, number_text

EMPTY_HINT = "Set up the data and the model, then add that scene as the first page."
WIDTH = 364


class Editor(Card):
    def __init__(self, shell: Shell, player: Player) -> None:
        super().__init__("lesson_editor")
        self._shell, self._player = shell, player
        self.draft = draft = Draft(shell)
        self._pictures: dict[str, str] = {}  # all that were seen, for a line that is pasted or undone
        self._title = named(
            QLineEdit(maxLength=MAX_LINE, placeholderText="The lesson's title"), "lesson_title", "Title"
        )
        self._title.textEdited.connect(lambda title: draft.change(draft.lesson._replace(title=title)))
        self._personal = switch(
            "Each student gets data of their own",
            "lesson_personal",
            lambda personal: draft.change(draft.lesson._replace(personal=personal)),
            "Each student's samples are generated with a seed that comes from their name",
        )
        self._list = named(QListWidget(), "lesson_pages", "Pages")
        self._list.setFixedHeight(84)
        self._list.currentRowChanged.connect(self._show_page)
        self._message = named(label(wrap=True), "editor_message", "Message")
        self._form = PageForm(shell, self._add_picture)
        self._form.edited.connect(self._edit)
        self._form.scene_edited.connect(self._edit_scene)
        self._giveaway = GiveawayWarning()
        self._form.warned.connect(self._warn)
        self._page_buttons = [
            button("Up", "page_up", lambda: self._move(-1)),
            button("Down", "page_down", lambda: self._move(1)),
            button("Delete", "delete_page", self._delete),
            button(
                "Put on canvas", "load_page", self._load, "Put this page's scene on the canvas, to change it"
            ),
            button("Take from canvas", "update_page", self._update, "Give this page the current scene"),
            button("Try it", "try_lesson", self._try, "Play the lesson from this page"),
            button("Student's copy…", "save_students_copy", self._save_copy, "Without the answers and notes"),
            button("Save as…", "save_lesson", self._save_as, role="primary"),
        ]
        moves, scenes, finish = self._page_buttons[:3], self._page_buttons[3:5], self._page_buttons[5:]
        add = button("Add scene as a page", "add_page", self._add, role="primary")
        parts = (
            row(self._title, self._file_menu()),
            self._personal,
            shares((add, 11), *zip(moves, (3, 4, 4), strict=True), spacing=4),
            self._list,
            row(*scenes),
        )
        layout = column(
            *parts,
            self._form,
            self._giveaway.area,
            self._message,
            STRETCH,
            row(*finish),
            margin=10,
            spacing=5,
        )
        layout.setStretch(len(parts), 1_000)
        self.setLayout(layout)
        for each in moves:
            each.setMinimumWidth(34)
        self.setFixedWidth(WIDTH)
        draft.replaced.connect(self._show_lesson)
        draft.said.connect(self._say)
        self._waits_for_lesson = False
        player.page_shown.connect(self._hide_while_playing)
        shell.switched.connect(self._set_authoring)
        self._show_lesson()

    def showEvent(self, event: QShowEvent) -> None:
        self._set_authoring()

    def hideEvent(self, event: QHideEvent) -> None:
        self._set_authoring()

    def _set_authoring(self) -> None:
        if self.isHidden():
            for page in self._shell.pages.values():
                page.workspace.run_manager.set_authoring(False)
        elif self._player.lesson is None:
            self._shell.run_manager.set_authoring(True)

    def save(self) -> None:
        if self.draft.file is None:
            self._save_as()
        else:
            self.draft.save(self.draft.file)

    def _save_as(self) -> None:
        stem = file_stem(self.draft.lesson) if self.draft.file is None else self.draft.file.stem
        if path := ask_where_to_save(self._shell.workspace, "Lesson", LESSON_SUFFIX, stem=stem):
            self.draft.save(path)

    def _file_menu(self) -> QWidget:
        menu, opener = QMenu(self), control(QToolButton(), "lesson_menu", "The lesson's file", role="link")
        for name, text, slot in (
            ("new_lesson", "New", lambda: self.draft.replace(BLANK)),
            ("edit_lesson", "Open…", self._open),
            (
                "add_pages",
                "Add Pages from Other Lessons…",
                lambda: PagePicker(self._shell, self._take).open(),
            ),
            ("recover_lesson", "Recover…", self._recover),
            ("close_editor", "Close the Editor", self.hide),
        ):
            self._shell.commands.add(menu, name, text, slot)
        opener.setText("Lesson ▾")
        opener.setMenu(menu)
        opener.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return opener

    @property
    def _pages(self) -> list[Page]:
        return list(self.draft.lesson.pages)

    def _set_pages(self, pages: list[Page], current: int, grows: bool = False) -> bool:
        lesson = self.draft.lesson._replace(pages=tuple(pages))
        if grows and not self.draft.grow(lesson):
            return False
        self.draft.change(lesson)
        self._show_lesson(current)
        return True

    def _show_lesson(self, current: int = 0) -> None:
        self._title.setText(self.draft.lesson.title)
        self._personal.setChecked(self.draft.lesson.personal)
        self._say("" if self._pages else EMPTY_HINT)
        self._list.blockSignals(True)  # or the form would be hidden for a moment, and lose the focus
        self._list.clear()
        self._list.addItems([_entry(at, page) for at, page in enumerate(self._pages)])
        self._list.setCurrentRow(min(current, self._list.count() - 1))
        self._list.blockSignals(False)
        self._show_page()

    def _show_page(self) -> None:
        at, pages = self._list.currentRow(), self._pages
        self._pictures |= pages[at].content.pictures if 0 <= at < len(pages) else {}
        page = pages[at] if 0 <= at < len(pages) else None
        self._form.show_page(page)
        self._giveaway.follow(tuple(pages), at)
        for each in self._page_buttons:
            each.setEnabled(at >= 0)

    def _edit(self, content: PageContent) -> None:
        at, pages = self._list.currentRow(), self._pages
        self._pictures |= pages[at].content.pictures
        content = with_pictures(content, self._pictures)
        if len(content.pictures) > MAX_PICTURES:  # the others are then named as missing
            content = with_pictures(content, dict(islice(content.pictures.items(), MAX_PICTURES)))
        pages[at] = Page(content, pages[at].scene)
        self._form.show_preview(content)
        self._giveaway.follow(tuple(pages), at)
        self.draft.change(self.draft.lesson._replace(pages=tuple(pages)))
        self._list.item(at).setText(_entry(at, pages[at]))

    def _edit_scene(self, scene: Scene) -> None:
        at, pages = self._list.currentRow(), self._pages
        pages[at] = Page(pages[at].content, scene)
        self._set_pages(pages, at)

    def _add(self) -> None:
        learner = self._shell.document.learner
        controls = ["transport", "results", *(f"setting:{name}" for name in learner.main_settings)]
        titles = (learner.title + (f" ({number})" if number > 1 else "") for number in count(1))
        title = next(title for title in titles if all(page.content.title != title for page in self._pages))
        page = captured(self._shell, PageContent(title=title, controls=controls))
        if len(self._pages) == MAX_PAGES:
            self._warn(f"A lesson has at most {MAX_PAGES} pages.")
        elif self._set_pages([*self._pages, page], len(self._pages), grows=True):
            self._form.start_typing()

    def _take(self, pages: list[Page]) -> str:
        """Add pages of another lesson, and say what happened."""
        if len(self._pages) + len(pages) > MAX_PAGES:
            return f"A lesson has at most {MAX_PAGES} pages."
        if not self._set_pages([*self._pages, *pages], len(self._pages), grows=True):
            return self._message.text()
        return f"Added {counted(len(pages), 'page')}. Your lesson now has {len(self._pages)}."

    def _update(self) -> None:
        at, pages = self._list.currentRow(), self._pages
        content, scene = captured(self._shell, pages[at].content)
        pages[at] = Page(content, keeping_positive(pages[at].scene, scene))
        try:
            check_measures(*pages[at])  # or the lesson's file could not be read back
        except UserError as error:
            self._warn(f"The page asks for what this workbench does not measure. {error}")
            return
        self.draft.archive()
        if self._set_pages(pages, at, grows=True):
            self._say(f"Page {at + 1} now has the scene that is on the canvas.")

    def _add_picture(self) -> None:
        folder, kinds = (
            str(starting_folder(self._shell.workspace)),
            "Pictures (*.png *.jpg *.jpeg *.gif *.svg)",
        )
        at, pages = self._list.currentRow(), self._pages
        content = pages[at].content
        if len(content.pictures) >= MAX_PICTURES:
            self._warn(f"A page has at most {MAX_PICTURES} pictures.")
        elif file := QFileDialog.getOpenFileName(self, "Add a Picture", folder, kinds)[0]:
            taken = {*self._pictures, *(name for page in pages for name in page.content.pictures)}
            name = next(name for number in count(1) if (name := f"picture-{number}") not in taken)
            try:
                pictures = content.pictures | {name: stored_picture(Path(file))}
            except UserError as error:
                self._warn(str(error))
                return
            pages[at] = Page(content.model_copy(update={"pictures": pictures}), pages[at].scene)
            if self.draft.grow(self.draft.lesson._replace(pages=tuple(pages))):
                self._form.insert_picture(name)

    def _load(self) -> None:
        put_on_canvas(self._shell, self._pages[self._list.currentRow()])
        self._say("Change the scene, then press Take from canvas.")

    def _try(self) -> None:
        self._warn(fault := lesson_fault(self.draft.lesson))
        if not fault:
            self._player.play(self.draft.lesson, self._list.currentRow())
            self._shell.say("Leave the lesson to go back to writing it.")

    def _hide_while_playing(self) -> None:
        """Hide the editor while a lesson plays, and show it again afterwards."""
        if self._player.lesson is not None:
            self._waits_for_lesson |= self.isVisible()
            self.hide()
        elif self._waits_for_lesson:
            self._waits_for_lesson = False
            self.show()

    def _move(self, by: int) -> None:
        at, pages = self._list.currentRow(), self._pages
        if 0 <= at + by < len(pages):
            pages.insert(at + by, pages.pop(at))
            self._set_pages(pages, at + by)

    def _delete(self) -> None:
        self.draft.archive()
        at, pages = self._list.currentRow(), self._pages
        self._set_pages(pages[:at] + pages[at + 1 :], at)
        self._say("The page is deleted. Lesson > Recover has the lesson as it was before.")

    def _open(self) -> None:
        folder, kinds = str(starting_folder(self._shell.workspace)), f"Lessons (*{LESSON_SUFFIX})"
        if name := QFileDialog.getOpenFileName(self, "Open a Lesson to Edit", folder, kinds)[0]:
            self.draft.open(Path(name))

    def _save_copy(self) -> None:
        lesson = self.draft.lesson
        untitled = (
            "" if lesson.title.strip() else "Give the lesson a title first: hand-ins are matched by it."
        )
        self._warn(fault := untitled or lesson_fault(lesson))
        stem = file_stem(lesson, "students")
        if not fault and (
            path := ask_where_to_save(self._shell.workspace, "Lesson", LESSON_SUFFIX, stem=stem)
        ):
            if path.absolute() == self.draft.file:
                self._warn("That file is your own copy, which marking needs. Choose another name.")
            else:
                self._shell.export(path, lambda: lesson_bytes(students_copy(lesson)))
                self._warn(
                    "" if self.draft.is_in_its_file else "Save your own copy too: marking needs its answers."
                )

    def _recover(self) -> None:
        self.draft.list_earlier(
            lambda found: RecoverDialog(
                self, found, lambda path: self.draft.open(path, is_users=False)
            ).open()
        )

    def _warn(self, sentence: str) -> None:
        self._say(sentence, True)

    def _say(self, sentence: str, is_warning: bool = False) -> None:
        self._message.setText(sentence)
        self._message.setVisible(bool(sentence))
        set_role(self._message, "warning" if is_warning else "muted")


def _entry(at: int, page: Page) -> str:
    worth = f"  ·  worth {number_text(page.content.out_of)}" if page.content.parts else ""
    return f"{at + 1}. {page.content.title or 'Untitled'}{worth}"
