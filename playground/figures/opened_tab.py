"""What an inspector or a study shows when it is opened, computed without a window."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from algorithms.core.interruption import checkpoint
from playground.engine.frame import Frame
from playground.render.figure import Panel, Sidebar
from playground.render.viewport import Viewport
from playground.workbench.inspectors import Inspection, Inspector, InspectorResult, StoredOptions, Study, Tab
from playground.workbench.session import InView

ROOM = (520.0, 400.0)  # pixels, for a diagram


def result_of(
    tab: Tab[Any] | None,
    in_view: InView[Any],
    frames: Sequence[Frame],
    viewport: Viewport,
    switches: frozenset[str],
    stored: StoredOptions | None,
    moving: bool = False,
) -> InspectorResult:
    """Compute a tab's result, which is empty if the tab does not apply.

    A study runs only if it is given options.
    """
    frame = frames[in_view.active]
    with suppress(ValueError), np.errstate(all="ignore"):  # ValueError says why there is nothing to show
        if isinstance(tab, Study) and stored is not None and tab.applies(in_view):
            options = tab.resolve(in_view, tab.options_from(stored))
            for report in deque(tab.run(in_view, options, viewport), maxlen=1):
                return report.result(in_view, options, ROOM)
        if isinstance(tab, Inspector) and frame.step is not None and tab.applies(in_view):
            inspection = Inspection(
                in_view.scene,
                in_view.learner,
                frame.step,
                frame.number,
                frame.before,
                viewport,
                moving,
                options=tab.options,
                room=ROOM,
                switches=switches,
                active=in_view.active,
                runs=tuple(frames),
            )
            while (result := tab.compute(inspection)).unfinished and not moving:
                checkpoint()
            return result
    return InspectorResult()


def sidebar_of(result: InspectorResult) -> Sidebar:
    panels = [Panel(chart, ROOM[0] / ROOM[1] if chart.bare else None) for chart in result.charts]
    return Sidebar.of(panels, result.facts)
