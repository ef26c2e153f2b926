import numpy as np

from playground.render.marks import Dots, Line
from playground.workbenches.points import edits, sources
from tests.ui.driver import until


def opened(user, key):
    user.page.drawer.open_page(key)
    user.rest()
    return user.page.drawer.page(key)


def test_k_is_picked_from_a_sweep_with_the_mouse(user):
    user.use("moons", "knn")
    user.document.apply("Noise", lambda s: sources.change_recipe(s, s.recipe._replace(noise=0.9)))
    page = opened(user, "sweep")
    user.press("run_sweep")
    user.rest()
    user.click((5, 20), plot=page.charts[0].plot)
    assert user.document.learner.k == page.report.axes[0].values[5]
    assert not page.is_stale
    user.press("adopt_best")
    assert 1 < user.document.learner.k == page.report.best.values["k"]
    user.choose("setting_metric", "manhattan")
    assert "Out of date" in user.find("sweep_state").text()
    user.click((0, 20), plot=page.charts[0].plot)
    assert user.document.learner.k > 1


def test_a_heat_map_takes_typed_values_and_a_click_adopts_both(user):
    user.use("moons", "svm")
    page = opened(user, "sweep")
    user.choose("sweep_setting", "C")
    user.choose("sweep_second", "gamma")
    user.type("sweep_values", "10, 0.1")
    user.press("run_sweep")
    user.rest()
    assert len(page.result.charts) == 2
    user.click((1, 2), plot=page.charts[0].plot)
    assert (user.document.learner.C, user.document.learner.gamma) == (10, page.report.axes[1].values[2])


def test_results_go_stale_with_an_edit_and_come_back_with_undo(user):
    user.use("moons", "lda")
    user.act("cross_validate")
    page = opened(user, "folds")
    shown = dict(page.facts_view.texts)
    assert len(user.marks("folds", Dots)[0].xy) == 32
    user.click((4, 3))
    assert "Out of date" in user.find("folds_state").text()
    assert not user.marks("folds") and not page.facts_view.texts
    user.key("Ctrl+Z")
    assert page.facts_view.texts == shown and user.marks("folds")


def test_a_long_study_ends_on_cancel_or_on_an_edit(user):
    user.use("moons", "mlp", epochs=10**6, tolerance=0)
    user.run_manager.play(False)
    opened(user, "folds")
    for stop in (lambda: user.press("run_folds"), lambda: user.click((4, 3))):
        user.press("run_folds")
        assert user.find("run_folds").text() == "Cancel" and user.find("folds_progress").isVisible()
        stop()
        assert user.find("run_folds").text() == "Run"
        user.rest()


def test_too_few_points_are_explained_in_place(user):
    user.click((0, 0))
    user.act("cross_validate")
    user.rest()
    assert "5 folds need at least 5 points" in user.find("folds_message").text()


def test_every_canvas_shows_its_own_models_fits(user):
    user.use("sine", "linear-regression", features="poly", degree=1)
    user.act("add_model")
    user.type("setting_degree", "9")
    user.act("bias_variance")
    user.rest()
    straight, curved = (user.marks("bias", Line, canvas)[1].xy for canvas in user.page.canvas_area.canvases)
    assert np.abs(np.diff(straight[:, 1], 2)).max() < 1e-9 < np.abs(np.diff(curved[:, 1], 2)).max()


def test_asking_marks_one_unlabelled_point_after_another(user):
    user.use("moons", "knn", k=2)
    user.act("hide_most_labels")
    opened(user, "labels")
    user.press("ask_me")
    for known in (2, 3, 4):
        until(lambda: user.find("asking").asked is not None)
        assert (
            len(user.scene.scored_rows(False)) == known
            and user.scene.points.hidden[user.find("asking").asked]
        )
        assert user.marks("question", Dots)[0].xy.tolist() == [
            user.scene.points.xy[user.find("asking").asked].tolist()
        ]
        user.press("answer")
    user.press("show_labels")
    until(lambda: "Every training point has a label" in user.status)
    assert not user.marks("question")


def test_a_point_drawn_without_a_label_gets_the_current_class(user):
    user.document.apply("Draw", lambda s: edits.add_points(s, [[-2, 0], [2, 0], [0, 1]], [0, 1, -1]))
    user.key("2")
    user.act("ask_least_sure")
    until(lambda: user.find("answer").isEnabled())
    assert user.find("answer").text() == "It is B"
    user.press("answer")
    assert user.scene.points.labels.tolist() == [0, 1, 1]
