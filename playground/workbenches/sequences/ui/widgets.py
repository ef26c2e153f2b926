"""Opening text, and the editors of a state machine."""

from contextlib import suppress

from playground.limits import UserError
from playground.ui.custom_widgets import CustomWidgets
from playground.workbenches.sequences import reading
from playground.workbenches.sequences.ui.given_chances import GivenChances
from playground.workbenches.sequences.ui.machine_table import InTheTable, MachineTable, StartChoice
from playground.workbenches.sequences.workbench import WORKBENCH


class SequenceWidgets(CustomWidgets):
    editors = {"f": MachineTable, "g": InTheTable, "start": StartChoice, "table": GivenChances}  # noqa: RUF012

    def open_text(self, text: str) -> None:
        """Paste at once, unless the preview has a note to show or a question to ask."""
        with suppress(UserError):
            if not (read := reading.read_examples(text, None, {}, lambda _: None)).notes:
                self.document.replace("Paste", lambda scene: WORKBENCH.with_own_lines(scene, read.examples))
                return
        super().open_text(text)
