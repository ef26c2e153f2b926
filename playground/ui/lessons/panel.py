"""The panel that shows a lesson's page: its text, its question and how its challenge stands."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QSizePolicy

from playground.lessons.challenges import Check
from playground.lessons.lesson import MAX_OPTIONS, Lesson
from playground.ui.lessons.rich_text import Block, RichText
from playground.ui.widgets import (
    STRETCH,
    Card,
    ShortLabel,
    action_button,
    button,
    column,
    label,
    named,
    plain_caption,
    plain_tip,
    row,
)
from playground.ui.workspace import Workspace

WIDTH = 330


class LessonPanel(Card):
    def __init__(self, workspace: Workspace, answer: Callable[[int], object]) -> None:
        super().__init__("lesson_panel")
        self._appearance, actions = workspace.appearance, workspace.commands.actions
        self._lesson_title, self._position = ShortLabel("heading"), label(role="muted")
        self._title = named(label(role="title", wrap=True), "page_title", "The page's title")
        self._text = RichText(workspace.appearance, "lesson_text")
        self._options = [
            button("", f"option_{at + 1}", lambda at=at: answer(at), role="option")
            for at in range(MAX_OPTIONS)
        ]  # type: ignore[misc]
        for option in self._options:
            option.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._checks = named(label(wrap=True), "challenge_checks", "How the challenge stands")
        header = row(
            self._lesson_title,
            action_button(actions["reset_page"]),
            action_button(actions["leave_lesson"]),
            spacing=0,
        )
        header.setStretch(0, 1)
        self._back = button("Back", "previous_page_button", actions["previous_page"].trigger, "Page Up")
        self._next = button("Next", "next_page_button", actions["next_page"].trigger, "Page Down", "primary")
        footer = row(self._back, STRETCH, self._position, STRETCH, self._next)
        self.setLayout(
            column(header, self._title, self._text, *self._options, self._checks, footer, margin=12)
        )
        workspace.appearance.changed.connect(self._size)
        self._size()

    def show_page(
        self, lesson: Lesson, index: int, hidden: bool, chosen: int | None, checks: Sequence[Check]
    ) -> None:
        script = lesson.pages[index].script
        prediction, challenge = (
            script.prediction if script.asks else None,
            None if hidden else script.challenge,
        )
        solved = bool(checks) and all(check.met for check in checks)
        blocks: list[Block] = [("", script.text)]
        if prediction is not None and hidden:
            blocks.append(("Predict", prediction.question))
        elif prediction is not None:
            verdict = (
                "The answer" if chosen is None else "Right" if chosen == prediction.answer else "Not quite"
            )
            right = "".join(f"**{option}.** " for option in prediction.options[prediction.answer :][:1])
            blocks += [("", prediction.question), (verdict, right + prediction.explanation)]
        if challenge is not None:
            blocks += [("Challenge", challenge.task), *[("Solved", challenge.success)] * solved]
        self._text.show_blocks(blocks, to_end=solved or (prediction is not None and not hidden))
        options = prediction.options if prediction is not None and hidden else []
        for at, option in enumerate(self._options):
            option.setVisible(at < len(options))
            if at < len(options):
                option.setText(plain_caption(options[at]))
                option.setAccessibleName(options[at])
                option.setToolTip(plain_tip(options[at]))
        self._checks.setText("\n".join(f"{'✓' if check.met else '○'} {check.sentence}" for check in checks))
        self._checks.setVisible(challenge is not None)
        self._lesson_title.setText(lesson.title)
        self._title.setText(script.title)
        self._position.setText(f"{index + 1} of {len(lesson.pages)}")
        self._back.setEnabled(index > 0)
        self._next.setText("Reveal" if hidden else "Next" if index + 1 < len(lesson.pages) else "Finish")

    def _size(self) -> None:
        self.setFixedWidth(self._appearance.theme.px(WIDTH))
