"""How fast a run plays."""

import math

MAX_SPEED = math.inf
FRESH_RATE = 3.0  # steps a second at the start of an automatically paced run
RESUMED_RATE = 150.0  # and after an edit, whose effect should show at once
LONGEST_CATCH_UP = 0.1  # seconds


class Pace:
    """Decides how many steps are due as time passes.

    With no speed set, the rate grows with the steps taken. So the user can follow the first steps, where most
    happens, and a run of any length ends in a few seconds.
    """

    def __init__(self) -> None:
        self.speed: float | None = None
        self._base, self._taken = FRESH_RATE, 0
        self._credit = self._since = 0.0

    @property
    def rate(self) -> float:
        return self._base + 1.2 * self._taken if self.speed is None else self.speed

    def start(self, now: float, resumed: bool = False) -> None:
        self._base, self._taken, self._since = RESUMED_RATE if resumed else FRESH_RATE, 0, now
        self._credit = 1.0 if resumed else 0.0

    def earned(self, now: float) -> float:
        if self.rate == MAX_SPEED:
            return math.inf
        most = 1.0 + self.rate * LONGEST_CATCH_UP
        self._credit, self._since = min(self._credit + (now - self._since) * self.rate, most), now
        return self._credit

    def spend(self, steps: int) -> None:
        """Record steps that were taken.

        Replaying thinned history can skip more steps than were due, and the run then waits longer.
        """
        self._taken += steps
        self._credit = 0.0 if self.rate == MAX_SPEED else max(self._credit - steps, -self.rate)

    def wait(self, now: float) -> float:
        """Seconds until the next step is due."""
        return 0.0 if self.earned(now) >= 1 else (1 - self._credit) / self.rate
