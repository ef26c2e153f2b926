import copy
import json
import random
from contextlib import suppress
from dataclasses import fields, replace
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.catalogue import CATALOGUE, create
from algorithms.core.tabular import TASKS
from playground.files import documents
from playground.files.scene_file import read_scene, scene_bytes, scene_from_json, scene_to_json
from playground.limits import MAX_POINTS, UserError
from playground.render.view import View
from playground.scene.scene import ModelEntry, Pin
from playground.workbenches.points import sources, training
from playground.workbenches.points.points import Points
from playground.workbenches.points.samples import SAMPLES
from playground.workbenches.points.scene import PointsScene, Recipe

FORMAT_1 = Path(__file__).parent / "fixtures" / "format-1.playground"
TEXT = st.text('a "\\\n\0{,é₁\u2028\ufeff😀', max_size=6)
KNN = {"models": [{"model": "knn"}]}


def recipe_of(sample, *numbers):
    return Recipe(sample, *numbers, SAMPLES[sample].recipe.formula if sample else "")


@st.composite
def scenes(draw):
    numbers = st.floats(-1e100, 1e100)
    task = draw(st.sampled_from(TASKS))
    keys = st.sampled_from([key for key, learner in CATALOGUE.items() if learner.task == task])
    learners = st.builds(create, keys, seed=st.integers(0, 2**63), standardize=st.booleans())
    entries = st.builds(ModelEntry, learners, st.none() | st.lists(numbers, max_size=4).map(tuple))
    names = draw(st.lists(TEXT, min_size=2, max_size=20, unique=True))
    row = st.tuples(st.tuples(numbers, numbers), st.integers(-1, len(names) - 1), *[st.booleans()] * 3)
    columns = list(zip(*draw(st.lists(row, max_size=8)), strict=True)) or [[]]
    place = numbers | st.just(np.nan)
    lines = st.lists(st.tuples(place, place), max_size=4).map(lambda rows: np.reshape(rows, (-1, 2)))
    points = Points.of(*columns)
    samples, shares = st.sampled_from(["", *SAMPLES]), st.floats(0, 1)
    return PointsScene(
        tuple(draw(st.lists(entries, min_size=1, max_size=6))),
        points,
        tuple(names),
        draw(st.tuples(TEXT, TEXT)),
        draw(
            st.builds(recipe_of, samples, st.integers(0, MAX_POINTS), shares, shares, st.integers(0, 2**63))
        ),
        view=View.around(points.xy),
        equal_scales=draw(st.booleans()),
        pins=tuple(draw(st.lists(st.builds(Pin, TEXT, lines, lines), max_size=2))),
    )


@given(scenes())
def test_a_scene_comes_back_exactly(scene):
    reopened = scene_from_json(json.loads(scene_bytes(scene)))
    assert reopened == scene
    assert scene_bytes(reopened) == scene_bytes(scene)


def test_every_field_and_every_setting_is_written():
    written = scene_to_json(PointsScene.empty())
    only_if_set = {"table", "attempt", "snapshots", "positive", "groups"}
    assert written.keys() | written["data"].keys() | only_if_set == {
        "format",
        "workbench",
        "data",
        "task",
    } | {field.name for field in fields(PointsScene)}
    assert written["models"][0]["settings"].keys() == create("mlp").describe().keys()


def test_format_1_can_be_read_for_good():
    scene = read_scene(FORMAT_1)
    assert scene.class_names == ("Äpfel", "=Birnen")
    assert scene.points == Points.of(
        [[0.1, 1], [-2, 0.5], [3, 1e-7], [4, -4]],
        [0, 1, -1, 1],
        [0, 0, 0, 1],
        [1, 0, 1, 0],
        [0, 1, 0, 0],
    )
    assert [entry.learner.key for entry in scene.models] == ["perceptron", "mlp"]
    assert scene.models[0].start == (1, -1, 0.5)
    assert scene.models[1].learner.hidden == (4, 3)
    assert scene.view == View(-5, 5, -6, 6)
    assert np.isnan(scene.pins[0].boundary[1]).all()


@pytest.mark.parametrize(
    ("sample", "model"),
    [("moons", "mlp"), ("iris", "svm"), ("round", "gmm"), ("empty", "bayesian-regression")],
)
def test_a_reopened_scene_gives_the_same_steps(tmp_path, sample, model):
    def run(scene):
        steps = islice(training.train(scene, scene.models[0]), 15)
        return [(step.loss, documents.plain(step.model.parameters())) for step in steps]

    scene = replace(sources.sample_scene(sample), models=(ModelEntry(create(model, seed=3)),))
    (tmp_path / "saved").write_bytes(scene_bytes(scene))
    assert run(read_scene(tmp_path / "saved")) == run(scene)


def test_the_largest_scene_comes_back(tmp_path):
    scene = sources.load_sample(PointsScene.empty(), Recipe("moons", MAX_POINTS))
    (tmp_path / "large").write_bytes(scene_bytes(scene))
    assert read_scene(tmp_path / "large") == scene


@pytest.mark.parametrize("key", ["moons", "iris", "empty"])
def test_a_recipe_alone_is_that_sample(key):
    written = {"models": [{"model": "mlp"}], "recipe": {"sample": key}}
    assert scene_from_json(written) == sources.sample_scene(key)


