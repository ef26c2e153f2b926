"""The import preview for points: which columns are the inputs and what is predicted, with a plot of them."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import numpy as np

from algorithms.catalogue import CATALOGUE, create
from algorithms.core.tabular import TASKS, Task
from playground.engine.worker import Report
from playground.files.tables import Table
from playground.limits import UserError
from playground.render.marks import Chart
from playground.render.viewport import Viewport
from playground.ui.files.table_dialog import TableDialog
from playground.ui.plots.chart_view import ChartView
from playground.ui.widgets import Choice, switch
from playground.ui.workspace import Workspace
from playground.wording import counted
from playground.workbench import model_edits
from playground.workbenches.points import edits
from playground.workbenches.points.files import choice_notes, choosing, guessing
from playground.workbenches.points.files.choosing import Chosen
from playground.workbenches.points.files.table_scene import (
    Imported,
    places_by_name,
    scene_of,
    with_table_rows,
)
from playground.workbenches.points.pictures.points import preview_marks
from playground.workbenches.points.pictures.table_marks import axis_ticks
from playground.workbenches.points.scene import FIRST_MODEL, PointsScene
from playground.workbenches.points.tables import arranging

NONE = -1


class ImportDialog(TableDialog[Imported]):
    asks_for_header = True

    def __init__(
        self,
        workspace: Workspace[PointsScene],
        source: Path | str,
        model: str | None = None,
        settings: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(workspace, source, model, settings)
        self.option_titles |= {"x": "Horizontal", "y": "Vertical", "label": "Label"}
        self._names: tuple[str, ...] = ()
        self._chosen_for: Task | None = None  # the task may change while the file is being read
        self._task = Choice("import_task", "Task", ((task.capitalize(), task) for task in TASKS))
        self._task.show_value(CATALOGUE[model].task if model else workspace.document.scene.task)
        self._x, self._y, self._label = (
            Choice(f"import_{name}", name).shrinkable(14) for name in ("x", "y", "label")
        )
        self._positive = Choice(
            "import_positive", "Positive class", tip="The class that misses, recall and precision are about"
        ).shrinkable(14)
        self._positive_name = ""  # as the user chose it
        self._positive.on_choice(self._choose_positive)
        self._every = switch(
            "Learn from every column",
            "import_all",
            lambda _: self.convert(),
            "Every column is kept either way, and can be ticked later",
        )
        self._unlabelled = switch(
            "Keep rows that have no label", "import_unlabelled", lambda _: self.convert()
        )
        self._append = switch("Add to the points on the canvas", "import_append", lambda _: None)
        self._plot = ChartView(workspace.appearance, "import_plot", "The chosen columns")
        for choice in (self._x, self._y, self._label):
            choice.on_choice(lambda _: self.convert())
        self._task.on_choice(lambda _: self._change_task())
        self.start(
            [
                ("Task", self._task),
                ("Horizontal", self._x),
                ("Vertical", self._y),
                ("Label", self._label),
                ("Positive class", self._positive),
            ],
            [self._every, self._unlabelled, self._append],
            self._plot,
        )

    def offer_columns(self, table: Table) -> None:
        is_new = table.names != self._names
        if is_new and self._task.currentData() == "classification" and self.model is None:
            self._task.show_value(guessing.likely_task(table))
        if is_new or self._task.currentData() != self._chosen_for:
            self._names, self._chosen_for = table.names, self._task.currentData()
            self._choose_columns(table)

    def conversion(self, table: Table) -> Callable[[Report], Imported]:
        task: Task = self._task.currentData()
        x, y, label = (
            None if (at := box.currentData()) == NONE else at for box in (self._x, self._y, self._label)
        )
        inputs = (x or 0, *([] if y is None or task == "regression" else [y]))
        chosen = Chosen(inputs, label, y if task == "regression" else None)
        every, keep = self._every.isChecked(), self._unlabelled.isChecked() or task == "unsupervised"
        self._unlabelled.setEnabled(label is not None and task == "classification")
        self._plot.show_chart(None)
        self.highlight(chosen.used)

        def work(_: Report) -> Imported:
            if len(set(chosen.used)) < len(chosen.used):
                raise UserError("A column is chosen twice. Choose another for one of them.")
            wanted = choosing.with_every_input(table, chosen) if every else chosen
            found = scene_of(PointsScene.empty(task), table, wanted, keep_unlabelled=keep, for_window=True)
            return found._replace(notes=(*choice_notes.for_preview(table, wanted), *found.notes))

        return work

    def describe(self, converted: Imported) -> tuple[str, Iterable[str]]:
        scene = converted.scene
        names = scene.positive_choices
        chosen = self._positive_name if self._positive_name in names else scene.positive_name
        self._positive.set_options(((name, name) for name in names), chosen)
        self.form.setRowVisible(self._positive, bool(names))
        marks = preview_marks(scene, Viewport(scene.view, *self._plot.plot.room))
        self._plot.show_chart(
            Chart("", tuple(marks), *scene.axis_titles, scene.view, *axis_ticks(scene, False))
        )
        count = len(np.unique(scene.points.labels[scene.points.labels >= 0]))
        summary = counted(len(scene.points), "point")
        if count:
            summary += f" in {counted(count, 'class')}"
        if scene.hides_inputs:
            summary += f", with {len(scene.roles.inputs):,} inputs"
        if converted.skipped:
            summary += f". {counted(converted.skipped, 'row')} left out: {'; '.join(converted.reasons[:6])}"
        return f"{summary}.", (*converted.notes, *converted.gap_notes)

    def load(self, converted: Imported) -> bool:
        document = self.workspace.document
        if self._append.isChecked():
            done: bool = document.apply(
                "Import", lambda scene: self._with_positive(self._appended(scene, converted.scene))
            )
            document.set_view(arranging.home_view(document.scene))
        elif done := document.replace(
            "Import", lambda scene: self._with_positive(self._loaded(scene, converted.scene))
        ):
            self.workspace.say(f"{self.summary} Standardise is on, since columns differ in scale.")
        return done

    def _choose_positive(self, name: str) -> None:
        self._positive_name = name

    def _with_positive(self, scene: PointsScene) -> PointsScene:
        name = self._positive_name
        return scene.with_positive(name) if name in scene.positive_choices else scene

    def _change_task(self) -> None:
        if self.table is not None:
            self.offer_columns(self.table)
            self.convert()

    def _choose_columns(self, table: Table) -> None:
        task: Task = self._task.currentData()
        try:
            chosen = guessing.guess(table, task)
        except UserError:  # converting will say what is wrong with these
            chosen = Chosen((0, 1))
        x, y, *_ = (*chosen.inputs, chosen.target)
        options = [(name, place) for place, name in enumerate(table.names)]
        self._x.set_options(options, x)
        self._y.set_options(options if task == "regression" else [("Nothing", NONE), *options], y)
        self._label.set_options([("No label", NONE), *options], chosen.label)
        self.form.setRowVisible(self._label, task != "regression")

    def _appended(self, scene: PointsScene, new: PointsScene) -> PointsScene:
        if scene.table is not None and self.table is not None and self.table.has_header:
            return with_table_rows(scene, self.table, places_by_name(scene, self.table), None).scene
        return edits.add_points_of(scene, new)

    def _loaded(self, scene: PointsScene, new: PointsScene) -> PointsScene:
        learners = [arranging.for_other_columns(entry.learner, True, False) for entry in scene.models]
        if self.model is not None and CATALOGUE[self.model].task == new.task:
            learners = [create(self.model)]
        elif new.task != scene.task:
            learners = [create(FIRST_MODEL[new.task])]
        new = model_edits.set_everywhere(model_edits.with_models(new, learners), standardize=True)
        return model_edits.set_everywhere(new, **self.settings)
