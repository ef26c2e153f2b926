import re
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from algorithms import create
from playground.files.scene_file import read_scene
from playground.limits import UserError
from playground.render.marks import Cells, Label
from playground.render.viewport import Viewport
from playground.workbench.inspectors import Inspection
from playground.workbench.registry import painter_for
from playground.workbenches.sequences import edits, exports, machine_edits, reading
from playground.workbenches.sequences.inspectors import attention, counts, reach, unrolled
from playground.workbenches.sequences.inspectors.line import LineChoices
from playground.workbenches.sequences.pictures.typesetting import Entry, typeset
from playground.workbenches.sequences.scene import PAGE, Examples, Recipe
from playground.workbenches.sequences.schema import SequencesData
from playground.workbenches.sequences.workbench import WORKBENCH

ROOM = 540, 300


def scene_of(lines, key, paired=False, **settings):
    return WORKBENCH.own_scene(Examples(tuple(lines), paired), create(key, **settings))


def step_of(scene, count=None):
    return list(islice(WORKBENCH.train(scene, scene.models[0]), count))[-1]


def painter_of(scene, size=(600, 520)):
    return painter_for(scene, scene.models[0].learner, Viewport(PAGE, *size), frozenset())


def test_the_first_file_of_this_format_opens_whole():
    scene = read_scene(Path(__file__).parent / "format-2.playground")
    assert scene.training == Examples(("añb\tbña", "", "abc\tcba"), True) and scene.test.lines == ("ba\tab",)
    assert (scene.prefix, scene.temperature, scene.draw, scene.chosen) == ("ab", 0.5, 3, "abc\tcba")
    assert scene.recipe == Recipe("reverse", 2, None, 7)
    network, machine = (entry.learner for entry in scene.models)
    assert (network.cell, network.attention) == ("gated", False)
    assert machine.machine().predict(["aa"]) == ["10"]


def is_nested(line):
    shorter = re.sub(r"\(\)|\[]|\{}", "", line)
    return not line or (shorter != line and is_nested(shorter))


@pytest.mark.parametrize(
    ("sample", "holds"),
    [
        ("reber", lambda x: re.fullmatch(r"B([TP])B(TS*X(S|X(T*VPX)*T*V(V|PS))|P(T*VPX)*T*V(V|PS))E\1E", x)),
        ("remember", lambda x: re.fullmatch(r"([A-D])[xyz]{20}\?\t\.{21}\1", x)),
        ("brackets", is_nested),
        ("reverse", lambda x: x == x[::-1]),
        ("addition", lambda x: int(x[:2]) + int(x[3:5]) == int(x[6:])),
    ],
)
def test_a_sample_follows_its_rule(sample, holds):
    scene = WORKBENCH.sample_scene(sample)
    assert len(scene.training.lines) == scene.recipe.size
    assert all(map(holds, scene.training.lines + scene.test.lines))


@pytest.mark.parametrize("sample", ["names", "moby-dick", "reverse", "addition", "reber", "brackets"])
def test_no_test_line_is_trained_on(sample):
    scene = WORKBENCH.sample_scene(sample)
    assert scene.test.lines and not set(scene.test.lines) & set(scene.training.lines)


def test_a_stored_recipe_gives_the_lines_that_it_always_gave():
    models = WORKBENCH.sample_scene("reber").models
    scene = SequencesData.model_validate({"recipe": {"sample": "reber"}}).scene(models)
    assert sum(line in scene.training.lines for line in scene.test.lines) == 175
    assert edits.change_recipe(edits.change_recipe(scene, seed=1), seed=0) == scene


def test_typed_lines_survive_a_change_of_the_sample():
    scene = edits.replace_lines(WORKBENCH.sample_scene("remember", size=5), 2, 0, ["Q?\t.Q"])
    lines = edits.change_recipe(scene, gap=2, size=3).training.lines
    assert lines[0] == "Q?\t.Q" and [len(line) for line in lines[1:]] == [9] * 3


def test_holding_out_loses_no_line():
    scene = scene_of([f"line {n}" for n in range(20)], "ngram")
    held = edits.hold_out(scene, 0.25)
    assert len(held.test.lines) == 5
    assert sorted(edits.hold_out(held, 0).training.lines) == sorted(scene.training.lines)


def test_states_are_renamed_and_removed_with_their_transitions():
    machine = create("state-machine").machine()
    renamed = create("state-machine", **machine_edits.rename(machine, "even", "e")).machine()
    assert renamed.trace("11") == ["odd", "e"]
    removed = create("state-machine", **machine_edits.rename(machine, "even", "")).machine()
    assert (removed.f, removed.start) == ({("odd", "0"): "odd"}, "odd")
    with pytest.raises(UserError, match="already"):
        machine_edits.rename(machine, "even", "odd")


def test_exported_pairs_are_read_again():
    scene = scene_of(["007\t700", "a,b\tb,a", '"q\tq"', "#1\t1#", "x\ty"], "seq2seq", paired=True)
    text = exports.lines_text(scene, scene.models[0], None)
    assert reading.read_examples(text, None, {}, lambda _: None).examples == scene.training


def test_wrapping_keeps_words_whole():
    block = typeset([Entry("", None, "call me ishmael")], "characters", 0, 0, 10, 3, 9)
    assert ["".join(row) for row in block.texts] == ["call me ", "ishmael¶", ""]


