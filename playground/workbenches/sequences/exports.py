"""What the Export menu offers besides pictures, curves and parameters."""

from typing import Any

from algorithms.core.step import Step
from algorithms.sequences.hmm import HMM
from algorithms.sequences.machine import Machine
from playground.scene.scene import ModelEntry
from playground.workbench.base import Export
from playground.workbenches.sequences.reading import tab_separated
from playground.workbenches.sequences.scene import SequenceScene

WRITTEN_LINES = 100
HEADER = "input\toutput"


def lines_text(scene: SequenceScene, entry: ModelEntry, step: Step[Any] | None) -> str:
    """The training lines, in a form that Open reads back unchanged."""
    lines = scene.training.used()
    return tab_separated([HEADER, *lines]) if scene.paired else _joined(lines)


def written_text(scene: SequenceScene, entry: ModelEntry, step: Step[Any]) -> str:
    """What the model writes.

    For single lines these are samples that continue the prefix. For pairs and machines it is each test input
    with the model's output, or each training input if there are no test lines.
    """
    model = step.model
    if isinstance(model, HMM):
        return _joined(model.sample(WRITTEN_LINES, seed=scene.draw))
    if not isinstance(model, Machine) and not model.paired:
        return _joined(
            model.sample(WRITTEN_LINES, scene.prefix, temperature=scene.temperature, seed=scene.draw)
        )
    inputs = (scene.test if scene.test.lines else scene.training).sides()[0]
    outputs = (
        [model.written(model.path(x)) for x in inputs]
        if isinstance(model, Machine)
        else model.predict(inputs)
    )
    return tab_separated([HEADER, *map("\t".join, zip(inputs, outputs, strict=True))])


def _joined(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


EXPORTS = (
    Export("lines", "Lines as Text", ".txt", lines_text, needs_step=False),
    Export("written", "What the Model Writes", ".txt", written_text),
)
