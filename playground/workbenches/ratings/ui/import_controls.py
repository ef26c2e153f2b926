"""The controls of the import preview that choose a table's form and its columns."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFormLayout, QListWidget, QListWidgetItem, QWidget

from playground.files.tables import Table
from playground.ui.widgets import Choice, named, switch
from playground.wording import shortened
from playground.workbenches.ratings.files.choices import Choices, Form
from playground.workbenches.ratings.files.rows import top_row, without_remarks
from playground.workbenches.ratings.files.table_input import Imported

FORMS = (("Automatic", None), ("Rows: user, item, rating", "rows"), ("Matrix", "matrix"))
OPTION_TITLES = {
    "form": "Form",
    "user": "User",
    "item": "Item",
    "rating": "Rating",
    "items": "Ratings",
    "transpose": "Transpose",
}
TICKED, UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class LayoutControls:
    """Each control starts as automatic. Only those that apply to the table's form are shown."""

    def __init__(self, layout: QFormLayout, changed: Callable[[], object]) -> None:
        self._layout, self._changed = layout, changed
        self._titles: list[str] = []
        self._found: Form = "rows"  # the form of the last result
        self._has_ticked = False  # until the user ticks a column, the list shows the reader's choice
        self._form = Choice("import_form", "Form", FORMS, "How the table holds its ratings")
        self._user, self._item, self._rating, self._names = self._columns = [
            Choice(f"import_{name}", f"The column of the {name}").shrinkable(14)
            for name in ("user", "item", "rating", "names")
        ]
        self._items = named(QListWidget(), "import_items", "The columns that hold ratings")
        self._items.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._transpose = switch("Each row is an item", "import_transpose", lambda _: changed())
        for choice in (self._form, *self._columns):
            choice.on_choice(lambda _: changed())
        self._items.itemChanged.connect(self._tick)
        self.rows: list[tuple[str, QWidget]] = [
            ("Form", self._form),
            ("User", self._user),
            ("Item", self._item),
            ("Rating", self._rating),
            ("Transpose", self._transpose),
            ("Row names", self._names),
            ("Ratings", self._items),
        ]

    def offer(self, table: Table) -> None:
        """List the columns by number and first cell. Choices are kept while the columns stay the same."""
        top = top_row(without_remarks(table))
        if len(top) != len(self._titles):
            self._has_ticked = False
        kept = [choice.currentData() if len(top) == len(self._titles) else None for choice in self._columns]
        ticked = self._ticked() if self._has_ticked else ()
        self._titles = [f"{number}: {shortened(cell, 30)}" for number, cell in enumerate(top, 1)]
        options = [("Automatic", None), *((title, column) for column, title in enumerate(self._titles))]
        for choice, current in zip(self._columns, kept, strict=True):
            choice.set_options(options, current)
        self._list_columns(ticked)

    def choices(self, header: bool | None) -> Choices:
        """What the controls say. This also shows those of the form that is now chosen."""
        form = self._show_form()
        if form == "rows":
            user, item, rating = (choice.currentData() for choice in (self._user, self._item, self._rating))
            choices = Choices(None, header, user, item, rating)
        else:
            items = self._ticked() if self._has_ticked else None
            names, transpose = self._names.currentData(), self._transpose.isChecked()
            choices = Choices(None, header, names, items=items, transpose=transpose)
        has_chosen_columns = choices != Choices(header=header)
        return choices._replace(form=form if has_chosen_columns else self._form.currentData())

    def show_result(self, read: Imported) -> None:
        self._found = read.form
        self._show_form()
        if not self._has_ticked and read.form == "matrix":
            self._list_columns(read.ratings)

    def _show_form(self) -> Form:
        form: Form = self._form.currentData() or self._found
        for control in (self._user, self._item, self._rating):
            self._layout.setRowVisible(control, form == "rows")
        for other in (self._transpose, self._names, self._items):
            self._layout.setRowVisible(other, form == "matrix")
        return form

    def _list_columns(self, ticked: tuple[int, ...]) -> None:
        wanted = set(ticked)
        with QSignalBlocker(self._items):
            self._items.clear()
            for column, title in enumerate(self._titles):
                QListWidgetItem(title, self._items).setCheckState(TICKED if column in wanted else UNTICKED)

    def _ticked(self) -> tuple[int, ...]:
        return tuple(at for at in range(self._items.count()) if self._items.item(at).checkState() == TICKED)

    def _tick(self, _: QListWidgetItem) -> None:
        self._has_ticked = True
        self._changed()
