"""The inspector and the data field in docs/architecture.md work as that page says."""

import numpy as np
import pytest

from playground.workbench.registry import find_workbench, interface_of
from tests.test_manual import example_under


@pytest.fixture
def add_example(monkeypatch):
    def add(heading, name, workbench, part):
        defined, interface = {"__name__": "example"}, interface_of(workbench)
        exec(example_under(heading), defined)
        monkeypatch.setitem(vars(interface), part, [*getattr(interface, part), defined[name]])

    return add


def test_the_example_is_an_inspector(add_example, open_window):
    add_example("Adding an inspector", "PREDICTED", "points", "tabs")
    user = open_window()
    user.use("moons", "knn", k=1)
    user.page.drawer.open_page("predicted")
    user.rest()
    page = user.page.drawer.page("predicted")
    counts = np.bincount(user.scene.points.labels[user.scene.training_rows])  # one neighbour makes no mistake
    assert {fact.name: int(fact.text) for fact in page.result.facts} == dict(zip("AB", counts, strict=True))
    user.find("predicted_as_shares").click()
    user.rest()
    assert [float(fact.text) for fact in page.result.facts] == pytest.approx(counts / 160, abs=1e-4)
    assert page.charts[0].chart.title == "Predicted classes"


def test_the_example_is_a_data_field(add_example, open_window):
    add_example("Adding a data field", "ALL_SPREADS", "bandits", "data_panel")
    user = open_window(find_workbench("bandits").sample_scene())
    before = user.scene.spreads
    user.type("all_spreads", "0.25")
    assert user.scene.spreads == (0.25,) * 5
    user.act("undo")
    assert user.scene.spreads == before
