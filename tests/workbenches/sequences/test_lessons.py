"""Networks train in single precision, which differs between processors, so their claims are ranges."""

import math
from itertools import product

import numpy as np
import pytest

from algorithms.sequences.inspection import Reading, influence
from playground.workbench.registry import workbench_of
from playground.workbenches.sequences import machine_edits
from tests.lessons.playing import play


def loss(page, key="test_loss"):
    return f"{page.measure(key):.2f}"


def inspected(page, model):
    line = page.scene.inspected_line
    return model.encode(*([side] for side in line.split("\t")))


def first_gradient(page):
    """The share of the gradient at the question mark that reaches the first letter, before training."""
    model = next(workbench_of(page.scene).train(page.scene, page.scene.models[page.index])).model
    sizes = Reading.of(model, inspected(page, model)).gradient_sizes(page.scene.recipe.gap + 1)
    return sizes[0] / sizes[-1]


def test_parity():
    page = play("state-machines", 1)
    page.answers(page.model.trace("1101001")[-1])


def test_a_delay_needs_a_state_for_each_past_that_it_must_tell_apart():
    page = play("state-machines", 2)
    assert page.model.predict(["1001101"]) == ["0100110"]
    page.says(f"{len(page.model.g)} states")
    # What is written now and at the next three symbols is already fixed by the past.
    page.answers(str(len({past[-4:] for past in product("01", repeat=7)})))


def test_the_detector_must_allow_overlaps():
    page = play("state-machines", 3)
    solving = [
        (a, b)
        for a, b in product(page.model.g, repeat=2)
        if page.set(f=page.model.f | {("aba", "a"): a, ("aba", "b"): b}).solved
    ]
    assert not page.solved and solving == [("a", "ab")]


def test_the_adder_adds_numbers_of_any_length():
    page = play("state-machines", 4)
    assert int(page.model.predict(page.scene.training.lines)[0].replace(" ", "")[::-1], 2) == 17
    a, b = 2**63 + 12345, 2**64 - 99
    (written,) = page.model.predict([" ".join(f"{a >> at & 1}{b >> at & 1}" for at in range(65))])
    assert int(written.replace(" ", "")[::-1], 2) == a + b
    page.answers(str(len(page.model.g)))


def test_multiples_of_three_by_edits_of_the_table():
    page = start = play("state-machines", 5)
    for remainder, bit in product(range(3), range(2)):
        entry = f"r{remainder}", str(bit), f"r{(2 * remainder + bit) % 3}"
        page = page.set(**machine_edits.set_transition(page.learner.machine(), *entry))
    assert page.solved and not start.solved


def test_the_losses_of_counting():
    page = play("language-models", 1)
    page.says(f"{len(page.model.symbols)} = {math.log(27):.2f}", f"test loss is {loss(page)}")
    page = play("language-models", 2)
    assert page.model.probabilities("mar") == page.model.probabilities("chr")
    page.says(f"falls to {loss(page)}")
    page.answers("Yes, exactly the same")


def test_without_smoothing_it_copies_and_is_infinitely_surprised():
    page = play("language-models", 3)
    known = set(page.scene.training.lines)
    assert page.measure("test_loss") == math.inf
    assert sum(name in known for name in page.model.sample(200)) > 120
    page.says(f"falls to {loss(page, 'train_loss')}")
    page.answers("Infinite")


def test_at_no_temperature_it_writes_one_name():
    page = play("language-models", 4)
    assert len(set(page.model.sample(20, temperature=0))) == 1
    page.answers("One name, over and over")


def test_a_network_beats_the_best_order():
    page = play("language-models", 5)
    counted = page.beside(1)
    assert min(range(1, 7), key=lambda order: counted.supposing(order=order).measure("test_loss")) == 4
    assert 1.95 < page.measure("test_loss") < 2.04
    page.says(f"the {loss(counted)} of order 4")


def test_little_text_needs_both_a_lower_order_and_less_smoothing():
    page = play("language-models", 6)
    tried = list(product(range(2, 7), (0.003, 0.02, 0.1, 1)))
    split = page.on(next(workbench_of(page.scene).held_out.validation_splits(page.scene)))
    assert min(tried, key=lambda each: split.set(order=each[0], smoothing=each[1]).measure("test_loss")) == (
        3,
        0.1,
    )
    assert [each for each in tried if page.set(order=each[0], smoothing=each[1]).solved] == [(3, 0.1)]


def test_a_plain_cell_bridges_a_short_gap_but_not_a_long_one():
    assert play("gates", 1).measure("test_exact") == 1
    page = play("gates", 2)
    assert first_gradient(page) < 1e-6 and 0.4 < first_gradient(page) ** (1 / 31) < 0.6
    assert page.measure("test_exact") < 0.45
    assert page.measure("train_loss") == pytest.approx(math.log(4) / 33, rel=0.2)
    page.answers("Less than a millionth")


@pytest.mark.parametrize("index", [1, 2])
def test_gates_bridge_it(index):
    page = play("gates", 3).beside(index)
    assert first_gradient(page) > 0.01 and page.measure("test_exact") > 0.95


def test_clipping_cures_only_the_explosion():
    page = play("gates", 4)
    clipping = page.beside(1)
    assert page.learner.gain == 5 * play("gates", 2).learner.gain and first_gradient(page) > 1000
    assert page.measure("train_loss") > 2 * clipping.measure("train_loss")
    assert max(page.measure("test_exact"), clipping.measure("test_exact")) < 0.45
    page.answers("Neither")


def test_the_second_letter_reaches_the_last_but_one():
    page = play("gates", 5)
    moved = influence(page.model, inspected(page, page.model), 2, page.model.vocabulary.code("P")).predictions
    assert moved[-3] > 0.9 and np.delete(moved, -3).max() < 0.15


def test_the_repair_takes_more_than_a_gate():
    page = play("gates", 6)
    assert not page.solved and not page.set(cell="lstm").solved
    assert page.set(cell="gated", gain=0.6, gate_bias=4, clip=1).solved


def test_one_vector_fails_on_long_inputs():
    page = play("attention", 1)
    inputs, outputs = page.scene.test.sides()
    is_right, lengths = np.equal(page.model.predict(inputs), outputs), np.array(list(map(len, inputs)))
    assert is_right[lengths <= 4].mean() > 0.7 and is_right[lengths >= 9].mean() < 0.15
    page.answers("Mostly the long ones")


def test_attention_works_backwards():
    page = play("attention", 2)
    shares = Reading.of(page.model, inspected(page, page.model)).attention[0][0].shares
    looks = shares[:-1].argmax(axis=1)
    assert np.corrcoef(looks, np.arange(len(looks)))[0, 1] < -0.95 and page.measure("test_exact") > 0.95
    page.answers("A line from top right to bottom left")


def test_a_transformer_never_looks_ahead():
    page = play("attention", 3)
    layers = Reading.of(page.model, inspected(page, page.model)).attention
    assert not any(np.triu(head.shares, 1).any() for layer in layers for head in layer)
    page.answers("A symbol may not look at later ones")


def test_reversing_needs_positions():
    page = play("attention", 4)
    assert page.measure("train_exact") > 0.5 and page.beside(1).measure("train_exact") < 0.15
    page.answers("Almost never")


def test_twelve_units_need_attention_and_larger_steps():
    page = play("attention", 5)
    assert page.set(attention=True, learning_rate=0.04).solved
    assert not any(page.set(**one).solved for one in ({}, {"attention": True}, {"learning_rate": 0.04}))
