"""Tooltips that explain technical terms, even when the terms are painted and have no widget of their own."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QToolTip, QWidget

from playground.ui.widgets import plain_tip
from playground.ui.workspace import Workspace
from playground.workbench.glossary import meaning


def workspace_of(part: QObject | None) -> Workspace | None:
    """Return the workspace of the page that contains this object."""
    while part is not None and not isinstance(getattr(part, "workspace", None), Workspace):
        part = part.parent()
    return getattr(part, "workspace", None)


class TermTooltipWidget(QWidget):
    """A widget that explains the term under the pointer in a tooltip. A subclass implements `term_at`."""

    def term_at(self, event: QHelpEvent) -> str:
        raise NotImplementedError

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            workspace = workspace_of(self)
            sentence = meaning(self.term_at(event), workspace.workbench.terms if workspace else {})
            QToolTip.showText(event.globalPos(), plain_tip(sentence) if sentence else "", self)
            return True
        return super().event(event)
