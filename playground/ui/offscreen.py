"""Drawing pictures without a window."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from algorithms.core.step import AnyStep
from playground.files.animation import gif_bytes, packed
from playground.files.atomic import write_atomically
from playground.scene.scene import Scene
from playground.ui.application import application
from playground.ui.files.figure import Figure, png_bytes
from playground.ui.files.figure_parts import Style
from playground.ui.theme import LIGHT

IN_A_NOTEBOOK = QSize(640, 520)
Frames = Sequence[tuple[int | None, AnyStep]]  # each step with its number, if that is known


def render_png(scene: Scene, step: AnyStep, path: Path, number: int = 0) -> None:
    """Draw the scene's first model at its step `number`."""
    write_atomically(path, png_bytes(next(_images(scene, [(number, step)], Style()))))


def write_frames(scene: Scene, frames: Frames, path: Path) -> None:
    """One frame as a PNG, or several as a GIF."""
    images = _images(scene, frames, Style(IN_A_NOTEBOOK))
    if len(frames) == 1:
        write_atomically(path, png_bytes(next(images)))
    else:
        write_atomically(
            path, gif_bytes([packed(image.constBits()) for image in images], IN_A_NOTEBOOK.toTuple())
        )


def _images(scene: Scene, frames: Frames, style: Style) -> Iterator[QImage]:
    application(needs_display=False)
    scene = replace(scene, models=scene.models[:1])
    switches = frozenset(switch.key for switch in scene.workbench.switches if switch.on_by_default)
    figure = Figure(None, scene, LIGHT, switches, style)
    painter = scene.workbench.painter(scene, scene.models[0].learner, figure.viewport, switches)
    for number, step in frames:
        with np.errstate(all="ignore"):
            figure.fill([painter.paint(step)], [number])
        yield figure.image()
