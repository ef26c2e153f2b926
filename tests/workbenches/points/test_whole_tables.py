"""Tables as scenes: roles, rows left out and slices."""

import contextlib
import random
from dataclasses import replace

import numpy as np
import pytest

from algorithms.catalogue import CATALOGUE
from playground.limits import UserError
from playground.render.marks import Dots, Label
from playground.render.viewport import Viewport
from playground.workbench.inspectors import Inspection
from playground.workbench.registry import painter_for
from playground.workbench.session import InView
from playground.workbenches.points import edits, homework, sources
from playground.workbenches.points.inspectors.inputs import importance, inspect_inputs
from playground.workbenches.points.inspectors.step import inspect_step
from playground.workbenches.points.overlays import OVERLAYS
from playground.workbenches.points.pictures.model_view import ModelView
from playground.workbenches.points.studies.folds import Options, study_folds
from playground.workbenches.points.studies.pairs import study_pairs
from playground.workbenches.points.studies.variance import study_variance
from playground.workbenches.points.tables import arranging, table_edits
from playground.workbenches.points.workbench import WORKBENCH
from tests.workbenches.points.table_scenes import (
    BILL,
    BODY,
    BORN,
    DEPTH,
    FLIPPER,
    HOME,
    ID,
    ISLAND,
    KIND,
    LEGS,
    MASS,
    PETS,
    SEX,
    TAME,
    imported,
    penguins,
    pets,
    reopened,
    trained,
    using,
)

EVERY_OVERLAY = frozenset(overlay.key for overlay in OVERLAYS)


def test_a_row_is_left_out_only_for_a_gap_in_a_column_in_use():
    scene = pets(MASS)
    assert scene.points.cells[:, ID].tolist() == [1, 2, 3, 4, 5, 7, 8]
    narrowed = table_edits.set_inputs(scene, (MASS, LEGS, HOME))
    assert arranging.gaps_in_words(narrowed) == [
        "1 row has no legs",
        "1 row has no home",
        "1 row has no kind",
    ]
    assert table_edits.set_inputs(narrowed, (MASS,)).points == scene.points


def test_categories_and_dates_are_encoded():
    scene = pets(TAME, HOME, BORN)
    assert scene.input_titles == ["tame = yes", "home = farm", "home = flat", "home = house", "born"]
    assert scene.problem(np.array([0])).X.tolist() == [[1, 0, 1, 0, 18266]]
    ticks = WORKBENCH.drawing.axes(table_edits.show_columns(scene, BORN, HOME), False).ticks
    assert [[text for _, text in axis] for axis in ticks] == [
        ["Jan 2019", "Jul 2019", "Jan 2020", "Jul 2020", "Jan 2021", "Jul 2021"],
        ["farm", "flat", "house"],
    ]


def test_edited_classes_outlive_a_change_of_label():
    scene = pets(MASS, BORN)
    scene = edits.relabel(edits.rename_class(scene, scene.class_names.index("bird"), "hen"), 0, 2)
    back = table_edits.set_inputs(table_edits.set_label(table_edits.set_label(scene, TAME), KIND), (MASS,))
    assert [back.class_names[at] for at in back.points.labels] == [
        "dog",
        "dog",
        "cat",
        "dog",
        "hen",
        "hen",
        "dog",
    ]


def test_a_new_point_gets_the_slices_values_and_a_moved_one_keeps_its_own():
    scene = table_edits.hold(pets(MASS, LEGS, HOME), {HOME: 2})
    scene = edits.move_points(edits.add_points(scene, [9, 1], 0), 0, [6, 5])
    assert scene.problem(np.array([-1, 0])).X.tolist() == [[9, 1, 0, 0, 1], [6, 5, 0, 1, 0]]
    assert scene.points.cells[-1, TAME] == 1  # the commonest


def test_a_slice_through_a_point_shows_the_models_answer_for_it():
    scene = penguins("qda", BILL, FLIPPER, DEPTH, BODY, SEX)
    model, X = trained(scene).model, scene.problem(np.arange(20)).X
    for row in range(20):
        sliced = table_edits.hold_at_point(scene, row)
        assert WORKBENCH.same_problem(scene, sliced)
        np.testing.assert_allclose(sliced.inputs_at(sliced.points.xy[[row]]), X[[row]])
    view = ModelView(sliced, model, Viewport(sliced.view), 20)
    (xs, ys), corner = view.mesh, view.surface.scores[0, -1]
    np.testing.assert_allclose(corner, model.scores([[xs[-1], ys[0], *X[19, 2:]]])[0])


