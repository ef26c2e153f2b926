"""The fast form of `svm.smo`: it updates the residuals, and computes only the kernel columns it needs."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import chain, repeat
from math import inf
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import ALL, Array, Rows, take
from algorithms.core.interruption import checkpoint

FEWEST_TO_SHRINK = 1_000  # points
ROUNDS = (450, 300, 300, 600)  # pairs; later rounds are as long as the last
ROUND_BYTES = 32_000_000  # for all machines together
FIRST_ROUND_BYTES = 2_000_000  # the first pairs seldom repeat a point, and a small cache is quicker to fill


class Machine(NamedTuple):
    """The state of one two-class machine in the dual problem. signs: y = ±1, (n,). beta: y α, (n,).

    A point's residual is y − Σ_j β_j k(x, x_j), which is minus the dual's derivative with respect to its β.
    `rising` holds the residuals of `rows`, with −∞ where β cannot rise. `falling` holds the same residuals,
    with +∞ where β cannot fall.
    """

    signs: Array
    beta: Array
    rising: Array
    falling: Array
    rows: Rows = ALL  # the points that this round optimises
    dual: float = 0.0  # ½ Σ Σ β_i β_j k_ij − Σ α_i
    pair: tuple[int, int] | None = None
    moved: float = 0.0
    violation: float = 0.0
    updates: int = 0  # the pairs that have been optimised

    @classmethod
    def at_zero(cls, signs: Array) -> "Machine":
        return cls(signs, np.zeros(len(signs)), *_masked_residuals(signs, signs > 0, signs < 0))

    def at(self, beta: Array, residuals: Array, C: float) -> "Machine":
        """The machine at any other β, given the residuals of all points there."""
        high, low = np.maximum(0, C * self.signs), np.minimum(0, C * self.signs)
        rising, falling = _masked_residuals(residuals, beta < high, beta > low)
        dual = float(-beta @ (self.signs + residuals) / 2)
        return self._replace(beta=beta, rising=rising, falling=falling, dual=dual)

    def residuals(self) -> Array:
        return np.where(self.rising > -inf, self.rising, self.falling)

    def offset(self) -> float:
        """A point with 0 < α < C lies on the margin, so its residual is θ₀."""
        rising, falling = self.rising, self.falling
        free = rising == falling
        return float(rising[free].mean() if free.any() else (rising.max() + falling.min()) / 2)


def optimise(
    machine: Machine,
    column: Callable[[int], Array],
    diagonal: Array,
    C: float,
    tolerance: float,
    unseen: int,
    machines: int,
) -> Iterator[Machine]:
    """Yield the machine after each pair. `column(i)` is k(x_i, every point), and `diagonal` k(x, x).

    The machines before pair number `unseen` may be left out, but the last one never is.

    With many points, most β soon stay at a bound. Each round skips those points (this is called shrinking),
    and updates their residuals afterwards.
    """
    room = ROUND_BYTES // machines
    if len(diagonal) < FEWEST_TO_SHRINK:
        yield from optimise_pairs(machine, column, diagonal, C, tolerance, unseen, inf, room)
        return
    residuals = machine.residuals()
    high, low = np.maximum(0, C * machine.signs), np.minimum(0, C * machine.signs)
    for length in chain(ROUNDS, repeat(ROUNDS[-1])):
        before = machine.beta
        rising, falling = _masked_residuals(residuals, before < high, before > low)
        if not rising.max() - falling.min() >= tolerance:
            return
        rows = np.flatnonzero((rising >= falling.min()) | (falling <= rising.max()))
        kept = rows if len(rows) < len(high) else ALL
        start = machine._replace(rising=rising[kept], falling=falling[kept], rows=kept)
        until, cache_bytes = start.updates + length, room if start.updates else min(room, FIRST_ROUND_BYTES)
        for machine in optimise_pairs(start, column, diagonal, C, tolerance, unseen, until, cache_bytes):
            yield machine
        if len(rows) == len(high):
            residuals = machine.residuals()
        else:
            change = machine.beta - before
            for point in np.flatnonzero(change).tolist():
                residuals -= change.item(point) * column(point)


def optimise_pairs(
    machine: Machine,
    column: Callable[[int], Array],
    diagonal: Array,
    C: float,
    tolerance: float,
    unseen: int = 0,
    until: float = inf,
    cache_bytes: int = FIRST_ROUND_BYTES,
) -> Iterator[Machine]:
    """Optimise the machine's `rows`. i and j index those rows; a and b index the same points in the data.

    It stops at pair number `until`. At the optimum no β that can rise has a larger residual than one that
    can fall.
    """
    signs, _, _, _, rows, dual, _, _, _, updates = machine
    beta, rising, falling = machine.beta.copy(), machine.rising.copy(), machine.falling.copy()
    high, low = np.maximum(0, C * signs[rows]), np.minimum(0, C * signs[rows])
    halves, work, earlier_falling = diagonal[rows] / 2, np.empty(len(high)), np.empty(len(high))
    # Single numbers are quicker to use through memory views, and NumPy prefers a 0-d array to a float.
    betas, highs, lows, selves, points = _views(beta, high, low, diagonal, np.arange(len(signs))[rows])
    rises, falls, earlier_falls, changes = _views(rising, falling, earlier_falling, work)
    scalar, floor = np.zeros(()), np.full(len(high), 5e-13)
    (scalar_view,), cached = _views(scalar.reshape(1)), lru_cache(maxsize=cache_bytes // (16 * len(points)))

    @cached
    def k(i: int) -> Array:
        return take(column(points[i]), rows)

    @cached
    def root_half_curvatures(i: int) -> Array:
        values: Array = halves - k(i)
        values += halves.item(i)
        np.sqrt(np.maximum(values, floor, out=values), values)
        return values

    def current() -> Machine:
        arrays = beta.copy(), rising.copy(), falling.copy()
        violation = top_before - earlier_falls[earlier_falling.argmin()]
        return Machine(signs, *arrays, rows, dual, (a, b), moved, violation, updates)

    add, subtract, multiply, divide, shown = np.add, np.subtract, np.multiply, np.divide, updates
    while updates < until:
        i = int(rising.argmax())
        scalar_view[0] = top = rises[i]
        # Second-order choice: moving the pair (i, j) freely would gain gap² / (2 · curvature).
        j = int(divide(subtract(scalar, falling, work), root_half_curvatures(i), work).argmax())
        bottom = falls[j]
        if not ((gap := top - bottom) >= tolerance or top - falls[falling.argmin()] >= tolerance):
            break
        a, b, k_i = points[i], points[j], k(i)
        if (curvature := selves[a] + selves[b] - 2.0 * k_i.item(j)) < 1e-12:
            curvature = 1e-12
        room_a, room_b, moved = highs[i] - betas[a], betas[b] - lows[j], gap / curvature
        if room_a < moved or room_b < moved:
            moved = min(room_a, room_b)
        betas[a] = beta_a = highs[i] if moved == room_a else betas[a] + moved
        betas[b] = beta_b = lows[j] if moved == room_b else betas[b] - moved

        scalar_view[0] = moved
        multiply(subtract(k(j), k_i, work), scalar, work)
        add(rising, work, rising)
        falling, earlier_falling = add(falling, work, earlier_falling), falling
        falls, earlier_falls, at_i, at_j = earlier_falls, falls, top + changes[i], bottom + changes[j]
        rises[i], falls[i] = at_i if beta_a < highs[i] else -inf, at_i if beta_a > lows[i] else inf
        rises[j], falls[j] = at_j if beta_b < highs[j] else -inf, at_j if beta_b > lows[j] else inf
        dual -= moved * (gap - moved * curvature / 2.0)
        top_before, updates = top, updates + 1
        if updates >= unseen:
            shown = updates
            yield current()
        elif not updates % 64:
            checkpoint()
    if updates > shown:
        yield current()


def _views(*arrays: Array) -> list[Any]:
    return [array.data for array in arrays]


def _masked_residuals(residuals: Array, can_rise: Array, can_fall: Array) -> tuple[Array, Array]:
    return np.where(can_rise, residuals, -inf), np.where(can_fall, residuals, inf)
