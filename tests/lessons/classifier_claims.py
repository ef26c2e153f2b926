"""The lessons on classifiers, from neighbours to generative models."""

from math import comb

import numpy as np
from pytest import approx

from tests.lessons.claims import claim, solved
from tests.lessons.playing import GRID, play


def cosine(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


@claim
def neighbours_1(page):
    voters = page.model.neighbours(np.zeros(2))[0]
    assert len(voters) == 5
    assert {tuple(xy) for xy in voters} <= {tuple(xy) for xy in page.training.X}


@claim
def neighbours_2(page):
    page.answers("Training 0%, test much higher")
    assert page.train_error == 0 and page.test_error > 0.2
    page.says(page.test_error)


@claim
def neighbours_3(page):
    assert page.learner.k == len(page.training.X) == 100
    assert len(set(page.model.predict(GRID))) == 1 and page.test_error == approx(0.5, abs=0.03)
    assert not page.set(k=1).solved


@claim
def neighbours_4(page):
    page.answers("Horizontal stripes")
    regions = page.model.grid(np.linspace(35, 55, 9), np.linspace(2810, 6010, 70)).argmax(axis=-1)
    assert np.mean(regions == regions[:, [4]]) > 0.95
    page.says(page.train_error)


@claim
def neighbours_5(page):
    assert not any(page.set(k=k).solved for k in range(1, len(page.training.X) + 1))


@claim
def neighbours_6(page):
    rng = np.random.default_rng(0)
    scattered = [page.add(rng.uniform(-4, 4, (10, 2)), rng.integers(0, 2, 10)) for _ in range(5)]
    assert all(each.train_error == 0 and not each.solved for each in scattered)


@claim
def perceptron_1(page):
    assert page.updates == 200 and page.train_error > 0
    assert page.instead("perceptron").train_error == 0


@claim
def perceptron_2(page):
    assert page.train_error == 0
    page.says(f"After {page.updates} updates")


@claim
def perceptron_4(page):
    page.answers("Far fewer")
    assert page.points == play("perceptron", 1).points
    page.says(f"about {page.guarantee['bound (R/γ)², from θ = 0']:.0f}.", f"It makes {page.updates}.")


@claim
def perceptron_5(page):
    harder = solved("perceptron", 5)
    assert harder.guarantee["margin γ"] < page.guarantee["margin γ"]
    assert harder.updates <= harder.guarantee["bound (R/γ)², from θ = 0"]


@claim
def perceptron_6(page):
    assert page.guarantee["separable"].startswith("no") and page.status == "stopped"
    page.says(page.train_error, f"after {page.learner.epochs} passes")
    assert page.set(variant="averaged").solved and page.set(variant="averaged").updates == page.updates


@claim
def features_1(page):
    page.answers("Keep changing its line until it is stopped")
    assert ((page.points.xy.prod(axis=1) > 0) == page.points.labels).all()
    assert page.status == "stopped" and page.losses.min() > 0


@claim
def features_2(page):
    assert page.model.features.terms == ["x1", "x2", "x1*x2"] and page.train_error == 0
    page.says(f"after {page.updates} mistakes")


@claim
def features_3(page):
    assert page.train_error > 0.3
    assert page.set(omit=[]).train_error == 0 and not page.set(omit=[]).solved


@claim
def features_4(page):
    assert [degree for degree in range(1, 8) if page.set(degree=degree).solved] == [6]
    page.says(f"is {len(page.learner.all_terms(2))} for", f"{comb(103, 3) - 1:,}")


@claim
def least_squares_1(page):
    assert page.train_error == 0


@claim
def least_squares_2(page):
    page.answers("It moves towards them and makes mistakes")
    before, far = play("least-squares", 1), page.points.xy[:, 0] > 2
    assert page.points[~far] == before.points
    assert before.model.scores(page.points.xy[far])[:, 1].min() > 2
    assert page.confusion[0, 1] == 0 < page.confusion[1, 0]
    page.says(f"{far.sum()} points", page.train_error)


@claim
def least_squares_3(page):
    assert page.train_error == 0 and page.pick("least-squares").train_error > 0.1


@claim
def least_squares_4(page):
    assert page.confusion[1, 1] < page.confusion[1].sum() / 2
    assert page.instead("logistic").train_error == 0


@claim
def margins_2(page):
    def margin(played):
        *normal, offset = played.line
        return np.abs(page.points.xy @ normal + offset).min() / np.linalg.norm(normal)

    machine = page.beside(1)
    assert page.train_error == machine.train_error == 0
    assert margin(page) < margin(machine) == approx(1 / np.linalg.norm(machine.line[:2]), rel=0.01)


@claim
def margins_3(page):
    support = np.isin(page.points.xy[:, 0], page.model.support_vectors()[:, 0])
    page.answers(f"Only {support.sum()}")
    assert page.only(support).line == approx(page.line, abs=0.005)


@claim
def margins_4(page):
    machines = [page.set(C=0.01), page, page.set(C=1.0)]
    assert (np.diff([np.linalg.norm(machine.line[:2]) for machine in machines]) > 0).all()
    assert (np.diff([len(machine.model.support_vectors()) for machine in machines]) < 0).all()


@claim
def margins_5(page):
    dual = play("margins", 4)
    assert page.learner.l2 == approx(1 / (len(page.points) * dual.learner.C))
    assert page.line == approx(dual.line, abs=0.03)


@claim
def margins_6(page):
    assert page.train_error == 0 < solved("margins", 6).train_error and page.test_error > 0


@claim
def kernels_1(page):
    assert page.train_error > 0.25 and page.beside(1).train_error == 0


@claim
def kernels_2(page):
    page.says(page.test_error, f"gamma = {page.learner.gamma}")


@claim
def kernels_3(page):
    page.answers("It rises to that of a coin toss")
    assert page.train_error == 0 and len(page.model.support_vectors()) == len(page.training.X)
    page.says(f"All {len(page.training.X)} training", page.test_error)


@claim
def kernels_4(page):
    assert page.test_error > 0.3 and not page.set(gamma=100.0).solved


@claim
def logistic_1(page):
    *normal, offset = page.line
    on_boundary = -offset * np.array(normal) / np.dot(normal, normal)
    assert page.model.scores([on_boundary])[0] == approx([0.5, 0.5])
    given = page.model.scores(page.points.xy)[np.arange(len(page.points)), page.points.labels]
    assert page.loss == approx(-np.log(given).mean())


@claim
def logistic_2(page):
    page.answers("It keeps growing")
    assert page.train_error == 0 and page.status == "stopped"
    assert (np.diff([np.linalg.norm(step.model.vector) for step in page.steps]) > 0).all()
    assert page.set(l2=0.05).status == "converged"


@claim
def logistic_3(page):
    page.answers("It slides towards the healthy")
    equal = page.set(costs=[1.0, 1.0])
    (_, alarms), (misses, _) = page.confusion
    (_, alarms_before), (misses_before, _) = equal.confusion
    page.says(
        f"{misses_before} ill patients", f"are {alarms_before} false", f"{misses} misses and {alarms} false"
    )
    assert misses + alarms > misses_before + alarms_before
    assert 5 * misses + alarms < 5 * misses_before + alarms_before
    assert ((equal.model.scores(GRID)[:, 1] > 1 / 6) == page.model.predict(GRID)).all()


@claim
def logistic_4(page):
    assert solved("logistic", 4).train_error > page.train_error
    assert not page.set(costs=[1.0, 1e5]).solved


@claim
def generative_1(page):
    assert not page.model.gaussians()[1][:, 0, 1].any()
    page.says(page.train_error)


@claim
def generative_2(page):
    means, (covariance, other) = page.model.gaussians()
    assert covariance == approx(other)
    assert page.line[:2] == approx(np.linalg.solve(covariance, means[1] - means[0]), rel=1e-3)
    assert abs(cosine(page.line[:2], np.linalg.eigh(covariance)[1][:, 0])) > 0.99
    page.says(page.train_error)


@claim
def generative_3(page):
    page.answers("Only QDA")
    assert page.beside(1).train_error < 0.02 and page.train_error > 0.4
    page.says(page.train_error, page.beside(1).train_error)


@claim
def generative_4(page):
    page.says(page.train_error)


@claim
def generative_5(page):
    assert page.train_error > 0 and page.points.xy[:6, 0].max() < page.points.xy[6:, 0].min()
    assert not page.add([(0.3, -0.2)], 1).solved
    svm = page.instead("svm").supposing(kernel="linear")
    assert svm.add([(-5, 3)], 0).line == approx(svm.line, abs=0.02)
