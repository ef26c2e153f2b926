"""Run a function in a child process, so that its Qt cannot disturb the calling process."""

import os
import pickle
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name
from typing import Any


def start(folder: Path, function: str, *arguments: Any) -> "subprocess.Popen[bytes]":
    """Call the function with this dotted name. What it raises goes to `folder`/errors."""
    (folder / "call").write_bytes(pickle.dumps((function, arguments)))
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONIOENCODING": "utf-8"}
    with (folder / "errors").open("wb") as errors:
        return subprocess.Popen(
            [sys.executable, "-m", __name__, str(folder / "call")], env=environment, stderr=errors
        )


def wait(process: "subprocess.Popen[bytes]", folder: Path) -> None:
    try:
        failed = process.wait()
    finally:  # if the caller is interrupted, the child must end too
        process.terminate()
    if failed:
        lines = (folder / "errors").read_text(encoding="utf-8", errors="replace").strip().splitlines()
        raise RuntimeError(lines[-1] if lines else f"ML Playground ended with the code {failed}.")


if __name__ == "__main__":
    name, given = pickle.loads(Path(sys.argv[1]).read_bytes())  # written by `start`, in a private folder
    resolve_name(name)(*given)
