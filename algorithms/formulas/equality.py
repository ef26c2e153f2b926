"""Whether two formulas are equal, judged by their values at seeded random points."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.formulas.differentiation import evaluate, reverse_mode
from algorithms.formulas.formula import Formula
from algorithms.formulas.matrices import Matrix
from algorithms.formulas.parsing import FormulaError, quoted

POINTS, FEWEST_POINTS, MAX_VARIABLES = 3_000, 10, 12
SCALES = (0.3, 1.0, 3.0, 10.0, 100.0)  # a fifth of the points lies within each of these distances
# "positive" means equal wherever both have a value, which includes all positive values of the variables.
# log(x) + log(y) is equal to log(x y) in this sense.
Equality = Literal["equal", "positive", "different"]
_SIGNS = {"<": "<", ">": ">", "<=": r"\leq", "≤": r"\leq", ">=": r"\geq", "≥": r"\geq"}
_SIGNS |= {"in": r"\in", "∈": r"\in", "{": r"\{", "}": r"\}", ",": ","}


class Domain(NamedTuple):
    """The values that one variable can take: an interval, or else the listed ones."""

    low: float = -np.inf
    high: float = np.inf
    listed: tuple[float, ...] = ()

    def sample(self, scales: Array, rng: np.random.Generator) -> Array:
        if self.listed:
            return np.asarray(rng.choice(self.listed, len(scales)))
        if np.isfinite(self.high - self.low):
            return rng.uniform(self.low, self.high, len(scales))
        centre = np.clip(0.0, self.low, self.high)
        low, high = np.maximum(centre - scales, self.low), np.minimum(centre + scales, self.high)
        return np.asarray(rng.uniform(low, high))


@lru_cache(maxsize=64)
def read_variables(text: str) -> dict[str, Domain]:
    """Read a list such as "x, s > 0, 0 < p < 1, y in {-1, 1}". Raises ValueError."""
    found: dict[str, Domain] = {}
    for part in _parts(text):
        name, domain = _variable(part)
        if name in found:
            raise ValueError(f"The variable {name} is listed twice.")
        found[name] = domain
    if len(found) > MAX_VARIABLES:
        raise ValueError(f"There are more than {MAX_VARIABLES} variables.")
    return found


def variables_latex(text: str) -> list[str]:
    """The LaTeX of each entry of a list that `read_variables` accepts."""

    def latex(piece: str) -> str:
        return _SIGNS.get(piece.strip()) or Formula(piece).latex()

    pieces = (re.split(r"([<>]=?|[≤≥∈{},]|\sin\s*(?={))", part) for part in _parts(text))
    return [" ".join(map(latex, filter(str.strip, each))) for each in pieces]


def _parts(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"[,;](?![^{]*})", text) if part.strip()]


def _variable(text: str) -> tuple[str, Domain]:
    try:
        if listed := re.fullmatch(r"(.+?)(?:\sin|∈)\s*{(.*)}", text):
            name, domain = listed[1], Domain(listed=tuple(map(_constant, listed[2].split(","))))
        else:
            name, domain = _bounded(text)
        if (result := Formula(name).result).kind == "variable" and domain.low < domain.high:
            return result.name, domain
    except FormulaError:
        pass
    raise ValueError(
        f"{quoted(text)} is not a variable. Write a list such as x, s > 0, 0 < p < 1, y in {{-1, 1}}. "
        "The names e and pi, and those of functions, are taken."
    )


def _bounded(text: str) -> tuple[str, Domain]:
    is_descending = bool(re.search("[>≥]", text))
    parts = re.split(">=?|≥", text)[::-1] if is_descending else re.split("<=?|≤", text)
    if len(parts) == 3:
        return parts[1], Domain(_constant(parts[0]), _constant(parts[2]))
    if len(parts) != 2:
        return text, Domain()
    if Formula(parts[0]).variables:
        return parts[0], Domain(high=_constant(parts[1]))
    return parts[1], Domain(low=_constant(parts[0]))


def _constant(text: str) -> float:
    if not abs(value := Formula(text, ()).value()) < 1e100:
        raise FormulaError("this number is not finite")
    return float(value)


class _Values(NamedTuple):
    values: Array
    error: Array  # a bound on the rounding error
    undefined: Array  # a logarithm, a root or a power was given a number outside its domain


class Reference:
    """A right answer, with its values at the points. Raises ValueError if it has too few of them."""

    def __init__(self, matrix: Matrix, variables: dict[str, Domain]) -> None:
        rng = np.random.default_rng(0)
        scales = rng.choice(SCALES, POINTS)
        self._point = {name: variables[name].sample(scales, rng) for name in sorted(variables)}
        self._shape, self._entries = _shape(matrix), self._evaluated(matrix)
        self._known = np.all([_is_precise(entry, _size(entry)) for entry in self._entries], axis=0)
        # With abs or sign in the right answer, negative values are part of the question.
        self._minds_signs = any(
            n.kind in ("abs", "sign") for row in matrix for each in row for n in each.nodes
        )
        if self._known.sum() < FEWEST_POINTS:
            advice = " Give its variables ranges, such as 200 < x < 300." if variables else ""
            raise ValueError(f"It has no finite value at the points that were tried.{advice}")

    @np.errstate(all="ignore")
    def compare(self, matrix: Matrix, tolerance: float = 0.0) -> Equality:
        """Points where the right answer has no value do not count, nor do those where rounding hides it."""
        if _shape(matrix) != self._shape:
            return "different"
        entries = self._evaluated(matrix)
        undefined = self._known & np.any([entry.undefined for entry in entries], axis=0)
        positive = self._known & np.all([np.ones(POINTS), *(x >= 0 for x in self._point.values())], axis=0)
        if undefined.any() and (self._minds_signs or not positive.any() or (undefined & positive).any()):
            return "different"
        shared = self._known & ~undefined
        for right, given in zip(self._entries, entries, strict=True):
            size = _size(right)
            compared = shared & _is_precise(given, size + 1e6 * tolerance)
            allowed = tolerance + right.error + given.error + 1e-9 * np.abs(right.values) + 1e-13 * size
            if (
                3 * compared.sum() < shared.sum()
                or (abs(given.values - right.values) > allowed)[compared].any()
            ):
                return "different"
        return "positive" if undefined.any() else "equal"

    def _evaluated(self, matrix: Matrix) -> list[_Values]:
        return [_evaluated(entry, self._point) for row in matrix for entry in row]


def _shape(matrix: Matrix) -> list[int]:
    """A vector is the same as a row or as a column."""
    return [length for length in (len(matrix), len(matrix[0])) if length > 1]


@np.errstate(all="ignore")
def _evaluated(formula: Formula, point: dict[str, Array]) -> _Values:
    values = evaluate(formula.nodes, point)
    error, undefined = np.zeros(POINTS), np.zeros(POINTS, bool)
    # Each operation rounds its result, and the derivative says how much that changes the whole formula.
    for node, derivative in reverse_mode(formula.nodes, values).items():
        size = 1.0 if node.kind == "sigmoid" else np.abs(values[node]) + 1e-300
        # (−2)^k has no derivative by k, but it has a value for a whole k, which must still be compared.
        error += 1e-14 * np.where(np.isnan(derivative), 0.0, np.abs(derivative)) * size
    if not formula.variables:  # so that sin(pi) is 0
        error += 1e-15 * max(abs(value) for value in values.values())
    for node in formula.nodes:
        if node.kind in ("log", "ln", "sqrt", "^"):
            undefined |= np.isnan(values[node]) & (values[node.arguments[0]] < 0)
        # After an overflow even a finite result can be wrong, as in x / (1 + exp(x)) exp(x).
        error += np.where(np.isfinite(values[node]), 0.0, np.inf)
    return _Values(np.full(POINTS, values[formula.result], float), error, undefined)


def _size(entry: _Values) -> Array:
    """The size against which an error is judged: that of the value, or of a typical value if that is more."""
    sizes = np.abs(entry.values)
    usable = sizes[np.isfinite(sizes) & (sizes > entry.error)]
    return np.asarray(np.maximum(sizes, np.median(usable) if len(usable) else 1.0))


def _is_precise(entry: _Values, size: Array) -> Array:
    return np.asarray(np.isfinite(entry.values) & (entry.error <= 1e-6 * size))
