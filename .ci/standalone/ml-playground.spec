# PyInstaller's recipe. build.py runs it, after drawing the icon.
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

HERE = Path(SPECPATH)
ROOT = HERE.parents[1]
sys.path.insert(0, str(HERE))
from desktop import FILE_TYPES
from notices import QT_MODULES, modules_without_notices, qt_module, write_notices

UNUSED = """
    tkinter readline pydantic.mypy algorithms.estimators playground.scripting pyqtgraph.opengl pyqtgraph.examples
    scipy.cluster scipy.datasets scipy.integrate scipy.interpolate scipy.ndimage scipy.odr scipy.signal scipy.stats
    PySide6.QtNetwork PySide6.QtQml PySide6.QtQuick PySide6.QtTest PySide6.QtUiTools PySide6.QtDataVisualization
    PIL.ImageTk PIL.AvifImagePlugin PIL._avif
""".split()
# Plugins that would bring in other parts of Qt, or a second toolkit.
UNUSED_FILES = re.compile(
    r"Qt/translations|PySide6/translations|opengl32sw|qtawesome/fonts/(?!materialdesignicons6)"
    r"|plugins/(egldevice|generic|tls|networkinformation|wayland-graphics)|virtualkeyboard|qpdf|qgtk3"
    r"|q(eglfs|linuxfb|minimal|vkkhrdisplay|vnc)"
)

# Workbenches and pages are imported by name, which PyInstaller cannot follow.
modules = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for package in ("algorithms", "playground")
    for path in (ROOT / package).rglob("*.py")
]
found = Analysis(
    [HERE / "entry.py"],
    pathex=[ROOT, HERE],
    hiddenimports=[name for name in modules if not name.startswith(tuple(UNUSED))] + ["qtawesome"],
    hookspath=[HERE / "hooks"],
    excludes=[*UNUSED, *modules_without_notices()],
    datas=[
        (ROOT / "assets", "playground/assets"),
        (ROOT / "docs" / "*.md", "playground/docs"),
        (ROOT / "docs" / "images", "playground/docs/images"),
        *copy_metadata("ml-playground"),
        *(file for package in ("ziamath", "ziafont", "latex2mathml", "chardet") for file in collect_data_files(package)),
    ],
    module_collection_mode={"algorithms": "pyz+py"},  # Show the Code reads the sources
)


def is_used(name):
    name = Path(name).as_posix()
    return not UNUSED_FILES.search(name) and qt_module(name) in (None, *QT_MODULES)


binaries, data = ([entry for entry in part if is_used(entry[0])] for part in (found.binaries, found.datas))
data += write_notices(Path(workpath, "licences"), [source for _, source, _ in binaries])
archive, icon = PYZ(found.pure), str(ROOT / "build" / "icon.png")


def launcher(name, console):
    return EXE(archive, found.scripts, exclude_binaries=True, name=name, console=console, icon=None if sys.platform == "linux" else icon)


# On Linux one launcher does for both, since no console opens unasked.
launchers = [launcher("ml-playground", True), *([] if sys.platform == "linux" else [launcher("ML Playground", False)])]
folder = COLLECT(*launchers[::-1], binaries, data, name="ml-playground")
if sys.platform == "darwin":
    documents = [
        {"CFBundleTypeName": title, "CFBundleTypeExtensions": [suffix], "CFBundleTypeRole": "Editor"}
        for suffix, title in FILE_TYPES.items()
    ]
    details = {"CFBundleDocumentTypes": documents, "CFBundleExecutable": "ML Playground", "LSBackgroundOnly": False}
    BUNDLE(folder, name="ML Playground.app", icon=icon, bundle_identifier="ml-playground", info_plist=details)
