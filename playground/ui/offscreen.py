"""Drawing pictures without a window."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from algorithms.core.step import AnyStep
from playground.figures.scene_figure import SceneFigures
from playground.files.atomic import write_atomically
from playground.render.figure import Figure, Style
from playground.render.qt.files import figure_png, figures_gif
from playground.render.qt.surface import MEASURER
from playground.render.theme import LIGHT
from playground.scene.scene import Scene
from playground.ui.application import application
from playground.workbench.registry import workbench_of
from playground.workbench.switches import switched_on

IN_A_NOTEBOOK = Style((640, 520))
Frames = Sequence[tuple[int | None, AnyStep]]  # each step with its number, if that is known


def render_png(scene: Scene, step: AnyStep, path: Path, number: int = 0) -> None:
    """Draw the scene's first model at its step `number`."""
    write_atomically(path, figure_png(next(_figures(scene, [(number, step)], Style()))))


def write_frames(scene: Scene, frames: Frames, path: Path) -> None:
    """One frame as a PNG, or several as a GIF."""
    figures = _figures(scene, frames, IN_A_NOTEBOOK)
    write_atomically(path, figure_png(next(figures)) if len(frames) == 1 else figures_gif(figures))


def _figures(scene: Scene, frames: Frames, style: Style) -> Iterator[Figure]:
    application(needs_display=False)  # Qt needs it in order to find fonts
    scene = replace(scene, models=scene.models[:1])
    figures = SceneFigures(scene, switched_on(workbench_of(scene).switches, {}), style, LIGHT, MEASURER)
    for number, step in frames:
        yield figures.figure(figures.paint([step]), [number])
