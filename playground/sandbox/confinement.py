"""The limits that the child puts on itself before it runs a user's code.

When it passes one, Python's fault handler writes the traceback to stderr, where the program finds the line.
That works even in the middle of one long call, such as 9 ** 9 ** 9.
"""

import ctypes
import faulthandler
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

MEMORY_BYTES = 1_000_000_000  # beyond what Python and NumPy need
MAX_DEPTH = 1_000  # calls within calls
STDERR = 2
OUT_OF_MEMORY = "Out of memory"
_FORBIDDEN_EVENTS = ("open", "import", "os.", "socket.", "subprocess.", "ctypes.", "shutil.", "_winapi.")


def confine() -> None:
    faulthandler.enable(STDERR)
    sys.setrecursionlimit(MAX_DEPTH)
    _limit_resources()
    # The subset already keeps the code from all of this. The hook and the limits are a second barrier.
    sys.addaudithook(_refuse_access)


def _refuse_access(event: str, arguments: object) -> None:
    if event.startswith(_FORBIDDEN_EVENTS):
        raise PermissionError("A rule can only compute")


if sys.platform == "win32":

    def set_alarm(seconds: float) -> None:
        """End the process after this much time on the clock. 0 cancels."""
        if seconds:
            faulthandler.dump_traceback_later(seconds, file=STDERR, exit=True)
        else:
            faulthandler.cancel_dump_traceback_later()

    def _limit_resources() -> None:
        """Join a job that limits the memory, and has no room for another process."""
        size, number, handle = ctypes.c_size_t, ctypes.c_uint32, ctypes.c_void_p

        class JobLimits(ctypes.Structure):  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION
            _fields_ = (
                ("times", ctypes.c_int64 * 2),
                ("flags", number),
                ("working_set", size * 2),
                ("processes", number),
                ("affinity", size),
                ("classes", number * 2),
                ("io_counters", ctypes.c_uint64 * 6),
                ("process_memory", size),
                ("other_memory", size * 3),
            )

        active_process, process_memory, extended_information = 0x8, 0x100, 9
        limits = JobLimits(flags=active_process | process_memory, processes=1)
        limits.process_memory = MEMORY_BYTES + 300_000_000
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = kernel.GetCurrentProcess.restype = handle
        job = handle(kernel.CreateJobObjectW(None, None))
        kernel.SetInformationJobObject(job, extended_information, ctypes.byref(limits), ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, handle(kernel.GetCurrentProcess()))

else:
    import resource

    def set_alarm(seconds: float) -> None:
        """End the process after this much processor time, so that a busy machine fails nobody.

        Waiting takes no processor time, so 0 only sets a long limit. The code's `finally` blocks can run at
        any time, when their generators are collected.
        """
        signal.setitimer(signal.ITIMER_PROF, seconds or 30)

    def _limit_resources() -> None:
        faulthandler.register(signal.SIGPROF, STDERR, chain=True)
        limits = {
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_FSIZE: 100_000,  # room for a traceback
            resource.RLIMIT_NOFILE: 0,
            resource.RLIMIT_NPROC: 0,
        }
        if (usage := Path("/proc/self/statm")).exists():
            pages = int(usage.read_bytes().split()[0])
            limits[resource.RLIMIT_AS] = pages * resource.getpagesize() + MEMORY_BYTES
        else:
            threading.Thread(target=_watch_memory, daemon=True).start()
        for kind, limit in limits.items():
            with suppress(ValueError, OSError):  # the system's own limit is lower already
                resource.setrlimit(kind, (limit, limit))

    def _watch_memory() -> None:
        """macOS does not enforce a limit on memory, so the use is measured."""
        unit = 1 if sys.platform == "darwin" else 1024
        most = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit + MEMORY_BYTES
        while resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit < most:
            time.sleep(0.05)
        os.write(STDERR, f"{OUT_OF_MEMORY}\n".encode())
        faulthandler.dump_traceback(STDERR)
        os._exit(1)
