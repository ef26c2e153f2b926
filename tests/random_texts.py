"""Seeded formulas and changes to code, as a careless user might type them."""

import re

from algorithms.formulas.operations import FUNCTIONS
from algorithms.formulas.parsing import INPUTS

NUMBERS = ["0", "1", "2", "3", "0.5", "10", "pi", "1e-9", "1e9", "1e308"]
STATEMENTS = [
    "print(1)",
    "print('<b>' * 9000)",
    "return None",
    "return np.zeros(3)",
    "return np.nan",
    "yield 0, 0",
    "x = 1 / 0",
    "x = np.ones((10**6, 10**6))",
    "x = unknown",
    "import os",
    "x = ().__class__",
    "for x in",
    "x = (",
    "# 猫",
]
REPLACEMENTS = ["+", "-", "*", "/", "**", "<", ">", "0", "1", "-1", "1e308", "np.nan", "None", "''", "[]"]


def random_formula(random, variables, depth=2):
    """It can always be read, but it may have no value anywhere."""
    names = ["x1", "x2", "x3"] if INPUTS in variables else list(variables)
    if depth == 0 or random.random() < 0.15:
        return random.choice(names if names and random.random() < 0.7 else NUMBERS)
    a, b = (random_formula(random, variables, depth - 1) for _ in range(2))
    name = random.choice(list(FUNCTIONS))
    call = f"{name}({a}, {b})" if len(FUNCTIONS[name].derivatives) > 1 else f"{name}({a})"
    return random.choice(
        [
            call,
            call,
            f"{a}+{b}",
            f"{a}-{b}",
            f"{a}*{b}",
            f"{a}/({b})",
            f"({a})^2",
            f"({a})^({b})",
            f"({a}<{b})",
        ]
    )


def code_change(random, code):
    """The start and the end of a part of the code, and what to put in its place."""
    tokens = list(re.finditer(r"(?<= )(?:[-+*/@<>]|\d+)(?=[ ,)\n])", code))
    if tokens and random.random() < 0.5:
        return *random.choice(tokens).span(), random.choice(REPLACEMENTS)
    ends = [match.end() for match in re.finditer(r'(?m)(?<=\S)"""$|^ +"""$', code)] or [len(code)]
    return (end := random.choice(ends)), end, f"\n    {random.choice(STATEMENTS)}"
