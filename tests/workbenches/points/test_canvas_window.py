import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog

from playground.render.marks import Dots, Label
from playground.workbenches.points import edits
from playground.workbenches.points.sources import sample_scene
from tests.ui.driver import LEFT, MIDDLE, PLAIN, RIGHT, SHIFT, until

PIXEL = 0.03


def test_an_empty_canvas_says_what_to_do(user):
    user.rest()
    assert "Click anywhere to add a point" in user.marks("banner", Label)[0].text


def test_click_shift_click_drag_and_right_click_are_each_one_undo_step(user):
    user.click((-2, 1))
    user.click((3, -1), modifier=SHIFT)
    user.drag((3, -1), (1, 4))
    user.click((-2, 1), RIGHT)
    assert user.scene.points.xy == pytest.approx(np.array([[1, 4]]), abs=PIXEL)
    assert user.scene.points.labels.tolist() == [1]
    history = []
    for _ in range(4):
        user.key("Ctrl+Z")
        history.append(np.round(user.scene.points.xy).tolist())
    assert history == [[[-2, 1], [1, 4]], [[-2, 1], [3, -1]], [[-2, 1]], []]
    user.key("Ctrl+Shift+Z")
    assert len(user.scene.points) == 1


def test_a_shaky_click_and_a_double_click_add_points(user):
    user.drag((0, 0), (2 * PIXEL, PIXEL))
    assert user.scene.points.xy == pytest.approx(np.zeros((1, 2)), abs=PIXEL)
    QTest.mouseDClick(user.canvas.viewport(), LEFT, PLAIN, user.canvas.position_of((3, 3)).toPoint())
    assert len(user.scene.points) > 1


def test_undo_in_mid_drag_lets_go_of_the_point(user):
    viewport = user.canvas.viewport()
    QTest.mousePress(viewport, LEFT, PLAIN, QPoint(200, 200))
    user.key("Ctrl+Z")
    QTest.mouseRelease(viewport, LEFT, PLAIN, QPoint(300, 300))
    assert len(user.scene.points) == 0


def test_number_keys_pick_classes_up_to_twenty(user):
    user.key("3")
    user.click((0, 0))
    assert user.scene.points.labels.tolist() == [2]
    for _ in range(25):
        user.act("add_class")
    user.click((1, 1))
    assert (len(user.scene.class_names), user.scene.points.labels[-1]) == (20, 19)
    user.rest()
    assert user.window.width() == 1280


