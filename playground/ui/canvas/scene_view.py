"""A plot of a scene with one model's picture."""

from playground.figures.scene_figure import backdrop_marks, scene_framing
from playground.render.qt.style import qcolour
from playground.render.theme import Theme
from playground.scene.scene import Scene
from playground.ui.plots.plot_view import PlotView
from playground.workbench.registry import workbench_of


class SceneView(PlotView):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.shown_scene: Scene | None = None
        self._switches: frozenset[str] = frozenset()
        self._drawn: tuple[object, ...] = ()
        self.show_marks("backdrop", ())
        self.show_marks("data", (), is_data=True)
        self.show_marks("model", ())
        self.viewport_changed.connect(self._draw_scene)

    def show_scene(self, scene: Scene, switches: frozenset[str], compact: bool = False) -> None:
        self.shown_scene, self._switches = scene, switches
        framing = scene_framing(scene, compact)
        self.box.setBorder(None if framing.axes.bare else qcolour(self.theme, "faint"))
        self.set_framing(framing)
        self._draw_scene()

    def _draw_scene(self) -> None:
        if (scene := self.shown_scene) is None:
            return
        workbench, shown, switches = workbench_of(scene), self.shown, self._switches
        sources = (*workbench.drawing.drawn_from(scene), scene.pins)
        if self._drawn != (drawn := (*map(id, sources), shown, switches, self.theme)):
            self._drawn, self._sources = drawn, sources  # kept alive, so that their ids are not reused
            self.show_marks("backdrop", backdrop_marks(scene, shown, switches))
            self.show_marks("data", workbench.drawing.data_marks(scene, shown, switches))
