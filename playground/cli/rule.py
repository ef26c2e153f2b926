"""The command that prints a model's rule, and reading the edited file for `fit --rule`."""

import io
import sys
from argparse import Namespace
from pathlib import Path

from playground.cli.choices import learner_for
from playground.files.tables.reading import decoded
from playground.limits import UserError
from playground.sandbox.checker import MAX_CODE_LENGTH
from playground.sandbox.rule_text import rule_text
from playground.scene.scene import Scene
from playground.workbench.model_edits import set_code


def run(arguments: Namespace) -> int:
    learner = learner_for(arguments.model, dict(arguments.settings))
    text = rule_text(learner, arguments.starter)
    if not text:
        raise UserError(
            f"The model {learner.key!r} has no rule that can be edited with these settings. "
            "`ml-playground list --json` shows which models are editable."
        )
    if isinstance(sys.stdout, io.TextIOWrapper):  # Python reads source as UTF-8, whatever the console uses
        sys.stdout.reconfigure(encoding="utf-8")
    print(text, end="")
    return 0


def with_rule_file(scene: Scene, path: Path) -> Scene:
    try:
        with path.open("rb") as file:
            data = file.read(4 * MAX_CODE_LENGTH + 4)  # a longer file is refused for its length
    except OSError as error:
        raise UserError(f"The rule {path} cannot be read: {error.strerror}.") from None
    # In Windows PowerShell, `ml-playground rule KEY > rule.py` writes UTF-16.
    return set_code(scene, 0, decoded(data, None)[0])
