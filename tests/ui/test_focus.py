"""Space and the arrows drive the run, unless the user has gone to a control with the keyboard."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.lessons.playing import LESSONS
from tests.ui.driver import LEFT, PLAIN


def click(user, name):
    """Through the window, as a real mouse's clicks come."""
    widget = user.find(name)
    place = widget.mapTo(user.window, widget.rect().center())
    QTest.mouseClick(user.window.windowHandle(), LEFT, PLAIN, place)


def typing_a_point(user):
    user.use("moons", "mlp", epochs=2)
    user.rest()
    user.act("type_point")
    user.rest()
    assert QApplication.focusWidget() is user.find("new_point_x")


def test_turning_to_another_tab_and_folding_it(user):
    typing_a_point(user)
    user.page.drawer.open_page("network")
    assert QApplication.focusWidget() is user.canvas
    user.act("type_point")
    user.act("inspectors")
    assert QApplication.focusWidget() is user.canvas


def test_a_click_elsewhere_leaves_a_field(user):
    typing_a_point(user)
    click(user, "new_point_y")
    assert QApplication.focusWidget() is user.find("new_point_y")
    click(user, "restart_button")
    assert QApplication.focusWidget() is user.canvas


def test_escape_leaves_a_field_and_forgets_what_was_typed(user):
    user.use("moons", "knn")
    field = user.find("setting_k")
    field.setFocus()
    QTest.keyClicks(field, "9")
    QTest.keyClick(field, Qt.Key.Key_Escape)
    assert (QApplication.focusWidget(), user.document.learner.k) == (user.canvas, 5)


def test_leaving_a_lesson(user):
    user.window.lessons.player.play(LESSONS["neighbours"])
    user.find("leave_lesson_button").setFocus()
    user.act("leave_lesson")
    assert QApplication.focusWidget() is user.canvas


def test_tab_leads_from_the_model_to_its_settings_in_their_order(user):
    user.use("moons", "svm")
    user.rest()
    user.find("model_picker").setFocus(Qt.FocusReason.TabFocusReason)
    reached = []
    for _ in range(6):
        user.key("Tab")
        reached.append(QApplication.focusWidget().objectName())
    fields = ["setting_kernel", "setting_C", "setting_gamma", "more_settings"]
    assert [name for name in reached if name in fields] == fields
