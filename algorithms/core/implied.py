"""A choice setting whose default depends on which other settings the user gives."""

from typing import Any, ClassVar, NamedTuple, Self

from algorithms.core.settings import Settings


class Implication(NamedTuple):
    choice: str  # the name of a setting
    value: str
    implied_by: tuple[str, ...]  # settings that have no effect under the choice's default


class WithImpliedChoice(Settings):
    """If the user gives a setting that the default method ignores, choose a method that uses it.

    For example, a learning rate for logistic regression chooses Adam in place of Newton's method.
    """

    implication: ClassVar[Implication]

    @classmethod
    def dependent_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        choice, value, implied_by = cls.implication
        # Listing them here lets a scikit-learn estimator tell a named setting from one that was left out.
        usual = {name: cls.model_fields[name].default for name in implied_by}
        if choice not in values:
            usual[choice] = value if values.keys() & implied_by else cls.model_fields[choice].default
        return usual | super().dependent_defaults(values)

    def changed(self, **values: Any) -> Self:
        choice, value, implied_by = self.implication
        if getattr(self, choice) == self.describe()[choice].default and values.keys() & implied_by:
            values = {choice: value} | values
        return super().changed(**values)
