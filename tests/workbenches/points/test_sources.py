import numpy as np
import pytest

from playground.workbenches.points import edits, sources
from playground.workbenches.points.samples import SAMPLES


@pytest.mark.parametrize("key", SAMPLES)
def test_a_sample_is_repeatable_and_stock_until_it_is_edited(key):
    scene = sources.sample_scene(key)
    assert scene == sources.sample_scene(key)
    assert sources.is_untouched_sample(scene)
    assert not sources.is_untouched_sample(edits.add_points(scene, [[0, 0]], 0))


def test_removing_or_renaming_is_work_too():
    scene = sources.sample_scene("moons")
    assert not sources.is_untouched_sample(edits.remove_points(scene, [0]))
    assert not sources.is_untouched_sample(edits.rename_class(scene, 0, "mine"))


def test_drawn_points_outlive_a_change_of_recipe():
    scene = edits.add_points(sources.sample_scene("moons"), [[9, 9]], 1)
    after = sources.change_recipe(scene, scene.recipe._replace(size=10))
    assert (len(after.points), after.points.xy[-1].tolist()) == (11, [9, 9])


def test_a_larger_test_share_only_adds_test_points():
    scene = sources.sample_scene("iris")
    after = sources.change_recipe(scene, scene.recipe._replace(test_share=0.5))
    assert np.array_equal(after.points.xy, scene.points.xy)
    assert after.points.test.sum() == 75
    assert after.points.test[scene.points.test].all()


def test_standardise_comes_and_goes_with_a_table():
    xy, moons = np.array([[0, 0], [1, 5e4]]), sources.sample_scene("moons")
    table = sources.load_table(moons, xy, np.array([0, 0]), ("cat",), ("age", "cost"), np.False_)
    assert table.models[0].learner.standardize
    assert table.view.holds(xy).all()
    assert not table.equal_scales
    assert not sources.is_untouched_sample(table)
    assert sources.load_sample(table, moons.recipe) == moons


def test_clearing_keeps_the_axes_and_classes():
    scene = sources.sample_scene("penguins")
    empty = sources.clear(scene)
    assert (len(empty.points), empty.class_names, empty.view) == (0, scene.class_names, scene.view)
