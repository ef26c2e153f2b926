"""Draw the picture of each built-in lesson for the gallery.

Run `python -m docs.lesson_pictures` in the project's folder. Give lessons' keys to draw only those.
"""

import io
import os
import sys
from dataclasses import replace

from PIL import Image

from playground.figures.runs import played
from playground.figures.scene_figure import SceneFigures
from playground.lessons.lesson import Lesson, Page
from playground.lessons.lesson_file import read_lesson
from playground.lessons.library import built_in_lessons
from playground.render.figure import Style
from playground.render.qt.files import figure_png
from playground.render.qt.surface import MEASURER
from playground.render.theme import LIGHT
from playground.ui.application import application
from playground.workbench.registry import workbench_of
from playground.workbench.switches import switched_on

SIZE = (300, 186)
STYLE = Style((640, 400), curves=False, inspector=False, captions=False, legend=False)
SECONDS = 1.5  # of training; the run is drawn as it then stands


def unsuitability(page: Page) -> tuple[bool, ...]:
    """Prefer a page that shows its model, and whose picture gives away no test data and no prediction."""
    is_hidden = bool(workbench_of(page.scene).homework.waiting_message(page.scene))
    return page.content.is_sealed, is_hidden, page.content.asks, page.content.paused


def picture_of(lesson: Lesson) -> Image.Image:
    page = min(lesson.pages, key=unsuitability)
    scene = replace(page.scene, models=page.scene.models[:2][-1:])  # the first of several is a baseline
    switches = switched_on(workbench_of(scene).switches, page.content.show)
    figures = SceneFigures(scene, switches, STYLE, LIGHT, MEASURER)
    step = played(scene, 0, figures.painters[0], seconds=SECONDS).step
    picture = Image.open(io.BytesIO(figure_png(figures.figure(figures.paint([step]), [None]))))
    return picture.convert("RGB").resize(SIZE, Image.Resampling.LANCZOS)


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application()
    for lesson in built_in_lessons():
        if lesson.key in sys.argv[1:] or len(sys.argv) == 1:
            picture = picture_of(read_lesson(lesson.path))
            picture.quantize(96, Image.Quantize.MAXCOVERAGE, kmeans=2).save(lesson.picture, optimize=True)


if __name__ == "__main__":
    main()
