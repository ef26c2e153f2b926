"""Every learner for sequences against its peer: on a few lines, on many, and on long lines of many symbols.

The networks train for one epoch against PyTorch. The hidden Markov model makes ten rounds against hmmlearn.
"""

from collections import Counter
from functools import partial

import numpy as np
import torch
from torch import nn

from algorithms import create
from tests.benchmarks.comparing import compared
from tests.benchmarks.seed import SEED

SIZES = (200, 8, 10), (4_000, 12, 26), (300, 60, 200)  # lines, their length, and the kinds of symbol
UNITS = 32


def encoded(lines):
    """The symbols' numbers, (length + 1, lines) with 0 for the end, and how many kinds there are."""
    numbers = {symbol: at for at, symbol in enumerate(sorted(set("".join(lines))), 1)}
    return torch.tensor([[*map(numbers.get, line), 0] for line in lines]).T, len(numbers) + 1


def train(lines, make):
    """`make` gives the modules, and a function from the symbols that are read to the states."""
    targets, size = encoded(lines)
    (modules, states), output = make(size), nn.Linear(UNITS, size)
    weights = list(nn.ModuleList([*modules, output]).parameters())
    adam = torch.optim.Adam(weights, 0.01)
    for rows in torch.randperm(len(lines)).split(32):
        scores = output(states(targets[:, rows].roll(1, 0)))
        adam.zero_grad()
        nn.functional.cross_entropy(scores.flatten(0, 1), targets[:, rows].flatten()).backward()
        nn.utils.clip_grad_norm_(weights, 1.0)
        adam.step()


def rnn(size):
    cell = nn.LSTM(size, UNITS)
    return [cell], lambda reads: cell(nn.functional.one_hot(reads, size).float())[0]


def seq2seq(size):
    encoder, decoder = nn.LSTM(size, UNITS), nn.LSTM(size, UNITS)
    query, join = nn.Linear(UNITS, UNITS), nn.Linear(2 * UNITS, UNITS)

    def states(reads):
        symbols = nn.functional.one_hot(reads, size).float()
        h, last = encoder(symbols[1:])
        s, h = decoder(symbols, last)[0], h.transpose(0, 1)
        mixed = nn.functional.scaled_dot_product_attention(query(s).transpose(0, 1), h, h)
        return torch.tanh(join(torch.cat([s, mixed.transpose(0, 1)], 2)))

    return [encoder, decoder, query, join], states


def transformer(size):
    embedding = nn.Embedding(size, UNITS)
    layer = nn.TransformerEncoderLayer(UNITS, 2, 2 * UNITS, dropout=0, norm_first=True)
    layers = nn.TransformerEncoder(layer, 2, nn.LayerNorm(UNITS), enable_nested_tensor=False)
    mask = nn.Transformer.generate_square_subsequent_mask
    return [embedding, layers], lambda reads: layers(embedding(reads), mask(len(reads)), is_causal=True)


def hmm(lines):
    from hmmlearn.hmm import CategoricalHMM

    symbols = encoded(lines)[0][:-1].T.numpy() - 1
    model = CategoricalHMM(4, n_iter=10, tol=-np.inf, implementation="scaling", random_state=SEED)
    return model.fit(symbols.reshape(-1, 1), list(map(len, lines)))


def ngram(lines):
    padded = (f"^^{line}$" for line in lines)
    counts = Counter(gram for line in padded for gram in zip(line, line[1:], line[2:], strict=False))
    totals = Counter()
    for gram, count in counts.items():
        totals[gram[:2]] += count
    return counts, totals


def parity_rules(lines):
    symbols = sorted(set("".join(lines)))
    return [(str(s), x, str((s + at) % 2)) for s in (0, 1) for at, x in enumerate(symbols)]


def state_machine(lines):
    f, g, outputs = {(s, x): after for s, x, after in parity_rules(lines)}, {"0": "e", "1": "o"}, []
    for line in lines:
        state = "0"
        outputs.append("".join(g[state := f[state, symbol]] for symbol in line))
    return outputs


def our_state_machine(lines):
    return create("state-machine", f=parity_rules(lines), g="0 e; 1 o").fit(lines).predict(lines)


PAIRS = {
    "state-machine": (state_machine, our_state_machine, 0.3),
    "ngram": (ngram, lambda lines: create("ngram", order=3).fit(lines), 0.6),
    "hmm": (hmm, lambda lines: create("hmm", states=4, rounds=10, tolerance=0).fit(lines), 0.6),
    "rnn": (partial(train, make=rnn), lambda lines: create("rnn", epochs=1).fit(lines), 0.6),
    "seq2seq": (partial(train, make=seq2seq), lambda x: create("seq2seq", epochs=1).fit(x, x), 0.6),
    "transformer": (partial(train, make=transformer), lambda x: create("transformer", epochs=1).fit(x), 0.6),
}


def random_lines(count, length, kinds):
    codes = np.random.default_rng([SEED, count]).integers(kinds, size=(count, length))
    return ["".join(chr(ord("一") + code) for code in line) for line in codes.tolist()]


def figures(*keys):
    torch.set_num_threads(1)
    for key in keys or PAIRS:
        *works, target = PAIRS[key]
        for count, length, kinds in SIZES:
            lines = random_lines(count, length, kinds)
            for work in works:
                work(lines[:20])  # imports are not part of the measurement
            name = f"{key}, {count:,} lines of {length}, {kinds} symbols"
            yield compared(name, *(partial(work, lines) for work in works), target)
