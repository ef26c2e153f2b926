"""What a workbench's canvas shows: its axes, the data, and a painter for each model."""

from collections.abc import Sequence
from typing import Any, Generic

from playground.render.marks import Axes, LegendEntry, Mark
from playground.render.view import View
from playground.render.viewport import Viewport
from playground.scene.scene import S
from playground.workbench.painter import Painter


class SceneDrawing(Generic[S]):
    """Draws a workbench's scene.

    A subclass implements `painter_class`. The other methods run on the GUI thread, and must be fast.
    """

    def painter_class(self, scene: S, learner: Any) -> type[Painter[S]]:
        raise NotImplementedError

    def axes(self, scene: S, compact: bool) -> Axes:
        """Return the canvas's axes.

        `compact` is set for canvases side by side. By default there are no axes and no zoom.
        """
        return Axes(bare=True, zooms=False)

    def home_view(self, scene: S) -> View:
        """The view that shows all of the data."""
        return View()

    def backdrop(self, scene: S, viewport: Viewport, switches: frozenset[str]) -> Sequence[Mark]:
        """What lies under a model's picture."""
        return ()

    def data_marks(self, scene: S, viewport: Viewport, switches: frozenset[str]) -> Sequence[Mark]:
        """The data itself. It shows an edit before any model has been trained again."""
        return ()

    def drawn_from(self, scene: S) -> tuple[object, ...]:
        """Return the objects that the backdrop and the data depend on.

        They are redrawn only when one is replaced.
        """
        return (scene,)

    def marks_without_model(self, scene: S, viewport: Viewport) -> Sequence[Mark]:
        """Return what to show while there is no model, for a workbench whose painter also draws the data."""
        return ()

    def legend(self, scene: S) -> Sequence[LegendEntry]:
        """The first entries of the legend. Every mark on the canvas that has a name follows them."""
        return ()
