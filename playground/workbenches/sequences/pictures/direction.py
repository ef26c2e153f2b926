"""How symbols stand on the page in scripts that are written from right to left: their order and forms."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby, pairwise
from unicodedata import bidirectional, combining, decomposition

MIRRORED = dict(zip("()[]{}<>→›", ")(][}{><←‹", strict=True))
JOINER = "\u200d"  # it is invisible, and gives the letter beside it the form that joins on that side
STROKE = "\u0640"  # the line that joins two Arabic letters


@cache
def _letters_with_form(form: str) -> frozenset[str]:
    """The Arabic letters for which Unicode has this form: "<initial>" joins onwards, and "<final>" back."""
    listed = (decomposition(chr(code)).split() for code in (*range(0xFB50, 0xFC00), *range(0xFE80, 0xFEF5)))
    return frozenset(chr(int(parts[1], 16)) for parts in listed if len(parts) == 2 and parts[0] == form)


def with_joining_forms(cells: Sequence[tuple[str, int]]) -> list[tuple[str, int]]:
    """Give each Arabic letter the form that it has in its word. The cells are in the order of reading."""
    texts = [text for text, _ in cells]
    letters = [at for at, text in enumerate(texts) if not (text and combining(text[-1]))]  # not vowel signs
    for first, second in pairwise(letters):
        joins_onwards = cells[first][0] in _letters_with_form("<initial>")
        if joins_onwards and cells[second][0] in _letters_with_form("<final>"):
            texts[first], texts[second] = texts[first] + JOINER, JOINER + texts[second]
    return [(text, place) for text, (_, place) in zip(texts, cells, strict=True)]


def _leftwards(text: str) -> bool | None:
    """The direction of a cell's character, or None if it has none of its own. Digits run rightwards."""
    letter = text.strip(JOINER)[-1:]
    kind = bidirectional(letter) if letter else ""
    return True if kind in ("R", "AL") else False if kind in ("L", "EN", "AN") else None


def has_leftward_letters(text: str) -> bool:
    return any(map(_leftwards, set(text)))


def runs_leftwards(text: str) -> bool:
    """Whether the first letter of the text belongs to a script that is written from right to left."""
    return next((kind for kind in map(bidirectional, text) if kind in ("L", "R", "AL")), "L") != "L"


def mirrored(texts: Sequence[str]) -> list[str]:
    return [MIRRORED.get(text, text) for text in texts]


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
