"""Pages that give marks for no work. They can be played, but their author is warned."""

from collections.abc import Sequence

from playground.lessons import judging
from playground.lessons.challenges import is_solved, measure_of
from playground.lessons.code_cases import marking_cases, starter_text
from playground.lessons.code_checks import check_code
from playground.lessons.faults import challenge_fault
from playground.lessons.lesson import Condition, Page
from playground.lessons.rules import opening_scene
from playground.scene.examples import Split
from playground.scene.scene import Scene
from playground.workbench.registry import workbench_of


def what_is_judged(page: Page) -> object:
    """Return everything that `giveaway` depends on, so that a caller can tell when to run it again."""
    content = page.content
    judged = {
        "challenge": {"conditions", "sealed", "validation"},
        "coding": {"starter", "solution"},
        "number": {"measure", "answer", "percent", "tolerance"},
    }
    return content.model_dump(include=judged), page.scene


def giveaway(page: Page) -> str:
    """Return a warning if the page gives marks for no work, or else "". This trains the page's model."""
    return " ".join(filter(None, (_solved_challenge(page), _wide_tolerance(page), _unfit_code(page))))


def _solved_challenge(page: Page) -> str:
    if page.content.challenge is None or challenge_fault(page):
        return ""
    try:
        checks = judging.final_checks(page, opening_scene(page), 0, judging.MARKING_SECONDS)
    except ValueError:  # the student may have to add data, or to choose a quicker model
        return ""
    if not is_solved(checks):
        return ""
    return f"This challenge is solved before any work. {'. '.join(check.sentence for check in checks)}."


def _unfit_code(page: Page) -> str:
    if page.content.coding is None or page.content.coding.withheld:
        return ""
    if not page.scene.models[0].learner.editable_rule():
        return "The rule of this page's model cannot be edited, so it cannot have a coding task."
    try:
        results = check_code(page, starter_text(page), marking_cases(page))
    except ValueError as error:
        return str(error)
    passing = ", ".join(result.name for result in results if not result.problem)
    return f"The starter code already earns the marks for {passing}." if passing else ""


def _wide_tolerance(page: Page) -> str:
    if (question := page.content.number) is None or question.tolerance < 1:
        return ""
    is_share = question.percent and 0 <= (question.answer or 0) <= 1
    if question.measure:
        is_share = measure_of(
            Condition(measure=question.measure), page.scene, page.scene.models[0].learner
        ).is_share
    return "Every percentage is within this tolerance. Write one percentage point as 1%." if is_share else ""


def broken_seal(pages: Sequence[Page], at: int) -> str:
    """Return a warning if page `at` shows another page's sealed test data, or the reverse, or else ""."""
    for other in (index for index in range(len(pages)) if index != at):
        for sealed, shown in ((at, other), (other, at)):
            if _shows_test_data(pages[shown], pages[sealed]):
                return (
                    f"Page {shown + 1} shows the test data that page {sealed + 1} seals. "
                    f"Give page {shown + 1} another seed, or no test data."
                )
    return ""


def _shows_test_data(page: Page, sealed: Page) -> bool:
    """Only test data counts, because students can tune their model on its scores."""
    if not sealed.content.is_sealed or page.content.is_sealed:
        return False
    hidden = _split(sealed.scene).test
    return 2 * len(hidden - _split(page.scene).test) < len(hidden)


def _split(scene: Scene) -> Split:
    return workbench_of(scene).held_out.split(scene, scene.models[0])
