"""The window and its parts."""

import os

from playground.limits import UserError
from playground.resources import DOCS

LIBRARY_ADVICE = f"The system libraries that Qt needs are listed in {DOCS / 'installing.md'}."

os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
try:
    import PySide6.QtWidgets  # noqa: F401  before pyqtgraph, which would otherwise choose its own Qt
except ImportError as error:
    raise UserError(f"Qt cannot be loaded: {error}. {LIBRARY_ADVICE}") from error
