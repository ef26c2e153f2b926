"""Numbers and states in words."""

import math
from collections.abc import Callable, Sequence

from algorithms.core.step import Outcome


def number_text(value: float, digits: int = 4) -> str:
    """Whole numbers in full, and others to `digits` significant digits."""
    if not math.isfinite(value := float(value)):  # it may be an array with no axes
        return "–" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if (abs(value) < 1e9 and value == round(value)) or 10**digits <= abs(value) < 1e7:
        return f"{round(value):,}".replace("-", "−")
    mantissa, _, exponent = f"{value:.{digits}g}".partition("e")
    return (mantissa + (f"e{int(exponent)}" if exponent else "")).replace("-", "−")


def percent_text(share: float) -> str:
    """Format a fraction as a percentage. It is never rounded to 0% or 100%."""
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 else f"{100 * share:.1f}".removesuffix(".0") + "%"


def shortened(name: str, letters: int) -> str:
    """Shorten a name by cutting its middle, since names often differ only at one end."""
    tail = (letters - 1) // 2
    return (
        name if len(name) <= letters else f"{name[: max(letters - 1 - tail, 1)]}…{name[len(name) - tail :]}"
    )


def told_apart(names: Sequence[str], letters: int) -> list[str]:
    """Short forms of long names, without the words that all of them have."""
    if max(map(len, names)) > letters and len(names) > 1:
        shared = set.intersection(*(set(name.split()) for name in names))
        names = [" ".join(word for word in name.split() if word not in shared) or name for name in names]
    return [shortened(name, letters) for name in names]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"


def first_few(names: Sequence[str], most: int, written: Callable[[str], str] = str) -> str:
    """List the first few names, as in "a, b and 3 more"."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(written, names[:most])) + more


def outcome_text(outcome: Outcome, number: int, iterative: bool) -> str:
    if not iterative or (not number and outcome.status != "diverged"):
        return outcome.reason or "Fitted."
    opening = {"converged": "Finished", "stopped": "Stopped", "diverged": "The loss blew up"}[outcome.status]
    return f"{outcome.heading or opening} at step {number:,}. {outcome.reason}".strip()
