from itertools import pairwise

import numpy as np
import pytest

from algorithms.reinforcement.grid import Jump
from playground.figures.results import RunSummary, results_chart
from playground.workbench.painter import Curve
from playground.workbenches.worlds.measures import START
from playground.workbenches.worlds.pictures.layout import cell_at, corridor
from playground.workbenches.worlds.pictures.tables import low_numbers
from playground.workbenches.worlds.pictures.world import goals_and_holes, jump_marks
from playground.workbenches.worlds.workbench import WORKBENCH


@pytest.mark.parametrize(
    ("sample", "counts"),
    [("four-by-three", [1, 1]), ("cliff", [1, 0]), ("corners", [2, 0]), ("frozen-lake", [1, 4])],
)
def test_exits_are_goals_or_holes(sample, counts):
    assert [mask.sum() for mask in goals_and_holes(WORKBENCH.sample_scene(sample).world)] == counts


def test_the_routes_outline_keeps_to_the_edges_of_the_cells():
    edges = corridor(np.array([[0.5, -0.5], [1.5, -0.5], [1.5, -1.5]])).reshape(-1, 3, 2)[:, :2]
    assert len(edges) == 8
    assert (edges % 1 == 0).all()


def test_a_tiny_value_reads_as_zero():
    numbers = low_numbers(WORKBENCH.sample_scene("four-by-three").world, np.full(12, -2.8e-7), 100).numbers
    assert (numbers[1::2] == 0).all()
    assert (START.text(-2.8e-7), START.text(0.002)) == ("0", "0.002")


def test_an_edit_is_marked_at_its_episode():
    curve = Curve("Return", "Return", "episode", np.arange(50), np.ones(50))
    run = RunSummary(np.zeros((0, 5)), (900,), None, (curve,), (30,))
    chart, _ = results_chart(WORKBENCH.sample_scene(), 0, [run], False, False)
    assert chart.marks[0].xy[:2, 0].tolist() == [30, 30]


@pytest.mark.parametrize("target", [(0, 0), (0, 2), (2, 0), (2, 4), (4, 2), (4, 3), (1, 2), (2, 3)])
def test_a_jump_runs_between_the_cells_and_ends_in_its_target(target):
    world = WORKBENCH.sample_scene("jumps").world
    path = jump_marks(world, (Jump((2, 2), target, 1.0),), 80)[0].xy[:5]
    assert (cell_at(world, path[0]), cell_at(world, path[-1])) == ((2, 2), target)
    for start, end in pairwise(path[1:4]):
        assert ((start == end) & (start % 1 == 0)).any()
