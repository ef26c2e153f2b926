"""The Network page's numbers and layout."""

from dataclasses import replace

import numpy as np
import pytest

from playground.render.marks import Label
from playground.workbenches.points.inspectors.network import diagram as network
from playground.workbenches.points.inspectors.network.layout import Layout
from tests.workbenches.points.inspecting import SIZE, given, inspected_step


def test_one_points_flow_matches_a_forward_pass_and_finite_differences():
    inspection = inspected_step("three-blobs", "mlp", 10, hidden=(3,))
    model, (x, label) = inspection.model, (inspection.scene.points.xy[7], inspection.scene.points.labels[7])

    def passed(vector):
        hidden = np.tanh(x @ vector[:6].reshape(2, 3) + vector[6:9])
        odds = np.exp(hidden @ vector[9:18].reshape(3, 3) + vector[18:])
        return hidden, odds / odds.sum()

    forward = network.inspect_network(given(inspection, network.Options("forward", 7))).detail
    assert np.concatenate(forward.unit_values) == pytest.approx(np.concatenate([x, *passed(model.vector)]))
    backward = network.inspect_network(given(inspection, network.Options("backward", 7))).detail
    nudges = 1e-6 * np.eye(len(model.vector))
    slopes = np.array(
        [
            np.log(passed(model.vector - h)[1][label] / passed(model.vector + h)[1][label]) / 2e-6
            for h in nudges
        ]
    )
    assert backward.edge_values == pytest.approx(slopes[backward.edge_entries], abs=1e-7)
    assert np.concatenate(backward.unit_values[1:]) == pytest.approx(
        np.r_[slopes[6:9], slopes[18:]], abs=1e-7
    )
    assert all(model.vector_names()[entry] == name for entry, name in backward.names.items())


def test_tiny_gradients_keep_their_sign_and_size_on_the_tiles():
    inspection = inspected_step("blobs", "mlp", 300, hidden=(3,))
    result = network.inspect_network(given(inspection, network.Options("backward", 7)))
    factor = float(result.charts[0].title.split("in units of ")[1].split(";")[0].replace("−", "-"))
    written = {(m.x, m.y): m.text for m in result.charts[0].marks if isinstance(m, Label)}
    outputs = [written[x, y] for x, y in result.detail.layout.centres[-1].tolist()]
    shown = [factor * float(text.replace("−", "-")) for text in outputs]
    assert shown == pytest.approx(result.detail.unit_values[-1], rel=0.06)


def test_dead_units_are_counted_and_a_deep_sigmoid_networks_gradients_vanish():
    inspection = inspected_step("moons", "mlp", 0, hidden=(4,), activation="relu")
    vector = inspection.model.vector.copy()
    vector[8:10] = -100  # two biases
    dead = replace(inspection, step=replace(inspection.step, model=inspection.model.with_vector(vector)))
    assert network.inspect_network(given(dead, network.Options())).charts[1].title == "Gradient size, 2 dead"
    deep = inspected_step("moons", "mlp", 0, hidden=(6,) * 7, activation="sigmoid")
    heights = network.inspect_network(given(deep, network.Options())).charts[1].marks[0].xy[2::6, 1]
    assert heights[-1] - heights[0] > 3  # decades


@pytest.mark.parametrize("settings", [{}, {"activation": "relu"}, {"dropout": 0.3, "batch_norm": True}])
def test_the_gradient_check_agrees(settings):
    assert network.gradient_verdict(inspected_step("moons", "mlp", 20, **settings)).startswith("They agree")


@pytest.mark.parametrize("sizes", [(2, 2), (2, 16, 16, 2), (2, *[256] * 8, 20), (90, 3, 1), (1, 4, 1)])
@pytest.mark.parametrize("size", [SIZE, (1100, 420), (300, 120)])
def test_tiles_are_legible_apart_and_in_view(sizes, size):
    layout = Layout(sizes, *size)
    centres = np.vstack(layout.centres)
    assert layout.tile >= 18
    assert (centres >= layout.tile / 2).all() and (centres <= np.array(size) - layout.tile / 2).all()
    apart = np.abs(centres[:, None] - centres).max(axis=2) + 99 * np.eye(len(centres))
    assert apart.min() >= layout.tile
    assert [units[-1] + 1 for units in Layout(sizes, *size, scroll=1).shown] == list(sizes)
