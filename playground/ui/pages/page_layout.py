"""A page's charts, controls and numbers, placed to suit a tall panel or the whole window."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, QRect
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QWidget

from playground.render.boxes import Box
from playground.render.grids import GAP, chart_places
from playground.ui.appearance import Appearance
from playground.ui.panels.facts_view import FactsView
from playground.ui.widgets import column, holder

TALLEST = 1.35  # the height of a chart that has neighbours, for a width of 1
SIDE_WIDTH, TWO_COLUMNS, COLUMN_GAP = 290, 470, 16
NUMBERS, MANY_NUMBERS = 0.3, 0.45  # the largest share of the height that the numbers get


class ChartGrid(QWidget):
    """Lays out charts. A hidden chart leaves its space to the others."""

    def __init__(self, charts: Sequence[QWidget], shares: Sequence[float] = ()) -> None:
        super().__init__()
        self._shares = dict(zip(charts, shares or [1] * len(charts), strict=True))
        for chart in charts:
            chart.setParent(self)
            chart.installEventFilter(self)

    def eventFilter(self, chart: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent):
            self._place()
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def _place(self) -> None:
        shown = {chart: share for chart, share in self._shares.items() if chart.isVisibleTo(self)}
        for chart, place in zip(
            shown, chart_places(Box(0, 0, self.width(), self.height()), list(shown.values())), strict=True
        ):
            is_pair = len(shown) > 1 and len(set(shown.values())) == 1
            spare = max(place.height - round(TALLEST * place.width), 0) // 2 if is_pair else 0
            chart.setGeometry(*map(int, place.grown(0, -spare)))


class PageLayout(QWidget):
    """Puts the controls and numbers beside the picture on a wide page, and below it on a narrow one."""

    def __init__(
        self,
        appearance: Appearance,
        picture: QWidget,
        controls: Sequence[QWidget | QLayout],
        facts_view: FactsView | None = None,
        keeps_room: bool = False,
    ) -> None:
        """The numbers get space once there have been any, or from the start if `keeps_room` is set."""
        super().__init__()
        self._appearance, self._picture, self._facts_view = appearance, picture, facts_view
        self._has_numbers = keeps_room
        self._controls = holder(column(*controls, spacing=4))
        self._numbers_height = 0  # it only grows, or changing numbers would shake the charts
        self._is_crowded = False
        for part in (picture, self._controls, *([facts_view.area] if facts_view else [])):
            part.setParent(self)
        if facts_view is not None:
            facts_view.grew.connect(self._place)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._numbers_height, self._is_crowded = 0, False
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._place()
        return super().event(event)

    def _place(self) -> None:
        px, width, height = self._appearance.theme.px, self.width(), self.height()
        has_controls = self._controls.sizeHint().height() > 0
        least = self._controls.minimumSizeHint().width()
        if self._facts_view is not None:
            self._has_numbers |= bool(self._facts_view.items)
            self._facts_view.area.setVisible(self._has_numbers)
        if not has_controls and not self._has_numbers:
            self._picture.setGeometry(self.rect())
        elif width > 1.7 * height and width > px(SIDE_WIDTH) * 2.4:
            left = width - max(px(SIDE_WIDTH), least)
            self._picture.setGeometry(0, 0, left - GAP, height)
            self._stack(QRect(left, 0, width - left, height))
        elif (
            has_controls
            and self._facts_view
            and self._has_numbers
            and width >= max(px(TWO_COLUMNS), least + px(190))
        ):
            split = max(width // 2, least)
            # Numbers that would be cut off take some of the controls' width, and keep it.
            self._is_crowded |= self._facts_view.height_at(width - split - COLUMN_GAP) > NUMBERS * height
            if self._is_crowded:
                split = max(width // 3, least, px(200))
            rest = width - split - COLUMN_GAP
            top = height - max(self._controls_height(split), self._room_for_numbers(rest))
            self._picture.setGeometry(0, 0, width, top - GAP)
            self._controls.setGeometry(0, top, split, self._controls_height(split))
            self._facts_view.area.setGeometry(width - rest, top, rest, height - top)
        else:
            top = height - self._controls_height(width) - self._room_for_numbers(width) - 4
            self._picture.setGeometry(0, 0, width, top - GAP)
            self._stack(QRect(0, top, width, height - top))

    def _stack(self, area: QRect) -> None:
        used = self._controls_height(area.width())
        self._controls.setGeometry(area.x(), area.y(), area.width(), used)
        if self._facts_view is not None:
            self._facts_view.area.setGeometry(area.adjusted(0, used + 4 if used else 0, 0, 0))

    def _controls_height(self, width: int) -> int:
        controls = self._controls
        wanted = controls.heightForWidth(width) if controls.hasHeightForWidth() else -1
        return max(wanted if wanted >= 0 else controls.sizeHint().height(), 0)

    def _room_for_numbers(self, width: int) -> int:
        if self._facts_view is not None and self._has_numbers:
            self._numbers_height = max(self._numbers_height, self._facts_view.height_at(width) + 2)
        return min(
            self._numbers_height, round((MANY_NUMBERS if self._is_crowded else NUMBERS) * self.height())
        )
