"""How far a gradient reaches back along a line, and how far a changed symbol reaches forward."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.sequences.inspection import influence
from algorithms.sequences.model import TextModel
from algorithms.sequences.network import NetworkModel
from algorithms.sequences.rnn import Recurrent
from playground.figures.losses import MODEL_TINTS
from playground.limits import UserError
from playground.render.facts import fact, remark
from playground.render.marks import Chart, Dots, Line, Mark, Tint, curve
from playground.render.view import View
from playground.wording import counted, number_text, percent_text
from playground.workbench.inspectors import Inspector, InspectorResult, OpenInspector, Pointer, model_is
from playground.workbench.model_edits import model_titles
from playground.workbenches.sequences.inspectors.line import (
    InspectedLine,
    LineChoices,
    LineInspection,
    choice_list,
    line_field,
)
from playground.workbenches.sequences.pictures.paper import END, START, named, shown
from playground.workbenches.sequences.scene import SequenceScene

MOST_OFFERED = 200  # symbols
FLOOR = 1e-30  # a size of 0 is drawn here


def gradients(inspection: LineInspection) -> InspectorResult:
    """The gradient from the prediction at one time, also for other models that read the same symbols.

    By default that is the time of the last symbol, since the end of a line is usually easy to predict.
    """
    scene, model, wanted = inspection.scene, inspection.model, inspection.options.time
    if not isinstance(model, NetworkModel):
        raise ValueError("This model has no gradients.")
    line = InspectedLine.of(scene, model)
    reading = line.reading(model)
    times = np.flatnonzero(reading.targets >= 0)
    if not len(times):
        raise UserError("Training never saw this line's symbols.")
    time = int(times[-2:][0] if wanted is None else times[abs(times - wanted).argmin()])
    sizes = reading.gradient_sizes(time)
    titles, active, clip = model_titles(scene), inspection.active, inspection.learner.clip
    curves = [(titles[active], MODEL_TINTS[active] if len(titles) > 1 else "accent", sizes)]
    for at, other in enumerate(inspection.models):
        if at != active and isinstance(other, NetworkModel):
            alike = InspectedLine.of(scene, other)
            if alike.reads == line.reads:
                curves.append((titles[at], MODEL_TINTS[at], alike.reading(other).gradient_sizes(time)))
    holder = "state" if isinstance(model.network, Recurrent) else "input"
    title = f"The gradient's size at each {holder}, from predicting “{line.predicts[time]}”"
    with np.errstate(all="ignore"):
        ratio, length = sizes[0] / sizes[-1], reading.gradient_length()
    facts = [fact("factor per symbol", number_text(ratio ** (1 / time), 2))] if time else []
    facts.append(fact(f"over {time}", number_text(ratio, 2)))
    clipped = f", clipped to {number_text(clip)}" if 0 < clip < length else ""
    facts.append(fact("‖g‖ of this line", number_text(length, 3) + clipped))
    chart = _log_chart(title, line, curves, time)
    return InspectorResult((chart,), (*facts, remark("Click a symbol to start from there.")), detail=line.way)


def changed_symbol(inspection: LineInspection) -> InspectorResult:
    """The effect of changing one symbol. By default the first symbol becomes the next in the alphabet."""
    scene, model, (symbol, wanted, _) = inspection.scene, inspection.model, inspection.options
    if not isinstance(model, TextModel):
        raise ValueError("This model predicts no symbols.")
    line = InspectedLine.of(scene, model)
    times = [time for time, read in enumerate(line.reads) if read not in (START, END)]
    if not times or len(model.symbols) < 3:
        raise UserError("This needs a line with a symbol in it, and another symbol to put in its place.")
    time = min(times, key=lambda at: abs(at - (wanted or 0)))
    reads = (
        line.reading(model).reads if isinstance(model, NetworkModel) else np.roll(line.text.outputs.codes, 1)
    )
    old = int(reads[time])
    code = model.vocabulary.codes.get(symbol or "") or max(old, 0) % (len(model.symbols) - 1) + 1
    moved = influence(model, line.text, time, code)
    curves: list[tuple[str, Tint, Array]] = [("predictions", 4, moved.predictions)]
    curves += [] if moved.states is None else [("states", "accent", moved.states)]
    curves = [
        (name, tint, np.where(np.arange(len(values)) < time, np.nan, values)) for name, tint, values in curves
    ]
    title = f"What moves when “{line.reads[time]}” becomes {named(model.symbols[code])}"
    affected = np.flatnonzero(moved.predictions >= 0.01)
    facts = [
        fact(
            "last prediction to move by 1%",
            counted(int(affected[-1]) - time, "symbol") + " later" if len(affected) else "none",
        ),
        fact("largest change in a prediction", percent_text(float(np.nanmax([0, *moved.predictions])))),
        remark("Click a symbol to change it. A state's change is a distance, and a prediction's is 0 to 1."),
    ]
    return InspectorResult((_log_chart(title, line, curves, time),), tuple(facts), detail=line.way)


def _log_chart(
    title: str, line: InspectedLine, curves: Sequence[tuple[str, Tint, Array]], time: int
) -> Chart:
    """The axis spans at least four powers of ten. A value of 0 lies on its lower edge."""
    values = np.concatenate([values for *_, values in curves])
    powers = np.log10(values[np.isfinite(values) & (values > FLOOR)])
    top = math.ceil(powers.max(initial=0))
    stride = max(math.ceil((top - math.floor(powers.min(initial=top))) / 4), 1)
    bottom = top - 4 * stride
    x = line.way * time
    marks: list[Mark] = [Line(curve([x, x], [bottom - stride, top + stride]), "muted", 1, dashed=True)]
    for name, tint, values in curves:
        with np.errstate(all="ignore"):
            xy: Any = curve(line.way * np.arange(len(values)), np.clip(np.log10(values), bottom, top))
        marks += [
            Line(xy, tint, name=name if len(curves) > 1 else ""),
            Dots(xy[np.isfinite(xy[:, 1])], tint, 5),
        ]
    ticks = tuple(
        (power, number_text(10.0**power) if abs(power) < 4 else f"1e{power}".replace("-", "−"))
        for power in range(bottom, top + 1, stride)
    )
    left, right = sorted((-0.7 * line.way, (len(line.reads) - 0.3) * line.way))
    view = View(left, right, bottom - 0.2 * stride, top + 0.2 * stride)
    return Chart(title, tuple(marks), "symbol read", view=view, x_ticks=line.ticks(), y_ticks=ticks)


def _pick_time(page: OpenInspector[SequenceScene], pointer: Pointer) -> None:
    """The result's detail is the line's `way`."""
    page.choose(time=max(round(page.detail * float(pointer.place[0])), 0))


def _symbol_choices(model: TextModel) -> list[tuple[str, str]]:
    return [(shown(symbol), symbol) for symbol in model.symbols[1:MOST_OFFERED]]


GRADIENTS = Inspector(
    "gradients",
    "Gradients",
    gradients,
    applies=model_is(NetworkModel),
    options=LineChoices(),
    controls=[line_field("gradients")],
    click=_pick_time,
    compares=True,
)
INFLUENCE = Inspector(
    "influence",
    "Influence",
    changed_symbol,
    applies=model_is(TextModel),
    options=LineChoices(),
    controls=[
        line_field("influence"),
        choice_list("influence", "Change to", "the next symbol", _symbol_choices),
    ],
    click=_pick_time,
)
