"""The model: which one, what it does, and its settings."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from algorithms.core.learner import Learner
from playground.scene.history import Change
from playground.ui.pages.inspector import InspectorPage
from playground.ui.panels.editors import Editor
from playground.ui.panels.model_picker import ModelPicker
from playground.ui.panels.settings_form import SettingsForm
from playground.ui.widgets import STRETCH, Card, column, control, label, row, scrolling, set_role
from playground.ui.workspace import Workspace
from playground.workbench import model_edits
from playground.workbench.registry import workbench_of

MARGIN = 10
ROOMY = 18  # lines of text; a taller panel also shows its heading and the summary
PREVIEW_DELAY = 60  # milliseconds; the canvas shows a new model first
LEAST_PREVIEW = 7  # lines of text; in less room, the picture of the model is left out


class ModelPanel(Card):
    room_changed = Signal()

    def __init__(self, workspace: Workspace, editors: Mapping[str, type[Editor]]) -> None:
        super().__init__("model_panel")
        self._workspace, self._document = workspace, workspace.document
        self._remembered: dict[str, Learner] = {}  # so that coming back to a model finds it as it was left
        self._picker = ModelPicker(workspace.appearance)
        self._picker.on_choice(self._pick)
        workspace.commands.add("Train", "choose_model", "Choose a Model…", self._open_picker, ["M"])
        self._heading, self._summary = label(role="heading"), label(role="small", wrap=True)
        self._compare = control(
            QToolButton(), "compare_button", "Compare", "Compare models side by side", "link"
        )
        self._compare.setText("Compare")
        self._compare.setMenu(workspace.commands.menus["Compare"])
        self._compare.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._may_compare = True
        self._own_start = control(QToolButton(), "forget_start", "Forget the starting weights", role="link")
        self._own_start.setText("Forget my starting weights")
        self._own_start.clicked.connect(self._forget_start)
        self._form = SettingsForm(workspace, editors, self._picker)
        self._name = label(role="strong", wrap=True)  # in place of a picker that may not be used
        self._header, self._choosing = (
            row(self._heading, STRETCH, self._compare),
            row(self._picker, self._name),
        )
        self._choosing.setStretch(0, 1)
        self._choosing.setStretch(1, 1)
        self._folds: tuple[QWidget, ...] = ()
        self._embedded = False
        self._settings = scrolling(self._form, "settings")
        self._form.installEventFilter(self)
        parts = self._header, self._choosing, self._summary, self._own_start, self._settings
        self._column = column(*parts, margin=MARGIN)
        self.setLayout(self._column)
        self._preview: InspectorPage | None = None  # built when it is first shown
        self._may_preview = self._can_preview = False
        self._shown_kind: type[Learner] | None = None
        self._form.more.toggled.connect(self.room_changed)
        self._after_frame = QTimer(self, singleShot=True, interval=PREVIEW_DELAY)
        self._after_frame.timeout.connect(self._follow_frame)
        workspace.run_manager.framed.connect(self._note_frame)
        self._document.changed.connect(self._follow)
        self._document.active_changed.connect(self._refresh)
        workspace.controls_limited.connect(self._limit)
        self._refresh()

    @property
    def needs_room(self) -> bool:
        """Whether the user has asked for all the settings."""
        return self._form.more.isChecked()

    @property
    def compact_height(self) -> int:
        """The height that shows the picker and the settings, and nothing else."""
        needed = self._choosing.sizeHint().height() + self._form.sizeHint().height() + 4
        return min(needed + 2 * MARGIN + self._column.spacing(), ROOMY * self.fontMetrics().height())

    def allow_preview(self, allowed: bool) -> None:
        self._may_preview = allowed
        self._fit_preview()

    def add_fold_buttons(self, in_header: QWidget, beside_picker: QWidget) -> None:
        self._folds = in_header, beside_picker
        self._header.addWidget(in_header)
        self._choosing.addWidget(beside_picker)

    def set_embedded(self, embedded: bool) -> None:
        """Show the panel under a lesson's text: without its own card, and only as tall as its controls."""
        self._embedded = embedded
        set_role(self, "section" if embedded else "card")
        self._column.setContentsMargins(*((0, 8, 0, 0) if embedded else (MARGIN,) * 4))
        vertical = QSizePolicy.Policy.Fixed if embedded else QSizePolicy.Policy.Preferred
        self.setSizePolicy(QSizePolicy.Policy.Preferred, vertical)
        self._fit_to_height()

    def eventFilter(self, form: QObject, event: QEvent) -> bool:
        if self._embedded and event.type() == QEvent.Type.LayoutRequest:
            self._fit_to_height()
        elif event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self._fit_preview()
            if event.type() == QEvent.Type.LayoutRequest:
                self.room_changed.emit()
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_to_height()

    def _fit_to_height(self) -> None:
        """In a short panel, hide the extras to leave space for the settings.

        Compare is in the menu bar too.
        """
        line, embedded = self.fontMetrics().height(), self._embedded
        roomy = self.height() > ROOMY * line and not embedded
        self._summary.setVisible(roomy)
        self._heading.setVisible(roomy)
        self._compare.setVisible(self._may_compare and (roomy or embedded))
        for fold, shown in zip(self._folds, (roomy, not roomy), strict=False):
            fold.setVisible(shown and not embedded)
        self._picker.setVisible(self._picker.isEnabled())
        self._name.setVisible(not self._picker.isEnabled())
        if embedded:
            needed = max(self._form.heightForWidth(self.width()), self._form.minimumSizeHint().height())
            self._settings.setFixedHeight(min(needed, 12 * line))
        else:
            self._settings.setMinimumHeight(40)
            self._settings.setMaximumHeight(self.maximumHeight())

    def _note_frame(self) -> None:
        if not self._after_frame.isActive():
            self._after_frame.start()

    def _follow_frame(self) -> None:
        preview = self._workspace.interface.model_preview
        if preview and self._can_preview != (applies := bool(preview.applies(self._workspace.in_view))):
            self._can_preview = applies
            self._fit_preview()

    def _fit_preview(self) -> None:
        """Give the picture of the model the room that the settings do not need."""
        needed = max(self._form.heightForWidth(self._form.width()), self._form.minimumSizeHint().height())
        bottom = self.contentsRect().bottom() - MARGIN  # the layout forgets its own size after any change
        spare = bottom - self._settings.y() - needed - self._column.spacing()
        has_room = spare >= LEAST_PREVIEW * self.fontMetrics().height()
        shown = self._may_preview and self._can_preview and has_room and not self._embedded
        if shown and self._preview is None and (inspector := self._workspace.interface.model_preview):
            self._preview = InspectorPage(self._workspace, inspector)
            self._preview.setParent(self)
        if self._preview is not None:
            # It lies over the empty end of the settings, so that it never changes their layout.
            self._preview.setGeometry(self._settings.geometry().adjusted(0, needed + 2, 0, 2))
            self._preview.setVisible(shown)

    def _limit(self, controls: frozenset[str] | None) -> None:
        if controls is not None:  # settings made outside a lesson must not enter it
            self._remembered.clear()
        self._picker.setEnabled(controls is None or "picker" in controls)
        self._may_compare = controls is None or "compare" in controls
        self._fit_to_height()

    def _follow(self, change: Change) -> None:
        sample_key = workbench_of(change.after).sample_key
        if change.restart and sample_key(change.before) != sample_key(change.after):
            self._remembered.clear()
        self._refresh()

    def _refresh(self) -> None:
        document = self._document
        count = len(document.scene.models)
        self._heading.setText("MODEL" if count == 1 else f"MODEL {document.active + 1} OF {count}")
        self._picker.show_model(
            type(document.learner), partial(workbench_of(document.scene).choices, document.scene)
        )
        self._name.setText(f"Model{f' {document.active + 1}' if count > 1 else ''}: {document.learner.title}")
        self._summary.setText(document.learner.summary)
        self._own_start.setVisible(document.entry.start is not None)
        self._form.refresh()
        if self._shown_kind is not type(document.learner):
            self._shown_kind = type(document.learner)
            self._settings.verticalScrollBar().setValue(0)

    def _open_picker(self) -> None:
        if self._picker.isVisible() and self._picker.isEnabled():
            self._picker.showPopup()

    def _pick(self, key: str) -> None:
        document, old = self._document, self._document.learner
        self._remembered[old.key] = old
        workbench = workbench_of(document.scene)
        start = self._remembered.get(key)
        if start is None and not self._workspace.in_lesson:
            start = workbench.suited_learner(document.scene, key)
        learner = workbench.new_learner(document.scene, key, start)
        document.apply("Change model", lambda scene: workbench.with_learner(scene, document.active, learner))

    def _forget_start(self) -> None:
        document, entry = self._document, replace(self._document.entry, start=None)
        document.apply(
            "Forget starting weights", lambda scene: model_edits.set_entry(scene, document.active, entry)
        )
