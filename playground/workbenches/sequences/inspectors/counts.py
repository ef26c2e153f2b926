"""An n-gram's table of counts."""

from functools import partial

import numpy as np

from algorithms.core.arrays import Array
from algorithms.sequences.ngram import Counts
from algorithms.sequences.tally import contexts_of
from algorithms.sequences.text import Lines, join
from playground.render.colours import heat_image
from playground.render.facts import Fact, fact, remark
from playground.wording import counted, number_text
from playground.workbench.inspectors import InspectorResult, model_is
from playground.workbenches.sequences.inspectors.grids import Grid, Grids, grid_inspector
from playground.workbenches.sequences.inspectors.line import InspectedLine, LineInspection, choice_list
from playground.workbenches.sequences.pictures.paper import START, named, shown

NUMBERED_CELL, SMALLEST_CELL = (29.0, 17.0), (12.0, 10.5)  # pixels


def counts(inspection: LineInspection) -> InspectorResult[Grids]:
    """If the table is too large, show the inspected line's contexts and then the most common ones."""
    scene, model, room = inspection.scene, inspection.model, inspection.room
    if not isinstance(model, Counts):
        raise ValueError("This model counts nothing.")
    tally, unit = model.tally, model.vocabulary.unit
    width, height = SMALLEST_CELL if inspection.options.choice == "dense" else NUMBERED_CELL
    most_rows = max(int(room[1] // height) - 2, 3)
    most_columns = max(int(room[0] // (width if unit == "characters" else 48)) - 2, 3)
    totals = tally.totals_at_end()
    line = Lines.of([InspectedLine.of(scene, model).text.outputs.line(0)])
    own = tally.find(contexts_of(line, model.order))
    commonest = np.argsort(-totals, kind="stable")[:most_rows]
    contexts = np.sort(list(dict.fromkeys([*own[own >= 0].tolist(), *commonest.tolist()]))[:most_rows])
    whole = tally.rows(contexts, len(tally.occurrences))
    symbols = np.sort(np.argsort(-whole.sum(axis=0), kind="stable")[:most_columns])
    rows = tally.rows(contexts, model.counted)
    names = [
        join((shown(model.symbols[code], START) for code in context), unit) or "any"
        for context in tally.spelled(contexts, model.order - 1)
    ]
    shares = rows[:, symbols] / np.maximum(rows.sum(axis=1, keepdims=True), 1)
    columns = [shown(model.symbols[code]) for code in symbols]
    explain = partial(_explain_cell, model, names, symbols, rows)
    texts = [[_count_text(count) for count in row] for row in rows[:, symbols].tolist()]
    grid = Grid("", heat_image(shares**0.5), columns, names, explain, texts=texts)
    size = f"{counted(len(totals), 'context')} and {counted(len(model.symbols), 'symbol')}"
    is_whole = (len(contexts), len(symbols)) == (len(totals), len(model.symbols))
    hint = f"The table has {size}" + (
        "" if is_whole else ". Shown are those of this line and the most common"
    )
    title = "How often each column's symbol follows each row's context"
    return Grids.laid_out([grid], room).result(title, remark(f"{hint}. Point at a cell to see its sum."))


def _count_text(count: int) -> str:
    return f"{count / 1000:.0f}k" if count >= 10_000 else str(count or "")


def _explain_cell(
    model: Counts, names: list[str], symbols: Array, rows: Array, row: int, column: int
) -> tuple[Fact, ...]:
    count, total, alpha = rows[row, symbols[column]], rows[row].sum(), number_text(model.smoothing)
    chance = number_text(float(model.smoothed(count, total)), 3)
    written = f"({count:,} + {alpha}) / ({total:,} + {alpha} × {len(model.symbols):,}) = {chance}"
    return (
        remark(f"After {names[row]}, {named(model.symbols[symbols[column]])}"),
        fact(
            "p = (count + α) / (the row's total + α V)",
            written if total or model.smoothing else f"1 / V = {chance}",
        ),
    )


COUNTS = grid_inspector(
    "counts",
    "Counts",
    counts,
    model_is(Counts),
    choice_list("counts", "Show", "counts", lambda _: [("more, as colours", "dense")]),
)
