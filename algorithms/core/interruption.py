"""Lets a caller pause or cancel a long computation. The computation only has to call `checkpoint`."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class _Thread(threading.local):
    hook: Callable[[], None] | None = None


_thread = _Thread()


def checkpoint() -> None:
    """Mark a place where long work may be interrupted. It does nothing unless a hook is installed."""
    if _thread.hook is not None:
        _thread.hook()


def install_hook(hook: Callable[[], None] | None) -> None:
    """Call `hook` at every checkpoint on this thread. It may wait, or raise to abandon the work."""
    _thread.hook = hook


@contextmanager
def also_at_checkpoints(hook: Callable[[], None]) -> Iterator[None]:
    """Inside the `with` block, call `hook` at every checkpoint, after this thread's existing hook."""
    before = _thread.hook

    def both() -> None:
        if before is not None:
            before()
        hook()

    install_hook(both)
    try:
        yield
    finally:
        install_hook(before)
