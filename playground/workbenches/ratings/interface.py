"""The controls of ratings: the chosen user, item and rating, and what is held out."""

from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.recommenders.data import Side
from playground.files.tables import quoted
from playground.limits import UserError
from playground.typed_numbers import field_text, parse_number
from playground.workbench.commands import DELETE_KEYS, Command, clear_command
from playground.workbench.forms import (
    Button,
    Checkbox,
    Control,
    Custom,
    Field,
    IconButton,
    Input,
    Note,
    Row,
    TextBox,
    held_out_percent,
    seed_row,
)
from playground.workbench.inspectors import CustomTab, this_step
from playground.workbench.interface import Interface
from playground.workbenches.ratings import edits, tools
from playground.workbenches.ratings.inspectors import blocks, factors, recommendations, step
from playground.workbenches.ratings.pictures.cells import PLANTED
from playground.workbenches.ratings.scene import RatingsScene
from playground.workbenches.ratings.tools import RatingsSession

SIDES: tuple[Side, ...] = ("user", "item")


def _add(session: RatingsSession, side: Side, stem: str) -> None:
    def edit(scene: RatingsScene) -> RatingsScene:
        added = edits.add(scene, side, edits.unused_name(scene.matrix.names(side), stem))
        # Scroll to the very end, so that it stays in view when the inspector opens and the canvas shrinks.
        last = len(scene.matrix.names(side))
        return replace(added, corner=(last, scene.corner[1]) if side == "user" else (scene.corner[0], last))

    if session.apply(f"Add {side}", edit):
        session.open_inspector("for-you" if side == "user" else "item-features")
        session.say("Rate a few items in the new row." if side == "user" else "Give it features, or ratings.")


ADD_USER = Command(
    "add_user",
    "Add a User",
    partial(_add, side="user", stem="You"),
    shortcuts=["U"],
    icon="account-plus-outline",
    tip="Add a user, such as yourself",
)
ADD_ITEM = Command(
    "add_item",
    "Add an Item",
    partial(_add, side="item", stem="New item"),
    shortcuts=["Shift+U"],
    icon="plus-box-outline",
)


def _name_controls(side: Side, add: Command[RatingsScene]) -> list[Control]:
    """The chosen user or item, with buttons to add and remove one."""

    def remove(session: RatingsSession) -> None:
        if (at := session.scene.chosen_of(side)) is not None:
            session.apply(f"Remove {side}", lambda scene: edits.remove(scene, side, at))

    def name(scene: RatingsScene) -> str:
        return "" if (at := scene.chosen_of(side)) is None else scene.matrix.names(side)[at]

    removing = Button(
        f"remove_{side}", f"Remove the {side}", remove, f"Remove this {side} and its ratings", "close"
    )
    return [
        Row([Note(side.upper(), "heading"), IconButton(add), removing]),
        Field(
            f"{side}_name",
            TextBox(f"the {side}'s name"),
            name,
            lambda scene, text: edits.rename(scene, side, scene.chosen_of(side) or 0, text),
            labelled=False,
            enabled=lambda scene: scene.chosen_of(side) is not None,
        ),
    ]


def _chosen_rating(session: RatingsSession) -> tuple[str, bool]:
    """The chosen rating as text, which is empty if there is none, and whether it is held out."""
    rating, is_held = session.scene.matrix.at(*session.scene.cell or (0, 0))
    return "" if np.isnan(rating) else field_text(float(rating)), bool(is_held)


def _type_rating(session: RatingsSession, text: str) -> bool:
    return tools.rate(session, parse_number(text)) if text.strip() else _clear_rating(session)


def _clear_rating(session: RatingsSession) -> bool:
    return tools.on_cell(session, "Clear rating", edits.clear)


