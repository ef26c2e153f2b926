"""The inspectors and studies, in groups beside the canvas. A page is built when it is first opened."""

from dataclasses import dataclass
from functools import partial
from pkgutil import resolve_name
from typing import Any, cast

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QTabBar, QWidget

from playground.ui.widgets import (
    Card,
    action_button,
    column,
    control,
    holder,
    notice,
    plain_tip,
    row,
    set_role,
)
from playground.ui.workspace import Workspace
from playground.workbench.inspectors import THIS_STEP, ChartTab, CustomTab, Study, Tab

FALLBACK = THIS_STEP  # the page to show when the chosen one does not apply
GROUPS = {
    "Inspect": "Look inside the model, at the step in view",
    "Evaluate": "Score the model, and run studies that train many",
    "Data": "The data itself",
    "Code": "The model's rule, in Python",
}
FEW = 3  # if a lesson offers at most this many pages, they are shown without groups
TAB_PADDING = 16  # pixels
CODE = CustomTab("code", "Code", "playground.ui.pages.code.CodePage", group="Code")


@dataclass
class _Page:
    tab: Tab[Any]
    offered: bool = False
    widget: QWidget | None = None

    @property
    def key(self) -> str:
        return self.tab.key

    @property
    def group(self) -> str:
        return self.tab.group