def test_mistakes_are_ringed_by_the_full_model_and_the_canvas_says_what_it_shows():
    scene = penguins("lda", BILL, FLIPPER, DEPTH, BODY)
    step, viewport = trained(scene), Viewport(scene.view)
    marks = (
        painter_for(scene, scene.models[0].learner, viewport, frozenset({"full-mistakes", "normal"}))
        .paint(step)
        .marks
    )
    wrong = step.model.predict(scene.problem(np.arange(342)).X) != scene.points.labels
    assert (
        next(mark for mark in marks if isinstance(mark, Dots)).xy.tolist() == scene.points.xy[wrong].tolist()
    )
    texts = [
        m.text
        for m in (*marks, *WORKBENCH.drawing.data_marks(scene, viewport, frozenset()))
        if isinstance(m, Label)
    ]
    assert (
        "Not drawn in a slice" in texts[0]
        and "A slice at Bill depth (mm) = 17.3, Body mass (g) = 4,050" in texts[1]
    )


def test_a_point_added_on_the_principal_axes_is_seen_where_it_was_put():
    scene = table_edits.show_principal_axes(penguins("lda", BILL, FLIPPER, DEPTH, BODY), True)
    assert scene.axis_titles[0] == "PC1, 68.8% of the variance"
    scene = edits.move_points(edits.add_points(scene, [1, -2], 0), 0, [0.5, 0.5])
    np.testing.assert_allclose(scene.plane.places(scene.points), scene.points.xy, atol=1e-12)


def test_text_with_hundreds_of_values_is_kept_but_not_expanded():
    scene = imported(
        "a,b,town,k\n" + "".join(f"{n}.5,{n % 7}.5,town {n % 300}x,{'pq'[n % 2]}\n" for n in range(400))
    )
    assert table_edits.usable_inputs(scene.table, scene.roles) == [0, 1]
    with pytest.raises(UserError, match='"town" has 300 different values'):
        table_edits.set_inputs(scene, (0, 1, 2))


def test_pairs_are_ranked_and_scored_on_their_own_complete_rows():
    scene = penguins("qda", BILL, FLIPPER, DEPTH, BODY)
    *_, report = study_pairs(scene, scene.models[0].learner, 5)
    errors = {pair.columns: pair.summary.validation_error for pair in report.pairs if not pair.summary.failed}
    assert (len(report.pairs), list(errors.values())) == (21, sorted(errors.values()))
    assert (
        errors[BILL, DEPTH]
        == WORKBENCH.held_out.cross_validate(penguins("qda", BILL, DEPTH), 5).validation_error
    )
    assert (
        errors[BILL, SEX] == WORKBENCH.held_out.cross_validate(penguins("qda", BILL, SEX), 5).validation_error
    )


def test_coefficients_and_counts_are_given_by_name():
    scene = table_edits.set_inputs(
        table_edits.set_target(penguins("linear-regression", BILL, FLIPPER), BODY), (FLIPPER, SEX)
    )
    scene = sources.change_recipe(scene, scene.recipe._replace(test_share=0))
    found = inspect_inputs(Inspection(scene, scene.models[0].learner, step := trained(scene)))
    assert found.facts[0].rows[:2] == (("Flipper length (mm)", "46.98"), ("Sex = male", "347.9"))
    assert found.charts[1].title == "Predicted against actual"
    assert importance(scene, step.model).rises.mean(axis=1).argmax() == 0
    scene = penguins("naive-bayes", ISLAND, SEX, likelihood="bernoulli")
    scene = sources.change_recipe(scene, scene.recipe._replace(test_share=0))
    counts = inspect_inputs(Inspection(scene, scene.models[0].learner, trained(scene))).charts[1]
    assert (counts.y_ticks[0][1][-6:], counts.marks[0].texts[0]) == (
        "Biscoe",
        ["44 of 146", "0 of 68", "119 of 119"],
    )


def test_sealed_test_rows_come_back_with_the_students_inputs():
    original = using(sources.sample_scene("iris"), "lda")
    student = table_edits.set_inputs(homework.without_test(original), (2, 3, 0))
    assert homework.keeps_points(homework.without_test(original), student, False)
    assert not homework.keeps_points(homework.without_test(original), edits.remove_points(student, 3), False)
    marked, expected = homework.with_test(student, original), table_edits.set_inputs(original, (2, 3, 0))
    for test in (False, True):
        for mine, theirs in zip(
            marked.problem(marked.scored_rows(test)),
            expected.problem(expected.scored_rows(test)),
            strict=True,
        ):
            np.testing.assert_array_equal(mine, theirs)


