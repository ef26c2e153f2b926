"""Every kind of write is made to fail. Nothing may be lost, and the user has to be told."""

import errno
import os
import threading
from pathlib import Path

import pytest
from PIL import Image

from playground.files.preferences import load_preferences
from playground.files.recovery import Recovery
from playground.files.scene_file import read_scene
from playground.launch import Launch
from playground.lessons import lesson_file
from playground.lessons.lesson_file import read_lesson
from playground.ui import app
from playground.ui.files.autosaver import recovery_folder
from playground.ui.files.writer import Save
from playground.ui.panels.playback import PlaybackControls
from playground.workbench import model_edits
from playground.workbench.registry import find_workbench, workbench_of
from tests.ui.driver import until


@pytest.fixture
def full(monkeypatch):
    """The folders whose disk is full."""
    folders, rename = set(), os.replace

    def replace_unless_full(source, target):
        if folders & set(Path(target).parents):
            raise OSError(errno.ENOSPC, "No space left on device")
        rename(source, target)

    monkeypatch.setattr(os, "replace", replace_unless_full)
    return folders


@pytest.fixture
def stick(tmp_path, full):
    (folder := tmp_path / "stick").mkdir()
    full.add(folder)
    return folder


@pytest.fixture
def launch(home, qtbot):
    windows = []
    yield lambda: windows.append(app.open_window(Launch(), home)) or windows[-1]
    for window in windows:
        window.guard.close_anyway()
        window.deleteLater()


def flush(user):
    user.shell.writer.flush()


def warning(user):
    flush(user)
    return user.find("unsaved").text() if user.find("unsaved").isVisible() else ""


def saved_as(user, pick, name="work.playground"):
    path = pick(name)
    user.act("save_as")
    flush(user)
    return path


def recoverable(home):
    return [read_scene(work.path) for work in Recovery(home / "recovery").entries()]


def test_the_warning_outlasts_clicks_and_goes_when_a_retry_succeeds(user, home, full):
    full.add(home)
    user.shell.writer._retries.setInterval(10)
    user.click((1, 1))
    assert "No space left" in warning(user)
    user.click((2, 2))
    assert user.find("unsaved").isVisible() and not user.find("unsaved_dismiss").isVisible()
    full.clear()
    until(lambda: [read_scene(path) for path in home.glob("recovery/*.playground")] == [user.scene])
    until(lambda: not user.find("unsaved").isVisible())


@pytest.mark.parametrize("answer", ["quit_save_as", "quit_retry", "quit_anyway", "closing_question_cancel"])
def test_closing_with_work_that_is_not_on_disk_asks(user, home, full, pick, answer):
    full.add(home)
    user.click((1, 1))
    path = pick("rescued.playground")
    assert not user.window.close()
    assert "No space left" in user.find("closing_question_text").text()
    if answer == "quit_retry":
        full.clear()
    user.press(answer)
    assert user.window.isVisible() == answer.endswith("cancel")
    assert (path.exists() and read_scene(path) == user.scene) == (answer == "quit_save_as")
    assert (recoverable(home) == [user.scene]) == (answer == "quit_retry")


def test_closing_on_a_mere_sample_does_not_ask(user, home, full):
    full.add(home)
    user.press("sample_xor")
    assert user.window.close()


@pytest.mark.parametrize(
    ("workbench", "sample", "settings", "other"),
    [
        ("sequences", "parity", {"g": [["even", "1"], ["odd", "0"]]}, "delay"),
        ("images", "filter-row", {"weights": [[2.0, 0.0, -3.0]]}, "filter-card"),
    ],
)
def test_a_model_that_the_user_built_is_work(open_window, home, full, workbench, sample, settings, other):
    user = open_window(find_workbench(workbench).sample_scene(sample))
    user.document.apply("Build", lambda scene: model_edits.change_settings(scene, 0, **settings))
    built = user.scene
    full.add(home)
    assert not user.window.close()
    user.press("closing_question_cancel")
    full.clear()
    user.document.replace("Sample", lambda scene: workbench_of(scene).load_sample(scene, other))
    flush(user)
    assert [read_scene(work.path) for work in Recovery(recovery_folder(home, workbench)).entries()] == [built]


