"""The curves and the learned parameters, each as the text of a file."""

import math
from itertools import zip_longest
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.step import Step
from playground.files.documents import json_bytes, plain
from playground.files.tables import csv_text
from playground.sandbox.user_code import code_of
from playground.scene.scene import ModelEntry, Scene
from playground.workbench.registry import workbench_of


def losses_csv(columns: dict[str, Array]) -> str:
    """Write each array as a CSV column. Cells are empty for NaN and after the end of a shorter column."""
    cells = ([None if math.isnan(value) else value for value in c.tolist()] for c in columns.values())
    return csv_text(list(columns), zip_longest(*cells))


def parameters_json(scene: Scene, entry: ModelEntry, step: Step[Any]) -> str:
    with np.errstate(all="ignore"):  # a diverged model's numbers may overflow
        learned = workbench_of(scene).learned(scene, entry.learner, step)
        described = {
            "model": entry.learner.key,
            "settings": entry.learner.model_dump(),
            **({} if (code := code_of(entry.learner)) is None else {"rule": code}),
            **learned.names,
            "loss": step.loss,
            "parameters": learned.parameters,
        }
    return json_bytes(plain(described)).decode()
