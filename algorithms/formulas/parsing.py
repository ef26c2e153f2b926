"""From text to a computation graph, by recursive descent. Each rule of the grammar is one method:

comparison = sum {("<" | "<=" | ">" | ">=") sum}
sum        = product {("+" | "-") product}
product    = signed {("*" | "/") signed | power}
signed     = ("+" | "-") signed | power
power      = atom ["²" | "³" | "^" signed]
atom       = number | name | function "(" comparison {"," comparison} ")" | "(" comparison ")"
"""

import difflib
import math
import re
from collections.abc import Iterator, Sequence
from functools import partial, reduce
from typing import NamedTuple

from algorithms.formulas.graph import Node, constant, number, operation, variable
from algorithms.formulas.operations import COMPARISONS, CONSTANTS, FUNCTIONS

MAX_LENGTH = 1_000
MAX_NESTING = 30  # brackets, signs and powers inside each other
INPUTS = "x1, x2, …"  # among the allowed variables, this stands for x with any number

_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<name>π|[^\W\d_²³π]+(?:_?[0-9]+)?)"
    r"|(?P<symbol>\*\*|<=|>=|\S)"
)
# One character for another, so that places do not move.
_PLAIN = str.maketrans("−–×·⋅÷₀₁₂₃₄₅₆₇₈₉", "--***/0123456789")
_SPELLINGS = {"**": "^", "≤": "<=", "≥": ">=", "π": "pi"}
_POWERS = {"²": 2, "³": 3}
_HINTS = {
    ",": "; write decimals with a point",
    "|": "; write abs(…) for an absolute value",
    "=": "; type only the right-hand side",
    "√": "; write sqrt(…)",
    ";": "; only one formula fits here",
} | dict.fromkeys("[]{}", "; use round brackets")


class FormulaError(ValueError):
    """A formula cannot be read. `text[start:end]` is the place, and `problem` is short enough for a field."""

    def __init__(self, problem: str, text: str = "", start: int = 0, end: int = 0) -> None:
        self.problem, self.text, self.start, self.end = problem, text, start, end
        place = "at the end" if start >= len(text.rstrip()) else f"at character {start + 1}"
        sentence = f"In {quoted(text, start)}, {place}, {problem}." if text.strip() else self.sentence
        super().__init__(sentence)

    @property
    def sentence(self) -> str:
        """The problem alone, for a reader who sees the formula and the marked place."""
        return f"{self.problem[0].upper()}{self.problem[1:]}."


def quoted(text: str, around: int = 0) -> str:
    """On one line. Of a long formula, only the part around one place is given."""
    first = max(0, min(around - 40, len(text) - 80))
    before, after = "…" if first else "", "…" if len(text) > first + 80 else ""
    return f'"{before}{" ".join(text[first : first + 80].split())}{after}"'


class Token(NamedTuple):
    kind: str  # "number", "name", "symbol" or "end"
    text: str
    start: int
    end: int


def parse(text: str, variables: Sequence[str] | None = None, span: tuple[int, int] | None = None) -> Node:
    """Read `text`, or a span of it. With no `variables` given, every new name is a variable."""
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"the limit of {MAX_LENGTH:,} characters is passed", text, MAX_LENGTH, len(text))
    return _Parser(text, variables, *(span or (0, len(text)))).formula()


