"""Tidying a derivative as one would on paper: work out numbers, and collect equal terms and equal factors."""

from fractions import Fraction
from functools import partial, reduce

from algorithms.formulas.graph import Node, constant, number, operation

ZERO, ONE = number(0), number(1)
Factors = dict[Node, Fraction]  # the exponent of each base


def simplified(kind: str, *arguments: Node) -> Node:
    """`operation(kind, *arguments)` in a simpler form, given arguments that are already simplified."""
    node = operation(kind, *arguments)
    try:
        if kind in ("+", "-"):
            return _collected_sum(node)
        if kind in ("*", "/", "^", "negate"):
            return _product(*_factors(node))
    except (ZeroDivisionError, OverflowError):  # it is left as it is, and evaluating it explains the trouble
        return node
    if kind in ("log", "ln") and arguments[0] in (ONE, constant("e")):
        return ZERO if arguments[0] is ONE else ONE
    return node


def _factors(node: Node) -> tuple[Fraction, Factors]:
    """A node as coefficient × base^exponent × base^exponent …"""
    coefficient, factors, waiting = Fraction(1), Factors(), [(node, Fraction(1))]
    while waiting:
        part, power = waiting.pop()
        if power.denominator != 1 or abs(power) > 64:  # (x²)^½ is not x, and 9^9^9 has too many digits
            factors[part] = factors.get(part, Fraction(0)) + power
        elif part.kind == "number":
            coefficient *= Fraction(repr(part.number)) ** int(power)
        elif part.kind == "negate":
            coefficient *= Fraction(-1) ** int(power)
            waiting.append((part.arguments[0], power))
        elif part.kind in ("*", "/"):
            left, right = part.arguments
            waiting += [(right, power if part.kind == "*" else -power), (left, power)]
        elif part.kind == "^" and (exponent := _as_fraction(part.arguments[1])) is not None:
            waiting.append((part.arguments[0], power * exponent))
        else:
            factors[part] = factors.get(part, Fraction(0)) + power
    return coefficient, {base: power for base, power in factors.items() if power}


def _as_fraction(node: Node) -> Fraction | None:
    if node.variables:
        return None
    coefficient, factors = _factors(node)
    return None if factors else coefficient


def _product(coefficient: Fraction, factors: Factors) -> Node:
    if coefficient == 0:
        return ZERO
    top, bottom = abs(coefficient).as_integer_ratio()
    is_decimal = bottom % 5 == 0 and 10**20 % bottom == 0
    size, divisor = (top / bottom, 1) if is_decimal or bottom > 1000 else (float(top), bottom)
    ordered = sorted(factors.items(), key=lambda factor: _rank(factor[0]))
    above = [_power(base, power) for base, power in ordered if power > 0]
    below = [_power(base, -power) for base, power in ordered if power < 0]
    if size != 1 or not above:
        above.insert(0, number(size))
    if coefficient < 0:
        above[0] = operation("negate", above[0])
    if divisor != 1:
        below.insert(0, number(divisor))
    multiply = partial(reduce, partial(operation, "*"))
    return operation("/", multiply(above), multiply(below)) if below else multiply(above)


def _rank(base: Node) -> tuple[int, str]:
    """Constants come first and then variables, as in 2π x sin(x)."""
    return (0 if not base.variables else 1 if base.kind == "variable" else 2), base.name


def _power(base: Node, exponent: Fraction) -> Node:
    return base if exponent == 1 else operation("^", base, _product(exponent, {}))


def _collected_sum(node: Node) -> Node:
    terms: dict[frozenset[tuple[Node, Fraction]], tuple[Fraction, Factors]] = {}
    waiting = [(node, 1)]
    while waiting:
        part, sign = waiting.pop()
        if part.kind in ("+", "-"):
            left, right = part.arguments
            waiting += [(right, sign if part.kind == "+" else -sign), (left, sign)]
        elif part is not ZERO:
            coefficient, factors = _factors(part)
            key = frozenset(factors.items())
            so_far, factors = terms.get(key, (Fraction(0), factors))
            terms[key] = so_far + sign * coefficient, factors
    result = ZERO
    for coefficient, factors in terms.values():
        if result is ZERO:
            result = _product(coefficient, factors)
        elif coefficient:
            result = operation("+" if coefficient > 0 else "-", result, _product(abs(coefficient), factors))
    return result
