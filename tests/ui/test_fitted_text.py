import re

import pytest
from PySide6.QtGui import QFontMetricsF

from playground.render.qt.style import qfont
from playground.render.theme import LIGHT
from playground.ui.fitted_text import fitted
from playground.ui.widgets import Choice


@pytest.mark.parametrize("text", ["9.74e−30", "−1,234,567", "<0.1%", "125 ms"])
def test_a_figure_is_set_smaller_and_never_cut(qapp, text):
    for width in range(36, 140, 4):
        shown, font = fitted(text, qfont(LIGHT, 20), width)
        assert shown == text and QFontMetricsF(font).horizontalAdvance(text) <= width


def test_a_sentence_loses_words_and_whole_numbers_only(qapp):
    text, endings = "Finished at step 12,345 with training MSE 9.74e−30 and test 3.12", set()
    for width in range(10, 500, 3):
        shown, font = fitted(text, qfont(LIGHT, 13), width)
        assert set(re.findall(r"\d[^ …]*", shown)) <= {"12,345", "9.74e−30", "3.12"}
        assert QFontMetricsF(font).horizontalAdvance(shown) <= max(width, 14)
        endings.add(shown[-1])
    assert endings == {"…", "2"}


def test_a_choice_that_is_too_long_ends_in_an_ellipsis(application):
    choice = Choice("sample", "Sample", [("Embedded Reber grammar", 0)]).shrinkable()
    choice.resize(400, 24)
    assert choice.shown_option().currentText == "Embedded Reber grammar"
    choice.resize(120, 24)
    shown = choice.shown_option().currentText
    assert shown.startswith("Embed") and shown.endswith("…")
