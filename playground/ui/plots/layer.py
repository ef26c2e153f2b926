"""A layer of marks in the window, drawn with plot items that are made once and used again."""

from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtWidgets import QGraphicsItem

from playground.render.drawing import Layer, has_overlay
from playground.render.marks import Area, Cells, Line, Mark, Shade
from playground.render.theme import Theme
from playground.render.view import View
from playground.ui.plots.items import AreaItem, CellsItem, DrawnItem, LineItem, OverlayItem, ShadeItem

ITEMS: dict[type, type] = {Shade: ShadeItem, Cells: CellsItem, Area: AreaItem, Line: LineItem}


class LayerItems:
    def __init__(self, box: pg.ViewBox, order: int, is_data: bool = False) -> None:
        """Later layers are on top. The data's dots seldom change, so they are cached as an image."""
        self._box, self._order, self._is_data = box, order, is_data
        self._pools: dict[type, list[Any]] = {kind: [] for kind in ITEMS}
        self.marks: Sequence[Mark] = ()
        self._overlay = OverlayItem()
        self._overlay.setZValue(Layer((), is_data).overlay_depth() + order)
        if is_data:
            self._overlay.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        box.addItem(self._overlay, ignoreBounds=True)

    def set_view(self, view: View) -> None:
        for item in (self._overlay, *self._pools[Line], *self._pools[Cells]):
            item.set_view(view)

    def show(self, marks: Sequence[Mark], theme: Theme) -> None:
        was_empty, self.marks = not self.marks, marks
        if was_empty and not marks:
            self._overlay.hide()
            return
        self._overlay.show_marks([mark for mark in marks if has_overlay(mark)], theme)
        layer = Layer(marks, self._is_data)
        for kind in ITEMS:
            for mark, item in self._items(kind):
                item.show_mark(mark, theme)
                item.setZValue(layer.depth(mark[0] if kind is Cells else mark) + self._order)

    def _items(self, kind: type) -> list[tuple[Any, Any]]:
        """Each mark of this kind that has anything to draw, with an item for it. Spare items are hidden."""
        marks: list[Any] = [
            m for m in self.marks if type(m) is kind and not (isinstance(m, Line | Area) and len(m.xy) < 2)
        ]
        if kind is Cells and marks:
            marks = [marks]
        pool = self._pools[kind]
        while len(pool) < len(marks):
            pool.append(item := ITEMS[kind]())
            if isinstance(item, DrawnItem):
                item.set_view(self._overlay.view)
            self._box.addItem(item, ignoreBounds=True)
        for at, item in enumerate(pool):
            item.setVisible(at < len(marks))
        return list(zip(marks, pool, strict=False))