def _find(session: RatingsSession, text: str) -> None:
    """Choose the user or item with this name, or else the first whose name contains the text."""
    wanted = text.strip().casefold()
    for matches in (str.__eq__, str.__contains__):
        for side in SIDES:
            for at, name in enumerate(session.scene.matrix.names(side)):
                if matches(name.casefold(), wanted):
                    tools.go_to(session, **{side: at})
                    return
    raise UserError(f"No user or item has {quoted(text)} in its name.")


def _test_percent(scene: RatingsScene) -> int:
    return round(100 * len(scene.matrix.test) / max(len(scene.matrix.train) + len(scene.matrix.test), 1))


INTERFACE: Interface[RatingsScene] = Interface(
    tools=tools.TOOLS,
    tabs=[
        this_step(step.explain),
        factors.FACTORS,
        recommendations.RECOMMEND,
        blocks.BLOCKS,
        CustomTab(
            "item-features",
            "Features",
            f"{__package__}.ui.features_page.FeaturesPage",
            group="Data",
            tip="What is known about each item",
        ),
    ],
    data_panel=[
        *_name_controls("user", ADD_USER),
        *_name_controls("item", ADD_ITEM),
        Note("RATING", "heading"),
        Row(
            [
                Input(
                    "rating",
                    TextBox("The chosen rating", placeholder="none"),
                    lambda session: _chosen_rating(session)[0],
                    _type_rating,
                    enabled=lambda session: session.scene.cell is not None,
                ),
                Input(
                    "held_out",
                    Checkbox("Held out", "Test on it, and do not train on it"),
                    lambda session: _chosen_rating(session)[1],
                    lambda session, _: tools.toggle_held_out(session),
                    enabled=lambda session: _chosen_rating(session)[0],
                ),
            ]
        ),
        Input(
            "find_name",
            TextBox("Find a user or an item", placeholder="Find a name"),
            lambda _: "",
            _find,
            labelled=False,
        ),
        Field(
            "test_share",
            held_out_percent("The share of all ratings to hold out for testing. They are chosen at random."),
            _test_percent,
            lambda scene, percent: edits.hold_out_share(scene, percent / 100),
        ),
        seed_row(
            lambda scene: None if scene.recipe is None else scene.recipe.seed, edits.resample, "replace"
        ),
        Command(
            "load_features",
            "Open Features…",
            lambda session: session.open_dialog(f"{__package__}.ui.widgets.ask_for_features"),
            "File",
            icon="table-arrow-left",
            tip="Open the items' features, from a table with a row for each item",
        ),
        Command(
            "load_test",
            "Open Test Ratings…",
            lambda session: session.open_dialog(f"{__package__}.ui.widgets.ask_for_test_ratings"),
            "File",
            icon="table-arrow-left",
            tip="Open ratings to test on, in place of those that are held out",
        ),
        Input(
            "reveal_tastes",
            Checkbox("Show the true tastes", "Show the tastes that the sample was generated from"),
            lambda session: PLANTED in session.switches,
            lambda session, on: session.set_switches({PLANTED: on}),
            enabled=lambda session: session.scene.truth is not None,
        ),
    ],
    toolbar=[Custom(f"{__package__}.ui.widgets.LevelBar")],
    view_buttons=[blocks.SORT],
    commands=[
        clear_command("Start with an empty matrix", edits.start_empty),
        Command("clear_rating", "Clear the Rating", _clear_rating, shortcuts=DELETE_KEYS),
        Command(
            "hold_out_rating",
            "Hold Out or Restore the Rating",
            tools.toggle_held_out,
            shortcuts=["Shift+T"],
        ),
    ],
    mouse_help=[
        ("Rate", "Click a cell, drag it up or down, or type a number"),
        ("Choose without rating", "Shift-click a cell, or click a name"),
        ("Move to another cell", "Ctrl with the arrows; Up, Down and Enter"),
        ("Clear a rating", "Right-click, or Delete"),
        ("Scroll", "Wheel, or drag a bar"),
    ],
    tool_state=tools.RatingsToolState,
    gesture_for=tools.gesture_for,
    key_action=tools.key_action,
    scroll=tools.scroll,
)
