import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QLabel

from playground.figures.status import WAITS_FOR_CODE
from playground.files.scene_file import scene_bytes
from playground.lessons.lesson import Lesson, Page, PageContent
from playground.lessons.markup import to_html
from playground.lessons.rules import opening_scene
from playground.render.theme import LIGHT
from playground.ui import formulas
from playground.workbench.registry import workbench_of
from playground.workbench.switches import SHELL_SWITCHES
from playground.workbenches.points import sources
from playground.workbenches.points.training import error_text
from tests.lessons.playing import LESSONS, PROBLEM_SETS, play
from tests.lessons.solutions import SOLUTIONS
from tests.ui.driver import last_scene, lay_out, until
from tests.ui.lesson_actions import FIXTURE, page_text, settle, start


def assert_page_is_shown(user, played):
    content, drawer = played.content, user.page.drawer
    assert user.find("page_title").text() == content.title and user.scene == played.scene
    assert (drawer.current_key or "") == content.inspector
    assert content.study is None or drawer.page(content.inspector).report.done == 1
    assert set(content.show) <= {s.key for s in (*SHELL_SWITCHES, *user.workspace.workbench.switches)}
    assert {name.removeprefix("setting:") for name in content.controls if ":" in name} <= set(
        played.learner.describe()
    )
    if not content.paused and not workbench_of(played.scene).homework.waiting_message(played.scene):
        readings, task = user.frame.picture.readings, played.scene.task
        assert error_text(readings.values.get("train_error"), task) == error_text(
            played.train_error, task
        ) or (played.train_error < 1e-12)
        assert error_text(readings.values.get("test_error"), task) == error_text(played.test_error, task)


@pytest.mark.parametrize("key", [key for key in list(LESSONS)[18:] if key not in PROBLEM_SETS[1:]])
def test_every_later_page_opens_in_the_window(user, key):
    """Their claims are tested with no window. The problem sets share one form, so only one is opened."""
    player = user.window.lessons.player
    player.play(LESSONS[key])
    for index, (content, scene) in enumerate(LESSONS[key].pages):
        player.turn_to(index)
        player.reveal()
        until(user.run_manager.current_frame)
        problem, inspector = (WAITS_FOR_CODE, "code") if content.coding else ("", content.inspector)
        assert user.frame.problem == problem and user.scene.models == opening_scene(player.page).models
        until(lambda wanted=inspector: (user.page.drawer.current_key or "") == wanted)
        assert set(content.show) <= {s.key for s in (*SHELL_SWITCHES, *workbench_of(scene).switches)}
        assert user.window.size().toTuple() == (1280, 720), (key, index)


@pytest.mark.parametrize("key", list(LESSONS)[:18])
def test_every_page_plays_in_the_window(user, key):
    player, lesson = user.window.lessons.player, LESSONS[key]
    player.play(lesson)
    for number in range(1, len(lesson.pages) + 1):
        played = play(key, number)
        if played.content.prediction:
            is_by_hand = user.workspace.workbench.homework.waiting_message(user.scene)
            assert is_by_hand or (user.frame is None and not user.page.drawer.isVisible())
            user.press(f"option_{played.content.prediction.answer + 1}")
        settle(user)
        scene = opening_scene(played.page)
        scene = workbench_of(scene).homework.revealed(scene) if played.content.prediction else scene
        assert_page_is_shown(user, played.on(scene))
        assert user.window.size().toTuple() == (1280, 720), (key, number)
        if played.content.challenge:
            until(lambda: "Challenge" in page_text(user))
            solution = SOLUTIONS[key, number](played).scene
            user.document.apply("Solve", lambda _, solution=solution: solution, restart=True)
            if played.content.is_sealed:
                user.press("commit_challenge")
            until(lambda: "Solved" in page_text(user))
        user.press("next_page_button")
    assert user.find("summary_open").text() == "Nothing is left open." or any(
        content.number or content.writing for content, _ in lesson.pages
    )
    user.press("summary_leave")
    assert player.lesson is None


def test_every_formula_can_be_typeset(qapp, monkeypatch):
    found, failed = [], []
    monkeypatch.setattr(formulas, "_as_typed", lambda latex, *_: failed.append(latex))
    for lesson in LESSONS.values():
        for content, _ in lesson.pages:
            assert not set("$*") & set(to_html("\n\n".join(content.texts), found))
    for latex, inline in set(found):
        formulas.formula_image.__wrapped__(latex, LIGHT, inline=inline)
    assert len(found) > 100 and not failed


