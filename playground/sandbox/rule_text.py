"""A learner's editable functions, as a file that stands alone."""

import ast
import inspect
from functools import cache

from algorithms.core.editable import Editable
from algorithms.core.learner import Learner


def rule_text(learner: Learner, starter: bool = False) -> str:
    """With `starter`, only the signatures and docstrings. It is "" if nothing can be edited."""
    room = "    \n" if starter else ""  # an indented line to start typing on
    sources = [function_text(rule, starter) + room for rule in learner.editable_rule()]
    return with_imports("\n\n".join(sources)) if sources else ""


@cache
def with_imports(source: str) -> str:
    names = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
    return ("import math\n\n" if "math" in names else "") + f"import numpy as np\n\n\n{source}"


@cache
def function_text(rule: Editable, starter: bool = False) -> str:
    """Its source, without the decorator and the annotations, which name types of ours."""
    source = inspect.getsource(rule.function)
    function, lines = ast.parse(source).body[0], source.splitlines(keepends=True)
    assert isinstance(function, ast.FunctionDef)
    for node in ast.walk(function):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.AnnAssign):
            annotation = ast.get_source_segment(source, node.annotation)
            lines[node.lineno - 1] = lines[node.lineno - 1].replace(f": {annotation} =", " =", 1)
    docstring = function.body[0]
    body = lines[docstring.lineno - 1 : docstring.end_lineno if starter else None]
    return f"def {function.name}({ast.unparse(function.args)}):\n{''.join(body)}"


def functions_in(text: str) -> dict[str, ast.FunctionDef]:
    """The functions at the top level. There are none if the text does not parse."""
    try:
        return {node.name: node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)}
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {}


def is_unwritten(text: str) -> bool:
    """Whether it has functions with only a docstring, and no body that was typed without its indentation."""
    functions = functions_in(text).values()
    if not (functions and all(len(each.body) == 1 and ast.get_docstring(each) for each in functions)):
        return False
    outside = ast.Return | ast.For | ast.While | ast.If | ast.AugAssign
    return not any(isinstance(line, outside) for line in ast.parse(text).body)
