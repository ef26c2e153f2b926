from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from algorithms import create
from playground.render.legend import legend_entries
from playground.render.marks import Cells, Label
from playground.workbenches.sequences.scene import Examples
from playground.workbenches.sequences.workbench import WORKBENCH
from tests.ui.driver import LEFT, until


@pytest.fixture
def on(open_window):
    def open_on(lines, key, paired=False, **settings):
        user = open_window(WORKBENCH.own_scene(Examples(tuple(lines), paired), create(key, **settings)))
        user.rest()
        return user

    return open_on


def click_box(user, box):
    user.click(
        user.frame.picture.detail.page.paper.places((box.left + box.width / 2, box.top + box.height / 2))
    )
    user.rest()


def test_training_carries_on_through_typing_and_undo_takes_the_line_back(on):
    user = on(["anna", "nan"], "rnn", units=4, epochs=20)
    before, editor = user.frame.number, user.find("lines")
    editor.setFocus()
    user.key("Ctrl+End")
    user.key("Return")
    QTest.keyClicks(editor, "r w<b>")  # with keys that are shortcuts elsewhere
    until(lambda: user.scene.training.lines == ("anna", "nan", "r w<b>"))
    user.rest()
    assert user.frame.number > before and "<" in user.frame.step.model.symbols
    user.key("Ctrl+Z")
    assert user.scene.training.used() == ["anna", "nan"] and "w" not in editor.toPlainText()


def test_the_prefix_is_typed_or_clicked_and_leaves_the_run_alone(on):
    user = on(["abc", "abd", "abc"], "ngram", smoothing=0)
    step = user.frame.step
    user.type("prefix", "a")
    user.rest()
    click_box(user, user.frame.picture.detail.bars[0].box)
    assert user.find("prefix").text() == "ab"
    assert [bar.chance for bar in user.frame.picture.detail.bars[:2]] == pytest.approx([2 / 3, 1 / 3])
    user.type("temperature", "0")
    user.rest()
    layout = user.frame.picture.detail
    assert {entry.line for entry in layout.samples.entries} == {"abc"} and user.frame.step is step
    click_box(user, layout.page.training.bounds(1))
    assert user.scene.inspected_line == "abd"


def test_a_missing_transition_is_shown_in_place_and_typed_in(on):
    user = on(["1x1"], "state-machine")
    table = user.find("setting_f")
    assert "“odd” and the symbol “x”" in user.status and table.item(1, 3).text() == "?"
    assert "x ?" in [mark.text for mark in user.marks("model", Label)]
    assert "missing transition" in [entry.name for entry in legend_entries(user.marks("model"))]
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualItemRect(table.item(1, 3)).center())
    QTest.keyClick(table, "o")
    QTest.keyClicks(QApplication.focusWidget(), "dd")
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    until(lambda: ("odd", "x", "odd") in user.document.learner.f)
    user.rest()
    assert user.frame.step.model.predict(["1x1"]) == ["110"] and "“x”" not in user.status


@pytest.mark.parametrize(
    ("key", "pages"),
    [
        ("ngram", ["counts", "influence"]),
        ("seq2seq", ["unrolled", "attention", "gradients", "influence"]),
        ("transformer", ["unrolled", "attention", "gradients", "influence"]),
    ],
)
def test_each_model_has_its_form_and_its_inspectors(on, key, pages):
    settings = {} if key == "ngram" else {"epochs": 2, "units": 4}
    user = on(["abc\tcba", "ab\tba"], key, paired=key != "ngram", **settings)
    user.press("more_settings")
    for page in pages:
        user.page.drawer.open_page(page)
        until(lambda page=page: user.find(f"{page}_inspector").result.charts)