@pytest.mark.parametrize("key", CATALOGUE)
def test_every_learner_is_drawn_on_every_kind_of_view_or_says_why_not(key):
    short = {name: 2 for name in ("epochs", "trees", "rounds", "k") if name in CATALOGUE[key].describe()}
    wide = table_edits.for_new_task(using(pets(MASS, LEGS, HOME, TAME), key, standardize=True, **short))
    views = [wide, table_edits.show_principal_axes(wide, True), table_edits.set_inputs(wide, (MASS,))]
    views.append(table_edits.show_columns(wide, HOME, TAME))
    for scene in views:
        try:
            steps = WORKBENCH.train(scene, scene.models[0])
        except ValueError as error:
            assert "input" in str(error) or "2 columns" in str(error)
            continue
        *_, (_, step) = zip(range(3), steps, strict=False)
        painter = painter_for(scene, scene.models[0].learner, viewport := Viewport(scene.view), EVERY_OVERLAY)
        assert painter.paint(step, 0.001).marks and painter.pointed(step, viewport.centre)
        inspect_step(Inspection(scene, scene.models[0].learner, step, viewport=viewport, moving=True))


@pytest.mark.parametrize("key", ["knn", "knn-regression"])
def test_the_studies_take_any_number_of_inputs(key):
    scene = penguins(key, BILL, FLIPPER, DEPTH, ISLAND)
    for view in (scene, table_edits.show_columns(scene, DEPTH, ISLAND)):
        for study in (study_folds, study_variance):
            *_, report = study(view, Viewport(view.view), 2)
            assert report.done == 1 and report.result(InView(view), Options(), (600, 240)).on_each_canvas[0]


@pytest.mark.parametrize("seed", range(6))
def test_any_run_of_edits_leaves_a_scene_that_trains_and_reopens(seed):
    rng, scene = random.Random(seed), sources.sample_scene("slope") if seed == 0 else imported(PETS, "knn")

    def column():
        return rng.randrange(len(table_edits.whole(scene).table.columns))

    def other_task():
        return table_edits.for_new_task(using(scene, rng.choice(["lda", "linear-regression", "pca"])))

    def row():
        return rng.sample(range(len(scene.points)), min(len(scene.points), 1))

    choices = [
        other_task,
        lambda: table_edits.set_inputs(scene, {column(), column(), column()} - {scene.roles.target}),
        lambda: table_edits.set_inputs(scene, {column()} - {scene.roles.target}),
        lambda: table_edits.show_columns(scene, column(), column()),
        lambda: (
            table_edits.set_target(scene, column())
            if scene.task == "regression"
            else table_edits.set_label(scene, column())
        ),
        lambda: table_edits.show_principal_axes(scene, rng.random() < 0.7),
        lambda: edits.add_points(scene, [rng.random(), rng.random()], rng.randrange(-1, 2)),
        lambda: edits.jitter(scene, np.array(row(), int), np.random.default_rng(0)),
        lambda: edits.relabel(scene, row(), 1),
        lambda: edits.remove_points(scene, row()),
        lambda: edits.rename_class(scene, 0, str(rng.randrange(9))),
        lambda: sources.change_recipe(scene, scene.recipe._replace(seed=rng.randrange(9), test_share=0.2)),
        lambda: replace(scene, view=WORKBENCH.drawing.home_view(scene)),
    ]
    for _ in range(80):
        with contextlib.suppress(UserError):
            scene = rng.choice(choices)()
        X = scene.problem(np.arange(len(scene.points))).X
        assert X.shape == (len(scene.points), scene.width) and np.isfinite(X).all()
        assert reopened(scene) == scene
        WORKBENCH.drawing.data_marks(scene, Viewport(scene.view), frozenset())
        WORKBENCH.drawing.axes(scene, False)


def test_a_hidden_category_colours_a_regressions_points_and_gets_a_curve_for_each_value():
    scene = table_edits.set_target(penguins("linear-regression", FLIPPER, BODY), BODY)
    scene = table_edits.show_columns(table_edits.set_inputs(scene, (FLIPPER, SEX)), FLIPPER, BODY)
    step, viewport = trained(scene), Viewport(scene.view)
    marks = painter_for(scene, scene.models[0].learner, viewport, frozenset({"groups"})).paint(step).marks
    female, male = (mark.xy[:, 1] for mark in marks if mark.tint in (0, 1))
    np.testing.assert_allclose(male - female, step.model.parameters()["weights"][1])
    assert [entry.name for entry in WORKBENCH.drawing.legend(scene)[:2]] == ["female", "male"]
    dots = [
        mark for mark in WORKBENCH.drawing.data_marks(scene, viewport, frozenset()) if isinstance(mark, Dots)
    ]
    assert {mark.tint for mark in dots} == {0, 1}


def test_generated_numbers_never_go_into_a_column_that_now_holds_names():
    scene = sources.sample_scene("slope", size=4)
    scene = table_edits.set_label(replace(scene, models=sources.sample_scene("moons").models), 1)
    scene = table_edits.set_label(edits.rename_class(scene, 0, "low"), 2)
    assert scene.table.columns[1].is_text
    with pytest.raises(UserError, match="now holds names"):
        sources.change_recipe(scene, scene.recipe._replace(seed=5))
