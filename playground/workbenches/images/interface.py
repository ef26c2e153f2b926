"""The tools, controls and inspectors of images."""

from dataclasses import replace

from algorithms.core.settings import Setting
from algorithms.vision.pictures import MAX_SIDE
from playground.workbench.commands import clear_command
from playground.workbench.forms import ClassButtons, Field, Note, held_out_percent, seed_row
from playground.workbench.inspectors import this_step
from playground.workbench.interface import Interface
from playground.workbenches.images import commands, edits, enlarging, tools
from playground.workbenches.images.commands import learns
from playground.workbenches.images.inspectors import hidden, mistakes, pixels, shifts, transfer
from playground.workbenches.images.samples import SAMPLES, sample_pictures
from playground.workbenches.images.scene import DRAWN, ImagesScene

ROWS = Setting(
    12,
    "Rows",
    "The picture's height. With one row, the convolution is one-dimensional.",
    {"ge": 1, "le": MAX_SIDE},
    (1, MAX_SIDE),
    kind="integer",
)


def _seed(scene: ImagesScene) -> int | None:
    """The seed of a generated set, or None. A set that the user has changed cannot be generated again."""
    is_generated = learns(scene) and scene.sample in SAMPLES and SAMPLES[scene.sample].generated
    return (
        scene.seed if is_generated and scene.pictures == sample_pictures(scene.sample, scene.seed) else None
    )


def _has_own_pictures(scene: ImagesScene) -> bool:
    return (
        learns(scene) and len(scene.pictures) > 0 and (scene.sample == DRAWN or scene.sample not in SAMPLES)
    )


INTERFACE: Interface[ImagesScene] = Interface(
    tools=[tools.PEN, tools.ERASE, tools.SHIFT],
    tabs=[
        this_step(),
        mistakes.MISTAKES,
        mistakes.CONFUSION,
        pixels.PIXELS,
        shifts.SHIFTS,
        hidden.HIDDEN,
        transfer.TRANSFER,
    ],
    data_panel=[
        commands.per_class_field("per_class"),
        Field(
            "test_share",
            held_out_percent("The share of each class that training never sees."),
            lambda scene: round(100 * scene.pictures.test.mean()),
            lambda scene, percent: replace(scene, pictures=scene.pictures.holding_out(percent / 100)),
            "restart",
            shown=_has_own_pictures,
        ),
        Field(
            "picture_rows",
            ROWS,
            lambda scene: scene.picture.shape[0],
            lambda scene, rows: edits.resize_pad(scene, rows, scene.picture.shape[1]),
            shown=lambda scene: scene.has_filter,
        ),
        Field(
            "picture_columns",
            replace(ROWS, label="Columns", help="The picture's width."),
            lambda scene: scene.picture.shape[1],
            lambda scene, columns: edits.resize_pad(scene, scene.picture.shape[0], columns),
            shown=lambda scene: scene.has_filter,
        ),
        seed_row(_seed, edits.reseeded, "restart"),
        commands.OPEN_FOLDER,
        Note(lambda session: "" if session.scene.sample else session.tool_state.file_notes, key="file_notes"),
    ],
    toolbar=ClassButtons(
        edits.add_class,
        edits.rename_class,
        edits.remove_class,
        learns,
        digits_by_name=True,
        leading=commands.ADD_PICTURE,
        markers=lambda scene: scene.markers,
    ),
    view_buttons=commands.PAD_COMMANDS,
    commands=[
        clear_command("Remove all pictures", edits.clear),
        commands.ADD_PICTURE,
        *commands.PAD_COMMANDS,
        commands.REMOVE_PICTURE,
        commands.BESIDE_DENSE,
        commands.KEEP_FILTERS,
        commands.FORGET_FILTERS,
        commands.BESIDE_FRESH_START,
        *enlarging.COMMANDS,
    ],
    mouse_help=[
        ("Draw, or paint pixels", "Drag on the picture"),
        ("Clear the pad, or erase pixels", "Right-click"),
        ("Paint grey", "Shift-click"),
        ("Enlarge a unit's sum", "Click the unit"),
        ("Move the enlarged patch", "Alt and the arrow keys"),
        ("Add the picture to a class", "Click its +"),
        ("Remove a picture from the strip", "Right-click it"),
        ("Change a filter's weight", "Drag it up or down"),
        ("Move the filter to an output", "Click the output"),
        ("Pick a class", "1 to 9"),
        ("Scroll", "Wheel"),
    ],
    tool_state=tools.ImagesToolState,
    gesture_for=tools.gesture_for,
    key_action=tools.key_action,
    scroll=tools.scroll,
    widgets=f"{__package__}.ui.widgets.ImagesWidgets",
)
