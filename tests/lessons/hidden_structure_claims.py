"""The lessons on states and arrows, hidden states and autoencoders."""

import numpy as np
import pytest

from playground.workbenches.worlds.graphs.edits import choose_action
from tests.lessons.claims import claim, never_rises, solved
from tests.lessons.playing import play


def is_the_answer(page, value):
    assert page.content.number.answer == pytest.approx(value, abs=5e-4)


def when_worn(page):
    return page.model.parameters()["policy"][1]


@claim
def states_and_arrows_1(page):
    np.testing.assert_allclose(page.steps[1].model.values, [0.7, 0.4, 0.2])
    is_the_answer(page, page.model.values[0])


@claim
def states_and_arrows_2(page):
    np.testing.assert_allclose(page.steps[1].model.values, [4, 2, 0])
    np.testing.assert_allclose(page.model.q[1], [2.9, 0.6])
    is_the_answer(page, page.model.values[1])


@claim
def states_and_arrows_3(page):
    repairing, running = solved("states-and-arrows", 3), page.on(choose_action(page.scene, 0, "worn", "run"))
    page.says(f"{repairing.model.start_value:.2f} with repairs", f"{running.model.start_value:.2f} without")


@claim
def states_and_arrows_4(page):
    choices = [when_worn(page.set(discount=discount)) for discount in (0.5, 0.7, 0.75)]
    assert choices == ["run", "run", "repair"]
    page.answers("Runs it")


@claim
def states_and_arrows_5(page):
    assert when_worn(page) == "repair"
    page.answers("Repair a worn machine, as the planner did")


@claim
def hidden_states_1(page):
    is_the_answer(page, page.model.posteriors("U")[0, 0])


@claim
def hidden_states_2(page):
    assert page.model.decode("UU-UU").tolist() == [0, 0, 1, 0, 0]
    page.answers("It was dry")


@claim
def hidden_states_3(page):
    assert not page.model.decode("UU-UU").any()
    before, after = (each.model.posteriors("UU-UU")[2, 0] for each in (play("hidden-states", 2), page))
    page.says(f"from {before:.2f} to {after:.2f}")
    page.answers("It rained, and the umbrella was forgotten")


@claim
def hidden_states_4(page):
    assert never_rises(page.losses)
    assert sorted(page.model.emissions[:, 5]) == pytest.approx([1 / 6, 1 / 2], abs=0.03)
    page.answers("It never falls")


def letters_with_e(model):
    states = model.emissions.argmax(axis=0)
    return "".join(np.array(model.symbols)[states == states[model.symbols.index("e")]])


@claim
def hidden_states_5(page):
    assert letters_with_e(page.model) == " aeiou" and (page.model.transitions.diagonal() < 0.5).all()
    page.answers("Vowels and consonants")


@claim
def hidden_states_6(page):
    assert page.status == "converged" and not set("aeiou") <= set(letters_with_e(page.model))


def pictures(page):
    return page.scene.pictures.taken(page.scene.rows(test=False))


@claim
def autoencoders_1(page):
    codes, labels = page.model.encode(pictures(page).pixels[::4]), pictures(page).labels[::4]
    nearest = np.linalg.norm(codes[:, None] - codes, axis=2).argsort(axis=1)[:, 1]
    assert (labels[nearest] == labels).mean() > 0.5
    page.answers("Mostly near each other")


@claim
def autoencoders_2(page):
    X = pictures(page).pixels.reshape(-1, 64) / 255
    least = (np.linalg.svd(X - X.mean(axis=0), compute_uv=False)[2:] ** 2).sum() / X.size
    page.says(f"{least:.4f}")
    assert least < page.measure("train_mse") < 1.02 * least
    assert play("autoencoders", 1).measure("train_mse") == pytest.approx(0.04, abs=0.003)
    page.answers("Almost the same")


@claim
def autoencoders_3(page):
    assert page.learner == play("autoencoders", 1).learner and page.learner.code == 2


@claim
def autoencoders_4(page):
    codes = page.model.encode(pictures(page).pixels)
    np.testing.assert_allclose([codes.mean(axis=0), codes.std(axis=0)], [[0, 0], [1, 1]], atol=0.2)
    assert 1 < page.measure("train_mse") / play("autoencoders", 1).measure("train_mse") < 1.2
    page.says(f"{1 - np.exp(-2):.0%}")
    page.answers("The reconstructions are a little worse")


@claim
def autoencoders_5(page):
    pixels = pictures(page).pixels
    assert abs(page.model.encode(pixels)).max() < 0.1
    assert abs(page.model.reconstruct(pixels) - pixels.mean(axis=0)).max() < 0.05 * 255
    page.answers("All the same")
