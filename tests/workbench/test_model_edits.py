import pytest

from algorithms import create
from algorithms.core.tabular import TASKS
from playground.limits import MAX_MODELS, UserError
from playground.scene.scene import ModelEntry
from playground.workbench import model_edits
from playground.workbench.registry import find_workbench
from playground.workbenches.points.scene import PointsScene

LOGISTIC = PointsScene((ModelEntry(create("logistic"), (1.0, 2.0, 3.0)),))


def test_starting_weights_go_when_they_lose_their_meaning():
    assert model_edits.change_settings(LOGISTIC, 0, l2=1).models[0].start == (1, 2, 3)
    assert model_edits.change_settings(LOGISTIC, 0, features="poly").models[0].start is None


def test_models_are_named_by_a_setting_that_they_all_have():
    learners = [create("deep-q"), create("deep-q", replay=False, batch_size=1)]
    scene = model_edits.with_models(find_workbench("worlds").sample_scene(), learners)
    assert model_edits.model_titles(scene) == ["Replay on", "Replay off"]


def test_a_bad_setting_is_the_users_to_mend():
    with pytest.raises(UserError, match="l2"):
        model_edits.change_settings(LOGISTIC, 0, l2=-1)


def test_an_omitted_term_is_forgotten_with_its_degree():
    scene = model_edits.change_settings(LOGISTIC, 0, features="poly", degree=3)
    scene = model_edits.change_settings(scene, 0, omit=scene.models[0].learner.all_terms(2)[-1:])
    assert model_edits.change_settings(scene, 0, degree=2).models[0].learner.omit == ()


def test_a_scene_has_one_to_six_models():
    assert model_edits.remove_model(LOGISTIC, 0) == LOGISTIC
    with pytest.raises(UserError, match=str(MAX_MODELS)):
        model_edits.add_model(model_edits.all_families(LOGISTIC), LOGISTIC.models[0])


@pytest.mark.parametrize("task", TASKS)
def test_a_line_up_keeps_the_task_and_has_distinct_titles(task):
    scene = model_edits.all_families(PointsScene.empty(task))
    assert {entry.learner.task for entry in scene.models} == {task}
    assert len(set(model_edits.model_titles(scene))) == len(scene.models) > 1


def test_racers_start_alike():
    race = model_edits.optimiser_race(LOGISTIC, 0)
    assert {(entry.start, entry.learner.seed) for entry in race.models} == {((1, 2, 3), 0)}
    assert len(set(model_edits.model_titles(race))) == len(race.models) > 1


def test_titles_name_what_sets_each_model_apart():
    def titles(*learners):
        return model_edits.model_titles(model_edits.with_models(LOGISTIC, list(learners)))

    assert titles(create("mlp", dropout=0.5), create("mlp", input_noise=1)) == [
        "Dropout 0.5",
        "Input noise 1",
    ]
    assert titles(create("mlp"), create("mlp", optimizer="gd")) == ["adam, η = 0.01", "gd, η = 0.3"]


def test_a_line_up_keeps_what_was_tuned():
    scene = model_edits.with_models(LOGISTIC, [create("knn", k=28)])
    assert model_edits.all_families(scene).models[0].learner.k == 28
