"""Setting a hidden Markov model's chances by hand."""

from typing import Any

import numpy as np

from algorithms.sequences.baum_welch import START, STATE_NAMES
from algorithms.sequences.hmm import HMM


def with_chance(model: HMM, table: str, index: tuple[int, ...], chance: float) -> dict[str, Any]:
    """The settings that hold this model still, with one chance changed. The rest of its row makes room."""
    tables = {name: getattr(model, name).copy() for name in ("start", "transitions", "emissions")}
    row, chance = tables[table][index[:-1]], round(min(max(chance, 0.0), 1.0), 2)
    if (others := np.arange(len(row)) != index[-1]).any():
        shares = row[others] if row[others].any() else np.ones(len(row) - 1)
        row[others], row[~others] = (1 - chance) * shares / shares.sum(), chance
    states = STATE_NAMES[: len(model.start)]
    return {
        "learn": False,
        "transitions": _rows([tables["start"], *tables["transitions"]], [START, *states], states),
        "emissions": _rows(tables["emissions"], states, model.symbols),
    }


def _rows(table: Any, rows: Any, columns: Any) -> list[tuple[str, str, str]]:
    return [
        (row, column, f"{chance:.6g}")
        for row, chances in zip(rows, table, strict=True)
        for column, chance in zip(columns, chances, strict=True)
    ]
