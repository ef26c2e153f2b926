import numpy as np
import pandas as pd
import pytest

from algorithms import create
from playground.scripting.arrays import scene_from_arrays

X = pd.DataFrame({"a": [0.0, 1, 5, 6, 3], "b": [1.0, 0, 6, 5, 9]})
LABELS = [0, 0, 1, 1, None]
KINDS = ["float64", "float32", "Int64", "Float64", "category", "object"]


@pytest.mark.parametrize("wrap", [lambda y: y, pd.DataFrame, pd.Index], ids=["series", "frame", "index"])
@pytest.mark.parametrize("dtype", KINDS)
def test_a_gap_among_numeric_labels_is_an_unlabelled_point(dtype, wrap):
    y = wrap(pd.Series(LABELS, dtype=dtype, name="kind"))
    assert create("knn", k=1).fit(X, y).predict(X).tolist() == [0, 0, 1, 1, 1]
    scene, _ = scene_from_arrays(X, y, None, {})
    assert (scene.class_names, scene.points.labels.tolist()) == (("0", "1"), [0, 0, 1, 1, -1])


@pytest.mark.parametrize("dtype", ["float64", "Float64", "Int64"])
def test_a_frame_of_one_column_is_a_target(dtype):
    frame = pd.DataFrame(
        {"a": range(30), "b": range(30), "price": pd.Series([*range(29), None], dtype=dtype)}
    )
    scene, _ = scene_from_arrays(frame[["a", "b"]], frame[["price"]], None, {})
    assert (scene.task, scene.table.columns[-1].name, len(scene.points)) == ("regression", "price", 29)


def test_one_input_with_text_labels_is_a_classification():
    scene, _ = scene_from_arrays(X["a"], pd.Series(list("ppqqp")), None, {})
    assert (scene.task, scene.class_names) == ("classification", ("p", "q"))


def test_a_frame_without_names_gives_its_label_by_number():
    scene, _ = scene_from_arrays(pd.DataFrame(np.column_stack([X, [0, 0, 1, 1, 1]])), 2, None, {})
    assert (scene.axis_names, scene.class_names) == (("0", "1"), ("0", "1"))


def test_labels_named_like_an_input_get_a_name_of_their_own():
    scene, _ = scene_from_arrays(X.assign(c=1), X["a"] > 2, None, {})
    assert [column.name for column in scene.table.columns] == ["a", "b", "c", "a (predicted)"]


def test_refusals_name_the_cause():
    with pytest.raises(ValueError, match="one entry for each"):
        scene_from_arrays(X, X, None, {})
    with pytest.raises(ValueError, match="column 'town' of X does not hold numbers"):
        create("knn").fit(X.assign(town="u"), LABELS)
    with pytest.raises(ValueError, match="Remove those rows"):
        create("knn").fit(X.assign(c=pd.array(LABELS, "Int64")), LABELS)
