"""Generated lines. Each function makes one line, in which a tab separates the input from the output."""

from random import Random

# The two transitions from each state of the Reber grammar: a letter, and the state that it leads to.
_REBER = (
    (("T", 1), ("P", 2)),
    (("S", 1), ("X", 3)),
    (("T", 2), ("V", 4)),
    (("X", 2), ("S", 5)),
    (("P", 3), ("V", 5)),
)


def below(rng: Random, count: int) -> int:
    """A random integer below `count`. Only `random` gives the same numbers in every Python version."""
    return int(rng.random() * count)


def letters(rng: Random, alphabet: str, count: int) -> str:
    return "".join(alphabet[below(rng, len(alphabet))] for _ in range(count))


def embedded_reber(rng: Random, gap: int) -> str:
    """The second letter is repeated as the second from last, with a whole Reber string between them."""
    inner, state = "", 0
    while state != 5:
        letter, state = _REBER[state][below(rng, 2)]
        inner += letter
    kept = letters(rng, "TP", 1)
    return f"B{kept}B{inner}E{kept}E"


def remember(rng: Random, gap: int) -> str:
    """Write dots until the question mark, and then the first symbol."""
    first = letters(rng, "ABCD", 1)
    return f"{first}{letters(rng, 'xyz', gap)}?\t{'.' * (gap + 1)}{first}"


def brackets(rng: Random, gap: int) -> str:
    """Two to eight pairs of three kinds, properly nested."""
    line, left = "", 2 + below(rng, 7)
    closers: list[str] = []
    while left or closers:
        if left and (not closers or rng.random() < 0.55):
            kind = below(rng, 3)
            line, left = line + "([{"[kind], left - 1
            closers.append(")]}"[kind])
        else:
            line += closers.pop()
    return line


def _hidden_chain(rng: Random, faces: tuple[str, str], leaving: tuple[float, float], length: int) -> str:
    """Two states, each of which writes one of its faces at random, and is then left with some chance."""
    state, line = int(rng.random() < leaving[0] / sum(leaving)), ""
    for _ in range(length):
        line += letters(rng, faces[state], 1)
        if rng.random() < leaving[state]:
            state = 1 - state
    return line


def umbrellas(rng: Random, gap: int) -> str:
    """An umbrella is seen on 9 of 10 rainy days, and on 2 of 10 dry ones."""
    return _hidden_chain(rng, ("UUUUUUUUU-", "UU--------"), (0.3, 0.3), 21)


def casino(rng: Random, gap: int) -> str:
    """A fair die, and a loaded one that shows a six half of the time."""
    return _hidden_chain(rng, ("123456", "1234566666"), (0.05, 0.1), 40)


def reverse(rng: Random, gap: int) -> str:
    word = letters(rng, "abcdefgh", 3 + below(rng, 8))
    return f"{word}\t{word[::-1]}"


def addition(rng: Random, gap: int) -> str:
    a, b = 10 + below(rng, 90), 10 + below(rng, 90)
    return f"{a}+{b}\t{a + b}"
