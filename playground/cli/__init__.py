"""The command line: `ml-playground` and `python -m playground`."""

import io
import os
import sys
from collections.abc import Sequence

from playground.limits import UserError

_MISTAKE, _INTERRUPTED, _CLOSED_PIPE = 2, 130, 141  # the last two as a shell reports those signals


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a class's name may not fit the console's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _run(sys.argv[1:] if argv is None else argv)
        print(end="", flush=True)
    except UserError as error:
        from playground.files.documents import one_line

        print(f"ml-playground: {one_line(str(error))}", file=sys.stderr)
        return _MISTAKE
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again on exit
        return _CLOSED_PIPE
    return status


def _run(argv: Sequence[str]) -> int:
    from playground.cli.arguments import parse

    try:
        command, arguments = parse(argv)
    except SystemExit:  # after --help or --version
        return 0

    # Imported only now, so that help is quick and Ctrl-C during the imports is quiet.
    from threadpoolctl import threadpool_limits

    from playground.cli import fit, listing, window

    # The matrices are small, so further threads only wait for each other.
    with threadpool_limits(1, user_api="blas"):
        return {"fit": fit.run, "list": listing.run, "window": window.run}[command](arguments)
