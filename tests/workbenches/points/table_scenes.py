"""Small tables as scenes, for the tests of whole tables."""

import json

from algorithms import create
from algorithms.core.learner import last
from playground.files import tables
from playground.files.scene_file import scene_bytes, scene_from_json
from playground.workbench import model_edits
from playground.workbenches.points import sources
from playground.workbenches.points.files import guessing
from playground.workbenches.points.files.table_scene import scene_of
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.tables import table_edits
from playground.workbenches.points.workbench import WORKBENCH

PETS = """id,mass,legs,born,home,tame,kind
1,4.5,4,2020-01-05,flat,yes,cat
2,30,4,2019-03-01,farm,yes,dog
3,3.5,,2021-07-19,farm,no,cat
4,22,3,2018-11-30,house,yes,dog
5,0.4,2,,flat,no,bird
6,5,4,2022-02-02,house,yes,
7,0.3,2,2020-09-09,farm,no,bird
8,12,4,2017-05-23,,yes,dog
"""
ID, MASS, LEGS, BORN, HOME, TAME, KIND = range(7)
BILL, FLIPPER, DEPTH, BODY, ISLAND, SEX, YEAR, SPECIES = range(8)


def using(scene, key, **settings):
    return model_edits.with_models(scene, [create(key, **settings)])


def imported(text, key="lda"):
    table, empty = tables.read_pasted(text), using(PointsScene.empty(), key)
    return scene_of(
        empty, table, guessing.guess(table, empty.task), keep_unlabelled=False, for_window=True
    ).scene


def pets(*inputs):
    return table_edits.set_inputs(imported(PETS), inputs)


def penguins(key, *inputs, **settings):
    return using(table_edits.set_inputs(sources.sample_scene("penguins"), inputs), key, **settings)


def trained(scene):
    return last(WORKBENCH.train(scene, scene.models[0]))


def reopened(scene):
    return scene_from_json(json.loads(scene_bytes(scene)))
