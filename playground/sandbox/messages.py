"""An exception in a user's code, as its line and one plain sentence."""

import ast
import difflib
from itertools import islice
from types import TracebackType

import numpy as np

from playground.sandbox.checker import FILE_NAME
from playground.sandbox.confinement import MAX_DEPTH, MEMORY_BYTES

MAX_PRINTED = 100_000  # characters in one call, or between two yields
TOO_MUCH_MEMORY = f"The code needs more than {MEMORY_BYTES / 1e9:g} GB of memory, so check its arrays' sizes."
_SHAPE_WORDS = ("shape", "dimension", "broadcast", "same length", "must be square")
_IMPORTS = {"np": "import numpy as np", "numpy": "import numpy", "math": "import math"}


class TooMuchPrinted(BaseException):
    """`except Exception` in the user's code must not catch it."""


def explained(error: BaseException, tree: ast.Module) -> tuple[int | None, str]:
    place, entry = None, error.__traceback__
    while entry is not None:
        if entry.tb_frame.f_code.co_filename == FILE_NAME:
            place = entry
        entry = entry.tb_next
    return None if place is None else place.tb_lineno, _sentence(error, place, tree)


def _sentence(error: BaseException, place: TracebackType | None, tree: ast.Module) -> str:
    if isinstance(error, TooMuchPrinted):
        return (
            f"The code printed more than {MAX_PRINTED:,} characters in one step, so check that its loop ends."
        )
    if isinstance(error, RecursionError):
        return f"The calls go more than {MAX_DEPTH:,} deep, so check that the recursion ends."
    text = " ".join(str(error)[:300].split()).rstrip(".")
    if isinstance(error, MemoryError) or text.startswith(("array is too big", "Maximum allowed")):
        return TOO_MUCH_MEMORY
    if isinstance(error, NameError) and place is not None:
        return _unknown_name(error, place)
    if isinstance(error, ZeroDivisionError):
        return "This divides by zero."
    if isinstance(error, KeyError):
        return f"The dictionary has no key {text}."
    if text.startswith("The truth value of an"):
        return "A condition needs one value, but this is an array. Use .any(), .all() or one of its entries."
    is_about_shapes = isinstance(error, ValueError) and any(word in text for word in _SHAPE_WORDS)
    if place is not None and (is_about_shapes or isinstance(error, IndexError)):
        shapes = _operand_shapes(place, tree)
        if is_about_shapes and len(shapes) > 1 and "reshape" not in text:
            return f"The shapes do not fit: {', and '.join(shapes)}."
        if shapes:
            return f"{text[0].upper()}{text[1:]}: {', and '.join(shapes)}."
    return f"{type(error).__name__}: {text}." if text else f"The code raised {type(error).__name__}."


def _unknown_name(error: NameError, place: TracebackType) -> str:
    if isinstance(error, UnboundLocalError) or not error.name:
        return f"A variable is used before it has a value: {error}."
    if error.name in _IMPORTS:
        return f"{error.name} is not defined. Put “{_IMPORTS[error.name]}” at the top."
    frame = place.tb_frame
    close = difflib.get_close_matches(error.name, [*frame.f_locals, *frame.f_globals, *frame.f_builtins], 1)
    return f"{error.name} is not defined." + (f" Did you mean {close[0]}?" if close else "")


def _operand_shapes(place: TracebackType, tree: ast.Module) -> list[str]:
    """Such as "X has the shape (200, 3)". NumPy's messages often lack them, so operands are recomputed."""
    frame, shapes = place.tb_frame, []
    span = next(islice(frame.f_code.co_positions(), place.tb_lasti // 2, None))
    fields = ("lineno", "end_lineno", "col_offset", "end_col_offset")
    nodes = [node for node in ast.walk(tree) if tuple(getattr(node, name, 0) for name in fields) == span]
    for operand in _operands(nodes[-1], tree)[:4] if nodes else ():
        source = ast.unparse(operand)
        try:
            value = eval(source, frame.f_globals | dict(frame.f_locals))  # a part of the checked code
            if isinstance(value, np.ndarray | list):
                shapes.append(f"{source[:60]} has the shape {np.shape(value)}")
        except (Exception, TooMuchPrinted):
            continue
    return shapes


def _operands(node: ast.AST, tree: ast.Module) -> list[ast.expr]:
    match node:
        case ast.BinOp():
            return [node.left, node.right]
        case ast.Compare():
            return [node.left, *node.comparators]
        case ast.AugAssign():
            return [node.target, node.value]
        case ast.Subscript():
            stores = (
                each for each in ast.walk(tree) if isinstance(each, ast.Assign) and node in each.targets
            )
            if (store := next(stores, None)) is not None:
                return [node, store.value]
            return [node.value, node.slice]
        case ast.Call():
            owner = [node.func.value] if isinstance(node.func, ast.Attribute) else []
            listed = (each.elts if isinstance(each, ast.List | ast.Tuple) else [each] for each in node.args)
            return owner + [operand for each in listed for operand in each]
    return []
