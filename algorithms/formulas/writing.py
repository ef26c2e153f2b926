"""From a computation graph back to text that can be read again, or to LaTeX."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from algorithms.formulas.graph import Node, in_order
from algorithms.formulas.operations import COMPARISONS

COMPARISON, SUM, PRODUCT, SIGNED, POWER, ATOM = range(6)  # how tightly each holds together

_LATEX_NAMES = {"pi": r"\pi", "<=": r"\le", ">=": r"\ge", "sigmoid": r"\sigma"} | {
    name: f"\\{name}" for name in ("sin", "cos", "tan", "exp", "log", "ln", "tanh", "min", "max")
}
_GREEK = ("alpha", "beta", "gamma", "delta", "epsilon", "eta", "theta", "lambda", "mu", "rho", "sigma", "phi")


class Written(NamedTuple):
    text: str
    binding: int


def as_text(result: Node, names: Mapping[Node, str] | None = None) -> str:
    """A node that is in `names` is written as that name."""
    return _Text().write(result, names or {})


def as_latex(result: Node) -> str:
    return _Latex().write(result, {})


class _Text:
    def write(self, result: Node, names: Mapping[Node, str]) -> str:
        written: dict[Node, Written] = {}
        for node in in_order(result):
            parts = [written[each] for each in node.arguments]
            written[node] = Written(names[node], ATOM) if node in names else self.node(node, *parts)
        return written[result].text

    def node(self, node: Node, *parts: Written) -> Written:
        if node.kind == "number":
            return self.number(re.sub(r"e\+?(-?)0*", r"e\1", repr(node.number).removesuffix(".0")))
        if not parts:
            return Written(self.name(node.name), ATOM)
        a, b = parts[0], parts[-1]
        if node.kind in COMPARISONS:
            return Written(f"{self.held(a, SUM)} {self.name(node.kind)} {self.held(b, SUM)}", COMPARISON)
        if node.kind in ("+", "-"):
            return Written(f"{self.held(a, SUM)} {node.kind} {self.following(b, PRODUCT)}", SUM)
        if node.kind == "negate":
            return Written(f"-{self.following(a, POWER)}", SIGNED)
        if node.kind == "*":
            left, right = self.held(a, PRODUCT), self.following(b, POWER)
            return Written(f"{left}{self.times(node.arguments[0], left, right)}{right}", PRODUCT)
        if node.kind == "/":
            return self.quotient(a, b)
        return self.power(a, b) if node.kind == "^" else self.call(node.kind, *parts)

    def held(self, part: Written, binding: int) -> str:
        return part.text if part.binding >= binding else self.bracketed(part.text)

    def following(self, part: Written, binding: int) -> str:
        """After an operator, a minus sign needs brackets too."""
        return self.bracketed(part.text) if part.text.startswith("-") else self.held(part, binding)

    def bracketed(self, text: str) -> str:
        return f"({text})"

    def number(self, digits: str) -> Written:
        return Written(digits, ATOM)

    def name(self, name: str) -> str:
        return name

    def times(self, first: Node, left: str, right: str) -> str:
        if (
            right[0].isdigit()
            or first.kind == "/"
            or (right[0] == "(" and re.search(r"[^\W\d]{2}\d*$", left))
        ):
            return " * "
        is_number = re.fullmatch(r"-?[\d.]+", left)
        return "" if is_number and re.match(r"\(|[^\WeE](?![^\W\d])", right) else " "

    def quotient(self, a: Written, b: Written) -> Written:
        return Written(f"{self.held(a, PRODUCT)} / {self.held(b, POWER)}", PRODUCT)

    def power(self, a: Written, b: Written) -> Written:
        return Written(f"{self.held(a, ATOM)}^{self.held(b, ATOM)}", POWER)

    def call(self, function: str, *parts: Written) -> Written:
        return Written(f"{function}({', '.join(part.text for part in parts)})", ATOM)


class _Latex(_Text):
    def bracketed(self, text: str) -> str:
        return rf"\left({text}\right)" if r"\frac" in text else f"({text})"

    def number(self, digits: str) -> Written:
        leading, _, exponent = digits.partition("e")
        if not exponent:
            return Written(digits, ATOM)
        return Written(rf"{leading} \cdot 10^{{{exponent}}}", PRODUCT)

    def name(self, name: str) -> str:
        if name in _LATEX_NAMES:
            return _LATEX_NAMES[name]
        letters = name.rstrip("0123456789")
        word = letters if len(letters) == 1 else rf"\mathrm{{{letters}}}"
        word = f"\\{letters}" if letters in _GREEK else word
        return word if letters == name else f"{word}_{{{name.removeprefix(letters)}}}"

    def times(self, first: Node, left: str, right: str) -> str:
        return r" \cdot " if right[0].isdigit() or right.startswith(r"\frac") else r" \, "

    def quotient(self, a: Written, b: Written) -> Written:
        return Written(rf"\frac{{{a.text}}}{{{b.text}}}", POWER)

    def power(self, a: Written, b: Written) -> Written:
        return Written(f"{self.held(a, ATOM)}^{{{b.text}}}", POWER)

    def call(self, function: str, *parts: Written) -> Written:
        inside = ", ".join(part.text for part in parts)
        if function == "sqrt":
            return Written(rf"\sqrt{{{inside}}}", POWER)
        if function == "abs":
            return Written(rf"\left|{inside}\right|", ATOM)
        return Written(self.name(function) + self.bracketed(inside), ATOM)