def test_a_clicked_cell_of_attention_stays_on_show(on):
    user = on(["abc\tcba"], "seq2seq", paired=True, epochs=2, units=4)
    user.page.drawer.open_page("attention")
    user.rest()
    page = user.find("attention_inspector")
    grids, plot = page.result.detail, page.charts[0].plot
    user.click(grids.paper.places(np.add(grids.boxes[0][:2], 8)), plot=plot)
    user.act("restart")
    user.rest()
    assert "to write “c”, and the key of “a”" in page.facts_view.accessibleDescription()
    assert len(user.marks("pointed", Cells, plot)) == 3


def test_the_lines_stay_in_view_when_the_model_cannot_read_them(on):
    user = on(["ab\tc"], "rnn", paired=True)
    assert "differ in length" in user.status
    assert "".join(user.marks("model", Cells)[-1].texts[0]) == "ab→c¶"


def test_a_table_is_previewed_imported_and_partly_held_out(on, tmp_path):
    user = on(["ab"], "ngram")
    rows = "".join(f"{n:03},x,{n % 7}\n" for n in range(10, 20))
    (tmp_path / "sums.csv").write_text(f"input,text,output\n{rows}", encoding="utf-8")
    user.window.files.open(tmp_path / "sums.csv")
    until(QApplication.activeModalWidget)
    user.rest()
    user.choose("import_outputs", "output")
    user.rest()
    user.press("import_accept")
    until(lambda: user.scene.paired)
    assert user.scene.training.lines[0] == "010\t3" and user.document.learner.key == "seq2seq"
    user.type("test_share", "30")
    assert (len(user.scene.training.lines), len(user.scene.test.lines)) == (7, 3)


def test_a_long_text_scrolls_and_the_editor_follows(on):
    user = on([f"n{number}" for number in range(6_000)], "ngram")
    user.canvas.setFocus()
    seen = len(user.frame.picture.detail.page.training.entries)
    user.key("PgDown")
    user.rest()
    assert user.frame.picture.detail.page.training.entries[0].number in range(seen // 2, seen)
    editor = user.find("lines")
    editor.setFocus()
    QTest.keyClicks(editor, "x")
    until(lambda: user.scene.training.lines[0] == "xn0")
    assert user.scene.training.lines[1:] == tuple(f"n{number}" for number in range(1, 6_000))


def test_a_paste_opens_the_preview_only_if_there_is_something_to_say(on):
    user = on(["ab"], "ngram")
    QApplication.clipboard().setText("anna\nbob\n")
    user.act("paste")
    assert user.scene.training.lines == ("anna", "bob")
    user.rest()

    QApplication.clipboard().setText("en\tfr\na cat\tun chat\na dog\tun chien\n")
    user.act("paste")
    user.rest()
    assert user.find("import_summary").text().endswith('names the columns (under "First row").')
    user.choose("import_header", "yes")
    user.rest()
    user.press("import_accept")
    until(lambda: user.scene.paired)
    assert user.scene.training.lines == ("a cat\tun chat", "a dog\tun chien")


def test_the_keyboard_chooses_a_head_and_clicks_in_an_inspector(on):
    user = on(["abcab"], "transformer", units=8, epochs=2)
    user.canvas.setFocus()
    number, heads = user.frame.number, []
    for _ in range(4):
        user.key("U")
        heads.append(user.scene.head)
    assert heads == [(1, 1), (0, 0), (0, 1), (1, 0)]
    user.page.drawer.open_page("gradients")
    user.rest()
    user.find("gradients_chart").setFocus()
    for key in [*["Left"] * 20, "Return"]:
        user.key(key)
    assert user.page.drawer.page("gradients").options.time == 0 and user.frame.number == number


def test_the_data_panel_says_when_test_lines_repeat_training_lines(open_window):
    scene = WORKBENCH.own_scene(Examples(("ab", "cd"), False), create("ngram"))
    user = open_window(replace(scene, test=Examples(("ab", "ef", "gh"), False)))
    note = user.find("overlap_note")
    until(note.isVisible)
    assert "repeats 1 of the 3 test examples" in note.text()
    user.document.apply("Edit", lambda scene: replace(scene, training=Examples(("cd",), False)))
    until(note.isHidden)
