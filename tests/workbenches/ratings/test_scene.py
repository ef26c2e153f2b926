import csv
import io
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import algorithms
from algorithms.core.learner import last
from playground.cli import main
from playground.files.scene_file import read_scene, scene_bytes, scene_from_json
from playground.limits import UserError
from playground.render.boxes import LETTER_WIDTH
from playground.render.marks import Cells, Label
from playground.render.viewport import Viewport
from playground.workbench import model_edits
from playground.workbench.inspectors import Inspection
from playground.workbenches.ratings import edits
from playground.workbenches.ratings.files import exports
from playground.workbenches.ratings.inspectors import blocks
from playground.workbenches.ratings.inspectors import factors as plane
from playground.workbenches.ratings.inspectors.recommendations import recommendations
from playground.workbenches.ratings.inspectors.step import explain
from playground.workbenches.ratings.pictures.cells import PLANTED, taste_groups
from playground.workbenches.ratings.pictures.grid import Grid, with_chosen_in_view
from playground.workbenches.ratings.workbench import WORKBENCH
from tests.workbenches.ratings.test_reading import cells

CLUB, FRIENDS = WORKBENCH.sample_scene("film-club"), WORKBENCH.sample_scene("five-friends")
FIXTURE = Path(__file__).with_name("format-2.playground")


def trained(scene):
    return last(WORKBENCH.train(scene, scene.models[0]))


def test_random_edits_agree_with_a_dictionary_and_survive_the_file():
    rng, scene = (
        np.random.default_rng(0),
        replace(FRIENDS, order=blocks.order_by_taste(FRIENDS.matrix.for_training(), None)),
    )
    expected = {part: cells(scene.matrix, part) for part in ("train", "test")}
    for turn in range(300):
        users, items = scene.matrix.users, scene.matrix.items
        side, action = rng.choice(["user", "item"]).item(), rng.choice(5, p=[0.5, 0.1, 0.2, 0.1, 0.1])
        user, item = rng.integers(max(len(users), 1)), rng.integers(max(len(items), 1))
        if action == 3 or not (users and items):
            scene = edits.add(scene, side, f"new {turn}")
            continue
        cell = users[user], items[item]
        part, other = ("test", "train") if cell in expected["test"] else ("train", "test")
        if action == 0:
            scene, expected[part][cell] = edits.rate(scene, user, item, turn / 2), turn / 2
        elif action == 1:
            scene = edits.clear(scene, user, item)
            expected[part].pop(cell, None)
        elif action == 2 and cell in expected[part]:
            scene = edits.hold_out(scene, user, item, part == "train")
            expected[other][cell] = expected[part].pop(cell)
        elif action == 4:
            at = side == "item"
            scene = edits.remove(scene, side, (user, item)[at])
            expected = {
                k: {pair: v for pair, v in d.items() if pair[at] != cell[at]} for k, d in expected.items()
            }
        assert {part: cells(scene.matrix, part) for part in expected} == expected
        assert scene_from_json(json.loads(scene_bytes(scene))).matrix == scene.matrix


def test_a_stored_scene_opens_whole():
    scene = read_scene(FIXTURE)
    assert cells(scene.matrix, "test") == {("Heron", "Turbo Heist"): 1, ("Badger", "Two Umbrellas"): 1}
    assert cells(scene.matrix)["You", "Ninth Fuse"] == 4.5 and scene.matrix.ids == ("1", "2", "3", "4")
    assert WORKBENCH.stored.of(scene).as_json() == json.loads(FIXTURE.read_bytes())["data"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"users": ["a", "a"]}, "same name"),
        ({"test": {"user": [99], "item": [0], "rating": [1]}}, "not in the lists"),
        ({"test": {"user": [0], "item": [0], "rating": []}}, "equally long"),
        ({"features": {"x": [1]}}, "one value for each item"),
        ({"order": {"users": [0], "items": [0]}}, "each user and each item once"),
        ({"planted": {"mean": 3, "users": [], "items": []}}, "a row for each"),
        ({"users": None}, "recipe alone"),
    ],
)
def test_a_damaged_scene_is_refused(change, message):
    stored = json.loads(FIXTURE.read_bytes())
    with pytest.raises(UserError, match=message):
        scene_from_json(stored | {"data": stored["data"] | change})