class _Parser:
    def __init__(self, text: str, variables: Sequence[str] | None, start: int, end: int) -> None:
        self.text, self.variables = text, variables
        self.tokens = [*self._tokens(start, end), Token("end", "", end, end)]
        self.at = self.depth = 0

    def formula(self) -> Node:
        if self.next.kind == "end":
            raise self.error("the formula is empty", self.next)
        for token in self.tokens:  # in "f(x) = …", the unknown name f is not the real mistake
            if token.text == "=":
                raise self.error(f'the sign "=" cannot stand here{_HINTS["="]}', token)
        result = self.comparison()
        if self.next.text == ")":
            raise self.error("this bracket was never opened", self.next)
        if self.next.kind != "end":
            raise self.unexpected()
        return result

    def comparison(self) -> Node:
        left, tests = self.sum(), []
        while self.next.text in COMPARISONS:  # 0 < x < 1 means (0 < x)(x < 1)
            kind, right = self.take().text, self.sum()
            tests.append(operation(kind, left, right))
            left = right
        return reduce(partial(operation, "*"), tests) if tests else left

    def sum(self) -> Node:
        result = self.product()
        while self.next.text in ("+", "-"):
            result = operation(self.take().text, result, self.product())
        return result

    def product(self) -> Node:
        result = self.signed()
        while True:
            if self.next.text in ("*", "/"):
                result = operation(self.take().text, result, self.signed())
            elif self.next.kind == "number" and self.tokens[self.at - 1].kind == "number":
                raise self.error("an operator is missing between two numbers", self.next)
            elif self.next.kind in ("number", "name") or self.next.text == "(":
                result = operation("*", result, self.signed())
            else:
                return result

    def signed(self) -> Node:
        if self.depth > MAX_NESTING:  # every recursion passes through here
            raise self.error(f"the formula is nested more than {MAX_NESTING} deep", self.next)
        self.depth += 1
        sign = self.take().text if self.next.text in ("+", "-") else ""
        result = self.signed() if sign else self.power()
        self.depth -= 1
        return operation("negate", result) if sign == "-" else result

    def power(self) -> Node:
        result = self.atom()
        if self.next.text in _POWERS:
            result = operation("^", result, number(_POWERS[self.take().text]))
        elif self.next.text == "^":
            result = operation(self.take().text, result, self.signed())
        return result

    def atom(self) -> Node:
        if self.next.text == "(":
            return self.bracketed(several=False)[0]
        if self.next.kind not in ("number", "name"):
            raise self.unexpected()
        token = self.take()
        if token.kind == "number":
            if math.isinf(float(token.text)):
                raise self.error("this number is too large", token)
            return number(float(token.text))
        if token.text in FUNCTIONS:
            return self.call(token)
        if token.text in CONSTANTS:
            return constant(token.text)
        if not self.is_variable(token.text):
            raise self.unknown(token)
        return variable(token.text)

    def call(self, name: Token) -> Node:
        if self.next.text != "(":
            raise self.error(f"the function {name.text} needs brackets, as in {name.text}(…)", name)
        takes_several = len(FUNCTIONS[name.text].derivatives) > 1
        arguments = self.bracketed(takes_several)
        if not takes_several:
            return operation(name.text, *arguments)
        if len(arguments) < 2:
            raise self.error(f"the function {name.text} needs two values, with a comma between them", name)
        return reduce(partial(operation, name.text), arguments)

    def bracketed(self, several: bool) -> list[Node]:
        opening, inside = self.take(), []
        while self.next.kind != "end":
            inside.append(self.comparison())
            if self.next.text == ")":
                self.take()
                return inside
            if several and self.next.text == ",":
                self.take()
            elif self.next.kind != "end":
                raise self.unexpected()
        raise self.error("this bracket is never closed", opening)

    @property
    def next(self) -> Token:
        return self.tokens[self.at]

    def take(self) -> Token:
        self.at += 1
        return self.tokens[self.at - 1]

    def _tokens(self, start: int, end: int) -> Iterator[Token]:
        for match in _TOKEN.finditer(self.text.translate(_PLAIN), start, end):
            kind, text = str(match.lastgroup), _SPELLINGS.get(match[0], match[0])
            if kind == "name" and self.is_run_of_variables(text):  # xy means x y
                yield from (Token(kind, letter, at, at + 1) for at, letter in enumerate(text, match.start()))
            else:
                yield Token(kind, text.replace("_", "") if kind == "name" else text, *match.span())

    def is_run_of_variables(self, name: str) -> bool:
        known = self.variables or ()
        is_known = name in known or name in FUNCTIONS or name in CONSTANTS
        return not is_known and all(letter in known for letter in name)

    def is_variable(self, name: str) -> bool:
        if self.variables is None:  # a word before a bracket was meant as a function
            return self.next.text != "(" or len(name.rstrip("0123456789")) == 1
        return name in self.variables or (INPUTS in self.variables and bool(re.fullmatch(r"x[1-9]\d*", name)))

    def error(self, problem: str, token: Token) -> FormulaError:
        return FormulaError(problem, self.text, token.start, token.end)

    def unexpected(self) -> FormulaError:
        token = self.next
        if token.kind == "end" or token.text == ")":
            return self.error("a number or a name is missing", token)
        shown = self.text[token.start : token.end]
        if not shown.isprintable():
            return self.error("there is an invisible character", token)
        return self.error(f'the sign "{shown}" cannot stand here{_HINTS.get(shown, "")}', token)

    def unknown(self, token: Token) -> FormulaError:
        if close := difflib.get_close_matches(token.text.lower(), FUNCTIONS, n=1, cutoff=0.7):
            hint = f"perhaps you mean {close[0]}(…)"
        elif self.variables is None or (self.next.text == "(" and len(token.text) > 2):
            hint = f"the functions are {', '.join(FUNCTIONS)}"
        else:
            hint = f"you can use {', '.join(self.variables)}" if self.variables else "use numbers only"
        return self.error(f"the name {quoted(token.text)} is unknown; {hint}", token)
