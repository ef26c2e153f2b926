"""The tabs of the lesson editor that set a page's questions and challenge."""

from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from playground.lessons.lesson import (
    MAX_CONDITIONS,
    MAX_OPTIONS,
    Challenge,
    Condition,
    NumberQuestion,
    Page,
    Prediction,
    WrittenQuestion,
)
from playground.scene.positive_class import HasPositiveClass, has_classes
from playground.ui.lessons.form_parts import FormPart, lines_of, show_number
from playground.ui.widgets import Choice, captioned, holder, shares
from playground.workbench.registry import workbench_of

POINT_RULES = (
    ("must stay as it is", "fixed"),
    ("may be added to", "add"),
    ("may be changed freely", "free"),
)
SEALS = (
    ("is sealed; validate on training data", "training"),
    ("is sealed; validate on half of it", "held-out"),
    ("stays in view", ""),
)


def _measures(page: Page) -> list[tuple[str, str]]:
    table = workbench_of(page.scene).measures(page.scene, page.scene.models[0].learner)
    return [(measure.title, measure.key) for measure in table]


def _percentages(page: Page) -> set[str]:
    """The keys of the measures that the window shows as percentages."""
    table = workbench_of(page.scene).measures(page.scene, page.scene.models[0].learner)
    return {measure.key for measure in table if measure.is_share}


def _lacks_percent_sign(field: QLineEdit) -> bool:
    return bool(field.text().strip()) and not any(sign in field.text() for sign in "%/")


class _PositiveClass(QWidget):
    """Chooses the page's positive class. It is shown only while a chosen measure depends on that class."""

    def __init__(self, part: FormPart, name: str) -> None:
        super().__init__()
        self._part = part
        self._scene: HasPositiveClass | None = None
        self._measures: set[str] = set()
        self._choice = Choice(
            f"edit_{name}", "Positive class", tip="The class that misses and false alarms are about"
        )
        self._choice.shrinkable(10).on_choice(self._choose)
        self.setLayout(captioned(("Positive class", self._choice)))

    def show_page(self, page: Page) -> None:
        table = workbench_of(page.scene).measures(page.scene, page.scene.models[0].learner)
        self._measures = {measure.key for measure in table if measure.is_about_positive_class}
        self._scene = scene = page.scene if has_classes(page.scene) else None
        if scene is not None:
            self._choice.set_options(((name, name) for name in scene.positive_choices), scene.positive_name)

    def show_for(self, *measures: str) -> None:
        self.setVisible(self._scene is not None and not self._measures.isdisjoint(measures))

    def _choose(self, name: str) -> None:
        if self._scene is not None:
            self._part.scene_edited.emit(self._scene.with_positive(name))


class PredictionPart(FormPart):
    def __init__(self) -> None:
        super().__init__()
        self._question, self._explanation = (
            self.prose("question", "Question"),
            self.prose("explanation", "Explanation"),
        )
        hint = "Options, one on each line; $x^2$ is a formula. The result is hidden until one is picked."
        hint += " With none, the student predicts by hand."
        self._options = self.prose("options", "Options", hint)
        self._answer = self.choice("answer", "Right answer")
        self._listed: list[str] = []
        self.arrange(
            self._question, self._options, captioned(("Right answer", self._answer)), self._explanation
        )

    def show_page(self, page: Page) -> None:
        prediction = page.content.prediction or Prediction()
        self._question.setPlainText(prediction.question)
        self._options.setPlainText("\n".join(prediction.options))
        self._list(prediction.options, -1 if prediction.answer is None else prediction.answer)
        self._explanation.setPlainText(prediction.explanation)

    def fields(self) -> dict[str, Any]:
        options, answer = lines_of(self._options), self._answer.currentData()
        if options != self._listed:
            # Keep the same text as the right answer when options are added, removed or moved around it.
            words = self._listed[answer] if 0 <= answer < len(self._listed) else None
            has_moved = words in options and options[answer : answer + 1] != [words]
            self._list(options, options.index(words) if words and has_moved else answer)
        prediction = Prediction(
            question=self._question.toPlainText(),
            options=options,
            answer=None if (answer := self._answer.currentData()) < 0 else answer,
            explanation=self._explanation.toPlainText(),
        )
        return {"prediction": None if prediction == Prediction() else prediction}

    def _list(self, options: list[str], answer: int) -> None:
        self._listed, answer = options, min(answer, MAX_OPTIONS - 1)
        shown = [*options, *[""] * MAX_OPTIONS][: min(max(len(options), answer + 1, 2), MAX_OPTIONS)]
        captions = [(f"{at + 1}. {words[:40]}", at) for at, words in enumerate(shown)]
        self._answer.set_options([*captions, ("Withheld", -1)], answer)


