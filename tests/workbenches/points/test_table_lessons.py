"""What the lessons on whole tables say is what their scenes do."""

import numpy as np
import pytest

from playground.lessons.rules import objections
from playground.workbench.registry import workbench_of
from playground.workbenches.points.inspectors.inputs import importance
from playground.workbenches.points.studies.pairs import study_pairs
from playground.workbenches.points.tables import table_edits
from tests.lessons.playing import pages_of, play

BILL, FLIPPER, DEPTH, BODY = range(4)
AREA, DISTRICT, NUMBER = range(3)
SOLUTIONS = {
    ("many-inputs", 5): (BILL, DEPTH, BODY),
    ("many-inputs", 7): (0, 1, 9, 12),
    ("categories", 3): (AREA, DISTRICT),
    ("categories", 6): (AREA, DISTRICT),
}


def ticked(page, *inputs):
    assert "data:columns" in page.content.controls
    return page.on(table_edits.set_inputs(page.scene, inputs))


def validation(page):
    return workbench_of(page.scene).held_out.cross_validate(page.scene, 5).validation_error


def weights(page):
    return page.model.parameters()["weights"]


@pytest.mark.parametrize(
    "place", [place for place in pages_of("many-inputs", "categories") if play(*place).content.challenge]
)
def test_a_challenge_starts_unsolved_and_can_be_solved(place):
    assert not play(*place).solved and ticked(play(*place), *SOLUTIONS[place]).solved


def test_marking_objects_to_inputs_that_a_page_does_not_offer():
    page = play("neighbours", 5)
    (objection,) = objections(page.page, table_edits.set_inputs(page.scene, (0,)), 0)
    assert objection.remark == "the page does not offer a change of the inputs"


def test_four_inputs_beat_the_best_pair():
    two, four = play("many-inputs", 1), play("many-inputs", 2)
    *_, report = study_pairs(two.scene, two.learner, 5)
    columns, (best, *_) = report.pairs[0].columns, [pair.summary.validation_error for pair in report.pairs]
    assert columns == (BILL, DEPTH) and validation(four) / best == pytest.approx(1 / 3, abs=0.02)
    two.says(best)
    four.says(best, validation(four))
    four.answers("About a third of that")


def test_the_slice_at_the_medians_misses_the_gentoo():
    page = play("many-inputs", 3)
    gentoo = page.points.xy[page.points.labels == 2]
    moved = table_edits.hold(page.scene, {DEPTH: 15, BODY: 5000})
    before, after = (np.mean(page.model.predict(at.inputs_at(gentoo)) == 2) for at in (page.scene, moved))
    assert before < 0.5 and after == 1
    page.says(f"only {round(page.train_error * len(page.points))} penguins wrong")


def test_the_least_important_input_is_not_the_one_to_drop():
    page = play("many-inputs", 4)
    assert importance(page.scene, page.model).rises.mean(axis=1).argmin() == BODY
    page = play("many-inputs", 5)
    without_mass, without_flipper = ticked(page, BILL, FLIPPER, DEPTH), ticked(page, BILL, DEPTH, BODY)
    page.says(validation(without_mass), validation(without_flipper))
    assert round(342 * (validation(page) - validation(without_flipper))) == 1
    assert np.corrcoef(page.training.X.T)[FLIPPER, BODY] > 0.85


def test_the_principal_axes_only_turn_the_view():
    page = play("many-inputs", 6)
    page.says(f"{page.scene.width} inputs", f"{page.points.xy.var(axis=0).sum() / 13:.0%} of the variance")
    assert page.on(table_edits.plain(page.scene)).train_error < 0.04
    assert workbench_of(page.scene).same_problem(
        page.scene, table_edits.show_principal_axes(page.scene, False)
    )


def test_thirteen_inputs_are_too_many_for_few_wines():
    page = play("many-inputs", 7)
    page.says(f"only {len(page.training.X)} wines", page.train_error, validation(page))
    assert validation(ticked(page, *SOLUTIONS["many-inputs", 7])) < 0.02


def test_a_weight_is_a_difference_of_means():
    page = play("categories", 1)
    X, y = page.training
    female, male = (y[X[:, 0] == value].mean() for value in (0, 1))
    assert [page.model.parameters()["offset"], *weights(page)] == pytest.approx([female, male - female])
    page.says(f"{female:,.0f} g", f"{male - female:.0f} g")


def test_numbered_districts_cannot_be_fitted():
    page = play("categories", 2)
    X, y = page.training
    castle, docks, park, station = (y[X[:, 0] == number].mean() for number in (1, 2, 3, 4))
    assert min(castle, park) > max(docks, station) + 150 and page.model.predict([[2]])[0] > docks + 150
    page.answers("No")
    assert not ticked(play("categories", 3), DISTRICT, NUMBER).solved


def test_the_species_turns_the_slope_round():
    page = play("categories", 4)
    page.says(f"−{-weights(ticked(page, BILL))[0]:.3f}", f"{weights(page)[0]:+.1f}")
    page.answers("Positive")


def test_the_counts_of_naive_bayes():
    page = play("categories", 5)
    ones, sizes, chances = page.model.input_counts()
    page.says(f"All {sizes[2]} Gentoo", f"none of the {sizes[1]} Chinstrap")
    assert ones[1:, 0].tolist() == [0, sizes[2]] and chances.min() > 0
    assert ones[:, -1] / sizes == pytest.approx(0.5, abs=0.02)


def test_streets_overfit():
    streets = play("categories", 6)
    districts, X = ticked(streets, AREA, DISTRICT), streets.training.X
    streets.says(f"{X.shape[1] - 1} inputs", f"{len(X)} flats")
    assert streets.train_error < districts.train_error and validation(streets) > 3 * validation(districts)
    assert np.isin(X[:, 1:].sum(axis=0), (1, 2)).mean() > 0.5
