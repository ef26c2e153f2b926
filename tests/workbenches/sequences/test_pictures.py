from dataclasses import replace

import numpy as np
import pytest

from algorithms import create
from playground.render.marks import Cells, Dots, Line
from playground.render.viewport import Viewport
from playground.workbench.inspectors import Inspection
from playground.workbenches.sequences import edits
from playground.workbenches.sequences.inspectors.attention import attention
from playground.workbenches.sequences.inspectors.lengths import by_length
from playground.workbenches.sequences.inspectors.line import LineChoices
from playground.workbenches.sequences.pictures.direction import JOINER
from playground.workbenches.sequences.pictures.text_painter import DIAGRAM, TextPainter
from playground.workbenches.sequences.pictures.typesetting import Entry, typeset
from playground.workbenches.sequences.scene import PAGE, Examples
from playground.workbenches.sequences.workbench import WORKBENCH

PAIRS = ("ab\tba", "ba\tab", "abc\tcba", "abc\tabc")  # the last two cannot both be right


def trained(lines, key, **settings):
    scene = WORKBENCH.own_scene(Examples(tuple(lines), "\t" in lines[0]), create(key, **settings))
    *_, step = WORKBENCH.train(scene, scene.models[0])
    return scene, step


def painter_of(scene):
    return TextPainter(scene, scene.models[0].learner, Viewport(PAGE, 700, 560), frozenset([DIAGRAM.key]))


@pytest.mark.parametrize("key", ["rnn", "seq2seq", "transformer"])
@pytest.mark.parametrize("line", ["a\tb", "ab" * 40 + "\t" + "ba" * 40, "אב\tבא"])
@pytest.mark.parametrize("prefix", ["", "z"])
def test_the_diagram_draws_any_line_and_explains_every_column(key, line, prefix):
    scene, step = trained([line], key, epochs=1, units=6)
    painter = painter_of(replace(scene, prefix=prefix, head=(9, 9)))
    diagram = painter.draw(step, None).detail.diagram
    for x in diagram.outputs.xs[diagram.outputs.used]:
        assert diagram.box.holds(x, 60)
        assert painter.pointed(step, diagram.paper.places((x, 60)))[-1].text.startswith("After")


def test_the_lines_of_attention_join_the_symbols_that_the_head_joins():
    scene, step = trained(["abcab"], "transformer", epochs=30, units=8)
    diagram = painter_of(replace(scene, head=(0, 1))).draw(step, None).detail.diagram
    head, columns, drawn = diagram.reading.attention[0][1], diagram.outputs, set()
    for mark in diagram.marks():
        if isinstance(mark, Line) and mark.tint == "accent":
            for ends in mark.xy.reshape(-1, 3, 2):
                key, query = ((diagram.paper.at(end)[0] - columns.left) // columns.pitch for end in ends[:2])
                drawn.add((query, key))
    assert drawn == set(map(tuple, np.argwhere(head.shares >= 0.06).tolist()))
    np.testing.assert_allclose(head.mixed, head.shares @ head.values)


def test_pairs_are_marked_and_charted_as_the_model_predicts_them():
    scene, step = trained(PAIRS, "seq2seq", epochs=150, units=12)
    inputs, outputs = scene.training.sides()
    assert np.equal(step.model.predict(inputs), outputs).sum() == 3
    drawing = painter_of(scene).draw(step, None)
    area = drawing.detail.page.paper.view(drawing.detail.page.training.box)
    texts = [mark.texts for mark in drawing.marks if isinstance(mark, Cells) and mark.view == area]
    written = "".join(np.ravel(texts))
    assert (written.count("✓"), written.count("✗")) == (3, 1)
    chart = by_length(Inspection(scene, scene.models[0].learner, step)).charts[0]
    assert [mark.xy.tolist() for mark in chart.marks if isinstance(mark, Dots)] == [[[2, 1], [3, 0.5]]]


@pytest.mark.parametrize(
    ("entry", "cells"),
    [
        (Entry("", None, "אב (12)"), [*[""] * 2, *"¶(12) ", "ב", "א"]),
        (Entry("", "ab", "אב"), [*"ab→", "ב", "א", "¶", *[""] * 4]),
    ],
)
def test_a_script_is_set_in_its_own_direction(entry, cells):
    assert typeset([entry], "characters", 0, 0, 10, 1, 1).texts == [cells]


def test_your_own_text_begins_empty_and_stops_being_a_sample():
    scene = WORKBENCH.sample_scene("own-text")
    assert WORKBENCH.empty_hint(scene) and edits.replace_lines(scene, 0, 0, ["anna"]).recipe is None


def test_arabic_letters_take_the_forms_that_they_have_in_their_word():
    row = typeset([Entry("", None, "باب بب")], "characters", 0, 0, 7, 1, 1).texts[0]
    joins = [(text.startswith(JOINER), text.endswith(JOINER)) for text in row[:0:-1]]
    # An alif joins the letter before it, but never the one after it.
    assert joins == [(0, 1), (1, 0), (0, 0), (0, 0), (0, 1), (1, 0)]


def test_an_inspectors_grid_runs_in_the_direction_of_its_script():
    scene, step = trained(["אבג"], "transformer", epochs=1, units=8)
    inspection = Inspection(scene, scene.models[0].learner, step, options=LineChoices())
    grid = attention(inspection).detail.grids[0]
    assert grid.columns == ["ג", "ב", "א", "‹"]
    assert grid.numbers[0, 3] == 1  # the start can look only at itself
    assert "the key of “ג”" in grid.explain(3, 0)[0].text
