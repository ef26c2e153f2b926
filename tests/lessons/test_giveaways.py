import pytest

from playground.lessons.giveaways import broken_seal, giveaway
from playground.lessons.lesson import Page, PageContent
from playground.lessons.rules import opening_scene
from playground.workbench import model_edits
from playground.workbench.registry import REGISTERED, find_workbench
from tests.lessons.homework import LESSON, revised
from tests.workbenches.test_every_workbench import SHORT_RUN


@pytest.mark.parametrize("key", [entry.key for entry in REGISTERED])
def test_a_challenge_that_starts_solved_is_found_on_every_workbench(key):
    scene = find_workbench(key).sample_scene()
    short = {name: SHORT_RUN[name] for name in SHORT_RUN if name in scene.models[0].learner.describe()}
    for bounds, is_warned in (({"at_least": 0}, True), ({"at_least": 10**9}, False), ({}, False)):
        content = PageContent(challenge={"conditions": [{"measure": "steps", **bounds}]})
        page = Page(content, model_edits.set_everywhere(scene, **short))
        assert ("solved before any work" in giveaway(page)) == is_warned


def test_a_sealed_challenge_is_judged_on_its_test_data():
    loose = {"conditions": [{"measure": "test_error", "at_most": 1}], "sealed": True}
    assert "Test error" in giveaway(revised(LESSON, 2, challenge=loose).pages[2])
    assert not giveaway(LESSON.pages[2])


@pytest.mark.parametrize(
    ("number", "is_warned"),
    [
        ({"measure": "train_error", "tolerance": 1}, True),
        ({"answer": 0.05, "percent": True, "tolerance": 1}, True),
        ({"measure": "train_error", "tolerance": 0.01}, False),
        ({"measure": "steps", "tolerance": 1}, False),
    ],
)
def test_a_tolerance_that_accepts_every_percentage_is_found(number, is_warned):
    assert ("Every percentage" in giveaway(revised(LESSON, 3, number=number).pages[3])) == is_warned


def test_a_page_that_shows_sealed_test_data_is_found():
    sealed = next(page for page in LESSON.pages if page.content.is_sealed)
    shown = Page(PageContent(), sealed.scene)
    for at in (0, 1):
        assert broken_seal([sealed, shown], at).startswith("Page 2 shows the test data that page 1 seals.")
    assert not broken_seal([sealed, sealed], 0)
    assert not broken_seal([sealed, Page(PageContent(), opening_scene(sealed))], 0)
