"""A state machine as circles and arrows."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from algorithms.core.arrays import Array
from algorithms.sequences.machine import Machine
from playground.render.boxes import Box
from playground.render.marks import Area, Arrows, Dots, Label, Line, Mark, Tint, joined
from playground.wording import shortened
from playground.workbenches.sequences.pictures.paper import Paper, shown

_TURN = np.exp(2j * np.pi * np.linspace(0, 1, 41))
_ALONG = np.linspace(0, 1, 40)
MOST_LABELLED = 60  # arrows; with more, only those in use are labelled


class Diagram:
    """Pixel positions are complex numbers, x + iy. The states lie on an ellipse, the first at the left."""

    def __init__(self, machine: Machine, paper: Paper, room: Box) -> None:
        self.machine, self.paper, count = machine, paper, len(machine.g)
        self.radius = float(np.clip(min(room.width, room.height) / (4.2 + 1.1 * count), 5, 30))
        reach = 2.1 * self.radius + 14
        across, up = max(room.width / 2 - reach, 1), max(room.height / 2 - reach, 1)
        angles = np.pi + 2 * np.pi * (np.arange(count) + (count == 4) / 2) / count
        stretch = 1.3 if count == 4 else float(count > 1)
        offsets = stretch * (min(across, 55 + 30 * count) * np.cos(angles) + 1j * up * np.sin(angles))
        self.middle = complex(room.left + room.width / 2, room.top + room.height / 2)
        self.centres = dict(zip(machine.g, (self.middle + offsets).tolist(), strict=True))

    def state_at(self, x: float, y: float) -> str | None:
        return next(
            (s for s, centre in self.centres.items() if abs(complex(x, y) - centre) <= self.radius), None
        )

    def marks(
        self,
        symbols: Sequence[str],
        taken: Mapping[tuple[str, str], int],
        current_states: Sequence[str],
        stuck: Collection[tuple[str, str]],
    ) -> list[Mark]:
        """Draw the machine.

        `taken` gives the input that has just used each entry of f. `current_states` gives each input's state,
        and `stuck` the missing entries at which an input has stopped.
        """
        machine, r = self.machine, self.radius
        circles = [self._xy(centre + r * _TURN) for centre in self.centres.values()]
        held = [self._xy(self.centres[state] + r * _TURN) for state in set(current_states)]
        marks: list[Mark] = [
            Area(joined(held), "accent", 0.16, name="current state"),
            Line(joined(circles), "ink", 1.6),
        ]
        edges = defaultdict(list)
        for (state, symbol), following in machine.f.items():
            edges[state, following].append(symbol)
        unused = []
        for (state, following), own in edges.items():
            path = self._path(state, following)
            used_by = next((taken[state, x] for x in own if (state, x) in taken), None)
            if used_by is None:
                unused.append(path)
            else:
                marks += self._arrows([path], used_by, 2.8)
            if used_by is not None or len(edges) <= MOST_LABELLED:
                # Crossing arrows share their middles, so each is labelled nearer its start.
                at = path[len(path) // 2 if state == following or len(self.centres) < 4 else len(path) // 3]
                text = shortened(", ".join(map(shown, own)), 14)
                marks.append(self._label(at, text, "ink" if used_by is None else used_by))
        start = self.centres[machine.start]
        unused.append(start + self._outward(machine.start) * np.exp(-1.25j) * (r + 22 * (1 - _ALONG)))
        marks += self._arrows(unused, "muted", 1.4, "transition")
        for state, centre in self.centres.items():
            marks.append(
                self.paper.texts(Box(centre.real - r, centre.imag - 0.68 * r, 2 * r, 0.76 * r), [[state]])
            )
            output = Box(centre.real - 0.8 * r, centre.imag + 0.04 * r, 1.6 * r, 0.62 * r)
            marks.append(self.paper.texts(output, [[f"y = {machine.g[state] or '–'}"]], "muted"))
            if lacking := [x for x in symbols if (state, x) not in machine.f]:
                marks += self._missing(state, lacking, any((state, x) in stuck for x in lacking))
        for number, state in enumerate(current_states):
            turn = 0.42 * current_states[:number].count(state) - np.pi / 2 + 0.5
            marks.append(
                Dots(self._xy(self.centres[state] + r * np.exp(1j * turn))[None], number, 11, number)
            )
        return marks

    def _missing(self, state: str, symbols: list[str], is_reached: bool) -> list[Mark]:
        way = self.centres[state] + self._outward(state) * np.exp(1.25j) * (
            self.radius + np.array([0, 20, 30])
        )
        text = shortened(", ".join(map(shown, symbols)), 10) + " ?"
        return [
            Line(
                self._xy(way[:2]),
                "warning",
                2.6 if is_reached else 1.3,
                dashed=not is_reached,
                name="missing transition",
            ),
            self._label(way[2], text, "warning", small=not is_reached),
        ]

    def _label(self, at: complex, text: str, tint: Tint, small: bool = True) -> Label:
        x, y = self._xy(at).tolist()
        return Label(x, y, text, tint, plate=True, small=small)

    def _outward(self, state: str) -> complex:
        away = self.centres[state] - self.middle
        return complex(away / abs(away)) if abs(away) > 1e-6 else -1j

    def _path(self, state: str, following: str) -> Array:
        """The curve of an arrow: a loop that points outwards, or an arc that avoids the opposite arrow."""
        a, b, r, t = self.centres[state], self.centres[following], self.radius, _ALONG
        if state == following:
            out = self._outward(state)
            path = a + out * (1.25 * r - 0.62 * r * np.exp(2j * np.pi * t))
        else:
            bend = (a + b) / 2 - 1j * (b - a) / abs(b - a) * min(0.22 * abs(b - a), 44)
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

    def _arrows(self, paths: list[Array], tint: Tint, width: float, name: str = "") -> list[Mark]:
        curves = np.array(paths)
        heading = curves[:, -1] - curves[:, -4]
        tails = curves[:, -1] - 15 * heading / np.maximum(abs(heading), 1e-9)
        return [
            Line(joined(self._xy(curves)), tint, width),
            Arrows(self._xy(tails), self._xy(curves[:, -1]), tint, width, name=name),
        ]

    def _xy(self, places: Array | complex) -> Array:
        given = np.asarray(places)
        return self.paper.places(np.stack([given.real, given.imag], axis=-1))
