"""A world's files, edits and pictures, without a window."""

import csv
import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from algorithms import GridWorld, create
from algorithms.core.learner import last
from algorithms.reinforcement.journeys import best_exit_chance, likeliest_route, mean_moves
from playground.cli import main
from playground.figures.results import RunSummary, results_chart
from playground.files.scene_file import read_scene, scene_bytes, scene_from_json
from playground.limits import UserError
from playground.workbench.model_edits import change_settings
from playground.workbenches.worlds import edits
from playground.workbenches.worlds.measures import MOST_DRAWN, episode_curves
from playground.workbenches.worlds.pictures.sums import about_cell, update_sum
from playground.workbenches.worlds.workbench import WORKBENCH

FIXTURE = Path(__file__).with_name("fixtures") / "format-2.playground"


def ending(scene, index=0):
    return last(scene.train(scene.models[index]))


def worked_out(text):
    assert re.fullmatch(r"[\d.e+−×() -]+", text)
    return eval(text.replace("−", "-").replace("×", "*"))


def test_a_scene_of_format_2_opens_whole():
    scene = read_scene(FIXTURE)
    rules = ("entering", 0.1, -0.5, -2, -20, [0, 0, 1, 0], [((0, 1), (2, 3), 0.25)], [((1, 0), -3)])
    assert scene.world == GridWorld([". . . 2.5", ". # . -1", "S C . ."], *rules)
    assert scene.drawn == (1, -1, 2, -1, 0, -1, -1, -1, 0, -1, -1, 3)
    assert (scene.steered, scene.waits, scene.models[1].learner.horizon) == ((0, 0, 1), True, 6)
    saved = json.loads(scene_bytes(scene))
    assert saved["data"] == json.loads(FIXTURE.read_bytes())["data"]
    assert scene_from_json(saved).models == scene.models


def test_a_saved_scene_trains_the_same_agent():
    scene = edits.hand_over(read_scene(FIXTURE))
    first, again = ending(scene).model, ending(scene_from_json(json.loads(scene_bytes(scene)))).model
    assert first.q.any() and (first.q == again.q).all()


@pytest.mark.parametrize(
    ("data", "place"),
    [
        ({"rows": ["S . 1", ". ."]}, "Row 2"),
        ({"rows": ["S x 1"]}, "row 1, column 2"),
        ({"rows": ["S # 1"], "jumps": [{"from": [0, 0], "to": [0, 1]}]}, r"a wall, at \[0, 1]"),
        ({"rows": ["S . 1"], "policy": ["> ? ."]}, "row 1, column 2"),
        ({"rows": ["S . 1"], "policy": ["> >"]}, "1 rows? of 3 cells"),
        ({"rows": ["S . 1"], "steered": "up"}, "steered"),
    ],
)
def test_a_bad_scene_is_refused_with_its_place(data, place):
    with pytest.raises(UserError, match=place):
        scene_from_json({"format": 2, "workbench": "worlds", "models": [{"model": "sarsa"}], "data": data})


def test_the_manuals_scene_gives_the_published_values(tmp_path, capsys):
    manual = (Path(__file__).parents[3] / "docs" / "worlds.md").read_text(encoding="utf-8")
    (path := tmp_path / "world.playground").write_text(
        manual.rpartition("```json")[2].partition("```")[0], encoding="utf-8"
    )
    assert main(["fit", str(path), "--json"]) == 0
    values = json.loads(capsys.readouterr().out)["parameters"]["values"]
    assert values[1][1] is None and values[2] == approx([0.705, 0.655, 0.611, 0.388], abs=5e-4)


@pytest.mark.parametrize(
    ("key", "value"),
    [("cliff", -13), ("windy", -15), ("maze", 0.95**13), ("frozen-lake", 0.542), ("bridge", -17.28)],
)
def test_a_sample_has_its_known_optimum(key, value):
    assert ending(WORKBENCH.sample_scene(key, create("policy-iteration"))).model.start_value == approx(
        value, abs=5e-4
    )


def test_the_exports_hold_the_models_tables():
    scene = WORKBENCH.sample_scene("four-by-three")
    step = ending(scene)
    texts = {each.name: each.make(scene, scene.models[0], step) for each in WORKBENCH.exports}
    values, q, policy = (list(csv.DictReader(texts[name].splitlines())) for name in ("values", "q", "policy"))
    assert len(values) == 11 and (values[7]["row"], values[7]["column"]) == ("2", "0")
    assert float(values[7]["value"]) == float(q[7]["up"]) == approx(step.model.start_value)
    assert [line["best"] for line in policy[7:]] == ["up", "left", "left", "left"]


