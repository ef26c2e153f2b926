"""Finds mistakes in a lesson. A draft may contain them, but it cannot be played until they are fixed."""

from playground.lessons.challenges import measure_of
from playground.lessons.formula_answers import formula_fault
from playground.lessons.lesson import (
    MAX_HINTS,
    MAX_LINE,
    MAX_OPTIONS,
    MAX_PROSE,
    Challenge,
    Lesson,
    NumberQuestion,
    Page,
    PageContent,
    Prediction,
)
from playground.lessons.markup import picture_names
from playground.workbench.registry import workbench_of


def lesson_fault(lesson: Lesson) -> str:
    """Describe the lesson's first fault in a sentence. Returns "" if there is none."""
    if not lesson.pages:
        return "It has no pages."
    if lesson.personal and all(
        workbench_of(s).homework.reseeded(s, 1) == workbench_of(s).homework.reseeded(s, 2)
        for _, s in lesson.pages
    ):
        return "No page has a sample that could be generated separately for each student."
    faults = ((number, page_fault(page)) for number, page in enumerate(lesson.pages, 1))
    return next((f"On page {number}, {fault}." for number, fault in faults if fault), "")


def page_fault(page: Page) -> str:
    content = page.content
    missing = [name for text in content.texts for name in picture_names(text) if name not in content.pictures]
    faults = (
        size_fault(content),
        missing and f"there is no picture {missing[0]!r}",
        content.prediction and _prediction_fault(content.prediction, page),
        content.number and _number_fault(content.number),
        content.formula and formula_fault(content.formula),
        content.writing and not content.writing.question.strip() and "the written answer needs a question",
        content.coding and coding_fault(page),
        challenge_fault(page),
    )
    return next((fault for fault in faults if fault), "")


def challenge_fault(page: Page) -> str:
    if (challenge := page.content.challenge) is None:
        return ""
    return _condition_fault(challenge, page) or (_seal_fault(challenge, page) if challenge.sealed else "")


def coding_fault(page: Page) -> str:
    assert page.content.coding is not None
    if not page.scene.models[0].learner.editable_rule():
        return "the coding task needs a model whose rule can be edited"
    return "" if page.content.coding.task.strip() else "the coding task needs its instructions"


def size_fault(content: PageContent) -> str:
    options = content.options
    for count, limit, what in (
        (max(map(len, content.texts)), MAX_PROSE, "a text has {:,} letters"),
        (len(options), MAX_OPTIONS, "there are {:,} options"),
        (max(map(len, options), default=0), MAX_LINE, "an option has {:,} letters"),
        (len(content.hints), MAX_HINTS, "there are {:,} hints"),
    ):
        if count > limit:
            return f"{what.format(count)}, and the limit is {limit:,}"
    return ""


def _prediction_fault(prediction: Prediction, page: Page) -> str:
    if not prediction.options and workbench_of(page.scene).homework.waiting_message(page.scene):
        return ""  # it is made by hand
    if len(prediction.options) < 2:
        return "the prediction needs at least two options, or a scene that waits for an answer by hand"
    if (prediction.answer or 0) >= len(prediction.options):
        return f"the right answer is not one of the {len(prediction.options)} options"
    return ""


def _number_fault(number: NumberQuestion) -> str:
    has_answer = number.withheld or number.measure or number.answer is not None
    return "" if has_answer else "the numeric question needs its answer"


def _condition_fault(challenge: Challenge, page: Page) -> str:
    if not challenge.conditions:
        return "the challenge needs a condition"
    settings = {name for entry in page.scene.models for name in entry.learner.describe()}
    for number, condition in enumerate(challenge.conditions, 1):
        low, high = condition.at_least, condition.at_most
        if low is None and high is None:
            return f"condition {number} needs a bound"
        if low is not None and high is not None and low > high:
            return f"condition {number} has its bounds the wrong way round"
        if condition.measure == "setting" and condition.setting not in settings:
            return f"condition {number} names a setting that the model does not have"
        is_share = measure_of(condition, page.scene, page.scene.models[0].learner).is_share
        if is_share and max(low or 0, high or 0) > 1:
            return f"condition {number} has a bound above 100%; five percent is 0.05"
    return ""


def _seal_fault(challenge: Challenge, page: Page) -> str:
    scene, workbench = page.scene, workbench_of(page.scene)
    if workbench.held_out.removed(scene).data == scene.data:
        return "there is no test data to seal"
    if challenge.points != "fixed" and not workbench.held_out.restores_beside_edits:
        return f"the {workbench.homework.noun} must stay as given if the test data is sealed"
    if challenge.validation == "held-out" and workbench.held_out.halves(scene) is None:
        return "this test data cannot be halved for validation"
    return ""
