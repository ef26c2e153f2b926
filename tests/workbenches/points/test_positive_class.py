import json
from dataclasses import replace

import pytest

from playground.cli import main
from playground.files.scene_file import scene_bytes, scene_from_json
from playground.lessons.giveaways import giveaway
from playground.lessons.lesson import Lesson, Page, PageContent
from playground.lessons.rules import objections
from playground.limits import UserError
from playground.workbench.default_settings import can_be_made_again
from playground.workbenches.points import edits, sources
from playground.workbenches.points.ui.import_dialog import ImportDialog
from tests.ui.driver import until

# Always saying "repaid" misses the 3 defaults, and none of the 9 who repaid.
ROWS = [f"{at},{at * at % 7},{'default' if at % 4 == 0 else 'repaid'}" for at in range(12)]
NO_MISSES = PageContent(challenge={"conditions": [{"measure": "false_negatives", "at_most": 0}]})


@pytest.fixture
def loans(tmp_path):
    (path := tmp_path / "loans.csv").write_text("\n".join(["income,debt,outcome", *ROWS]), encoding="utf-8")
    return path


def fit(capsys, *arguments):
    code = main(["fit", *map(str, arguments)])
    return code, "".join(capsys.readouterr())


@pytest.mark.parametrize("inputs", [[], ["--inputs", "income"]])
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], ("repaid", 0, 3)),
        (["--positive", "default"], ("default", 3, 0)),
        (["--positive", "Repaid"], ("repaid", 0, 3)),
    ],
)
def test_fit_counts_misses_of_the_positive_class(loans, capsys, inputs, options, expected):
    arguments = loans, "--model", "knn", "--set", "k=12", "--test", loans, *inputs, *options
    result = json.loads(fit(capsys, *arguments, "--json")[1])
    measures = result["measures"]
    assert (result["positive"], measures["false_negatives"], measures["false_positives"]) == expected
    assert f"Misses of “{expected[0]}” {expected[1]}" in " ".join(fit(capsys, *arguments)[1].split())


@pytest.mark.parametrize(
    ("sample", "words"),
    [("moons", "The classes are A, B"), ("sine", "applies only"), ("coins", "applies only")],
)
def test_fit_refuses_a_class_that_is_not_there(capsys, sample, words):
    code, message = fit(capsys, "--sample", sample, "--positive", "C")
    assert code == 2 and words in message


@pytest.mark.parametrize("sample", ["three-blobs", "penguins"])
def test_the_choice_is_stored_and_follows_its_class(sample):
    given = sources.sample_scene(sample)
    scene = given.with_positive(given.class_names[1])
    assert scene_from_json(json.loads(scene_bytes(scene))) == scene and not can_be_made_again(scene)
    assert edits.rename_class(scene, 1, "ill").positive_name == "ill"
    assert edits.remove_class(scene, 0).positive_name == scene.positive_name
    assert edits.remove_class(scene, 1).positive == ""
    assert edits.add_class(given).positive_class == 2  # or an empty class would solve a challenge on misses
    stored = json.loads(scene_bytes(replace(scene, positive="nobody")))
    with pytest.raises(UserError, match="no class 'nobody'"):
        scene_from_json(stored)


def test_a_student_cannot_solve_a_challenge_with_another_positive_class():
    page = Page(NO_MISSES, sources.sample_scene("moons").with_positive("A"))
    assert not objections(page, page.scene, 0)
    for positive in ("B", ""):
        (objection,) = objections(page, replace(page.scene, positive=positive), 0)
        assert "the positive class" in objection.remark


def imported(user, path, positive=None):
    dialog = ImportDialog(user.workspace, path, "knn", {"k": "12"})
    dialog.open()
    until(lambda: user.find("import_positive").currentText() == "repaid")
    if positive is not None:
        user.choose("import_positive", positive)
    user.press("import_accept")


def test_it_is_chosen_in_the_preview_the_menu_and_the_scores(user, loans):
    imported(user, loans, "default")
    assert user.scene.positive_name == "default"
    user.rest()
    user.page.drawer.open_page("scores")
    user.rest()
    until(lambda: user.find("positive_class").currentText() == "default")
    user.act("class_2")
    user.act("make_class_positive")
    until(lambda: user.find("positive_class").currentText() == "repaid")
    user.choose("positive_class", 0)
    assert user.scene.positive_name == "default"
    user.window.lessons.player.play(Lesson("Loans", (Page(NO_MISSES, user.scene),)))
    user.act("class_2")
    user.act("make_class_positive")
    assert user.scene.positive_name == "default" and "keeps its own" in user.status


def test_the_editor_names_the_class_and_warns_of_a_challenge_that_is_already_solved(user, loans):
    imported(user, loans)
    user.act("write_lesson")
    user.press("add_page")
    user.choose("edit_measure_1", "false_negatives")
    user.type("edit_at_most_1", "0")
    warning = user.find("giveaway_warning")
    until(warning.isVisible)
    assert warning.text() == "This challenge is solved before any work. Misses of “repaid”: 0 (goal: 0)."
    user.choose("edit_positive", "default")
    (page,) = user.window.lessons.editor.draft.lesson.pages
    assert user.find("edit_measure_1").currentText() == "Misses of “default”"
    assert page.scene.positive == "default" and not warning.isVisible() and not giveaway(page)
    user.press("update_page")
    assert user.window.lessons.editor.draft.lesson.pages[0].scene.positive == "default"
