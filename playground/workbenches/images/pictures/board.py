"""A network's canvas: where the pad, the classes, the diagram and the strip of pictures lie."""

from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from playground.render.boxes import LETTER_WIDTH, Box
from playground.render.colours import CLASS_RGB, grey_image
from playground.render.marks import BREAK, Cells, Dots, Line, Mark
from playground.wording import percent_text, shortened
from playground.workbenches.images.pictures.page import LINE, ImageLayout, Tiles
from playground.workbenches.images.scene import ImagesScene, Stroke

GAP = 16.0
MARKER = 12.0  # under each picture of the strip, for its class
BAR_CELLS = 100
PLUS = 18.0


@dataclass(frozen=True)
class Board:
    scene: ImagesScene
    page: ImageLayout

    @cached_property
    def strip(self) -> Tiles:
        area, pictures = self.page.area, self.scene.pictures
        columns = max(1, int(area.width // np.clip(area.height / 14, 26, 40)))
        size = area.width / columns
        count = min(columns, len(pictures) - self.scene.first_shown) if self._has_strip else 0
        return Tiles(area.left, area.bottom - size - MARKER, size, count, columns, pictures.side)

    @property
    def _has_strip(self) -> bool:
        return self.page.area.height >= 300

    @cached_property
    def _boxes(self) -> tuple[Box, Box, Box | None]:
        left, top, width, height = self.page.area
        height = self.strip.top - LINE - 4 - top if self._has_strip else height
        rows = LINE * min(len(self.scene.class_names), 10)
        if width >= 460 and height >= 350:  # the pad over the classes, beside the diagram
            side = min(0.33 * width, height - 2 * LINE - 6 - max(0.8 * rows, 90))
            pad = Box(left, top + LINE, side, side)
            column = max(side, 170)
            classes = Box(left, pad.bottom + LINE + 6, column, top + height - pad.bottom - LINE - 6)
            return pad, classes, Box(left + column + GAP, top, width - column - GAP, height)
        has_diagram = height >= 330
        side = max(
            min(0.46 * width, width - GAP - 165, (0.36 if has_diagram else 1) * height - LINE),
            min(0.3 * width, 0.3 * height),
            20,
        )
        pad = Box(left, top + LINE, side, side)
        beside = min(width - side - GAP, 330)
        classes = Box(pad.right + GAP, pad.top, beside, side if has_diagram else height - LINE)
        below = Box(left, pad.bottom + 4, width, top + height - pad.bottom - 4)
        return pad, classes, below if has_diagram else None

    @property
    def pad(self) -> Box:
        return self._boxes[0]

    @property
    def diagram(self) -> Box | None:
        return self._boxes[2]

    @cached_property
    def classes(self) -> Box:
        box = self._boxes[1]
        return box._replace(height=min(box.height, 26 * len(self.scene.class_names)))

    @property
    def shows_strokes(self) -> bool:
        return bool(self.scene.pad.strokes) and self.scene.pad.shift == (0, 0)

    @property
    def _is_crowded(self) -> bool:
        """Whether the classes' rows are too close for text."""
        return self.classes.height < 10.5 * len(self.scene.class_names)

    @cached_property
    def _bars(self) -> Box:
        box = self.classes
        names = min(LETTER_WIDTH * 1.1 * max(map(len, self.scene.class_names)), 0.32 * box.width) + 22
        return Box(box.left + names, box.top, max(box.width - names - 44 - PLUS, 10), box.height)

    def class_at(self, x: float, y: float) -> int | None:
        cell = self.classes.cell_at(x, y, (len(self.scene.class_names), 1))
        return None if cell is None else cell[0]

    def plus_at(self, x: float, y: float) -> int | None:
        return self.class_at(x, y) if x >= self.classes.right - PLUS and not self._is_crowded else None

    def picture_at(self, x: float, y: float) -> int | None:
        found = self.strip.at(x, y)
        return None if found is None else self.scene.first_shown + found[0]

    def class_row(self, label: int) -> Box:
        return self.classes.cells((len(self.scene.class_names), 1), label, 0)

    def _line_of(self, label: int) -> float:
        row = self.class_row(label)
        return row.top + (row.height - LINE) / 2

    def data_marks(self) -> list[Mark]:
        return [*self._pad_marks(), *self._class_marks(), *self._strip_marks()]

    def pen_marks(self, strokes: tuple[Stroke, ...]) -> list[Mark]:
        pad, width = self.pad, max(self.pad.width / 30, 3)
        points = np.vstack([part for stroke in strokes for part in (np.array(stroke), BREAK)])
        xy = np.column_stack(
            self.page.place(pad.left + points[:, 0] * pad.width, pad.top + points[:, 1] * pad.height)
        )
        ink = (0, 0, 0) if self.scene.paper > 0.5 else (255, 255, 255)
        firsts = np.cumsum([0, *(len(stroke) + 1 for stroke in strokes[:-1])])
        taps = firsts[[len(stroke) == 1 for stroke in strokes]]
        return [Line(xy, ink, width, front=True), Dots(xy[taps], ink, 1.5 * width)]

    def _pad_marks(self) -> list[Mark]:
        scene, page, pad = self.scene, self.page, self.pad
        (down, right), chosen = scene.pad.shift, scene.pad.chosen
        title = "Right-click to clear" if self.shows_strokes else "Draw here"
        if chosen is not None:
            kind = "test picture" if scene.pictures.test[chosen] else "picture"
            name = shortened(scene.class_names[scene.pictures.labels[chosen]], 12)
            title = f"Draw over this {kind}: {name}"
            title = title if LETTER_WIDTH * len(title) < pad.width else f"{kind.capitalize()}: {name}"
        if down or right:
            moves = ((down, "down", "up"), (right, "right", "left"))
            title = ", ".join(f"{abs(by)} {forth if by > 0 else back}" for by, forth, back in moves if by)
        shown = np.full((1, 1), scene.paper) if self.shows_strokes else scene.pad_pixels / 255
        marks: list[Mark] = [
            Cells(grey_image(shown), page.view(pad)),
            page.outline([pad], "muted", 1),
            page.text(pad.left, pad.top - LINE, title),
        ]
        return marks + self.pen_marks(scene.pad.strokes) if self.shows_strokes else marks

    def _class_marks(self) -> list[Mark]:
        page, box, marks = self.page, self.classes, list[Mark]()
        if self._is_crowded:
            return marks
        letters = int((self._bars.left - box.left - 21) / LETTER_WIDTH)
        for label, name in enumerate(self.scene.class_names):
            y = self._line_of(label)
            marks.append(
                Dots(np.array([page.place(box.left + 6, y + LINE / 2)]), label, 8, self.scene.markers[label])
            )
            marks.append(page.text(box.left + 14, y, shortened(name, max(letters, 2)), "ink"))
            marks.append(page.text(box.right - PLUS / 2, y, "+", "accent", 0.5))
        return marks

    def bar_marks(self, chances: Array) -> list[Mark]:
        """chances: one for each of the scene's classes, or NaN if the network does not know it."""
        page, box, count, best = self.page, self.classes, len(chances), int(np.nan_to_num(chances).argmax())
        rgba = np.zeros((count, 6, BAR_CELLS, 4), np.uint8)
        rgba[:, 1:5, :, :3] = CLASS_RGB[:count, None, None]
        filled = np.arange(BAR_CELLS) + 0.5 < BAR_CELLS * chances[:, None]
        rgba[:, 1:5, :, 3] = np.where(filled, 255, 30)[:, None]
        answer = f"Predicted: {shortened(self.scene.class_names[best], 14)}"
        marks: list[Mark] = [
            Cells(rgba.reshape(-1, BAR_CELLS, 4), page.view(self._bars)),
            page.text(
                box.left, box.top - LINE, "The pad is blank" if self.scene.pad_is_blank else answer, "ink"
            ),
        ]
        for label in [best] if self._is_crowded else np.flatnonzero(chances >= 0.005).tolist():
            text = percent_text(min(max(round(float(chances[label]), 2), 0), 1))
            tint = "ink" if label == best else "muted"
            marks.append(page.text(box.right - PLUS - 2, self._line_of(label), text, tint, 1.0))
        if self._is_crowded:  # room for only every other name
            letters = max(int((self._bars.left - box.left - 6) / LETTER_WIDTH), 2)
            for label in range(best % 2, count, 2) if box.height >= 6 * count else [best]:
                name = shortened(self.scene.class_names[label], letters)
                marks.append(page.text(self._bars.left, self._line_of(label), name, align=1.0))
        return marks

    def _strip_marks(self) -> list[Mark]:
        scene, page, strip = self.scene, self.page, self.strip
        if not strip.count:
            return []
        first, shown = scene.first_shown, scene.pictures.taken(self.shown_rows)
        title = f"Pictures {first + 1:,} to {first + strip.count:,} of {len(scene.pictures):,}"
        more = ": click one, or scroll" if page.area.width > 480 else ""
        marks: list[Mark] = [
            strip.cells(page, grey_image(shown.pixels / 255)),
            page.text(strip.left, strip.top - LINE, title + more),
        ]
        middles = strip.left + strip.size * np.arange(strip.count) + strip.tile(0).width / 2
        xy = np.column_stack(page.place(middles, np.full(strip.count, strip.box.bottom + MARKER / 2)))
        for label, test in sorted(set(zip(shown.labels.tolist(), shown.test.tolist(), strict=True))):
            marks.append(
                Dots(
                    xy[(shown.labels == label) & (shown.test == test)],
                    label,
                    7,
                    scene.markers[label],
                    hollow=test,
                )
            )
        if scene.pad.chosen is not None and 0 <= scene.pad.chosen - first < strip.count:
            marks.append(page.outline([strip.tile(scene.pad.chosen - first)], "accent", 4))
        return marks

    @property
    def shown_rows(self) -> Array:
        return self.scene.first_shown + np.arange(self.strip.count)
