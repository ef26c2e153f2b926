"""Finding a class's hand-ins in a folder, or in the zip file that a course site gives."""

import os
import re
import shutil
import weakref
import zlib
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp
from typing import Literal
from zipfile import BadZipFile, ZipFile, ZipInfo

from algorithms.core.interruption import checkpoint
from playground.files.documents import one_line
from playground.lessons import HAND_IN_SUFFIX
from playground.lessons.hand_in import MAX_HAND_IN_BYTES
from playground.lessons.written_scores import SCORES_FILE
from playground.limits import UserError

MAX_FILES = 100_000  # of any kind, so that a wrongly chosen folder is soon refused
MAX_UNPACKED_BYTES = 2_000_000_000
ENDINGS = tuple(HAND_IN_SUFFIX + extra for extra in ("", ".json", ".txt"))  # a browser may add to the name
Site = Literal["Canvas", "Moodle"]
ID_IN_FILE_NAME: dict[Site, re.Pattern[str]] = {
    "Moodle": re.compile(r"(?:^|/)[^/_]*_(\d+)_assignsubmission_"),  # Ada King_123_assignsubmission_file/…
    "Canvas": re.compile(r"(?:^|/)[^/\sA-Z]*?_(?:LATE_)?(\d+)_\d+_[^/]*$"),  # kingada_LATE_123_456_….handin
}


class NoHandIns(UserError):
    pass


def id_in_file_name(file: str) -> tuple[Site, str] | None:
    """The course site that named this file, and its id for the student."""
    found = ((site, pattern.search(file)) for site, pattern in ID_IN_FILE_NAME.items())
    return next(((site, match[1]) for site, match in found if match), None)


class Submissions:
    """A zip file's hand-ins are unpacked into a temporary folder, which is deleted with this object."""

    def __init__(self, source: Path) -> None:
        self.files: list[tuple[str, Path]] = []  # each hand-in's name within the source, and where it is
        self.other_files: list[str] = []
        if source.is_dir():
            self._walk(source)
        elif source.is_file() and source.suffix.lower() == ".zip":
            self._unpack(source)
        else:
            raise UserError(f"{str(source)!r} is not a folder or a zip file.")
        if not self.files:
            has_zips = any(name.lower().endswith(".zip") for name in self.other_files)
            advice = " Give one of its zip files in its place, or unpack them first." if has_zips else ""
            raise NoHandIns(
                f"There is no {HAND_IN_SUFFIX} file in {str(source)!r} or its subfolders.{advice}"
            )
        self.files.sort()
        self.other_files.sort()

    def _is_hand_in(self, name: str) -> bool:
        """If it is not one, it is listed among the other files."""
        path = PurePosixPath(name)
        if len(self.files) + len(self.other_files) >= MAX_FILES:
            raise UserError(f"There are more than {MAX_FILES:,} files. Is it the right folder?")
        if "__MACOSX" in path.parts or path.name.startswith("._"):  # macOS leaves these beside real files
            return False
        is_hand_in = path.name.lower().endswith(ENDINGS)
        if not (is_hand_in or path.name.startswith(".") or path.name == SCORES_FILE):
            self.other_files.append(one_line(name))
        return is_hand_in

    def _walk(self, folder: Path) -> None:
        for parent, _, names in os.walk(folder):
            checkpoint()
            for path in (Path(parent, name) for name in names):
                if self._is_hand_in(name := path.relative_to(folder).as_posix()):
                    self.files.append((one_line(name), path))

    def _unpack(self, source: Path) -> None:
        folder, total = Path(mkdtemp(prefix="ml-playground-")), 0
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        try:
            archive = ZipFile(source)
        except (BadZipFile, NotImplementedError, UnicodeDecodeError):
            raise UserError(f"{source.name!r} is damaged, or is not a zip file. Download it again.") from None
        with archive:
            for member in archive.infolist():
                checkpoint()
                name = member.filename.replace("\\", "/")
                if name.endswith("/") or not self._is_hand_in(name):
                    continue
                if (data := _content(archive, member)) is None:
                    self.other_files.append(f"{one_line(name)} (it cannot be unpacked)")
                    continue
                if (total := total + len(data)) > MAX_UNPACKED_BYTES:
                    raise UserError(
                        f"Its hand-ins fill more than {MAX_UNPACKED_BYTES // 10**9} GB, the limit."
                    )
                # The archive's own paths are never used, so nothing can be written outside the folder.
                plain = re.sub(r"[^\w.-]", "_", PurePosixPath(name).name, flags=re.ASCII)[-100:]
                (path := folder / f"{len(self.files) + 1}-{plain}").write_bytes(data)
                self.files.append((one_line(name), path))


def _content(archive: ZipFile, member: ZipInfo) -> bytes | None:
    """A file that is too large is cut just above the limit, and is refused when it is read."""
    try:
        with archive.open(member) as file:
            return file.read(MAX_HAND_IN_BYTES + 1)
    except (BadZipFile, RuntimeError, NotImplementedError, EOFError, OSError, ValueError, zlib.error):
        return None  # it is damaged or encrypted
