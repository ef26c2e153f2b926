"""Answers given by hand: their numbers, their file, and their marks as homework."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import hinge_loss
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from algorithms import create
from playground.cli import main
from playground.files.scene_file import scene_from_json, scene_to_json
from playground.lessons.challenges import is_solved
from playground.lessons.copies import lacks_answers, students_copy
from playground.lessons.handout import handout_blocks
from playground.lessons.judging import student_checks
from playground.lessons.lesson import Challenge, Condition, Lesson, Page, PageContent
from playground.lessons.rules import opening_scene
from playground.limits import UserError
from playground.render.viewport import Viewport
from playground.workbench import model_edits
from playground.workbench.inspectors import Inspection
from playground.workbenches.points import sources
from playground.workbenches.points.by_hand import grips
from playground.workbenches.points.by_hand.answer import answer_in, kinds_for
from playground.workbenches.points.by_hand.attempt import Attempt
from playground.workbenches.points.by_hand.charts import LineSurface
from playground.workbenches.points.by_hand.edits import let_it_try
from playground.workbenches.points.by_hand.inspector import inspect_by_hand
from playground.workbenches.points.by_hand.marks import hand_marks
from playground.workbenches.points.points import Points
from playground.workbenches.points.tables import table_edits
from playground.workbenches.points.training import train
from tests.lessons.playing import LESSONS, play
from tests.lessons.solutions import SOLUTIONS


def answered(sample, key, kind, *parts, **settings):
    scene = model_edits.with_models(sources.sample_scene(sample), [create(key, **settings)])
    return answer_in(replace(scene, attempt=Attempt(kind, parts)))


def test_a_lines_mistakes_margin_and_loss():
    answer = answered("moons", "logistic", "line", (3, 1), (-1, 1))  # so B lies below x₂ = 1
    X, y = answer.scene.problem(answer.scene.training_rows)
    scores, signs = 1 - X[:, 1], 2 * np.asarray(y) - 1
    assert len(answer.mistakes) == (scores * signs <= 0).sum()
    assert answer.margin(answer.model) == approx((scores * signs).min())
    assert answer.loss(answer.model) == approx(hinge_loss(signs, scores))


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(
    ("sample", "key", "settings"),
    [
        ("moons", "perceptron", {}),
        ("moons", "svm-gd", {"features": "poly"}),
        ("line", "linear-regression", {"optimizer": "gd"}),
    ],
)
def test_the_model_starts_on_the_users_line(sample, key, settings, standardize):
    answer = answered(sample, key, "line", (3, 1), (-1, 0.2), standardize=standardize, **settings)
    scene = let_it_try(answer.scene)
    assert answer.difference(next(train(scene, scene.models[0])).model) == approx(0)
    surface = LineSurface(answer.data)
    ends = surface.ends_at(surface.place_of(answer.thetas[-1]))
    assert answer_in(replace(scene, attempt=grips.with_ends(scene.attempt, ends))).thetas == approx(
        answer.thetas
    )


def test_taking_the_mistakes_in_order_is_the_perceptron():
    page = play("perceptron", 3)
    own, row = page, 0
    while len(wrong := answer_in(own.scene).mistakes):
        row = next((at for at in wrong if at >= row), wrong[0]) + 1
        sign = 2 * int(page.points.labels[row - 1]) - 1
        own = own.by_hand(*own.scene.attempt.parts, (*page.points.xy[row - 1], sign))
    assert answer_in(own.scene).thetas[-1] == approx(page.line) and own.measure("hand_moves") == page.updates


@pytest.mark.parametrize(
    ("sample", "key", "oracle"),
    [("moons", "tree", DecisionTreeClassifier), ("sine", "tree-regression", DecisionTreeRegressor)],
)
def test_a_splits_gain_agrees_with_scikit_learn(sample, key, oracle):
    scene = sources.sample_scene(sample)
    X, y = scene.problem(scene.training_rows)
    stump = oracle(max_depth=1).fit(X, np.asarray(y))
    tree = stump.tree_
    answer = answered(sample, key, "splits", (tree.threshold[0], tree.threshold[0], tree.feature[0]))
    assert answer.gains == approx([tree.impurity[0] - tree.impurity[1:] @ tree.n_node_samples[1:] / len(X)])
    assert answer.model.predict(X) == approx(stump.predict(X))


def test_a_sketch_is_scored_on_test_points_and_against_the_model():
    angles = np.linspace(0, 2 * np.pi, 30)[[*range(29), 0]]
    loop = answered("circles", "knn", "sketch", tuple(2.6 * np.c_[np.cos(angles), np.sin(angles)].ravel()))
    *_, step = train(loop.scene, loop.scene.models[0])
    assert loop.error(loop.model, test=True) == 0 and loop.difference(step.model) < 0.02
    curve = answered("line", "linear-regression", "sketch", (-9, -9, 9, 9))
    x, y = curve.scene.points.xy[curve.scene.points.test].T
    assert curve.error(curve.model, test=True) == approx(np.mean((x - y) ** 2))


@pytest.mark.parametrize("key", ["perceptron", "tree", "linear-regression", "kmeans"])
@pytest.mark.parametrize(
    "xy", [[(1, 1)] * 4, [(0, 1), (0, 2), (0, 2), (0, 3)], [(0, 0), (1, 2), (-2, 1), (3, 0)]]
)
def test_any_gestures_on_awkward_points_leave_an_answer_that_is_drawn_and_saved(key, xy):
    rng, viewport = np.random.default_rng(0), Viewport()
    blank = model_edits.with_models(sources.sample_scene("empty"), [create(key)])
    blank = replace(blank, points=Points.of(xy, [0, 1, 0, 1]))
    for kind in kinds_for(blank):
        scene = replace(blank, attempt=Attempt(kind))
        for start, end in rng.integers(-1, 3, (6, 2, 2)).astype(float):
            try:
                attempt = grips.take_hold(answer_in(scene), viewport, start, end[0] > 0).at(end)
            except UserError:  # no mistake lies there
                continue
            scene = replace(scene, attempt=attempt)
            assert hand_marks(answer_in(scene), viewport)
        assert scene_from_json(json.loads(json.dumps(scene_to_json(scene)))).attempt == scene.attempt
        if kind == "centres":  # k-means refuses more centres than there are places
            scene = replace(scene, attempt=scene.attempt._replace(parts=scene.attempt.parts[: len({*xy})]))
        scene = let_it_try(scene)
        step = next(train(scene, scene.models[0]))
        assert inspect_by_hand(Inspection(scene, scene.models[0].learner, step)).facts


@pytest.mark.parametrize(
    ("by_hand", "words"),
    [
        ({"kind": "line", "parts": [[0, 0]]}, "two places"),
        ({"kind": "perceptron", "parts": [[0, 0, 5]]}, "then -1 or 1"),
        ({"kind": "sketch", "parts": [[0, 0, 1]]}, "pairs of x and y"),
        ({"kind": "splits", "parts": [[0, 0, 0]] * 51}, "limit"),
    ],
)
def test_a_damaged_answer_is_refused_with_its_cause(by_hand, words):
    document = scene_to_json(play("trees", 1).scene)
    document["data"]["by_hand"] = by_hand
    with pytest.raises(UserError, match=words):
        scene_from_json(document)


def test_an_answer_does_not_outlast_its_axes():
    scene = SOLUTIONS["trees", 1](play("trees", 1)).scene
    assert table_edits.show_columns(scene, 2, 3).attempt == Attempt("splits")


def test_a_prediction_by_hand_has_no_answer_to_withhold():
    assert not lacks_answers(students_copy(Lesson("Own", LESSONS["perceptron"].pages[:1])))
    heading, answer = handout_blocks(play("perceptron", 1).page, with_answers=True)[-1]
    assert heading == "Answer" and answer.startswith("These classes can be separated")


def test_homework_is_marked_by_replaying_the_updates(tmp_path):
    page = play("perceptron", 3)
    solved = SOLUTIONS["perceptron", 3](page)
    scenes = {
        "honest": solved.scene,
        "revealed": solved.letting_it_try().scene,
        "unfinished": page.by_hand((-2, 1, -1)).scene,
        "no such point": page.by_hand((-2, 1, -1), (0, -4.01, -1)).scene,
        "a line": replace(page.scene, attempt=Attempt("line", ((-3, 2.6), (3, 0)))),
    }
    for name, scene in scenes.items():
        pages = [None, None, {"scene": scene_to_json(scene)}]
        document = {"format": 1, "lesson": "The perceptron", "name": name, "pages": pages}
        (tmp_path / f"{name}.handin").write_text(json.dumps(document), encoding="utf-8")
    assert main(["mark", "perceptron", str(tmp_path), "--csv", str(tmp_path / "marks.csv")]) == 0
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["name"]: row for row in csv.DictReader(file)}
    assert {name for name, row in rows.items() if row["score"] == "1"} == {"honest", "revealed"}
    assert "update on a mistake" in rows["no such point"]["remark"]
    assert "kind of answer" in rows["a line"]["remark"]


def test_a_sealed_sketch_is_validated_on_half_of_the_held_out_points():
    condition = Condition(measure="test_hand_error", at_most=0.05)
    challenge = Challenge(conditions=[condition], sealed=True, validation="held-out")
    page = Page(PageContent(challenge=challenge), answered("blobs", "knn", "sketch").scene)
    scene = replace(opening_scene(page), attempt=Attempt("sketch", ((-3, 3, 3, -3),)))
    before, after = (student_checks(page, scene, 0, True, committed) for committed in (False, True))
    assert before[0].sentence == "Your validation error: 0%" and not is_solved(before) and is_solved(after)


def test_nothing_says_that_the_model_is_hidden_once_it_is_shown():
    scene = play("learning-to-learn", 1).scene
    assert "hidden" in hand_marks(answer_in(scene), Viewport())[0].text
    assert not hand_marks(answer_in(let_it_try(scene)), Viewport())