def test_zoom_and_pan_move_the_picture_but_not_the_run_or_the_history(open_window):
    user = open_window(sample_scene("blobs"))
    user.rest()
    step, position = user.frame.step, user.canvas.position_of((2, 1))
    wheel = QWheelEvent(
        position,
        position,
        QPoint(),
        QPoint(0, 240),
        Qt.MouseButton.NoButton,
        PLAIN,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    width = user.canvas.shown.view.width
    QApplication.sendEvent(user.canvas.viewport(), wheel)
    assert user.canvas.shown.view.width == pytest.approx(width / 1.44, rel=0.02)
    assert user.canvas.place_at(position) == pytest.approx([2, 1], abs=0.1)
    centre = user.canvas.shown.centre
    user.drag((2, 1), (0, 1), MIDDLE)
    user.rest()
    assert user.canvas.shown.centre - centre == pytest.approx([2, 0], abs=0.1)
    assert user.frame.picture.marks[1].view == pytest.approx(user.canvas.shown.view, abs=0.05)
    assert user.frame.step is step
    assert user.document.history.undo_label is None
    assert user.marks("backdrop", Label)
    user.key("F")
    assert not user.marks("backdrop", Label)


def test_brush_relabel_and_erase(user):
    user.key("B")
    user.drag((-4, 0), (4, 0), moves=3)
    xy = user.scene.points.xy
    assert len(xy) > 80
    assert np.abs(xy[:, 1]).max() < 28 * user.canvas.shown.pixel[1] + PIXEL
    assert np.diff(np.sort(xy[:, 0])).max() < 0.7  # no gaps, although the pointer jumped
    user.key("2")
    user.key("L")
    user.drag((1, 0), (5, 0))
    assert set(user.scene.points.labels[xy[:, 0] > 1.5]) == {1}
    assert set(user.scene.points.labels[xy[:, 0] < 0]) == {0}
    user.key("E")
    user.drag((-5, 0), (-1, 0))
    assert user.scene.points.xy[:, 0].min() > -1.5
    for _ in range(3):
        user.key("Ctrl+Z")
    assert len(user.scene.points) == 0


@pytest.mark.parametrize("tool", ["E", "L"])
def test_a_stroke_takes_all_that_its_disc_passes_over_and_no_more(user, tool):
    shown, start = user.canvas.shown, user.canvas.position_of((0, 0)).toPoint()
    origin = user.canvas.place_at(QPointF(start))
    rims = [(x, y) for x in range(0, 100, 2) for y in (-27.9, 27.9)]
    inside, outside = [*rims, (-27.9, 0), (132.9, 0)], [(50, 28.1), (-20, 20), (133.1, 0)]
    xy = origin + shown.pixel * np.array([*inside, *outside])
    user.document.apply("Add", lambda scene: edits.add_points(scene, xy, 0))
    user.key("2")
    user.key(tool)
    QTest.mousePress(user.canvas.viewport(), LEFT, PLAIN, start)
    for pixels in (17, 34, 101, 105):
        QTest.mouseMove(user.canvas.viewport(), start + QPoint(pixels, 0))
    QTest.mouseRelease(user.canvas.viewport(), LEFT, PLAIN, start + QPoint(105, 0))
    points = user.scene.points
    assert points.xy[points.labels == 0].tolist() == xy[len(inside) :].tolist()


def test_a_box_selection_is_moved_relabelled_jittered_and_deleted(user):
    user.document.apply("Add", lambda scene: edits.add_points(scene, [[1, 1], [2, 2], [-3, -3]], 0))
    user.key("S")
    user.drag((0, 0), (3, 3))
    user.drag((1, 1), (2, -1))
    user.key("2")
    assert user.scene.points.xy == pytest.approx(np.array([[2, -1], [3, 0], [-3, -3]]), abs=2 * PIXEL)
    assert user.scene.points.labels.tolist() == [1, 1, 0]
    before = user.scene.points.xy
    user.key("J")
    assert (user.scene.points.xy != before).any(axis=1).tolist() == [True, True, False]
    user.key("Del")
    assert user.scene.points.xy.tolist() == [[-3, -3]]


def test_snapping_gives_round_coordinates(user):
    user.key("G")
    user.click((1.45, -2.1))
    assert user.scene.points.xy.tolist() == [[1.5, -2]]


def test_a_class_keeps_its_place_when_renamed_and_takes_its_points_when_removed(user):
    user.click((0, 0))
    user.click((1, 1), modifier=SHIFT)
    user.act("rename_class")
    dialog = user.window.findChild(QInputDialog)
    dialog.setTextValue("<b>Z</b>")
    dialog.accept()
    assert user.scene.class_names == ("<b>Z</b>", "B")
    assert "&lt;b&gt;Z" in user.find("class_chip_1").toolTip()
    user.act("remove_class")
    assert (user.scene.class_names[0], user.scene.points.labels.tolist()) == ("B", [0])


def test_clicked_points_survive_changes_to_the_sample_and_leave_the_split_alone(open_window):
    user = open_window(sample_scene("moons"))
    split = user.scene.points.test
    user.click((4, 3))
    assert user.scene.points.test.tolist() == [*split, False]
    user.type("sample_size", "50")
    user.type("sample_noise", "0,1")
    assert (len(user.scene.points), user.scene.recipe.noise) == (51, 0.1)
    user.choose("task", "regression")
    user.choose("task", "classification")
    assert user.scene.points.xy[-1] == pytest.approx([4, 3], abs=PIXEL)


def test_hovering_shows_the_neighbours(user):
    user.use("moons", "knn", k=7)
    user.rest()
    user.hover((0.3, 0.2))
    until(lambda: user.marks("probe", Dots))
    assert len(user.marks("probe", Dots)[0].xy) == 7


def test_centres_are_placed_and_dragged_and_step_0_shows_them(user):
    user.use("round", "kmeans")
    user.run_manager.play(False)
    user.key("C")
    for place in ((-3, -3), (0, 0), (3, 3)):
        user.rest()
        user.click(place)
    user.rest()
    user.drag((0, 0), (-2, 2))
    user.rest()
    assert user.frame.number == 0
    assert user.frame.picture.detail == pytest.approx(np.array([[-3, -3], [-2, 2], [3, 3]]), abs=PIXEL)
