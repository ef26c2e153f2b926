"""The tools, controls and inspectors of points."""

from typing import Any

from algorithms.catalogue import create
from algorithms.core.settings import Setting
from algorithms.core.tabular import TASKS, Task
from playground.limits import MAX_POINTS
from playground.wording import counted
from playground.workbench import model_edits
from playground.workbench.forms import Button, ClassButtons, Custom, Dropdown, Field, Input, Note, seed_row
from playground.workbench.formula_graph import formula_inspectors
from playground.workbench.inspectors import CustomTab, this_step
from playground.workbench.interface import Interface
from playground.workbenches.points import commands, edits, sources, tools
from playground.workbenches.points.by_hand import tool as by_hand
from playground.workbenches.points.by_hand.inspector import BY_HAND
from playground.workbenches.points.homework import INPUTS
from playground.workbenches.points.inspectors import (
    beliefs,
    calibration,
    dendrogram,
    features,
    groups,
    inputs,
    losses,
    penalty,
    residuals,
    scores,
    step,
    tree,
    weights,
)
from playground.workbenches.points.inspectors.network.inspector import NETWORK, NETWORK_PREVIEW
from playground.workbenches.points.inspectors.network.modules import BACKPROPAGATION
from playground.workbenches.points.scene import FIRST_MODEL, PointsScene
from playground.workbenches.points.session import PointsSession, PointsToolState
from playground.workbenches.points.studies import folds, labels, pairs, variance
from playground.workbenches.points.studies.sweep.study import SWEEP, SWEEP_A_SETTING
from playground.workbenches.points.tables import arranging, table_edits
from playground.workbenches.points.typed_samples import BOUNDARY, CURVE

WIDGETS = f"{__package__}.ui"


def _switch_task(session: PointsSession, task: Task) -> bool:
    scene, remembered = session.scene, session.tool_state.learners_by_task
    remembered[scene.task] = [entry.learner for entry in scene.models]
    learners = remembered.get(task) or [create(FIRST_MODEL[task])]
    learners = [learner.changed(standardize=session.learner.standardize) for learner in learners]
    if scene.table is not None:
        learners = [arranging.for_other_columns(learner, inputs=True, classes=False) for learner in learners]
    changed = session.apply(
        "Change task", lambda s: table_edits.for_new_task(model_edits.with_models(s, learners)), restart=True
    )
    if changed and len(scene.points):
        session.say("Your points are kept. The samples on the left now suit this task.")
    return changed


def _is_drawn(scene: PointsScene) -> bool:
    return scene.recipe.sample == "empty"


def _is_generated(scene: PointsScene) -> bool:
    sample = sources.current_sample(scene)
    return sample is not None and sample.shape is not None and not _is_drawn(scene)


def _with_recipe(scene: PointsScene, **values: Any) -> PointsScene:
    return sources.change_recipe(scene, scene.recipe._replace(**values))


def _formula_field(key: str, setting: Setting, sample: str) -> Field[PointsScene]:
    return Field(
        key,
        setting,
        lambda scene: scene.recipe.formula,
        sources.change_formula,
        shown=lambda scene: scene.recipe.sample == sample,
    )


def _title(session: PointsSession) -> str:
    sample = sources.current_sample(session.scene)
    return "Your points" if _is_drawn(session.scene) else sample.title if sample else "Your table"


def _counts(session: PointsSession) -> str:
    scene, sample = session.scene, sources.current_sample(session.scene)
    tests = len(scene.points) - len(scene.training_rows)
    text = (
        f"{len(scene.training_rows):,} to train on, {tests:,} to test"
        if tests
        else counted(len(scene.points), "point")
    )
    return f"{text}\n{sample.credit}" if sample and sample.credit else text


def _can_hold_out(session: PointsSession) -> bool:
    scene = session.scene
    return _is_drawn(scene) and scene.task != "unsupervised" and len(scene.points) >= 5


