"""Settings of the Python interpreter that let workers and the GUI share it.

These change the whole process. Each one either prevents a crash, or has a benchmark that shows its gain.
The benchmarks named here are in tests/benchmarks/process.py.
"""

import gc
import sys
from contextlib import ExitStack

from threadpoolctl import threadpool_limits

SWITCH_INTERVAL = 0.0005  # seconds; painting needs the GIL many times a frame, and waits this long each time


class SharedInterpreter:
    """Applies these settings while any window is open.

    They are undone afterwards, since the program may be running inside a notebook.
    """

    def __init__(self) -> None:
        self._users = 0
        self._undo = ExitStack()

    def enter(self) -> None:
        self._users += 1
        if self._users == 1:
            self._undo.callback(sys.setswitchinterval, sys.getswitchinterval())
            sys.setswitchinterval(SWITCH_INTERVAL)  # benchmark: switch_interval
            self._undo.enter_context(threadpool_limits(1))  # benchmark: one_blas_thread
            # The cycle collector may destroy Qt objects, which can crash on any thread but the GUI thread.
            if gc.isenabled():
                self._undo.callback(gc.enable)
            gc.disable()
            # Without this, a full collection walks every imported module and stalls the window.
            if not gc.get_freeze_count():  # unfreezing would undo our host's freeze too
                gc.freeze()  # benchmark: frozen_modules
                self._undo.callback(gc.unfreeze)

    def leave(self) -> None:
        self._users -= 1
        if not self._users:
            self._undo.close()


INTERPRETER = SharedInterpreter()


def collect_garbage(in_mid_run: bool = False) -> None:
    """Do the collector's work if it is due. Call this on the GUI thread whenever a worker has been busy.

    Plain training makes many objects but no cycles, and walking them would cost frames.
    """
    young, middle, old = gc.get_count()
    if not gc.isenabled() and young > (200_000 if in_mid_run else 2_000):
        gc.collect(2 if old > 30 else 1 if middle > 10 else 0)
