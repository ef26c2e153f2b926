"""Writing a file so that it is either the old one or the new one, whatever happens on the way."""

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from playground.limits import UserError

TEMPORARY_FILES = ".saving-*.tmp"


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


def _replace(target: Path, data: bytes) -> None:
    exists = target.exists()
    # Renaming asks only for the folder's permission, and would replace a device or a read-only file.
    if exists and not target.is_file():
        raise OSError("It is a folder or a device, not a file")
    if exists and not os.access(target, os.W_OK):
        raise OSError("The file is read-only")
    temporary = target.with_name(TEMPORARY_FILES.replace("*", secrets.token_hex(8)))
    try:
        with temporary.open("xb") as file:
            if exists:
                with suppress(OSError):  # a memory stick has no permissions to set
                    shutil.copymode(target, temporary)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
