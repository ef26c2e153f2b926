"""Inspectors and studies as records: when each applies, its options, what it computes, what a click does.

An inspector follows the step in view. A study trains many models when the user runs it.
"""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Generic, Literal, NamedTuple, Protocol

from typing_extensions import TypeVar

from algorithms.core.arrays import Array
from algorithms.core.step import Explanation, Step
from playground.render.facts import Fact, fact
from playground.render.linking import Link
from playground.render.marks import Chart, Mark
from playground.render.viewport import Viewport
from playground.scene.scene import S
from playground.workbench.forms import Controls, Entry, Input
from playground.workbench.session import InView, Session, ShownRun, always, edits_nothing

Value = TypeVar("Value")
Options = TypeVar("Options", default=Any)  # a NamedTuple of what the user has chosen on the page
Detail = TypeVar("Detail", default=Any)  # what the controls and the mouse need to know about a result
Group = Literal["Inspect", "Evaluate", "Data", "Code"]
StoredOptions = Mapping[str, str | int]  # as a lesson's page holds them
THIS_STEP = "step"


@dataclass(frozen=True, eq=False)
class Inspection(Generic[S, Options]):
    """All that an inspector is given. It is safe to use on a worker thread."""

    scene: S
    learner: Any
    step: Step[Any]
    number: int = 0
    before: Step[Any] | None = None  # the step before this one, if it is still kept
    viewport: Viewport = field(default_factory=Viewport)  # of the canvas
    moving: bool = False  # the run is moving, so a coarser picture will do
    options: Options = None  # type: ignore[assignment]
    room: tuple[float, float] = (300.0, 300.0)  # the size of the first chart, in pixels
    switches: frozenset[str] = frozenset()
    active: int = 0
    runs: tuple[ShownRun | None, ...] = ()  # of all the scene's models
    memory: dict[str, Any] = field(default_factory=dict)  # emptied when the data or the learner change
    lasting_memory: dict[str, Any] = field(default_factory=dict)  # never emptied

    @property
    def model(self) -> Any:
        return self.step.model

    @property
    def models(self) -> list[Any]:
        """Each of the scene's models at the step in view, or None where there is none yet."""
        return [run.step.model if run and run.step else None for run in self.runs] or [self.model]

    def remembered(self, name: str, compute: Callable[[], Value], key: Hashable = None) -> Value:
        """The value that was last computed under this name, if that was for the same key."""
        if name not in self.memory or self.memory[name][0] != key:
            self.memory[name] = key, compute()
        value: Value = self.memory[name][1]
        return value


@dataclass(frozen=True, eq=False)
class InspectorResult(Generic[Detail]):
    charts: tuple[Chart, ...] = ()
    facts: tuple[Fact, ...] = ()
    on_canvas: tuple[Mark, ...] = ()  # drawn over the active model's canvas
    detail: Detail = None  # type: ignore[assignment]
    on_each_canvas: Sequence[Sequence[Mark]] = ()  # in place of `on_canvas`: marks for each model
    formulas: Mapping[str, str] = field(default_factory=dict)  # caption → LaTeX
    unfinished: bool = False  # it is computed again at once, to show more

    def canvas_marks(self, count: int, active: int = 0) -> Sequence[Sequence[Mark]]:
        """The marks to draw over each of `count` canvases."""
        return self.on_each_canvas or [self.on_canvas if at == active else () for at in range(count)]


class Pointer(NamedTuple):
    place: Array
    viewport: Viewport  # of the plot that it is over
    chart: int | None = 0  # the chart's index, or None for the canvas


class Highlight(NamedTuple):
    """What is shown for the thing under the pointer."""

    on_chart: Sequence[Mark] = ()  # over the first chart
    on_canvas: Sequence[Mark] = ()
    facts: Sequence[Fact] | None = None  # in place of the result's own


@dataclass(frozen=True, eq=False)
class OpenInspector(Generic[S, Options, Detail]):
    """What the controls and the mouse functions of an inspector or a study are given."""

    session: Session[S]
    options: Options
    detail: Detail  # of the latest result. For a study it is the report, or None if there is none.
    choose: Callable[..., None]  # `choose(name=value)` changes options
    room: tuple[float, float] = (300.0, 300.0)


@dataclass(frozen=True, eq=False)
class Tab(Generic[S]):
    """Anything that has a tab beside the canvas."""

    key: str  # lessons store it
    title: str
    _: KW_ONLY
    group: Group = "Inspect"
    tip: str = ""
    applies: Callable[[InView[S]], object] = always


@dataclass(frozen=True, eq=False)
class CustomTab(Tab[S]):
    widget: str  # the dotted name of a widget that is built from the workspace


@dataclass(frozen=True, eq=False, kw_only=True)
class ChartTab(Tab[S], Generic[S, Options, Detail]):
    """What inspectors and studies have in common."""

    options: Options = None  # type: ignore[assignment]
    controls: Controls = ()
    charts: tuple[float, ...] = (1,)  # the share of the room for each chart that a result may have
    chart_tip: str = ""
    click: Callable[[OpenInspector[S, Options, Detail], Pointer], object] | None = None
    drags: bool = False  # `click` is also called while dragging, with the detail as it was at the press
    point: Callable[[OpenInspector[S, Options, Detail], Pointer | None], Highlight | None] | None = None


