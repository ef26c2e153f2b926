"""Noticing that a file was changed or removed after we read or wrote it."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from playground.limits import MAX_FILE_BYTES


class FileVersion(NamedTuple):
    path: Path
    digest: str

    @classmethod
    def of(cls, path: Path, data: bytes) -> "FileVersion":
        return cls(path.absolute(), hashlib.sha256(data).hexdigest())

    def is_on_disk(self) -> bool:
        data = present_bytes(self.path)
        return data is not None and FileVersion.of(self.path, data).digest == self.digest


def present_bytes(path: Path) -> bytes | None:
    """Return the file's current bytes, or None if it is missing, unreadable or too large to be ours."""
    try:
        return path.read_bytes() if path.is_file() and path.stat().st_size <= MAX_FILE_BYTES else None
    except (OSError, ValueError):
        return None
