"""Damaged files and texts for every reader, under caps on memory and time, on Linux.

python -m tests.benchmarks.fuzzing [INPUTS_PER_READER [FIRST_SEED [NAME]...]]
"""

import multiprocessing
import resource
import signal
import sys
import tempfile
import traceback
import warnings
from pathlib import Path

from threadpoolctl import threadpool_limits

from tests.files.damage import good_files, parsers, try_input

MORE_BYTES = 1_000_000_000  # of address space, beyond what the loaded program has
SECONDS = 10  # of processor time for one file


def try_files(name, seeds, folder, reached, faults):
    in_use = int(Path("/proc/self/statm").read_text(encoding="utf-8").split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (in_use + MORE_BYTES,) * 2)
    warnings.simplefilter("error", RuntimeWarning)
    seen = set()
    for reached.value in seeds:
        signal.setitimer(signal.ITIMER_PROF, SECONDS)  # which ends the process
        signal.alarm(6 * SECONDS)  # and so does this, if it waits for ever
        try:
            try_input(name, reached.value, folder)
        except BaseException as error:
            faults.value += 1
            places = tuple(
                f"{Path(f.filename).name}:{f.lineno}" for f in traceback.extract_tb(error.__traceback__)
            )
            if places not in seen:
                seen.add(places)
                print(
                    f"{name}, seed {reached.value}: {error!r:.200} at {' '.join(places[2:][-5:])}", flush=True
                )


def main(count=500, first=0, *names):
    """Each reader runs in a process of its own, since a library may crash it.

    This process reads nothing itself, because the threads that a reader starts would not survive a fork.
    """
    reached, faults = multiprocessing.Value("q"), multiprocessing.Value("q")
    names, end = names or [*parsers(), *good_files()], int(first) + int(count)
    good_files()
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        for name in names:
            reached.value = int(first) - 1
            while reached.value + 1 < end:
                seeds = range(reached.value + 1, end)
                process = multiprocessing.get_context("fork").Process(
                    target=try_files, args=(name, seeds, Path(folder), reached, faults)
                )
                process.start()
                process.join()
                if process.exitcode:
                    faults.value += 1
                    print(f"{name}, seed {reached.value}: ended by signal {-process.exitcode}", flush=True)
    print(f"{len(names) * int(count):,} damaged inputs of {len(names)} kinds: {faults.value} faults")
    return bool(faults.value)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