def test_samples_that_keep_the_users_settings_do_not_fill_recover(user, home):
    user.use("moons", "knn", k=7)
    user.press("sample_xor")
    flush(user)
    assert user.scene.models[0].learner.k == 7 and recoverable(home) == []


def test_told_to_end_it_leaves_a_copy_and_says_where(user, home, full, capsys, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    full.add(home)
    user.click((1, 1))
    user.window.guard.close_unasked()
    assert read_scene(Path(capsys.readouterr().err.partition("A copy is in ")[2].strip())) == user.scene
    assert not user.window.isVisible()


def test_a_failed_save_stands_until_the_work_is_saved_elsewhere(user, pick, stick):
    user.click((1, 1))
    saved_as(user, pick, "stick/work.playground")
    user.click((2, 2))
    assert warning(user).startswith("work.playground is not saved. Cannot save")
    assert not user.window.close()
    path = pick("other.playground")
    user.press("quit_save_as")
    assert len(read_scene(path).points) == 2 and not user.window.isVisible() and not list(stick.iterdir())


def test_work_that_could_not_be_archived_can_still_be_saved(user, home, full, pick):
    full.add(home / "recovery")
    user.click((1, 1))
    work = user.scene
    user.press("sample_xor")
    assert warning(user).startswith("The scene that was replaced is not saved.")
    path = pick("replaced.playground")
    user.press("unsaved_save_as")
    flush(user)
    assert read_scene(path) == work and user.window.close()


def test_preferences_that_cannot_be_saved_are_mentioned_and_tried_again(user, home, full):
    flush(user)
    full.add(home)
    user.act("theme_dark")
    user.shell.store_preferences()
    warning(user)
    user.press("unsaved_dismiss")  # the scene's
    assert warning(user).startswith("Your preferences are not saved.")
    full.clear()
    assert not warning(user) and load_preferences(home).theme == "dark"


def test_a_draft_that_cannot_be_saved_is_asked_about(user, home, full, pick, stick):
    full.add(home / "drafts")
    user.act("write_lesson")
    user.press("add_page")
    user.find("edit_text").setPlainText("Mine")
    assert warning(user).startswith("Your lesson is not being saved")
    pick("stick/week.lesson")
    user.press("save_lesson")
    assert not user.window.close()
    path = pick("week.lesson")
    user.press("quit_save_as")
    assert read_lesson(path).pages[0].content.text == "Mine" and not user.window.isVisible()


def test_each_export_that_fails_is_kept_until_it_can_be_written(user, pick, full, stick):
    user.use("moons", "logistic", epochs=1)
    user.rest()
    kinds = {"png": "a.png", "svg": "a.svg", "gif": "a.gif", "losses": "l.csv", "parameters": "a.json"}
    for kind, name in (kinds | {"points": "p.csv", "script": "a.py"}).items():
        full.add(stick)
        path = pick(f"stick/{name}")
        user.act(f"export_{kind}")
        until(user.find("unsaved").isVisible)
        assert warning(user).startswith(f"{name} is not exported.") and not path.exists()
        full.clear()
        user.press("unsaved_retry")
        assert not warning(user) and path.stat().st_size > 100 and user.status == f"Exported {name}."


@pytest.mark.parametrize("kind", ["png", "gif"])
def test_quitting_during_an_export_finishes_it_first(user, pick, kind):
    user.use("moons", "logistic", epochs=1)
    user.rest()
    path = pick(f"a.{kind}")
    user.act(f"export_{kind}")
    assert not user.window.close() and "as soon as the export is done" in user.status
    until(lambda: not user.window.isVisible())
    with Image.open(path) as picture:
        assert picture.format == kind.upper()


def test_a_second_window_does_not_overwrite_the_first_unasked(open_window, pick, home):
    first, second = open_window(), open_window()
    first.click((1, 1))
    path = saved_as(first, pick)
    second.act("open")
    second.rest()
    for user, place in ((first, (2, 2)), (second, (-3, -3))):
        user.click(place)
        user.act("save")
        flush(user)
    assert read_scene(path) == first.scene and "Another window" in warning(second) and not warning(first)
    second.press("unsaved_save_as")
    assert not warning(second) and read_scene(path) == second.scene and recoverable(home) == [first.scene]


@pytest.mark.parametrize("fate", [Path.unlink, lambda path: path.write_bytes(b"{}"), None])
def test_a_scene_whose_file_has_gone_is_archived_when_it_is_replaced(user, pick, home, fate):
    user.click((1, 1))
    path, work = saved_as(user, pick), user.scene
    if fate:
        fate(path)
    user.press("sample_xor")
    flush(user)
    assert recoverable(home) == ([work] if fate else [])


@pytest.mark.parametrize("edited", [False, True])
def test_a_restored_scene_knows_its_file(user, pick, launch, edited):
    user.click((1, 1))
    path = saved_as(user, pick)
    if edited:
        user.click((2, 2))
    user.window.close()
    window = launch()
    assert window.windowTitle() == f"work{' (edited)' * edited} – ML Playground"
    window.shell.commands.actions["save"].trigger()
    window.shell.writer.flush()
    assert read_scene(path) == user.scene and not window.shell.writer.failures


@pytest.mark.parametrize("trouble", ["raises", "crashed the last launch", "is not valid"])
def test_no_stored_scene_keeps_the_window_from_opening(user, home, launch, monkeypatch, trouble, caplog):
    user.click((1, 1))
    user.window.close()
    last, build = Recovery(home / "recovery").last(), PlaybackControls.__init__

    def fail_on_that_scene(self, workspace):
        if workspace.document.scene == user.scene:
            raise OverflowError("int too large to convert to float")
        build(self, workspace)

    if trouble == "raises":
        monkeypatch.setattr(PlaybackControls, "__init__", fail_on_that_scene)
    elif trouble == "is not valid":
        last.path.write_text(
            last.path.read_text(encoding="utf-8").replace('"seed": 0', f'"seed": {"9" * 5000}'),
            encoding="utf-8",
        )
    else:
        Recovery(home / "recovery").set_restoring(last, True)
    window = launch()
    caplog.clear()
    assert window.shell.document.scene.recipe.sample == "moons" and last.path.exists()
    until(lambda: "could not be brought back" in window.status.sentence.text())
    window.close()
    assert Recovery(home / "recovery").last().path != last.path


def test_only_the_newest_waiting_save_is_made(user):
    writer, written = user.shell.writer, []
    writer.submit((slow_disk := threading.Event()).wait)
    for letter in b"abcdefgh":
        writer.keep("draft", Save("", lambda letter=letter: bytes([letter]), written.append))
    slow_disk.set()
    writer.flush()
    assert written == [b"h"]


def test_a_page_that_would_make_the_lesson_too_large_is_refused(user, monkeypatch):
    monkeypatch.setattr(lesson_file, "MAX_LESSON_POINTS", 450)
    user.use("moons", "knn")
    user.act("write_lesson")
    for _ in range(3):
        user.press("add_page")
    assert len(user.window.lessons.editor.draft.lesson.pages) == 2
    assert "at most 450 points" in user.find("editor_message").text() and not warning(user)


def test_text_and_options_past_the_limits_are_saved_whole_and_named(user, pick):
    user.act("write_lesson")
    user.press("add_page")
    options = [f"Option {number}" for number in range(7)]
    user.find("edit_text").setPlainText(text := "word " * 2_001)
    user.find("edit_options").setPlainText("\n".join(options))
    path = pick("long.lesson")
    user.press("save_lesson")
    flush(user)
    content = read_lesson(path).pages[0].content
    assert (content.text, content.prediction.options) == (text, options)
    assert "cannot be played yet" in user.find("editor_message").text()
