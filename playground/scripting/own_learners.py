"""Anyone's scikit-learn estimator, or a student's own generator, as a learner on the canvas."""

import copy
import inspect
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count
from types import CellType, FunctionType
from typing import Any, ClassVar

import numpy as np

from algorithms.core.arrays import Array, one_hot
from algorithms.core.data import Data
from algorithms.core.model import Blank, Model
from algorithms.core.step import Outcome, Step, Steps, known_loss
from algorithms.core.tabular import OneShot, TabularLearner, Task

_NUMBERS = count(1)


@contextmanager
def errors_located(source: Any) -> Iterator[None]:
    """Turn any error in the user's code into a ValueError that names the line of their code."""
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        code = getattr(source, "__code__", None)
        own = [frame for frame in frames if code is not None and frame.filename == code.co_filename]
        frame = (own or frames)[-1]
        place = "" if frame.filename == __file__ else f" (line {frame.lineno} in {frame.name}: {frame.line})"
        raise ValueError(f"{type(error).__name__}: {str(error)[:300]}{place}") from error


@dataclass(frozen=True, eq=False)
class OwnModel(Model):
    function: Callable[[Array], Any]
    source: Any
    gives_chances: bool = False
    clusters: int = 0

    @property
    def probabilistic(self) -> bool:
        return self.gives_chances

    @property
    def classes(self) -> Array:
        return np.arange(self.clusters) if self.clusters else super().classes

    def outputs(self, Z: Array) -> Array:
        """Convert the user's outputs.

        A whole number is a class. Any other single number is a target, or the second class's score.
        """
        with errors_located(self.source):
            given, classes = np.asarray(self.function(Z) if len(Z) else np.zeros(0, int)), len(self.classes)
            if given.shape in ((len(Z),), (len(Z), 1)):
                given = given.reshape(-1)
                if not classes:
                    return given[:, None].astype(float)
                if given.dtype.kind in "biu" and ((given >= 0) & (given < classes)).all():
                    return one_hot(given.astype(np.intp), classes)
                if classes == 2:
                    return np.column_stack([-1.0 * given, given])
            if given.shape != (len(Z), classes):
                wanted = f"a class from 0 to {classes - 1}, or {classes} scores," if classes else "one number"
                raise ValueError(
                    f"the model must give {wanted} for each point, not an array of shape {given.shape}"
                )
            return given.astype(float)


class OwnLearner(TabularLearner):
    family = "Yours"
    source: ClassVar[Any]

    def equations(self) -> dict[str, str]:
        return {}


class FromGenerator(OwnLearner):
    summary = "Your own learner. It is not saved with the scene."

    def steps(self, data: Data, start: Step | None) -> Steps:
        X, y, source = data.X.copy(), data.y.copy(), type(self).source
        yield Step(Blank(data.context))
        with errors_located(source):
            for given in source(X, y):
                function, loss = given if isinstance(given, tuple) else (given, None)
                if not callable(function):
                    raise TypeError(f"{self.title} must yield a function of X, or that and a loss")
                model = OwnModel(data.context, _frozen(function, (X, y)), source)
                yield Step(model, None if loss is None else known_loss(float(loss)))
        return Outcome("converged")


class FromEstimator(OwnLearner, OneShot):
    summary = "Your own estimator, fitted again after each edit. It is not saved with the scene."

    def solve(self, data: Data) -> Step:
        fitted, fit = copy.deepcopy(self.source), type(self.source).fit
        with errors_located(fit):
            if self.task == "unsupervised":
                fitted.fit(data.X.copy())
                clusters = int(np.max(fitted.predict(data.X))) + 1
                return Step(
                    OwnModel(
                        data.context,
                        lambda Z: np.minimum(fitted.predict(Z), clusters - 1),
                        fit,
                        False,
                        clusters,
                    )
                )
            fitted.fit(data.X.copy(), data.y.copy())
        # The regions follow `predict`, and an SVM's probabilities may disagree with it.
        has_margins = hasattr(fitted, "decision_function") and data.class_count == 2
        if self.task == "classification" and hasattr(fitted, "predict_proba") and not has_margins:
            return Step(OwnModel(data.context, fitted.predict_proba, fit, gives_chances=True))
        return Step(OwnModel(data.context, fitted.decision_function if has_margins else fitted.predict, fit))


def estimator_task(source: Any) -> Task | None:
    """The task that a scikit-learn estimator declares in its tags."""
    tags = getattr(source, "__sklearn_tags__", None)
    tasks: dict[object, Task] = {"classifier": "classification", "regressor": "regression"}
    kind = None if tags is None or isinstance(source, type) else tags().estimator_type
    return None if kind is None else tasks.get(kind, "unsupervised")


def own_learner(source: Any, task: Task) -> type[OwnLearner]:
    base: type[OwnLearner]
    if inspect.isgeneratorfunction(source) and task != "unsupervised":
        rule = source.func if isinstance(source, partial) else source
        base, title = FromGenerator, rule.__name__
    elif hasattr(source, "fit") and hasattr(source, "predict") and not isinstance(source, type):
        base, title, rule = FromEstimator, type(source).__name__, type(source).fit
    else:
        raise ValueError(
            "A model is a key, an estimator with fit and predict, or a generator function of X and y."
        )
    members = {
        "key": f"own-{next(_NUMBERS)}",
        "title": title,
        "task": task,
        "rule": (rule,),
        "source": source,
    }
    made = type(base.__name__, (base,), {"__module__": __name__})
    for name, value in members.items():
        setattr(made, name, value)
    return made


def _frozen(function: Callable[[Array], Any], shared: tuple[Array, ...]) -> Callable[[Array], Any]:
    """Copy a function with its closure. Otherwise every step would show the newest weights."""
    if not isinstance(function, FunctionType):
        return copy.deepcopy(function, {id(array): array for array in shared})

    def kept(value: Any) -> Any:
        is_mutable = isinstance(value, np.ndarray | list | dict) and not any(
            value is array for array in shared
        )
        return copy.deepcopy(value) if is_mutable else value

    cells = tuple(CellType(kept(cell.cell_contents)) for cell in function.__closure__ or ())
    defaults = tuple(map(kept, function.__defaults__ or ()))
    return FunctionType(function.__code__, function.__globals__, function.__name__, defaults, cells)
