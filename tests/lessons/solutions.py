"""A way to solve each built-in challenge."""

from dataclasses import replace

import numpy as np

from algorithms.evaluation.active import least_sure
from playground.workbenches.points.scene import Groups
from playground.workbenches.worlds.graphs.edits import choose_action


def ask_for_labels(page, count):
    assert page.content.inspector == "labels"
    for _ in range(count):
        row = least_sure(page.model, page.points.xy, np.flatnonzero(page.points.hidden))
        page = page.on(replace(page.scene, points=page.points.updated([row], hidden=False)))
    return page


SOLUTIONS = {
    ("states-and-arrows", 3): lambda page: page.on(choose_action(page.scene, 0, "worn", "repair")),
    ("hidden-states", 6): lambda page: page.set(seed=1),
    ("autoencoders", 3): lambda page: page.set(code=8),
    ("minima", 1): lambda page: page.set(learning_rate=0.5),
    ("minima", 3): lambda page: page.on(replace(page.scene, start=(-0.5,))),
    ("minima", 6): lambda page: page.set(noise=0.01),
    ("momentum", 3): lambda page: page.set(momentum=0.8),
    ("momentum", 7): lambda page: page.set(schedule="inverse"),
    ("neighbours", 3): lambda page: page.set(k=9),
    ("neighbours", 5): lambda page: page.set(standardize=True),
    ("neighbours", 6): lambda page: page.add(page.points.xy + 0.2, 1 - page.points.labels),
    ("perceptron", 5): lambda page: page.add([(1.4, -2.2), (1.9, -2.1)], [0, 1]),
    ("perceptron", 6): lambda page: page.set(variant="pocket"),
    ("features", 3): lambda page: page.set(omit=["x1", "x2", "x1*x2"]),
    ("features", 4): lambda page: page.set(degree=6),
    ("designing-features", 2): lambda page: page.set(formulas="x1^2 + x2^2"),
    ("designing-features", 3): lambda page: page.set(formulas="sin(pi x1 / 2.3) sin(pi x2 / 2.3)"),
    ("designing-features", 4): lambda page: page.set(formulas="sin(2 x1); cos(2 x1)"),
    ("choosing-a-loss", 5): lambda page: page.set(loss_formula="max(0, 1 - m)^2"),
    ("least-squares", 4): lambda page: page.set(features="poly"),
    ("margins", 6): lambda page: page.set(C=1.0),
    ("kernels", 4): lambda page: page.set(gamma=1.0),
    ("logistic", 4): lambda page: page.set(costs=[1.0, 50.0]),
    ("generative", 4): lambda page: page.pick("logistic"),
    ("generative", 5): lambda page: page.add([(-5, 3)], 0),
    ("regression", 5): lambda page: page.set(loss="absolute"),
    ("overfitting", 5): lambda page: page.set(l2=0.001),
    ("cross-validation", 4): lambda page: page.set(degree=3),
    ("cross-validation", 6): lambda page: page.add([(4, -4)]),
    ("descent", 6): lambda page: page.add([(0, 1), (0.4, 1.2), (-0.4, 0.8)]),
    ("descent", 3): lambda page: page.set(learning_rate=0.1),
    ("networks", 5): lambda page: page.set(hidden=[4]),
    ("regularisation", 5): lambda page: page.set(l2=0.05),
    ("trees", 4): lambda page: page.set(prune=0.02),
    ("trees", 7): lambda page: page.add([(0.5, 0.5)], 1),
    ("clusters", 3): lambda page: page.set(init="plusplus"),
    ("perceptron", 3): lambda page: page.by_hand((-2, 1, -1), (0, -4, -1)),
    ("margins", 1): lambda page: page.by_hand((-2.3, 3), (1.9, -3)),
    ("regression", 1): lambda page: page.by_hand((-4, -2.5), (4, 3.5)),
    ("trees", 1): lambda page: page.by_hand((2.5, 1, 0), (5, 1.75, 1)),
    ("clusters", 1): lambda page: page.by_hand((-2.7, 2), (2.5, 2), (0, -2.5)),
    ("regularisation", 8): lambda page: page.set(l1=0.15),
    ("boosting", 3): lambda page: page.set(max_depth=2),
    ("boosting", 5): lambda page: page.set(rounds=35),
    ("gaussian-processes", 4): lambda page: page.set(length_scale=2.0, noise=0.6),
    ("cluster-shapes", 2): lambda page: page.set(eps=0.55),
    ("cluster-shapes", 3): lambda page: page.add([(0, 2.3), (0, 2.7), (0, 3), (0, 3.4)]),
    ("learning-to-learn", 3): lambda page: page.set(rounds=50, adapting_steps=3),
    ("diffusion", 3): lambda page: page.set(noise_steps=7),
    ("kernel-smoothing", 3): lambda page: page.set(bandwidth=0.4),
    ("calibration", 3): lambda page: page.set(k=25),
    ("adversarial-training", 3): lambda page: page.set(discriminator_speed=3.0),
    ("batch-normalisation", 4): lambda page: page.set(batch_size=20),
    ("double-descent", 4): lambda page: page.set(l2=0.1),
    ("calibration", 5): lambda page: page.on(replace(page.scene, groups=Groups("Town", (("West", 0.15),)))),
    ("ordered-classes", 3): lambda page: page.set(ranks=[4, 2, 3, 1]),
    ("bayes", 5): lambda page: page.set(degree=3),
    ("few-labels", 3): lambda page: page.set(k=10),
    ("few-labels", 5): lambda page: ask_for_labels(page, 8),
}
