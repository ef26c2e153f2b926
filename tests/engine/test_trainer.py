import threading
from contextlib import nullcontext
from functools import partial
from types import SimpleNamespace

from PySide6.QtCore import QObject

import algorithms
from algorithms.core.caching import cached_property
from algorithms.core.interruption import checkpoint
from algorithms.core.skipping import updates_to_show
from algorithms.core.step import Outcome, Step
from playground.engine import preview
from playground.engine.run import Approach, Job
from playground.engine.trainer import Trainer
from tests.ui.driver import until


def test_frames_keep_coming_during_a_slow_loss(qapp):
    owner, frames, may_end = QObject(), [], threading.Event()
    learner = algorithms.create("logistic", epochs=10**6, tolerance=0)

    def slow_loss(step):
        while step.epoch and not may_end.wait(0.001):
            checkpoint()
        return (step.loss,)

    trainer = Trainer(owner)
    trainer.framed.connect(frames.append)
    begin = partial(learner.train, [[0, 0], [1, 1]], [0, 1])
    trainer.load(Job(1, begin, slow_loss, Approach.ANIMATE), SimpleNamespace(paint=lambda step, budget: None))
    try:
        until(lambda: frames and frames[-1].number >= 3)
        assert frames[-1].curves.rows[:, 0].tolist() == [0]
        may_end.set()
        until(lambda: frames[-1].curves.rows[:4, 0].tolist() == [0, 1, 2, 3])
    finally:
        trainer.stop()


def test_a_paused_property_does_not_hold_up_that_of_another_object():
    class Lazy(SimpleNamespace):
        @cached_property
        def value(self):
            return self.work()

    started, ended = threading.Event(), threading.Event()
    paused = Lazy(work=lambda: started.set() or ended.wait(30))
    thread = threading.Thread(target=lambda: paused.value)
    thread.start()
    started.wait()
    assert Lazy(work=lambda: 7).value == 7
    ended.set()
    thread.join()
    assert paused.value is True


def test_an_edit_shows_its_result_first_and_then_records_every_step(qapp, monkeypatch):
    monkeypatch.setattr(preview, "QUICK_RUN", 0)
    monkeypatch.setattr(preview, "time_limit", lambda seconds: nullcontext())
    owner, frames, starts = QObject(), [], []
    painter = SimpleNamespace(paint=lambda step, budget: step.model)

    def job(version, letters):
        def begin(start):
            starts.append(start and start.model)
            yield Step("")
            for skipped, letter in updates_to_show(letters):
                yield Step(
                    letter, skipped=skipped, outcome=Outcome("converged") if letter.isupper() else None
                )

        return Job(version, begin, lambda step: (0.0,), Approach.SOLVE, starts_from_last_solution=True)

    trainer = Trainer(owner)
    trainer.framed.connect(frames.append)
    try:
        for each in (job(1, "abC"), job(2, "wxyZ")):
            frames.clear()
            trainer.load(each, painter)
            until(lambda: frames and trainer.has_answered(frames[-1]))
    finally:
        trainer.stop()
    assert starts == [None, None, "C"]
    assert frames[0].is_preview and not frames[0].finished
    assert {frame.picture for frame in frames} == {"Z"}
    assert [step.model for step in frames[-1].path] == ["", "w", "x", "y", "Z"]


def test_stepping_back_from_a_preview_gives_the_step_before_the_result(qapp, monkeypatch):
    monkeypatch.setattr(preview, "QUICK_RUN", 0)
    monkeypatch.setattr(preview, "time_limit", lambda seconds: nullcontext())
    owner, frames, may_go_on = QObject(), [], threading.Event()
    painter = SimpleNamespace(paint=lambda step, budget: step.model)

    def begin(start):
        yield Step("")
        for skipped, letter in updates_to_show("wxyZ"):
            if letter == "x":
                may_go_on.wait(30)
            yield Step(letter, skipped=skipped, outcome=Outcome("converged") if letter == "Z" else None)

    trainer = Trainer(owner)
    trainer.framed.connect(frames.append)
    monkeypatch.setattr("playground.engine.trainer.SOLVE_PATIENCE", 0)  # one step in each turn
    try:
        may_go_on.set()
        trainer.load(Job(1, begin, lambda step: (0.0,), Approach.SOLVE), painter)
        until(lambda: frames and trainer.has_answered(frames[-1]))
        may_go_on.clear()
        trainer.load(Job(2, begin, lambda step: (0.0,), Approach.SOLVE), painter)
        until(lambda: frames[-1].is_preview)
        trainer.tell(lambda run: run.step(False, False))
        may_go_on.set()
        until(lambda: trainer.has_answered(frames[-1]))
    finally:
        may_go_on.set()
        trainer.stop()
    assert frames[-1].picture == "y"
