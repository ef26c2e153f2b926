"""The base class of all learners, for any kind of data: settings, plus a generator of steps."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from contextvars import copy_context
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from pydantic import PrivateAttr

from algorithms.core.editable import Editable, UserCode, editable_of, running, runs_user_code, steps_with
from algorithms.core.interruption import checkpoint
from algorithms.core.settings import Settings, setting
from algorithms.core.skipping import result_of
from algorithms.core.state import State
from algorithms.core.step import M, Step, Steps

Code = tuple[Callable[..., Any], ...]  # functions and classes, whose source the Code page shows


class FastForm(NamedTuple):
    """Code that runs in place of part of a learner's plain rule, and gives the same answers."""

    runs: Code
    replaces: Code  # the functions of the rule that do not run
    reason: str  # a sentence for the Code page, on what makes it better
    name: str = "faster form"


class Learner(Settings):
    """A learning algorithm with its settings. A subclass declares those, and writes `prepare` and `steps`."""

    key: ClassVar[str]
    title: ClassVar[str]
    family: ClassVar[str]
    summary: ClassVar[str]
    rule: ClassVar[Code] = ()  # the plain functions that the Code page shows
    fast_form: ClassVar[FastForm | None] = None  # needed if any function of the rule does not run
    main_settings: ClassVar[tuple[str, ...]] = ()  # the few settings that the form shows first
    loss_name: ClassVar[str] = "Loss"
    shows_negated_loss: ClassVar[bool] = False  # textbooks maximise −loss, so the window shows that
    loss_caption: ClassVar[str] = "Loss"  # one word, shown above the value of the loss
    epoch_name: ClassVar[str] = "epoch"  # what a step's `epoch` counts
    # Another processor's rounding can change its result as much as another seed would.
    depends_on_rounding: ClassVar[bool] = False
    # Given the last step of a run on similar data as `start`, it reaches the same optimum in fewer updates.
    starts_from_last_solution: ClassVar[bool] = False

    seed: int = setting(
        0, "Seed", "The same seed gives the same random choices.", ge=0, le=2**63, restarts=True
    )

    _user_code: UserCode | None = PrivateAttr(None)

    @property
    def user_code(self) -> UserCode | None:
        """The code that replaces its editable functions."""
        code: UserCode | None = (self.__pydantic_private__ or {})["_user_code"]  # pydantic's lookup is slow
        return code

    def with_user_code(self, code: UserCode | None) -> Self:
        learner = self.model_copy()
        learner._user_code = code
        return learner

    def editable_rule(self) -> tuple[Editable, ...]:
        """The functions that the user's code can replace, with the current settings."""
        return tuple(filter(None, map(editable_of, self.rule_in_use())))

    @contextmanager
    def running_user_code(self) -> Iterator[None]:
        """For a model that calls an editable function after training, in order to predict."""
        if self.user_code is None or runs_user_code():
            yield
            return
        with closing(self.user_code.start(self.editable_rule(), self.seed)) as runner, running(runner):
            yield

    def changed(self, **values: Any) -> Self:
        return super().changed(**values).with_user_code(self.user_code)

    def prepare(self, *inputs: Any, **named: Any) -> Any:
        """Check what the user gave, and turn it into the data that `steps` takes."""
        raise NotImplementedError

    def steps(self, data: Any, start: Step[Any] | None) -> Steps[Any]:
        """Yield the state before any update, then one step per update, and return how it ended."""
        raise NotImplementedError

    def equations(self) -> dict[str, str]:
        """The objective and the update rule: caption → LaTeX."""
        raise NotImplementedError

    def rule_in_use(self) -> Code:
        """The parts of `rule` that the current settings use, such as only the chosen optimiser."""
        return self.rule

    def fast_form_in_use(self) -> FastForm | None:
        """The fast form that the current settings use, if any."""
        return self.fast_form

    def phrase_for(self, name: str) -> str:
        """A phrase for this setting's value in a title. If it is empty, the label and the value are used."""
        return ""

    def closing_note(self, data: Any, step: Step[Any]) -> str:
        """A note on what went wrong in a run that ended with this step, and how to fix it. Usually empty."""
        return ""

    @property
    def name_of_loss(self) -> str:
        """`loss_name`, unless the user has chosen another loss."""
        return {"typed": "Typed loss", "absolute": "Absolute error"}.get(
            getattr(self, "loss", ""), self.loss_name
        )

    @property
    def iterative(self) -> bool:
        """False if the one and only update is the whole fit."""
        return True

    @property
    def resumes_after_edit(self) -> bool:
        """Whether training resumes from the current model when the data changes, as gradient descent does."""
        return False

    def can_resume(self, data: Any, start: Step[Any]) -> bool:
        """Whether this step's model still fits the data. If not, training restarts from the beginning."""
        return True

    def state_of(self, step: Step[Any]) -> State | None:
        """The arrays needed to rebuild this step's model and resume training, or None if it cannot resume."""
        return None

    def with_state(self, first: Step[Any], state: State) -> Step[Any]:
        """A step to resume from, given any step on the same data. ValueError if the state does not fit."""
        raise ValueError(f"{self.title} has no trained state with these settings and this data.")

    def train(self, *inputs: Any, **named: Any) -> Iterator[Step[Any]]:
        """Yield every step, beginning before the first update. `start=` resumes from an earlier step."""
        start = named.pop("start", None)
        return self.run(self.prepare(*inputs, **named), start)

    def fit(self, *inputs: Any, **named: Any) -> Any:
        """The last step's model."""
        return result_of(self.train(*inputs, **named)).step.model

    def run(self, data: Any, start: Step[Any] | None = None) -> Iterator[Step[Any]]:
        resumes = start is not None and not start.has_diverged and self.can_resume(data, start)
        make_steps = partial(self.checked_steps, data, start if resumes else None)
        # A built-in learner that trains within a run of the user's code must not use that code.
        runner = None if self.user_code is None else self.user_code.start(self.editable_rule(), self.seed)
        steps = steps_with(runner, make_steps) if runner or runs_user_code() else make_steps()
        with np.errstate(all="ignore"):
            first = next(steps)  # at once, so that unusable data raises here and not in the caller's loop
        first = first if resumes or start is None else replace(first, restarted=True)
        return _mark_last_steps(first, steps, partial(self.closing_note, data))

    def checked_steps(self, data: Any, start: Step[Any] | None) -> Steps[Any]:
        """Call `steps`. A subclass may override this to handle special data, such as a single class."""
        return self.steps(data, start)

    def rng(self, *stream: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, *stream])


def last(steps: Iterator[Step[M]]) -> Step[M]:
    return deque(steps, maxlen=1)[0]


def _mark_last_steps(
    step: Step[M], steps: Steps[M], closing_note: Callable[[Step[M]], str]
) -> Iterator[Step[M]]:
    """Look one step ahead, in order to mark the last step of each epoch and of the run."""
    quiet = copy_context()  # quicker to enter than `np.errstate`
    quiet.run(np.seterr, all="ignore")  # overflow is divergence, which learners detect themselves
    while True:
        checkpoint()
        try:
            following = quiet.run(next, steps)
        except StopIteration as stop:
            step = replace(step, ends_epoch=True, outcome=stop.value)
            break
        yield replace(step, ends_epoch=True) if following.epoch != step.epoch else step
        step = following
    with np.errstate(all="ignore"):
        note = closing_note(step)
    yield replace(step, note=f"{step.note} {note}".strip()) if note else step
