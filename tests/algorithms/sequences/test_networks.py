import math
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from algorithms import create
from algorithms.core.interruption import install_hook
from algorithms.core.learner import last
from algorithms.descent.gradient_check import check_gradient
from algorithms.sequences import cells, training
from algorithms.sequences.cells import lstm, unroll
from algorithms.sequences.fused import unroll_lstm
from algorithms.sequences.inspection import Reading, influence
from algorithms.sequences.layers import log_chances
from algorithms.sequences.rnn import line_surprise

LINES = (["abca", "b", "ccabbac", "ba"],)
EQUAL = ["abc", "b", "ccab"], ["xyx", "a", "abyc"]
UNEQUAL = ["abc", "b", "ccab", ""], ["x", "aya", "", "cc"]
CELLS = ("plain", "gated", "lstm")
CASES = [
    *(("rnn", {"cell": cell}, data) for cell in CELLS for data in (LINES, EQUAL)),
    *(("seq2seq", {"cell": cell, "attention": on}, UNEQUAL) for cell in CELLS for on in (False, True)),
    ("transformer", {}, LINES),
    ("transformer", {"heads": 3, "layers": 1}, UNEQUAL),
]
every_network = pytest.mark.parametrize(("key", "settings", "data"), CASES)


def trained(key, settings, data, epochs=8):
    return create(key, **{"units": 6, "epochs": epochs, "learning_rate": 0.05, **settings}).fit(*data)


@every_network
def test_gradients_agree_with_finite_differences(key, settings, data):
    learner = create(key, units=4, clip=0, l2=0.01, window=5, **settings)
    objective = learner.objective(learner.prepare(*data))
    theta = objective.initial + np.random.default_rng(0).normal(0, 0.3, len(objective.initial))
    assert check_gradient(objective, theta, np.arange(objective.n), most=60).relative_error < 1e-6


@every_network
def test_padding_never_counts(key, settings, data):
    learner = create(key, units=4, clip=0, **settings)
    objective = learner.objective(learner.prepare(*data))
    theta, counts = objective.initial.astype(float), [len(line) + 1 for line in data[-1]]
    alone = [objective.data_gradient(theta, np.array([row]), None) for row in range(objective.n)]
    loss, gradient = objective.data_gradient(theta, np.arange(objective.n), None)
    assert loss == pytest.approx(np.average([part[0] for part in alone], weights=counts))
    assert gradient == pytest.approx(np.average([part[1] for part in alone], axis=0, weights=counts))


@every_network
def test_the_loss_is_that_of_the_chances_given_only_the_past(key, settings, data):
    model, surprises = trained(key, settings, data), []
    for row, line in enumerate(data[-1]):
        given = data[0][row] if len(data) == 2 else None
        for place, symbol in enumerate([*line, ""]):
            chances = model.probabilities(line[:place], input=given)
            assert sum(chances.values()) == pytest.approx(1, abs=1e-5)
            surprises.append(-math.log(chances[symbol]))
    assert model.loss(*data) == pytest.approx(np.mean(surprises), rel=1e-4)


@pytest.mark.parametrize(("key", "settings", "data"), [case for case in CASES if len(case[2]) == 2])
def test_exact_is_the_share_of_predictions_that_are_right(key, settings, data):
    for epochs in (6, 40):
        model = trained(key, settings, data, epochs)
        right = np.mean(
            [ours == wanted for ours, wanted in zip(model.predict(data[0]), data[1], strict=True)]
        )
        assert model.score(model.encode(*data)).exact == right
    assert right > 0.5


@pytest.mark.parametrize("cell", CELLS)
@pytest.mark.fast_form("rnn")
def test_the_recurrent_loss_is_the_plain_rules(cell):
    model = trained("rnn", {"cell": cell}, LINES)
    lines = [[model.vocabulary.code(symbol) for symbol in line] for line in LINES[0]]
    summed = sum(line_surprise(model.weights, getattr(cells, cell), line) for line in lines)
    assert model.loss(*LINES) == pytest.approx(summed / sum(len(line) + 1 for line in lines), rel=1e-5)


@pytest.mark.fast_form("rnn", "seq2seq")
def test_the_fused_lstm_is_the_plain_one():
    rng = np.random.default_rng(0)
    drive, U, (s, c) = rng.normal(size=(5, 3, 16)), rng.normal(size=(4, 16)), rng.normal(size=(2, 3, 4))
    plain, fused = unroll(lstm, drive, U, s, c), unroll_lstm(drive, U, s, c)
    d = rng.normal(size=(2, 5, 3, 4))
    for ours, rule in zip(
        [*fused[:2], *fused.backward(*d)[:4]], [*plain[:2], *plain.backward(*d)[:4]], strict=True
    ):
        assert ours == pytest.approx(rule)


def test_a_batch_in_several_parts_gives_the_same_gradient(monkeypatch):
    learner = create("transformer", units=4)
    objective = learner.objective(learner.prepare(*LINES))
    theta, rows = objective.initial.astype(float), np.arange(4)
    whole = objective.data_gradient(theta, rows, None)
    monkeypatch.setattr(type(objective.network), "symbols_at_once", 6)
    parts = objective.data_gradient(theta, rows, None)
    assert parts[0] == pytest.approx(whole[0])
    assert parts[1] == pytest.approx(whole[1])


def test_clipping_keeps_the_direction():
    assert training.clipped(np.array([3.0, 4.0]), 1) == pytest.approx([0.6, 0.8])
    assert training.clipped(np.array([3.0, 4.0]), 6) == pytest.approx([3, 4])
    assert training.clipped(np.array([3e30, 4e30], np.float32), 1) == pytest.approx([0.6, 0.8])


