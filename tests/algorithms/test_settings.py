"""Settings are checked, and each one matters."""

import numpy as np
import pytest

from algorithms.catalogue import CATALOGUE, create
from algorithms.core.learner import last
from algorithms.core.settings import FORMULA_KINDS, MAX_COUNT, MAX_NUMBER
from algorithms.linear.convex import DESCENT_SETTINGS, ConvexClassifier
from tests.algorithms.examples import KEYS, places, problem, quick, strict_json

SETTINGS = [(key, name) for key in KEYS for name in CATALOGUE[key].describe()]

# Another value for each setting that is not a choice or a switch.
OTHER = {
    **dict.fromkeys(["seed", "max_features", "max_depth"], 1),
    **dict.fromkeys(["k", "epochs", "trees", "tries", "max_steps", "components", "cells", "coef0"], 2),
    **dict.fromkeys(["degree", "min_leaf", "batch_size", "C", "gamma", "alpha", "beta"], 5),
    **dict.fromkeys(["l2", "l1", "momentum", "beta1", "beta2", "epsilon", "dropout", "input_noise"], 0.3),
    **dict.fromkeys(["learning_rate", "validation_share", "threshold", "smoothing", "bandwidth"], 0.4),
    **dict.fromkeys(["prior_mean", "prior_spread", "known_spread", "known_correlation"], 0.6),
    **dict.fromkeys(["prior_shape", "prior_rate", "tolerance"], 9),
    **dict.fromkeys(["costs", "priors", "prior_counts"], (1, 300)),
    **dict.fromkeys(["rounds", "adapting_steps", "noise_steps", "samples", "units"], 4),
    "min_points": 12,
    **dict.fromkeys(["eps", "length_scale", "signal", "noise", "frequency", "outer_rate"], 0.4),
    "omit": "x1",
    "formulas": "sin(x1)",
    "kernel_formula": "1 / (1 + dist^2)",
    "activation_formula": "abs(z)",
    "restarts": 20,
    **dict.fromkeys(["discriminator_speed", "blur"], 0.5),
    "ranks": (2, 1, 3),
    "hidden": "3",
    "prune": 0.05,
    "patience": 1,
    "centres": (0, 0, 1, 1, 4, 4),
}
# What must be switched on before a setting can act.
NEEDS = {
    "formulas": {"features": "typed"},
    **{f"{name}_formula": {name: "typed"} for name in ("kernel", "loss", "activation")},
    "degree": {"features": "poly", "kernel": "poly"},
    "coef0": {"kernel": "poly"},
    "balance_terms": {"features": "poly"},
    "momentum": {"optimizer": "momentum"},
    "threshold": {"likelihood": "bernoulli"},
    "smoothing": {"likelihood": "bernoulli"},
    "validation_share": {"early_stopping": True},
    "patience": {"early_stopping": True, "epochs": 30, "learning_rate": 0.3},
    "centres": {"init": "placed"},
    "tolerance": {"epochs": 8},
    "seed": {"shuffle": True},
    "costs": {"min_leaf": 15},
    "restarts": {"k": 6},
    "ranks": {"ranks": (1, 2, 3)},
    "standardize": {"l2": 0.1},
}
DRAWS_NOTHING = {
    *("knn", "knn-regression", "label-propagation", "least-squares", "svm", "naive-bayes", "lda", "qda"),
    *("tree", "tree-regression", "class-shares", "kde", "pca", "gaussian-mean", "point-rate"),
    *("adaboost", "boosting-regression", "dbscan", "hierarchical", "kernel-regression", "kernel-ridge"),
}
IGNORES_UNITS = {
    *("naive-bayes", "lda", "qda", "tree", "tree-regression", "forest", "forest-regression", "class-shares"),
    *("adaboost", "boosting-regression", "diffusion", "gan"),
}


def other_value(name, described):
    if name == "degree" and described.limits["le"] == 1:
        return 1
    return described.examples[1] if name == "loss_formula" else OTHER.get(name, False)


