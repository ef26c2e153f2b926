"""Figures of a scene: a canvas for each model, with its name, its settings and its scores."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.core.step import Step
from playground.figures.losses import MODEL_TINTS
from playground.figures.pins import pin_marks
from playground.render.figure import CanvasContent, Caption, Figure, FigureLayout, Sidebar, Style
from playground.render.marks import Mark
from playground.render.plot import Framing
from playground.render.surface import TextMeasurer
from playground.render.theme import Theme
from playground.render.viewport import Viewport
from playground.scene.scene import Scene
from playground.workbench.measures import caption
from playground.workbench.model_edits import model_titles, settings_text
from playground.workbench.painter import Picture
from playground.workbench.registry import painter_for, workbench_of

Pictures = Sequence[Picture | None]


def scene_framing(scene: Scene, compact: bool) -> Framing:
    return Framing(workbench_of(scene).drawing.axes(scene, compact), scene.view, scene.equal_scales)


def backdrop_marks(scene: Scene, viewport: Viewport, switches: frozenset[str]) -> list[Mark]:
    return [
        *workbench_of(scene).drawing.backdrop(scene, viewport, switches),
        *pin_marks(scene.pins, viewport),
    ]


class SceneFigures:
    """Makes figures of one scene.

    The layout, the painters and the data's marks are made once, so that an animation can reuse them.
    """

    def __init__(
        self,
        scene: Scene,
        switches: frozenset[str],
        style: Style,
        theme: Theme,
        measurer: TextMeasurer,
        sidebar: Sidebar | None = None,
        one_at_a_time: bool = False,  # each model's canvas is as large as the whole figure
    ) -> None:
        self._scene, self._sidebar = scene, sidebar or Sidebar()
        count, workbench = len(scene.models) if style.canvas else 0, workbench_of(scene)
        count = 1 if one_at_a_time else count
        framing = scene_framing(scene, compact=count > 1)
        self.layout = FigureLayout(style, theme, measurer, count, framing, scene.aspect, self._sidebar)
        self.viewport = viewport = self.layout.plots[0].viewport if count else Viewport()
        self.painters = [painter_for(scene, entry.learner, viewport, switches) for entry in scene.models]
        self._backdrop = backdrop_marks(scene, viewport, switches) if count else ()
        self._data = workbench.drawing.data_marks(scene, viewport, switches) if count else ()

    def paint(self, steps: Sequence[Step[Any] | None]) -> Pictures:
        """One picture for each model. This is the slow part."""
        with np.errstate(all="ignore"):
            return [
                painter.paint(step) if step is not None and self.layout.plots else None
                for painter, step in zip(self.painters, steps, strict=True)
            ]

    def figure(
        self,
        pictures: Pictures,
        numbers: Sequence[int | None],
        annotations: Sequence[Sequence[Mark]] = (),
        sidebar: Sidebar | None = None,
    ) -> Figure:
        """`numbers` are those of the steps. `annotations` are further marks for each model."""
        scene, canvases = self._scene, []
        for at, picture in enumerate(pictures if self.layout.plots else ()):
            own = (
                picture.marks
                if picture
                else workbench_of(scene).drawing.marks_without_model(scene, self.viewport)
            )
            marks = (*own, *(annotations[at] if annotations else ()))
            above = self._caption(at, self._scores(at, picture, numbers[at]) if picture else "")
            canvases.append(CanvasContent(above, self._backdrop, self._data, marks))
        names = "; ".join(f"{at} {title}" for at, title in enumerate(model_titles(scene), 1))
        heading = self._caption(0) if len(scene.models) == 1 else Caption(("Models", names))
        return Figure(
            self.layout,
            canvases,
            sidebar or self._sidebar,
            heading,
            workbench_of(scene).drawing.legend(scene),
        )

    def _caption(self, at: int, scores: str = "") -> Caption:
        title, settings = model_titles(self._scene)[at], settings_text(self._scene.models[at].learner)
        if len(self._scene.models) == 1:
            return Caption((title, settings, scores))
        tint = "ink" if self.layout.style.for_print else MODEL_TINTS[at]
        return Caption((f"{at + 1}  {title}", settings, scores), tint)

    def _scores(self, at: int, picture: Picture, number: int | None) -> str:
        scene, learner = self._scene, self._scene.models[at].learner
        scores = caption(
            workbench_of(scene).measures(scene, learner), picture.readings.values, len(scene.models) > 2
        )
        step = f"step {number:,}" if learner.iterative and number is not None else ""
        return " · ".join(filter(None, (scores, step)))
