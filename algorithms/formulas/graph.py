"""A formula as a computation graph: each node is a number, a constant, a variable or one operation."""

import threading
from dataclasses import dataclass
from weakref import WeakValueDictionary


@dataclass(frozen=True, eq=False)
class Node:
    """Make one with `number`, `constant`, `variable` or `operation`, so that equal parts are one object."""

    kind: str  # "number", "constant", "variable" or a key of OPERATIONS
    arguments: tuple["Node", ...]
    name: str  # of a constant or a variable
    number: float
    variables: frozenset[str]  # those that its value depends on


_NODES: WeakValueDictionary[object, Node] = WeakValueDictionary()
_MAKING = threading.Lock()


def _node(kind: str, arguments: tuple[Node, ...] = (), name: str = "", value: float = 0.0) -> Node:
    own = frozenset([name] if kind == "variable" else [])
    made = Node(kind, arguments, name, value, own.union(*(each.variables for each in arguments)))
    with _MAKING:
        return _NODES.setdefault((kind, tuple(map(id, arguments)), name, value), made)


def number(value: float) -> Node:
    """A negative number is the negation of a positive one, just as it is typed."""
    return operation("negate", number(-value)) if value < 0 else _node("number", value=abs(float(value)))


def constant(name: str) -> Node:
    return _node("constant", name=name)


def variable(name: str) -> Node:
    return _node("variable", name=name)


def operation(kind: str, *arguments: Node) -> Node:
    return _node(kind, arguments)


def in_order(result: Node) -> tuple[Node, ...]:
    """Every node once, after its arguments. A loop, because a long sum is too deep for recursion."""
    done: dict[Node, None] = {}
    waiting = [result]
    while waiting:
        if missing := [each for each in waiting[-1].arguments if each not in done]:
            waiting += reversed(missing)
        else:
            done[waiting.pop()] = None
    return tuple(done)
