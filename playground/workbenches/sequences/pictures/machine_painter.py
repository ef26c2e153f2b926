"""The canvas of a state machine: its diagram, and under it each input with its states and outputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.step import Step
from algorithms.sequences.machine import Machine, Path, missing_transition
from algorithms.sequences.text import split
from playground.render.boxes import Box
from playground.render.colours import class_image
from playground.render.marks import Cells, Chart, Dots, Line, Mark, box, curve, joined
from playground.render.view import View
from playground.wording import shortened
from playground.workbench.painter import Drawing, Painter
from playground.workbenches.sequences.machine_edits import alphabet
from playground.workbenches.sequences.pictures.machine_diagram import Diagram, machine_marks
from playground.workbenches.sequences.pictures.paper import Paper, shown
from playground.workbenches.sequences.scene import SequenceScene

ROW, GAP, LEFT, MOST_TAPES = 20.0, 9.0, 44.0, 6
MOST_TIMES = 40  # on the chart of states
_WRONG = (213, 60, 45, 150)


class Tape(NamedTuple):
    """One input. Column t shows xₜ, sₜ and yₜ, so the first has only a state."""

    path: Path
    wanted: Sequence[str] | None
    box: Box
    times: range  # the times that are in view

    @property
    def rows(self) -> int:
        return 3 if self.wanted is None else 4


@dataclass(eq=False)
class MachinePainter(Painter[SequenceScene]):
    def draw(self, step: Step[Any], budget: float | None) -> Drawing:
        machine: Machine = step.model
        paper = Paper(self.viewport)
        tapes, diagram = self._laid_out(machine, paper)
        taken = {
            (path.states[-2], path.symbols[machine.time - 1]): number
            for number, path in reversed(list(enumerate(tape.path for tape in tapes)))
            if len(path.outputs) == machine.time > 0
        }
        stuck = {tape.path.missing for tape in tapes if tape.path.missing}
        current = [tape.path.states[-1] for tape in tapes]
        marks = machine_marks(diagram, machine, alphabet(self.scene, machine), taken, current, stuck)
        for number, tape in enumerate(tapes):
            marks += _tape_marks(paper, tape, number, machine.time)
        if tapes and len(tapes) < (count := len(self.scene.training.used())):
            text = f"{len(tapes)} of {count:,} inputs. Scroll for more."
            marks.append(paper.label(paper.width - 10, tapes[0].box.top - 9, text, align=1))
        return Drawing(marks, detail=diagram)

    def stand_in(self, step: Step[Any]) -> Chart | None:
        """A machine has no loss, so a chart of its states replaces the loss curve."""
        machine: Machine = step.model
        tapes, levels = self._laid_out(machine, Paper(self.viewport))[0], list(machine.g)
        marks: list[Mark] = []
        for number, tape in enumerate(tapes):
            times = np.arange(len(tape.path.states))[-MOST_TIMES:]
            apart = 0.07 * (number - (len(tapes) - 1) / 2)
            xy = curve(times, [levels.index(tape.path.states[t]) + apart for t in times])
            marks += [Line(xy, number, 1.5), Dots(xy, number, 7, number)]
        longest = max((len(tape.path.symbols) for tape in tapes), default=1)
        first = max(min(machine.time, longest) + 1 - MOST_TIMES, 0)
        view = View(first - 0.5, min(longest, first + MOST_TIMES) + 0.5, -0.5, len(levels) - 0.5)
        ticks = tuple((at, shortened(state, 8)) for at, state in enumerate(levels))[:: len(levels) // 9 + 1]
        return Chart("State", tuple(marks), "symbols read", view=view, y_ticks=ticks)

    def pointed(self, step: Step[Any] | None, place: Array) -> Sequence[Mark]:
        if step is None or not isinstance(machine := step.model, Machine):
            return ()
        paper = Paper(self.viewport)
        (x, y), (tapes, diagram) = paper.at(place), self._laid_out(machine, paper)
        if (state := diagram.state_at(x, y)) is not None:
            rows = [
                f"f({state}, {shown(symbol)}) = {machine.f.get((state, symbol), '?')}"
                for symbol in alphabet(self.scene, machine)[:8]
            ]
            text = "\n".join([*rows, f"g({state}) = {machine.g[state]}"])
            return (paper.tip(diagram.box(state), text),)
        for tape in tapes:
            if (cell := tape.box.cell_at(x, y, (1, len(tape.times)))) and (
                text := _explain_time(tape.path, tape.times[cell[1]])
            ):
                column = tape.box.cells((1, len(tape.times)), *cell)
                return paper.outline(column, "ink", 1.5), paper.tip(column, text)
        return ()

    def _laid_out(self, machine: Machine, paper: Paper) -> tuple[list[Tape], Diagram]:
        scene = self.scene
        height = ROW * (4 if scene.paired else 3) + GAP
        names = [*machine.g, *machine.g.values(), *(symbol for _, symbol in machine.f)]
        width = float(np.clip(10 + 7.5 * max(map(len, names)), 26, 64))
        fitting = max(int((paper.width - LEFT - 10) // width), 2)
        lines = islice(filter(scene.training.counts, scene.training.lines[scene.scroll[0] :]), MOST_TAPES)
        sides = [line.partition("\t")[::2] if scene.paired else (line, "") for line in lines]
        paths = [machine.path(given, machine.time) for given, _ in sides]
        pitch = LEFT + 10 + width * (1 + max((len(path.symbols) for path in paths), default=0))
        across = max(int(paper.width // pitch), 1)
        rows = min(max(int(0.48 * paper.height // height), 1), -(-len(paths) // across))
        top, tapes = paper.height - rows * height, []
        for number, (path, (_, wanted)) in enumerate(zip(paths[: rows * across], sides, strict=False)):
            count = min(len(path.symbols) + 1, fitting)
            first = max(min(len(path.outputs) + 3, len(path.symbols) + 1) - count, 0)
            row, column = divmod(number, across)
            place = Box(LEFT + column * pitch, top + row * height, count * width, height - GAP)
            outputs = split(wanted, machine.unit) if scene.paired else None
            tapes.append(Tape(path, outputs, place, range(first, first + count)))
        return tapes, Diagram.on_ellipse(paper, list(machine.g), Box(0, 14, paper.width, max(top - 22, 40)))


def _tape_marks(paper: Paper, tape: Tape, number: int, now: int) -> list[Mark]:
    path, done = tape.path, len(tape.path.outputs)
    wanted: Sequence[str] = tape.wanted or ()
    stuck_at = done + 1 if path.missing else None
    texts = [
        [shown(path.symbols[t - 1]) if t else "" for t in tape.times],
        [path.states[t] if t <= done else "?" if t == stuck_at else "" for t in tape.times],
        [path.outputs[t - 1] if 0 < t <= done else "" for t in tape.times],
        [wanted[t - 1] if 0 < t <= len(wanted) else "" for t in tape.times],
    ][: tape.rows]
    strength = np.array([0.42 if t == now == done else 0.14 if t <= done else 0.0 for t in tape.times])
    rgba = class_image(number, np.tile(strength, (tape.rows, 1))).copy()
    wrong = []
    for column, t in enumerate(tape.times):
        if t == stuck_at:
            rgba[:2, column] = _WRONG
        elif tape.wanted is not None and 0 < t <= done and texts[2][column] != texts[3][column]:
            wrong.append(column)
    x, y, _, height = tape.box
    wrong_cells = [
        box(paper.view(tape.box.cells((tape.rows, len(tape.times)), 2, column))) for column in wrong
    ]
    return [
        Cells(rgba, paper.view(tape.box), texts=texts, ruled=True),
        Line(joined(wrong_cells), "warning", 2, name="wrong output", front=True),
        paper.texts(Box(x - 18, y, 16, height), [["x"], ["s"], ["y"], ["✓"]][: tape.rows], "muted"),
        Dots(paper.places((x - 31, y + height / 2))[None], number, 11, number),
    ]


def _explain_time(path: Path, t: int) -> str:
    if path.missing and t == len(path.states):
        return missing_transition(*path.missing)
    if not 0 < t < len(path.states):
        return "" if t else f"It starts in the state {path.states[0]}."
    before, after = path.states[t - 1 : t + 1]
    return f"s = f({before}, {shown(path.symbols[t - 1])}) = {after}\ny = g({after}) = {path.outputs[t - 1]}"