def test_a_symbol_is_as_deep_as_it_is_surprising_and_tells_its_chance():
    scene = scene_of(["ac", "ab", "ab", "ab"], "ngram", smoothing=0)
    step, painter = step_of(scene), painter_of(scene)
    drawing = painter.draw(step, None)
    page = drawing.detail.page
    cell = page.training.box.cells(page.training.owners.shape, 0, 1)
    place = page.paper.places((cell.left + 5, cell.top + 9))
    (row,) = (
        mark.rgba[0, :, 3]
        for mark in drawing.marks
        if isinstance(mark, Cells) and not mark.texts and mark.view.bottom < place[1] < mark.view.top
    )
    assert row[1] > 5 * row[0] > 0
    assert "“c”: p = 0.25, surprise −ln p = 1.39 nats" in painter.pointed(step, place)[1].text


@pytest.mark.parametrize("key", ["ngram", "rnn", "transformer", "state-machine"])
@pytest.mark.parametrize(
    "lines", [["a"], ["", "a\u0301 🙂\u200d", " "], ["ab c" * 5_000]], ids=["single", "marks", "long"]
)
def test_odd_texts_are_painted_at_any_size(key, lines):
    scene = replace(scene_of(lines, key), prefix="né?", test=Examples(("zz",)))
    step = step_of(scene, 2)
    for size in ((600, 520), (90, 60)):
        assert any(isinstance(mark, Cells) for mark in painter_of(scene, size).paint(step, 0.01).marks)


def test_a_prefix_that_training_never_saw_is_pointed_out():
    scene = replace(scene_of(["ab"], "ngram"), prefix="aé")
    marks = painter_of(scene).draw(step_of(scene), None).marks
    assert any("never saw “é”" in mark.text for mark in marks if isinstance(mark, Label))


def inspection_of(scene, step, *choices):
    return Inspection(scene, scene.models[0].learner, step, options=LineChoices(*choices), room=ROOM)


def behind(result, row, column, grid=0):
    grids = result.detail
    cell = grids.boxes[grid].cells(grids.grids[grid].rgba.shape[:2], row, column)
    marks, facts = grids.explain_cell(grids.cell_at(grids.paper.places((cell.left + 1, cell.top + 1))))
    return marks, [each.text for each in facts]


def test_the_table_of_counts():
    scene = scene_of(["ab", "aab"], "ngram", smoothing=1)
    result = counts.counts(inspection_of(scene, step_of(scene)))
    assert result.detail.grids[0].texts == [["", "2", ""], ["", "1", "2"], ["2", "", ""]]
    assert behind(result, 1, 2)[1][1] == "(2 + 1) / (3 + 1 × 3) = 0.5"


@pytest.mark.parametrize("cell", ["plain", "gated", "lstm"])
def test_every_sum_in_the_unrolled_network_adds_up(cell):
    scene = scene_of(["abc", "cab"], "rnn", cell=cell, units=3)
    result = unrolled.unrolled(inspection_of(scene, step_of(scene, 5)))
    names = {"tanh": np.tanh, "σ": lambda z: 1 / (1 + np.exp(-z))}
    for at, grid in enumerate(result.detail.grids):
        written = behind(result, 1, 2, at)[1][1].replace("−", "-").replace("×", "*")
        assert [eval(side, names) for side in written.split(" = ")] == pytest.approx(
            [grid.numbers[1, 2]] * 2, abs=0.01
        )


def test_a_cell_of_attention_shows_its_query_and_key():
    scene = scene_of(["abc"], "transformer", units=4)
    result = attention.attention(inspection_of(scene, step_of(scene, 2)))
    marks, texts = behind(result, 2, 1, 3)
    query, key, product = (mark.numbers for mark in marks if isinstance(mark, Cells))
    assert len(result.detail.grids) == 4 and query * key == pytest.approx(product, abs=0.3)
    assert float(texts[1].split()[0].replace("−", "-")) == pytest.approx(product.sum(), abs=0.11)
    assert "future" in behind(result, 1, 2)[1][1]


def test_a_trigram_forgets_a_changed_symbol_after_two():
    scene = scene_of(["abcdef", "bbddff"], "ngram", order=3)
    assert (
        reach.changed_symbol(inspection_of(scene, step_of(scene), "b", 1)).facts[0].text == "1 symbol later"
    )


def test_text_pasted_over_a_sample_loses_its_test_lines_and_its_credit():
    names = WORKBENCH.sample_scene("names")
    count, own = len(names.training.lines), ["to be", "or not", names.training.lines[0]]
    pasted = edits.replace_lines(names, 0, count, own)
    assert (pasted.training.lines, pasted.test.lines, WORKBENCH.sample_key(pasted)) == (tuple(own), (), "")
    for edited in (edits.replace_lines(names, 0, 1, own), edits.replace_lines(names, 3, count, [])):
        assert (edited.test, edited.recipe) == (names.test, names.recipe)


def test_a_test_line_that_is_typed_for_training_is_no_longer_tested():
    names = WORKBENCH.sample_scene("names")
    line = next(line for line in names.test.lines if line not in names.training.lines)
    assert set(edits.replace_lines(names, 0, 0, [line]).test.lines) == set(names.test.lines) - {line}
