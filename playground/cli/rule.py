"""The command that prints a model's rule."""

import io
import sys
from argparse import Namespace

from playground.cli.choices import learner_for
from playground.limits import UserError
from playground.sandbox.rule_text import rule_text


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
