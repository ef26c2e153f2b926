import pytest

from playground.engine.lane import Lane
from tests.ui.driver import Driver


@pytest.fixture
def open_window(qtbot, qapp, home, caplog):
    """Opens windows, and fails the test on a leaked thread or on an error that was only logged."""
    qapp.setStyle("Fusion")
    drivers = []

    def open_one(scene=None, **options):
        drivers.append(Driver(home, scene, **options))
        return drivers[-1]

    yield open_one
    for driver in drivers:
        driver.window.close()
        assert not [lane for lane in driver.window.findChildren(Lane) if lane.isRunning()]
        driver.close()
    assert not [record for record in caplog.get_records("call") if record.levelname == "ERROR"]


@pytest.fixture
def user(open_window):
    return open_window()
