"""The Sweep study's options and controls."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from algorithms.core.settings import FORMULA_KINDS, Setting
from algorithms.core.tabular import TabularLearner
from algorithms.evaluation.sweep import Cell
from algorithms.formulas.parsing import FormulaError
from playground.limits import UserError
from playground.render.viewport import Viewport
from playground.typed_numbers import field_text, parse_numbers
from playground.workbench.forms import Button, Dropdown, Input, Row, TextBox
from playground.workbench.inspectors import Highlight, OpenInspector, Pointer, Study, option
from playground.workbench.model_edits import change_settings
from playground.workbench.registry import workbench_of
from playground.workbench.session import InView
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.studies.common import (
    USUAL_FOLDS,
    fold_choice,
    folds_as_count,
    is_supervised,
    opening_command,
    valid_folds,
)
from playground.workbenches.points.studies.sweep.report import (
    POINTS,
    Axis,
    SweepReport,
    choices_for,
    study_learning_curve,
    study_sweep,
    usual_axis,
)

MOST_VALUES = 40
LONGEST_STORED = 300  # letters of an option that a lesson can store


class Options(NamedTuple):
    setting: str = ""
    second: str = ""  # a second setting, for a heat map
    values: str = ""  # of the first setting, as typed; by default the usual ones
    folds: str | int = USUAL_FOLDS


Opened = OpenInspector[PointsScene, Options, SweepReport | None]


def _offered(in_view: InView[PointsScene]) -> dict[str, str]:
    """The label of each thing that can be swept."""
    labels = {name: described.label for name, described in choices_for(in_view.learner).items()}
    return labels | ({POINTS: "Number of points"} if is_supervised(in_view) else {})


def _values_in(text: str, setting: Setting | None) -> tuple[float | str, ...]:
    values: tuple[float | str, ...]
    if setting is not None and setting.kind in FORMULA_KINDS:
        formulas = dict.fromkeys(part.strip() for part in text.split("|") if part.strip())
        try:
            values = tuple(formula for formula in formulas if setting.formulas_in(formula))
        except FormulaError as error:
            raise UserError(f"{error} Put | between the formulas to try.") from None
    else:
        numbers = sorted(set(parse_numbers(text)))
        values = tuple(int(value) if value % 1 == 0 and abs(value) < 1e15 else value for value in numbers)
    if len(values) > MOST_VALUES:
        raise UserError(f"A sweep tries at most {MOST_VALUES} values of a setting.")
    return values


def _valid(in_view: InView[PointsScene], options: Options) -> Options:
    offered, (setting, second, values, folds) = _offered(in_view), options
    if setting not in offered:  # the values were for another setting, unless none was named
        setting, values = next(iter(offered), ""), "" if setting else values
    try:
        _values_in(values := str(values), choices_for(in_view.learner).get(setting))
    except UserError:
        values = ""
    has_second = second in offered and POINTS not in (setting, second) and second != setting
    return Options(setting, second if has_second else "", values, valid_folds(folds))


def _axes(learner: TabularLearner, options: Options) -> tuple[Axis, ...]:
    names = [name for name in options[:2] if name not in ("", POINTS)]
    axes = [usual_axis(learner, str(name), len(names)) for name in names]
    if axes and options.values:
        axes[0] = axes[0]._replace(values=_values_in(options.values, choices_for(learner)[axes[0].name]))
    return tuple(axes)


def _run(in_view: InView[PointsScene], options: Options, viewport: Viewport) -> Iterator[SweepReport]:
    scene, learner, folds = in_view.scene, in_view.learner, folds_as_count(options.folds)
    if options.setting == POINTS:
        return study_learning_curve(scene, learner, folds)
    return study_sweep(scene, learner, _axes(learner, options), folds)


def _is_still_valid(
    studied: InView[PointsScene], now: InView[PointsScene], report: SweepReport | None
) -> bool:
    alike = report.holds_for(now.learner) if report else now.learner == studied.learner
    return alike and workbench_of(now.scene).same_problem(studied.scene, now.scene)


def _second_choices(page: Opened) -> list[tuple[str, str]]:
    others = (
        item
        for item in _offered(page.session.in_view).items()
        if item[0] not in (POINTS, page.options.setting)
    )
    return [("alone", ""), *((f"and {label}", name) for name, label in others)]


def _values_text(page: Opened) -> str:
    axes = _axes(page.session.learner, page.options)
    return _joined(axes[0].values if axes else (), field_text, ", ")


def _type_values(page: Opened, text: str) -> None:
    setting = choices_for(page.session.learner).get(page.options.setting)
    values = _joined(_values_in(text, setting), "{:.7g}".format, " ")
    if len(values) > LONGEST_STORED:
        raise UserError("These values are too long. Shorten them, or try fewer.")
    page.choose(values=values)


def _joined(values: tuple[float | str, ...], write: Callable[[float], str], between_numbers: str) -> str:
    formulas = [value for value in values if isinstance(value, str)]
    return " | ".join(formulas) or between_numbers.join(write(float(value)) for value in values)


def _use(page: Opened, cell: Cell | None) -> None:
    if page.detail and page.detail.adoptable and cell is not None:
        session, settings = page.session, page.detail.settings_of(cell)
        session.apply("Use the swept value", lambda scene: change_settings(scene, session.active, **settings))


def _point(page: Opened, pointer: Pointer | None) -> Highlight | None:
    if page.detail and pointer and pointer.chart == 0 and (cell := page.detail.cell_near(pointer.place)):
        return Highlight(page.detail.read_out(cell))
    return None


def _sweeps_a_setting(page: Opened) -> bool:
    return page.options.setting not in ("", POINTS)


def _editable(in_view: InView[PointsScene]) -> list[str]:
    kinds = ("number", "integer", *FORMULA_KINDS)
    return [name for name, each in in_view.learner.describe().items() if each.kind in kinds]


SWEEP: Study[PointsScene, Options] = Study(
    "sweep",
    "Sweep",
    "A sweep tries each value of a setting, or each pair of two, and cross-validates it. "
    "Sweeping the number of points gives a learning curve. Without labels it plots the final loss.",
    _run,
    _is_still_valid,
    applies=lambda in_view: is_supervised(in_view) or choices_for(in_view.learner),
    options=Options(),
    stored=Options._fields,
    resolve=_valid,
    controls=[
        Row(
            [
                Input(
                    "sweep_setting",
                    Dropdown(
                        "Setting to sweep",
                        lambda page: [
                            (label, name) for name, label in _offered(page.session.in_view).items()
                        ],
                    ),
                    lambda page: page.options.setting,
                    lambda page, name: page.choose(setting=name, values=""),
                ),
                option(
                    "sweep_second",
                    "second",
                    Dropdown("Second setting", _second_choices, "A second setting gives a heat map."),
                    enabled=_sweeps_a_setting,
                ),
            ],
            "Sweep",
        ),
        Row(
            [
                Input(
                    "sweep_values",
                    TextBox(
                        "Values to try",
                        "The first setting's values. Type your own, or nothing for the usual ones. "
                        "Put | between formulas.",
                    ),
                    _values_text,
                    _type_values,
                    enabled=_sweeps_a_setting,
                ),
                fold_choice("sweep_folds", enabled=lambda page: is_supervised(page.session.in_view)),
            ],
            "Values",
        ),
    ],
    beside_run=[
        Button(
            "adopt_best",
            "Use the best",
            lambda page: _use(page, page.detail.best),
            "Use the values with the lowest validation error",
            enabled=lambda page: page.detail and page.detail.best,
        )
    ],
    charts=(1, 1),
    click=lambda page, pointer: _use(page, page.detail and page.detail.cell_near(pointer.place)),
    point=_point,
    edits=_editable,
    edits_if_stored=lambda stored: [str(stored[name]) for name in ("setting", "second") if name in stored],
)
SWEEP_A_SETTING = opening_command("sweep", "Sweep a Setting", SWEEP, start=False)
