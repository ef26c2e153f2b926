"""The list of models, grouped by family, with a sentence on each."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QEnterEvent, QFocusEvent, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from algorithms.core.learner import Learner
from playground.render.qt.style import qcolour, qfont
from playground.ui.appearance import Appearance
from playground.ui.fitted_text import draw_fitted
from playground.ui.widgets import Choice

Index = QModelIndex | QPersistentModelIndex
STYLES = {"family": (11.5, True), "title": (13, False), "summary": (11.5, False)}  # font size, and bold
GAP = 9


class _Rows(QStyledItemDelegate):
    """Draws one row for each model, with the titles in a column.

    A family's name is beside its first model.
    """

    def __init__(self, picker: "ModelPicker", appearance: Appearance) -> None:
        super().__init__(picker)
        self._picker, self._appearance = picker, appearance

    def widths(self) -> list[int]:
        theme, learners = self._appearance.theme, self._picker.learners.values()
        fonts = {name: QFontMetrics(qfont(theme, *style)) for name, style in STYLES.items()}
        return [
            max(font.horizontalAdvance(getattr(learner, name)) for learner in learners) + theme.px(2 * GAP)
            for name, font in fonts.items()
        ]

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, self._appearance.theme.px(26))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, area = self._appearance.theme, option.rect
        learners = self._picker.learners
        learner = learners[index.data(Qt.ItemDataRole.UserRole)]
        above = index.sibling(index.row() - 1, 0).data(Qt.ItemDataRole.UserRole)
        opens_family = above is None or learners[above].family != learner.family
        family, title, _ = self.widths()
        painter.save()
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            painter.fillRect(area.adjusted(family, 0, 0, 0), qcolour(theme, "accent_wash"))
        if opens_family and above is not None:
            painter.fillRect(area.x(), area.y(), area.width(), 1, qcolour(theme, "faint"))
        columns = [("family", 0, "accent")] if opens_family else []
        for name, left, tint in (*columns, ("title", family, "ink"), ("summary", family + title, "muted")):
            painter.setFont(qfont(theme, *STYLES[name]))
            painter.setPen(qcolour(theme, tint))
            room = area.adjusted(left + theme.px(GAP), 0, -4, 0)
            draw_fitted(painter, room, Qt.AlignmentFlag.AlignVCenter, getattr(learner, name))
        painter.restore()


class ModelPicker(Choice):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__("model_picker", "Model", tip="The learning algorithm (M)")
        self.setProperty("role", "strong")
        self.shrinkable()
        self._appearance = appearance
        self.learners: dict[str, type[Learner]] = {}
        self._is_reached = False
        self._rows = _Rows(self, appearance)
        self.setItemDelegate(self._rows)

    def show_model(self, shown: type[Learner], choices: Callable[[], list[type[Learner]]]) -> None:
        """The other models are listed only once the user has reached the picker, since that imports them."""
        self._shown, self._choices = shown, choices
        learners = choices() if self._is_reached else [shown]
        if learners != list(self.learners.values()):
            self.learners = {learner.key: learner for learner in learners}
            families = [learner.family for learner in learners]
            learners = sorted(learners, key=lambda learner: families.index(learner.family))
            self.set_options((learner.title, learner.key) for learner in learners)
            for index, learner in enumerate(learners):
                self.setItemData(index, learner.summary, Qt.ItemDataRole.AccessibleDescriptionRole)
        self.show_value(shown.key)

    def list_all(self) -> None:
        if not self._is_reached:
            self._is_reached = True
            self.show_model(self._shown, self._choices)

    def enterEvent(self, event: QEnterEvent) -> None:
        self.list_all()
        super().enterEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.list_all()
        super().focusInEvent(event)

    def showPopup(self) -> None:
        self.list_all()
        room = self.mapTo(self.window(), self.rect().topRight()).x()
        self.view().setFixedWidth(max(min(sum(self._rows.widths()), room), self.width()))
        super().showPopup()
        popup = self.view().window()
        popup.move(
            min(popup.x(), self.mapToGlobal(self.rect().topRight()).x() - popup.width() + 1), popup.y()
        )