@pytest.mark.parametrize("sign", ["-", "+", r"\pm "])
def test_a_sign_is_set_closer_than_an_operator(qapp, sign):
    def added(with_sign, without):
        return (
            formulas.formula_image(with_sign, LIGHT).width() - formulas.formula_image(without, LIGHT).width()
        )

    assert 0 < added(f"f({sign}ab)", "f(ab)") < 0.7 * added(f"f(a{sign}b)", "f(ab)")


def test_a_lesson_starts_from_the_menu_and_shows_only_its_controls(user):
    user.act("choose_lesson")
    assert len(user.find("lesson_gallery").shown) == len(LESSONS)
    user.press("lesson_neighbours")
    until(lambda: user.window.lessons.player.lesson is not None)
    user.rest()
    assert user.find("setting_k").isVisible() and user.find("test_error").text() == "14%"
    assert not any(user.find(name).isVisible() for name in ("data_panel", "timeline", "more_settings"))
    user.click((4, 4))
    assert len(user.scene.points) == 201
    user.press("reset_page_button")
    assert len(user.scene.points) == 200


def test_a_prediction_hides_the_result_until_it_is_made(user):
    start(user, "neighbours", 2)
    assert not user.marks("model") and user.find("test_error").text() == "–" and "24%" not in page_text(user)
    user.find("option_1").setFocus()
    user.key("Space")
    user.rest()
    assert "Not quite" in page_text(user) and user.find("test_error").text() == "24%" and user.marks("model")
    assert user.find("next_page_button").hasFocus()
    user.key("PgDown")
    user.key("PgUp")
    user.rest()
    assert "Not quite" in page_text(user)
    user.press("reset_page_button")
    user.press("option_2")
    until(lambda: "Right" in page_text(user))


def test_a_challenge_is_sealed_until_it_is_committed_and_refuses_other_points(user):
    start(user, "neighbours", 3)
    checks = user.find("challenge_checks")
    assert (
        checks.text()
        == "·  Validation error: 48%\n○  Test error: sealed until you commit (goal: at most 15%)"
    )
    user.type("setting_k", "9")
    until(lambda: "Validation error: 18%" in checks.text())
    assert not user.scene.points.test.any() and user.find("test_error").text() == "–"
    user.press("commit_challenge")
    until(lambda: "Solved" in page_text(user) and user.find("test_error").text() == "14%")
    user.drag(held_out := user.scene.points.xy[-1], held_out + 0.5)
    assert (user.scene.points.xy[-1] == held_out).all()
    user.click((4, 4))
    until(lambda: "Leave the given points" in checks.text() and "Solved" not in page_text(user))
    assert not user.scene.points.test.any()
    while not user.scene.points.test.any():
        user.act("undo")
    until(lambda: "Solved" in page_text(user))


def test_the_labels_challenge_is_solved_with_its_buttons(user):
    start(user, "few-labels", 5)
    user.press("ask_me")
    for _ in range(8):
        until(user.find("answer").isEnabled)
        user.press("answer")
    user.press("commit_challenge")
    until(lambda: "Solved" in page_text(user))


def test_a_lesson_gives_back_the_scene_with_its_history_and_options(user):
    user.click((1, 1))
    user.click((-2, 3))
    user.act("show_mistakes")
    user.act("erase_tool")
    own, options = user.scene, user.workspace.options.values
    start(user, "margins", 4)
    user.click((4, -4))
    assert len(user.scene.points) == 81
    start(user, "descent", 2)
    user.press("leave_lesson_button")
    user.rest()
    assert user.scene is own and user.workspace.options.values == options and user.frame is not None
    assert user.find("data_panel").isVisible() and not user.find("lesson_panel").isVisible()
    user.key("Ctrl+Z")
    assert len(user.scene.points) == 1


def test_closing_in_a_lesson_keeps_the_users_own_scene(user, home):
    user.click((1, 1))
    own = user.scene
    start(user, "margins", 4)
    user.window.close()
    assert last_scene(home) == (own, True)
    assert not user.workspace.preferences.switches.get("slack")


def test_opening_a_scene_in_a_lesson_can_be_undone_to_the_users_own(user, tmp_path):
    user.click((1, 1))
    own, other = user.scene, sources.sample_scene("line")
    (tmp_path / "other.playground").write_bytes(scene_bytes(other))
    start(user, "kernels", 3)
    user.window.files.open(tmp_path / "other.playground")
    user.rest()
    assert user.scene == other and user.window.lessons.player.lesson is None
    user.key("Ctrl+Z")
    assert user.scene == own


