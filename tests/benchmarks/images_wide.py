"""Every learner for images against PyTorch: on a few small pictures, on many, and on large ones.

Both sides train for one epoch with Adam, and then predict the same pictures.
"""

from functools import partial

import numpy as np
import torch
from torch import nn

from algorithms import create
from tests.benchmarks.comparing import compared
from tests.benchmarks.seed import SEED

SIZES = (300, 8), (10_000, 8), (1_500, 32)  # pictures, and their side
EDGES = [[-1.0, 0.0, 1.0]] * 3


def train(network, inputs, targets, loss, batch_size):
    adam = torch.optim.Adam(network.parameters(), 0.005)
    for batch in torch.randperm(len(inputs)).split(batch_size):
        adam.zero_grad()
        loss(network(inputs[batch]), targets[batch]).backward()
        adam.step()
    with torch.no_grad():
        return [network(part) for part in inputs.split(256)]


def their_cnn(images, y):
    stages = [(nn.Conv2d(a, b, 3, padding="same"), nn.ReLU(), nn.MaxPool2d(2)) for a, b in ((1, 8), (8, 16))]
    dense = nn.Linear(images[0].size, 64), nn.ReLU(), nn.Linear(64, 10)
    network = nn.Sequential(*stages[0], *stages[1], nn.Flatten(), *dense)
    return train(network, torch.tensor(images)[:, None], torch.tensor(y), nn.functional.cross_entropy, 32)


def their_autoencoder(images, y):
    pixels = torch.tensor(images).flatten(1)
    encoder = nn.Linear(pixels.shape[1], 64), nn.ReLU(), nn.Linear(64, 2)
    decoder = nn.Linear(2, 64), nn.ReLU(), nn.Linear(64, pixels.shape[1]), nn.Sigmoid()
    return train(nn.Sequential(*encoder, *decoder), pixels, pixels, nn.functional.mse_loss, 64)


def their_filter(images, y):
    return nn.functional.conv2d(torch.tensor(images).double()[:, None], torch.tensor([[EDGES]]).double())


PAIRS = {
    "cnn": (their_cnn, lambda images, y: create("cnn", epochs=1).fit(images, y).predict(images)),
    "autoencoder": (their_autoencoder, lambda x, y: create("autoencoder", epochs=1).fit(x).reconstruct(x)),
    "filter": (their_filter, lambda images, y: create("filter", weights=EDGES).fit(images).predict(images)),
}


def figures(*keys):
    torch.set_num_threads(1)
    for key in keys or PAIRS:
        for count, side in SIZES:
            rng = np.random.default_rng([SEED, count])
            images, y = rng.random((count, side, side), np.float32) ** 4, rng.integers(10, size=count)
            for work in PAIRS[key]:
                work(images[:100], y[:100])  # imports are not part of the measurement
            jobs = (partial(work, images, y) for work in PAIRS[key])
            yield compared(f"{key}, {count:,} pictures of {side}×{side}", *jobs, 0.6)