@dataclass(frozen=True, eq=False)
class Inspector(ChartTab[S, Options, Detail]):
    """`compute` runs on a worker. If it raises ValueError, the message is shown in place of the result."""

    compute: Callable[[Inspection[S, Options]], InspectorResult[Detail]]
    _: KW_ONLY
    edits: tuple[str, ...] = ()  # the settings that its clicks and controls can change, for marking
    uses_room: bool = False  # it is computed again when its chart changes size
    compares: bool = False  # it is computed again when any model moves, and not only the active one
    reset_by_edits: tuple[str, ...] = ()  # the options that go back to their defaults at every edit


class StudyReport(Protocol):
    """A study's results so far. It does not change once it has been yielded."""

    @property
    def done(self) -> float:
        """The share of the work that is done."""

    def result(self, in_view: InView[Any], options: Any, room: tuple[float, float]) -> InspectorResult:
        """What to show for the present scene. It must be quick, since it runs on the GUI thread."""


def _unchanged(in_view: InView[Any], options: Options) -> Options:
    return options


@dataclass(frozen=True, eq=False)
class Study(ChartTab[S, Options, Any]):
    """An experiment that the user starts.

    `run` works on a worker, and yields more and more complete reports.
    """

    introduction: str
    run: Callable[[InView[S], Options, Viewport], Iterator[StudyReport]]
    still_holds: Callable[[InView[S], InView[S], Any], bool]  # given what was studied, now, and the report
    _: KW_ONLY
    group: Group = "Evaluate"
    beside_run: Controls = ()  # further buttons
    stored: tuple[str, ...] = ()  # the options that `run` depends on. A lesson's page stores them.
    resolve: Callable[[InView[S], Options], Options] = _unchanged  # replaces values that do not apply
    edits: Callable[[InView[S]], Collection[str]] = edits_nothing  # as for an inspector
    edits_if_stored: Callable[[StoredOptions], Collection[str]] = edits_nothing  # these alone, if any

    def options_from(self, stored: StoredOptions) -> Options:
        known = {name: stored[name] for name in self.stored if name in stored}
        return with_values(self.options, known)

    def to_store(self, options: Options) -> StoredOptions:
        return {name: value for name in self.stored if (value := getattr(options, name)) != ""}


def with_values(options: Options, values: Mapping[str, Any]) -> Options:
    changed: Options = options._replace(**values) if values else options  # type: ignore[attr-defined]
    return changed


def option(key: str, name: str, entry: Entry, **further: Any) -> Input:
    """A control for the inspector's option with this name."""
    return Input(
        key,
        entry,
        lambda page: getattr(page.options, name),
        lambda page, value: page.choose(**{name: value}),
        **further,
    )


def has_step(in_view: InView[Any]) -> bool:
    return in_view.step is not None


def model_is(*kinds: type) -> Callable[[InView[Any]], bool]:
    """An `applies` for an inspector of these kinds of model."""
    known: dict[type, bool] = {}  # checking a protocol is slow

    def applies(in_view: InView[Any]) -> bool:
        if (kind := type(in_view.model)) not in known:
            known[kind] = isinstance(in_view.model, kinds)
        return known[kind]

    return applies


def step_facts(inspection: Inspection[S], explanation: Explanation | None = None) -> tuple[Fact, ...]:
    """Which step this is, its own numbers, and the loss before and after it."""
    step, before, iterative = inspection.step, inspection.before, inspection.learner.iterative
    facts = [fact("step", inspection.number)] if iterative else []
    if step.epoch:
        facts.append(fact("epoch", step.epoch))
    facts += [fact(name, value) for name, value in (explanation or step.explain()).facts.items()]
    if iterative and before is not None and before.loss is not None:
        facts.append(fact("loss before", before.loss))
    if step.loss is not None:
        facts.append(fact("loss", step.loss))
    return tuple(facts)


def this_step(explain: Callable[[Inspection[S]], InspectorResult] | None = None) -> Inspector[S]:
    """The inspector that every workbench has first: the learner's formulas, and this step's numbers."""

    def compute(inspection: Inspection[S]) -> InspectorResult:
        found = explain(inspection) if explain else InspectorResult(facts=step_facts(inspection))
        return InspectorResult((), found.facts, found.on_canvas, formulas=inspection.learner.equations())

    return Inspector(THIS_STEP, "This step", compute, applies=has_step, charts=())


def linked(link: Link, pointer: Pointer | None) -> Highlight | None:
    """Rings around the point under the pointer, both on the canvas and in the chart."""
    if pointer is None:
        return None
    on_canvas, on_chart = link.rings(pointer.place, pointer.viewport, pointer.chart is None)
    return Highlight(on_chart, on_canvas)
