"""A trained step to inspect, and the numbers in what an inspector finds."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

import algorithms
from playground.workbench import model_edits
from playground.workbench.inspectors import Inspection
from playground.workbenches.points import sources
from playground.workbenches.points.training import train

SIZE = (620, 220)


def inspected_step(scene, key, steps=None, **settings):
    scene = sources.sample_scene(scene) if isinstance(scene, str) else scene
    scene = model_edits.with_models(scene, [algorithms.create(key, **settings)])
    path = list(islice(train(scene, scene.models[0]), None if steps is None else steps + 1))
    before = path[-2] if len(path) > 1 else None
    return Inspection(scene, scene.models[0].learner, path[-1], len(path) - 1, before)


def numbers(result):
    def parsed(text):
        try:
            return float(text.replace("−", "-").replace(",", "").removesuffix("%"))
        except ValueError:
            return text

    return {
        f.name: np.array([[parsed(text) for text in row] for row in f.rows]).squeeze() for f in result.facts
    }


def about(expected):
    return pytest.approx(np.asarray(expected), rel=6e-4, abs=1e-9)


def given(inspection, options, room=SIZE):
    return replace(inspection, options=options, room=room, memory={})
