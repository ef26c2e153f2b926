"""The command line: `ml-playground` and `python -m playground`."""

import gc
import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from importlib import import_module

from playground.limits import UserError

_MISTAKE, _INTERRUPTED, _CLOSED_PIPE = 2, 130, 141  # the last two as a shell reports those signals


def main(argv: Sequence[str] | None = None) -> int:
    # A program that starts without a console, as the windowed launcher does, has None for these streams.
    has_console = sys.stdout is not None or sys.stderr is not None
    with (
        open(os.devnull, "w", encoding="utf-8", errors="backslashreplace") as nowhere,
        redirect_stdout(sys.stdout or nowhere),
        redirect_stderr(sys.stderr or nowhere),
    ):
        return _exit_status(sys.argv[1:] if argv is None else argv, has_console)


def _exit_status(argv: Sequence[str], has_console: bool) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a class's name may not fit the console's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _run(argv)
        sys.stdout.flush()
    except UserError as error:
        from playground.files.documents import one_line

        print(f"ml-playground: {one_line(str(error))}", file=sys.stderr)
        if not has_console:
            with suppress(UserError):  # without Qt or a display, only the exit status is left
                from playground.ui.application import show_mistake

                show_mistake(one_line(str(error)))
        return _MISTAKE
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again on exit
        return _CLOSED_PIPE
    return status


def _run(argv: Sequence[str]) -> int:
    # SciPy loads a BLAS of its own later, which `threadpool_limits` would miss.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # benchmark: no_plugins
    with _collector_paused():
        # The modules are imported only now, so that Ctrl-C during the imports is quiet.
        from playground.cli.arguments import parse

        try:
            command, arguments = parse(argv)
        except SystemExit:  # after --help or --version
            return 0
        module = import_module(f"playground.cli.{'listing' if command == 'list' else command}")
        if command == "window":  # it applies its own settings, in playground/engine/interpreter.py
            return int(module.run(arguments))

    from threadpoolctl import threadpool_limits

    # The matrices are small, so further threads only wait for each other (benchmark: one_blas_thread).
    with threadpool_limits(1, user_api="blas"):
        return int(module.run(arguments))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Importing makes no garbage, so collecting only delays it (benchmark: paused_collector)."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