@pytest.mark.parametrize("key", ["value-iteration", "policy-evaluation", "policy-iteration", "q-learning"])
@pytest.mark.parametrize("payoff", ["leaving", "entering"])
def test_every_sum_that_is_shown_adds_up(key, payoff):
    world = replace(read_scene(FIXTURE).world, payoff=payoff)
    model = last(create(key, **{"episodes": 9} if key == "q-learning" else {}).train(world)).model
    for at in np.argwhere(np.isin(world.cells, (".", "S"))).tolist():
        lines = about_cell(world, tuple(at), model).splitlines()[1:]
        assert len(lines) == 4
        for a, line in enumerate(lines):
            terms, total = re.split(" = |;", line)[-2:]
            assert worked_out(terms) == approx(worked_out(total), abs=0.02)
            shown = re.split(" = |;", line)[1]
            assert worked_out(shown) == approx(model.q[world.state(*at), a], abs=0.02)


def test_the_update_that_is_shown_is_the_one_that_was_made():
    for step in list(create("sarsa", episodes=3).train(read_scene(FIXTURE).world))[1:]:
        model, (_, terms, total) = step.model, re.split(" ← | = ", update_sum(step.model))
        assert [worked_out(terms), worked_out(total)] == approx(
            [model.q[model.record.last[:2]]] * 2, abs=0.01
        )


def test_what_loses_its_cell_goes_with_it():
    scene = read_scene(FIXTURE)
    assert not edits.paint(scene, [(2, 3)], "#").world.jumps
    assert not edits.paint_exit(scene, [(1, 0)], 5).world.rewards
    assert edits.paint(scene, [(2, 0)], "#").world == scene.world  # the start stays
    small = edits.resize(scene, 2, 3)
    assert (small.world.wind, small.world.jumps, small.drawn) == ((0, 0, 1), (), (1, -1, 2, 0, -1, -1))


def test_a_journey_follows_the_plan_for_the_steps_that_are_left():
    world = GridWorld(["1 . S . . . . 10"])
    short, long = (create("value-iteration", horizon=horizon).fit(world) for horizon in (5, 6))
    assert [best_exit_chance(short), mean_moves(short)] == approx([0, 2])
    assert [best_exit_chance(long), mean_moves(long)] == approx([1, 5])
    assert mean_moves(create("value-iteration", horizon=3).fit(GridWorld(["S ."]))) == approx(3)


def test_the_route_ends_at_an_exit_a_repeat_or_a_cell_with_no_preference():
    mdp = create("value-iteration").fit(GridWorld(["S . . 1"], slip=0.8)).mdp
    right, left, any_way = np.eye(4)[1], np.eye(4)[3], np.full(4, 0.25)
    routes = [
        likeliest_route(mdp, np.array([right, each, right, any_way])) for each in (right, left, any_way)
    ]
    assert routes == [[0, 1, 2, 3], [0, 1, 0], [0, 1]]


def test_every_episode_reaches_the_curve_until_there_are_too_many_to_see():
    few, many = (create("q-learning", episodes=n).fit(GridWorld(["S 1"])) for n in (MOST_DRAWN, 2500))
    assert episode_curves(few)[2].values.tolist() == few.returns.tolist()
    thinned = episode_curves(many)[2].values
    assert len(thinned) <= MOST_DRAWN and np.ptp(thinned) == np.ptp(many.returns)


def test_the_greedy_policys_curve_ends_at_its_measure_and_has_gaps_where_it_loops():
    model = create("q-learning", discount=1, episodes=400).fit(WORKBENCH.samples["cliff"].world)
    curve = episode_curves(model)[1]
    assert (curve.xs[-1], curve.values[-1]) == (400, model.policy_value)
    assert np.isnan(curve.values).any() and not np.isinf(curve.values).any()


def test_a_samples_own_settings_go_with_it_and_the_users_stay():
    cliff = WORKBENCH.sample_scene("cliff")
    lake = WORKBENCH.load_sample(cliff, "frozen-lake")
    assert lake.models[0].learner == create("q-learning", discount=0.99)
    assert WORKBENCH.load_sample(lake, "cliff").models == cliff.models
    assert (
        WORKBENCH.load_sample(change_settings(cliff, 0, epsilon=0.3), "maze").models[0].learner.epsilon == 0.3
    )


def test_a_log_scale_does_not_hide_negative_returns():
    scene = WORKBENCH.sample_scene("cliff")
    curves = episode_curves(create("sarsa", episodes=3).fit(scene.world))
    runs = [RunSummary(np.zeros((0, 5)), (), None, curves)]
    plain, logged = (results_chart(scene, 0, runs, log, False)[0] for log in (False, True))
    assert logged.view == plain.view and logged.view.bottom < -10


def test_a_learner_that_misses_the_best_route_says_so():
    world = GridWorld(["1 S . . . . . 10"], "entering")
    content, curious = (
        last(create("q-learning", episodes=n, epsilon=e).train(world)) for n, e in ((50, 0), (300, 1))
    )
    assert "hardly seen" in content.note and not curious.note


def test_episodes_that_cannot_end_are_cut_once_rewards_hardly_count():
    world = WORKBENCH.samples["jumps"].world
    given = ({}, {"discount": 0.99}, {"max_moves": 150})
    assert [create("sarsa", episodes=1, **each).fit(world).record.moves for each in given] == [100, 687, 150]
