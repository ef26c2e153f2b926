"""Faults of finish that no single feature's tests would see."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QAbstractButton, QDialog, QMainWindow, QWidget

from tests.lessons.playing import LESSONS
from tests.ui.driver import lay_out, pause

SCENES = [
    ("moons", "mlp", {"hidden": (4,) * 8, "epochs": 2}),
    ("moons", "tree", {}),
    ("sine", "bayesian-regression", {}),
    ("round", "pca", {}),
]


class StrayWindows(QObject):
    """A widget that is shown before it has a parent flashes as a window, and takes the keyboard."""

    def __init__(self):
        super().__init__()
        self.seen = []

    def eventFilter(self, target, event):
        if event.type() == QEvent.Type.Show and isinstance(target, QWidget):
            alone = target.windowType() == Qt.WindowType.Window
            if alone and not isinstance(target, QMainWindow | QDialog):
                self.seen.append(target.objectName() or type(target).__name__)
        return False


def every_page(user):
    for key in user.page.drawer.offered:
        user.page.drawer.open_page(key)
        pause(0.05)
        yield key


def test_no_part_flashes_as_a_window_of_its_own(open_window, qapp):
    strays = StrayWindows()
    qapp.installEventFilter(strays)
    try:
        user = open_window()
        for sample, key, settings in SCENES:
            user.use(sample, key, **settings)
            user.rest()
            assert list(every_page(user))
        user.act("add_model")
        user.window.lessons.player.play(LESSONS["perceptron"])
    finally:
        qapp.removeEventFilter(strays)
    assert not strays.seen


def test_new_rows_never_squeeze_the_buttons_above_them(user):
    user.use("moons", "mlp", hidden=(4,) * 8, epochs=2)
    user.page.drawer.open_page("network")
    user.rest()
    user.press("more_settings")
    form = user.find("settings").widget()
    form.layout().activate()
    buttons = [button for button in form.findChildren(QAbstractButton) if button.isVisible()]
    assert len(buttons) > 16
    assert not [button.objectName() for button in buttons if min(button.size().toTuple()) < 12]


def test_a_lessons_only_tab_is_seen_after_a_page_without_tabs(user):
    for key, number in (("perceptron", 0), ("features", 1)):
        user.window.lessons.player.play(LESSONS[key], number)
        user.rest()
    assert user.find("inspector_tabs").height() > 20


def test_the_main_settings_are_whole_beside_an_open_inspector(user):
    user.use("moons", "mlp", epochs=2)
    user.page.drawer.open_page("network")
    user.rest()
    field = user.find("setting_learning_rate")
    assert field.visibleRegion().boundingRect().height() == field.height()


def test_an_axis_always_has_two_ticks(user):
    axis = user.canvas.getAxis("left")
    for low, high in ((-4.4, 4.4), (-1.3, 1.2), (0.1, 0.99), (11, 19.5), (-0.09, 0.1)):
        assert len(axis.tickValues(low, high, 40)[0][1]) >= 2


def test_a_task_without_the_open_page_goes_straight_to_this_step(user):
    user.use("moons", "mlp", epochs=2)
    user.page.drawer.open_page("network")
    user.rest()
    user.choose("task", "unsupervised")
    user.rest()
    assert user.page.drawer.current_key == "step"
    assert user.window.findChild(QWidget, "losses_inspector") is None


def test_a_lesson_page_finds_its_inspector_as_new(user):
    user.use("moons", "mlp", epochs=2)
    user.page.drawer.open_page("network")
    user.rest()
    user.choose("network_mode", "forward")
    user.window.lessons.player.play(LESSONS["networks"])
    user.rest()
    assert user.page.drawer.page("network").result.charts[0].title == "Responses and weights"
    user.window.lessons.player.play(LESSONS["logistic"], 3)
    user.rest()
    user.type("threshold", "0.9")
    user.act("reset_page")
    user.rest()
    assert user.page.drawer.page("scores").result.detail.options.threshold is None


def test_the_classes_stay_put_when_the_tool_changes(user):
    chip = user.find("class_chip_2")
    before = chip.mapTo(user.window, chip.rect().center())
    user.act("brush_tool")
    lay_out()
    assert chip.mapTo(user.window, chip.rect().center()) == before
