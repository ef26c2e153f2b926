"""The learners for typed functions against PyTorch's automatic gradients, with the formula read each time."""

from functools import partial

import numpy as np

from algorithms import create
from tests.benchmarks.comparing import compared
from tests.benchmarks.seed import SEED

BOWL = "(x - 2)**2 + 3*y**2 + sin(x*y)"
RIPPLES = " + ".join([BOWL, *(f"sin({k}*x)*cos({k}*y)/{10 * k}" for k in range(1, 6))])
CASES = {"100 steps": (BOWL, 100), "3,000 steps": (BOWL, 3_000), "a long formula": (RIPPLES, 100)}


def torch_descent(formula, start, steps):
    import torch

    f = eval(f"lambda x, y: {formula}", {"sin": torch.sin, "cos": torch.cos})
    point = torch.tensor(start, requires_grad=True)
    optimiser = torch.optim.Adam([point], 0.01)
    for _ in range(steps):
        optimiser.zero_grad()
        f(*point).backward()
        optimiser.step()


def figures():
    start = np.random.default_rng(SEED).normal(size=2)
    torch_descent(BOWL, start, 1)
    for name, (formula, steps) in CASES.items():
        learner = create("descent", optimizer="adam", learning_rate=0.01, steps=steps, tolerance=0)
        theirs = partial(torch_descent, formula, start, steps)
        yield compared(f"descent, {name}", theirs, partial(learner.fit, formula, start), 0.6)
    for name, formula in {
        "a short formula": "x*y",
        "a usual formula": BOWL,
        "a long formula": RIPPLES,
    }.items():
        theirs, ours = (
            partial(torch_descent, formula, start, 1),
            partial(create("chain-rule").fit, formula, start),
        )
        yield compared(f"chain-rule, {name}", theirs, ours, 0.3)
