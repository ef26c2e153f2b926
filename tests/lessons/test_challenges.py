from dataclasses import replace

import pytest

from playground.files.scene_file import scene_from_json
from playground.lessons.challenges import Check
from playground.lessons.judging import student_checks
from playground.lessons.lesson import Challenge, Condition, Page, PageContent
from playground.workbenches.points.points import Points

# With k = 3, the B at x = 1 and the A at x = 11 are outvoted. The last point is a test point.
SCENE = scene_from_json(
    {
        "models": [{"model": "knn", "settings": {"k": 3}}],
        "points": {
            "x": [0, 1, 2, 10, 11, 12, 13, 0.5],
            "y": [0] * 8,
            "label": [0, 1, 0, 1, 0, 1, 1, 0],
            "test": [False] * 7 + [True],
        },
    }
)


def judge(*conditions, scene=SCENE, points="fixed", ended=True):
    challenge = Challenge(conditions=[Condition(**condition) for condition in conditions], points=points)
    return student_checks(Page(PageContent(challenge=challenge), SCENE), scene, 0, ended, committed=False)


@pytest.mark.parametrize(
    ("condition", "sentence", "met"),
    [
        ({"measure": "train_error", "at_most": 0.25}, "Training error: 28.6% (goal: at most 25%)", False),
        ({"measure": "test_error", "at_most": 0}, "Test error: 0% (goal: 0%)", True),
        ({"measure": "false_negatives", "at_most": 0}, "Misses of “B”: 1 (goal: 0)", False),
        ({"measure": "false_positives", "at_most": 1}, "False alarms for “B”: 1 (goal: at most 1)", True),
        ({"measure": "labels", "at_least": 8}, "Labels: 7 (goal: at least 8)", False),
        (
            {"measure": "points", "at_least": 8, "at_most": 9},
            "Points: 8 (goal: at least 8 and at most 9)",
            True,
        ),
        ({"measure": "setting", "setting": "k", "at_least": 3}, "Neighbours k: 3 (goal: at least 3)", True),
        ({"measure": "hidden_units", "at_most": 4}, "Hidden units (goal: at most 4)", False),
        ({"measure": "points", "at_least": 8, "at_most": 8}, "Points: 8 (goal: 8)", True),
        ({"measure": "loss", "at_most": 4}, "Loss (goal: at most 4)", False),
    ],
)
def test_a_condition_is_measured_and_put_in_words(condition, sentence, met):
    assert judge(condition) == [Check(sentence, met)]


def test_a_result_counts_only_once_the_run_has_ended():
    waiting = Check("Test error: judged when the run ends (goal: at most 100%)", False)
    assert judge({"measure": "test_error", "at_most": 1}, ended=False) == [waiting]


@pytest.mark.parametrize(
    ("points", "allowed_by"),
    [
        (SCENE.points + Points.of([(5, 5)]), {"add", "free"}),
        (SCENE.points + Points.of([(5, 5)], test=True), {"free"}),
        (SCENE.points[1:], {"free"}),
        (SCENE.points.updated([1], labels=0), {"free"}),
        (SCENE.points.updated([1], xy=(9, 9)), {"free"}),
    ],
)
def test_changing_the_points_is_no_way_round_a_challenge(points, allowed_by):
    scene = replace(SCENE, points=points)
    assert {rule for rule in ("fixed", "add", "free") if not judge(scene=scene, points=rule)} == allowed_by
