"""Writes a file atomically: after any failure it holds either all of the old data or all of the new."""

import os
import secrets
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

from playground.limits import UserError

TEMPORARY_FILES = ".saving-*.tmp"
ABANDONED_SECONDS = 60  # a save that is still going on after this is only made to fail, and is tried again
RENAME_PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8)  # seconds


def write_atomically(path: Path, data: bytes) -> None:
    """Replace the file, or the file that a link leads to. On failure the old one is left whole."""
    try:
        _replace(Path(os.path.realpath(path)), data)
    except (OSError, ValueError) as error:
        raise UserError(f"Cannot save {path.name!r}: {getattr(error, 'strerror', None) or error}.") from None


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"Cannot make the folder {str(folder)!r}: {error.strerror}.") from None


def remove_abandoned(folder: Path) -> None:
    """Remove temporary files left by a process that was killed while saving."""
    with suppress(OSError, ValueError):
        for path in folder.glob(TEMPORARY_FILES):
            with suppress(OSError):
                if time.time() - path.stat().st_mtime > ABANDONED_SECONDS:
                    path.unlink()


def _replace(target: Path, data: bytes) -> None:
    exists = target.exists()
    # Renaming asks only for the folder's permission, and would replace a device or a read-only file.
    if exists and not target.is_file():
        raise OSError("It is a folder or a device, not a file")
    if exists and not os.access(target, os.W_OK):
        raise OSError("The file is read-only")
    remove_abandoned(target.parent)
    temporary = target.with_name(TEMPORARY_FILES.replace("*", secrets.token_hex(8)))
    try:
        if not _write_then_name(temporary, data):
            with temporary.open("xb") as file:
                _copy_mode(target, temporary)
                _write_through(file.fileno(), data)
        _copy_mode(target, temporary)
        _rename(temporary, target)
    finally:
        with suppress(OSError):
            temporary.unlink()


def _write_then_name(path: Path, data: bytes) -> bool:
    """On Linux, write the file before giving it a name, so that a killed process leaves nothing behind.

    Returns False if that is not possible.
    """
    if sys.platform == "linux":
        with suppress(OSError), open(os.open(path.parent, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb") as file:
            _write_through(number := file.fileno(), data)
            os.link(f"/proc/self/fd/{number}", path, src_dir_fd=number)  # with a descriptor, it follows links
            return True
    return False


def _write_through(descriptor: int, data: bytes) -> None:
    with open(descriptor, "wb", closefd=False) as file:
        file.write(data)
    os.fsync(descriptor)


def _copy_mode(source: Path, copy: Path) -> None:
    with suppress(OSError):  # there is no old file, or it is on a memory stick, which has no permissions
        shutil.copymode(source, copy)


def _rename(temporary: Path, target: Path) -> None:
    """Rename, with retries. On Windows a virus scanner or an indexer may lock a file for a moment."""
    for pause in RENAME_PAUSES:
        with suppress(PermissionError):
            return os.replace(temporary, target)
        time.sleep(pause)
    return os.replace(temporary, target)
