"""Short runs of any learner on a sample."""

from itertools import islice

from algorithms import create
from playground.scene.scene import ModelEntry
from playground.workbench.registry import workbench_of_model
from tests.algorithms.examples import BUDGETS_OF

SHORT = {"units": 4, "runs": 3, "warm_up": 0, "batch_size": 8, "max_depth": 3}
SHORT_FOR = {
    "logistic": {},  # a batch size would choose Adam
    "svm-gd": {},
    "fitted-q": {"epochs": 1},
    "diffusion": BUDGETS_OF["diffusion"] | {"epochs": 2},
}
MOST_STEPS = {
    "perceptron": 60,
    "svm": 60,
    "q-learning": 60,
    "sarsa": 60,
    "filter": 70,
    "fitted-q": 2,
    "diffusion": 5,
    "gan": 2,
}


def training(key, settings=None, sample=None):
    """The learner, and a function that gives the first steps of any learner on its sample."""
    short = {name: value for name, value in SHORT.items() if name in create(key).describe()}
    learner, workbench = create(key, **SHORT_FOR.get(key, short) | (settings or {})), workbench_of_model(key)
    scene = workbench.sample_scene(sample, learner)
    return learner, lambda each: islice(workbench.train(scene, ModelEntry(each)), MOST_STEPS.get(key, 4))
