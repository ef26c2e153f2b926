"""A network's picture, and its numbers."""

import math
import time
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, softmax
from algorithms.core.caching import cached_property
from algorithms.core.step import Step
from algorithms.vision.inspection import Field
from algorithms.vision.model import ConvNet
from algorithms.vision.network import Trace, forward
from algorithms.vision.objective import penalty_on
from playground.render.boxes import Box
from playground.render.marks import Mark
from playground.workbench.painter import READING_INTERVAL, READING_SHARE, Drawing, Painter, Picture, Readings
from playground.workbenches.images.measures import Scored, score, subsample
from playground.workbenches.images.pictures.board import Board
from playground.workbenches.images.pictures.diagram import Diagram, Unit
from playground.workbenches.images.pictures.enlargement import Enlargement
from playground.workbenches.images.pictures.page import ImageLayout
from playground.workbenches.images.scene import ImagesScene

ESTIMATED_FROM = 400  # pictures, from which the curves, and the measures during training, are estimated


@dataclass(eq=False)
class NetworkPainter(Painter[ImagesScene]):
    _diagram: Diagram | None = field(default=None, init=False)

    @cached_property
    def board(self) -> Board:
        return Board(self.scene, ImageLayout(self.viewport))

    def _diagram_of(self, model: ConvNet) -> Diagram | None:
        box = self.board.diagram
        names = tuple(self.scene.class_names[label] for label in model.classes)
        if (
            box is not None
            and (diagram := Diagram(model.architecture, self.board.page, box, names)) != self._diagram
        ):
            self._diagram = diagram
        return self._diagram

    def _seen(self, model: ConvNet) -> tuple[list[Trace], Array]:
        picture = model.range.scaled(self.scene.pad_pixels).astype(float)
        with np.errstate(all="ignore"):
            return forward(model.layers, picture[None]), picture

    def _fits(self, model: object) -> bool:
        """Whether the model belongs to this set. A step from before the last edit may belong to another."""
        return (
            isinstance(model, ConvNet)
            and model.architecture.side == self.scene.pictures.side
            and model.classes.max() < len(self.scene.class_names)
        )

    def draw(self, step: Step[Any], budget: float | None) -> Drawing:
        board, model = self.board, step.model
        marks = [] if self.scene.has_only_classifiers else board.data_marks()
        if not self._fits(model):
            return Drawing(marks)
        traces, picture = self._seen(model)
        chances = np.full(len(self.scene.class_names), np.nan)
        chances[model.classes] = softmax(traces[-1].z)[0]
        marks += board.bar_marks(chances)
        diagram = self._diagram_of(model)
        enlarged = diagram and Enlargement.of(diagram, self.scene.enlarged, model.layers, traces)
        if enlarged:
            marks += [*enlarged.marks(), board.page.outline(self._on_pad(enlarged.field), width=2)]
        elif diagram:
            marks += diagram.marks(model.layers, traces, picture)
        wrong = np.flatnonzero(score(model, self.scene, board.shown_rows).wrong)
        marks.append(board.page.outline([board.strip.tile(at) for at in wrong.tolist()], "warning"))
        return Drawing(marks, offered=(), detail=enlarged or diagram)

    def _on_pad(self, seen: Field | None) -> list[Box]:
        """A receptive field's place on the pad. Pen strokes are not yet centred, so they show none."""
        if seen is None or self.board.shows_strokes:
            return []
        return [self.board.pad.cells(self.scene.pad_pixels.shape, *seen, seen.side)]

    def pointed(self, step: Step[Any] | None, place: Array) -> list[Mark]:
        board, page, names = self.board, self.board.page, self.scene.class_names
        x, y = page.at(place)
        if (label := board.plus_at(x, y)) is not None:
            count = int((self.scene.pictures.labels == label).sum())
            offer = f"Add the picture on the pad to {names[label][:30]}, which has {count:,}"
            return [page.outline([board.class_row(label)], width=1.5), *page.remark(x, y, [offer])]
        if step is None or not self._fits(model := step.model):
            return []
        if (row := board.picture_at(x, y)) is not None:
            predicted, own = (
                score(model, self.scene, np.array([row])).predicted[0],
                self.scene.pictures.labels[row],
            )
            kind = "A test picture" if self.scene.pictures.test[row] else "A picture"
            return page.remark(
                x, y, [f"{kind} of {names[own][:30]}; the network predicts {names[predicted][:30]}"]
            )
        if (diagram := self._diagram_of(model)) is None:
            return []
        unit: Unit | None = None
        is_hidden = bool(Enlargement.of(diagram, self.scene.enlarged, model.layers, self._seen(model)[0]))
        if (label := board.class_at(x, y)) is not None and label in model.classes:
            traces, index = self._seen(model)[0], model.classes.tolist().index(label)
            unit = diagram.dense_unit(len(traces) - 1, index, model.layers, traces)
            share = f"exp(score) ÷ the sum of those for all classes = {softmax(traces[-1].z)[0, index]:.3g}"
            unit = unit._replace(lines=[*unit.lines, share])
        elif diagram.box.holds(x, y) and not is_hidden:
            unit = diagram.unit_at(x, y, model.layers, *self._seen(model))
        if unit is None:
            return []
        boxes = unit.boxes if unit.field is None else unit.boxes + diagram.field_box(unit.field)
        outlined = self._on_pad(unit.field) if is_hidden else boxes + self._on_pad(unit.field)
        return [page.outline(outlined, width=2), *page.remark(x, y, unit.lines)]

    def paint(self, step: Step[Any], budget: float | None = None) -> Picture:
        """During training the measures are estimates, since scoring every picture would slow it down."""
        if not self._fits(step.model):
            return Picture(*self.draw(step, budget), Readings())
        if budget is None or step.outcome is not None:
            return super().paint(step, budget)
        readings, due = self.memory.get("estimates", (Readings(), 0.0))
        if (started := time.perf_counter()) >= due:
            training, test = self._estimates(step.model)
            loss = (training.loss or 0.0) + self._penalty(step.model)
            readings = Readings({"train_error": training.error, "test_error": test.error, "loss": loss})
            rest = max(READING_INTERVAL, (time.perf_counter() - started) / READING_SHARE)
            self.memory["estimates"] = readings, started + rest
        return Picture(*self.draw(step, budget), readings)

    def sample_losses(self, step: Step[Any]) -> tuple[float, ...]:
        training, test = self._estimates(step.model)
        loss, penalty = training.loss or 0.0, self._penalty(step.model)
        return loss + penalty, loss, penalty, math.nan if test.loss is None else test.loss

    @cached_property
    def _some_rows(self) -> tuple[Array, Array]:
        most = ESTIMATED_FROM if self.scene.pictures.side <= 16 else ESTIMATED_FROM // 2
        return subsample(self.scene.rows(test=False), most), subsample(self.scene.rows(test=True), most)

    def _estimates(self, model: ConvNet) -> tuple[Scored, Scored]:
        training, test = self._some_rows
        return score(model, self.scene, training), score(model, self.scene, test)

    def _penalty(self, model: ConvNet) -> float:
        learner = self.learner
        return penalty_on(model.architecture, learner.l2, learner.l1, learner.freeze).value(model.vector)
