"""The status bar: what is happening, or the latest message."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStatusBar

from playground.figures.status import status_text
from playground.ui.shell import Shell
from playground.ui.throttle import Throttle
from playground.ui.widgets import ShortLabel, named, plain_tip, set_role

MESSAGE_SECONDS = {False: 5, True: 15}  # by whether it is a warning
PATIENCE_MILLISECONDS = 500  # a shorter wait is not worth a flicker


class StatusLine(QStatusBar):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self.setSizeGripEnabled(False)
        self.setContentsMargins(10, 0, 10, 2)
        self.sentence = named(ShortLabel("muted"), "status", "Status")
        self.addPermanentWidget(self.sentence, 1)
        self.background_task = shell.background_task
        self.addPermanentWidget(self.background_task)
        self.background_task.hide()
        self._message = QTimer(self, singleShot=True)
        self._message.timeout.connect(self._describe)
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MILLISECONDS)
        self._patience.timeout.connect(self._describe)
        self._patience.start()
        shell.scene_changed.connect(lambda: self._patience.start())
        throttle = Throttle(self, self._describe, 100)
        shell.said.connect(self._say)
        shell.scene_changed.connect(self._message.stop)
        shell.run_changed.connect(throttle.request)
        shell.active_changed.connect(throttle.request)

    def _say(self, sentence: str, is_warning: bool) -> None:
        self._show(sentence, "warning" if is_warning else "")
        self._message.start(1000 * MESSAGE_SECONDS[is_warning])

    def _describe(self) -> None:
        document, run_manager = self._shell.document, self._shell.run_manager
        if self._message.isActive():
            return
        if self._shell.workspace.hides("canvas"):
            self._show("", "muted")
        elif (frame := run_manager.current_frame()) is not None:
            waiting = frame.finished and not all(each is None or each.finished for each in run_manager.frames)
            self._show(
                status_text(
                    document.scene,
                    document.learner,
                    frame,
                    run_manager.playing,
                    waiting,
                    not run_manager.always_restarts,
                ),
                "muted",
            )
        elif run_manager.awaits_frame and not self._patience.isActive():
            self._show("Working on the model…", "muted")
        elif run_manager.frame() is None:
            self._show("", "muted")

    def _show(self, sentence: str, role: str) -> None:
        set_role(self.sentence, role)
        if sentence != self.sentence.text():
            self.sentence.setText(sentence)
            self.sentence.setToolTip(plain_tip(sentence))
