import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from algorithms.catalogue import create
from algorithms.core.arrays import mesh
from algorithms.trees import forest, painting
from tests.algorithms.examples import blobs, final, places, quick


def test_each_step_is_one_split_or_one_pruning_and_lowers_its_part_of_the_loss():
    steps = list(create("tree", prune=0.02).train(*blobs(100, 3)))
    leaves = np.diff([step.model.parameters()["leaves"] for step in steps])
    splits = int((leaves > 0).sum())
    assert (leaves[:splits] == 1).all() and len(leaves) > splits and (leaves[splits:] < 0).all()
    assert np.diff([step.loss for step in steps[splits:]]).max() < 1e-12
    told = [step.explain().facts["change in mean impurity"] for step in steps[1:]]
    assert_allclose(told, np.diff([step.loss_parts.data for step in steps]), atol=1e-12)


def test_a_split_that_gains_nothing_still_leads_on():
    X, y = [[1, 1], [-1, -1], [1, -1], [-1, 1]], [1, 1, 0, 0]
    assert_array_equal(create("tree").fit(X, y).predict(X), y)


def test_neighbouring_floats_are_told_apart():
    X = [[1.0], [np.nextafter(1, 2)], [np.nextafter(np.nextafter(1, 2), 2)]]
    assert_array_equal(create("tree").fit(X, [0, 1, 0]).predict(X), [0, 1, 0])


def test_the_parameters_can_be_followed_by_hand():
    X, y = blobs()
    model = create("tree", standardize=True, prune=0.01).fit(X * 10 + 50, y)
    nodes = model.parameters()["nodes"]
    for place in places() * 10 + 50:
        node = nodes[0]
        while "feature" in node:
            node = nodes[node["left" if place[node["feature"]] <= node["threshold"] else "right"]]
        assert node["value"] == model.scores([place])[0].tolist()


def test_splits_are_segments_in_the_users_units():
    lower, upper, depths = (
        create("tree", standardize=True).fit([[0, 0], [10, 0], [10, 6]], [0, 1, 2]).splits()
    )
    assert_allclose([lower, upper], [[[5, -np.inf], [5, 3]], [[5, np.inf], [np.inf, 3]]])
    assert depths.tolist() == [0, 1]


@pytest.mark.parametrize("key", ["tree", "forest", "tree-regression", "forest-regression"])
def test_painting_is_exact_on_the_thresholds_themselves(key, monkeypatch):
    monkeypatch.setattr(painting, "BOXES_AT_ONCE", 30)
    X, y = blobs(100, 3)
    model, axis = quick(key, prune=0.002).fit(X.round(), y), np.arange(-6, 6, 0.5)
    assert_allclose(
        model.grid(axis, axis).reshape(len(axis) ** 2, -1), model.scores(mesh(axis, axis)), atol=1e-12
    )


def test_a_tree_with_nothing_to_paint():
    model = create("forest", trees=20).fit([[0, 0], [1, 1]], [0, 1])
    assert any(not len(values) for _, _, values in model.boxes)  # it drew only the first class
    assert_allclose(model.grid([0, 1], [0, 1]).reshape(4, 2), model.scores(mesh([0, 1], [0, 1])))


def test_the_out_of_bag_error_is_not_the_training_error():
    X, y = blobs(noise=100)  # the labels are as good as random
    step = final("forest", X, y, trees=30)
    assert (step.model.predict(X) != y).mean() < 0.05 and step.loss > 0.3


def test_a_forest_stops_before_it_fills_the_memory(monkeypatch):
    monkeypatch.setattr(forest, "MAX_BYTES", 10_000)
    step = final("forest", *blobs())
    assert "memory" in step.outcome.reason and 1 < len(step.model.trees) < 50
