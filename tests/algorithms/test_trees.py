import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from algorithms.catalogue import create
from algorithms.core.arrays import mesh
from algorithms.core.skipping import result_of
from algorithms.trees import forest, growing, level, painting, samples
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
    assert any(
        not len(values) for _, _, values in (tree.share_boxes for tree in model.trees)
    )  # it drew only the first class
    assert_allclose(model.grid([0, 1], [0, 1]).reshape(4, 2), model.scores(mesh([0, 1], [0, 1])))


def test_the_out_of_bag_error_is_not_the_training_error():
    X, y = blobs(noise=100)  # the labels are as good as random
    step = final("forest", X, y, trees=30)
    assert (step.model.predict(X) != y).mean() < 0.05 and step.loss > 0.3


def test_a_forest_stops_before_it_fills_the_memory(monkeypatch):
    monkeypatch.setattr(forest, "MAX_BYTES", 10_000)
    step = final("forest", *blobs())
    assert "memory" in step.outcome.reason and 1 < len(step.model.trees) < 50


def nodes_of(model):
    """What decides the trees' outputs. A leaf's feature and threshold mean nothing."""
    found = []
    for nodes in (tree.nodes for tree in getattr(model, "trees", [model])):
        split = nodes.left >= 0
        parts = nodes.left, nodes.count, nodes.value, nodes.feature[split], nodes.threshold[split]
        found.append([part.tolist() for part in parts])
    return found


def table_for(key, decimals):
    rng = np.random.default_rng(3)
    X = rng.normal(size=(90, 4)).round(decimals)
    y = X[:, 0] + rng.normal(size=90)
    return X, y if "regression" in key else np.digitize(y, [-1, 0, 1])


@pytest.mark.parametrize("decimals", [0, 9])
@pytest.mark.parametrize(("key", "single"), [("forest", "tree"), ("forest-regression", "tree-regression")])
def test_a_forests_trees_are_exactly_those_of_their_bags(key, single, decimals):
    X, y = table_for(key, decimals)
    learner = create(key, trees=4)
    alone = forest.bagging(len(X), 4, lambda bag: create(single).fit(X[bag], y[bag]), learner.rng())
    assert nodes_of(learner.fit(X, y)) == [nodes_of(tree)[0] for tree, _ in alone]


@pytest.mark.parametrize("key", ["forest", "forest-regression"])
@pytest.mark.parametrize(("max_features", "min_leaf"), [(None, 1), (1, 1), (2, 3)])
def test_the_sizes_of_the_groups_and_chunks_do_not_change_a_forest(key, max_features, min_leaf, monkeypatch):
    X, y = table_for(key, 1)
    learner = create(key, trees=5, max_features=max_features, min_leaf=min_leaf)
    together = learner.fit(X, y)
    scores = together.scores(X)
    monkeypatch.setattr(forest, "VALUES_AT_ONCE", 1)
    monkeypatch.setattr(growing, "NUMBERS_AT_ONCE", 1)
    monkeypatch.setattr(level, "KEYS_AT_ONCE", 1)
    monkeypatch.setattr("algorithms.trees.model.WALKS_AT_ONCE", 1)
    for module in (level, samples):
        monkeypatch.setattr(module, "key_type", lambda bits: np.int64)  # as for a large table
    apart = learner.fit(X, y)
    assert nodes_of(apart) == nodes_of(together) and apart.out_of_bag_error == together.out_of_bag_error
    assert_array_equal(apart.scores(X), scores)


@pytest.mark.parametrize("key", ["forest", "forest-regression"])
@pytest.mark.parametrize("min_leaf", [1, 3])
def test_a_split_draws_only_features_that_can_make_it(key, min_leaf):
    X, y = table_for(key, 9)
    X[:, 1:] = 0
    drawing, plain = (create(key, trees=1, min_leaf=min_leaf, max_features=k).fit(X, y) for k in (1, None))
    assert_allclose(drawing.scores(X), plain.scores(X))


@pytest.mark.parametrize("key", ["tree", "tree-regression", "forest"])
def test_a_run_that_skips_explains_its_last_step_too(key):
    X, y = table_for(key, 9)
    for learner in (quick(key), quick(key, prune=0.02)):
        watched, skipped = list(learner.train(X, y))[-1], result_of(learner.train(X, y)).step
        assert repr(skipped.explain().facts) == repr(watched.explain().facts)