class ChallengePart(FormPart):
    def __init__(self) -> None:
        super().__init__()
        self._task = self.prose("task", "The challenge")
        self._success = self.prose("success", "What to say when it is solved")
        self._rule, self._seal = (
            self.choice("points", "The data", POINT_RULES),
            self.choice("seal", "The test data", SEALS),
        )
        self._sealing = holder(captioned(("Test data", self._seal)))
        self._conditions = [
            (
                self.choice(f"measure_{at + 1}", f"Condition {at + 1}"),
                self.line(f"at_least_{at + 1}", "at least"),
                self.line(f"at_most_{at + 1}", "at most"),
            )
            for at in range(MAX_CONDITIONS)
        ]
        self._rows = [
            holder(shares((m, 5), (low, 2), (high, 2), spacing=4)) for m, low, high in self._conditions
        ]
        self._positive = _PositiveClass(self, "positive")
        hint = "Write an error of five percent as 5% or 0.05."
        self.arrange(
            self._task,
            *self._rows,
            self._positive,
            hint,
            captioned(("The data", self._rule)),
            self._sealing,
            self._success,
        )

    def show_page(self, page: Page) -> None:
        challenge = page.content.challenge or Challenge()
        self._task.setPlainText(challenge.task)
        self._success.setPlainText(challenge.success)
        self._positive.show_page(page)
        percentages = _percentages(page)
        self._rule.show_value(challenge.points)
        is_open = not challenge.sealed and any(each.is_on_test_data for each in challenge.conditions)
        self._seal.show_value("" if is_open else challenge.validation)
        settings = page.scene.models[0].learner.describe().items()
        numeric = [(s.label, f"setting:{name}") for name, s in settings if s.kind in ("number", "integer")]
        for at, (measure, low, high) in enumerate(self._conditions):
            condition = challenge.conditions[at] if at < len(challenge.conditions) else Condition(measure="")
            chosen = ":".join(filter(None, (condition.measure, condition.setting)))
            measure.set_options([("No condition", ""), *_measures(page), *numeric], chosen)
            show_number(low, condition.at_least, condition.measure in percentages)
            show_number(high, condition.at_most, condition.measure in percentages)
        self._show_what_applies(challenge)

    def fields(self) -> dict[str, Any]:
        conditions = [
            Condition(
                measure=name[0], setting=name[2], at_least=self.number_in(low), at_most=self.number_in(high)
            )
            for measure, low, high in self._conditions
            if (name := measure.currentData().partition(":"))[0]
        ]
        seal = self._seal.currentData() if any(each.is_on_test_data for each in conditions) else ""
        challenge = Challenge(
            task=self._task.toPlainText(),
            conditions=conditions,
            points=self._rule.currentData(),
            success=self._success.toPlainText(),
            sealed=bool(seal),
            validation=seal or "training",
        )
        self._show_what_applies(challenge)
        return {"challenge": None if challenge == Challenge() else challenge}

    def _show_what_applies(self, challenge: Challenge) -> None:
        used = [at for at, (measure, _, _) in enumerate(self._conditions) if measure.currentData()]
        for at, line in enumerate(self._rows):
            line.setVisible(at <= max(used, default=-1) + 1)
        self._positive.show_for(*(each.measure for each in challenge.conditions))
        self._sealing.setVisible(any(each.is_on_test_data for each in challenge.conditions))


class AnswersPart(FormPart):
    def __init__(self) -> None:
        super().__init__()
        self._question = self.prose("number_question", "A question whose answer is a number")
        self._measure = self.choice("number_measure", "Where the answer comes from")
        self._answer, self._tolerance = (
            self.line("number_answer", "answer"),
            self.line("number_tolerance", "within ±"),
        )
        self._explanation = self.prose("number_explanation", "Explanation")
        self._writing = self.prose("writing", "A question to answer in words")
        self._guide = self.prose("guide", "What a good answer says; you see it while marking")
        self._withheld = False
        self._percentages: set[str] = set()
        for field in (self._answer, self._tolerance):
            field.editingFinished.connect(self._add_percent_sign)
        self._positive = _PositiveClass(self, "number_positive")
        answer = shares((self._measure, 5), (self._answer, 2), (self._tolerance, 2), spacing=4)
        self.arrange(
            "A number",
            self._question,
            answer,
            self._positive,
            self._explanation,
            "A written answer",
            self._writing,
            self._guide,
        )

    def show_page(self, page: Page) -> None:
        number, writing = page.content.number or NumberQuestion(), page.content.writing or WrittenQuestion()
        self._question.setPlainText(number.question)
        measured = [(f"{title} at the end", key) for title, key in _measures(page)]
        self._measure.set_options([("The answer is", ""), *measured], number.measure)
        show_number(self._answer, number.answer, number.percent)
        self._percentages = _percentages(page)
        show_number(self._tolerance, number.tolerance or None, self._is_percentage())
        self._answer.setEnabled(not number.measure)
        self._positive.show_page(page)
        self._positive.show_for(number.measure)
        self._withheld = number.withheld
        self._explanation.setPlainText(number.explanation)
        self._writing.setPlainText(writing.question)
        self._guide.setPlainText(writing.guide)

    def fields(self) -> dict[str, Any]:
        measure, answer = self._measure.currentData(), self.number_in(self._answer)
        self._answer.setEnabled(not measure)
        self._positive.show_for(measure)
        tolerance = self.number_in(self._tolerance, lambda number: number >= 0) or 0.0
        if self._is_percentage() and _lacks_percent_sign(self._tolerance):
            tolerance /= 100  # 12% within 1 is from 11% to 13%
        number = NumberQuestion(
            question=self._question.toPlainText(),
            answer=None if measure else answer,
            percent=not measure and self._answer.text().strip().endswith("%"),
            measure=measure,
            tolerance=tolerance,
            explanation=self._explanation.toPlainText(),
            withheld=self._withheld and not measure and answer is None,
        )
        writing = WrittenQuestion(question=self._writing.toPlainText(), guide=self._guide.toPlainText())
        return {
            "number": None if number == NumberQuestion() else number,
            "writing": None if writing == WrittenQuestion() else writing,
        }

    def _is_percentage(self) -> bool:
        measure = self._measure.currentData()
        return measure in self._percentages if measure else self._answer.text().strip().endswith("%")

    def _add_percent_sign(self) -> None:
        """Show the author how the tolerance is read."""
        if self._is_percentage() and _lacks_percent_sign(self._tolerance):
            self._tolerance.setText(f"{self._tolerance.text().strip()}%")
