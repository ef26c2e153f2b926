"""Checking a user's code against the subset, before any of it runs."""

import ast
import builtins
import difflib
import string
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from playground.sandbox.subset import ATTRIBUTES, BUILT_INS, MODULES

MAX_CODE_LENGTH = 100_000  # characters
FILE_NAME = "<rule>"

_SYNTAX = (
    *(ast.Module, ast.FunctionDef, ast.Lambda, ast.arguments, ast.arg, ast.Return, ast.Yield, ast.YieldFrom),
    *(ast.Assign, ast.AugAssign, ast.AnnAssign, ast.NamedExpr, ast.Delete, ast.Global, ast.Nonlocal),
    *(ast.For, ast.While, ast.Break, ast.Continue, ast.If, ast.IfExp, ast.Pass, ast.Expr),
    *(ast.Try, ast.ExceptHandler, ast.Raise, ast.Assert, ast.With, ast.withitem),
    *(ast.Import, ast.ImportFrom, ast.alias, ast.Name, ast.Attribute, ast.Call, ast.keyword, ast.Starred),
    *(ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.operator, ast.unaryop, ast.boolop, ast.cmpop),
    *(ast.Constant, ast.JoinedStr, ast.FormattedValue, ast.List, ast.Tuple, ast.Set, ast.Dict),
    *(ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.comprehension),
    *(ast.Subscript, ast.Slice, ast.expr_context),
)
_SYNTAX_ADVICE = {
    ast.ClassDef: "A class cannot be defined here. Use functions, and keep values in a tuple or dictionary.",
    ast.Match: "match cannot be used here. Use if and elif.",
    ast.AsyncFunctionDef: "async cannot be used here. Write an ordinary def.",
}
_IMPORT_ADVICE = {
    "collections": "To count, use a dictionary: counts[key] = counts.get(key, 0) + 1.",
    "copy": "Use x.copy() or np.array(x).",
    "functools": "Use a loop or a lambda.",
    "heapq": "Use sorted or np.argsort.",
    "itertools": "Use nested loops, zip or np.ndindex.",
    "matplotlib": "The canvas draws the model, and print shows values.",
    "operator": "Use a lambda.",
    "random": "Use the rng argument, or np.random.",
    "scipy": "Use np.linalg, or write the formula with NumPy.",
    "statistics": "Use np.mean, np.median or np.std.",
    "typing": "Leave out the annotations, or use list, tuple and np.ndarray in them.",
}
_NAME_ADVICE = {
    "open": "The data comes in the function's arguments.",
    "input": "The data comes in the function's arguments.",
    "breakpoint": "Use print to see a value.",
    "exit": "Use return.",
    "quit": "Use return.",
    "getattr": "Write the attribute after a dot, as in X.shape.",
    "hasattr": "Use isinstance.",
}
_NUMPY_ADVICE = {
    "float": "float",
    "int": "int",
    "bool": "bool",
    "matrix": "np.array and @",
    "mat": "np.array and @",
    "resize": "np.reshape or np.pad",
    "as_strided": "sliding_window_view",
    "testing": "assert np.allclose(a, b)",
}
_METHODS = {name for names in ATTRIBUTES.values() for name in names}
_SEE_MANUAL = "The manual's page on writing rules lists what is available."


class Refusal(NamedTuple):
    line: int
    reason: str


def refusal_of(text: str) -> Refusal | None:
    """The first thing in the code that is not valid Python or not in the subset. Nothing is run."""
    if len(text) > MAX_CODE_LENGTH:
        line = text.count("\n", 0, MAX_CODE_LENGTH) + 1
        return Refusal(line, f"The code is longer than {MAX_CODE_LENGTH:,} characters. Shorten it.")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, FILE_NAME)
            compile(tree, FILE_NAME, "exec")  # finds more, such as a `return` outside a function
    except SyntaxError as error:
        kind = (
            "The indentation is wrong" if isinstance(error, IndentationError) else "This is not valid Python"
        )
        return Refusal(error.lineno or 1, f"{kind}: {error.msg.rstrip('.')}.".replace("?.", "?"))
    except (RecursionError, MemoryError):
        return Refusal(1, "An expression is nested too deeply. Split it over several statements.")
    except ValueError:
        return Refusal(1, "The code holds a character that Python cannot read. Save it as UTF-8 text.")
    return min(_Checker(tree).refusals(), key=lambda refusal: refusal.line, default=None)


