"""The data: the task, the samples and how they are drawn."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QWidget

from algorithms.catalogue import create
from algorithms.core.settings import Setting
from algorithms.core.tabular import TASKS, TabularLearner, Task
from playground.limits import MAX_POINTS, UserError
from playground.pictures.wording import counted
from playground.scene import model_edits
from playground.ui.panels.number_field import NumberField
from playground.ui.panels.seed_row import SeedRow
from playground.ui.widgets import (
    STRETCH,
    Card,
    Choice,
    action_button,
    button,
    column,
    control,
    holder,
    label,
    plain_tip,
    row,
    scrolling,
)
from playground.workbenches.points import arranging, sources, table_edits
from playground.workbenches.points.samples import Sample
from playground.workbenches.points.scene import FIRST_MODEL, PointsScene
from playground.workbenches.points.ui.column_panel import ColumnPanel
from playground.workbenches.points.ui.document import PointsWorkspace
from playground.workbenches.points.ui.thumbnails import Thumbnails

RECIPE = {
    "size": Setting(
        0,
        "Points",
        "How many points the sample has.",
        {"ge": 0, "le": MAX_POINTS},
        (4, 5000),
        True,
        kind="integer",
    ),
    "noise": Setting(0, "Noise", "The standard deviation of the noise.", {"ge": 0, "le": 100}, (0, 2)),
    "test_share": Setting(
        0, "Test %", "The share held out for testing, drawn hollow.", {"ge": 0, "le": 100}, (0, 80)
    ),
}


def _seed(scene: PointsScene) -> int | None:
    return None if scene.recipe.sample == "empty" else scene.recipe.seed


def _with_seed(scene: PointsScene, seed: int) -> PointsScene:
    return sources.change_recipe(scene, scene.recipe._replace(seed=seed))


class DataPanel(Card):
    def __init__(self, workspace: PointsWorkspace) -> None:
        super().__init__("data_panel")
        self._workspace, self._document = workspace, workspace.document
        self._remembered: dict[Task, list[TabularLearner]] = {}
        self._task = Choice(
            "task", "Task", ((task.capitalize(), task) for task in TASKS), "What is to be learned"
        )
        self._task.on_choice(self._switch_task)
        self._thumbnails = Thumbnails(workspace.appearance)
        self._thumbnails.chosen.connect(self._load)
        self._samples = control(QToolButton(), "show_samples", "Samples", "Show or hide the samples", "link")
        self._samples.setText("Samples")
        self._samples.setCheckable(True)
        self._samples.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._samples.clicked.connect(self._refresh)
        self._shown_sample: str | None = None
        self._is_whole = True  # a lesson may show the columns alone
        self._title, self._count = label(role="strong", wrap=True), label(role="small", wrap=True)
        self._fields: dict[str, NumberField] = {}
        self._rows: dict[str, QWidget] = {}
        actions = workspace.commands.actions
        for name, setting in RECIPE.items():
            field = self._fields[name] = NumberField(
                f"sample_{name}", setting, partial(self._change, name), workspace.warn
            )
            arranged = row(label(setting.label), field)
            arranged.setStretch(0, 1)
            arranged.setStretch(1, 3)
            self._rows[name] = holder(arranged)
            self._rows[name].setToolTip(plain_tip(setting.help))
        self._seed = holder(row(SeedRow(workspace, _seed, _with_seed, self._document.apply)))
        self._hold_out = button("Hold out 20% to test", "hold_out", actions["hold_out_fifth"].trigger)
        self._columns = ColumnPanel(workspace)
        parts = (
            self._thumbnails,
            self._samples,
            self._title,
            self._columns,
            *self._rows.values(),
            self._seed,
            self._count,
            self._hold_out,
        )
        content = column(*parts, STRETCH, spacing=7)
        self._buttons = holder(
            row(action_button(actions["open"], True), STRETCH, action_button(actions["clear"], True))
        )
        self.setLayout(
            column(
                label("DATA", "heading"),
                self._task,
                scrolling(holder(content), "samples"),
                self._buttons,
                margin=10,
                spacing=8,
            )
        )
        self._document.changed.connect(self._refresh)
        workspace.appearance.changed.connect(self._refresh)
        workspace.controls_limited.connect(self._limit)
        self._refresh()

    def _limit(self, controls: frozenset[str] | None) -> None:
        self._is_whole = controls is None or "data" in controls
        self._task.setVisible(self._is_whole)
        self._buttons.setVisible(self._is_whole)
        self._columns.allow_other_answers(self._is_whole)
        self._refresh()

    def _show_samples(self, scene: PointsScene) -> None:
        """They give their room to a table's columns, unless the user is clicking through them."""
        has_columns = table_edits.offered_table(scene) is not None
        if scene.recipe.sample != self._shown_sample:
            self._shown_sample = scene.recipe.sample
            self._samples.setChecked(not has_columns)
        unfolded = self._samples.isChecked() or not has_columns
        self._thumbnails.show_samples(scene.task, scene.recipe.sample)
        self._thumbnails.setVisible(self._is_whole and unfolded)
        self._samples.setVisible(self._is_whole and has_columns)
        if has_columns:
            self._samples.setText("Hide the samples" if unfolded else "Samples")
            self._workspace.appearance.set_icon(
                self._samples, "chevron-up" if unfolded else "chevron-right", "accent"
            )

    def _refresh(self) -> None:
        scene = self._document.scene
        sample, recipe = sources.current_sample(scene), scene.recipe
        self._task.show_value(scene.task)
        self._columns.refresh()
        self._show_samples(scene)
        drawn_only = recipe.sample == "empty"
        self._title.setText("Your points" if drawn_only else sample.title if sample else "Your table")
        generated = sample is not None and sample.shape is not None and not drawn_only
        splits = scene.task != "unsupervised"
        visible = {
            "size": generated,
            "noise": generated,
            "test_share": splits and not drawn_only,
        }
        for name, field in self._fields.items():
            self._rows[name].setVisible(visible[name] and self._is_whole)
            field.show_value(
                round(100 * recipe.test_share, 1) if name == "test_share" else getattr(recipe, name)
            )
        self._seed.setVisible(self._is_whole and not drawn_only)
        self._hold_out.setVisible(self._is_whole and splits and drawn_only and len(scene.points) >= 5)
        tests = len(scene.points) - len(scene.training_rows)
        count = (
            f"{len(scene.training_rows):,} to train on, {tests:,} to test"
            if tests
            else counted(len(scene.points), "point")
        )
        self._count.setText(count + (f"\n{sample.credit}" if sample and sample.credit else ""))

    def _load(self, sample: Sample) -> None:
        self._shown_sample = sample.key
        self._document.replace(
            f"Load {sample.title}", lambda scene: sources.load_sample(scene, sample.recipe)
        )

    def _change(self, name: str, value: Any, gesture: object) -> bool:
        setting = RECIPE[name]

        def edit(scene: PointsScene) -> PointsScene:
            if not setting.limits["ge"] <= value <= setting.limits["le"]:
                raise UserError(f"{setting.label} must be between 0 and {setting.limits['le']:,}.")
            changed = scene.recipe._replace(**{name: value / 100 if name == "test_share" else value})
            return sources.change_recipe(scene, changed)

        return self._document.apply(f"Change {setting.label}", edit, gesture)

    def _switch_task(self, task: Task) -> None:
        scene = self._document.scene
        self._remembered[scene.task] = [entry.learner for entry in scene.models]
        learners = self._remembered.get(task) or [create(FIRST_MODEL[task])]
        learners = [learner.changed(standardize=self._document.learner.standardize) for learner in learners]
        if scene.table is not None:
            learners = [
                arranging.for_other_columns(learner, inputs=True, classes=False) for learner in learners
            ]

        def edit(scene: PointsScene) -> PointsScene:
            return table_edits.for_new_task(model_edits.with_models(scene, learners))

        if not self._document.apply("Change task", edit, afresh=True):
            self._refresh()
        elif len(scene.points):
            self._workspace.say("Your points are kept. The samples on the left now suit this task.")
