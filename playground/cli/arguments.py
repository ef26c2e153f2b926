"""The commands and their options."""

import math
from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from playground.limits import MAX_POINTS, UserError
from playground.workbench.registry import importers

_OTHER_COMMANDS = """commands that need no display:
  ml-playground fit FILE --model KEY    train a model and print the result (see fit --help)
  ml-playground mark LESSON FOLDER      mark a folder of hand-ins (see mark --help)
  ml-playground publish FILE OUT.html   write a scene or a lesson as one web page
  ml-playground rule KEY                print a model's rule, to edit and give to fit --rule
  ml-playground list                    show the models with their settings, the samples and the lessons
"""


class _Parser(ArgumentParser):
    def __init__(self, prog: str, description: str, epilog: str | None = None) -> None:
        # An abbreviation that works today would break when a later option begins alike.
        super().__init__(
            prog, None, description, epilog, formatter_class=RawDescriptionHelpFormatter, allow_abbrev=False
        )

    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message[0].upper()}{message[1:].rstrip('.')}. See {self.prog} --help.")


def parse(argv: Sequence[str]) -> tuple[str, Namespace]:
    """The command, which is "fit", "list", "mark", "publish", "rule" or "window", and its arguments."""
    commands = {"fit": _fit, "list": _list, "mark": _mark, "publish": _publish, "rule": _rule}
    if argv and argv[0] in commands:
        return argv[0], commands[argv[0]]().parse_args(_joined_codes(argv[1:]))
    return "window", _window().parse_args(argv)


def _joined_codes(argv: Sequence[str]) -> list[str]:
    """argparse would take the -999,-99 of `--missing -999,-99` for an option."""
    joined: list[str] = []
    for word in argv:
        if joined[-1:] == ["--missing"] and not word[2:3].isalpha():
            word = f"{joined.pop()}={word}"
        joined.append(word)
    return joined


class _ShowVersion(Action):
    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version  # it is slow to import, and it searches every package

        print(parser.prog, version("ml-playground"))
        parser.exit()


def _window() -> _Parser:
    parser = _Parser("ml-playground", "Click points, pick an algorithm and watch it learn.", _OTHER_COMMANDS)
    _add_experiment(parser, "a table, a scene, a lesson or a hand-in; by default the last scene is restored")
    parser.add_argument("--speed", type=_speed, metavar="N|max", help="steps a second")
    parser.add_argument("--lesson", metavar="NAME", help="open a built-in lesson")
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version and exit")
    return parser


def _fit() -> _Parser:

    parser = _Parser("ml-playground fit", "Train a model without a window, and print the result.")
    _add_experiment(parser, "a table, a scene or another file of data")
    parser.add_argument("--test", type=Path, metavar="FILE", help="a file of test data")
    parser.add_argument(
        "--positive", metavar="CLASS", help="the class that misses are about; by default the last"
    )
    parser.add_argument("--rule", type=Path, metavar="FILE", help="your own code for the model's rule")
    parser.add_argument("--folds", type=int, metavar="K", help="also cross-validate, with K folds")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--png", type=Path, metavar="OUT", help="save a picture of the result")
    group = parser.add_argument_group("files", "A column is a name, or a number from 1.")
    options = {option.name: option for importer in importers() for option in importer.options}
    for name, metavar, about, legal in options.values():
        if metavar is None:
            group.add_argument(f"--{name}", dest=name, action="store_const", const="yes", help=about)
        else:
            group.add_argument(f"--{name}", dest=name, metavar=metavar, help=about, choices=legal)
    return parser


def _list() -> _Parser:
    parser = _Parser(
        "ml-playground list", "Show the models with their settings, the samples and the lessons."
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    return parser


def _rule() -> _Parser:
    parser = _Parser("ml-playground rule", "Print a model's rule as a Python file, for fit --rule.")
    parser.add_argument("model", metavar="KEY", help="the learner; `ml-playground list` shows them")
    parser.add_argument("--starter", action="store_true", help="print only the signatures and docstrings")
    _add_settings(parser)
    return parser


def _mark() -> _Parser:
    parser = _Parser("ml-playground mark", "Mark hand-ins by training each one's scenes again.")
    parser.add_argument(
        "lesson", metavar="LESSON", help="your own copy of the lesson, or a built-in one's key"
    )
    parser.add_argument(
        "source", type=Path, metavar="FOLDER-OR-ZIP", help="holds the .handin files, in any subfolders"
    )
    parser.add_argument("--csv", type=Path, metavar="OUT", help="also save the marks as a table")
    parser.add_argument(
        "--gradebook",
        type=Path,
        metavar="SHEET",
        help="the CSV of Canvas or Moodle. OUT is then that sheet, filled in",
    )
    parser.add_argument(
        "--column", metavar="NAME", help="the sheet's column, if it is not named like the lesson"
    )
    parser.add_argument(
        "--match",
        action="append",
        default=[],
        metavar="FILE=ID",
        help="give a hand-in to the student with this id",
    )
    parser.add_argument("--feedback", type=Path, metavar="DIR", help="write a web page for each student here")
    parser.add_argument("--answers", action="store_true", help="put the right answers into the feedback")
    parser.add_argument(
        "--gradescope",
        type=Path,
        metavar="RESULTS",
        help="mark one student, and write Gradescope's results file",
    )
    return parser


def _publish() -> _Parser:
    parser = _Parser("ml-playground publish", "Write one web page that plays a scene or a lesson.")
    parser.add_argument("source", metavar="SCENE-OR-LESSON", help="a file, or a built-in lesson's key")
    parser.add_argument("out", type=Path, metavar="OUT.html")
    parser.add_argument(
        "--vary",
        action="append",
        default=[],
        metavar="NAME=A,B,C",
        help="give the reader a slider for this setting",
    )
    return parser


def _add_experiment(parser: _Parser, file_help: str) -> None:
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help=file_help)
    parser.add_argument("--sample", metavar="NAME", help="a built-in data set, in place of FILE")
    parser.add_argument("--points", type=_points, metavar="N", help="the sample's size")
    parser.add_argument("--model", metavar="KEY", help="the learner; `ml-playground list` shows them")
    _add_settings(parser)


def _add_settings(parser: _Parser) -> None:
    parser.add_argument(
        "--set",
        type=_assignment,
        action="append",
        default=[],
        dest="settings",
        metavar="NAME=VALUE",
        help="one of the model's settings; a list is separated by commas",
    )


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not name.strip():
        raise ArgumentTypeError(f"write NAME=VALUE, not {text!r}")
    return name.strip(), value.strip()


def _points(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10 and int(text) <= MAX_POINTS):
        raise ArgumentTypeError(f"give a whole number from 0 to {MAX_POINTS:,}, not {text!r}")
    return int(text)


def _speed(text: str) -> float:
    try:
        speed = math.inf if text.lower() == "max" else float(text)
    except ValueError:
        speed = math.nan
    if not speed > 0:
        raise ArgumentTypeError(f"give a positive number or max, not {text!r}")
    return speed
