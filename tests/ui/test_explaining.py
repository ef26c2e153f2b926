"""The legend, the terms, the invitation to a lesson, and the manual."""

from itertools import islice

import pytest
from PySide6.QtCore import QEvent, QPoint, QUrl
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QToolTip

from playground.render.legend import legend_entries
from playground.render.qt.surface import MEASURER
from playground.render.viewport import Viewport
from playground.resources import DOCS
from playground.workbench.glossary import meaning
from playground.workbench.registry import find_workbench, painter_for
from playground.workbenches.points import sources


def key_names(user):
    user.rest()
    user.page.canvas_area._show_legend()
    return [entry.name for entry in user.find("key").entries]


def test_the_key_says_what_is_on_the_canvas_now_and_can_be_hidden(user):
    user.use("moons", "svm")
    assert key_names(user) == [
        "A",
        "B",
        "test points",
        "boundary",
        "faint is less certain",
        "margin",
        "support vector",
    ]
    user.act("show_margins")
    user.act("show_mistakes")
    assert key_names(user)[3:] == ["boundary", "faint is less certain", "mistake"]
    user.page.drawer.open_page("step")
    assert "one step earlier" in key_names(user)
    user.act("show_key")
    assert not user.find("key").isVisible()


def test_terms_explain_themselves_when_pointed_at(user):
    user.use("moons", "svm")
    at, key = key_names(user).index("support vector"), user.find("key")
    box = key.legend.places(key.width(), MEASURER)[at + 1]
    position = QPoint(round(box.left + box.width / 2), round(box.top + box.height / 2))
    QApplication.sendEvent(key, QHelpEvent(QEvent.Type.ToolTip, position, key.mapToGlobal(position)))
    assert "inside the margin" in QToolTip.text()
    QToolTip.hideText()
    dual = user.find("loss")
    assert dual.accessibleDescription() == "Dual" and "for each point" in dual.toolTip()


def test_the_longest_term_wins_and_a_letter_counts_only_alone():
    own = {"margin": "short", "soft margin": "long", "g": "letter"}
    assert [meaning(text, own) for text in ("The soft margins", "marginal", "g", "mass in g")] == [
        "long",
        "",
        "letter",
        "",
    ]


@pytest.mark.parametrize("key", ["points", "bandits"])
def test_every_name_in_a_key_has_a_meaning(key):
    workbench, names = find_workbench(key), set()
    switches = frozenset(switch.key for switch in workbench.switches)
    for learner in workbench.learners.values():
        scene = workbench.sample_scene(None, learner.checked({}))
        *_, step = islice(workbench.train(scene, scene.models[0]), 3)
        painter = painter_for(scene, scene.models[0].learner, Viewport(scene.view), switches)
        names |= {entry.name for entry in legend_entries(painter.draw(step, 1e-4).marks)}
    assert len(names) > 3 and {name for name in names if not meaning(name, workbench.terms)} == set()


def test_the_first_screen_invites_to_a_lesson_until_the_first_edit(open_window):
    user = open_window(sources.sample_scene("blobs"))
    user.press("lesson_invitation")
    chooser = user.find("lesson_gallery")
    assert chooser.isVisible() and len(chooser.shown) > 3
    chooser.close()
    user.click((0, 0))
    assert not user.find("lesson_invitation").isVisible()


def test_help_opens_the_manual_whose_links_and_search_work(user):
    user.act("manual")
    text, contents = user.find("manual_text"), user.find("manual_contents")
    assert contents.count() == len(list(DOCS.glob("*.md")))
    assert text.toPlainText().startswith("Points")
    assert 0 < text.loadResource(2, QUrl("images/window.png")).deviceIndependentSize().width() <= 720
    text.anchorClicked.emit(QUrl("files.md#exports"))
    assert text.toPlainText().startswith("Scenes") and text.verticalScrollBar().value() > 0
    user.find("manual_search").setText("clicker")
    assert text.textCursor().selectedText() == "clicker"
    user.find("manual").close()