class Drawer(Card):
    """The panel that holds the inspector pages. A page should only do its work while `isVisible`."""

    folded_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("drawer")
        self._workspace = workspace
        self._pages = [_Page(tab) for tab in (*workspace.interface.tabs, CODE)]
        self._model_seen: object = None
        self._wanted: str | None = None
        self._last_in_group: dict[str, str] = {}
        self._shown = FALLBACK
        self.is_open = self.is_filling = False
        self.groups = control(QTabBar(), "inspector_groups", "Groups of inspectors")
        self.tabs = control(QTabBar(), "inspector_tabs", "Inspectors")
        for bar in (self.groups, self.tabs):
            bar.setExpanding(False)
            bar.setElideMode(Qt.TextElideMode.ElideNone)
            bar.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        for group, tip in GROUPS.items():
            self.groups.setTabToolTip(self.groups.addTab(group), plain_tip(tip))
        for page in self._pages:
            self.tabs.setTabToolTip(
                self.tabs.addTab(page.tab.title), plain_tip(page.tab.tip) if page.tab.tip else ""
            )
        self.groups.tabBarClicked.connect(lambda at: self._clicked(self._first_of(at)))
        self.groups.currentChanged.connect(lambda at: self._turned(self.groups, self._first_of(at)))
        self.tabs.tabBarClicked.connect(lambda at: self._clicked(self.keys[at] if at >= 0 else None))
        self.tabs.currentChanged.connect(lambda at: self._turned(self.tabs, self.keys[at]))
        self._stack = QStackedWidget()
        self._stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._no_page = notice("no_inspector")  # a lesson or the presenter may allow only one page
        self._no_page.setText("This inspector has nothing to show for the model as it is.")
        self._stack.addWidget(self._no_page)
        self._stack.hide()
        add = partial(workspace.commands.add, "View")
        self._toggle = add(
            "inspectors",
            "Inspectors",
            lambda: self.set_open(not self.is_open),
            ["I"],
            "chevron-up",
            "Open or fold the inspectors",
        )
        self._fill = add(
            "fill_window",
            "Inspector Fills the Window",
            lambda: self.set_open(True, not self.is_filling),
            ["Shift+I"],
            "arrow-expand",
            "Fill the window with this page, or go back",
        )
        self._button_row = row(action_button(self._fill), spacing=0)
        self.buttons = holder(self._button_row)  # shown only while it is open
        self._header = row(self.groups, self.buttons, action_button(self._toggle), spacing=0)
        self._header.setStretch(0, 1)
        self._second_row, self.footer = row(self.tabs), column()
        layout = column(self._header, self._second_row, self._stack, self.footer, spacing=3)
        layout.setContentsMargins(8, 3, 6, 4)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        workspace.state_changed.connect(self._offer)
        workspace.run_manager.framed.connect(self._follow_frame)
        workspace.inspector_asked.connect(self._open_with)
        self._offer()

    @property
    def current_key(self) -> str | None:
        return self._shown if self.is_open else None

    @property
    def keys(self) -> list[str]:
        return [page.key for page in self._pages]

    @property
    def offered(self) -> list[str]:
        return [page.key for page in self._pages if page.offered]

    @property
    def current_page(self) -> QWidget | None:
        page = self._stack.currentWidget()
        return page if self.is_open and self.isVisible() and page is not self._no_page else None

    def add_button(self, button: QWidget) -> None:
        self._button_row.insertWidget(0, button)

    def page(self, key: str) -> Any:
        page = next(page for page in self._pages if page.key == key)
        if page.widget is None:
            page.widget = _build(page.tab, self._workspace)
            self._stack.addWidget(page.widget)
        return page.widget

    def open_page(self, key: str) -> None:
        """If the page does not apply yet, it opens as soon as it does."""
        self._wanted = key
        self._offer()
        self.set_open(True)

    def reset(self) -> None:
        """Fold the panel, and reset every page's options."""
        self.set_open(False)
        for page in self._pages:
            if page.widget is not None and isinstance(page.tab, ChartTab):
                self.page(page.key).reset_options()

    def set_open(self, is_open: bool, filling: bool | None = None) -> None:
        self.is_open, self.is_filling = is_open, is_open and (self.is_filling if filling is None else filling)
        set_icon = self._workspace.appearance.set_icon
        set_icon(self._toggle, "close" if is_open else "chevron-up")
        set_icon(self._fill, "arrow-collapse" if self.is_filling else "arrow-expand")
        for bar in (self.groups, self.tabs):
            set_role(bar, "open" if is_open else "")
        self._show_page()
        self.folded_changed.emit()
        self._stack.setVisible(is_open)

    def _first_of(self, group: int) -> str | None:
        """Return the page that a group opens on: the one last seen in it, if that still applies."""
        name = self.groups.tabText(group)
        keys = [page.key for page in self._pages if page.offered and page.group == name]
        return last if (last := self._last_in_group.get(name)) in keys else next(iter(keys), None)

    def _clicked(self, key: str | None) -> None:
        if key is not None and not (self.is_open and key == self._shown):
            self.open_page(key)

    def _turned(self, bar: QTabBar, key: str | None) -> None:
        if bar.hasFocus() and key is not None:
            self._wanted = key
            self._offer()

    def _show_page(self) -> None:
        shown = next((page for page in self._pages if page.key == self._shown), self._pages[0])
        self._show_tabs(shown)
        if not self.is_open:
            return
        if shown.offered:
            self._last_in_group[shown.group] = shown.key
        page: QWidget = self.page(shown.key) if shown.offered else self._no_page
        if (left := self._stack.currentWidget()) is not None and left is not page:
            left.hide()  # first, or the stack would pass its focus on to the new page's first control
        self._stack.setCurrentWidget(page)

    def _show_tabs(self, shown: _Page) -> None:
        few = len(self.offered) <= FEW and not self._workspace.offers("inspectors")
        groups = {page.group for page in self._pages if page.offered}
        tabs = [page.offered and (few or page.group == shown.group) for page in self._pages]
        for bar, visible, current in (
            (self.groups, [group in groups for group in GROUPS], list(GROUPS).index(shown.group)),
            (self.tabs, tabs, self._pages.index(shown)),
        ):
            with QSignalBlocker(bar):
                for index, is_visible in enumerate(visible):
                    if is_visible != bar.isTabVisible(index):
                        bar.setTabVisible(index, is_visible)
                        bar.setIconSize(bar.iconSize())  # which makes Qt lay the tabs out again
                bar.setCurrentIndex(current)
        if (place := self._header if few else self._second_row).indexOf(self.tabs) < 0:
            (self._second_row if few else self._header).removeWidget(self.tabs)
            place.insertWidget(0, self.tabs, 1)
        self.groups.setVisible(not few)
        self.tabs.setVisible(few or (self.is_open and (sum(tabs) > 1 or shown.key == THIS_STEP)))
        self.buttons.setVisible(self.is_open)
        self._fit_tabs()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_tabs()

    def _fit_tabs(self) -> None:
        """Tabs that would need scroll arrows get smaller text and less padding."""
        bar = self.tabs
        titles = [bar.tabText(at) for at in range(bar.count()) if bar.isTabVisible(at)]
        needed = sum(self.fontMetrics().horizontalAdvance(title) + TAB_PADDING for title in titles)
        is_crowded = self.is_open and needed > self.width() - TAB_PADDING
        if is_crowded != bool(bar.property("crowded")):
            bar.setProperty("crowded", is_crowded)
            bar.style().unpolish(bar)
            bar.style().polish(bar)
            bar.setIconSize(bar.iconSize())

    def _open_with(self, key: str, start: bool, options: dict[str, Any]) -> None:
        self.open_page(key)
        if options:
            self.page(key).choose(**options)
        if start:
            self.page(key).run()

    def _follow_frame(self, index: int) -> None:
        frame = self._workspace.run_manager.frame()
        seen = frame and frame.step and (frame.version, type(frame.step.model))
        if seen != self._model_seen:
            self._model_seen = seen
            self._offer()

    def _offer(self) -> None:
        """Offer only the pages that apply. The user's chosen page comes back when it applies again."""
        workspace, in_view = self._workspace, self._workspace.in_view
        for page in self._pages:
            page.offered = workspace.offers("inspectors", f"inspector:{page.key}") and bool(
                page.tab.applies(in_view)
            )
        offered = self.offered
        # A fallback page, such as the one shown before the first step, is kept only while the panel is open.
        kept = self._shown if self.is_open else None
        choices = (self._wanted, kept, FALLBACK, *offered)
        self._shown = next((key for key in choices if key is not None and key in offered), self._shown)
        self._show_page()


def _build(tab: Tab[Any], workspace: Workspace) -> QWidget:
    """Build a tab's widget. Its code is imported only now, which makes the launch faster."""
    if isinstance(tab, CustomTab):
        return cast(QWidget, resolve_name(tab.widget)(workspace))
    host = "study.StudyPage" if isinstance(tab, Study) else "inspector.InspectorPage"
    return cast(QWidget, resolve_name(f"playground.ui.pages.{host}")(workspace, tab))