class _Checker:
    def __init__(self, tree: ast.Module) -> None:
        self._nodes = list(ast.walk(tree))
        self._modules: dict[str, str] = {}  # the module that each imported name stands for
        self._defined: set[str] = set()
        for node in self._nodes:
            if isinstance(node, ast.Import | ast.ImportFrom):
                self._note_import(node)
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self._defined.add(node.id)
            elif isinstance(node, ast.FunctionDef | ast.arg):
                self._defined.add(node.arg if isinstance(node, ast.arg) else node.name)

    def _note_import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            name = alias.asname or alias.name.partition(".")[0]
            if isinstance(node, ast.ImportFrom):
                path = f"{node.module}.{alias.name}"
            else:
                path = alias.name if alias.asname else name
            self._defined.add(name)
            if isinstance(node, ast.ImportFrom) and name == "*":
                self._modules |= {n: p for p in MODULES if f"{node.module}.{(n := p.split('.')[-1])}" == p}
            elif path in MODULES:
                self._modules[name] = path

    def refusals(self) -> Iterator[Refusal]:
        for node in self._nodes:
            # A node without a line is part of one that has a line, and is refused with it.
            if hasattr(node, "lineno") and (reason := self._reason(node)):
                # A chain of calls may span lines, and an attribute's name is at its end.
                line = node.end_lineno if isinstance(node, ast.Attribute) else node.lineno
                yield Refusal(line or 1, reason)

    def _reason(self, node: ast.AST) -> str:
        if not isinstance(node, _SYNTAX):
            general = f"This kind of statement cannot be used here. {_SEE_MANUAL}"
            return _SYNTAX_ADVICE.get(type(node), general)
        if isinstance(node, ast.FunctionDef) and node.decorator_list:
            return "A decorator cannot be used here. Remove the line that begins with @."
        if isinstance(node, ast.Import | ast.ImportFrom):
            return _import_reason(node)
        if isinstance(node, ast.Attribute):
            return self._attribute_reason(node)
        for name in _names_in(node):
            if name.startswith("__") and name.strip("_") and name != "__name__":
                return f"{name} cannot be used here. Choose a name that does not begin with two underscores."
        if isinstance(node, ast.Name) and node.id not in (*BUILT_INS, "__name__"):
            is_built_in = hasattr(builtins, node.id) or node.id in _NAME_ADVICE
            if is_built_in and node.id not in self._defined:
                advice = _NAME_ADVICE.get(node.id, f"Compute with NumPy instead. {_SEE_MANUAL}")
                return f"{node.id} cannot be used here. {advice}"
        return ""

    def _module_of(self, node: ast.expr) -> str | None:
        names: list[str] = []
        while isinstance(node, ast.Attribute):
            names.insert(0, node.attr)
            node = node.value
        if not isinstance(node, ast.Name):
            return None
        # A forgotten import is reported when the code runs, with better advice than could be given here.
        usual = {"np": "numpy", "numpy": "numpy", "math": "math"}.get(node.id, "")
        top = self._modules.get(node.id, "" if node.id in self._defined else usual)
        return path if (path := ".".join([top, *names])) in MODULES else None

    def _attribute_reason(self, node: ast.Attribute) -> str:
        if not isinstance(node.ctx, ast.Load):
            return f".{node.attr} cannot be changed here. Use a variable, as in x = x.reshape(2, 3)."
        if (module := self._module_of(node.value)) is not None:
            return "" if node.attr in MODULES[module] else _not_in_module(module, node.attr)
        if node.attr not in _METHODS:
            close = difflib.get_close_matches(node.attr, _METHODS, 1, 0.75)
            advice = (
                f"Did you mean .{close[0]}?" if close else f"Use NumPy's functions instead. {_SEE_MANUAL}"
            )
            return f".{node.attr} cannot be used here. {advice}"
        if node.attr == "format" and not _is_plain_template(node.value):
            return 'This use of .format is not allowed here. Write an f-string, as in f"loss {loss:.3f}".'
        return ""


def _names_in(node: ast.AST) -> list[str]:
    """The variables that a node reads or binds."""
    if isinstance(node, ast.Global | ast.Nonlocal):
        return node.names
    names = (getattr(node, field, None) for field in ("id", "name", "asname", "arg"))
    return [name for name in names if isinstance(name, str)]


def _import_reason(node: ast.Import | ast.ImportFrom) -> str:
    if isinstance(node, ast.Import):
        modules = [alias.name for alias in node.names]
    else:
        modules = ["." * node.level + (node.module or "")]
    for module in modules:
        if module not in MODULES:
            advice = _IMPORT_ADVICE.get(module.partition(".")[0], "Compute with those instead.")
            return f"{module} cannot be imported here: only numpy and math can. {advice}"
    if isinstance(node, ast.ImportFrom):
        for alias in node.names:
            if alias.name not in ("*", *MODULES[modules[0]]):
                return _not_in_module(modules[0], alias.name)
    return ""


def _not_in_module(module: str, name: str) -> str:
    short = module.replace("numpy", "np")
    if module != "math" and name in _NUMPY_ADVICE:
        advice = f"Use {_NUMPY_ADVICE[name]} instead."
    elif close := difflib.get_close_matches(name, MODULES[module], 1, 0.75):
        advice = f"Did you mean {short}.{close[0]}?"
    else:
        advice = f"Compute it from the arguments instead. {_SEE_MANUAL}"
    return f"{short}.{name} cannot be used here. {advice}"


def _is_plain_template(node: ast.expr) -> bool:
    """Whether it is literal text whose fields read no attributes, as "{0.real}" would."""
    if not isinstance(node, ast.Constant) or not isinstance(node.value, str):
        return False
    try:
        fields = [(name or "", form or "") for _, name, form, _ in string.Formatter().parse(node.value)]
    except ValueError:
        return False
    return not any("." in name or "[" in name or "{" in form for name, form in fields)
