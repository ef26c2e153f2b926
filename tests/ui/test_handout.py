"""A lesson on paper."""

import errno
from unittest.mock import patch

import pytest
from PySide6.QtGui import QTextDocument

from playground.files import atomic
from playground.lessons.handout import handout_blocks
from playground.lessons.lesson import Lesson, Page, PageContent
from playground.ui.files import handout
from tests.lessons.playing import LESSONS
from tests.ui.driver import until
from tests.workbenches.test_every_workbench import short_scene

ASKING = PageContent.model_validate(
    {
        "title": "<b>Guess</b>",
        "text": "Is <i>a</i> & $x^2$ larger?",
        "prediction": {"question": "Which?", "options": ["One", "Two"], "answer": 1, "explanation": "Since."},
        "number": {"question": "How many points?", "measure": "points"},
        "hints": ["Count them."],
        "notes": "Wait here.",
    }
)
STUDYING = PageContent(title="Sweep", inspector="sweep", study={"setting": "k", "values": "1, 9"})


@pytest.fixture
def printed(user, pick, monkeypatch):
    """Exports the handout, and gives the file, each page's text, and each picture's marks and charts."""
    user.use("moons", "knn")
    pages = (
        Page(ASKING, user.scene),
        Page(STUDYING, user.scene),
        Page(PageContent(), short_scene("bandits")),
    )
    user.window.lessons.player.play(Lesson("A <u>lesson</u>", pages))
    texts, pictures, pdf, image = [], [], handout._pdf, handout.figure_image

    def note_text(title, parts):
        for markup, _ in parts:
            (document := QTextDocument()).setHtml(markup)
            texts.append(document.toPlainText())
        return pdf(title, parts)

    def note_picture(figure):
        has_scores = bool(figure.canvases[0].caption.lines[-1])
        pictures.append((has_scores, [panel.chart.title for panel in figure.sidebar.panels]))
        return image(figure)

    monkeypatch.setattr(handout, "_pdf", note_text)
    monkeypatch.setattr(handout, "figure_image", note_picture)

    def export(command):
        path = pick("handout.pdf")
        user.act(command)
        until(lambda: path.exists() and not user.shell.background_task.isVisible())
        return path.read_bytes(), texts, pictures

    return export


def test_a_handout_gives_nothing_away_and_leaves_the_window_alone(user, printed):
    scene = user.scene
    data, texts, pictures = printed("export_handout")
    assert data.startswith(b"%PDF") and len(texts) == 3
    assert all(each in texts[0] for each in ("A <u>lesson</u>", "<b>Guess</b>", "<i>a</i> &", "(B) Two"))
    assert not any(each in texts[0] for each in ("Answer", "Since.", "200", "Count them.", "Wait here."))
    assert pictures[0] == (False, []) and "Cross-validated error" in pictures[1][1]
    assert pictures[2] == (True, ["Reward"])
    assert (
        user.scene is scene and user.window.lessons.player.index == 0 and list(user.shell.pages) == ["points"]
    )


def test_a_handout_with_answers_has_them_all(printed):
    _, texts, pictures = printed("export_handout_answers")
    assert all(each in texts[0] for each in ("Answer\n(B) Two", "Since.", "200", "Count them.", "Wait here."))
    assert pictures[0][0]


def test_a_handout_can_be_cancelled(user, printed, pick):
    path = pick("never.pdf")
    user.act("export_handout")
    user.act("export_handout")
    assert "Still busy" in user.status
    user.press("cancel")
    user.rest()
    assert not path.exists()


def test_a_handout_on_a_full_disk_says_so(user, printed, pick):
    path = pick("never.pdf")
    replace = atomic._replace

    def fail_for_the_handout(target, data):
        if target == path:
            raise OSError(errno.ENOSPC, "No space left on device")
        replace(target, data)

    with patch.object(atomic, "_replace", fail_for_the_handout):
        user.act("export_handout")
        until(lambda: "No space left" in user.find("unsaved").text())
        assert "never.pdf" in user.find("unsaved").text() and not path.exists()
    assert printed("export_handout")[0].startswith(b"%PDF")


def test_a_written_answer_gets_lines_to_write_on():
    content = PageContent.model_validate({"writing": {"question": "Why?", "guide": "Because."}})
    page = LESSONS["perceptron"].pages[0]._replace(content=content)
    assert "____" in handout_blocks(page, False)[1][1]
    assert handout_blocks(page, True)[1:] == [("In your own words", "Why?"), ("Answer", "Because.")]


def test_a_coding_task_is_printed_with_its_starter_code_or_its_solution():
    page = LESSONS["set-logistic"].pages[2]
    (heading, starter), (_, solution) = (handout_blocks(page, solved)[2] for solved in (False, True))
    assert heading == "Starter code" and "def logistic_gradient(X, y, theta):" in starter
    assert "return" not in starter and "return" in solution and solution.count("def ") == 1
