"""A confusion matrix as a chart."""

import numpy as np

from algorithms.core.arrays import Array
from playground.render.colours import HEAT_RGB
from playground.render.marks import Area, Cells, Chart, Mark, box, joined
from playground.render.view import View
from playground.wording import told_apart


def confusion_chart(heading: str, matrix: Array, titles: list[str]) -> Chart:
    """matrix: (true, predicted) counts."""
    count = len(matrix)
    depths = np.ceil(8 * matrix / max(matrix.max(), 1)).astype(int)
    cells = np.array(
        [[box(View(j - 0.48, j + 0.48, -i - 0.48, 0.48 - i)) for j in range(count)] for i in range(count)]
    )
    right = np.eye(count, dtype=bool)
    marks: list[Mark] = [Area(joined(cells[depths == 0]), "faint", 0.3)]
    for depth in range(1, 9):
        for tint, which in ((HEAT_RGB, right), ("warning", ~right)):
            marks.append(Area(joined(cells[(depths == depth) & which]), tint, 0.1 + 0.055 * depth))
    across = tuple((float(at), title) for at, title in enumerate(told_apart(titles, max(3, 30 // count))))
    down = tuple((-float(at), title) for at, title in enumerate(told_apart(titles, 10)))
    view = View(-0.5, count - 0.5, 0.5 - count, 0.5)
    zero = "0" if count <= 4 else ""  # many zeros would hide the few mistakes
    texts = [[f"{cell:,}" if cell else zero for cell in line] for line in matrix.tolist()]
    marks.append(Cells(np.zeros((count, count, 4), np.uint8), view, texts=texts, tint="ink"))
    counts = [("count", titles[j], titles[i], int(matrix[i, j])) for i, j in np.ndindex(matrix.shape)]
    return Chart(heading, tuple(marks), "predicted", "true", view, across, down, numbers=counts)


def confused_at(place: Array) -> tuple[int, int]:
    """The true and the predicted class of the cell at this place in the chart."""
    return round(-place[1]), round(place[0])