def test_names_must_be_distinct_and_numbers_bounded():
    for edit in (
        lambda: edits.rename(CLUB, "user", 0, " Heron "),
        lambda: edits.add(CLUB, "item", "\n"),
        lambda: edits.add_feature(CLUB, "action"),
        lambda: edits.rate(CLUB, 0, 0, 1e10),
        lambda: WORKBENCH.sample_scene("film-site", size=10**7),
    ):
        with pytest.raises(UserError):
            edit()


@pytest.mark.parametrize("key", WORKBENCH.learners)
def test_a_newcomer_who_rates_five_films_is_recommended_their_kind(key):
    scene, film = edits.add(CLUB, "user", "Me"), CLUB.matrix.items.index
    for title, stars in [
        ("Turbo Heist", 5),
        ("Iron Monsoon", 5),
        ("Two Umbrellas", 1),
        ("June, Again", 1),
        ("Llama Lawyer", 3),
    ]:
        scene = edits.rate(scene, 24, film(title), stars)
    scene = model_edits.with_models(scene, [WORKBENCH.new_learner(scene, key)])
    inspection = Inspection(scene, scene.models[0].learner, trained(scene))
    action, romance = inspection.step.model.predict([("Me", "Ninth Fuse"), ("Me", "Letters by Tram")])
    assert action > romance + 1 or key == "rating-offsets"
    found = recommendations(inspection)
    assert "Me, from 5 ratings" in found.charts[0].title
    best = inspection.step.model.recommend("Me", 5)
    assert [(row[1], row[3]) for row in found.charts[0].numbers] == [(i, pytest.approx(r)) for i, r in best]
    assert len(blocks.sorted_matrix(inspection).charts) == 2


def test_sorting_by_taste_keeps_each_planted_circle_together():
    for model in (trained(CLUB).model, None):
        order = blocks.order_by_taste(CLUB.matrix.for_training(), model)
        assert np.count_nonzero(np.diff(taste_groups(CLUB.truth, "user", order.users))) == 3


def test_the_planted_factors_are_turned_onto_the_learned_ones():
    (chart,) = plane.factor_plane(
        Inspection(CLUB, CLUB.models[0].learner, trained(CLUB), options=plane.Axes(), switches={PLANTED})
    ).charts
    ties = [mark.xy.reshape(-1, 3, 2) for mark in chart.marks if getattr(mark, "opacity", 1) == 0.5]
    assert len(ties) == 2 and all(np.hypot(*(tie[:, 0] - tie[:, 1]).T).mean() < 0.4 for tie in ties)


def test_this_step_shows_a_regression_that_can_be_checked():
    _, step, *_ = WORKBENCH.train(FRIENDS, FRIENDS.models[0])
    facts = {
        fact.name: fact.rows
        for fact in explain(Inspection(FRIENDS, FRIENDS.models[0].learner, step, 1)).facts
    }
    X, y, w = (
        np.char.replace(facts[name], "−", "-").astype(float) for name in ("X", "y = r − μ", "b(user), u")
    )
    assert y.ravel().tolist() == [2, -2, 2, -2] and np.linalg.solve(
        X.T @ X + np.eye(2), X.T @ y
    ) == pytest.approx(w, abs=0.01)


def test_only_a_part_of_a_large_matrix_is_drawn_and_any_cell_can_be_reached():
    viewport, scene = Viewport(), WORKBENCH.sample_scene("film-site", size=5_000)
    scene = with_chosen_in_view(edits.choose(scene, 200, 300), viewport)
    grid = Grid.of(scene, viewport)
    (drawn,) = (
        mark for mark in WORKBENCH.drawing.data_marks(scene, viewport, frozenset()) if isinstance(mark, Cells)
    )
    left, right, bottom, top = grid.cell(200, 300)
    assert drawn.rgba[..., 0].size < 600 and grid.target(np.array([left + right, bottom + top]) / 2)[:2] == (
        200,
        300,
    )


