"""What must hold whatever the random user has done."""

import json
import sys
import traceback
import warnings
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from itertools import zip_longest
from logging import Handler
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import qInstallMessageHandler

from algorithms.core.learner import last
from playground.engine.worker_thread import log
from playground.files.origins import is_precious
from playground.files.scene_file import read_scene, scene_bytes
from playground.lessons.progress import Progress
from playground.lessons.work import work_to_json
from playground.lessons.written_scores import read_written_scores
from playground.sandbox.user_code import code_of
from playground.ui.code_editor import CodeEditor
from playground.ui.files.autosaver import recovery_folder
from playground.workbench.registry import painter_for
from playground.workbenches.points.pictures import model_view
from tests.ui.driver import until

HARMLESS = ("This plugin does not support", "QStandardPaths")


@contextmanager
def faults_collected():
    """Exceptions in slots, errors that were only logged, and the warnings of Qt and NumPy."""
    faults = []
    handler = Handler()
    handler.emit = lambda record: faults.append(handler.format(record))

    def note_qt(kind, context, message):
        if not message.startswith(HARMLESS):
            faults.append(f"Qt: {message}\n{''.join(traceback.format_stack(limit=6))}")

    log.addHandler(handler)
    previous = qInstallMessageHandler(note_qt)
    try:
        with (
            patch.object(sys, "excepthook", lambda *info: log.error("Uncaught", exc_info=info)),
            patch.object(sys, "unraisablehook", lambda info: log.error("Ignored", exc_info=info.exc_value)),
            warnings.catch_warnings(),
        ):
            warnings.simplefilter("error", RuntimeWarning)
            yield faults
    finally:
        qInstallMessageHandler(previous)
        log.removeHandler(handler)


def repeatable_pictures():
    """How finely a slice is drawn would otherwise depend on the clock."""
    return patch.dict(model_view.SLICE_SECONDS, {False: 0, True: 0})


def check_fit(user):
    needed = user.window.minimumSize() / user.workspace.appearance.theme.scale
    assert needed.width() <= 1280 and needed.height() <= 720, needed


def check_code_is_kept(user):
    """What stands in the code editor is in the scene, and so is saved."""
    if (code := code_of(user.document.learner)) is not None:
        editor = user.page.findChild(CodeEditor, "rule_code")
        assert editor is None or not editor.isVisible() or editor.toPlainText() == code, "code is lost"


@contextmanager
def paused(user):
    was_playing = user.run_manager.playing

    def rests():
        if user.run_manager.playing:  # a lesson or a file that was on its way may have begun another run
            user.run_manager.play(False)
        return user.run_manager.at_rest

    until(rests)
    yield
    user.run_manager.play(was_playing)


def check_pictures(user):
    with paused(user):
        _check_pictures(user)


def _check_pictures(user):
    """Every canvas shows its own step of the present scene, with that step's numbers."""
    run_manager = user.run_manager
    scene, workbench = user.scene, user.workspace.workbench
    for index, canvas in enumerate(user.page.canvas_area.canvases):
        frame, entry = run_manager.frame(index), scene.models[index]
        assert canvas.shown_scene is scene
        if user.window.lessons.player.hidden or workbench.homework.waiting_message(scene):
            continue
        assert frame is run_manager.current_frame(index)
        if frame is None or frame.picture is None:
            expected = workbench.drawing.marks_without_model(scene, canvas.shown)
            _assert_alike(tuple(canvas.layers["model"].marks), tuple(expected), "the marks without a model")
            continue
        assert canvas.layers["model"].marks is frame.picture.marks
        with np.errstate(all="ignore"):
            is_own = entry.learner.iterative or not frame.finished
            step = frame.step if is_own else last(workbench.train(scene, entry))
            switches = user.workspace.options.switched_on
            expected = painter_for(scene, entry.learner, run_manager.viewport, switches).paint(step)
        _assert_alike(frame.picture.outline, expected.outline, "the outline")
        _assert_alike(frame.picture.marks, expected.marks, "the marks")
        for key, value in expected.readings.values.items():
            np.testing.assert_allclose(frame.picture.readings.values[key] or 0, value or 0, 1e-5, 1e-9)


