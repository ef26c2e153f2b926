"""Typed samples, and the pictures and inspectors of models with typed formulas."""

import json

import numpy as np
import pytest

import algorithms
from playground.files.scene_file import scene_bytes, scene_from_json
from playground.limits import UserError
from playground.render.viewport import Viewport
from playground.workbench import model_edits
from playground.workbench.registry import painter_for, workbench_of
from playground.workbench.session import InView
from playground.workbenches.points import edits, sources
from playground.workbenches.points.files.script import script_for
from playground.workbenches.points.inspectors.features import Options, inspect_features
from playground.workbenches.points.inspectors.losses import inspect_losses
from playground.workbenches.points.pictures.surface import Surface
from playground.workbenches.points.points import Points
from playground.workbenches.points.studies.sweep import report as sweep
from playground.workbenches.points.studies.sweep.study import SWEEP
from playground.workbenches.points.studies.variance import study_variance
from tests.workbenches.points.inspecting import about, given, inspected_step, numbers


def typed(sample, formula, **recipe):
    scene = sources.change_formula(sources.sample_scene(sample), formula)
    return sources.change_recipe(scene, scene.recipe._replace(**recipe))


def test_a_typed_sample_follows_its_formula_and_is_saved_with_it():
    curve, boundary = typed("typed-curve", "x^3", noise=0), typed("typed-boundary", "x^2 + x2^2 < 9", noise=0)
    assert curve.points.xy[:, 1] == pytest.approx(curve.points.xy[:, 0] ** 3)
    assert curve.view.holds(curve.points.xy).all() and not curve.equal_scales
    assert (boundary.points.labels == (np.hypot(*boundary.points.xy.T) < 3)).all()
    for scene in (curve, boundary):
        assert scene_from_json(json.loads(scene_bytes(scene))).data == scene.data
    assert "formula" not in json.loads(scene_bytes(sources.sample_scene("sine")))["data"]["recipe"]


@pytest.mark.parametrize(
    ("sample", "formula", "message"),
    [
        ("typed-curve", "log(x)", r'"log\(x\)" has no finite value at x = -4.5'),
        ("typed-curve", "exp(20x)", "beyond the limit"),
        ("typed-curve", "x2", '"x2" is unknown'),
        ("typed-boundary", "sqrt(x1) > x2", "no finite value at x1 = -"),
    ],
)
def test_a_formula_that_gives_no_sample_is_explained(sample, formula, message):
    with pytest.raises(UserError, match=message):
        typed(sample, formula)


def test_bias_and_variance_know_the_typed_truth():
    right = algorithms.create("linear-regression", features="typed", formulas="abs(x1)")
    scene = model_edits.with_models(
        typed("typed-curve", "2 abs(x)", noise=0.5), [right, right.changed(features="none")]
    )
    *_, report = study_variance(scene, Viewport(), 30)
    exact, line = (estimate.parts for estimate in report.estimates)
    assert exact["noise"] == pytest.approx(0.25) and exact["bias²"] < 0.002
    assert line["bias²"] == pytest.approx(9**2 / 12, rel=0.05)  # the variance of 2|x|


def test_the_losses_inspector_draws_the_typed_loss_beside_the_others():
    fit = inspected_step("line", "linear-regression", loss="typed")
    margins = inspected_step("moons", "svm-gd", loss="typed", loss_formula="exp(-m)", l2=0)
    for inspection, names in ((fit, {"squared", "absolute"}), (margins, {"hinge", "perceptron"})):
        result = inspect_losses(inspection)
        assert numbers(result)["mean typed loss"] == about(inspection.step.loss)
        assert {mark.name for mark in result.charts[0].marks} >= {"typed", *names}


@pytest.mark.parametrize("formulas", ["x1 x2", "x1 x2; x1", "x1 x2; x1; sqrt(abs(x1) - 0.1)"])
def test_the_features_inspector_shows_the_lifted_points(formulas):
    inspection = inspected_step("xor", "logistic", features="typed", formulas=formulas)
    link = inspect_features(given(inspection, Options(pair=(0, 0)))).detail.link
    assert link[1][:, 0] == pytest.approx(inspection.scene.points.xy.prod(axis=1))
    best = inspect_features(given(inspection, Options())).detail.link[1]
    assert np.isfinite(best).all()
    if ";" not in formulas:
        assert best == pytest.approx(np.column_stack([link[0][:, 0], link[1][:, 0]]))


@pytest.mark.parametrize(
    ("sample", "key"),
    [
        ("blobs", "logistic"),
        ("three-blobs", "svm-gd"),
        ("line", "bayesian-regression"),
        ("hills", "linear-regression"),
    ],
)
def test_the_canvas_is_blank_where_a_feature_has_no_value(sample, key):
    inspection = inspected_step(sample, key, features="typed", formulas="log(x1 + 6)")
    scene, viewport = inspection.scene, Viewport(inspection.scene.view._replace(left=-12))
    switches = frozenset(switch.key for switch in workbench_of(scene).switches)
    painter = painter_for(scene, inspection.learner, viewport, switches)
    outline = painter.paint(inspection.step, 0.0).outline
    assert np.nanmin(outline[np.isfinite(outline).all(axis=1), 0]) > -6
    assert "no value here" in painter.pointed(inspection.step, np.array([-8.0, 0.0]))[-1].text
    if scene.task == "classification":
        rgba = Surface(inspection.model, np.array([-8.0, 0.0]), np.array([0.0, 1.0])).regions().rgba
        assert rgba[0, 0, 3] == 0 < rgba[0, 1, 3]


def test_a_test_point_without_a_value_is_explained_before_training():
    scene = sources.sample_scene("blobs")
    scene = edits.with_points(scene, scene.points + Points.of([(-9, 0)], 0, True))
    with pytest.raises(ValueError, match="no finite value at x1 = -9"):
        inspected_step(scene, "logistic", features="typed", formulas="log(x1 + 6)")


def test_the_exported_script_repeats_a_typed_run(capsys):
    settings = {"features": "typed", "loss": "typed", "activation": "typed", "epochs": 3}
    inspection = inspected_step("typed-curve", "mlp-regression", **settings)
    exec(script_for(inspection.scene, inspection.scene.models[0]), {})
    assert f"loss: {inspection.step.loss}" in capsys.readouterr().out


def test_a_sweep_finds_the_best_of_several_formulas():
    learner = algorithms.create("linear-regression", features="typed")
    in_view = InView(model_edits.with_models(typed("typed-curve", "abs(x)"), [learner]))
    assert "degree" not in sweep.choices_for(learner)
    options = SWEEP.resolve(
        in_view, SWEEP.options._replace(setting="formulas", values="x1; x1^2 | abs(x1) | x2")
    )
    *_, report = SWEEP.run(in_view, options, Viewport())
    assert report.settings_of(report.best) == {"formulas": "abs(x1)"}
    assert report.holds_for(learner.changed(formulas="abs(x1)"))
    facts = [(fact.name, fact.text) for fact in report.result(in_view, options, (400, 300)).facts]
    assert ("#1", "x1; x1^2") in facts and "the only input is x1" in str(facts)
