"""A scene of text: training lines, test lines, and what the user is trying out on the model."""

from dataclasses import dataclass
from typing import NamedTuple

from algorithms.core.caching import cached_property
from algorithms.sequences.model import SequenceLearner
from algorithms.sequences.text import MAX_CHARACTERS, MAX_LINES
from playground.limits import UserError
from playground.render.view import View
from playground.scene.scene import Scene

PAGE = View(0, 1, 0, 1)  # the canvas never zooms: its pictures are laid out in pixels
MAX_TYPED = 2_000  # characters in the prefix, and in the line that the inspectors show
MAX_TEMPERATURE = 100.0


@dataclass(frozen=True)
class Examples:
    """Lines as the user typed them, including blank ones. In a pair, the first tab ends the input."""

    lines: tuple[str, ...] = ()
    paired: bool = False

    def __post_init__(self) -> None:
        if len(self.lines) > MAX_LINES:
            raise UserError(f"The text has more than {MAX_LINES:,} lines, which is the limit.")
        if self.characters > MAX_CHARACTERS:
            raise UserError(f"The text has more than {MAX_CHARACTERS:,} characters, which is the limit.")

    @cached_property
    def characters(self) -> int:
        return sum(map(len, self.lines))

    def counts(self, line: str) -> bool:
        """Whether a line is used. Blank lines are not, and nor is an input that has no output yet."""
        return bool(line.strip()) and (not self.paired or "\t" in line)

    def used(self) -> list[str]:
        return list(self._used)

    @cached_property
    def _used(self) -> tuple[str, ...]:
        return tuple(filter(self.counts, self.lines))

    def sides(self) -> tuple[list[str], list[str] | None]:
        """The arguments of a learner's `fit`: the inputs and the outputs, or the lines and None."""
        if not self.paired:
            return self.used(), None
        pairs = [line.partition("\t") for line in self.used()]
        return [pair[0] for pair in pairs], [pair[2] for pair in pairs]


class Recipe(NamedTuple):
    """The options from which a sample was generated. An option that does not apply is None."""

    sample: str
    size: int | None = None
    gap: int | None = None
    seed: int = 0
    unseen_test: bool | None = None  # no test line is a training line; older scenes lack this option


@dataclass(frozen=True)
class SequenceScene(Scene[SequenceLearner]):
    workbench_key = "sequences"
    display_fields = ("recipe", "prefix", "temperature", "draw", "chosen", "scroll", "head")

    training: Examples = Examples()
    test: Examples = Examples()
    recipe: Recipe | None = None
    prefix: str = ""  # for pairs: an input, and after a tab the start of its output
    temperature: float = 1.0
    draw: int = 0  # the random seed of the lines that the model writes
    chosen: str = ""  # the line that the inspectors show; by default the first
    scroll: tuple[int, int] = (0, 0)  # the first line in view, and how many of its symbols are above the view
    head: tuple[int, int] | None = None  # the layer and head in a transformer's diagram

    @property
    def paired(self) -> bool:
        return self.training.paired

    @property
    def inspected_line(self) -> str:
        return self.chosen or next(filter(self.training.counts, self.training.lines), "")[:MAX_TYPED]
