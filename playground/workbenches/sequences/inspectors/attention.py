"""The attention between each pair of symbols, for each layer and head."""

from functools import partial

import numpy as np

from algorithms.core.arrays import Array
from algorithms.sequences.inspection import Attention
from playground.render.colours import heat_image
from playground.render.facts import Fact, fact, remark
from playground.wording import number_text
from playground.workbench.inspectors import InspectorResult
from playground.workbenches.sequences.inspectors.grids import Grid, Grids, grid_inspector
from playground.workbenches.sequences.inspectors.line import InspectedLine, LineInspection, choice_list

LETTERED = 24  # the most symbols that fit beside one map


def heads_of(model: object) -> list[str]:
    """A name for each attention head of the model, layer by layer."""
    network = getattr(model, "network", None)
    if getattr(network, "attention", False):
        return ["decoder"]
    layers, heads = (range(1, getattr(network, name, 0) + 1) for name in ("layers", "heads"))
    return [f"layer {layer}, head {head}" for layer in layers for head in heads]


def attention(inspection: LineInspection) -> InspectorResult[Grids]:
    """Show the chosen head, or all heads if none is chosen."""
    model, chosen = inspection.model, inspection.options.choice
    if not heads_of(model):
        raise ValueError("This model has no attention.")
    line = InspectedLine.of(inspection.scene, model)
    reading, names = line.reading(model), heads_of(model)
    split = reading.encoded
    rows, columns = (line.predicts[split:], line.reads[:split]) if split else (line.reads, line.reads)
    note, fitting = "", LETTERED if chosen in names or len(names) == 1 else LETTERED // 2
    if not split and len(rows) > LETTERED:  # no symbol looks ahead, so the first rows are complete
        rows = columns = rows[:fitting]
        note = f" Only the first {fitting} symbols are shown."
    part = np.s_[: len(rows), : len(columns)]
    verb = "to write" if split else "at"
    grids = [
        Grid(
            "" if split else name,
            heat_image(np.sqrt(head.shares[part])),  # so that small shares are visible too
            columns,
            rows,
            partial(_explain_cell, head, verb, rows, columns),
            np.where(head.shares >= 0.095, head.shares.round(1), np.nan)[part],
            vectors=partial(_vectors, head),
        ).running(line.leftwards)
        for name, head in zip(names, (head for layer in reading.attention for head in layer), strict=True)
        if chosen == name or chosen not in names
    ]
    title = (
        "Where it looks in the input to write each row's symbol" if split else "Where each row's symbol looks"
    )
    hint = "Each row adds up to 1. Point at a cell to see its query, key and softmax. Click to keep them."
    return Grids.laid_out(grids, inspection.room).result(title, remark(hint + note))


def _vectors(head: Attention, row: int, column: int) -> dict[str, Array]:
    query, key = head.queries[row], head.keys[column]
    return {"query q": query, "key k": key, "q × k": query * key} if head.allowed[row, column] else {}


def _explain_cell(
    head: Attention, verb: str, rows: list[str], columns: list[str], row: int, column: int
) -> tuple[Fact, ...]:
    place = f"The query {verb} “{rows[row]}”, and the key of “{columns[column]}”"
    if not head.allowed[row, column]:
        return remark(place), fact("share", "0: this symbol is in the future")
    scores = head.scores[row]
    top = scores[head.allowed[row]].max()
    with np.errstate(all="ignore"):
        total = np.exp(scores[head.allowed[row]] - top).sum()
        odds = number_text(np.exp(scores[column] - top), 3)
    product, share = head.queries[row] @ head.keys[column], number_text(head.shares[row, column], 3)
    return (
        remark(place),
        fact(
            "score = q · k / √d",
            f"{number_text(product, 3)} / √{head.keys.shape[1]} = {number_text(scores[column], 3)}",
        ),
        fact("share = exp(score − best) / the row's sum", f"{odds} / {number_text(total, 3)} = {share}"),
        fact("query q", head.queries[row].round(2)),
        fact("key k", head.keys[column].round(2)),
        fact("the row's scores", scores[head.allowed[row]].round(2)),
    )


def _head_choices(model: object) -> list[tuple[str, str]]:
    names = heads_of(model)
    return [(name, name) for name in names] if len(names) > 1 else []


ATTENTION = grid_inspector(
    "attention",
    "Attention",
    attention,
    lambda in_view: heads_of(in_view.model),
    choice_list("attention", "Show", "every head", _head_choices),
)