INTERFACE: Interface[PointsScene] = Interface(
    tools=tools.TOOLS,
    tabs=[
        this_step(step.inspect_step),
        CustomTab("points", "Points", f"{WIDGETS}.points_page.PointsPage", group="Data"),
        NETWORK,
        BACKPROPAGATION,
        tree.TREE,
        dendrogram.DENDROGRAM,
        residuals.RESIDUALS,
        beliefs.BELIEFS,
        beliefs.PROFILES,
        weights.WEIGHTS,
        penalty.PENALTY,
        features.FEATURES,
        losses.LOSSES,
        *formula_inspectors(),
        inputs.INPUTS,
        scores.SCORES,
        calibration.CALIBRATION,
        groups.GROUPS,
        folds.FOLDS,
        pairs.PAIRS,
        SWEEP,
        variance.BIAS,
        labels.LABELS,
        BY_HAND,
    ],
    above_data=Input(
        "task",
        Dropdown("Task", [(task.capitalize(), task) for task in TASKS], "The kind of problem to learn"),
        lambda session: session.scene.task,
        _switch_task,
        labelled=False,
    ),
    data_panel=[
        Custom(f"{WIDGETS}.thumbnails.SamplePicker"),
        Note(_title, "strong"),
        Custom(f"{WIDGETS}.column_panel.ColumnPanel", offered_by=("data", "data:columns"), edits=(INPUTS,)),
        _formula_field("sample_curve", CURVE, "typed-curve"),
        _formula_field("sample_boundary", BOUNDARY, "typed-boundary"),
        Field(
            "sample_size",
            Setting(
                0,
                "Points",
                "How many points the sample has.",
                {"ge": 0, "le": MAX_POINTS},
                (4, 5000),
                True,
                kind="integer",
            ),
            lambda scene: scene.recipe.size,
            lambda scene, size: _with_recipe(scene, size=size),
            shown=_is_generated,
        ),
        Field(
            "sample_noise",
            Setting(0, "Noise", "The standard deviation of the noise.", {"ge": 0, "le": 100}, (0, 2)),
            lambda scene: scene.recipe.noise,
            lambda scene, noise: _with_recipe(scene, noise=noise),
            shown=_is_generated,
        ),
        Field(
            "sample_test_share",
            Setting(
                0,
                "Test %",
                "The share of points held out for testing. They are drawn hollow.",
                {"ge": 0, "le": 100},
                (0, 80),
            ),
            lambda scene: round(100 * scene.recipe.test_share, 1),
            lambda scene, percent: _with_recipe(scene, test_share=percent / 100),
            shown=lambda scene: scene.task != "unsupervised" and not _is_drawn(scene),
        ),
        seed_row(
            lambda s: None if _is_drawn(s) else s.recipe.seed,
            lambda s, seed: _with_recipe(s, seed=seed),
            "edit",
        ),
        Note(_counts),
        Button("hold_out", "Hold out 20% to test", commands.hold_out_a_fifth, shown=_can_hold_out),
    ],
    toolbar=ClassButtons(
        edits.add_class,
        edits.rename_class,
        edits.remove_class,
        lambda scene: scene.task == "classification",
        has_no_label=True,
        on_pick=commands.relabel_selection,
        commands=[commands.MAKE_POSITIVE],
    ),
    view_buttons=[commands.SNAP],
    on_canvas=[
        Custom(
            f"{WIDGETS}.axis_choice.add_axis_choices",
            offered_by=("data", "data:columns", "axes"),
            edits=(INPUTS,),
        )
    ],
    commands=[
        *commands.COMMANDS,
        by_hand.LET_IT_TRY,
        folds.CROSS_VALIDATE,
        pairs.RANK_PAIRS,
        SWEEP_A_SETTING,
        variance.BIAS_AND_VARIANCE,
        *labels.LABEL_COMMANDS,
    ],
    mouse_help=[
        ("Add a point", "Click"),
        ("Add one of the next class", "Shift-click"),
        ("Move a point", "Drag it"),
        ("Remove a point", "Right-click"),
        ("Zoom", "Wheel or pinch"),
        ("Pan", "Middle button"),
        ("Pick a class", "1 to 9"),
    ],
    model_preview=NETWORK_PREVIEW,
    tool_state=PointsToolState,
    gesture_for=tools.gesture_for,
    key_action=by_hand.key_action,
    lesson_tool=lambda in_view: "" if in_view.scene.attempt is None else by_hand.TOOL.key,
    widgets=f"{WIDGETS}.widgets.PointsWidgets",
)