def test_a_broken_lesson_is_explained_and_changes_nothing(user, tmp_path):
    own, path = user.scene, tmp_path / "cut.lesson"
    path.write_bytes(FIXTURE.read_bytes()[:200])
    user.window.files.open(path)
    until(lambda: "'cut.lesson' is damaged" in user.status)
    assert user.scene is own and user.window.lessons.player.lesson is None


def test_a_lessons_words_are_only_ever_words(user, tmp_path):
    picture = tmp_path / "0"
    QImage(8, 8, QImage.Format.Format_RGB32).save(str(picture), "PNG")
    words = f'<img src="{picture}"> <a href="{picture.as_uri()}">go</a> <h1>&amp;</h1>'
    asking = {"question": words, "options": [words, words], "explanation": words}
    content = PageContent(
        title=words, text=words + r" $\href{a}{b}$ $\text{<image href='0'/>}$", prediction=asking
    )
    user.window.lessons.player.play(Lesson(words, (Page(content, user.scene),)))
    user.rest()
    user.press("option_1")
    user.rest()
    text, panel = user.find("lesson_text"), user.find("lesson_panel")
    assert text.toPlainText().count(words) == 4
    assert "<a " not in text.toHtml() and text.toHtml().count("<img ") == 2
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in panel.findChildren(QLabel))
    for address in (str(picture), picture.as_uri(), "0"):
        assert text.loadResource(QTextDocument.ResourceType.ImageResource.value, QUrl(address)).isNull()


def test_long_options_wrap_and_wide_formulas_shrink(user):
    asking = {"options": ["Short", "A very long option " * 8]}
    content = PageContent(text="$$" + " + ".join("abcdefghijklmnop") + "$$", prediction=asking)
    user.window.lessons.player.play(Lesson("", (Page(content, user.scene),)))
    user.rest()
    text = user.find("lesson_text")
    assert user.find("option_2").height() > 2 * user.find("option_1").height()
    assert text.document().idealWidth() <= text.width()


def test_presenter_mode_puts_the_panels_away_and_gives_them_back(user):
    user.use("moons", "knn")
    user.key("F5")
    assert user.window.isFullScreen() and user.workspace.appearance.theme.scale > 1
    assert not user.find("data_panel").isVisible() and not user.window.menuBar().isVisible()
    user.key("O")
    assert user.find("data_panel").isVisible() and user.window.menuBar().isVisible()
    user.key("O")
    user.key("Esc")
    assert not user.window.isFullScreen() and user.workspace.appearance.theme.scale == 1
    assert user.find("data_panel").isVisible() and user.window.menuBar().isVisible()


def test_a_clicker_reveals_and_turns_pages_but_never_closes_the_lesson(user):
    user.window.files.open(FIXTURE)
    user.rest()
    user.key("F5")
    user.find("lesson_text").setFocus()
    user.key("PgDown")
    until(lambda: "The answer" in page_text(user))
    for _ in range(3):
        user.key("PgDown")
    assert user.find("page_number").text() == "2 of 2" and "last page" in user.status
    user.key("PgUp")
    user.key("Esc")
    assert user.find("page_number").text() == "1 of 2" and user.find("lesson_panel").isVisible()


def test_the_shortcut_sheet_lists_the_keys_without_clipping(user):
    user.key("F1")
    lay_out()
    sheet = user.find("shortcut_sheet")
    labels = sheet.findChildren(QLabel)
    assert {"Presenter mode", "F5", "Restart", "Shift-click"} <= {label.text() for label in labels}
    assert all(label.width() >= label.sizeHint().width() for label in labels)
    assert sheet.width() <= 1280 and sheet.height() <= 720


def test_the_about_box_credits_the_real_data(user):
    user.act("about")
    text = " ".join(label.text() for label in user.find("about_box").findChildren(QLabel))
    assert "Version" in text and "Palmer Station" in text


def test_a_matrix_within_a_line_does_not_overlap_the_next(user):
    matrix = r"$\begin{bmatrix} 1 & 2 \\ 3 & 4 \\ 5 & 6 \end{bmatrix}$"
    user.window.lessons.player.play(Lesson("", (Page(PageContent(text=f"a\nb {matrix}\nc"), user.scene),)))
    user.rest()
    text = user.find("lesson_text")
    tall = text.loadResource(2, QUrl("formula:0")).deviceIndependentSize().height()
    lines = text.document().firstBlock().layout()
    assert tall > 45 and lines.lineAt(2).y() - lines.lineAt(0).y() >= tall + lines.lineAt(0).height()
