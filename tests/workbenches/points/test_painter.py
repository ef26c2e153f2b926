from dataclasses import replace

import numpy as np
import pytest

import algorithms
from algorithms.catalogue import CATALOGUE
from algorithms.core.learner import last
from playground.figures.losses import Series, loss_chart, one_run
from playground.render.colours import CLASS_RGB
from playground.render.marks import Area, Dots, Label, Line, Shade
from playground.render.view import View
from playground.render.viewport import Viewport, zoomed
from playground.scene.scene import ModelEntry
from playground.wording import number_text, percent_text
from playground.workbenches.points import edits
from playground.workbenches.points.measures import measures
from playground.workbenches.points.overlays import OVERLAYS
from playground.workbenches.points.pictures.painter import PointsPainter
from playground.workbenches.points.pictures.points import class_dots, out_of_view
from playground.workbenches.points.pictures.probe import probe
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.sources import sample_scene
from playground.workbenches.points.training import train

VIEWPORT = Viewport(View(), 440, 440)
EVERY_OVERLAY = frozenset(overlay.key for overlay in OVERLAYS)
AWKWARD = {
    "one point": ([[1, 1]], [0]),
    "one class": ([[1, 1], [2, 0], [0, 3]], [1, 1, 1]),
    "duplicates": ([[1, 1]] * 4, [0, 1, 0, 1]),
    "collinear": ([[0, 0], [1, 1], [2, 2], [3, 3]], [0, 0, 2, 2]),
    "far away": ([[1e90, 0], [-1e90, 1], [0, 1e-90], [5, 5]], [0, 1, 0, 1]),
}


def drawn(xy, labels):
    return edits.add_points(PointsScene.empty(), xy, labels)


def painted(scene, key, overlays=(), **settings):
    entry = ModelEntry(algorithms.create(key, **settings))
    scene = replace(scene, models=(entry,))
    step = last(train(scene, entry))
    painter = PointsPainter(
        scene, entry.learner, VIEWPORT, frozenset(overlays), lambda: measures(scene, entry.learner)
    )
    return painter.paint(step), step.model, scene


def places(line):
    return line[np.isfinite(line).all(axis=1)]


@pytest.mark.parametrize("data", AWKWARD)
@pytest.mark.parametrize("key", CATALOGUE)
def test_awkward_points_get_a_picture_or_a_sentence(key, data):
    short = {name: 3 for name in ("epochs", "trees", "max_steps") if name in CATALOGUE[key].model_fields}
    entry = ModelEntry(algorithms.create(key, **short))
    scene = replace(drawn(*AWKWARD[data]), models=(entry,))
    try:
        steps = list(train(scene, entry))
    except ValueError as error:
        assert type(error) is ValueError
        assert str(error).endswith(".")
        return
    with np.errstate(all="ignore"):
        for step in (steps[0], steps[-1]):
            painter = PointsPainter(scene, entry.learner, VIEWPORT, EVERY_OVERLAY)
            marks = [*painter.paint(step, 1e-4).marks, *probe(scene, step.model, VIEWPORT, np.ones(2))]
            assert not any(np.isinf(mark.xy).any() for mark in marks if isinstance(mark, Line | Area | Dots))
            assert len(painter.sample_losses(step)) == 4


def test_the_boundary_is_where_the_prediction_changes():
    picture, model, _ = painted(sample_scene("moons"), "svm")
    assert np.abs(model.margins(places(picture.outline))).max() < 2e-3


def test_costs_move_the_boundary_to_the_least_expected_cost():
    picture, model, _ = painted(sample_scene("blobs"), "lda", ["normal"], costs=(1, 9))
    assert model.scores(places(picture.outline))[:, 1] == pytest.approx(0.1, abs=1e-3)
    arrow = next(mark for mark in picture.marks if isinstance(mark, Line) and mark.front)
    assert model.scores(arrow.xy[:1])[0, 1] == pytest.approx(0.1)


def test_regions_have_the_colours_of_the_classes_that_have_points():
    picture, _, _ = painted(drawn([[-2, 0], [2, 0]], [1, 3]), "knn", ["regions"], k=1)
    image = next(mark for mark in picture.marks if isinstance(mark, Shade)).rgba
    assert image[0, [0, -1], :3].tolist() == CLASS_RGB[[1, 3]].tolist()


def test_margins_arrow_and_slack_of_a_worked_example():
    scene = drawn([[-2, 0], [2, 0], [4, 1]], [0, 1, 1])
    picture, _, _ = painted(scene, "svm", ["margins", "normal"], kernel="linear", C=100)
    margins = next(mark for mark in picture.marks if isinstance(mark, Line) and mark.dashed)
    assert np.abs(places(margins.xy)[:, 0]) == pytest.approx(2)
    assert next(mark for mark in picture.marks if isinstance(mark, Dots)).xy.tolist() == [[-2, 0], [2, 0]]
    arrow = next(mark for mark in picture.marks if isinstance(mark, Line) and mark.front)
    assert arrow.xy[1] - arrow.xy[0] == pytest.approx([52 * VIEWPORT.pixel[0], 0])
    # With C = 1/16 both α are at their bound, so θ = 1/4 and the margins are at ±4.
    soft, _, _ = painted(drawn([[-2, 0], [2, 0]], [0, 1]), "svm", ["slack"], kernel="linear", C=1 / 16)
    assert places(soft.marks[1].xy)[:, 0] == pytest.approx([-2, -4, 2, 4])


