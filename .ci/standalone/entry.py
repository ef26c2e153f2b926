"""Where the stand-alone program starts."""

import os
import sys
from multiprocessing import freeze_support

if __name__ == "__main__":
    freeze_support()
    if sys.argv[1:] == ["--run-rules"]:  # see playground/sandbox/process.py
        from playground.sandbox import child

        child.main()
    if folder := os.environ.get("ML_PLAYGROUND_CHECK"):  # set by check.py
        from window_check import run

        sys.exit(run(folder))
    from playground.cli import main

    sys.exit(main())
