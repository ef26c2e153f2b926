"""The order in which symbols stand on the page, for scripts that are written from right to left."""

from collections.abc import Sequence
from itertools import groupby
from unicodedata import bidirectional

MIRRORED = dict(zip("()[]{}<>→›", ")(][}{><←‹", strict=True))


def _leftwards(text: str) -> bool | None:
    """The direction of a cell's character, or None if it has none of its own. Digits run rightwards."""
    kind = bidirectional(text[-1]) if text else ""
    return True if kind in ("R", "AL") else False if kind in ("L", "EN", "AN") else None


def has_leftward_letters(text: str) -> bool:
    return any(map(_leftwards, set(text)))


def runs_leftwards(text: str) -> bool:
    """Whether the first letter of the text belongs to a script that is written from right to left."""
    return next((kind for kind in map(bidirectional, text) if kind in ("L", "R", "AL")), "L") != "L"


def visual_order(cells: Sequence[tuple[str, int]], leftwards: bool) -> list[tuple[str, int]]:
    """A row's cells from left to right. `leftwards` is the direction of the whole line.

    As in Unicode's bidirectional algorithm, a space or a sign between two letters of one direction takes that
    direction, and any other takes the line's.
    """
    own = [_leftwards(text) for text, _ in cells]
    ways: list[bool] = []
    for way, run in groupby(own):
        count = len(list(run))
        if way is None:
            before, after = ways[-1:], own[len(ways) + count :][:1]
            way = before[0] if before and before == after else leftwards
        ways += [way] * count
    runs = []
    for way, pairs in groupby(zip(ways, cells, strict=True), key=lambda pair: pair[0]):
        part = [cell for _, cell in pairs]
        runs.append([(MIRRORED.get(text, text), place) for text, place in reversed(part)] if way else part)
    return [cell for part in (runs[::-1] if leftwards else runs) for cell in part]
