"""A model's picture while the user has an answer of their own."""

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.core.step import Step
from playground.render.marks import Chart, Mark
from playground.workbench.painter import Drawing
from playground.workbenches.points.by_hand.answer import Answer, answer_in
from playground.workbenches.points.by_hand.charts import hand_chart
from playground.workbenches.points.by_hand.marks import model_score_card
from playground.workbenches.points.pictures.painter import PointsPainter


class ByHandPainter(PointsPainter):
    """Draws nothing until the model is revealed, and then shows its scores beside the user's."""

    @cached_property
    def _answer(self) -> Answer | None:
        return answer_in(self.scene)

    @property
    def _is_hidden(self) -> bool:
        return self._answer is not None and not self._answer.attempt.revealed

    def draw(self, step: Step, budget: float | None) -> Drawing:
        if self._is_hidden:
            return Drawing((), offered=())
        drawing = super().draw(step, budget)
        if self._answer is None:
            return drawing
        card = model_score_card(self._answer, step.model, self.learner.title, self.viewport)
        return drawing._replace(marks=(*drawing.marks, *card))

    def pointed(self, step: Step | None, place: Array) -> list[Mark]:
        return super().pointed(None if self._is_hidden else step, place)

    def stand_in(self, step: Step) -> Chart | None:
        return self._chart if self._is_hidden else super().stand_in(step)

    @cached_property
    def _chart(self) -> Chart:
        assert self._answer is not None
        return hand_chart(self._answer, self.memory)
