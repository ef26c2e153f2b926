"""A lesson is a title and a few pages. It is data only: text, numbers, pictures and scenes."""

from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from playground.files.documents import Section
from playground.limits import MAX_FILE_BYTES
from playground.scene.scene import Scene

MAX_PAGES, MAX_CONDITIONS, MAX_PICTURES = 100, 6, 10
MAX_LINE = 300  # letters
# A file may exceed these limits, so that a draft loses nothing. Such a lesson cannot be played.
MAX_PROSE, MAX_OPTIONS, MAX_HINTS = 10_000, 6, 6
SEALED_PREFIX = "test_"  # starts the key of every measure on test data
Line = Annotated[str, Field(max_length=MAX_LINE)]
Prose = Annotated[str, Field(max_length=MAX_FILE_BYTES)]


class Prediction(Section):
    """The result stays hidden until the student has picked an option.

    Without options the student predicts by hand, on the canvas. That has no right answer, and is not marked.
    """

    question: Prose = ""
    options: list[Prose] = Field(default_factory=list)
    answer: Annotated[int, Field(ge=0, lt=MAX_OPTIONS)] | None = 0  # None in a student's copy
    explanation: Prose = ""


class NumberQuestion(Section):
    question: Prose = ""
    answer: float | None = None
    percent: bool = False  # the answer was given as a percentage, so a student may leave out the sign
    measure: Line = ""  # if given, the answer is this measure at the end of the page's run
    tolerance: Annotated[float, Field(ge=0)] = 0.0
    explanation: Prose = ""
    withheld: bool = False  # in a student's copy


class FormulaQuestion(Section):
    """It asks for a formula, a vector or a matrix. Any answer that is mathematically equal is right."""

    question: Prose = ""
    # Listed by the author, such as "x, s > 0". Reading them from the answer would give away which it uses.
    variables: Line = ""
    answer: Prose = ""
    tolerance: Annotated[float, Field(ge=0)] = 0.0  # for entries that a student has to round
    explanation: Prose = ""
    withheld: bool = False  # in a student's copy


class WrittenQuestion(Section):
    question: Prose = ""
    guide: Prose = ""  # for whoever scores it


class CodingTask(Section):
    """The student writes functions of the rule of the page's first model."""

    task: Prose = ""
    starter: Prose = ""  # if empty, the rule's signatures and docstrings
    solution: Prose = ""  # if empty, the built-in rule
    # A student's copy has these in place of the solution.
    withheld: bool = False
    cases: Prose = ""  # the visible ones, with their answers
    has_own_solution: bool = False

    @property
    def follows_built_in_rule(self) -> bool:
        return not (self.solution or self.has_own_solution)


class Condition(Section):
    """Bounds on one measure. For a measure that is shown as a percentage, they are fractions from 0 to 1."""

    measure: Line  # the key of one of the workbench's measures, or "setting"
    setting: Line = ""  # the setting's name, when that is the measure
    at_most: float | None = None
    at_least: float | None = None

    @property
    def is_on_test_data(self) -> bool:
        return self.measure.startswith(SEALED_PREFIX)


class Challenge(Section):
    task: Prose = ""
    conditions: Annotated[list[Condition], Field(max_length=MAX_CONDITIONS)] = Field(default_factory=list)
    points: Literal["fixed", "add", "free"] = "fixed"  # what the student may do to the data
    success: Prose = ""
    sealed: bool = False  # the student works without the test data, until they commit
    validation: Literal["training", "held-out"] = "training"  # where validation data then comes from


class PageContent(Section):
    """Everything on a page except its scene."""

    title: Line = ""
    text: Prose = ""
    controls: Annotated[list[Line], Field(max_length=100)] = Field(
        default_factory=lambda: ["transport", "results"]
    )
    show: Annotated[dict[Line, bool], Field(max_length=100)] = Field(default_factory=dict)
    inspector: Line = ""
    study: Annotated[dict[Line, Line | int], Field(max_length=10)] | None = None  # runs the inspector's study
    curve: Line = ""  # the key of the curve to show, where there is a choice
    paused: bool = False
    canvas: bool = True  # without it, the page's text and questions fill the window
    speed: Annotated[float, Field(ge=0.1, le=1e9)] | None = None
    prediction: Prediction | None = None
    challenge: Challenge | None = None
    number: NumberQuestion | None = None
    formula: FormulaQuestion | None = None
    writing: WrittenQuestion | None = None
    coding: CodingTask | None = None
    hints: list[Prose] = Field(default_factory=list)
    worth: Annotated[float, Field(ge=0, le=1e6)] = 1.0
    notes: Prose = ""  # the speaker notes
    pictures: Annotated[dict[Line, Prose], Field(max_length=MAX_PICTURES)] = Field(default_factory=dict)

    @property
    def needs_canvas(self) -> bool:
        """Whether a task of the page is done on the canvas, which then cannot be hidden."""
        return bool(self.challenge or self.coding or (self.prediction and not self.prediction.options))

    @property
    def shows_canvas(self) -> bool:
        return self.canvas or self.needs_canvas

    @property
    def asks(self) -> bool:
        return self.prediction is not None

    @property
    def has_options(self) -> bool:
        return self.prediction is not None and bool(self.prediction.options)

    @property
    def may_be_revealed(self) -> bool:
        """Whether the result may be shown before an option is picked.

        It may not in a student's copy, where the student would only lose the question's marks.
        """
        return self.prediction is not None and (self.prediction.answer is not None or not self.has_options)

    @property
    def withholds_result(self) -> bool:
        """Whether the result stays hidden even after an option is picked.

        In a student's copy, the student could otherwise watch the run, start over and pick the right option.
        Any other task on the page may need the result, though.
        """
        return self.has_options and not self.may_be_revealed and self.parts == 1 and self.worth > 0

    @property
    def options(self) -> list[str]:
        return self.prediction.options if self.prediction else []

    @property
    def is_sealed(self) -> bool:
        return self.challenge is not None and self.challenge.sealed

    @property
    def is_judged(self) -> bool:
        """Whether a mark depends on the page's run.

        A student's copy does not say whether a numeric answer is a measure of the run, so it is assumed to
        be.
        """
        number = self.number
        return self.challenge is not None or (number is not None and bool(number.measure or number.withheld))

    @property
    def parts(self) -> int:
        """The number of tasks on the page. Each is worth an equal part of the page's marks."""
        return self.has_options + sum(
            part is not None
            for part in (self.number, self.formula, self.writing, self.challenge, self.coding)
        )

    @property
    def out_of(self) -> float:
        return self.worth if self.parts else 0.0

    @property
    def texts(self) -> list[str]:
        parts = (self.prediction, self.number, self.formula, self.writing, self.challenge)
        fields = (field for part in parts for field in part or ())
        # A formula's answer and variables are not prose: a star in them means multiplication.
        within = (
            text for name, text in fields if isinstance(text, str) and name not in ("answer", "variables")
        )
        return [self.text, *within, self.coding.task if self.coding else "", *self.hints, self.notes]


class Page(NamedTuple):
    content: PageContent
    scene: Scene


class Lesson(NamedTuple):
    title: str
    pages: tuple[Page, ...]
    personal: bool = False  # each student's samples are generated with a seed from their name
