"""Keeps one run going for each of the scene's models, and passes the playback commands to all of them."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from algorithms.core.arrays import Array
from algorithms.core.step import Step
from playground.engine.frame import Frame
from playground.engine.pace import MAX_SPEED
from playground.engine.run import Approach, Run
from playground.engine.timeline import HISTORY_BYTES
from playground.engine.track import Track
from playground.engine.trainer import Trainer
from playground.render.viewport import Viewport
from playground.scene.history import Change, Snapshots
from playground.scene.scene import ModelEntry
from playground.scene.trained import Snapshot
from playground.scene.weights import with_weights
from playground.ui.document import Document
from playground.ui.jobs import approach_after_edit, hold, load
from playground.ui.options import Options
from playground.workbench.painter import Curve, Painter
from playground.workbench.registry import painter_for, workbench_of

LEAK_AVOIDED = "Training has restarted, because the model had trained on data that is now test data."
NO_WEIGHTS_BY_HAND = (
    "A weight cannot be set by hand here, because a lesson's run must be the one that Restart gives."
)


class RunManager(QObject):
    framed = Signal(int)  # the index of the model that has a new frame
    state_changed = Signal()  # playing, or the speed
    said = Signal(str)
    dropping_training = Signal()  # which the user has not asked for, so it should be archived first

    def __init__(self, parent: QObject, document: Document, options: Options) -> None:
        super().__init__(parent)
        self._document, self._options = document, options
        self._tracks: list[Track] = []
        self.viewport = Viewport()
        self.playing = True  # what the user wants; it stays so when a run ends, so that edits take effect
        self.speed: float | None = None
        self.results_hidden = self._is_authoring = self._is_typing = False
        self._opening = document.scene_to_save()
        document.take_snapshots = self._snapshots
        # Canvases that change together are painted in one pass, which leaves time for the mouse and keys.
        self._together = QTimer(self, singleShot=True, interval=12, timerType=Qt.TimerType.PreciseTimer)
        self._together.timeout.connect(self._announce)
        document.changed.connect(self._follow)
        options.changed.connect(self._look_again)

    def frame(self, index: int | None = None) -> Frame | None:
        """The newest frame of a model, by default the active one. It may be from before the last edit."""
        index = self._document.active if index is None else index
        return self._tracks[index].frame if index < len(self._tracks) and not self.results_hidden else None

    def current_frame(self, index: int | None = None) -> Frame | None:
        """Like `frame`, but return None if the frame is from before the last edit."""
        index = self._document.active if index is None else index
        frame = self.frame(index)
        return frame if frame is not None and frame.version == self._tracks[index].version else None

    def has_unrun_code(self, index: int) -> bool:
        return index < len(self._tracks) and self._tracks[index].has_unrun_code

    @contextmanager
    def typing_code(self) -> Iterator[None]:
        """An edit that is made inside does not train again, since the code is probably half typed.

        A run that is at rest stays in view until the next command or edit. Any other is stopped.
        """
        self._is_typing = True
        try:
            yield
        finally:
            self._is_typing = False

    def own_curves(self, index: int) -> tuple[Curve, ...]:
        """Return the model's own curves up to the furthest step reached, even if the run has been rewound."""
        furthest = self._tracks[index].furthest
        return () if furthest is None or furthest.picture is None else furthest.picture.readings.curves

    @property
    def always_restarts(self) -> bool:
        """Whether every edit restarts training.

        Marking uses the run that Restart gives, so that run is shown.
        """
        return self._is_authoring or self._document.history.is_judged

    def set_authoring(self, is_authoring: bool) -> None:
        """Set whether a lesson is being written. Its author must see the same runs as the students will."""
        if is_authoring == self._is_authoring:
            return
        has_training = is_authoring and any(self._snapshots())
        if has_training:
            self.dropping_training.emit()
        self._is_authoring = is_authoring
        for track in self._tracks if is_authoring else ():
            if track.restored is not None or track.version != track.began_at:
                self._load(track, Approach.ANIMATE)
        if has_training:
            self.said.emit("Training restarts, as it will for students. File > Recover has your model.")

    def result(self, index: int) -> Snapshot | None:
        """Return a snapshot of the model at the end of its run.

        It is None before the end, or if the learner cannot store its model.
        """
        return self._tracks[index].result() if index < len(self._tracks) else None

    @property
    def frames(self) -> list[Frame | None]:
        return [self.frame(index) for index in range(len(self._document.scene.models))]

    @property
    def current_frames(self) -> list[Frame | None]:
        return [self.current_frame(index) for index in range(len(self._document.scene.models))]

    @property
    def running(self) -> bool:
        return self.playing and not all(track.has_ended for track in self._tracks)

    @property
    def panel_interval(self) -> float:
        """Seconds between the side panels' updates. Painting holds up training, so at Max they are rarer."""
        if self.speed == MAX_SPEED and self.running:
            return 0.33
        return 0.16 if len(self._tracks) > 1 else 0.08  # quicker numbers could not be read anyway

    @property
    def awaits_frame(self) -> bool:
        """Whether the active model has nothing to show yet for the scene as it is now."""
        return not self.results_hidden and self.current_frame() is None

    @property
    def at_rest(self) -> bool:
        """Whether every model shows its final picture of the current scene, and nothing will change it."""
        return not self.running and all(t.announced and t.trainer.has_answered(t.frame) for t in self._tracks)

    def start(self) -> None:
        """Start the runs. After `note_stopped`, resume those that were interrupted."""
        scene = self._document.scene
        self._follow(Change(scene, scene))
        for track in self._tracks:
            frame, was_cut_short, track.cut_short = track.frame, track.cut_short, False
            if not was_cut_short or (frame is not None and frame.finished and frame.version == track.version):
                continue
            if track.shows_restored:
                self._load(track, Approach.ANIMATE, saved=track.restored)
            else:
                self._load(track, Approach.RESUME if self._resumes(track) else Approach.ANIMATE)

    def note_stopped(self) -> None:
        """Record that the threads were stopped from outside, perhaps in the middle of a step."""
        for track in self._tracks:
            track.cut_short = track.trainer.was_interrupted
            track.trainer.shrink_history(HISTORY_BYTES // 4 // len(self._tracks))

    def hide_results(self, hidden: bool) -> None:
        """Hide or show the results.

        While they are hidden no frames are returned, so no view can reveal them.
        """
        self.results_hidden = hidden
        for index in range(len(self._tracks)):
            self.framed.emit(index)

    def set_viewport(self, viewport: Viewport) -> None:
        if viewport != self.viewport:
            self.viewport = viewport
            self._look_again()

    def play(self, playing: bool) -> None:
        for track in self._tracks:
            if playing and track.has_unrun_code:
                self._load(track, Approach.ANIMATE)
        self._command(lambda run: run.play(playing, time.perf_counter()), playing)

    def toggle(self) -> None:
        """Pause or play.

        If all runs have ended, resume any that can go past their limit, and restart the rest.
        """
        ended = all(track.has_ended for track in self._tracks)
        if self.running:
            self._pause_together()
        else:
            self.play(True)
        for track in self._tracks if ended else ():
            step = track.frame.step if track.frame else None
            spent = step is not None and step.outcome is not None and step.outcome.status == "stopped"
            self._load(track, Approach.RESUME if spent and self._resumes(track) else Approach.ANIMATE)

    def restart(self) -> None:
        for track in self._tracks:
            self._load(track, Approach.ANIMATE)

    def show_ends(self) -> None:
        """Restart the runs, and take them to their ends at full speed."""
        for track in self._tracks:
            self._load(track, Approach.INSTANT)

    def step(self, forwards: bool, whole_epoch: bool = False) -> None:
        if self.running:
            self._pause_together()
        self._command(lambda run: run.step(forwards, whole_epoch), playing=False)

    def seek(self, number: int) -> None:
        self._command(lambda run: run.seek(number), playing=False)

    def go_to(self, number: int) -> None:
        """Show this step, even if training has not reached it yet."""
        self._command(lambda run: run.go_to(number), playing=False)

    def set_speed(self, speed: float | None) -> None:
        self.speed = speed
        self._command(lambda run: setattr(run.pace, "speed", speed), self.playing)

    def set_weights(self, vector: Array) -> None:
        """Give the active model these weights as one more step, which stepping back undoes."""
        frame = self.current_frame()
        if self.always_restarts:
            self._document.refused.emit(NO_WEIGHTS_BY_HAND)
        elif frame is not None and frame.step is not None and (step := with_weights(frame.step, vector)):
            self._load(self._tracks[self._document.active], Approach.RESUME, replacement=step)

    def _resumes(self, track: Track) -> bool:
        return bool(track.entry.learner.resumes_after_edit) and not self.always_restarts

    def _snapshots(self) -> Snapshots:
        if not self._tracks:
            return self._first_snapshots()
        if self.always_restarts:
            return tuple(track.restored if track.shows_restored else None for track in self._tracks)
        return tuple(track.unrepeatable() for track in self._tracks)

    def _first_snapshots(self) -> Snapshots:
        """Return the snapshots that the document started with, unless it was edited before any run began."""
        return self._opening.snapshots if self._opening.judged == self._document.scene.judged else ()

    def _pause_together(self) -> None:
        """Pause.

        Models of the same kind are compared step by step, so any that are slightly ahead are rewound.
        """
        frames = self.current_frames
        numbers = [frame.number if frame else 0 for frame in frames if not (frame and frame.finished)]
        is_race = len(frames) > 1 and len({type(track.entry.learner) for track in self._tracks}) == 1
        if is_race and numbers and 2 * min(numbers) >= max(numbers) > 0:
            self.seek(min(numbers))
        else:
            self.play(False)

    def _command(self, command: Callable[[Run], object], playing: bool) -> None:
        self.playing = playing
        for track in self._tracks:
            track.trainer.tell(command)
        self.state_changed.emit()

    def _follow(self, change: Change) -> None:
        before, scene = change.before, change.after
        saved = change.snapshots or (() if self._tracks else self._first_snapshots())
        same_data = workbench_of(scene).same_problem(before, scene)
        # A model that only moved in the list keeps its run. The other models reuse the remaining runs.
        spare = list(self._tracks)
        kept = [_take(spare, entry) for entry in scene.models]
        self._tracks = [
            track or (spare.pop(0) if spare else self._new_track(e))
            for track, e in zip(kept, scene.models, strict=True)
        ]
        for track in spare:
            track.trainer.retire()
        for index, (track, entry) in enumerate(zip(self._tracks, scene.models, strict=True)):
            old, track.entry = track.entry, entry
            if not same_data or old.start is not entry.start:
                track.split = None
            track.trainer.share(len(self._tracks))
            if self._is_typing and old != entry:
                hold(track, self._painter(track), self.playing)
            elif change.restart or not track.version or type(old.learner) is not type(entry.learner):
                self._load(
                    track, Approach.ANIMATE, saved=saved[index] if saved and not self._is_authoring else None
                )
            elif same_data and old == entry:
                track.trainer.look(self._painter(track))
            else:
                approach = approach_after_edit(old, entry)
                if approach is Approach.RESUME and self.always_restarts:
                    approach = Approach.ANIMATE if same_data else Approach.SOLVE
                self._load(track, approach, change.continues_gesture)

    def _new_track(self, entry: ModelEntry) -> Track:
        track = Track(Trainer(self), entry)
        track.trainer.framed.connect(self._receive)
        playing, speed = self.playing, self.speed
        track.trainer.tell(lambda run: run.play(playing, 0.0))
        track.trainer.tell(lambda run: setattr(run.pace, "speed", speed))
        return track

    def _load(
        self,
        track: Track,
        approach: Approach,
        continues_gesture: bool = False,
        replacement: Step[Any] | None = None,
        saved: Snapshot | None = None,
    ) -> None:
        scene = self._document.scene
        load(track, scene, self._painter(track), approach, continues_gesture, replacement, saved)

    def _painter(self, track: Track) -> Painter:
        scene = self._document.scene
        painter: Painter = painter_for(scene, track.entry.learner, self.viewport, self._options.switched_on)
        painter.memory = track.memory
        return painter

    def _look_again(self) -> None:
        for track in self._tracks:
            track.trainer.look(self._painter(track))

    def _receive(self, frame: Frame) -> None:
        for track in self._tracks:
            if track.trainer is self.sender() and frame.version >= track.oldest_shown:
                track.receive(frame)
                if frame.avoided_leak and track.told_of_leak != frame.version:
                    track.told_of_leak = frame.version
                    self.said.emit(LEAK_AVOIDED)
        if not any(track.announced for track in self._tracks):
            self._announce()
        elif not self._together.isActive():
            self._together.start()

    def _announce(self) -> None:
        self._together.stop()
        for index, track in enumerate(self._tracks):
            if not track.announced:
                track.announced = True
                self.framed.emit(index)


def _take(tracks: list[Track], entry: ModelEntry) -> Track | None:
    for track in tracks:
        if track.entry is entry:
            tracks.remove(track)
            return track
    return None