def result(learner):
    X, y = problem(learner.key, 80, len(getattr(learner, "ranks", ())) or 2, seed=2)
    steps = list(learner.train(X * [1, 0.4], y))
    model, P = steps[-1].model, places()
    curves = model.sampled_curves(P, 2) if hasattr(model, "sampled_curves") else []
    counts = model.cells()[2] if hasattr(model, "cells") else []
    drawn = model.particles()[0] if hasattr(model, "particles") else []
    return np.concatenate([[len(steps)], model.scores(P), model.predict(P), curves, counts, drawn], axis=None)


def same(one, other):
    return one.shape == other.shape and np.allclose(one, other, rtol=0, atol=1e-9)


@pytest.mark.parametrize(("key", "name"), SETTINGS)
def test_each_setting_changes_the_result(key, name):
    known = CATALOGUE[key].describe()
    needs = {need: value for need, value in NEEDS.get(name, {}).items() if need in known}
    if key == "linear-regression" and name not in ("optimizer", "l2", "l1", "loss", "offset"):
        needs = {"optimizer": "adam"} | needs
    if issubclass(CATALOGUE[key], ConvexClassifier) and name not in ("l2", "l1", "offset", "features"):
        needs = {"optimizer": "adam"} | needs
    base = quick(key, **needs, **{"max_depth": 2} if (key, name) == ("adaboost", "max_depth") else {})
    assert name in base.applicable()
    if known[name].kind == "choice":
        values = [choice for choice in known[name].choices if choice != "placed"]  # see `centres`
    else:
        values = [
            getattr(base, name),
            not getattr(base, name) if known[name].kind == "switch" else other_value(name, known[name]),
        ]
    results = [result(base.changed(**{name: value})) for value in values]
    # Every learner takes these two, whether or not its mathematics has a use for them.
    idle = key in {"seed": DRAWS_NOTHING, "standardize": IGNORES_UNITS}.get(name, ())
    for index, one in enumerate(results):
        for other in results[:index]:
            assert same(one, other) == idle, values[index]


@pytest.mark.parametrize("key", KEYS)
def test_a_setting_that_does_not_apply_changes_nothing(key):
    base = quick(key)
    selects_adam = DESCENT_SETTINGS if isinstance(base, ConvexClassifier) else ()  # see test_convex.py
    for name, described in base.describe().items():
        if name not in base.applicable() and name not in selects_adam:
            other = described.choices[-1] if described.choices else other_value(name, described)
            assert same(result(base.changed(**{name: other})), result(base)), name


@pytest.mark.parametrize("key", KEYS)
def test_bad_values_are_refused_in_one_line_that_names_the_setting(key):
    for name, described in CATALOGUE[key].describe().items():
        bad = [{"a": 1}] if described.kind == "terms" else ["nonsense", float("nan"), float("inf"), {"a": 1}]
        beyond = {"ge": -1, "gt": 0, "le": 1, "lt": 0}
        bad += [
            limit + beyond[kind] * max(1, abs(limit))
            for kind, limit in described.limits.items()
            if kind in beyond
        ]
        for value in bad:
            with pytest.raises(ValueError, match=f"^{name}( cannot be |: In )[^\n]*$"):
                create(key, **{name: value})


@pytest.mark.parametrize("key", KEYS)
def test_every_number_is_bounded_and_a_stored_one_past_the_bound_is_brought_back(key):
    kind, (X, y) = CATALOGUE[key], problem(key, 20)
    for name, described in kind.describe().items():
        if described.kind in ("number", "integer"):
            for value in (10**400, -(10**400), 1e308, -1e308):
                with pytest.raises(ValueError, match=f"^{name} cannot be .{{,120}}$"):
                    create(key, **{name: value})
        elif described.kind in FORMULA_KINDS:
            with pytest.raises(ValueError, match="the limit of 1,000 characters"):
                create(key, **{name: "1 + " * 300 + "1"})
        elif described.kind not in ("choice", "switch"):
            with pytest.raises(ValueError, match="too many entries"):
                create(key, **{name: ["1"] * 100_001})
        if (bound := described.limits.get("le")) in (MAX_COUNT, MAX_NUMBER):
            stored = kind.clamped({name: 10**400, "seed": 3})
            assert stored == {name: bound, "seed": 3}
            if name != "components":  # which is refused, as there are only two axes
                assert list(zip(range(3), quick(key, **stored).train(X, y), strict=False))
    wrong = {"seed": 10**400, "standardize": "perhaps", "unknown": 1}
    assert kind.clamped(wrong) == wrong


