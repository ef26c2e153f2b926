"""The lessons on typed features and typed losses."""

import numpy as np
from pytest import approx

from algorithms.formulas.formula import Formula
from playground.lessons.formula_answers import read_answer
from tests.lessons.claims import claim, solved


def slope(page):
    return f"{page.model.parameters()['weights'][0]:.2f}"


def share_below(page):
    X, y = page.training
    return np.mean(page.model.predict(X) > y)


@claim
def designing_features_1(page):
    page.answers("No: the boundary is still a line")
    assert page.status == "stopped" and page.train_error > 0.25
    product = page.set(formulas="x1 x2")
    assert product.train_error == 0
    page.says(f"after {product.updates} mistakes")


@claim
def designing_features_2(page):
    assert page.train_error > 0.25 and solved("designing-features", 2).train_error == 0


@claim
def designing_features_3(page):
    fifth, sixth = (page.supposing(features="poly", degree=degree) for degree in (5, 6))
    assert sixth.train_error == 0 < fifth.train_error
    page.says(f"{sixth.measure('terms')} features")
    assert solved("designing-features", 3).train_error == 0


@claim
def designing_features_4(page):
    ((entry,),) = read_answer(page.content.formula.variables, page.content.formula.answer)
    weights = solved("designing-features", 4).model.parameters()["weights"]
    assert Formula(page.scene.recipe.formula) == Formula("2 sin(2x + 1)")
    assert weights == approx([entry.value(A=2, c=1), 2 * np.sin(1)], abs=0.05)


@claim
def choosing_a_loss_1(page):
    page.answers("The line moves further towards the outliers")
    squared, absolute = page.set(loss_formula="(g - a)^2"), page.set(loss_formula="abs(g - a)")
    page.says(f"slope of {slope(squared)}", f"falls to {slope(page)}", f"slope is {slope(absolute)}")


@claim
def choosing_a_loss_2(page):
    page.answers("About 90")
    assert len(page.points) == 100 and share_below(page) == approx(0.9, abs=0.021)
    assert share_below(page.set(loss_formula="max(0.9(g - a), 0.1(a - g))")) == approx(0.1, abs=0.021)


@claim
def choosing_a_loss_3(page):
    assert Formula(page.learner.loss_formula) == Formula("max(3(g - a), a - g)")
    for u, v in ((3, 1), (1, 1), (2, 5)):
        share = share_below(page.set(loss_formula=f"max({u}(g - a), {v}(a - g))"))
        assert share == approx(Formula(page.content.formula.answer).value(u=u, v=v), abs=0.021)


@claim
def choosing_a_loss_4(page):
    page.answers("The weights never move")
    assert page.updates == 0 and "slope 0" in page.steps[-1].note
    perceptron = page.set(loss_formula="max(0, -m)")
    assert perceptron.updates == perceptron.loss == 0 and "learns nothing" in perceptron.steps[-1].note


@claim
def choosing_a_loss_5(page):
    page.says(page.train_error)
    assert solved("choosing-a-loss", 5).train_error == page.set(loss_formula="exp(-m)").train_error == 0
