import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from playground.render.marks import Cells, Label
from playground.workbenches.ratings import edits
from playground.workbenches.ratings.pictures.grid import Grid
from playground.workbenches.ratings.workbench import WORKBENCH
from tests.trained_scenes import short_scene
from tests.ui.driver import LEFT, RIGHT, SHIFT, until
from tests.ui.random_training import check_reopened
from tests.workbenches.ratings.test_reading import cells


@pytest.fixture
def user(open_window):
    user = open_window(WORKBENCH.sample_scene("five-friends"))
    user.rest()
    return user


def cell(user, row, column):
    left, right, bottom, top = Grid.of(user.scene, user.canvas.shown).cell(row, column)
    return np.array([left + right, bottom + top]) / 2


def rating(user, row, column):
    value, is_held = user.scene.matrix.at(row, column)
    return None if np.isnan(value) else (float(value), "held") if is_held else float(value)


def test_the_mouse_rates_holds_out_and_clears(user):
    before = user.marks("model", Cells)[0].texts
    user.press("rating_level_2")
    user.click(cell(user, 1, 3))
    user.rest()
    after = user.marks("model", Cells)[0].texts
    assert rating(user, 1, 3) == 2 and before[1][3] and not after[1][3] and after[2][3] != before[2][3]
    user.drag(cell(user, 1, 3), cell(user, 1, 3) + [0, 40] * user.canvas.shown.pixel)
    assert rating(user, 1, 3) == 4
    user.click(cell(user, 0, 1), modifier=SHIFT)
    assert user.scene.cell == (0, 1) and rating(user, 0, 1) == 1
    user.act("hold_out_tool")
    user.drag(cell(user, 0, 0), cell(user, 0, 1))
    assert [rating(user, 0, column) for column in range(3)] == [(5, "held"), (1, "held"), 5]
    user.act("undo")
    user.click(cell(user, 0, 2), RIGHT)
    assert [rating(user, 0, column) for column in range(3)] == [5, 1, None]
    user.hover(cell(user, 2, 3))
    until(lambda: any("u·v" in mark.text for mark in user.marks("probe", Label)))


def test_a_newcomer_types_ratings_and_gets_recommendations(user):
    user.press("add_user_button")
    user.type("user_name", "Me <b>")
    user.canvas.setFocus()
    for key in ("4", "5", "Return", "1", ".", "5", "Return", "3", "Del"):
        user.key(key)
    assert [rating(user, 5, column) for column in range(3)] == [5, 1.5, None]
    user.rest()
    until(lambda: "Me <b>, from 2 ratings" in user.find("for_you_chart").accessibleDescription())
    assert "Predicted ratings Ninth Fuse" in user.find("for_you_numbers").accessibleDescription()
    user.type("rating", "good")
    assert "not a number" in user.status and rating(user, 5, 2) is None


def test_features_are_added_named_and_typed(user):
    user.page.drawer.open_page("item-features")
    user.press("add_feature")
    user.type("feature_name", "minutes")
    table = user.find("feature_table").model()
    assert table.setData(table.index(1, 2), "92,5") and not table.setData(table.index(1, 2), "long")
    assert (
        user.scene.matrix.features.names[2] == "minutes" and user.scene.matrix.features.values[1, 2] == 92.5
    )
    user.press("remove_feature")
    assert user.scene.matrix.features.names == ("action", "romance")


def test_scrolling_and_sorting_leave_the_run_alone(open_window):
    user = open_window(WORKBENCH.sample_scene("film-site", size=3_000))
    user.rest()
    step, grid = user.frame.step, Grid.of(user.scene, user.canvas.shown)
    bar = grid.x(grid.columns.end + 6)
    user.drag([bar, grid.y(grid.rows.start + 5)], [bar, grid.y(grid.rows.end)])
    assert Grid.of(user.scene, user.canvas.shown).rows.shown[-1] == len(user.scene.matrix.users) - 1
    user.type("find_name", "FILM 200")
    assert (
        199 in Grid.of(user.scene, user.canvas.shown).columns.shown and not user.document.history.undo_label
    )
    user.act("sort_by_taste")
    user.rest()
    assert user.scene.order is not None and user.frame.step is step


