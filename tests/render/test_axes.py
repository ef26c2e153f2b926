from itertools import combinations, pairwise

import pytest

from playground.render.axes import bottom_ticks, left_axis_width, left_ticks
from playground.render.boxes import Box
from playground.render.marks import Axes, Line, curve, extent
from playground.render.theme import LIGHT
from playground.render.ticks import round_ticks
from playground.render.view import View
from tests.render.recording import RecordingSurface

MEASURER = RecordingSurface()


@pytest.mark.parametrize(
    ("low", "high", "labels"),
    [
        (-1.2, 1.2, ["−1", "−0.5", "0", "0.5", "1"]),
        (1995, 2024, ["1995", "2000", "2005", "2010", "2015", "2020"]),
        (0, 52_000, ["0", "10k", "20k", "30k", "40k", "50k"]),
        (3, 3, []),
    ],
)
def test_ticks_are_round_numbers(low, high, labels):
    assert [label for _, label in round_ticks(low, high, 300, 48, 15)] == labels


@pytest.mark.parametrize("find", [bottom_ticks, left_ticks])
def test_the_labels_of_ten_classes_never_overlap(find):
    ticks = tuple((float(at), f"class {at}") for at in range(10))
    found = find(Axes(ticks=(ticks, ticks)), View(-0.5, 9.5, -0.5, 9.5), Box(50, 0, 240, 85), LIGHT, MEASURER)
    boxes = [tick.label_box for tick in found if tick.label]
    assert len(found) == 10 > len(boxes) > 2
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_numbers_under_a_narrow_chart_have_a_space_between_them():
    for width in range(110, 190, 8):
        found = bottom_ticks(Axes(), View(-80, 4120, 0, 1), Box(0, 0, width, 90), LIGHT, MEASURER)
        boxes = [tick.label_box for tick in found if tick.label]
        assert len(boxes) > 1 and all(after.left - before.right > 4 for before, after in pairwise(boxes))


def test_the_left_axis_has_room_for_long_names():
    names = ("Flipper length (mm)", "W" * 40, "Sex")
    axes, view = Axes(ticks=(None, tuple(enumerate(names)))), View(0, 1, -1, 3)
    box = Box(left_axis_width(axes, view, LIGHT, MEASURER), 0, 200, 250)
    found = left_ticks(axes, view, box, LIGHT, MEASURER)
    assert [tick.label for tick in found] == [names[0], "W" * 11 + "…" + "W" * 10, "Sex"]
    assert min(tick.label_box.left for tick in found) >= 0


def test_a_curve_that_is_flat_to_seven_digits_is_drawn_flat():
    assert extent((Line(curve([0, 1], [3.75, 3.75000002])),)).height == pytest.approx(2)
    assert extent((Line(curve([0, 1], [3.75, 3.7502])),)).height < 0.001
