"""Times a learner beside its peer."""

import math
import time

SECONDS = 0.6  # for each comparison, unless one round takes longer


def compared(name, theirs, ours, target):
    """A row with their processor time over ours: the best of some rounds, taken in turns.

    If the two do different amounts of work, such as moves, each returns its amount as an int, and the times
    for one unit are compared.
    """
    best, whole, started = [math.inf, math.inf], math.inf, time.process_time()
    while time.process_time() - started < SECONDS:
        for at, work in enumerate((theirs, ours)):
            before = time.process_time()
            amount = work()
            taken = time.process_time() - before
            best[at] = min(best[at], taken / (amount if isinstance(amount, int) else 1))
        whole = min(whole, taken)
    return f"{name} ({1000 * whole:,.0f} ms)", best[0] / best[1], ">=", target