@pytest.mark.parametrize("key", ["rnn", "transformer"])
def test_steps_are_repeatable_and_never_change(key):
    steps = list(create(key, units=4, epochs=3, batch_size=2).train(*LINES))
    again = [step.model.theta.copy() for step in create(key, units=4, epochs=3, batch_size=2).train(*LINES)]
    assert len(steps) == 7
    assert all((step.model.theta == theta).all() for step, theta in zip(steps, again, strict=True))
    assert steps[-1].model.theta.dtype == np.float32
    assert steps[-1].loss == pytest.approx(steps[-1].model.loss(*LINES))


@pytest.mark.parametrize("key", ["rnn", "transformer"])
def test_training_carries_on_when_an_edit_brings_and_takes_symbols(key):
    learner = create(key, units=6, epochs=30)
    before = last(learner.train(["abcd", "bd"]))
    steps = list(learner.train(["bcd", "bd", "+b"], start=before))
    assert not steps[0].restarted
    old, new = before.model.probabilities("bc"), steps[0].model.probabilities("bc")
    assert new["d"] / new[""] == pytest.approx(old["d"] / old[""], rel=1e-3)
    assert steps[-1].loss < steps[0].loss
    assert next(create(key, units=8).train(["abcd"], start=before)).restarted
    assert next(learner.train(["ab"], ["ba"], start=before)).restarted


def test_a_long_line_is_read_in_pieces_and_can_be_interrupted():
    learner, calls = create("rnn", units=4, window=10, batch_size=10**6), []
    install_hook(lambda: calls.append(1))
    try:
        model = last(islice(learner.train(["abcde" * 4_000]), 2)).model
    finally:
        install_hook(None)
    assert len(calls) > 10
    surprise = model.score(model.encode(["abcde" * 7])).surprise
    assert len(surprise) == 36
    assert surprise[10:20] == pytest.approx(surprise[20:30])


def test_unseen_symbols_are_left_out_and_rare_ones_share_a_row(monkeypatch):
    model = trained("rnn", {}, LINES)
    surprise = model.score(model.encode(["a€b"])).surprise
    assert np.isnan(surprise).tolist() == [False, True, False, False]
    assert model.loss(["a€b"]) == pytest.approx(np.nanmean(surprise))
    monkeypatch.setattr(training, "MAX_OWN_SYMBOLS", 2)
    model = trained("rnn", {"symbols": "words"}, (["to be or not to be"],))
    assert model.symbols[:3] == ("", "be", "to")
    assert (len(model.symbols), model.vocabulary.merged) == (4, 2)
    assert model.loss(["to or"]) == model.loss(["to question"])


def test_weights_that_blow_up_stop_the_run_and_still_write():
    step = last(create("rnn", cell="plain", optimizer="gd", learning_rate=1e12, clip=0).train(*LINES))
    assert step.outcome.status == "diverged"
    assert "clip" in step.outcome.reason
    assert len(replace(step.model, theta=step.model.theta * np.nan).sample(2, length=5)) == 2


@pytest.mark.parametrize(
    ("key", "data", "cause"),
    [
        ("rnn", UNEQUAL, "“abc” and “x” differ in length"),
        ("seq2seq", LINES, "needs pairs"),
        ("ngram", EQUAL, "single lines"),
        ("rnn", (["", "  "],), "no lines"),
        ("rnn", (["a", 3],), "number 2 is 3"),
        ("rnn", (5,), "list of strings"),
        ("seq2seq", (["a"], ["b", "c"]), "1 inputs but 2 outputs"),
        ("seq2seq", (["a" * 501], ["b"]), "limit is 500"),
        ("rnn", (["a"] * 200_001,), "200,000 lines"),
        ("rnn", (["a" * 3_000_001],), "3,000,000 characters"),
    ],
)
def test_unusable_text_gets_a_sentence(key, data, cause):
    with pytest.raises(ValueError, match=cause):
        create(key).train(*data)


@pytest.mark.parametrize("cell", CELLS)
def test_the_sums_on_show_make_the_values_on_show(cell):
    model = trained("seq2seq", {"cell": cell}, UNEQUAL)
    reading = Reading.of(model, model.encode(["abc"], ["ya"]))
    for name in set(reading.values) - {"memory", "state" * (cell != "plain")}:
        for time in range(7):
            z = sum(reading.sum_of(name, time, 2))
            bent = 1 / (1 + math.exp(-z)) if "gate" in name else math.tanh(z)
            assert reading.values[name][time, 2] == pytest.approx(bent)


def test_the_gradient_on_show_is_that_of_nudging_the_state():
    model = trained("rnn", {"cell": "plain"}, LINES)
    reading = Reading.of(model, model.encode(["abca"]))
    w, state = reading.weights, reading.values["state"][1]

    def final_surprise(s):
        for code in reading.reads[2:]:
            s = np.tanh(w["W"][code] + s @ w["U"] + w["b"])
        return -log_chances(w, s[None])[0, 0]

    slopes = [(final_surprise(state + h) - final_surprise(state - h)) / 2e-6 for h in 1e-6 * np.eye(6)]
    assert reading.gradient_sizes(4)[1] == pytest.approx(np.linalg.norm(slopes), rel=1e-5)


def test_attention_is_the_softmax_of_its_scores_and_never_looks_ahead():
    model = trained("transformer", {}, LINES)
    text = model.encode(["abcab"])
    for head in (head for layer in Reading.of(model, text).attention for head in layer):
        odds = np.exp(head.scores) * np.tri(6)
        assert head.shares == pytest.approx(odds / odds.sum(axis=1, keepdims=True))
    moved = influence(model, text, 3, 1)
    assert moved.predictions[:3].tolist() == [0, 0, 0]
    assert (moved.predictions[3:] > 0).all()
