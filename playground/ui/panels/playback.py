"""Play, pause, step, scrub and speed."""

from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from playground.engine.pace import MAX_SPEED
from playground.render.qt.style import qcolour
from playground.sandbox.difference import describe_difference
from playground.ui.throttle import Throttle
from playground.ui.widgets import Choice, ShortLabel, Slider, action_button, column, label, plain_tip, row
from playground.ui.workspace import Workspace
from playground.workbench import model_edits

SPEEDS = (None, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000, MAX_SPEED)
SLIDER_LIMIT = 2**31 - 1
HANDLE = 14  # the width of a slider's handle, in pixels
TIMELINE_TIP = "Go back to any step"


class _Timeline(Slider):
    """It marks the first step at which the user's code differs from the built-in rule."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("timeline", "Timeline", 0, TIMELINE_TIP)
        self._workspace = workspace
        workspace.difference.changed.connect(self._follow_difference)

    def _follow_difference(self) -> None:
        found = self._workspace.difference.found
        self.setToolTip(plain_tip(TIMELINE_TIP if found is None else describe_difference(found)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if (found := self._workspace.difference.found) is not None and found.step <= self.maximum() + 1:
            x = HANDLE / 2 + (self.width() - HANDLE) * min(found.step / max(self.maximum(), 1), 1)
            with QPainter(self) as painter:
                colour = qcolour(self._workspace.appearance.theme, "warning")
                painter.fillRect(QRectF(x - 1.5, 0, 3, self.height()), colour)


class PlaybackControls(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._run_manager = workspace, workspace.run_manager
        run_manager, add = self._run_manager, partial(workspace.commands.add, "Train")
        self._play = add("play", "Play", run_manager.toggle, ["Space"], tip="Play or pause")
        self._play.setIconVisibleInMenu(False)
        restart = add(
            "restart", "Restart", run_manager.restart, ["R"], "restart", "Restart training on this data"
        )
        add("new_seed", "New Seed", self._new_seed, ["N"], tip="Restart training with other random choices")
        workspace.commands.separate("Train")
        forward = add("step_forward", "Step Forward", partial(self._step, True), ["Right"], "step-forward")
        back = add("step_back", "Step Back", partial(self._step, False), ["Left"], "step-backward")
        add("epoch_forward", "Epoch Forward", lambda: run_manager.step(True, True), ["Shift+Right"])
        add("epoch_back", "Epoch Back", lambda: run_manager.step(False, True), ["Shift+Left"])
        add("first_step", "First Step", lambda: run_manager.seek(0), ["Home"])
        add("latest_step", "Latest Step", lambda: run_manager.seek(SLIDER_LIMIT), ["End"])
        workspace.commands.separate("Train")
        self._speed = Slider(
            "speed", "Speed", len(SPEEDS) - 1, "Steps a second (, and .). Auto starts slowly and speeds up."
        )
        self._speed.setFixedWidth(72)
        self._speed.setPageStep(1)
        self._speed.valueChanged.connect(lambda position: run_manager.set_speed(SPEEDS[position]))
        add("slower", "Slower", lambda: self._speed.setValue(self._speed.value() - 1), [","])
        add("faster", "Faster", lambda: self._speed.setValue(self._speed.value() + 1), ["."])
        workspace.commands.separate("Train")

        self._unit = Choice("step_unit", "Step by", (("update", False), ("epoch", True)), "What one step is")
        self._scrubber = _Timeline(workspace)
        self._scrubber.valueChanged.connect(run_manager.seek)
        self._position, self._speed_text = ShortLabel("muted"), ShortLabel("muted")
        self._epoch = ShortLabel("small")  # under the step, where it takes no room from the timeline
        self._epoch.setObjectName("epoch_label")
        self._speed_title = label("Speed", "muted")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._position.setObjectName("step_label")
        buttons = (
            action_button(restart),
            action_button(back),
            action_button(self._play, role="primary"),
            action_button(forward),
        )
        layout = row(
            *buttons,
            self._unit,
            self._scrubber,
            column(self._position, self._epoch, spacing=0),
            self._speed_title,
            self._speed,
            self._speed_text,
            spacing=5,
        )
        layout.setStretchFactor(self._scrubber, 1)
        self.setLayout(layout)
        self._shown_running: bool | None = None
        self._refresh = Throttle(self, self._show_state)
        run_manager.framed.connect(self._refresh.request_soon)
        run_manager.state_changed.connect(self._show_state)
        workspace.document.active_changed.connect(self._show_state)
        workspace.appearance.changed.connect(self._show_state)
        self._show_state()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_state()

    def _step(self, forwards: bool) -> None:
        self._run_manager.step(forwards, self._unit.isEnabled() and self._unit.currentData())

    def _new_seed(self) -> None:
        document = self._workspace.document
        seed = document.learner.seed + 1
        document.apply("New seed", lambda scene: model_edits.set_everywhere(scene, seed=seed), restart=True)

    def _show_state(self) -> None:
        run_manager, theme = self._run_manager, self._workspace.appearance.theme
        if (running := run_manager.running) != self._shown_running:
            self._shown_running = running
            self._play.setText("Pause" if running else "Play")
            self._workspace.appearance.set_icon(self._play, "pause" if running else "play", "white")
        frame = run_manager.frame()
        frames = [each for each in run_manager.frames if each is not None]
        if frame is not None and frame.finished:  # the label then follows the slider
            frame = max([frame, *frames], key=lambda each: each.number)
        last = max((each.last_number for each in frames), default=0)
        if not self._scrubber.isSliderDown():
            blocked = self._scrubber.blockSignals(True)
            self._scrubber.setMaximum(min(last, SLIDER_LIMIT))
            self._scrubber.setPageStep(max(1, last // 10))
            self._scrubber.blockSignals(blocked)
        step = None if frame is None else frame.step
        furthest = max((each.number for each in frames), default=0)
        self._scrubber.show_value(min(furthest, SLIDER_LIMIT))
        document = self._workspace.document
        self._unit.setItemText(1, document.learner.epoch_name)
        models = zip(document.scene.models, run_manager.frames, strict=False)
        unit = next((entry.learner for entry, own in models if own is frame), document.learner).epoch_name
        epoch = f"{unit} {step.epoch:,}" if step is not None and step.epoch else ""
        if frame is not run_manager.frame():  # the active model has ended, and this one went further
            epoch = next(f"of model {at}" for at, own in enumerate(run_manager.frames, 1) if own is frame)
        room = self.width() / theme.scale
        number = "0" if frame is None else "…" if frame.is_preview else f"{frame.number:,}"
        self._position.setText(f"step {number}")
        self._epoch.setText(epoch)
        self._epoch.setVisible(bool(epoch))
        self._speed_title.setVisible(room > 620)
        self._unit.setVisible(room > 520)
        self._speed.setVisible(room > 430)  # the timeline needs the room more, and speed has its keys
        self._unit.setEnabled(bool(step and step.epoch) or frame is None or not frame.number)
        for part in (self._position, self._epoch):
            part.set_width(theme.px(88))
        self._speed_text.set_width(theme.px(46))
        self._show_speed(run_manager.speed)

    def _show_speed(self, speed: float | None) -> None:
        self._speed_text.setText("Auto" if speed is None else "Max" if speed == MAX_SPEED else f"{speed:g}/s")
        self._speed.spoken_value = self._speed_text.text()
        self._speed.show_value(
            0 if speed is None else max(at for at, s in enumerate(SPEEDS) if at <= 1 or (s or 0) <= speed)
        )
