"""The settings of every learner that uses gradient descent."""

from collections.abc import Callable
from typing import Any, ClassVar, Literal

from algorithms.core.learner import Code, Learner
from algorithms.core.settings import MAX_COUNT, MAX_NUMBER, setting
from algorithms.descent.objective import Penalty
from algorithms.descent.optimisers import OPTIMISERS, SCHEDULES

FirstOrder = Literal["gd", "momentum", "rmsprop", "adadelta", "adam"]
SOLVERS = ("damped-newton", "interior-point")  # optimisers that run until they reach the minimum
_OPTIMISER_HELP = (
    "The method that turns a gradient into a step. Each has its own default η. What MIT 6.036 calls "
    "Adadelta is RMSProp here."
)


def optimizer_setting(
    default: str,
    help: str = _OPTIMISER_HELP,
) -> Any:
    return setting(default, "Optimiser", help)


def is_first_order(settings: Any) -> bool:
    return settings.optimizer in OPTIMISERS


def _iterative(settings: Any) -> bool:
    return bool(settings.optimizer != "exact")


class Descent(Learner):
    # No one η suits every optimiser. Adam's is the default of `learning_rate`, and Adadelta needs none.
    usual_rates: ClassVar[dict[str, float]] = {"gd": 0.3, "momentum": 0.03, "rmsprop": 0.02}

    optimizer: str = optimizer_setting("adam")  # each learner lists its own choices
    learning_rate: float = setting(
        0.05,
        "Learning rate η",
        "The size of a step. Losses here are means: if your notes sum over n points, multiply their η by n.",
        gt=0,
        le=1e12,
        slider=(1e-4, 10),
        log=True,
        when=is_first_order,
    )
    schedule: Literal["constant", "inverse", "inverse-sqrt"] = setting(
        "constant", "Schedule", "The step size at update t: η, η/t or η/√t.", when=is_first_order
    )
    batch_size: int = setting(
        32,
        "Batch size",
        "Points per update: 1 is stochastic descent, and n or more is batch descent.",
        ge=1,
        le=MAX_COUNT,
        slider=(1, 1000),
        log=True,
        when=is_first_order,
    )
    epochs: int = setting(
        200,
        "Epochs",
        "The maximum number of passes over the data.",
        ge=1,
        le=MAX_COUNT,
        slider=(1, 10_000),
        log=True,
        when=lambda s: _iterative(s) and s.optimizer not in SOLVERS,
    )
    tolerance: float = setting(
        1e-6,
        "Tolerance",
        "Stop when the loss changes by less than this fraction of its value. With 0, training runs as "
        "long as possible.",
        ge=0,
        le=MAX_NUMBER,
        slider=(1e-10, 1e-2),
        log=True,
        when=_iterative,
    )
    l2: float = setting(
        0.0,
        "L2 penalty λ",
        "Shrinks the weights. Losses here are means: if your notes sum over n points, divide their λ by n.",
        ge=0,
        le=1e12,
        slider=(1e-6, 10),
        log=True,
    )
    l1: float = setting(
        0.0,
        "L1 penalty",
        "Adds this number times the sum of the absolute weights to the loss, which pushes small weights "
        "to zero.",
        ge=0,
        le=1e12,
        slider=(1e-5, 10),
        log=True,
    )
    momentum: float = setting(
        0.9,
        "Momentum γ",
        "The fraction of the running average that is kept at each update.",
        ge=0,
        lt=1,
        slider=(0, 0.99),
        when=lambda s: s.optimizer in ("momentum", "rmsprop", "adadelta"),
    )
    beta1: float = setting(
        0.9,
        "β₁",
        "The decay of Adam's average gradient.",
        ge=0,
        lt=1,
        slider=(0, 0.99),
        when=lambda s: s.optimizer == "adam",
    )
    beta2: float = setting(
        0.999,
        "β₂",
        "The decay of Adam's average squared gradient.",
        ge=0,
        lt=1,
        slider=(0.5, 0.999),
        when=lambda s: s.optimizer == "adam",
    )
    epsilon: float = setting(
        1e-8,
        "ε",
        "Prevents division by zero. It also sets the length of Adadelta's first steps, about η√ε.",
        gt=0,
        le=1e6,
        slider=(1e-10, 1e-2),
        log=True,
        when=lambda s: s.optimizer in ("rmsprop", "adadelta", "adam"),
    )

    @classmethod
    def dependent_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        optimizer = str(values.get("optimizer"))
        if optimizer == "adadelta":
            return {"learning_rate": 1.0, "epsilon": 1e-4}
        rate, epsilon = (cls.model_fields[name].default for name in ("learning_rate", "epsilon"))
        return {"learning_rate": cls.usual_rates.get(optimizer, rate), "epsilon": epsilon}

    @property
    def iterative(self) -> bool:
        return _iterative(self)

    @property
    def resumes_after_edit(self) -> bool:
        return _iterative(self)

    @property
    def balanced(self) -> bool:
        """Whether each entry of θ takes steps of its own size, as the objective's `term_scale` gives."""
        return False

    def step_sizes(self, done: int, planned: int) -> Callable[[int], float]:
        """A function that gives η at update t, for `planned` updates after `done` earlier ones."""
        rate, schedule = self.learning_rate, SCHEDULES[self.schedule]
        return lambda t: rate * schedule(t)

    def rule_in_use(self) -> Code:
        return (*self.rule, *self.update_rule())

    def update_rule(self) -> Code:
        """The functions that turn the loss's gradient into a step."""
        penalty = (Penalty.add_gradient,) if self.l2 or self.l1 else ()
        return (*penalty, OPTIMISERS[self.optimizer].rule) if is_first_order(self) else ()

    def divergence_advice(self) -> str:
        if self.learning_rate * self.l2 > 1:
            return "Try a smaller learning rate or a smaller L2 penalty."
        return "Try a smaller learning rate."

    def update_formulas(self) -> dict[str, str]:
        gradient = r"g = \nabla_\theta J \text{ on the batch}"
        rule = OPTIMISERS[self.optimizer].formulas
        if self.balanced:
            gradient = r"g = s\, \nabla_\theta J \text{ on the batch}"
            rule = tuple(line.replace(r"- \eta\,", r"- \eta\, s\,") for line in rule)
        return {"Update": "\n".join([gradient, *rule])}

    def penalty_formula(self, factor: str = r"\frac{\lambda}{2}", weights: str = r"\theta") -> str:
        l2 = rf" + {factor} \|{weights}\|^2" if self.l2 else ""
        return l2 + (rf" + \lambda_1 \|{weights}\|_1" if self.l1 else "")