@pytest.mark.parametrize(
    ("name", "value", "reason"),
    [
        ("hidden", (2,) * 9, "it has too many entries, and the limit is 8"),
        ("hidden", "4,300", "each entry should be at most 256"),
        ("hidden", "4,x", "each entry should be a whole number"),
        ("epochs", 2.5, "it should be a whole number"),
        ("epochs", 0, "it should be at least 1"),
        ("learning_rate", 0, "it should be more than 0"),
        ("learning_rate", 1e13, "it should be at most 1e+12"),
        ("dropout", 1, "it should be less than 1"),
        ("dropout", "half", "it should be a number"),
        ("dropout", float("nan"), "it should be a finite number"),
        ("batch_norm", "perhaps", "it should be true or false"),
        ("init", "ones", "it should be 'fan-in', 'he' or 'zeros'"),
    ],
)
def test_refusals_are_plain_sentences(name, value, reason):
    with pytest.raises(ValueError) as refused:
        create("mlp", **{name: value})
    assert str(refused.value).endswith(f": {reason}.")


@pytest.mark.parametrize("key", KEYS)
def test_the_ends_of_every_slider_work(key):
    X, y = problem(key, 20)
    for name, described in CATALOGUE[key].describe().items():
        for value in described.slider or ():
            learner = quick(key, **{name: value})
            if name not in ("epochs", "trees", "tries", "rounds"):  # their upper ends only take longer
                assert np.isfinite(learner.fit(X, y).scores(X)).all(), name


@pytest.mark.parametrize("key", KEYS)
def test_settings_survive_json_and_text(key):
    learner = create(key)
    assert create(key, **strict_json(learner.model_dump())) == learner
    as_text = {
        name: ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
        for name, value in learner.model_dump().items()
    }
    assert create(key, **as_text) == learner
    assert all(learner.applicable()[name].default == getattr(learner, name) for name in learner.applicable())


def test_numpy_values_are_settings_too():
    assert create("mlp", hidden=np.array([3, 4]), epochs=np.int64(2), l2=np.float32(0.5)) == create(
        "mlp", hidden=(3, 4), epochs=2, l2=0.5
    )


def test_wrong_names_get_a_suggestion():
    with pytest.raises(ValueError, match=r"'perceptrn'.*'perceptron'"):
        create("perceptrn")
    with pytest.raises(ValueError, match=r"'kernal'.*'kernel'"):
        create("svm", kernal="rbf")


@pytest.mark.parametrize("hidden", [(257,), (0,), (2,) * 9])
def test_a_network_has_a_limit(hidden):
    with pytest.raises(ValueError, match=r"hidden.*(256|1|8)"):
        create("mlp", hidden=hidden)


@pytest.mark.parametrize(
    ("key", "name"), [("knn", "costs"), ("lda", "priors"), ("class-shares", "prior_counts")]
)
def test_a_per_class_setting_needs_a_number_for_each_class(key, name):
    learner = create(key, **{name: (1, 2, 3)})
    with pytest.raises(ValueError, match=f"{name} needs one number for each of the 2 classes"):
        last(learner.train(*problem(key)))
    assert getattr(learner.for_classes(np.array([0, 2, 5])), name) == (1, 3, 1)


def test_the_step_size_follows_the_optimiser_until_it_is_set():
    adadelta = create("mlp").changed(optimizer="adadelta")
    assert adadelta == create("mlp", optimizer="adadelta")
    assert adadelta.learning_rate == adadelta.applicable()["learning_rate"].default == 1
    assert adadelta.changed(optimizer="adam") == create("mlp")
    assert create("mlp", learning_rate=0.123).changed(optimizer="gd").learning_rate == 0.123
    chosen = create("mlp", optimizer="gd", learning_rate=create("mlp").learning_rate)
    assert chosen.changed(epochs=3).learning_rate == create("mlp").learning_rate
