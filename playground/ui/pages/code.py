"""The Code page: the rule of the model in view, or the user's own code for it, with its variables."""

import inspect
import re
import textwrap
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QShowEvent, QTextCursor
from PySide6.QtWidgets import QMenu, QPlainTextEdit, QPushButton, QWidget

from algorithms.core.editable import editable_of
from algorithms.core.learner import FastForm, Learner
from playground.engine.worker import Worker
from playground.figures.status import CODE_HINTS
from playground.sandbox.difference import brief
from playground.sandbox.process import warm_up
from playground.sandbox.rule_text import function_text, is_unwritten, rule_text
from playground.sandbox.user_code import code_of
from playground.ui.code_editor import CodeEditor
from playground.ui.throttle import Throttle
from playground.ui.widgets import Choice, button, column, control, holder, label, named, row, shares
from playground.ui.workspace import Workspace
from playground.workbench.model_edits import add_editable_copy, set_code
from playground.workbench.rule_checks import Notes, notes_in, printed_in

RUN_KEY = (
    QKeySequence("Ctrl+Return").toString(QKeySequence.SequenceFormat.NativeText).replace("Return", "Enter")
)
HIDDEN = "# The built-in rule is hidden, because this lesson has a coding task."
TO_THE_ERROR = 10**9  # a step beyond the end of any run


def _source(function: Callable[..., object]) -> str:
    if (rule := editable_of(function)) is not None:
        return function_text(rule)
    try:
        source = textwrap.dedent(inspect.getsource(function))
    except (OSError, TypeError):  # a user's own, typed at a prompt
        return f"# Python has not kept the code of {function.__name__}."
    owner = function.__qualname__.rpartition(".")[0]
    return f"# In the class {owner}:\n{source}" if owner.isidentifier() else source


def _what_runs(fast: FastForm | None) -> str:
    if fast is None:
        return "This is the code that runs."
    if not fast.replaces:
        return f"The plain rule runs, and so does a {fast.name}. {fast.reason}"
    *others, last = (f"{part.__name__}()" for part in fast.replaces)
    replaced = f"{', '.join(others)} and {last}" if others else last
    return f"A {fast.name} runs in place of {replaced}. {fast.reason}"