def test_exports_keep_names_as_text_and_read_back(tmp_path, monkeypatch):
    scene = edits.rename(edits.rename(FRIENDS, "user", 2, "=1+1"), "item", 0, "007")
    step = trained(scene)
    every, best = (
        list(csv.DictReader(io.StringIO(make(scene, None, step))))
        for make in (exports.predictions_csv, exports.recommendations_csv)
    )
    assert len(every) == 20 and (every[8]["user"], every[8]["item"], every[8]["rating"]) == (
        "'=1+1",
        "'007",
        "4.0",
    )
    assert [(row["user"], row["item"]) for row in best if "1+1" in row["user"]] == [("'=1+1", "June, Again")]
    assert float(every[11]["prediction"]) == step.model.predict([("=1+1", "June, Again")])[0]
    (path := tmp_path / "ratings.csv").write_text(
        exports.ratings_csv(scene, None, None), newline="", encoding="utf-8"
    )
    back = WORKBENCH.importer.read_file(path, None, {}, lambda _: None).scene.matrix
    assert (cells(back), cells(back, "test")) == (cells(scene.matrix), cells(scene.matrix, "test"))
    monkeypatch.setattr(exports, "MOST_PAIRS", 19)
    with pytest.raises(UserError, match="20 pairs"):
        exports.predictions_csv(scene, None, step)


def test_fit_reads_ratings_a_test_and_features(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("u1.base").write_text("1\t1\t2\t88\n1\t1\t5\t88\n1\t2\t1\t88\n2\t2\t4\t88\n", encoding="utf-8")
    Path("u1.test").write_text("1\t3\t5\t88\n9\t1\t3\t88\n", encoding="utf-8")
    Path("movies.dat").write_text("1::Tin Tale::Comedy\n2::Sob::Drama\n3::Pie::Comedy\n", encoding="utf-8")
    command = "fit u1.base --model content-based --json"
    assert main(f"{command} --test u1.test --features movies.dat".split()) == 0
    result = json.loads(capsys.readouterr().out)
    model = algorithms.create("content-based").fit(
        [(1, 1), (1, 2), (2, 2)], [5, 1, 4], {1: [1, 0], 2: [0, 1], 3: [1, 0]}
    )
    assert result["rows"] == 3 and "last rating counts" in result["notes"][1]
    assert result["measures"]["test_rmse"] == pytest.approx(
        np.sqrt(np.mean((model.predict([(1, 3), (9, 1)]) - [5, 3]) ** 2))
    )
    assert main(command.split()) == 2 and "--features" in capsys.readouterr().err


def test_a_sealed_challenge_hides_the_test_and_validates_on_the_rest():
    sealed = WORKBENCH.held_out.removed(CLUB)
    assert (
        not {"test", "planted", "recipe"} & set(WORKBENCH.stored.of(sealed).as_json())
        and sealed.matrix.train == CLUB.matrix.train
    )
    keys = np.concatenate([split.matrix.test.keys for split in WORKBENCH.held_out.validation_splits(sealed)])
    assert np.array_equal(np.sort(keys), CLUB.matrix.train.keys)
    assert WORKBENCH.homework.reseeded(CLUB, 1).matrix != CLUB.matrix


def test_adding_is_told_from_changing():
    added = edits.rate(edits.add(FRIENDS, "user", "Me"), 5, 0, 2)
    assert WORKBENCH.homework.keeps_data(FRIENDS, added, True) and not WORKBENCH.homework.keeps_data(
        FRIENDS, added, False
    )
    for changed in (
        edits.rate(added, 0, 0, 2),
        edits.hold_out(added, 1, 0, False),
        edits.remove(added, "item", 1),
    ):
        assert not WORKBENCH.homework.keeps_data(FRIENDS, changed, True)


def test_names_in_the_plane_stay_inside_it():
    inspection = Inspection(CLUB, CLUB.models[0].learner, trained(CLUB))
    (chart,) = plane.factor_plane(replace(inspection, options=plane.Axes())).charts
    letter, names = (
        LETTER_WIDTH * chart.view.width / 300,
        [each for each in chart.marks if isinstance(each, Label)],
    )
    ends = [name.x + (1 - 2 * name.anchor[0]) * letter * len(name.text) for name in names]
    assert len(names) > 5 and np.abs(ends).max() <= chart.view.right
