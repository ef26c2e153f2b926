"""Each inspector's numbers, against calculations that share no code with it."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from algorithms.catalogue import CATALOGUE
from playground.render.facts import fact
from playground.render.marks import Line, Shade
from playground.wording import shortened
from playground.workbench.inspectors import Inspector
from playground.workbench.session import InView
from playground.workbenches.points import edits, sources
from playground.workbenches.points.inspectors import features, losses, scores, tree, weights
from playground.workbenches.points.inspectors.common import answers, view_of, with_class_name
from playground.workbenches.points.inspectors.network import diagram as network
from playground.workbenches.points.inspectors.step import inspect_step
from playground.workbenches.points.interface import INTERFACE
from playground.workbenches.points.pictures.profiles import lead_chart
from tests.workbenches.points.inspecting import SIZE, about, given, inspected_step, numbers

SAMPLE_OF = {"classification": "moons", "regression": "sine", "unsupervised": "round"}


def drawn(xy, labels=0):
    return edits.add_points(sources.sample_scene("empty"), xy, labels)


def weights_of(inspection, pair=(0, 1)):
    return weights.inspect_weights(given(inspection, weights.Options(pair), (300, 300)))


def test_every_perceptron_step_shows_the_numbers_of_a_calculation_by_hand():
    X, y = np.array([[1.0, 2], [2, -1], [-1, 1], [-2, -2]]), np.array([1, -1, 1, -1])
    scene, theta, offset, count = drawn(X, (y > 0).astype(int)), np.zeros(2), 0, 0
    for x, sign in zip(np.tile(X, (5, 1)), np.tile(y, 5), strict=True):
        if (agreement := sign * (theta @ x + offset)) > 0:
            continue
        count += 1
        result = inspect_step(inspected_step(scene, "perceptron", count))
        shown = numbers(result)
        assert (shown["mistakes so far"], shown["y"], shown["y(θ·x + θ₀)"]) == (count, sign, agreement)
        assert (*shown["θ before"], shown["θ₀ before"]) == (*theta, offset)
        theta, offset = theta + sign * x, offset + sign
        assert (*shown["θ after"], shown["θ₀ after"]) == (*theta, offset)
        assert shown["loss"] == np.sum(y * (X @ theta + offset) <= 0)
        assert result.on_canvas[-1].xy.tolist() == [x.tolist()]
    assert count >= 2
    directions = np.random.default_rng(0).normal(size=(400_000, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    gamma = (directions @ (np.column_stack([X, np.ones(4)]) * y[:, None]).T).min(axis=1).max()
    assert (shown["separable"], shown["radius R"]) == ("yes", 3)
    assert shown["margin γ"] == pytest.approx(gamma, rel=0.01)
    assert shown["bound (R/γ)², from θ = 0"] == pytest.approx((3 / gamma) ** 2, rel=0.02)


def test_xor_is_said_not_to_be_separable():
    assert str(numbers(inspect_step(inspected_step("xor", "perceptron", 3)))["separable"]).startswith("no")


def test_the_ghost_is_the_boundary_of_the_step_before():
    inspection = inspected_step("blobs", "logistic", 3, optimizer="gd")
    ghost = next(mark for mark in inspect_step(inspection).on_canvas if isinstance(mark, Line)).xy
    *theta, offset = inspection.before.model.vector
    assert np.nanmax(np.abs(ghost @ theta + offset)) < 0.01


def test_the_normal_equations_hold_the_datas_sums():
    shown = numbers(inspect_step(inspected_step(drawn([[0, 1], [1, 3], [2, 4]]), "linear-regression")))
    assert shown["ΦᵀΦ"].tolist() == [[5, 3], [3, 3]]
    assert shown["Φᵀy"].tolist() == [11, 8]
    assert shown["θ, θ₀"] == about([1.5, 7 / 6])


def test_a_large_array_is_cut_and_says_its_size():
    shown = fact("g", np.arange(354.0))
    assert (shown.name, shown.text) == ("g (354)", "0, 1, 2, 3, …")


def test_the_loss_surface_is_the_mean_squared_error_and_the_optimum_is_the_fit():
    inspection = inspected_step("line", "linear-regression", 5, optimizer="gd")
    result = weights_of(inspection)
    x, y = inspection.scene.points.xy[inspection.scene.training_rows].T
    shown = result.detail
    slopes, offsets = np.meshgrid(shown.xs, shown.ys)
    assert shown.losses == pytest.approx(((slopes[..., None] * x + offsets[..., None] - y) ** 2).mean(axis=2))
    assert numbers(result)["optimum"] == about(np.polyfit(x, y, 1))
    assert result.charts[0].view.holds(np.array([np.polyfit(x, y, 1), shown.vector])).all()


@pytest.mark.parametrize(
    ("sample", "key", "settings"),
    [
        ("circles", "logistic", {"features": "poly"}),
        ("xor", "perceptron", {"features": "poly"}),
        ("moons", "mlp", {"hidden": (5, 2)}),
        ("moons", "mlp", {}),
        ("three-blobs", "mlp", {"hidden": (7,)}),
    ],
)
def test_in_feature_space_each_point_lies_in_the_region_that_the_model_predicts(sample, key, settings):
    inspection = inspected_step(sample, key, 300, **settings)
    result = features.inspect_features(given(inspection, features.Options()))
    marks, link = result.charts[0].marks, result.detail.link
    regions = next(mark for mark in marks if isinstance(mark, Shade))
    view, (rows, columns, _) = regions.view, regions.rgba.shape
    across, up = (
        ((link.in_chart - [view.left, view.bottom]) / [view.width, view.height] * [columns, rows])
        .astype(int)
        .T
    )
    colours = regions.rgba[up, across, :3].sum(axis=1)
    predicted = inspection.model.predict(link.on_canvas)
    usual = np.array([np.median(colours[predicted == label]) for label in inspection.model.classes])
    assert len(set(usual)) == len(usual)
    assert np.mean(colours == usual[predicted]) > 0.95  # all but those within a pixel of the boundary
    if len(usual) == 2:
        boundary = next(mark for mark in marks if isinstance(mark, Line) and mark.tint == "ink").xy
        spread = np.linalg.svd(boundary[:-1] - boundary[:-1].mean(axis=0), compute_uv=False)
        assert spread[1] < 0.01 * spread[0]


def test_chosen_coordinates_are_the_features_themselves():
    result = features.inspect_features(
        given(inspected_step("circles", "logistic", 5, features="poly"), features.Options("", (2, 4)))
    )
    assert result.detail.link.in_chart == pytest.approx(result.detail.link.on_canvas**2)
    assert not [mark for mark in result.charts[0].marks if isinstance(mark, Shade)]


def test_a_regression_curve_is_straight_along_its_weights():
    inspection = inspected_step("sine", "linear-regression", features="poly", degree=3)
    link = features.inspect_features(given(inspection, features.Options())).detail.link
    predicted = inspection.model.predict(link.on_canvas[:, :1])
    assert np.corrcoef(link.in_chart[:, 0], predicted)[0, 1] == pytest.approx(1)


def test_mean_losses_agree_with_scikit_learn():
    inspection = inspected_step("moons", "logistic", 40, standardize=True)
    X, y = answers(inspection, inspection.scene.training_rows)
    found = inspection.model.parameters()
    f, shown = X @ found["weights"] + found["offset"], numbers(losses.inspect_losses(inspection))
    assert shown["mean 0–1 loss"] == about(metrics.zero_one_loss(y, f > 0))
    assert shown["mean hinge loss"] == about(metrics.hinge_loss(y, f))
    assert shown["mean log loss"] == about(metrics.log_loss(y, 1 / (1 + np.exp(-f))))
    assert shown["mean squared loss"] == about(metrics.mean_squared_error(2 * y - 1, f))


@pytest.mark.parametrize("test", [True, False])
def test_class_scores_agree_with_scikit_learn(test):
    inspection = inspected_step("wine", "lda")
    X, y = answers(inspection, inspection.scene.scored_rows(test))
    result, predicted = (
        scores.inspect_scores(given(inspection, scores.Options(test, 1))),
        inspection.model.predict(X),
    )
    counts = [int(text) for line in result.charts[0].marks[-1].texts for text in line]
    assert counts == metrics.confusion_matrix(y, predicted).ravel().tolist()
    table = np.array([[float(text[:-1]) for text in row[1:]] for row in result.facts[0].rows[1:]])
    assert (
        pytest.approx(
            np.array(metrics.precision_recall_fscore_support(y, predicted, average=None)[:2]), abs=6e-4
        )
        == table.T / 100
    )
    area = metrics.roc_auc_score(y == 1, inspection.model.scores(X)[:, 1])
    assert result.charts[1].title == f"ROC, area {area:.3g}"


def test_a_threshold_taken_from_the_roc_curve_gives_that_corner():
    inspection = inspected_step("moons", "logistic", 50)
    roc = scores.inspect_scores(given(inspection, scores.Options())).detail.roc
    for corner in np.column_stack(roc[:2]):
        choices = scores.Options(threshold=scores.threshold_near(roc, corner))
        shown = numbers(scores.inspect_scores(given(inspection, choices)))
        assert [shown["false positive rate"], shown["true positive rate"]] == pytest.approx(
            100 * corner, abs=0.06
        )


def test_regression_scores_agree_with_scikit_learn():
    inspection = inspected_step("sine", "knn-regression")
    X, y = answers(inspection, inspection.scene.scored_rows(True))
    shown, predicted = (
        numbers(scores.inspect_scores(given(inspection, scores.Options()))),
        inspection.model.predict(X),
    )
    assert shown["RMSE"] == about(metrics.root_mean_squared_error(y, predicted))
    assert shown["R²"] == about(metrics.r2_score(y, predicted))


@pytest.mark.parametrize("standardize", [False, True])
def test_each_node_of_the_tree_holds_the_points_of_its_region(standardize):
    inspection = inspected_step("spirals", "tree", standardize=standardize)
    diagram = tree.inspect_tree(given(inspection, tree.Options(0), (900, 600))).detail
    X, y = answers(inspection, inspection.scene.training_rows)
    assert len(diagram.nodes) == 2 * len(inspection.model.leaves()) - 1
    for at in range(len(diagram.nodes)):
        corners = diagram.region_marks(at, inspection.scene.view)[0].xy
        inside = ((corners.min(axis=0) < X) & (corners.max(axis=0) >= X)).all(axis=1)
        shown = {f.name: f.text for f in diagram.facts(at)}
        assert int(shown["points"]) == inside.sum()
        assert float(shown["impurity"]) == about(2 * y[inside].mean() * (1 - y[inside].mean()))
    assert [diagram.title(diagram.holding(x)) for x in X] == ["AB"[label] for label in y]
    assert len(np.unique(diagram.places, axis=0)) == len(diagram.nodes)


def test_a_tree_too_large_to_draw_can_be_opened_lower_down():
    inspection = inspected_step("checkerboard", "tree")
    top = tree.inspect_tree(given(inspection, tree.Options(0), (300, 120)))
    assert "hollow" in top.charts[0].title
    node = next(node for node in top.detail.nodes[::-1] if inspection.model.is_split(node))
    assert tree.inspect_tree(given(inspection, tree.Options(node), (300, 120))).detail.nodes[0] == node


def everything_that_applies(inspection):
    for tab in INTERFACE.tabs:
        if isinstance(tab, Inspector) and tab.applies(InView(inspection.scene, 0, inspection.step)):
            options = [network.Options(mode, 0, (1, 0)) for mode in network.TITLES]
            for chosen in options if tab.key == "network" else [tab.options]:
                try:
                    yield tab.compute(
                        given(replace(inspection, moving=tab.key in ("weights", "penalty")), chosen)
                    )
                except ValueError as error:
                    assert str(error).startswith(("There is nothing to plot", "A tree of merges needs"))


@pytest.mark.parametrize("key", CATALOGUE)
@pytest.mark.parametrize(
    "scene",
    [
        None,
        drawn([[1, 1]]),
        drawn([[1, 1], [1, 1]], [0, 1]),
        drawn([[0, 0], [1, 1], [2, 2], [3, 3]], [0, 2, 2, 3]),
    ],
    ids=["sample", "one point", "duplicates", "collinear, with a class missing"],
)
def test_every_inspector_gives_finite_views_of_every_learner(key, scene):
    extra = {"features": "poly"} if "features" in CATALOGUE[key].describe() else {}
    extra |= {"k": 1} if scene is not None and key in ("kmeans", "gmm") else {}
    for steps in (0, 4):
        inspection = inspected_step(scene or SAMPLE_OF[CATALOGUE[key].task], key, steps, **extra)
        with np.errstate(all="ignore"):
            found = list(everything_that_applies(inspection))
        assert found[0].facts or not inspection.learner.iterative
        for view in (chart.view for result in found for chart in result.charts if chart.view):
            assert np.isfinite(view).all() and view.width > 0 and view.height > 0


def test_long_names_stay_apart_when_shortened():
    names = ["Iris-versicolor", "Iris-virginica", "Chinstrap"]
    assert [shortened(name, 9) for name in names] == ["Iris…olor", "Iris…nica", "Chinstrap"]
    assert [shortened("Adelie", letters) for letters in (1, 2, 3)] == ["A…", "A…", "A…e"]


def test_a_tree_tells_long_axis_names_apart():
    diagram = tree.inspect_tree(given(inspected_step("iris", "tree"), tree.Options(0), SIZE)).detail
    splits = np.flatnonzero(diagram.tree.is_split(diagram.nodes))
    assert {diagram.title(at).split(" ≤")[0] for at in splits} == {"length", "width"}
    assert diagram.facts(0)[0].text.startswith(("Petal length (cm) ≤", "Petal width (cm) ≤"))


def test_a_selection_of_many_points_says_so_and_has_every_class():
    scene = sources.sample_scene("blobs")
    scene = sources.change_recipe(scene, scene.recipe._replace(size=12_000, test_share=0))
    inspection = inspected_step(scene, "least-squares")
    marked = scene.points.labels[view_of(inspection).markable(scene.points.xy[:2_000])]
    assert marked.mean() == pytest.approx(0.5, abs=0.05)
    assert lead_chart(scene, inspection.model).title == "Leads of 10,000 random points"


def test_the_normal_equations_of_centred_inputs_show_exact_zeros():
    facts = inspect_step(inspected_step("line", "linear-regression", standardize=True)).facts
    assert {each.name: each.rows for each in facts}["ΦᵀΦ"][0][1] == "0"


@pytest.mark.parametrize(
    ("key", "settings", "ending"),
    [
        ("logistic", {}, "is the offset θ₀, which is never penalised."),
        ("qda", {"standardize": True}, "but μ and Σ are in the axes' units."),
    ],
)
def test_a_remark_says_how_to_read_a_steps_numbers(key, settings, ending):
    assert inspect_step(inspected_step("moons", key, 1, **settings)).facts[-1].text.endswith(ending)


def test_a_class_is_shown_by_its_name_in_a_steps_numbers_and_among_the_weights():
    gaussians, linear = inspected_step("iris", "qda"), inspected_step("iris", "logistic", 1)
    name = gaussians.scene.class_names[2]
    assert f"Σ of class {name}" in [with_class_name(gaussians, t) for t in gaussians.step.explain().facts]
    assert with_class_name(linear, linear.model.vector_names()[-1]) == f"θ₀, class {name}"
    assert with_class_name(linear, "a column called class 2") == "a column called class 2"
