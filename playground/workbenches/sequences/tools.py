"""What the mouse and the keys do on the page of lines."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from algorithms.core.arrays import Array
from algorithms.sequences.baum_welch import BaumWelch
from playground.workbench.model_edits import change_settings
from playground.workbench.session import InView, Session
from playground.workbench.tools import Gesture, Press, Tool
from playground.workbenches.sequences.hmm_edits import with_chance
from playground.workbenches.sequences.pictures.hmm_painter import HmmLayout
from playground.workbenches.sequences.pictures.network_diagram import NetworkDiagram
from playground.workbenches.sequences.pictures.text_page import TextLayout
from playground.workbenches.sequences.scene import MAX_TYPED, SequenceScene

FULL_DRAG = 200  # pixels that take a chance from 0 to 1


class Pick(Gesture[SequenceScene]):
    """Clicking a bar adds its symbol to the prefix. Clicking a line shows it in the inspectors."""

    def begin(self) -> None:
        layout = None if self.press.picture is None else self.press.picture.detail
        if not isinstance(layout, TextLayout):
            return
        page = layout.page
        x, y = page.paper.at(self.press.place)
        for _, place, head in layout.diagram.head_buttons if layout.diagram else ():
            if place.holds(x, y):
                self.session.adjust(lambda scene: replace(scene, head=head))  # noqa: B023
        for bar in layout.bars:
            if bar.box.holds(x, y):
                space = " " if page.unit == "words" and layout.prefix[-1:].strip() else ""
                prefix = (
                    layout.prefix + space + bar.symbol if bar.symbol else layout.prefix.rpartition("\t")[0]
                )
                self.session.adjust(lambda scene: replace(scene, prefix=prefix[-MAX_TYPED:]))  # noqa: B023
        for block in filter(None, (layout.samples, page.training, page.test)):
            if (found := block.at(x, y)) is not None:
                line = block.entries[found[0]].line[:MAX_TYPED]
                self.session.adjust(lambda scene: replace(scene, chosen=line))  # noqa: B023


class SetChance(Gesture[SequenceScene]):
    """Dragging one of a hidden Markov model's numbers changes it. Clicking a line shows its trellis."""

    def begin(self) -> None:
        assert self.press.picture is not None
        self._layout: HmmLayout = self.press.picture.detail
        x, self._y = self._layout.paper.at(self.press.place)
        self._found = self._layout.chance_at(x, self._y)
        if (clicked := self._layout.line_at(x, self._y)) is not None:
            self.session.adjust(lambda scene: replace(scene, chosen=clicked[1].line[:MAX_TYPED]))

    def drag(self, place: Array) -> None:
        if self._found is None:
            return
        model, (table, index) = self._layout.model, self._found[0]
        chance = getattr(model, table)[index] + (self._y - self._layout.paper.at(place)[1]) / FULL_DRAG
        settings = with_chance(model, table, index, float(chance))
        self.session.apply("Change a chance", partial(change_settings, index=self.session.active, **settings))


def gesture_for(tool: Tool, press: Press) -> type[Gesture[SequenceScene]] | None:
    is_hmm = press.picture is not None and isinstance(press.picture.detail, HmmLayout)
    if is_hmm and isinstance(press.session.learner, BaumWelch) and not press.is_right:
        return SetChance
    return tool.gesture_for(press)


def _has_hmm(in_view: InView[SequenceScene]) -> bool:
    return isinstance(in_view.learner, BaumWelch)


def _shown_diagram(session: Session[SequenceScene]) -> NetworkDiagram | None:
    run = session.run()
    layout = None if run is None or run.picture is None else run.picture.detail
    return layout.diagram if isinstance(layout, TextLayout) else None


def show_next_head(session: Session[SequenceScene]) -> None:
    if (diagram := _shown_diagram(session)) is not None and diagram.head_buttons:
        heads = diagram.reading.attention
        # The scene's choice comes first, since the picture may still show an earlier one.
        layer, head = session.scene.head or diagram.head
        after = divmod((layer * len(heads[0]) + head + 1) % (len(heads) * len(heads[0])), len(heads[0]))
        session.adjust(lambda scene: replace(scene, head=after))


def key_action(session: Session[SequenceScene], key: str) -> Callable[[], object] | None:
    in_pages = key.startswith("Pg")
    if in_pages and session.in_lesson:
        return None  # they turn a lesson's pages, and a presenter's clicker sends them
    rows = {"Up": -1, "Down": 1, "PgUp": -1, "PgDown": 1}.get(key)
    return None if rows is None else partial(scroll_by, session, rows, in_pages)


def scroll_by(session: Session[SequenceScene], rows: int, in_pages: bool = False) -> None:
    run, scene = session.run(), session.scene
    layout = None if run is None or run.picture is None else run.picture.detail
    if isinstance(layout, TextLayout):
        scroll = layout.page.scrolled(scene, rows * layout.page.rows_in_a_page if in_pages else rows)
    else:
        scroll = min(max(scene.scroll[0] + rows, 0), max(len(scene.training.lines) - 1, 0)), 0
    session.adjust(lambda scene: replace(scene, scroll=scroll))


PICK = Tool(
    "pick",
    "Choose",
    "cursor-default-outline",
    "P",
    "Click a line to follow it through the model. Point at any symbol.",
    Pick,
    other_hint=lambda in_view: "Point at a cell to see its sum." if _has_hmm(in_view) else "",
    edits=lambda in_view: ("learn", "transitions", "emissions") if _has_hmm(in_view) else (),
)
