import math
import unicodedata
from collections import Counter

import numpy as np
import pytest

from algorithms import create
from algorithms.sequences.inspection import influence
from algorithms.sequences.model import tempered
from algorithms.sequences.ngram import count_ngrams, smoothed_chances


def random_lines(seed, count):
    rng = np.random.default_rng(seed)
    return ["".join(rng.choice(list("abc"), rng.integers(1, 7))) for _ in range(count)]


@pytest.mark.parametrize("order", [1, 2, 3, 6])
@pytest.mark.fast_form("ngram")
def test_the_counts_follow_the_plain_rule(order):
    lines, others = random_lines(0, 30), random_lines(1, 10)
    model = create("ngram", order=order, smoothing=0.5).fit(lines)
    codes = model.vocabulary.codes
    counts = count_ngrams([codes[x] for line in lines for x in [*line, ""]], order)

    def rule(context, symbol):
        total = sum(count for gram, count in counts.items() if gram[:-1] == context)
        return smoothed_chances(counts.get((*context, symbol), 0), total, 0.5, 4)

    surprises = []
    for line in others:
        for place, symbol in enumerate([*line, ""]):
            context = (*[0] * order, *(codes[x] for x in line[:place]))[place + 1 :]
            assert model.probabilities(line[:place])[symbol] == pytest.approx(rule(context, codes[symbol]))
            surprises.append(-math.log(rule(context, codes[symbol])))
    assert model.loss(others) == pytest.approx(np.mean(surprises))


def test_a_case_worked_by_hand():
    steps = list(create("ngram", smoothing=0).train(["ab", "", "aa\r\n"]))
    assert steps[0].loss == pytest.approx(math.log(3))
    assert steps[-1].loss == pytest.approx(3 * math.log(3) / 6)
    assert steps[2].model.parameters()["counts"] == [["", "a", 1], ["a", "b", 1]]
    assert steps[5].explain().facts["p(x | c)"] == 0.5
    assert steps[-1].model.loss(["ba"]) == math.inf


def test_an_unseen_symbol_is_left_out_and_what_follows_it_is_a_guess():
    model = create("ngram", smoothing=0).fit(["ab"])
    assert model.loss(["a€b"]) == pytest.approx(math.log(3) / 3)


def test_any_script_and_either_way_of_typing_an_accent():
    composed = ["né 北京 שלום 🙂"]
    model = create("ngram").fit([unicodedata.normalize("NFD", composed[0])])
    assert model.parameters() == create("ngram").fit(composed).parameters()
    words = create("ngram", symbols="words", smoothing=0).fit("the  cat\nthe cat")
    assert words.symbols == ("", "cat", "the")
    assert words.sample(1, "the") == words.sample(1) == words.sample(1, "the ") == ["the cat"]


def test_samples_follow_the_chances_and_the_temperature():
    model = create("ngram", smoothing=0).fit(["a", "a", "a", "b"])
    assert Counter(model.sample(2_000))["a"] == pytest.approx(1_500, abs=60)
    assert Counter(model.sample(2_000, temperature=0.5))["a"] == pytest.approx(1_800, abs=45)
    assert set(model.sample(50, temperature=0)) == {"a"}
    assert tempered(np.array([0.6, 0.4]), 1e-9).tolist() == [1, 0]
    assert model.sample(20, seed=3) == model.sample(20, seed=3) != model.sample(20, seed=4)


def test_a_changed_symbol_reaches_only_as_far_as_the_context():
    model = create("ngram", order=3).fit(random_lines(0, 40))
    moved = influence(model, model.encode(["abcabc"]), 2, 1).predictions
    assert np.flatnonzero(moved).tolist() == [2, 3]
