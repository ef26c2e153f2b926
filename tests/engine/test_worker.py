import threading

import pytest
from PySide6.QtCore import QObject

from algorithms.core.interruption import checkpoint
from playground.engine.worker import Worker
from tests.ui.driver import until


@pytest.fixture
def workers(qapp):
    owner = QObject()
    made = [Worker(owner), Worker(owner)]
    yield made
    for worker in made:
        worker.stop()


def endless(started):
    def work(report):
        started.set()
        while True:
            checkpoint()

    return work


def test_a_newer_request_interrupts_an_endless_one(workers):
    started, results = threading.Event(), []
    workers[0].succeeded.connect(lambda value: results.append((value, threading.current_thread())))
    workers[0].submit(endless(started))
    started.wait()
    workers[0].submit(lambda report: "done")
    until(lambda: results)
    assert results == [("done", threading.main_thread())]


def test_an_endless_request_does_not_hold_up_another_worker(workers):
    started, results = threading.Event(), []
    workers[0].submit(endless(started))
    started.wait()
    workers[1].succeeded.connect(results.append)
    workers[1].submit(lambda report: sum(checkpoint() is None for _ in range(50_000)))
    until(lambda: results)
    assert results == [50_000]
    assert workers[0].busy


def test_a_cancelled_result_is_never_delivered(workers):
    finished, results = threading.Event(), []
    workers[0].succeeded.connect(results.append)
    workers[0].submit(lambda report: finished.set() or "stale")
    finished.wait()
    workers[0].submit(lambda report: "fresh")
    until(lambda: not workers[0].busy)
    assert results == ["fresh"]


def test_an_unexpected_error_is_reported_and_logged(workers, caplog):
    reasons = []
    workers[0].failed.connect(reasons.append)
    workers[0].submit(lambda report: {}["missing"])
    until(lambda: reasons)
    assert "KeyError" in reasons[0]
    assert caplog.records[0].exc_info[0] is KeyError
