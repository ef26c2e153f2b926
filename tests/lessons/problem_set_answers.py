"""For each problem set: what its prediction's run shows, its formula found numerically, and a solution."""

from typing import NamedTuple

import numpy as np

GRID = np.linspace(-10, 10, 200_001)


class Answers(NamedTuple):
    shown: object  # from the played prediction page, the text of the right option
    formula: object  # the default arguments are the values at which the formula is checked
    settings: dict  # these solve the experiment; "add" holds points to add


def argmin(f):
    return GRID[np.argmin(f(GRID))]


def slope(f, x, h=1e-4):
    return (f(x + h) - f(x - h)) / (2 * h)


def normal(x, mean, variance):
    return np.exp(-((x - mean) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)


def rounded(value):
    return f"{round(float(np.ravel(value)[0]), 2):g}"


def compared(page, read):
    """How the second model's value compares with the first's."""
    first, second = read(page), read(page.beside(1))
    return "The same" if np.isclose(first, second, rtol=0.01) else "Smaller" if second < first else "Larger"


def circle(a=0.7, b=-1.2, r=1.5):
    X = np.random.default_rng(0).normal(size=(9, 2))
    features = np.column_stack([X, (X**2).sum(axis=1), np.ones(9)])
    return np.linalg.lstsq(features, ((X - (a, b)) ** 2).sum(axis=1) - r**2)[0]


def descended(a=1.5, c=0.4, s=3.0, eta=0.2, k=4):
    for _ in range(k):
        s -= eta * slope(lambda x: a * (x - c) ** 2 / 2, s)
    return s


def shared_weights(a=0.5, b=-1.3, x1=1.1, x2=2.0, x3=-0.7):
    def loss(*weights):
        return (np.correlate([x1, x2, x3], weights) ** 2).sum() / 2

    return [slope(lambda w: loss(w, b), a), slope(lambda w: loss(a, w), b)]


def factor_gradient(u=0.6, v=-1.4, r=2.0, c=0.3):
    def loss(u, v):
        return (u * v - r) ** 2 / 2 + c * (u**2 + v**2) / 2

    return [slope(lambda w: loss(w, v), u), slope(lambda w: loss(u, w), v)]


def gini_gain(w=0.3, p=0.9, q=0.2):
    def gini(share):
        return 1 - share**2 - (1 - share) ** 2

    return gini(w * p + (1 - w) * q) - w * gini(p) - (1 - w) * gini(q)


def filtered(p=0.3, s=0.8, a=0.6, b=0.1):
    joint = np.array([p, 1 - p]) @ [[s, 1 - s], [1 - s, s]] * [a, b]
    return joint[0] / joint.sum()


def reconstruction_error(t=0.4, v=1.5, c=0.6):
    u = np.array([np.cos(t), np.sin(t)])
    lost = np.eye(2) - np.outer(u, u)
    return np.trace(lost @ [[v, c], [c, v]] @ lost.T)


ANSWERS = {
    "perceptron": Answers(
        lambda page: str(page.updates),
        lambda R=2.0, gamma=0.8: argmin(lambda k: np.where(k * gamma <= np.sqrt(abs(k)) * R, -k, 99)),
        {"add": [(2.95, 2.95)]},
    ),
    "features": Answers(
        lambda page: rounded(page.measure("terms")), circle, {"formulas": "x1; x2; x1^2 + x2^2"}
    ),
    "margins": Answers(
        lambda page: rounded(1 / np.linalg.norm(page.line[:2])),
        lambda a=-0.5, b=2.0: np.linalg.solve([[a, 1], [b, 1]], [-1, 1]),
        {"C": 1.0, "gamma": 2.0},
    ),
    "logistic": Answers(
        lambda page: rounded(page.loss),
        lambda theta=0.7, x=1.6, y=-1: slope(
            lambda t: slope(lambda u: np.logaddexp(0, -y * u * x), t), theta
        ),
        {"costs": [1.0, 9.0]},
    ),
    "descent": Answers(lambda page: rounded(page.losses[2]), descended, {"learning_rate": 0.088}),
    "regression": Answers(
        lambda page: rounded(page.model.predict(np.array([[2.0]]))),
        lambda x1=1.0, y1=2.0, x2=-1.5, y2=0.4, c=0.7: argmin(
            lambda t: (t * x1 - y1) ** 2 + (t * x2 - y2) ** 2 + c * t**2
        ),
        {"degree": 5},
    ),
    "kernel-regression": Answers(
        lambda page: rounded(page.model.predict(np.array([[2.0]]))),
        lambda x=0.8, h=0.6: np.average([0, 1], weights=normal(x, np.arange(2), h**2)),
        {"bandwidth": 0.4, "degree": 1},
    ),
    "bayes": Answers(
        lambda page: compared(page, lambda each: abs(np.ptp(each.model.predict(np.array([[0.0], [1.0]]))))),
        lambda x=1.5, y=2.0, alpha=0.8, beta=3.0: np.average(
            GRID, weights=normal(GRID, 0, 1 / alpha) * normal(y, GRID * x, 1 / beta)
        ),
        {"degree": 3, "alpha": 3.0, "beta": 7.0},
    ),
    "networks": Answers(
        lambda page: "No" if page.train_error > 0 else "Yes",
        lambda w=0.4, v=1.3, x=0.9, y=-1.0: slope(lambda t: (v * np.tanh(t * x) - y) ** 2 / 2, w),
        {"hidden": [3], "learning_rate": 0.1},
    ),
    "convolution": Answers(
        lambda page: rounded(page.measure("positive_outputs")),
        shared_weights,
        {"weights": [[0, -1, 0], [-1, 1, 0], [0, 0, 0]], "offset": -0.5},
    ),
    "decisions": Answers(
        lambda page: f"{page.measure('start_value'):.3g}",
        lambda r=2.0, c=3.0, p=0.7, gamma=0.9: sum((gamma * p) ** t * (r - (1 - p) * c) for t in range(200)),
        {"discount": 0.83},
    ),
    "reinforcement": Answers(
        lambda page: rounded(page.measure("start_value")),
        lambda r=1.0, a=2.0, b=-0.5, gamma=0.9, epsilon=0.3: np.average(
            r + gamma * np.array([max(a, b), a, b]), weights=[1 - epsilon, epsilon / 2, epsilon / 2]
        ),
        {"initial": 6.0},
    ),
    "sequences": Answers(
        lambda page: compared(page, lambda each: each.measure("train_loss")),
        lambda q=0.7, k1=1.2, k2=-0.4, v1=3.0, v2=1.0: np.average([v1, v2], weights=np.exp([q * k1, q * k2])),
        {"order": 4, "smoothing": 0.1},
    ),
    "recommenders": Answers(
        lambda page: compared(page, lambda each: each.measure("train_rmse")),
        factor_gradient,
        {"factors": 2, "l2": 1.0},
    ),
    "non-parametric": Answers(
        lambda page: rounded(6 * page.train_error), gini_gain, {"max_depth": 6, "min_leaf": 5}
    ),
    "clustering": Answers(
        lambda page: rounded(page.loss),
        lambda x=0.4, m=1.2, p=0.3: np.average([1, 0], weights=[p, 1 - p] * normal(x, np.array([m, -m]), 1)),
        {"centres": [-4.5, 0, -1, 0, 4.5, 0]},
    ),
    "hidden-states": Answers(
        lambda page: compared(page, lambda each: each.measure("train_loss")),
        filtered,
        {"transitions": "start A 0.5; A A 0.92; B B 0.92", "emissions": "A a 0.9; B b 0.9"},
    ),
    "representation": Answers(
        lambda page: rounded(page.loss), reconstruction_error, {"hidden": [64], "activation": "relu"}
    ),
    "generative": Answers(
        lambda page: compared(page, lambda each: each.measure("stray_distance")),
        lambda p=0.7, q=0.2: argmin(lambda s: p * np.logaddexp(0, -s) + q * np.logaddexp(0, s)),
        {"noise_steps": 12, "learning_rate": 0.01},
    ),
}
