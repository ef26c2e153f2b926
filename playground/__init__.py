"""ML Playground: click points, pick a learning algorithm and watch it learn.

    playground.show(X, y, model="mlp")

`show`, `animate` and `with_rule` are public, as docs/api.md describes. Everything else is internal.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from playground.scripting.pictures import Animation
    from playground.scripting.window import Shown

__all__ = ["animate", "show", "with_rule"]


# Each imports its code when it is called, so that importing any part of the package does not load all of it.
def show(X: Any = None, y: Any = None, model: Any = None, *, block: bool = True, **settings: Any) -> "Shown":
    """Open the window on these points, or on none. The result's `X` and `y` are the points as drawn.

    X is an array or a data frame, and y holds labels or targets, or names a column. `model` is a key, an
    estimator, a generator function, or a list of them; `settings` are the first key's. With `block=False`
    it returns at once, which needs a Qt event loop such as IPython's. ValueError names what is wrong.
    """
    from playground.scripting import window

    return window.show(X, y, model, block, settings)


def animate(steps: Iterable[Any]) -> "Animation":
    """The run that `learner.train(X, y)` yields, as an animation for a notebook. `.gif` is its file."""
    from playground.scripting import pictures

    return pictures.animate(steps)


def with_rule(learner: Any, code: str) -> Any:
    """A copy of the learner that runs this code in place of its rule, checked and in a child process."""
    from playground.sandbox.user_code import with_code

    return with_code(learner, code)
