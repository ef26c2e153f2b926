"""Wrong versions of a function, each with one of the mistakes that students make."""

import ast
from copy import deepcopy

OTHER_OPERATOR = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult}


def _mistakes(node):
    """For each mistake that can be made at this node, its name and the fields that change."""
    if isinstance(node, ast.BinOp | ast.AugAssign) and type(node.op) in OTHER_OPERATOR:
        yield "another operator", {"op": OTHER_OPERATOR[type(node.op)]()}
    if isinstance(node, ast.BinOp) and type(node.op) in OTHER_OPERATOR:
        for kept in ("left", "right"):
            yield (
                f"only the {kept} side",
                {"left": getattr(node, kept), "op": ast.Mult(), "right": ast.Constant(1)},
            )
    if isinstance(node, ast.If | ast.IfExp):
        for value in (True, False):
            yield f"always {value}", {"test": ast.Constant(value)}
    if isinstance(node, ast.For | ast.While):
        yield "only one round", {"body": [*node.body, ast.Break()]}


def mutants(function):
    """For each wrong version of this `ast.FunctionDef`, a description and its text."""
    body = {id(node) for statement in function.body for node in ast.walk(statement)}
    for at, node in enumerate(ast.walk(function)):
        for name, changes in _mistakes(node) if id(node) in body else ():
            wrong = deepcopy(function)
            vars(list(ast.walk(wrong))[at]).update(deepcopy(changes))
            yield f"{name} in `{ast.unparse(node).splitlines()[0]}`", ast.unparse(wrong)