def test_an_unclear_file_is_asked_about_and_then_gets_features_and_a_test(user, pick):
    def accept():
        until(lambda: user.find("import_accept").isEnabled())
        QTest.mouseClick(user.find("import_accept"), LEFT)
        user.rest()

    pick("survey.csv").write_text("who,Up,Jaws\nann,5,3\nbo,4,1\n", encoding="utf-8")
    user.act("open")
    until(lambda: 'Choose its form (under "Form")' in user.find("import_summary").text())
    user.choose("import_form", "matrix")
    accept()
    assert cells(user.scene.matrix)["bo", "Jaws"] == 1
    pick("films.csv").write_text("film,genre\nUp,comedy\nJaws,horror\nIt,horror\n", encoding="utf-8")
    user.press("load_features_button")
    accept()
    pick("test.csv").write_text("user,item,rating\nann,It,2\n", encoding="utf-8")
    user.press("load_test_button")
    accept()
    assert (
        user.scene.matrix.features.names == ("comedy", "horror")
        and user.frame.picture.readings.values["test_rmse"]
    )


def test_the_preview_chooses_columns_and_transposes_a_matrix(user, pick):
    def wait_for(text):
        until(lambda: text in user.find("import_summary").text())

    pick("rows.csv").write_text("R1,ann,1,5\nR2,ann,2,1\nR3,bo,1,4\nR4,bo,2,2\n", encoding="utf-8")
    user.act("open")
    wait_for("may be a row id")
    user.choose("import_user", 1)
    wait_for("4 ratings by 2 users of 2 items")
    QTest.mouseClick(user.find("import_accept"), LEFT)
    user.rest()
    assert cells(user.scene.matrix)["bo", "2"] == 2

    pick("films.csv").write_text("Film,Year,Ann,Bo,Cy\nUp,2009,5,4,\nJaws,1975,,2,1\n", encoding="utf-8")
    user.act("open")
    wait_for("4 ratings by 2 users of 3 items")
    assert '"Year"' in user.find("import_notes").text() and "--" not in user.find("import_notes").text()
    user.find("import_transpose").click()
    user.find("import_items").item(4).setCheckState(Qt.CheckState.Unchecked)
    wait_for("3 ratings by 2 users of 2 items")
    QTest.mouseClick(user.find("import_accept"), LEFT)
    assert cells(user.scene.matrix) == {("Ann", "Up"): 5, ("Bo", "Up"): 4, ("Bo", "Jaws"): 2}


def test_a_surveys_word_for_unseen_can_be_listed_as_missing(user, pick):
    pick("survey.csv").write_text("Name,Up,Jaws,It\nAnn,5,Not seen,1\nBo,4,1,2\nCy,3,2,\n", encoding="utf-8")
    user.act("open")
    until(lambda: 'Line 2: "Not seen"' in user.find("import_summary").text())
    assert user.find("import_missing").isVisible()
    QTest.keyClicks(user.find("import_missing"), "Not seen")
    until(lambda: "7 ratings" in user.find("import_summary").text())
    QTest.mouseClick(user.find("import_accept"), LEFT)
    assert user.scene.matrix.items == ("Up", "Jaws", "It")


@pytest.mark.parametrize("side", ["user", "item"])
@pytest.mark.parametrize("change", ["add", "remove", "exchange", "rename"])
def test_rewinding_never_reads_a_model_of_other_rows_or_columns(user, side, change):
    def edited(scene):
        if change == "rename":
            return edits.rename(scene, side, 0, "new")
        if change != "add":
            scene = edits.remove(scene, side, 0)
        if change != "remove":
            scene = edits.add(scene, side, "new")
            scene = edits.hold_out(edits.rate(scene, *scene.cell, 3), *scene.cell, True)
        return scene

    learnt = user.frame.step.model.table(side)
    user.document.apply("Edit", edited)
    user.rest()
    user.run_manager.seek(0)
    user.rest()
    first, matrix = user.frame.step.model, user.scene.matrix
    assert user.frame.problem == "" and user.marks("model", Cells)
    if change == "rename":
        assert "new" not in first.ratings.names(side)  # no row has moved, so the history stays
    else:
        assert tuple(first.ratings.names(side)) == matrix.names(side)
        assert first.table(side)[0] == pytest.approx(learnt[int(change != "add")], abs=0.1)


def test_a_model_that_resumes_after_a_user_is_added_is_saved_with_the_scene(open_window):
    user = open_window(short_scene("als", "five-friends"))
    user.rest()
    steps = user.frame.number
    user.act("add_user")
    user.rest()
    assert user.frame.ancestry.is_resumed and user.frame.moments[0].number == steps
    assert check_reopened(user) == 1
