"""A network unrolled over one line: a column for each symbol that it reads, and a row for each unit."""

from functools import partial

from algorithms.sequences.cells import CELLS
from algorithms.sequences.inspection import Reading
from algorithms.sequences.network import NetworkModel
from algorithms.sequences.rnn import Recurrent
from playground.render.colours import heat_image, signed_image
from playground.render.facts import Fact, fact, remark
from playground.wording import number_text
from playground.workbench.inspectors import InspectorResult, model_is
from playground.workbenches.sequences.inspectors.grids import Grid, Grids, grid_inspector
from playground.workbenches.sequences.inspectors.line import InspectedLine, LineInspection, choice_list


def parts_of(model: NetworkModel) -> list[str]:
    network = model.network
    if not isinstance(network, Recurrent):
        return ["input", *(f"layer {n}" for n in range(1, getattr(network, "layers", 0) + 1))]
    carried = ["state", "memory"] if network.cell == "lstm" else ["state"]
    return list(dict.fromkeys([*carried, *CELLS[network.cell].parts]))


def unrolled(inspection: LineInspection) -> InspectorResult[Grids]:
    """Show the chosen kind of value, or all kinds if none is chosen."""
    model, part = inspection.model, inspection.options.choice or ""
    if not isinstance(model, NetworkModel):
        raise ValueError("This model is not a network.")
    line = InspectedLine.of(inspection.scene, model)
    reading, names = line.reading(model), parts_of(model)
    grids = []
    for name in [part] if part in names else names:
        values = reading.values[name].T
        scale = (
            1.0 if isinstance(model.network, Recurrent) and name != "memory" else max(abs(values).max(), 1.0)
        )
        rgba = heat_image(values) if "gate" in name else signed_image(values / scale)
        grid = Grid(name, rgba, line.reads, None, partial(_explain_cell, reading, line, name), values)
        grids.append(grid.running(line.leftwards))
    hint = (
        "Point at a cell to see its sum. Orange is above 0 and blue below; a gate is violet where it is open."
    )
    return Grids.laid_out(grids, inspection.room).result(
        "A row for each unit, after each symbol", remark(hint)
    )


def _explain_cell(reading: Reading, line: InspectedLine, name: str, unit: int, time: int) -> tuple[Fact, ...]:
    value, network = number_text(reading.values[name][time, unit], 3), reading.model.network
    place = remark(f"Unit {unit + 1}, on reading “{line.reads[time]}” at time {time + 1}")
    if not isinstance(network, Recurrent):
        return place, *_in_transformer(reading, name, unit, time)

    def now(part: str) -> str:
        return _term(reading.values[part][time, unit])

    if name in CELLS[network.cell].parts:
        terms, activation = reading.sum_of(name, time, unit), "σ" if "gate" in name else "tanh"
        written = " + ".join(map(_term, terms))
        return place, fact(
            f"{name} = {activation}(x W + old state · U + b)", f"{activation}({written}) = {value}"
        )
    if name == "memory":
        old = _term(reading.before(name, time)[unit])
        written = f"{now('forget gate')} × {old} + {now('input gate')} × {now('candidate')}"
        return place, fact("memory = forget × old memory + input × candidate", f"{written} = {value}")
    if network.cell == "lstm":
        written = f"{now('output gate')} × tanh({now('memory')})"
        return place, fact("state = output gate × tanh(memory)", f"{written} = {value}")
    old = _term(reading.before(name, time)[unit])
    written = f"(1 − {now('gate')}) × {old} + {now('gate')} × {now('candidate')}"
    return place, fact("state = (1 − gate) × old state + gate × candidate", f"{written} = {value}")


def _in_transformer(reading: Reading, name: str, unit: int, time: int) -> tuple[Fact, ...]:
    names, value = list(reading.values), reading.values[name][time, unit]
    if name == "input":
        title, first = "input = embedding + position", reading.weights["embedding"][reading.reads[time], unit]
    else:
        earlier = names[names.index(name) - 1]
        title, first = (
            f"{name} = {earlier} + what attention and the network add",
            reading.values[earlier][time, unit],
        )
    return (fact(title, f"{_term(first)} + {_term(value - first)} = {number_text(value, 3)}"),)


def _term(value: float) -> str:
    return f"({number_text(value, 3)})" if value < 0 else number_text(value, 3)


def _part_choices(model: object) -> list[tuple[str, str]]:
    return [(name, name) for name in parts_of(model)] if isinstance(model, NetworkModel) else []


UNROLLED = grid_inspector(
    "unrolled",
    "Unrolled",
    unrolled,
    model_is(NetworkModel),
    choice_list("unrolled", "Show", "everything", _part_choices),
)
