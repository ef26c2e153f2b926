"""The tools, controls and inspectors of sequences."""

from dataclasses import replace

from algorithms.core.settings import Setting
from algorithms.sequences.baum_welch import BaumWelch
from algorithms.sequences.machine import StateMachine
from playground.workbench.commands import Command, clear_command
from playground.workbench.forms import (
    Checkbox,
    Custom,
    Field,
    IconButton,
    Row,
    TextBox,
    held_out_percent,
    seed_row,
)
from playground.workbench.inspectors import this_step
from playground.workbench.interface import Interface
from playground.workbench.session import Session
from playground.workbenches.sequences import edits, tools
from playground.workbenches.sequences.inspectors import attention, counts, lengths, reach, unrolled
from playground.workbenches.sequences.inspectors.line import model_input_field
from playground.workbenches.sequences.samples import MAX_GAP, MAX_SIZE, SAMPLES
from playground.workbenches.sequences.scene import MAX_TEMPERATURE, SequenceScene

TEMPERATURE = Setting(
    1.0,
    "Temperature",
    "Symbols are drawn in proportion to p^(1/T). At 0 the most likely symbol is always taken, and above 1 "
    "the probabilities become more equal.",
    {"ge": 0, "le": MAX_TEMPERATURE},
    (0, 3),
)


def _seed(scene: SequenceScene) -> int | None:
    recipe = scene.recipe
    return recipe.seed if recipe and recipe.size and not SAMPLES[recipe.sample].in_order else None


def _writes(session: Session[SequenceScene]) -> bool:
    return not isinstance(session.learner, StateMachine | BaumWelch)


WRITE_AGAIN = Command[SequenceScene](
    "write_again",
    "Write Other Samples",
    lambda session: session.adjust(lambda scene: replace(scene, draw=(scene.draw + 1) % 2**63)),
    "View",
    shortcuts=["W"],
    icon="text-box-edit-outline",
)
NEXT_HEAD = Command[SequenceScene](
    "next_head",
    "Show the Next Attention Head",
    tools.show_next_head,
    "View",
    shortcuts=["U"],
    enabled=lambda session: session.learner.key == "transformer",
)
PREFIX = TextBox(
    "Prefix",
    "The model continues from what you type here.",
    lambda s: "Type an input" if s.paired else "Begin a line",
)

INTERFACE: Interface[SequenceScene] = Interface(
    tools=[tools.PICK],
    tabs=[
        this_step(),
        counts.COUNTS,
        unrolled.UNROLLED,
        attention.ATTENTION,
        reach.GRADIENTS,
        reach.INFLUENCE,
        lengths.BY_LENGTH,
    ],
    data_panel=[
        Field(
            "sample_size",
            Setting(
                0,
                "Lines",
                "How many of the sample's lines to train on.",
                {"ge": 1, "le": MAX_SIZE},
                (10, 5_000),
                True,
                kind="integer",
            ),
            lambda scene: scene.recipe and scene.recipe.size,
            lambda scene, size: edits.change_recipe(scene, size=size),
            shown=lambda scene: scene.recipe and scene.recipe.size is not None,
        ),
        Field(
            "sample_gap",
            Setting(
                0,
                "Gap",
                "How many symbols come between the first symbol and the question mark.",
                {"ge": 1, "le": MAX_GAP},
                (1, 60),
                kind="integer",
            ),
            lambda scene: scene.recipe and scene.recipe.gap,
            lambda scene, gap: edits.change_recipe(scene, gap=gap),
            shown=lambda scene: scene.recipe and scene.recipe.gap is not None,
        ),
        Field(
            "test_share",
            held_out_percent("The share of lines that training never sees."),
            lambda scene: round(100 * edits.held_out_share(scene)),
            lambda scene, percent: edits.hold_out(scene, percent / 100),
            shown=lambda scene: scene.recipe is None,  # a sample brings its own test lines
        ),
        seed_row(_seed, lambda scene, seed: edits.change_recipe(scene, seed=seed), "restart"),
        Field(
            "pairs",
            Checkbox("Pairs", "Each line is an input, a tab and the output that belongs to it."),
            lambda scene: scene.paired,
            edits.set_paired,
            "restart",
        ),
        Custom(f"{__package__}.ui.line_editor.line_panel", stretches=True),
    ],
    toolbar=[
        Row([model_input_field("prefix", "prefix", PREFIX)], shown=_writes),
        Row(
            [
                Field(
                    "temperature",
                    TEMPERATURE,
                    lambda s: s.temperature,
                    lambda s, t: replace(s, temperature=float(t)),
                    "view",
                )
            ],
            "Temperature",
            shown=_writes,
        ),
        IconButton(WRITE_AGAIN, shown=_writes),
    ],
    commands=[clear_command("Remove all lines", edits.clear), NEXT_HEAD],
    mouse_help=[
        ("Look inside the model on a line", "Click the line"),
        ("Add a symbol to the prefix", "Click its bar"),
        ("Change a chance of a hidden Markov model", "Drag it up or down"),
        ("Scroll", "Wheel, Page Up and Page Down"),
    ],
    gesture_for=tools.gesture_for,
    key_action=tools.key_action,
    scroll=lambda session, place, across, down: tools.scroll_by(session, down),
    widgets=f"{__package__}.ui.widgets.SequenceWidgets",
)
