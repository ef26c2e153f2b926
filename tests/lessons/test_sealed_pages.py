"""On every sealed page, a student who goes by the validation figure reaches the goal."""

import re
from functools import cache
from itertools import product

import pytest

from playground.lessons.judging import final_checks, student_checks
from playground.workbench.registry import workbench_of
from playground.workbenches.points.tables import table_edits
from tests.lessons.playing import ALL_PAGES, play
from tests.lessons.solutions import ask_for_labels


def settings(**values):
    grid = [dict(zip(values, each, strict=True)) for each in product(*values.values())]
    return lambda page: [page.set(**each) for each in grid]


def inputs(*choices):
    return lambda page: [page.on(table_edits.set_inputs(page.scene, each)) for each in choices]


# What a student might try.
TRIALS = {
    ("neighbours", 3): settings(k=[1, 3, 5, 9, 15, 25, 41]),
    ("neighbours", 5): settings(k=[1, 5, 15], standardize=[False, True]),
    ("features", 4): settings(degree=[4, 5, 6, 7, 8]),
    ("margins", 6): settings(C=[0.001, 0.01, 1.0, 5.0, 100.0]),  # the task rules out 10 to 30, which tie
    ("kernels", 4): settings(gamma=[0.1, 0.3, 1.0, 3.0, 10.0, 100.0]),
    ("regression", 5): settings(loss=["absolute"]),
    ("overfitting", 5): settings(l2=[1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.1, 1.0]),
    ("cross-validation", 4): settings(degree=[2, 3, 4, 6]),
    ("networks", 5): settings(hidden=[[3], [4]]),
    ("regularisation", 5): settings(l2=[0.001, 0.01, 0.03, 0.2]),
    ("trees", 4): settings(prune=[0.005, 0.01, 0.02, 0.04, 0.1]),
    ("few-labels", 3): settings(k=[3, 10, 15]),
    ("few-labels", 5): lambda page: [ask_for_labels(page, count) for count in (4, 8)],
    ("pooling", 4): settings(global_pool=[True]),
    ("transfer", 5): settings(transfer=[True], freeze=[False, True], shift=[0, 2]),
    ("language-models", 6): settings(order=[2, 3, 4], smoothing=[0.01, 0.1, 0.3]),
    ("attention", 5): settings(attention=[True], learning_rate=[0.01, 0.04]),
    ("factors", 6): settings(factors=[1, 2, 3], l2=[0.1, 0.3, 1.0, 3.0]),
    ("many-inputs", 7): inputs((1,), (0, 1), (0, 1, 3), (0, 1, 9), (0, 1, 9, 12)),
    ("categories", 6): inputs((0,), (1,), (0, 1), (0, 2), (0, 1, 3)),
    ("boosting", 5): settings(rounds=[10, 20, 30, 60]),
    ("kernel-smoothing", 3): settings(bandwidth=[0.05, 0.1, 0.2, 0.4, 0.8, 2.0]),
    ("calibration", 3): settings(k=[3, 9, 15, 25, 41]),
    ("double-descent", 4): settings(l2=[1e-4, 1e-3, 0.01, 0.1, 1.0]),
    ("set-features", 4): settings(formulas=["x1^2 + x2^2", "x1; x1^2 + x2^2", "x1; x2; x1^2 + x2^2"]),
    ("set-margins", 4): settings(C=[1.0, 100.0], gamma=[0.3, 1.0, 3.0, 10.0]),
    ("set-regression", 4): settings(degree=[3, 5, 7, 9], l2=[0.0, 0.001, 0.01]),
    ("set-kernel-regression", 4): settings(degree=[0, 1], bandwidth=[0.2, 0.3, 0.4, 0.5, 0.7]),
    ("set-networks", 4): settings(hidden=[[2], [3]], learning_rate=[0.01, 0.1, 1.0]),
    ("set-sequences", 4): settings(order=[3, 4, 5], smoothing=[0.001, 0.01, 0.1]),
    ("set-recommenders", 4): settings(factors=[2, 3, 6], l2=[0.1, 1.0, 3.0]),
    ("set-non-parametric", 4): settings(max_depth=[2, 6, 12], min_leaf=[1, 5, 10, 20]),
    ("set-representation", 4): settings(hidden=[[16], [64]], activation=["identity", "relu"]),
}


def shortfall(trial):
    """How far the figure that the student reads is from the goal. It is 0 or less if it meets the goal."""
    sealed, goal = (
        workbench_of(trial.scene).held_out.removed(trial.scene),
        trial.content.challenge.conditions[0],
    )
    line = student_checks(trial.page, sealed, 0, at_rest=True, committed=False)[0].sentence
    digits, percent = re.match(r"Validation .*?: ([\d.,]+)(%?)", line).groups()
    figure = round(float(digits.replace(",", "")) / (100 if percent else 1), 9)
    return figure - goal.at_most if goal.at_least is None else goal.at_least - figure


@cache
def tried(key, number):
    return [(shortfall(trial), trial) for trial in TRIALS[key, number](play(key, number))]


def passes(trial):
    return final_checks(trial.page, trial.scene, 0, 60)[0].met


def test_every_sealed_page_is_tried():
    assert set(TRIALS) == {page for page in ALL_PAGES if play(*page).content.is_sealed}


@pytest.mark.parametrize(("key", "number"), TRIALS)
def test_the_best_validation_figure_meets_the_goal_and_passes_the_test(key, number):
    best = min(figure for figure, _ in tried(key, number))
    assert shortfall(play(key, number)) > max(best, 0)
    if best > 0:
        assert best < 0.025 and "stays a little above the goal" in play(key, number).content.challenge.task
    assert all(passes(trial) for figure, trial in tried(key, number) if figure == best)


@pytest.mark.parametrize(
    ("key", "number"), [("factors", 6), ("regularisation", 5), ("boosting", 5), ("set-non-parametric", 4)]
)
def test_any_validation_figure_that_meets_the_goal_passes_the_test(key, number):
    verdicts = [passes(trial) for figure, trial in tried(key, number) if figure <= 0]
    assert verdicts and all(verdicts)