def test_what_is_written_by_hand_wins_over_the_sample():
    model = {"model": "logistic", "settings": {"standardize": False}, "start": [1, 2, 3]}
    scene = scene_from_json({"models": [model], "recipe": {"sample": "iris"}, "axis_names": ["a", "b"]})
    assert scene.models == (ModelEntry(create("logistic"), (1, 2, 3)),)
    assert scene.axis_names == ("a", "b")


def test_bare_points_get_names_and_a_view():
    scene = scene_from_json(KNN | {"points": {"x": [0, 100], "y": [1, 2], "label": [0, 2]}})
    assert scene.class_names == ("A", "B", "C")
    assert scene.view.holds(scene.points.xy).all()
    assert scene_from_json(KNN | {"points": {"x": [0], "y": [1]}}).points == Points.of([[0, 1]])


def test_a_view_without_area_does_not_cost_the_scene():
    assert scene_from_json(KNN | {"view": {"left": 1, "right": 1, "bottom": 0, "top": 1}}).view == View()


def test_a_byte_order_mark_and_windows_line_ends_are_fine(tmp_path):
    (tmp_path / "edited").write_bytes(b"\xef\xbb\xbf" + FORMAT_1.read_bytes().replace(b"\n", b"\r\n"))
    assert read_scene(tmp_path / "edited") == read_scene(FORMAT_1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\xff\xfe{", "UTF-8"),
        (b"[1]", "format"),
        (b'{"format": true}', "format"),
        (b'{"format": 99, "anything": 1}', "format 99"),
        (b'{"format": 1, "a": NaN}', "NaN"),
        pytest.param(b"[" * 100_000, "nested", id="deep"),
        ({"models": []}, "models"),
        ({"models": [{"model": "knnn"}]}, "Did you mean 'knn'"),
        ({"models": [{"model": "knn", "settings": {"k": 0}}]}, "k cannot be 0"),
        ({"models": [{"model": "knn"}, {"model": "kmeans"}]}, "one task"),
        ({"task": "regression"}, "one task"),
        ({"po\nints": 1}, "no such field"),
        ({"class_names": ["a", "a"]}, "same name"),
        ({"class_names": ["\ud800"]}, "class_names"),
        ({"recipe": {"sample": "moon"}}, "moons"),
        ({"recipe": {"sample": "moons", "size": 10**9}}, "at most 200,000"),
        ({"points": {"x": [1, 2], "y": [1]}}, "y has 1"),
        ({"points": {"x": [1, "2"], "y": [1, 2]}}, r"points.x\[1\]"),
        ({"points": {"x": [1e200], "y": [1]}}, "limit"),
        ({"points": {"x": [1], "y": [1], "label": [20]}}, "label"),
        ({"points": {"x": [0] * (MAX_POINTS + 1), "y": []}}, "200,000"),
    ],
)
def test_a_refusal_is_one_line_with_the_cause(tmp_path, content, cause):
    path = tmp_path / "bad"
    path.write_bytes(
        content if isinstance(content, bytes) else json.dumps({"format": 1} | KNN | content).encode()
    )
    with pytest.raises(UserError, match=cause) as raised:
        read_scene(path)
    assert str(raised.value).isprintable()


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_VALUES"])
def test_an_oversized_file_is_refused(monkeypatch, limit):
    monkeypatch.setattr(documents, limit, 10)
    with pytest.raises(UserError, match="limit"):
        read_scene(FORMAT_1)


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    for path in (tmp_path / "missing", tmp_path):
        with pytest.raises(UserError, match="Cannot open"):
            read_scene(path)


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


def test_every_mangled_value_loads_or_is_refused():
    junk = [None, True, -1, 0, 25, 10**400, 1e308, float("inf"), "", "x\n", "\ud800", [], {}, {"a": 1}]
    junk += [[None], [[1], [2, 3]], [[[1, 2]], [[3], [4]]], [{}], ["\ud800"], [10**400]]
    rng = random.Random(0)
    originals = [json.loads(FORMAT_1.read_bytes())] * len(CATALOGUE)
    originals += [scene_to_json(PointsScene((ModelEntry(create(key)),))) for key in CATALOGUE]
    for _ in range(2_500):
        value = copy.deepcopy(rng.choice(originals))
        holder, key = rng.choice(list(slots(value)))
        if rng.random() < 0.15:
            del holder[key]
        else:
            holder[key] = rng.choice(junk)
        try:
            scene = scene_from_json(value)
        except UserError as error:
            assert str(error).isprintable()
        else:
            saved = scene_bytes(scene)
            assert scene_bytes(scene_from_json(json.loads(saved))) == saved


def test_every_mangled_file_loads_or_is_refused(tmp_path):
    rng, original = random.Random(0), FORMAT_1.read_bytes()
    for _ in range(400):
        at = rng.randrange(len(original))
        rest = original[at + rng.choice([0, 1, 9, len(original)]) :]
        (tmp_path / "mangled").write_bytes(original[:at] + rng.randbytes(rng.randrange(2)) + rest)
        with suppress(UserError):
            read_scene(tmp_path / "mangled")