class CodePage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._document, self._runs = workspace, workspace.document, workspace.run_manager
        self._shown: object = None
        self._traced: object = None
        self._typing = object()  # what is typed between two runs is one edit of the scene
        self._form = Choice("code_form", "Which form of the code to show")
        self._form.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self._form.on_choice(lambda _: self._refresh())
        self._what_runs = named(label(wrap=True), "code_that_runs", "Which code runs")
        tip = "Make a copy of the model that runs your own code, beside this one"
        self._edit = control(QPushButton("Edit"), "edit_code", "Edit", tip)
        self._edit.setMenu(menu := QMenu(self))
        for name, text in (("rule", "Start from the Full Rule"), ("signatures", "Start from the Signatures")):
            menu.addAction(text, partial(self._add_copy, name == "signatures")).setObjectName(f"edit_{name}")
        self._run = button("Run", "run_code", self._run_code, f"Train with this code ({RUN_KEY})", "primary")
        self._text = CodeEditor(workspace.appearance, "rule_code", "The model's rule, in Python")
        self._text.edited.connect(self._take_text)
        self._text.run_asked.connect(self._run_code)
        self._error = named(label(role="warning", wrap=True), "code_error", "The error in your code")
        self._yours = named(label(wrap=True), "your_value", "Your value")
        self._built_in = named(label(wrap=True), "built_in_value", "The built-in rule's value")
        self._go = button("Show it", "show_difference", self._show_difference, "Go to that step")
        self._differs = named(label(role="warning", wrap=True), "first_difference", "The first difference")
        values = shares((self._yours, 1), (self._built_in, 1))
        self._difference = holder(column(shares((self._differs, 1), (self._go, 0)), values, spacing=0))
        self._printed = control(QPlainTextEdit(readOnly=True), "code_output", "What your code has printed")
        self._files = named(label(role="small", wrap=True), "code_footer", "About the code")
        heading = row(self._form, self._what_runs, self._edit, self._run, spacing=8)
        heading.setStretchFactor(self._what_runs, 1)
        # What comes and goes stands below the code, so that the code never moves while the user types.
        parts = heading, self._text, self._difference, self._error, self._printed, self._files
        self.setLayout(layout := column(*parts, spacing=3))
        layout.setStretchFactor(self._text, 1)
        self._tracer = Worker(self)
        self._tracer.succeeded.connect(self._show_details)
        self._follow_run = Throttle(self, self._show_run)
        for signal in (workspace.state_changed, workspace.difference.changed):
            signal.connect(self._refresh)
        for signal in (self._runs.framed, self._runs.state_changed):
            signal.connect(self._follow_run.request_soon)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._tracer.cancel()
        self._traced = None

    def _add_copy(self, from_signatures: bool) -> None:
        document, index = self._document, self._document.active
        text = rule_text(document.learner, starter=from_signatures)
        if document.apply("Edit the code", lambda s: add_editable_copy(s, index, text), restart=True):
            document.activate(len(document.scene.models) - 1)
            self._text.start_typing()

    def _take_text(self, text: str) -> None:
        """Every key goes into the scene, so that saving and recovery have it. Only Run trains with it."""
        index = self._document.active
        warm_up()  # so that Run starts at once
        with self._runs.typing_code():
            self._document.apply("Typing", lambda scene: set_code(scene, index, text), self._typing)

    def _run_code(self) -> None:
        self._typing = object()
        self._runs.restart()
        self._runs.play(True)

    def _show_difference(self) -> None:
        if (found := self._workspace.difference.found) is not None:
            self._runs.go_to(found.step)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        learner: Learner = self._document.learner
        code = code_of(learner)
        self._text.setReadOnly(code is None)
        # Space and the arrows control the run, unless there is something to type.
        self._text.setFocusPolicy(Qt.FocusPolicy.TabFocus if code is None else Qt.FocusPolicy.StrongFocus)
        self._run.setVisible(code is not None)
        self._edit.setVisible(
            code is None and bool(learner.editable_rule()) and not self._workspace.in_lesson
        )
        if code is not None or self._workspace.hides("rule"):
            self._shown = None
            self._form.hide()
            self._what_runs.setText("")
            self._text.show_text(HIDDEN if code is None else code)
        else:
            self._show_built_in(learner)
        self._show_run()

    def _show_built_in(self, learner: Learner) -> None:
        rule, fast = learner.rule_in_use() or (type(learner).steps,), learner.fast_form_in_use()
        code = fast.runs if fast is not None and self._form.currentData() == "fast" else rule
        if self._shown == (code, fast):
            return
        self._shown = code, fast
        forms = [("Plain rule", "plain")]
        if fast is not None:
            forms.append((fast.name.capitalize(), "fast"))
        self._form.set_options(forms, self._form.currentData())
        self._form.setVisible(fast is not None)
        self._what_runs.setText(_what_runs(fast))
        self._text.show_text("\n\n".join(map(_source, code)))
        paths = dict.fromkeys(part.__module__.replace(".", "/") + ".py" for part in code)
        self._files.setText(f"From {', '.join(paths)}")

    def _show_run(self) -> None:
        if not self.isVisible():
            return
        scene, entry, index = self._document.scene, self._document.entry, self._document.active
        is_own, is_unrun = code_of(entry.learner) is not None, self._runs.has_unrun_code(index)
        frame = None if is_unrun else self._runs.current_frame()
        problem = frame.problem if frame is not None and is_own and frame.problem not in CODE_HINTS else ""
        line = re.match(r"Line (\d+):", problem)
        self._text.show_error_at(int(line[1]) if line else None)
        if not is_unrun:  # the student still needs the message while they correct the line
            self._error.setText(problem)
        self._error.setVisible(is_own and bool(self._error.text()))
        self._show_status(is_own, is_unrun, problem)
        step = None
        is_at_rest = frame is not None and (frame.finished or not self._runs.playing)
        if frame is not None and is_at_rest and not frame.ancestry.is_resumed:
            step = TO_THE_ERROR if problem else None if frame.step is None else frame.number
        if not entry.learner.editable_rule() or (self._workspace.hides("rule") and not is_own):
            step = None
        text = self._text.toPlainText()
        subject = None if frame is None or step is None else (index, frame.version, step, text)
        if subject != self._traced:
            self._traced = subject
            self._tracer.cancel()
            self._text.show_notes({})
            if step is not None:
                self._tracer.submit(
                    lambda _: (notes_in(scene, entry, step, text), printed_in(scene, entry, step))
                )
        if not is_own or (subject is None and not is_unrun):
            moments = frame.moments if frame is not None and is_own else ()
            self._show_printed("".join(moment.step.printed for moment in moments))
        if is_own:
            is_resumed = frame is not None and frame.ancestry.is_resumed
            hint = "Run again to see the variables." if is_resumed else "Pause or step to see the variables."
            hint = hint if step is None else "Point at a line to read its variables in full."
            self._files.setText("" if frame is None or frame.step is None else hint)
        elif self._shown is None:
            self._files.setText("")

    def _show_status(self, is_own: bool, is_unrun: bool, problem: str) -> None:
        finder = self._workspace.difference
        found = finder.found if is_own else None
        self._difference.setVisible(found is not None)
        if found is not None:
            name = "" if found.name == "steps" else f"{found.name} = "
            self._yours.setText(f"Yours: {name}{brief(found.yours)}")
            self._built_in.setText(f"Built-in: {name}{brief(found.built_in)}")
            self._differs.setText(
                f"Step {found.step:,} first differs from the built-in rule. Look at {found.function}()."
            )
        if is_own and is_unrun:
            self._what_runs.setText(f"Press {RUN_KEY} to run your changes.")
        elif is_own and is_unwritten(self._text.toPlainText()):
            self._what_runs.setText(f"Write your code, and press {RUN_KEY}.")
        elif is_own and problem:
            self._what_runs.setText(f"Your code stops. Correct it, and press {RUN_KEY}.")
        elif is_own:
            same = "Your code gives the same run as the built-in rule."
            self._what_runs.setText(
                same if finder.is_known and found is None else "This model runs your code."
            )

    def _show_details(self, details: tuple[Notes, str]) -> None:
        self._text.show_notes(details[0])
        self._show_printed(details[1])

    def _show_printed(self, printed: str) -> None:
        if (printed := printed[-20_000:].rstrip("\n")) != self._printed.toPlainText():
            self._printed.setPlainText(printed)
            self._printed.moveCursor(QTextCursor.MoveOperation.End)
        self._printed.setFixedHeight(self._workspace.appearance.theme.px(68))
        self._printed.setVisible(bool(printed))
