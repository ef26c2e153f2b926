"""Restores the scene from the last launch, in such a way that a bad file cannot stop the program from
starting.
"""

from collections.abc import Callable
from functools import cache

import shiboken6
from PySide6.QtCore import QTimer

from playground.engine.worker_thread import explain, stop_threads
from playground.files.origins import restored_origin
from playground.files.recovery import Recovery
from playground.files.scene_autosave import read_recovered
from playground.limits import UserError
from playground.scene.scene import Scene
from playground.ui.files.autosaver import recovery_folder
from playground.ui.files.writer import AUTOSAVE_MILLISECONDS
from playground.ui.services import Services
from playground.ui.workbench_view import WorkbenchView
from playground.workbench.registry import find_workbench

CRASHED = "The program did not close properly last time. Your scene is back, paused."


def restored_page(
    services: Services, key: str, make: Callable[[Scene], WorkbenchView]
) -> tuple[WorkbenchView, str]:
    """Return a page with the workbench's last scene, or else its first sample, and a message for the user."""
    recovery = Recovery(recovery_folder(services.home, key))
    if (last := recovery.last()) is None:
        return make(find_workbench(key).first_scene()), ""
    others = services.window.findChildren(WorkbenchView)
    try:
        if last.stopped_a_launch:
            raise UserError("The program stopped while it was opening it.")
        recovery.set_restoring(last, True)  # for a crash or a hang, which no handler sees
        if (scene := read_recovered(last.path)).workbench_key != key:
            raise UserError("It is of another workbench.")
        page = make(scene)
    except Exception as error:
        for half_made in [page for page in services.window.findChildren(WorkbenchView) if page not in others]:
            stop_threads(half_made)
            shiboken6.delete(half_made)  # at once, or it would save that scene as the newest
        kept = " It is still under File > Recover." if last.precious else ""
        notice = f"Your last scene could not be brought back. {explain(error)}{kept}"
        return make(find_workbench(key).first_scene()), notice
    page.workspace.document.history.origin = restored_origin(last.file)
    if not last.clean:  # its run may be what crashed the last window
        page.workspace.run_manager.playing = False
    note_success = cache(lambda: services.writer.submit(lambda: recovery.set_restoring(last, False)))
    QTimer.singleShot(AUTOSAVE_MILLISECONDS, services, lambda: note_success())
    services.closing.connect(lambda: note_success())
    return page, "" if last.clean else CRASHED
