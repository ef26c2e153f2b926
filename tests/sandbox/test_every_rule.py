"""Every editable rule stands alone, gives the built-in run as the user's code, and really runs."""

import ast
import re
from pathlib import Path

import pytest

from algorithms import create
from algorithms.core.editable import RuleError
from playground.sandbox.checker import refusal_of
from playground.sandbox.difference import first_difference, is_close
from playground.sandbox.rule_text import rule_text
from playground.sandbox.tracing import trace_step
from playground.sandbox.user_code import with_code
from playground.workbench.registry import workbenches
from tests.sandbox.short_runs import MOST_STEPS, training

EDITABLE = [key for workbench in workbenches() for key in workbench.learners if create(key).editable_rule()]
# Settings and samples that bring other functions, or other ways of calling them, into use.
VARIANTS = [
    *(
        ("logistic", {"optimizer": name}, None)
        for name in ("gd", "momentum", "rmsprop", "adadelta", "newton")
    ),
    ("logistic", {"l2": 0.1}, "iris"),
    ("logistic", {"optimizer": "adam", "features": "poly"}, None),
    ("svm-gd", {"optimizer": "gd"}, "three-blobs"),
    ("perceptron", {"shuffle": True, "variant": "averaged"}, "three-blobs"),
    ("perceptron", {"variant": "averaged", "offset": False, "epochs": 1}, "moons"),
    ("knn", {"weights": "distance", "metric": "manhattan"}, "moons"),
    ("linear-regression", {"offset": False, "l2": 0.3}, None),
    ("linear-regression", {"optimizer": "gd"}, None),
    ("linear-regression", {"optimizer": "gd", "loss": "absolute"}, None),
    ("naive-bayes", {"likelihood": "bernoulli"}, None),
    ("mlp", {"dropout": 0.2}, None),
    ("tree", {"criterion": "entropy", "max_depth": None}, "iris"),
    ("descent", {"optimizer": "newton"}, None),
    ("kernel-regression", {"degree": 1}, None),
    ("autoencoder", {"variational": True}, None),
    ("thompson", {}, "coins"),
    ("filter", {"stride": 2, "pool": 2, "padding": 1}, None),
    ("rnn", {"cell": "plain"}, None),
    ("rnn", {"cell": "gated"}, None),
]
CASES = [(key, {}, None) for key in EDITABLE] + VARIANTS


def test_the_manual_lists_every_signature():
    manual = (Path(__file__).parents[2] / "docs" / "writing-rules.md").read_text(encoding="utf-8")
    for key, settings, _ in CASES:
        for signature in re.findall(r"^def (.+):$", rule_text(create(key, **settings)), re.MULTILINE):
            assert f"`{signature}`" in manual


def test_every_workbench_has_editable_rules():
    assert len(EDITABLE) >= 25
    assert all(set(workbench.learners) & set(EDITABLE) for workbench in workbenches())


@pytest.mark.parametrize(("key", "settings", "sample"), CASES)
@pytest.mark.fast_form("logistic", "naive-bayes", "kmeans", "gmm", "epsilon-greedy", "filter")
@pytest.mark.fast_form("value-iteration", "policy-evaluation", "transformer")
def test_the_printed_rule_gives_the_built_in_run(key, settings, sample):
    learner, train = training(key, settings, sample)
    coded = with_code(learner, rule_text(learner))
    yours, built_in = list(train(coded)), list(train(learner))
    assert len(yours) == len(built_in)
    assert yours[-1].epoch == built_in[-1].epoch
    assert is_close(yours[-1].model.parameters(), built_in[-1].model.parameters())
    assert is_close(yours[-1].loss, built_in[-1].loss)
    assert first_difference(coded, train) is None


def test_every_editable_function_is_called_and_can_be_traced():
    """It finds a fast form that skips the user's function, or a listed function that is never called."""
    offered, traced = set(), set()
    for key, settings, sample in CASES:
        learner, train = training(key, settings, sample)
        offered |= {(key, rule.name) for rule in learner.editable_rule()}
        text, variables = trace_step(learner, train, MOST_STEPS.get(key, 4) - 1)
        lines = {variable.line for variable in variables}
        traced |= {(key, node.name) for node in ast.parse(text).body[1:] if node.lineno in lines}
    assert offered - traced == set()


@pytest.mark.parametrize("key", EDITABLE)
def test_the_rule_and_its_starter_stand_alone(key):
    for starter in (False, True):
        text, namespace = rule_text(create(key), starter), {}
        assert refusal_of(text) is None
        exec(text, namespace)
        assert all(namespace[rule.name].__doc__ for rule in create(key).editable_rule())
    assert all(len(node.body) == 1 for node in ast.parse(text).body if isinstance(node, ast.FunctionDef))


@pytest.mark.parametrize("key", ["knn", "logistic", "als"])
def test_the_starter_says_that_a_result_is_missing(key):
    learner, train = training(key)
    with pytest.raises(RuleError, match=r"Line \d+: .* Is a return missing\?"):
        list(train(with_code(learner, rule_text(learner, starter=True))))


@pytest.mark.parametrize(
    ("key", "right", "wrong", "step", "function"),
    [
        ("perceptron", "theta + y[i]", "theta - y[i]", 1, "perceptron"),
        ("perceptron", "<= 0", "< 0", 1, "perceptron"),
        ("knn", "[:k]", "[-k:]", 1, "nearest_vote"),
        ("logistic", "-y * missed", "y * missed", 1, "logistic_gradient"),
        ("svm", "- 2 * K[0, 1]", "+ 9", 1, "smo_pair"),
        ("naive-bayes", "(2 * variances)", "variances", 1, "posteriors"),
        ("mlp", " * slopes[k - 1]", "", 1, "backward_pass"),
        ("tree", "cost < least", "best is None", 1, "best_split"),
        ("kmeans", "np.maximum(sizes, 1)", "(sizes + 1)", 2, "move"),
        ("gmm", "mass / len(X)", "mass", 2, "m_step"),
        ("value-iteration", "gamma * T", "T", 2, "bellman_update"),
        ("epsilon-greedy", "Q + step", "Q - step", 1, "updated_estimate"),
        ("filter", ".sum() + b", ".sum() + 1", 0, "convolve_2d"),
        ("ngram", "alpha * V", "alpha", 0, "smoothed_chances"),
        ("rnn", "f * c + i", "c + i", 1, "lstm_cell"),
        ("transformer", " / Q.shape[-1] ** 0.5", "", 1, "attention"),
        ("cnn", "windows.max(", "windows.mean(", 1, "max_pool"),
        ("als", "r - V[:, 0]", "r", 2, "als_update"),
    ],
)
def test_a_mistake_is_found_at_its_step(key, right, wrong, step, function):
    learner, train = training(key)
    assert right in rule_text(learner)
    found = first_difference(with_code(learner, rule_text(learner).replace(right, wrong)), train)
    assert (found.step, found.function) == (step, function)
    assert not is_close(found.yours, found.built_in)
