"""Gradient descent, its relatives and Newton's method, on a typed function."""

import math
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, islice
from typing import Any, ClassVar, Literal

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.editable import editable
from algorithms.core.learner import Code, Learner
from algorithms.core.settings import inherited, setting
from algorithms.core.step import Explanation, Loss, Outcome, Step, Steps
from algorithms.descent.loop import BLOW_UP
from algorithms.descent.optimisers import OPTIMISERS, SCHEDULES, Memory
from algorithms.descent.settings import Descent
from algorithms.formulas.formula import Formula
from algorithms.functions.function import FARTHEST, Function
from algorithms.functions.path import Path, Update


def descend_function(
    f: Function,
    optimiser: Callable[[Array, Array, Memory, int, float], tuple[Array, Memory]],
    eta: Callable[[int], float],
    noise: Callable[[], Array | float],
) -> Iterator[Update]:
    """Step against the gradient g. The optimiser mixes g with its memory of earlier ones."""
    theta = f.start
    memory = np.zeros_like(theta), np.zeros_like(theta)
    _, gradient = f.value_and_gradient(theta)
    for t in count(1):
        g = gradient + noise()
        theta, memory = optimiser(theta, g, memory, t, eta(t))
        value, gradient = f.value_and_gradient(theta)
        yield Update(theta, value, gradient, g, memory, eta(t))


@editable()
def newton(theta: Array, g: Array, H: Array, eta: float) -> Array:
    """θ − ηH⁻¹g. With η = 1 that is the flat point of the quadratic that fits here, which may be no minimum.

    theta, g: (d,). H: (d, d), the second derivatives. If it is singular, take the shortest such step.
    """
    return np.asarray(theta - eta * np.linalg.lstsq(H, g)[0])


MAX_STEPS = 10_000
TITLES = {
    "gd": "Gradient descent",
    "momentum": "Momentum",
    "rmsprop": "RMSProp",
    "adadelta": "Adadelta",
    "adam": "Adam",
    "newton": "Newton",
}
USUAL_RATES = {"gd": 0.1, "momentum": 0.03, "rmsprop": 0.05, "adadelta": 1.0, "adam": 0.1, "newton": 1.0}


# The setting `steps` hides the method of that name on purpose. See `checked_steps`.
warnings.filterwarnings("ignore", 'Field name "steps" in "FunctionDescent"')


