"""Whatever edits are made to points, in whatever order, the saved scene reads back as it was."""

import random
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from algorithms import create
from playground.files.scene_file import scene_bytes
from playground.limits import UserError
from playground.render.viewport import panned, zoomed
from playground.workbench import model_edits
from playground.workbenches.points import edits, sources
from playground.workbenches.points.by_hand import edits as by_hand
from playground.workbenches.points.by_hand.attempt import Attempt
from playground.workbenches.points.files.pasted import add_pasted
from playground.workbenches.points.samples import SAMPLES
from playground.workbenches.points.tables import table_edits
from playground.workbenches.points.workbench import WORKBENCH
from tests.workbenches.points.table_scenes import KIND, PETS, TAME, imported, reopened, using

NUMBERS = [0.0, -0.0, 1.0, -0.3, 0.5, 2.0, 7.0, 1e-300, 1e12, -1e100]
NAMES = ["0", "1", "-1", "2.5", "A", "cat", "<b>&", "1e300"]
TABLES = [PETS, "x,kind\n1,a\n2,b\n3,a", "a,b,c\n1,2,0\n2,1,1\n3,3,\n4,,1\n0,0,2"]
PASTED = ["1\t2\ta\n3\t4\tb", "x,y\n1,2\n2,5", "1,2,-1\n2,2,1", *TABLES]


def any_edit(scene, rng):
    def row():
        return rng.randrange(len(scene.points))

    def column():
        return rng.randrange(len(table.columns))

    def value(at):
        stops = table.columns[at].stops()
        return rng.choice(stops if table.columns[at].is_text else [*stops[:3], *NUMBERS])

    def place():
        return [rng.choice([rng.uniform(-4, 4), rng.choice(NUMBERS)]) for _ in range(2)]

    def label():
        return rng.randrange(len(scene.class_names))

    def small(sample):
        return sample.recipe._replace(size=min(sample.recipe.size, 12)) if sample.shape else sample.recipe

    def for_task(key):
        return table_edits.for_new_task(model_edits.with_models(scene, [create(key)]))

    def relabelled(name):
        named, index = edits.class_named(scene, name)
        return edits.relabel(named, row(), index)

    def with_model(kind):
        return model_edits.with_models(scene, [WORKBENCH.new_learner(scene, kind.key)])

    table = table_edits.offered_table(scene)
    options = [
        lambda: edits.add_points(scene, place(), label()),
        lambda: edits.add_class(scene),
        lambda: edits.rename_class(scene, label(), rng.choice(NAMES)),
        lambda: edits.remove_class(scene, label()),
        lambda: edits.hide_labels(scene, 1, np.random.default_rng(0)),
        lambda: add_pasted(scene, rng.choice(PASTED), label())[0],
        lambda: sources.change_recipe(scene, scene.recipe._replace(seed=rng.randrange(9))),
        lambda: for_task(rng.choice(["lda", "linear-regression", "kmeans"])),
        lambda: with_model(rng.choice(WORKBENCH.choices(scene))),
        lambda: replace(scene, view=WORKBENCH.drawing.home_view(scene)),
        lambda: replace(scene, view=zoomed(scene.view, place(), rng.choice([1e-3, 0.5, 1e3]))),
        lambda: replace(scene, view=panned(scene.view, [scene.view.width, scene.view.height])),
        lambda: by_hand.with_attempt(scene, Attempt("line").with_part(0, place()).with_part(1, place())),
        lambda: rng.choice(
            [
                lambda: sources.clear(scene),
                lambda: imported(rng.choice(TABLES)),
                lambda: imported(rng.choice(TABLES)),
                lambda: sources.load_sample(scene, small(rng.choice(list(SAMPLES.values())))),
            ]
        )(),
    ]
    if len(scene.points):
        options += [
            lambda: edits.move_points(scene, row(), place()),
            lambda: edits.remove_points(scene, row()),
            lambda: relabelled(rng.choice(["", *NAMES])),
        ]
    if table is not None:
        options += [
            lambda: table_edits.set_label(scene, rng.choice([None, column()])),
            lambda: table_edits.set_inputs(scene, {column() for _ in range(rng.randint(1, 4))}),
            lambda: table_edits.show_columns(scene, column(), column()),
            lambda: table_edits.show_principal_axes(scene, rng.random() < 0.5),
            lambda: table_edits.set_target(scene, column()) if scene.task == "regression" else scene,
        ]
    if scene.table is not None and len(scene.points) and (hidden := scene.roles.hidden_inputs):
        options += [
            lambda: table_edits.hold(scene, {(at := rng.choice(hidden)): value(at)}),
            lambda: table_edits.hold_at_point(scene, row()),
            lambda: edits.set_cells(scene, row(), at := rng.choice(hidden), value(at)),
        ]
    return rng.choice(options)()


@pytest.mark.parametrize("seed", range(4))
def test_a_scene_reads_back_as_it_was_after_any_edits(seed):
    rng, scene = random.Random(seed), imported(PETS)
    for _ in range(300):
        with suppress(UserError):
            scene = any_edit(scene, rng)
        assert scene_bytes(reopened(scene)) == scene_bytes(scene)


def test_a_point_drawn_after_the_label_of_an_empty_table_changed_is_saved():
    scene = table_edits.set_label(sources.clear(imported(PETS)), TAME)
    scene = edits.add_points(scene, [1, 2], 0)
    assert scene.table.columns[KIND].categories == ("bird", "cat", "dog")
    assert reopened(scene).points == scene.points


def test_a_cleared_table_has_nothing_to_resample():
    scene = edits.add_points(sources.clear(imported(PETS)), [1, 2], 0)
    assert sources.change_recipe(scene, scene.recipe._replace(seed=7)).points == scene.points


def test_the_target_cannot_be_an_input_too():
    scene = table_edits.for_new_task(using(imported(PETS), "linear-regression"))
    with pytest.raises(UserError, match="cannot have two roles"):
        table_edits.set_inputs(scene, [*scene.roles.inputs, scene.roles.target])
