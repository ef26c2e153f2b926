"""The command that writes a scene or a lesson as one web page."""

import sys
from argparse import Namespace
from pathlib import Path

from playground.cli.choices import is_scene_file
from playground.files.atomic import write_atomically
from playground.files.scene_file import read_scene
from playground.lessons import LESSON_SUFFIX
from playground.lessons.library import find_lesson
from playground.limits import UserError
from playground.ui.application import application
from playground.ui.files.web_page import WebPage, scene_as_lesson, split_values


def run(arguments: Namespace) -> int:
    path, out = Path(arguments.source), arguments.out
    if out.is_dir() or not out.parent.is_dir() or out.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"Cannot save {str(out)!r}: give an .html file in a folder that exists.")
    is_scene = path.suffix.lower() != LESSON_SUFFIX and is_scene_file(path)
    lesson = scene_as_lesson(read_scene(path), path.stem) if is_scene else find_lesson(arguments.source)
    varied = {}
    for text in arguments.vary:
        name, _, values = text.partition("=")
        if not split_values(values) or name.strip() in varied:
            raise UserError(f"Write --vary once for each setting, as NAME=A,B,C, not {text!r}.")
        varied[name.strip()] = split_values(values)
    page = WebPage(lesson, varied)
    application(needs_display=False)  # Qt measures the text and typesets the formulas
    write_atomically(out, data := page.html(_show_progress))
    print(f"Wrote {out.name}, {len(data) / 1e6:.1f} MB.")
    return 0


def _show_progress(share: float) -> None:
    if sys.stderr.isatty():
        print(f"{share:.0%}", end="\r", file=sys.stderr)