class FunctionDescent(Learner):
    key = "descent"
    title = "Descent"
    family = "Functions"
    summary = "Steps downhill on the function, from the start that you choose."
    main_settings = ("optimizer", "learning_rate", "steps", "noise")
    rule: ClassVar[Code] = (descend_function,)
    loss_name = "Value of f"
    loss_caption = "Value"

    optimizer: Literal["gd", "momentum", "rmsprop", "adadelta", "adam", "newton"] = inherited(
        Descent, "optimizer", default="gd"
    )
    learning_rate: float = inherited(
        Descent,
        "learning_rate",
        default=USUAL_RATES["gd"],
        help="The size of a step. For Newton's method, 1 is the full step.",
        when=None,
    )
    steps: int = setting(  # type: ignore[assignment]
        100, "Steps", "The maximum number of steps.", ge=1, le=MAX_STEPS, slider=(1, MAX_STEPS), log=True
    )
    noise: float = setting(
        0.0,
        "Gradient noise",
        "The standard deviation of a random error that is added to each gradient, like a small batch's.",
        ge=0,
        le=1e12,
        slider=(0.01, 100),
        log=True,
    )
    schedule: Literal["constant", "inverse", "inverse-sqrt"] = inherited(Descent, "schedule", when=None)
    tolerance: float = inherited(
        Descent,
        "tolerance",
        help="Stop when both the gradient and the next step are shorter than this. With 0, take every step.",
        when=None,
    )
    momentum: float = inherited(Descent, "momentum")
    beta1: float = inherited(Descent, "beta1")
    beta2: float = inherited(Descent, "beta2")
    epsilon: float = inherited(Descent, "epsilon")

    @classmethod
    def dependent_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        rate = USUAL_RATES.get(str(values.get("optimizer")), USUAL_RATES["gd"])
        return Descent.dependent_defaults(values) | {"learning_rate": rate}

    def prepare(self, formula: str | Formula, point: Any) -> Function:
        return Function.checked(formula, point)

    def checked_steps(self, data: Function, start: Step[Any] | None) -> Steps[Path]:
        """In place of the method `steps`, whose name is a setting here."""
        f, path, rng = data, Path.at_start(data, self), self.rng()
        ceiling = path.value + BLOW_UP * max(abs(path.value), math.hypot(*path.gradient), 1.0)
        updates = descend_function(
            f,
            partial(self._update, f),
            lambda t: self.learning_rate * SCHEDULES[self.schedule](t),
            lambda: rng.normal(0, self.noise, len(f.start)) if self.noise else 0.0,
        )
        yield _step(path)
        for update in islice(updates, self.steps):
            if outcome := self._ending(path, update, ceiling):
                return outcome
            yield _step(path := path.followed_by(update))
        return self._ending(path, next(updates), math.inf, is_last=True) or Outcome(
            "stopped", "It has taken all its steps."
        )

    def _update(
        self, f: Function, theta: Array, g: Array, memory: Memory, t: int, eta: float
    ) -> tuple[Array, Memory]:
        if self.optimizer == "newton":
            hessian = f.hessian(theta)
            return newton(theta, g, hessian, eta) if np.isfinite(hessian).all() else theta, memory
        return OPTIMISERS[self.optimizer].update(theta, g, memory, t, eta, self)

    def _ending(self, path: Path, update: Update, ceiling: float, is_last: bool = False) -> Outcome | None:
        """Why the run ends before this update, if it does."""
        move = math.dist(update.point, path.point)
        if move < self.tolerance and math.hypot(*path.gradient) < self.tolerance:
            return Outcome("converged", _kind_of_point(path.function.hessian(path.point)))
        if is_last:
            return None
        if self.optimizer == "newton" and not move and math.hypot(*path.gradient) > max(self.tolerance, 1e-6):
            return Outcome("stopped", "Newton's method finds no curvature to use here. Try another start.")
        is_near = math.hypot(*update.point) < 2 * FARTHEST
        if update.value > ceiling:
            return Outcome("diverged", "Try a smaller learning rate.", "The function blew up")
        if not is_near or update.value == -math.inf:
            reason = "The function may have no minimum in that direction, or the learning rate is too large."
            return Outcome("diverged", reason, "The point ran away")
        if not math.isfinite(update.value + math.hypot(*update.gradient)):
            trouble = path.function.formula.why_not_finite(**path.function.named(update.point))
            return Outcome("diverged", f"{trouble} Try a smaller learning rate.", "The descent cannot go on")
        return None

    def rule_in_use(self) -> Code:
        return (*self.rule, newton if self.optimizer == "newton" else OPTIMISERS[self.optimizer].rule)

    def equations(self) -> dict[str, str]:
        gradient = r"g = \nabla f(\theta)" + (r" + \text{noise}" if self.noise else "")
        if self.optimizer == "newton":
            rule: tuple[str, ...] = r"H = \nabla^2 f(\theta)", r"\theta \leftarrow \theta - \eta\, H^{-1} g"
        else:
            rule = OPTIMISERS[self.optimizer].formulas
        return {"Update": "\n".join([gradient, *rule])}


def _step(path: Path) -> Step[Path]:
    return Step(path, partial(Loss, path.value), partial(_explanation, path))


def _explanation(path: Path) -> Explanation:
    if (update := path.last_update) is None:
        return Explanation({"θ": path.point, "gradient": path.gradient})
    before, optimizer = path.points[-2], path.settings.optimizer
    facts = {"η": update.eta, "θ before": before, "g": update.g}
    if optimizer == "newton":
        with np.errstate(all="ignore"):
            facts["H"] = path.function.hessian(before)
    else:
        names = OPTIMISERS[optimizer].memory_names
        facts |= {name: values for name, values in zip(names, update.memory, strict=True) if name}
    return Explanation(facts | {"θ after": path.point})


def _kind_of_point(hessian: Array) -> str:
    """The second-derivative test, at a point where the gradient is zero."""
    if np.isfinite(hessian).all():
        curvatures = np.linalg.eigvalsh(hessian)
        rises, falls = curvatures > 1e-3, curvatures < -1e-3  # any less cannot be told from a plateau
        if rises.all():
            return "The gradient is zero, and this is a local minimum."
        if falls.all():
            return "The gradient is zero, but this is a maximum."
        if rises.any() and falls.any():
            return "The gradient is zero, but this is a saddle point."
    return "The gradient is nearly zero here, which does not prove that this is a minimum."
