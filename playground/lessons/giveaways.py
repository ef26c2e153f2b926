"""Pages that give marks for no work. They can be played, but their author is warned."""

from playground.lessons import judging
from playground.lessons.challenges import is_solved, measure_of
from playground.lessons.faults import challenge_fault
from playground.lessons.lesson import Condition, Page
from playground.lessons.rules import opening_scene


def what_is_judged(page: Page) -> object:
    """Return everything that `giveaway` depends on, so that a caller can tell when to run it again."""
    content = page.content
    judged = {
        "challenge": {"conditions", "sealed", "validation"},
        "number": {"measure", "answer", "percent", "tolerance"},
    }
    return content.model_dump(include=judged), page.scene


def giveaway(page: Page) -> str:
    """Return a warning if the page gives marks for no work, or else "". This trains the page's model."""
    return " ".join(filter(None, (_solved_challenge(page), _wide_tolerance(page))))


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


def _wide_tolerance(page: Page) -> str:
    if (question := page.content.number) is None or question.tolerance < 1:
        return ""
    is_share = question.percent and 0 <= (question.answer or 0) <= 1
    if question.measure:
        is_share = measure_of(
            Condition(measure=question.measure), page.scene, page.scene.models[0].learner
        ).is_share
    return "Every percentage is within this tolerance. Write one percentage point as 1%." if is_share else ""
