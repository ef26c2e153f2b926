"""Typing into the formula field."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from algorithms.core.settings import Setting
from playground.ui.panels.formula_field import FormulaField
from playground.ui.workspace import Workspace

LOSS = Setting("m^2", "Loss", "", kind="formula", variables=("m",), examples=("exp(-m)",))


@pytest.fixture
def typing(user, qtbot):
    commits = []

    def commit(text, gesture):
        commits.append((text, gesture))
        field.show_value(text)
        return True

    workspace = user.window.findChild(Workspace)
    field = FormulaField("loss", LOSS, commit, workspace.appearance, workspace)
    qtbot.addWidget(field)
    field.show_value("m^2")
    field.show()
    field.text.end(False)
    return field, commits


def test_each_readable_text_is_committed_as_one_gesture_and_typeset(typing, qtbot):
    field, commits = typing
    qtbot.waitUntil(lambda: field.preview.image is not None, timeout=30_000)
    short = field.preview.image.width()
    qtbot.keyClicks(field.text, "+abs(m)/2")
    assert [text for text, _ in commits] == ["m^2+abs(m)", "m^2+abs(m)/2"]
    assert commits[0][1] is commits[1][1]
    qtbot.waitUntil(lambda: field.preview.image.width() > short, timeout=30_000)
    assert not field.grab().isNull()


def test_a_mistake_is_marked_and_stays_until_escape(typing, qtbot):
    field, commits = typing
    qtbot.keyClicks(field.text, "+(m")
    field.show_value("m^2")
    assert not commits and field.text.text() == "m^2+(m"
    assert field.text.error.start == 4 and field.preview.text() == "This bracket is never closed."
    assert not field.grab().isNull()
    qtbot.keyClick(field.text, Qt.Key.Key_Escape)
    assert (field.text.text(), field.text.error, field.preview.text()) == ("m^2", None, "")


def test_an_example_replaces_the_text(typing):
    field, commits = typing
    field.examples.findChild(QMenu).actions()[0].trigger()
    assert field.text.text() == commits[0][0] == "exp(-m)"
