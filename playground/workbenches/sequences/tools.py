"""What the mouse and the keys do on the page of lines."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from playground.workbench.session import Session
from playground.workbench.tools import Gesture, Tool
from playground.workbenches.sequences.pictures.text_page import TextLayout
from playground.workbenches.sequences.scene import MAX_TYPED, SequenceScene


class Pick(Gesture[SequenceScene]):
    """Clicking a bar adds its symbol to the prefix. Clicking a line shows it in the inspectors."""

    def begin(self) -> None:
        layout = None if self.press.picture is None else self.press.picture.detail
        if not isinstance(layout, TextLayout):
            return
        page = layout.page
        x, y = page.paper.at(self.press.place)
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
    "Point at a symbol to see its probability, or edit the lines.",
    Pick,
)
