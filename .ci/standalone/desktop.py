"""The files that add the stand-alone program, and its file types, to a user's desktop."""

import shutil
import sys
from pathlib import Path

FILE_TYPES = {
    "playground": "ML Playground scene",
    "lesson": "ML Playground lesson",
    "handin": "ML Playground hand-in",
}

LINUX_INSTALLER = """\
#!/bin/sh
# Adds ML Playground to this user's menu. Run it again after moving this folder.
set -e
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/mime/packages" "$data/icons/hicolor/scalable/apps"
cp "$here/ml-playground.svg" "$data/icons/hicolor/scalable/apps/"
cp "$here/ml-playground.xml" "$data/mime/packages/"
{ grep -v '^Exec=' "$here/ml-playground.desktop"; printf 'Exec="%s/ml-playground" %%f\\n' "$here"; } \\
  > "$data/applications/ml-playground.desktop"
update-mime-database "$data/mime" || true
update-desktop-database "$data/applications" || true
"""


def add_desktop_files(folder: Path, icon: Path) -> None:
    if sys.platform == "win32":
        _for_windows(folder)
    elif sys.platform == "linux":
        _for_linux(folder, icon)


def _for_linux(folder: Path, icon: Path) -> None:
    types = {suffix: f"application/x-ml-playground-{suffix}" for suffix in FILE_TYPES}
    entry = {
        "Type": "Application",
        "Name": "ML Playground",
        "Comment": "Pick a learning algorithm and watch it learn",
        "Icon": "ml-playground",
        "Categories": "Education;Science;",
        "MimeType": "".join(f"{name};" for name in types.values()),
        "Exec": "ml-playground %f",
    }
    lines = "".join(f"{name}={value}\n" for name, value in entry.items())
    (folder / "ml-playground.desktop").write_text(f"[Desktop Entry]\n{lines}", encoding="utf-8")
    declared = "".join(
        f'  <mime-type type="{types[suffix]}"><comment>{title}</comment><glob pattern="*.{suffix}"/>'
        '<icon name="ml-playground"/></mime-type>\n'
        for suffix, title in FILE_TYPES.items()
    )
    namespace = "http://www.freedesktop.org/standards/shared-mime-info"
    (folder / "ml-playground.xml").write_text(
        f'<?xml version="1.0"?>\n<mime-info xmlns="{namespace}">\n{declared}</mime-info>\n', encoding="utf-8"
    )
    shutil.copy(icon, folder / "ml-playground.svg")
    (installer := folder / "add-to-menu.sh").write_text(LINUX_INSTALLER, encoding="utf-8")
    installer.chmod(0o755)


def _for_windows(folder: Path) -> None:
    lines = ["@echo off", "rem Opens this user's scenes, lessons and hand-ins with ML Playground."]
    for suffix, title in FILE_TYPES.items():
        classes, name = r"HKCU\Software\Classes", f"MLPlayground.{suffix}"
        for key, value in (
            (f".{suffix}", name),
            (name, title),
            (rf"{name}\DefaultIcon", "%~dp0ML Playground.exe"),
            (rf"{name}\shell\open\command", r"\"%~dp0ML Playground.exe\" \"%%1\""),
        ):
            lines.append(rf'reg add "{classes}\{key}" /ve /d "{value}" /f')
    (folder / "add-file-types.cmd").write_text("\n".join(lines) + "\n", encoding="utf-8")
