"""States as circles, with arrows between them. Pixel positions are complex numbers, x + iy."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Self, TypeVar

import numpy as np

from algorithms.core.arrays import Array
from playground.render.boxes import Box, PixelLayout
from playground.render.marks import Area, Arrows, Label, Line, Mark, Tint, joined

State = TypeVar("State", bound=Hashable)
_TURN = np.exp(2j * np.pi * np.linspace(0, 1, 41))
_ALONG = np.linspace(0, 1, 40)


@dataclass(frozen=True, eq=False)
class StateDiagram(Generic[State]):
    page: PixelLayout
    centres: Mapping[State, complex]
    radius: float
    middle: complex  # loops point away from it

    @classmethod
    def on_ellipse(cls, page: PixelLayout, states: Sequence[State], room: Box) -> Self:
        """The first state is at the left."""
        count = len(states)
        radius = float(np.clip(min(room.width, room.height) / (4.2 + 1.1 * count), 5, 30))
        reach = 2.1 * radius + 14
        across, up = max(room.width / 2 - reach, 1), max(room.height / 2 - reach, 1)
        angles = np.pi + 2 * np.pi * (np.arange(count) + (count == 4) / 2) / count
        stretch = 1.3 if count == 4 else float(count > 1)
        offsets = stretch * (min(across, 55 + 30 * count) * np.cos(angles) + 1j * up * np.sin(angles))
        middle = complex(room.left + room.width / 2, room.top + room.height / 2)
        return cls(page, dict(zip(states, (middle + offsets).tolist(), strict=True)), radius, middle)

    def state_at(self, x: float, y: float) -> State | None:
        return next((s for s, at in self.centres.items() if abs(complex(x, y) - at) <= self.radius), None)

    def box(self, state: State) -> Box:
        return Box(self.centres[state].real, self.centres[state].imag, 0, 0).grown(self.radius, self.radius)

    def outward(self, state: State) -> complex:
        away = self.centres[state] - self.middle
        return complex(away / abs(away)) if abs(away) > 1e-6 else -1j

    def path(self, state: State, following: State, lane: int = 0, loop: complex | None = None) -> Array:
        """The curve of an arrow: a loop, or an arc that avoids the opposite arrow.

        Several arcs between two states each take their own lane. `loop` is a loop's direction.
        """
        a, b, r, t = self.centres[state], self.centres[following], self.radius, _ALONG
        if state == following:
            path = a + (loop or self.outward(state)) * (1.25 * r - 0.62 * r * np.exp(2j * np.pi * t))
        else:
            distance = max(abs(b - a), 1e-6)
            bend = (a + b) / 2 - 1j * (b - a) / distance * (min(0.22 * distance, 44) + 56 * lane)
            path = (1 - t) ** 2 * a + 2 * t * (1 - t) * bend + t**2 * b
        clear = np.flatnonzero((abs(path - a) >= r) & (abs(path - b) >= r))
        if len(clear) < 2:
            return np.asarray(path)
        ends = [
            centre + (end - centre) / abs(end - centre) * r
            for centre, end in ((a, path[clear[0]]), (b, path[clear[-1]]))
        ]
        path = np.concatenate([ends[:1], path[clear], ends[1:]])
        return np.asarray(np.interp(t, np.linspace(0, 1, len(path)), path))

    def entry(self, state: State, direction: complex | None = None) -> Array:
        """The short arrow that marks a start."""
        direction = direction or self.outward(state) * np.exp(-1.25j)
        return np.asarray(self.centres[state] + direction * (self.radius + 22 * (1 - _ALONG)))

    def label_place(self, path: Array, is_loop: bool) -> complex:
        """Crossing arrows share their middles, so with many states each is labelled nearer its start."""
        return complex(path[len(path) // 2 if is_loop or len(self.centres) < 4 else len(path) // 3])

    # Marks

    def outlines(
        self, states: Iterable[State], tint: Tint = "ink", width: float = 1.6, gap: float = 0
    ) -> Line:
        return Line(self._circles(states, self.radius + gap), tint, width)

    def discs(self, states: Iterable[State], tint: Tint, opacity: float, name: str = "") -> Area:
        return Area(self._circles(states, self.radius), tint, opacity, name=name)

    def title(self, state: State, text: str) -> Mark:
        """The upper of a state's two lines of text."""
        return self._text(state, text, -0.68, 1.0, 0.76, None)

    def subtitle(self, state: State, text: str, tint: Tint | None = "muted") -> Mark:
        return self._text(state, text, 0.04, 0.8, 0.62, tint)

    def arrows(self, paths: Sequence[Array], tint: Tint, width: float, name: str = "") -> list[Mark]:
        curves = np.array(paths).reshape(len(paths), len(_ALONG))
        heading = curves[:, -1] - curves[:, -4]
        tails = curves[:, -1] - 15 * heading / np.maximum(abs(heading), 1e-9)
        return [
            Line(joined(self.xy(curves)), tint, width),
            Arrows(self.xy(tails), self.xy(curves[:, -1]), tint, width, name=name),
        ]

    def label(self, at: complex, text: str, tint: Tint = "ink", small: bool = True) -> Label:
        x, y = self.xy(at).tolist()
        return Label(x, y, text, tint, plate=True, small=small)

    def xy(self, pixels: Array | complex) -> Array:
        """Pixel positions in the view's coordinates."""
        given = np.asarray(pixels)
        return self.page.places(np.stack([given.real, given.imag], axis=-1))

    def _circles(self, states: Iterable[State], radius: float) -> Array:
        return joined([self.xy(self.centres[state] + radius * _TURN) for state in states])

    def _text(
        self, state: State, text: str, top: float, reach: float, height: float, tint: Tint | None
    ) -> Mark:
        at, r = self.centres[state], self.radius
        return self.page.texts(
            Box(at.real - reach * r, at.imag + top * r, 2 * reach * r, height * r), [[text]], tint
        )
