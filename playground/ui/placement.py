"""Where each part of a page goes. Sizes are in pixels before scaling."""

from typing import NamedTuple

from playground.render.boxes import Box

GAP = 8
DATA_WIDTH, SIDE_WIDTH, STRIP, DRAWER_BAR = 222, 316, 26, 38
LEAST_STAGE = 535  # leaves the plot 460 between the card's edges and its axis
LEAST_INSPECTOR, TWO_PANELS = 400, 560
TEXT_ALONE = 720  # the width of a lesson's page that has no canvas
LESSON_FOOTER = 44
FULL_LESSON, WIDE_STAGE = 450, 660  # a lesson gets this width if the canvas keeps that one
THREE_COLUMNS = 1120  # a narrower window is a tall one too, so it gets two


def _split_across(box: Box, width: float) -> tuple[Box, Box]:
    """Split a box into a left part of this width and the rest. A negative width is the right part's."""
    width = width if width >= 0 else box.width + width - GAP
    rest = box._replace(left=box.left + width + GAP, width=box.width - width - GAP)
    return box._replace(width=width), rest


def _split_down(box: Box, height: float) -> tuple[Box, Box]:
    """Split a box into a top part of this height and the rest. A negative height is the bottom part's."""
    height = height if height >= 0 else box.height + height - GAP
    rest = box._replace(top=box.top + height + GAP, height=box.height - height - GAP)
    return box._replace(height=height), rest


class Wanted(NamedTuple):
    """What there is to show."""

    lesson: bool = False
    data: bool = True
    model: bool = True
    results: bool = True
    drawer: bool = True
    inspecting: bool = False  # the drawer is open
    filling: bool = False  # and fills the window
    data_folded: bool | None = None  # by default, only when the canvas needs the room
    side_folded: bool = False
    models: int = 1
    stage_share: float | None = None  # of the width beside an inspector, if the user has dragged the divider
    previews: bool = False  # the model's panel may hold a picture of the model
    all_settings: bool = False  # the user has unfolded them
    settings_height: float = 0  # what the model's panel needs to show its main settings without scrolling
    canvas: bool = True  # a lesson's page may do without it
    lesson_needs_room: bool = False  # so the model and results keep their side, if the window is wide enough


def place(width: float, height: float, wanted: Wanted) -> dict[str, Box]:
    """Return a box for each visible part.

    In a lesson, the model and results panels may get no box. They are then shown under the lesson's text.
    The lesson's Back and Next buttons are always at the lower left. They get a box of their own if its text
    is elsewhere.
    """
    rest, places = Box(0, 0, width, height), {}
    if wanted.lesson and not wanted.canvas:
        rest, footer = _split_down(rest, -LESSON_FOOTER)
        return {"lesson": rest.grown(min(TEXT_ALONE - width, 0) / 2, 0), "lesson_footer": footer}
    if wanted.inspecting and wanted.filling:
        return {"drawer": rest}
    tall = width < THREE_COLUMNS
    keeps_side = wanted.lesson_needs_room and not (tall or wanted.side_folded)
    if wanted.lesson and wanted.inspecting and tall:
        left, rest = _split_across(rest, max(width - LEAST_STAGE - GAP, 0.44 * width))
        left, places["lesson_footer"] = _split_down(left, -LESSON_FOOTER)
        places["lesson"], places["drawer"] = _split_down(left, 0.48 * left.height)
    elif wanted.lesson:
        share = 0.23 if wanted.inspecting else 0.3 if keeps_side else 0.33
        least = 285.0
        if not (wanted.inspecting or keeps_side or wanted.data):  # the text holds the controls too
            least = _between(least, width - WIDE_STAGE, FULL_LESSON)
        places["lesson"], rest = _split_across(rest, _between(least, share * width, 470))
    has_side = (keeps_side or not wanted.lesson) and (wanted.model or wanted.results)
    if wanted.data:
        folded = _folds_data(rest.width, wanted, has_side)
        places["data_strip" if folded else "data"], rest = _split_across(
            rest, STRIP if folded else DATA_WIDTH
        )
    if wanted.inspecting:
        return places | _with_inspector(rest, wanted, tall, "drawer" not in places)
    if has_side and not wanted.side_folded:
        return places | _with_side(rest, wanted, _between(SIDE_WIDTH, 0.2 * width, 400))
    if has_side:
        rest, places["side_strip"] = _split_across(rest, -STRIP)
    if wanted.drawer:
        rest, places["drawer"] = _split_down(rest, -DRAWER_BAR)
    return places | {"stage": rest}


def _folds_data(room: float, wanted: Wanted, has_side: bool) -> bool:
    if wanted.data_folded is not None:
        return wanted.data_folded
    side_width = SIDE_WIDTH if has_side and not wanted.side_folded else 0
    beside = TWO_PANELS + 60 if wanted.inspecting else side_width
    return (wanted.inspecting or has_side) and room - DATA_WIDTH - beside < LEAST_STAGE


def _with_side(stage: Box, wanted: Wanted, width: float) -> dict[str, Box]:
    places = {}
    stage, side = _split_across(stage, -width)
    if wanted.drawer:
        side, places["drawer"] = _split_down(side, -DRAWER_BAR)
    if wanted.model and wanted.results:
        share = 0.45 if wanted.models > 1 else 0.64 if wanted.previews else 0.55
        places["model"], places["results"] = _split_down(side, share * side.height)
    else:
        places["model" if wanted.model else "results"] = side
    return places | {"stage": stage}


def _with_inspector(stage: Box, wanted: Wanted, tall: bool, beside: bool) -> dict[str, Box]:
    places = {}
    model, results = wanted.model and not wanted.lesson, wanted.results
    low = 132 if wanted.models == 1 else max(132, 42 + 18 * wanted.models)  # the results, as a strip
    if beside:
        whole = stage.width - GAP
        usual = max(LEAST_STAGE, whole * (0.5 if wanted.models == 1 else 0.54))
        chosen = usual if wanted.stage_share is None else wanted.stage_share * whole
        least = min(LEAST_INSPECTOR, 0.44 * whole)
        stage, side = _split_across(stage, _between(min(380, whole - least), chosen, whole - least))
        places["divider"] = Box(side.left - GAP, side.top, GAP, side.height)
        if wanted.side_folded and not wanted.lesson and (model or results):
            places["side_strip"], side = _split_down(side, STRIP)
            results = False
        elif model:
            is_stacked = results and wanted.models > 1 and side.width < TWO_PANELS
            height = 152 if is_stacked else _between(190, 0.32 * side.height, 290)
            if not is_stacked:
                height = max(height, min(wanted.settings_height, 0.38 * side.height))
            if wanted.all_settings and side.width >= TWO_PANELS:
                height = max(height, 0.55 * side.height)
            top, side = _split_down(side, height)
            if results and top.width >= TWO_PANELS:
                top, places["results"] = _split_across(top, (top.width - GAP) / 2)
            places["model"] = top
        if results and "results" not in places and (wanted.models > 1 or not tall):
            places["results"], side = _split_down(side, low)
        places["drawer"] = side
    if results and "results" not in places:
        stage, places["results"] = _split_down(stage, -(low if wanted.models > 1 else 64))
    return places | {"stage": stage}


def _between(least: float, value: float, most: float) -> float:
    return max(least, min(value, most))
