"""The licence notices that the stand-alone program carries."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import Distribution, distribution, packages_distributions
from pathlib import Path

from packaging.requirements import Requirement

HERE = Path(__file__).parent
# All under the LGPL. Whatever else of Qt is left out, so that no GPL-only module can come along.
QT_MODULES = ("Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets", "DBus", "XcbQpa", "WaylandClient")
QT_PACKAGES = ("PySide6_Essentials", "shiboken6")  # their notices are in licences/Qt
OPENING = """\
ML Playground is built from the parts listed here, whose notices are in this folder.

Qt and Qt for Python are used under the GNU LGPL version 3 (Qt/). They are separate shared libraries in the
folder PySide6, which you may replace with your own build of the same version. Their sources, with the notices
of the code that Qt itself includes, are at https://code.qt.io.

The icons are Material Design Icons (Apache 2.0). Formulas are set in STIX Two Math and DejaVu (fonts/).
data/CREDITS.md credits the built-in data.
"""


def qt_module(path: str) -> str | None:
    """The Qt module whose library this file is or lies in, on any of the three systems."""
    found = re.search(r"(?:^|/)(?:lib)?Qt6?([A-Z]\w+)\.(?:so|dll|framework|abi3|pyd)", path)
    return found[1] if found else None


def write_notices(folder: Path, libraries: list[str]) -> list[tuple[str, str, str]]:
    """Returns the files as PyInstaller's entries."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(HERE / "licences", folder)
    for credits in (HERE.parents[1] / "assets" / "data").glob("*"):
        if re.match("CREDITS|LICEN[CS]E", credits.name):
            _copy(credits, folder / "data" / credits.name)
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    _copy(
        next(file for place in places for file in place.glob("LICENSE*")), folder / "Python" / "LICENSE.txt"
    )
    listed = [f"Python {sys.version.split()[0]}"]
    for name, part in sorted(_needed("ml-playground").items()):
        licence = part.metadata["License-Expression"] or (part.metadata["License"] or "").partition("\n")[0]
        listed.append(f"{name} {part.version}  {licence[:80]}".rstrip())
        for file in part.files or ():
            if re.match("LICEN[CS]E|COPYING|NOTICE", file.name, re.I) and file.suffix not in (".py", ".pyc"):
                _copy(Path(file.locate()), folder / name / "-".join(file.parts[1:]))
        if not (folder / name).is_dir() and name not in QT_PACKAGES:
            raise SystemExit(f"{name} ships no licence file. Put its notice in {HERE / 'licences' / name}.")
    for name in _system_packages(libraries):
        listed.append(name)
        _copy(Path("/usr/share/doc", name, "copyright"), folder / "system" / f"{name}.txt")
    (folder / "README.txt").write_text("\n".join([OPENING, *listed, ""]), encoding="utf-8")
    files = (file for file in folder.rglob("*") if file.is_file())
    return [(str("licences" / file.relative_to(folder)), str(file), "DATA") for file in files]


def modules_without_notices() -> list[str]:
    """The installed packages that the program does not depend on, such as those for the tests.

    Our dependencies import some of them when they are there, so PyInstaller would copy them in.
    """
    allowed = {"ml-playground", "pyinstaller", *_needed("ml-playground")}
    return [
        module
        for module, owners in packages_distributions().items()
        if module.isidentifier() and allowed.isdisjoint(owners)
    ]


def _needed(name: str) -> dict[str, Distribution]:
    found = {}
    for requirement in map(Requirement, distribution(name).requires or ()):
        if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
            part = distribution(requirement.name)
            found |= {part.name: part} | _needed(requirement.name)
    return found


def _system_packages(libraries: list[str]) -> list[str]:
    """On Debian and Ubuntu, those whose libraries were copied in."""
    patterns = [f"*/{Path(path).name}" for path in libraries if path.startswith(("/lib", "/usr/lib"))]
    if not patterns or not shutil.which("dpkg"):
        return []
    owners = subprocess.run(
        ["dpkg", "-S", *patterns], capture_output=True, encoding="utf-8", check=False
    ).stdout
    names = {line.partition(":")[0] for line in owners.splitlines()}
    return sorted(name for name in names if Path("/usr/share/doc", name, "copyright").exists())


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)
