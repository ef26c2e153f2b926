"""Gradient descent on a table of points: the settings and the objective that depend on features."""

from algorithms.core.arrays import Array, Rows
from algorithms.core.data import Data
from algorithms.core.settings import setting
from algorithms.core.step import Step
from algorithms.descent.loop import Progress
from algorithms.descent.objective import Objective
from algorithms.descent.settings import is_first_order
from algorithms.descent.state import StoredDescent
from algorithms.diagnosis import Diagnosis, scale_fault
from algorithms.features import FeatureSettings


class TabularDescent(StoredDescent, FeatureSettings):
    balance_terms: bool = setting(
        True,
        "Balance terms",
        "Take smaller steps for polynomial or typed terms with large values. The objective and its minimum "
        "stay the same.",
        when=lambda s: is_first_order(s) and s.has_unequal_terms,
    )

    @property
    def balanced(self) -> bool:
        return self.balance_terms and self.has_unequal_terms

    @property
    def has_unequal_terms(self) -> bool:
        return self.features == "typed" or (self.features == "poly" and self.degree > 1)

    @property
    def is_linear(self) -> bool:
        """Whether the model is linear in its features."""
        return True

    def closing_note(self, data: Data, step: Step) -> str:
        if step.measure is None or not (self.l2 or self.l1 or is_first_order(self)):
            return ""
        diagnosis = Diagnosis(data, step.model, self.feature_map(data.X), self.is_linear)
        if not step.has_diverged and (note := diagnosis.penalty_note(self.l2, self.l1)):
            return note
        if not isinstance(step.state, Progress):  # exact solutions and Newton's method suit any units
            return ""
        fault = "" if self.standardize else scale_fault(diagnosis.X)
        if self.scales_target and not self.standardize:
            fault = fault or scale_fault(diagnosis.targets, "The target")
        remedy = f"{fault}, which does not suit gradient descent: switch Standardise on."
        if step.has_diverged:
            return remedy if fault else ""
        first, final = step.state.first_loss, step.measure().data
        if final > (1.01 if fault else 1.2) * first > 0:
            rise = f"The loss ended higher than it began: {final:.3g}, from {first:.3g}."
            return f"{rise} {remedy if fault else 'Try a smaller learning rate.'}"
        return f"It has learned little. {remedy}" if fault and diagnosis.has_learned_little() else ""


class TabularObjective(Objective):
    data: Data

    @property
    def n(self) -> int:
        return self.data.n

    def places(self, rows: Rows) -> Array:
        return self.data.places(rows)
