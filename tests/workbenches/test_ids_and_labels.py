"""What is stored or looked up does not depend on the words that the user reads."""

import numpy as np
import pytest

from playground.figures.results import RunSummary, curve_keys, results_chart
from playground.lessons.lesson import SEALED_PREFIX
from playground.workbench.painter import Curve
from playground.workbenches.images.workbench import WORKBENCH as IMAGES
from playground.workbenches.points.workbench import WORKBENCH as POINTS
from playground.workbenches.ratings.workbench import WORKBENCH as RATINGS
from playground.workbenches.sequences.workbench import WORKBENCH as SEQUENCES


def test_a_curve_is_chosen_by_its_key_and_shown_with_its_title():
    xs = np.arange(3.0)
    curves = Curve("a", "b", "step", xs, xs), Curve("b", "Second", "step", xs, 2 * xs)
    runs = [RunSummary(np.zeros((0, 5)), (), None, curves)]
    chart, series = results_chart(POINTS.sample_scene(), 0, runs, False, False, "b")
    assert curve_keys(runs) == ["a", "b"]
    assert chart.title == "Second" and series[0].values.tolist() == [0, 2, 4]


@pytest.mark.parametrize("workbench", [POINTS, IMAGES, RATINGS, SEQUENCES], ids=lambda each: each.key)
def test_every_measure_on_test_data_has_a_validation_title(workbench):
    scene = workbench.sample_scene()
    measures = workbench.measures(scene, scene.models[0].learner)
    titles = [each.validation_title for each in measures if each.key.startswith(SEALED_PREFIX)]
    assert titles and all("validation" in title.lower() for title in titles)