def _assert_alike(shown, expected, where):
    assert type(shown) is type(expected), where
    if is_dataclass(shown):
        for name in (field.name for field in fields(shown)):
            _assert_alike(getattr(shown, name), getattr(expected, name), f"{type(shown).__name__}.{name}")
    elif isinstance(shown, list | tuple):
        assert len(shown) == len(expected), f"{where}: {len(shown)} and not {len(expected)}"
        for pair in zip(shown, expected, strict=True):
            _assert_alike(*pair, where)
    elif isinstance(shown, float) or (isinstance(shown, np.ndarray) and shown.dtype.kind == "f"):
        np.testing.assert_allclose(shown, expected, 1e-6, 1e-9, err_msg=where)
    else:
        assert np.array_equal(shown, expected), f"{where}: {shown!r} and not {expected!r}"


def difference(one, other):
    if one == other:
        return ""
    at = next(at for at, (a, b) in enumerate(zip_longest(one, other)) if a != b)
    return " against ".join(repr(data[max(at - 150, 0) : at + 50]) for data in (one, other))


def check_saved(user):
    """Each workbench's scene is on disk and opens, or else the window is saying that it is not."""
    with paused(user):
        _check_saved(user)


def _check_saved(user):
    shell = user.shell
    shell.writer.flush()
    is_warning = any(failure.is_precious for failure in shell.writer.failures.values())
    assert not is_warning or user.find("unsaved_bar").isVisible()
    for key, page in shell.pages.items():
        history = page.workspace.history_before_lesson or page.workspace.document.history
        if ("autosave", id(page.autosaver)) in shell.writer.failures:
            assert is_warning or not is_precious(
                page.workspace.document.scene_to_save(history), history.origin
            )
        else:
            (path,) = recovery_folder(shell.home, key).glob("autosave-*.playground")
            stored = path.read_bytes()
            for other, fault in (
                (page.workspace.document.scene_to_save(history), "is out of date"),
                (read_scene(path), "reads back changed"),
            ):
                assert not (at := difference(stored, scene_bytes(other))), (
                    f"{key}: the autosave {fault}: {at}"
                )
    progress = user.window.lessons.player.progress
    # Without a path it is a lecturer's trial or a student's hand-in, and nothing is kept.
    if progress is not None and progress.path is not None and not shell.writer.failures:
        stored = json.loads(progress.path.read_bytes()) if progress.path.exists() else {}
        assert stored.get("done", 0) == progress.done
        reopened = Progress(progress.source, progress.name).load(shell.home)
        for at, (kept, work) in enumerate(zip(reopened.work, progress.work, strict=True), 1):
            assert not (lost := difference(_answers(kept), _answers(work))), f"page {at} is not saved: {lost}"
    marks = user.window.lessons.marks
    if marks is not None and marks.sheet.rows and not shell.writer.failures:
        stored, shown = read_written_scores(marks._folder), marks.sheet.scores
        for table in ("shares", "overrides", "comments", "matches"):
            assert getattr(shown, table).items() <= getattr(stored, table).items(), f"{table} are not saved"


def _answers(work):
    """A loss curve is left out, since its growth alone is no reason to save."""
    written = json.loads(json.dumps(work_to_json(work)), object_hook=lambda part: part | {"curve": None})
    models = written.get("scene", {}).get("models")
    return json.dumps([models, *(written.get(name) for name in ("choice", "number", "formula", "text"))])


def check_undo(user, starts):
    """On every workbench, undo leads back to the start."""
    for key, start in starts.items():
        user.act(f"workbench_{key}")
        user.run_manager.play(False)
        user.act(f"{user.workspace.tool_state.tool}_tool")  # with a pen in hand, undo is for drawings
        while user.document.history.undo_label is not None:
            before = user.document.history.scene
            user.act("undo")
            assert user.document.history.scene is not before
        scene = user.scene
        assert (scene.data, scene.models, scene.pins) == (start.data, start.models, start.pins)
        check_pictures(user)
