"""Whole tables in the real window."""

import numpy as np
from PySide6.QtTest import QTest

from algorithms import create
from playground.render.marks import Label, Shade
from playground.workbench import model_edits
from tests.ui.driver import LEFT, PLAIN
from tests.workbenches.points.test_fit_tables import BIRDS


def tick(user, name):
    ticks = user.find("input_ticks")
    item = next(item for at in range(ticks.count()) if (item := ticks.item(at)).text().startswith(name))
    ticks.scrollToItem(item)
    QTest.mouseClick(ticks.viewport(), LEFT, PLAIN, ticks.visualItemRect(item).center())


def test_the_penguins_four_measurements_by_mouse(user):
    assert not user.find("horizontal_axis").isVisible() and not user.find("input_ticks").isVisible()
    user.use("penguins", "qda")
    user.type("sample_test_share", "0")
    tick(user, "Bill depth")
    tick(user, "Body mass")
    user.rest()
    assert any(mark.text.startswith("A slice at") for mark in user.marks("data", Label))

    model = user.frame.step.model
    user.find("slice_3").setValue(0)
    user.choose("vertical_axis", 3)
    user.rest()
    assert user.frame.step.model is model and user.scene.axis_titles[1] == "Body mass (g)"

    tick(user, "Sex")
    assert (len(user.scene.points), user.find("left_out").text()[:11]) == (333, "11 left out")
    user.act("undo")
    user.act("cross_validate")
    user.rest()
    assert "1.2%" in [fact.text.split()[0] for fact in user.find("folds_study").result.facts]


def test_a_click_on_a_ranked_pair_shows_it(user):
    user.use("iris", "lda")
    user.act("rank_pairs")
    user.rest()
    page = user.find("pairs_study")
    _, pair, frame = next(tile for tile in page.report.tiles(page.room, 0) if tile[1].columns != (0, 1))
    user.click(np.array([frame.left + 9, frame.bottom + 9]), plot=page.charts[0].plot)
    assert user.scene.roles.inputs == pair.columns and not page.is_stale


def test_a_surface_is_drawn_by_hand(user):
    user.use("slope", "linear-regression")
    user.act("clear")
    for place, position in (((-3, 0), 0), ((3, 0), 100), ((0, 3), 50)):
        user.find("pen_3").setValue(position)
        user.click(np.array(place))
    user.rest()
    assert user.scene.points.cells[:, 2].tolist() == [-4, 4, 0]
    np.testing.assert_allclose(user.frame.step.model.parameters()["weights"], [4 / 3, 0], atol=0.03)
    assert user.marks("model", Shade)


def test_the_preview_chooses_again_for_another_task_and_shows_notes(user, pick):
    pick("birds.csv").write_text(BIRDS.replace(" / ", "\n") + "\n,-999,80,3000,f,2007\n", encoding="utf-8")
    user.act("open")
    user.rest()
    assert user.find("import_label").currentText() == "species" and "-999" in user.find("import_notes").text()
    assert user.find("import_plot").layers["chart"].marks
    user.choose("import_task", "regression")
    user.rest()
    assert user.find("import_summary").text() == "31 points."
    user.find("import_missing").setText("-999")
    user.choose("import_task", "classification")
    user.rest()
    assert (
        user.find("import_notes").text()
        == 'Rows were left out because they have no value for "bill" (line 32).'
    )
    user.press("import_accept")
    assert (user.scene.class_names, len(user.scene.table.columns)) == (("p", "q", "r"), 6)


def test_the_samples_give_way_to_a_table_unless_one_was_clicked(user):
    user.press("sample_iris")
    assert user.find("sample_wine").isVisible() and user.find("input_ticks").isVisible()
    user.use("penguins", "lda")
    assert not user.find("sample_wine").isVisible()
    user.press("show_samples")
    user.press("sample_empty")
    assert user.find("sample_wine").isVisible() and not user.find("show_samples").isVisible()


def test_side_by_side_the_drop_downs_are_on_the_outer_axes(user):
    user.use("iris", "lda")
    user.document.apply("Compare", lambda scene: model_edits.with_models(scene, [create("lda")] * 4))
    user.rest()
    assert user.find("horizontal_axis").parent() in user.page.canvas_area.canvases[2:]
    user.choose("horizontal_axis", 2)
    assert user.scene.axis_titles[0] == "Sepal length (cm)"
