"""The Code page tells the truth: what it shows as running runs, and what it shows as replaced does not."""

import inspect
import sys
from contextlib import contextmanager
from itertools import count, islice

import pytest

from algorithms import create
from playground.render.viewport import Viewport
from playground.workbench.registry import painter_for, workbench_of_model, workbenches
from playground.workbenches.points.edits import hide_labels
from tests.algorithms.examples import BUDGETS_OF

KEYS = [key for workbench in workbenches() for key in workbench.learners]
# A number that switches a part of the rule on or off. Choices and switches are found from the settings.
NUMBERS = {
    "l1": [0.01],
    "l2": [0.0, 0.01],
    "dropout": [0.2],
    "prune": [0.01],
    "hidden": [()],
    "filters": [()],
}
# These rules have a function for each kind of data, so they are also tried on a sample of the other kind.
SECOND_SAMPLES = {"logistic": "iris", "thompson": "coins"}
SHORT = {"epochs": 1, "trees": 2, "rounds": 1, "units": 4, "runs": 2, "warm_up": 0}
MOST_STEPS = 200
SEEDS = count(1000)


def variants(learner):
    """The learner, and each change of one setting. Then the same again from each change of what is shown."""
    found, waiting = {}, [learner]
    while waiting:
        for changed in changes_of(waiting.pop()):
            if (shown := (changed.rule_in_use(), changed.fast_form_in_use())) not in found:
                found[shown] = changed
                waiting.append(changed)
    return [*changes_of(learner), *found.values()]


def changes_of(learner):
    yield learner
    for name, described in learner.describe().items():
        value = getattr(learner, name)
        others = [not value] if isinstance(value, bool) else described.choices or NUMBERS.get(name, ())
        for other in others:
            if other != value:
                try:
                    yield learner.changed(**{name: other})
                except ValueError:  # not every model allows every value
                    continue


@contextmanager
def calls_recorded(called):
    earlier = sys.getprofile()
    sys.setprofile(lambda frame, event, argument: called.add(frame.f_code))
    try:
        yield
    finally:
        sys.setprofile(earlier)


def idle_parts(parts, called):
    """The names of those that were not called. A class counts as called if one of its own methods was."""

    def functions(part):
        if not inspect.isclass(part):
            return [inspect.unwrap(part)]
        return [member for name, member in vars(part).items() if name != "__init__"]

    return {
        part.__qualname__
        for part in parts
        if not any(getattr(function, "__code__", None) in called for function in functions(part))
    }


def trace(learner, sample, wanted):
    """Train until all the `wanted` code has run. If some has not, predict and draw too."""
    workbench, called = workbench_of_model(learner.key), set()
    # A new seed each time, because Reptile remembers its practice.
    scene = workbench.sample_scene(sample, learner.changed(seed=next(SEEDS)))
    if getattr(learner, "uses_unlabelled", False):
        scene = hide_labels(scene, 2, learner.rng())
    with calls_recorded(called):
        for step in islice(workbench.train(scene, scene.models[0]), MOST_STEPS):  # noqa: B007
            if not idle_parts(wanted, called):
                return called
        switches = frozenset(switch.key for switch in workbench.switches)
        painter = painter_for(scene, learner, viewport := Viewport(scene.view), switches)
        painter.paint(step, 0.0)
        painter.pointed(step, viewport.centre)
    return called


def short_learner(key):
    settings = {name: value for name, value in SHORT.items() if name in create(key).describe()}
    return create(key, **settings | BUDGETS_OF.get(key, {}))


@pytest.mark.parametrize("key", KEYS)
def test_the_code_that_is_said_to_run_runs(key):
    for learner in variants(short_learner(key)):
        wanted = set(learner.rule_in_use())
        if (fast := learner.fast_form_in_use()) is not None:
            assert set(fast.replaces) <= wanted
            wanted = wanted - set(fast.replaces) | set(fast.runs)
        called = set().union(*(trace(learner, sample, wanted) for sample in {None, SECOND_SAMPLES.get(key)}))
        assert not idle_parts(wanted, called), learner.model_dump(exclude_defaults=True)


@pytest.mark.parametrize("key", [key for key in KEYS if create(key).fast_form_in_use()])
def test_training_does_not_run_the_code_that_is_said_to_be_replaced(key):
    workbench, learner, called = workbench_of_model(key), short_learner(key), set()
    if learner.fast_form_in_use() is None:  # its short budget has chosen another optimiser
        learner = create(key)
    scene, replaced = workbench.sample_scene(None, learner), learner.fast_form_in_use().replaces
    with calls_recorded(called):
        assert list(islice(workbench.train(scene, scene.models[0]), 4))
    assert idle_parts(replaced, called) == {part.__qualname__ for part in replaced}
