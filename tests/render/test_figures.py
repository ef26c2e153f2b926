import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from playground.figures.runs import played
from playground.figures.scene_figure import SceneFigures
from playground.render.boxes import Box
from playground.render.drawing import Layer, MarkDrawer
from playground.render.figure import Style
from playground.render.marks import Area, Arrows, Dots, Line, Shade
from playground.render.qt.files import figure_pdf, figure_png, figure_svg
from playground.render.qt.surface import MEASURER
from playground.render.theme import LIGHT
from playground.render.view import View
from tests.render.recording import RecordingSurface
from tests.workbenches.test_every_workbench import KEYS, short_scene


def figure_of(scene, measurer):
    figures = SceneFigures(scene, frozenset(), Style((960, 540)), LIGHT, measurer)
    frame = played(scene, 0, figures.painters[0])
    return figures.figure([frame.picture], [frame.number])


@pytest.mark.parametrize("key", KEYS)
def test_any_back_end_can_draw_every_workbench(key):
    scene, surface = short_scene(key), RecordingSurface()
    figure_of(scene, surface).draw(surface)
    assert surface.drawn("text")[0][1] == scene.models[0].learner.title
    assert len(surface.calls) > 10


def test_a_figure_is_laid_out_without_qt():
    code = "import sys, playground.lessons.page_figure; print('PySide6' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").strip() == "False"


def test_files_are_drawn_without_widgets(qapp):
    widgets = len(QApplication.allWidgets())
    figure = figure_of(short_scene("points"), MEASURER)
    assert figure_png(figure).startswith(b"\x89PNG") and b"<svg" in figure_svg(figure)
    assert b"/MediaBox [0 0 720.000000 405.000000]" in figure_pdf(figure)
    assert len(QApplication.allWidgets()) == widgets


def test_marks_are_stacked_by_kind_and_then_by_layer():
    xy, surface = np.array([[0.0, 0.0], [1.0, 1.0]]), RecordingSurface()
    data = Layer([Dots(xy)], is_data=True)
    model = Layer([Line(xy, front=True), Line(xy), Area(xy), Shade(np.zeros((1, 1, 4), np.uint8), View())])
    MarkDrawer(surface, View(0, 2, 0, 2), Box(10, 20, 100, 100), LIGHT).draw_layers([data, model])
    assert [call[0] for call in surface.calls] == ["image", "polygons", "lines", "symbols", "lines"]
    assert surface.drawn("symbols")[0][0].tolist() == [[10, 120], [60, 70]]


def test_an_arrow_that_is_too_far_away_is_left_out():
    surface = RecordingSurface()
    arrows = Arrows(np.zeros((3, 2)), np.array([[1, 1], [0, 1e308], [np.nan, 1]]))
    with np.errstate(all="raise"):
        MarkDrawer(surface, View(), Box(0, 0, 400, 400), LIGHT).draw_overlay(arrows)
    assert len(surface.drawn("segments")[0][0]) == 3  # one shaft and its two barbs
