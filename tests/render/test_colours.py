"""One pair of colours for the signs of numbers, on every workbench and in print."""

import numpy as np

from playground.render.colours import ABOVE_ZERO, BELOW_ZERO, opaque_signed_image, signed_image
from playground.render.legend import legend_entries
from playground.render.marks import Cells, Line
from playground.render.print_style import for_print
from playground.render.view import View
from playground.workbenches.points.inspectors.network import diagram as network
from playground.workbenches.ratings.pictures.cells import rating_colours
from playground.workbenches.worlds.pictures.layout import value_colours
from tests.workbenches.points.inspecting import given, inspected_step

SIGNS = np.array([[-1.0, 1.0]])


def test_signed_numbers_have_one_pair_of_colours_and_ratings_run_the_same_way():
    for rgba in (signed_image(SIGNS), opaque_signed_image(SIGNS), value_colours(SIGNS, 1)):
        assert [tuple(cell) for cell in rgba[0, :, :3].tolist()] == [BELOW_ZERO, ABOVE_ZERO]
    ends = rating_colours(SIGNS, (-1, 1), 255)[0, :, :3]
    assert ends.argmax(axis=1).tolist() == [np.argmax(BELOW_ZERO), np.argmax(ABOVE_ZERO)]


def test_the_network_diagrams_key_names_both_signs():
    inspected = inspected_step("blobs", "mlp", 10, hidden=(3,))
    for mode in ("weights", "forward", "backward"):
        diagram = network.inspect_network(given(inspected, network.Options(mode, 7))).charts[0]
        key = [(entry.name, entry.tint) for entry in legend_entries(diagram.marks)]
        assert key == [("above 0", ABOVE_ZERO), ("below 0", BELOW_ZERO)]


def test_in_print_a_negative_cell_gets_a_minus_unless_a_number_is_written_there():
    def minuses(*marks):
        return [mark.xy for mark in for_print(marks, np.ones(2)) if isinstance(mark, Line)]

    cells = Cells(signed_image(SIGNS), View(0, 2, 0, 1))
    (minus,) = minuses(cells)
    assert minus[:2].tolist() == [[0.25, 0.5], [0.75, 0.5]]
    assert not minuses(cells, Cells(np.zeros((1, 2, 4), np.uint8), cells.view, SIGNS))
    # In an opaque image, only the deepest blue would get a minus.
    assert not minuses(Cells(opaque_signed_image(np.array([[-1, -0.5, 1]])), cells.view))
