"""The line that the inspectors show, as a model reads it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from algorithms.sequences.inspection import Reading
from algorithms.sequences.model import TextModel
from algorithms.sequences.network import NetworkModel
from algorithms.sequences.rnn import RecurrentModel
from algorithms.sequences.text import Text, join, split
from playground.limits import UserError
from playground.workbench.forms import Dropdown, Field, Input, TextBox
from playground.workbench.inspectors import Inspection, OpenInspector, option
from playground.workbenches.sequences.pictures.direction import mirrored, runs_leftwards
from playground.workbenches.sequences.pictures.paper import END, START, shown
from playground.workbenches.sequences.scene import MAX_TYPED, SequenceScene

ARROW = " → "
MAX_SYMBOLS = 250  # in the input and in the output; a longer line is cut


class InspectedLine(NamedTuple):
    text: Text
    reads: list[str]  # the symbol that is read at each time, as it is shown
    predicts: list[str]  # "" where nothing is predicted

    @classmethod
    def of(cls, scene: SequenceScene, model: TextModel) -> "InspectedLine":
        """If an input has no output, the model's own prediction is used as the output."""
        unit, line = model.vocabulary.unit, scene.inspected_line
        given, tab, output = line.partition("\t") if model.paired else ("", "", line)
        x, y = (list(split(side, unit)[:MAX_SYMBOLS]) for side in (given, output))
        if model.paired and not tab:
            y = list(split(model.predict([join(x, unit)])[0], unit)[:MAX_SYMBOLS])
        if is_aligned := model.paired and isinstance(model, RecurrentModel):
            if tab and len(x) != len(y):
                raise UserError("For this network, an input and its output must be equally long.")
            y = (y + ["\0"] * len(x))[: len(x)]
        sides = ([join(x, unit)], [join(y, unit)]) if model.paired else ([join(y, unit)], None)
        text, x, y = Text.encoded(model.vocabulary, *sides), list(map(shown, x)), list(map(shown, y))
        if is_aligned:
            return cls(text, [*x, END], [*y, END])
        has_encoder = isinstance(model, NetworkModel) and model.streams(text).sources is not None
        reads = [*x, END, START, *y] if has_encoder else [*x, START, *y]
        predicts = [*[""] * (len(reads) - len(y) - 1), *y, END]
        kept = model.window if isinstance(model, NetworkModel) and not model.paired else None
        return cls(text, reads[:kept], predicts[:kept])

    def reading(self, model: NetworkModel) -> Reading:
        return Reading.of(model, self.text)

    @property
    def leftwards(self) -> bool:
        return runs_leftwards("".join(self.reads))

    @property
    def way(self) -> int:
        """In a chart, the symbol that is read at time t stands at way × t."""
        return -1 if self.leftwards else 1

    def ticks(self) -> tuple[tuple[float, str], ...]:
        texts = mirrored(self.reads) if self.leftwards else self.reads
        return tuple((self.way * time, text) for time, text in enumerate(texts))


class LineChoices(NamedTuple):
    """The options of every inspector of a line."""

    choice: str | None = None  # what is picked in its list; None stands for the first entry
    time: int | None = None  # the symbol that was clicked
    cell: tuple[int, int, int] | None = None  # the grid, row and column that were clicked


LineInspection = Inspection[SequenceScene, LineChoices]


def model_input_field(key: str, name: str, entry: TextBox, **further: Any) -> Field[SequenceScene]:
    """A field for text that is tried on the model but is not data. An arrow stands for a pair's tab."""

    def edit(scene: SequenceScene, text: str) -> SequenceScene:
        typed = text.replace(ARROW, "\t", 1).replace(" -> ", "\t", 1) if scene.paired else text
        values: dict[str, Any] = {name: typed}
        return replace(scene, **values)

    entry = entry._replace(live_length=MAX_TYPED)
    return Field(key, entry, lambda scene: _with_arrow(scene, getattr(scene, name)), edit, "view", **further)


def line_field(key: str) -> Field[SequenceScene]:
    return model_input_field(
        f"{key}_line", "chosen", TextBox("Line", placeholder=lambda s: _with_arrow(s, s.inspected_line[:100]))
    )


def choice_list(key: str, label: str, first: str, others: Callable[[Any], list[tuple[str, str]]]) -> Input:
    """`others(model)` gives the entries after the first."""

    def choices(page: OpenInspector[SequenceScene]) -> list[tuple[str, str | None]]:
        model = page.session.in_view.model
        return [(first, None), *(others(model) if isinstance(model, TextModel) else ())]

    return option(f"{key}_choice", "choice", Dropdown(label, choices))


def _with_arrow(scene: SequenceScene, text: str) -> str:
    return text.replace("\t", ARROW, 1) if scene.paired else text
