"""Several models at once, and pinned results."""

import numpy as np

from playground.render.marks import Label, Line
from tests.ui.driver import until


def test_models_side_by_side_share_edits_and_keep_their_own_runs(user):
    user.use("moons", "mlp", epochs=2)
    user.act("optimiser_race")
    user.run_manager.seek(0)
    user.rest()
    assert len({frame.step.model.vector.tobytes() for frame in user.run_manager.frames}) == 1
    user.key("Space")
    user.click((0, 3), plot=user.page.canvas_area.canvases[3])
    user.rest()
    assert user.document.active == 3
    assert {
        sum(len(dots.xy) for dots in user.marks("data", plot=c)) for c in user.page.canvas_area.canvases
    } == {201}
    assert len([line for line in user.marks("chart", Line, user.find("loss_plot")) if line.name]) == 5
    steps = [frame.step for frame in user.run_manager.frames]
    user.press("model_2_close")
    user.rest()
    assert [frame.step for frame in user.run_manager.frames] == [steps[0], *steps[2:]]


def test_a_paused_race_shows_every_model_at_the_same_step(open_window):
    user = open_window(speed=100)
    user.use("moons", "mlp", epochs=10**6, tolerance=0)
    user.act("optimiser_race")
    until(
        lambda: all((frame := user.run_manager.current_frame(at)) and frame.number > 100 for at in range(5))
    )
    user.key("Space")
    user.rest()
    (number,) = {frame.number for frame in user.run_manager.frames}
    user.key("Right")
    user.rest()
    assert {frame.number for frame in user.run_manager.frames} == {number + 1}


def test_a_slow_model_does_not_hold_up_the_others(user):
    user.use("moons", "mlp", hidden=(256,) * 8, epochs=10**6, tolerance=0)
    user.act("add_model")
    user.choose("model_picker", "logistic")
    until(lambda: (frame := user.run_manager.current_frame(1)) is not None and frame.finished)
    assert user.run_manager.running


def test_a_new_run_can_be_paused_while_the_end_of_the_last_is_still_in_view(user):
    user.use("moons", "knn")
    user.rest()
    user.use("moons", "mlp", epochs=10**6, tolerance=0)
    assert user.frame.finished and user.run_manager.running
    user.act("play")
    assert not user.run_manager.playing


def test_a_pin_keeps_the_old_boundary_and_curve(user):
    user.use("moons", "svm", gamma=2)
    user.rest()
    outline = user.frame.picture.outline
    user.key("K")
    user.type("setting_gamma", "0.05")
    user.rest()
    ghost = next(line for line in user.marks("backdrop", Line) if line.dashed)
    assert np.array_equal(ghost.xy, outline, equal_nan=True)
    assert "γ = 2" in user.marks("backdrop", Label)[0].text
    assert any(
        line.dashed and len(line.xy) > 10 for line in user.marks("chart", Line, user.find("loss_plot"))
    )
