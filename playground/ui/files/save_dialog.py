"""Asking where a file should go."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from playground.ui.workspace import Workspace


def starting_folder(workspace: Workspace) -> Path:
    recent = workspace.preferences.recent
    return recent[0].parent if recent else Path()


def ask_where_to_save(
    workspace: Workspace, kind: str, suffix: str, ending: str = "", stem: str = ""
) -> Path | None:
    origin = workspace.document.history.origin.path
    sample = workspace.workbench.sample_key(workspace.document.scene)
    stem = stem or (origin.stem if origin else sample or "scene")
    proposal = starting_folder(workspace) / f"{stem}{ending}{suffix}"
    name = QFileDialog.getSaveFileName(
        workspace.window, f"Save {kind}", str(proposal), f"{kind} (*{suffix})"
    )[0]
    if not name or name.lower().endswith(suffix):
        return Path(name) if name else None
    if (completed := Path(name + suffix)).exists():  # the dialog asked only about the name as it was typed
        workspace.warn(f"{completed.name} already exists. To replace it, choose it by its full name.")
        return None
    return completed