def test_ellipses_are_one_and_two_deviations_from_the_mean():
    picture, model, _ = painted(sample_scene("stretched"), "qda", ["gaussians"])
    means, covariances = model.gaussians()
    for deviations, line in zip((1, 2), picture.marks[1:3], strict=True):
        offsets = line.xy - means[0]
        assert (offsets @ np.linalg.inv(covariances[0]) * offsets).sum(axis=1) == pytest.approx(deviations**2)


def test_the_noise_band_is_the_root_of_the_mean_squared_error():
    picture, model, _ = painted(sample_scene("line"), "linear-regression", ["noise"])
    band = next(mark for mark in picture.marks if isinstance(mark, Area)).xy
    assert np.abs(band[:, 1] - model.predict(band[:, :1])) == pytest.approx(
        picture.readings.values.get("train_error") ** 0.5
    )


def test_errors_are_counted_on_training_and_test_points_apart():
    scene = edits.add_points(
        drawn([[-2, 0], [2, 0]], [0, 1]), [[-1, 0], [1, 0], [3, 0], [4, 0]], [0, 0, 1, 2], True
    )
    readings = painted(scene, "knn", k=1)[0].readings
    assert (readings.values.get("train_error"), readings.values.get("test_error")) == (0, 0.5)


def test_the_probe_lists_the_neighbours_votes():
    _, model, scene = painted(drawn([[0, 1], [1, 0], [0, -1], [5, 5]], [1, 1, 0, 0]), "knn", k=3)
    *_, rings, card = probe(scene, model, VIEWPORT, np.zeros(2))
    assert rings.xy.tolist() == [[0, 1], [1, 0], [0, -1]]
    assert card.text == "(0, 0)\nB: 66.7%, 2 of 3 votes\nA: 33.3%, 1 of 3 votes"


def test_points_out_of_view_are_counted_by_side():
    marks = out_of_view(drawn([[9, 0], [9, 9], [0, -9], [0, 0]], 0), VIEWPORT)
    assert [mark.text for mark in marks if isinstance(mark, Label)] == ["2 ▸", "▾ 1"]


def test_a_log_scale_keeps_zero_and_survives_huge_losses():
    rows = np.array([[step, loss, loss, 0, np.nan] for step, loss in enumerate([10, 0, 1e300])])
    chart = loss_chart("Loss", one_run(rows, parts=False), (), log=True)
    assert chart.marks[-1].xy[:, 1].tolist() == [1, 0, 100]
    assert np.isfinite(chart.view).all()


def test_zooming_stops_before_floats_run_out():
    for factor in (0.5, 2):
        view = View()
        for _ in range(2000):
            view = zoomed(view, (3, 3), factor)
        assert len(set(np.linspace(view.left, view.right, 1000))) == 1000


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (number_text(-0.00001234), "−1.234e−5"),
        (number_text(25792.2), "25,792"),
        (number_text(float("inf")), "∞"),
        (percent_text(0.0001), "<0.1%"),
        (percent_text(0.125), "12.5%"),
        (percent_text(0), "0%"),
    ],
)
def test_numbers_in_words(text, expected):
    assert text == expected


def test_one_loss_is_a_dot_and_an_infinite_loss_does_not_set_the_axis():
    def chart(*values):
        series = Series("loss", np.arange(len(values)), np.array(values), "accent")
        return loss_chart("Loss", [series], (), log=False)

    assert [mark.xy.tolist() for mark in chart(2.0).marks if isinstance(mark, Dots)] == [[[0, 2]]]
    assert chart(3.0, np.inf, 1.0).view.top < 4


def test_a_few_labelled_points_are_drawn_larger():
    def size_of_labelled(count):
        labels = np.where(np.arange(50) < count, 0, -1)
        return class_dots(np.zeros((50, 2)), labels, np.zeros(50, bool), 10)[-1].size

    assert size_of_labelled(2) > size_of_labelled(25) == 10


def test_label_propagation_draws_each_edge_of_its_graph_once():
    scene = drawn([[0, 0], [1, 0], [3, 0], [3, 5]], [0, -1, -1, 1])
    picture, _, _ = painted(scene, "label-propagation", ["graph"], k=1, standardize=True)
    (graph,) = (mark for mark in picture.marks if getattr(mark, "name", "") == "edge between neighbours")
    assert places(graph.xy).round(9).tolist() == [[0, 0], [1, 0], [1, 0], [3, 0], [3, 0], [3, 5]]
