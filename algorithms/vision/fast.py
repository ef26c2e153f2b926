"""The same passes as in `network.py`, arranged for speed.

The batch is the last axis, so that a pixel of every picture is one short row in memory. One `take` of such
rows lays out all patches, padding included, and a convolution is then one matrix product. The patches are
ordered by their place in the pooling window, which makes pooling a maximum over a few long rows. Offsets and
ReLU come after pooling, where there are fewer values: neither changes which value is the largest.
"""

from functools import lru_cache

import numpy as np

from algorithms.core.arrays import Array
from algorithms.vision.network import Architecture, Stage

LEAST_LOG_ODDS = -40.0  # smaller odds would turn into subnormal numbers, which are a hundred times slower
WIDEST_LOOP = 16  # members of a pooling window


@lru_cache(maxsize=32)
def _patch_indices(stage: Stage, kernel: int) -> tuple[Array, Array]:
    """Two index arrays: the input row of each patch row, and the patch rows that use each input row.

    The second is (kernel², input rows). In both, the index after the last row means "none", and that row
    holds zeros.
    """
    channels, _, side, pool = stage
    inputs = channels * side * side
    channel, i, j, down, across, row, column = np.indices(
        (channels, kernel, kernel, pool, pool, stage.pooled, stage.pooled), sparse=True
    )
    row, column = row * pool + down + i - (kernel - 1) // 2, column * pool + across + j - (kernel - 1) // 2
    inside = (row >= 0) & (row < side) & (column >= 0) & (column < side)
    sources = np.where(inside, (channel * side + row) * side + column, inputs)
    uses = np.full((kernel * kernel, inputs + 1), sources.size)
    uses[i * kernel + j, sources] = np.arange(sources.size).reshape(sources.shape)
    return sources.ravel(), np.ascontiguousarray(uses[:, :-1])


class FastConvolution:
    """One stage's buffers. `x` and `out` are (channels · side² + 1, batch), and end in a row of zeros."""

    def __init__(self, stage: Stage, kernel: int, x: Array) -> None:
        batch, dtype = x.shape[1], x.dtype
        self.x, (self.sources, self.uses) = x, _patch_indices(stage, kernel)
        self.rows = np.zeros((len(self.sources) + 1, batch), dtype)
        self.patches = self.rows[:-1].reshape(stage.channels * kernel * kernel, -1)
        self.z = np.empty((stage.filters, stage.pool**2, stage.pooled**2 * batch), dtype)
        self.sums = self.z.reshape(stage.filters, -1)
        self.top = np.empty_like(self.z[:, 0])
        self.wins = np.empty(self.z.shape, bool)
        self.out = np.zeros((stage.filters * stage.pooled**2 + 1, batch), dtype)
        self.a = self.out[:-1].reshape(self.top.shape)

    def forward(self, W: Array, b: Array) -> None:
        self.x.take(self.sources, 0, self.rows[:-1], "clip")
        np.dot(W.reshape(len(W), -1), self.patches, self.sums)
        np.maximum.reduce(self.z, 1, out=self.top)
        np.add(self.top, b[:, None], self.a)
        np.maximum(self.a, 0, out=self.a)

    def backward(self, da: Array, dW: Array, db: Array) -> None:
        """Overwrites z with its gradient."""
        da = da.reshape(self.a.shape) * (self.a > 0)
        np.add.reduce(da, 1, out=db)
        wins = np.equal(self.z, self.top[:, None], self.wins)
        if wins.shape[1] > WIDEST_LOOP:
            wins = np.arange(wins.shape[1])[:, None] == wins.argmax(axis=1)[:, None]
        else:
            claimed = wins[:, 0]
            for member in range(1, wins.shape[1]):
                wins[:, member] &= ~claimed
                claimed = claimed | wins[:, member]
        np.multiply(wins, da[:, None], self.z)
        dW.reshape(len(dW), -1)[:] = self.patches.dot(self.sums.T).T

    def input_gradient(self, W: Array) -> Array:
        """Overwrites the patches with their gradient."""
        np.dot(W.reshape(len(W), -1).T, self.sums, self.patches)
        return np.asarray(np.add.reduce(self.rows.take(self.uses, 0, None, "clip"), 0))


class FastPass:
    """Buffers for batches of one size. Only one thread may use it."""

    def __init__(self, architecture: Architecture, batch: int, dtype: type = np.float32) -> None:
        count = sum(architecture.weight_counts)
        self.vector: Array = np.zeros(count, dtype)
        self.gradient: Array = np.zeros(count, dtype)
        layers, slopes = architecture.layers(self.vector), architecture.layers(self.gradient)
        x: Array = np.zeros((architecture.side**2 + 1, batch), dtype)
        self.pixels, self.columns = x[:-1], np.arange(batch)
        self.convolutions = []
        for stage, layer, slope in zip(architecture.stages, layers, slopes, strict=False):
            self.convolutions.append((FastConvolution(stage, architecture.kernel, x), layer, slope))
            x = self.convolutions[-1][0].out
        self.flat = x[:-1]
        self.dense = list(zip(layers, slopes, strict=True))[len(self.convolutions) :]

    def forward(
        self, vector: Array, pictures: Array, dropout: float = 0.0, rng: np.random.Generator | None = None
    ) -> list[Array]:
        """What each dense layer is given, and then the scores: all (units, batch)."""
        self.vector[:] = vector
        self.pixels[:] = pictures.reshape(len(pictures), -1).T
        for convolution, (W, b, _), _ in self.convolutions:
            convolution.forward(W, b)
        values = [self.flat]
        for number, ((W, b, _), _) in enumerate(self.dense, 1):
            z = W.dot(values[-1])
            z += b[:, None]
            if number < len(self.dense):
                np.maximum(z, 0, out=z)
                if dropout and rng is not None:
                    z *= rng.random(z.shape, np.float32) >= dropout
                    z /= 1 - dropout
            values.append(z)
        return values

    def backward(
        self, values: list[Array], labels: Array, share: float, dropout: float = 0.0, frozen: bool = False
    ) -> tuple[float, Array]:
        """`share` times the summed log loss, and its gradient in a buffer that the next call overwrites."""
        shifted = values[-1] - np.maximum.reduce(values[-1], 0)
        dz = np.exp(np.maximum(shifted, LEAST_LOG_ODDS))
        totals = np.add.reduce(dz, 0)
        loss = float(np.add.reduce(np.log(totals) - shifted[labels, self.columns]))
        dz /= totals
        dz[labels, self.columns] -= 1
        dz *= share
        for number in reversed(range(len(self.dense))):
            (W, _, _), (dW, db, _) = self.dense[number]
            np.dot(dz, values[number].T, dW)
            np.add.reduce(dz, 1, out=db)
            if number:
                dz = W.T.dot(dz)
                dz *= values[number] > 0
                if dropout:
                    dz /= 1 - dropout
        if self.convolutions and not frozen:
            da = W.T.dot(dz)
            for number in reversed(range(len(self.convolutions))):
                convolution, (W, _, _), (dW, db, _) = self.convolutions[number]
                convolution.backward(da, dW, db)
                if number:
                    da = convolution.input_gradient(W)
        return loss * share, self.gradient


def pictures_at_once(architecture: Architecture) -> int:
    """How many pictures make a pass that is efficient, and short enough to be interrupted."""
    area = architecture.kernel**2
    values = sum((s.channels * area + s.filters) * s.side**2 for s in architecture.stages)
    return int(np.clip(2 ** int(np.log2(600_000 / (values + architecture.side**2) + 1)), 4, 128))
