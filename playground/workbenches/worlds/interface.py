"""The controls of grid worlds: the world's size and rules, and what the cells show."""

from algorithms.core.settings import Setting
from algorithms.reinforcement.grid import CLIFF, MAX_SIDE
from algorithms.reinforcement.mdp import MAX_REWARD
from playground.limits import UserError
from playground.typed_numbers import field_text, parse_number
from playground.workbench.commands import clear_command, editing
from playground.workbench.forms import Button, Dropdown, Field, Input, TextBox
from playground.workbench.inspectors import CustomTab, this_step
from playground.workbench.interface import Interface
from playground.workbench.session import Session
from playground.workbenches.worlds import edits, inspectors, tools
from playground.workbenches.worlds.graphs import controls as graph_controls
from playground.workbenches.worlds.graphs import edits as graph_edits
from playground.workbenches.worlds.pictures.painter import VISIT_VIEW, WEDGE_VIEW
from playground.workbenches.worlds.scene import WorldScene

WorldSession = Session[WorldScene, tools.WorldToolState]
SIDES = {"ge": 1.0, "le": float(MAX_SIDE)}
REWARDS = {"ge": -MAX_REWARD, "le": MAX_REWARD}


def _is_grid(scene: WorldScene) -> bool:
    return scene.graph is None


def _clear(scene: WorldScene) -> WorldScene:
    return edits.clear(scene) if _is_grid(scene) else graph_edits.clear(scene)


def _bump_reward(scene: WorldScene) -> float:
    return scene.world.step_reward if scene.world.bump_reward is None else scene.world.bump_reward


def _set_amount(session: WorldSession, text: str) -> None:
    if abs(amount := parse_number(text)) > MAX_REWARD:
        raise UserError(f"A reward lies within ±{MAX_REWARD:,.0f}.")
    session.set_tool_state(amount=amount)


def _cell_views(session: WorldSession) -> list[tuple[str, str]]:
    views = [("Values", ""), ("Q", WEDGE_VIEW)]
    if any(entry.learner.resumes_after_edit for entry in session.scene.models):
        views.append(("Visits", VISIT_VIEW))
    return views


INTERFACE: Interface[WorldScene] = Interface(
    tools=(*tools.TOOLS, *graph_controls.TOOLS, tools.STEER, tools.GRID_PAN),
    tabs=[
        this_step(inspectors.explain_step),
        inspectors.HORIZON,
        inspectors.ESTIMATE,
        CustomTab("rows", "World as text", f"{__package__}.ui.text_page.TextPage", group="Data"),
    ],
    data_panel=[
        *graph_controls.FIELDS,
        Field(
            "slip",
            Setting(
                0,
                "Slip",
                "The probability of moving sideways instead. Left and right are equally likely.",
                {"ge": 0, "le": 1},
                (0, 1),
            ),
            lambda scene: scene.world.slip,
            lambda scene, slip: edits.change(scene, slip=slip),
            shown=_is_grid,
        ),
        Field(
            "step_reward",
            Setting(0, "Step reward", "Paid for each move.", REWARDS, (-2, 0.2)),
            lambda scene: scene.world.step_reward,
            lambda scene, reward: edits.change(scene, step_reward=reward),
            shown=_is_grid,
        ),
        Field(
            "bump_reward",
            Setting(
                0,
                "Bump reward",
                "Paid in place of the step reward when a wall or the edge stops the agent.",
                REWARDS,
                (-5, 1),
            ),
            _bump_reward,
            lambda s, reward: edits.change(s, bump_reward=None if reward == s.world.step_reward else reward),
            shown=_is_grid,
        ),
        Field(
            "cliff_reward",
            Setting(
                0,
                "Cliff reward",
                "Paid in place of the step reward for a fall off a cliff.",
                REWARDS,
                (-100, 0),
            ),
            lambda scene: scene.world.cliff_reward,
            lambda scene, reward: edits.change(scene, cliff_reward=reward),
            shown=lambda scene: any(CLIFF in cells for cells in scene.world.rows),
        ),
        Field(
            "payoff",
            Dropdown(
                "Exits pay",
                (("on leaving", "leaving"), ("on entering", "entering")),
                "An exit pays on one further action that leaves it, as in Berkeley's course, "
                "or on the move that enters it, as in Sutton and Barto",
            ),
            lambda scene: scene.world.payoff,
            lambda scene, when: edits.change(scene, payoff=when),
            shown=_is_grid,
        ),
        Field(
            "world_width",
            Setting(
                4,
                "Columns",
                "Columns are added and removed at the right.",
                SIDES,
                (1, MAX_SIDE),
                kind="integer",
            ),
            lambda scene: scene.world.width,
            lambda scene, width: edits.resize(scene, scene.world.height, width),
            shown=_is_grid,
        ),
        Field(
            "world_height",
            Setting(
                3, "Rows", "Rows are added and removed at the bottom.", SIDES, (1, MAX_SIDE), kind="integer"
            ),
            lambda scene: scene.world.height,
            lambda scene, height: edits.resize(scene, height, scene.world.width),
            shown=_is_grid,
        ),
        Button(
            "forget_moves",
            "Forget my moves",
            editing("Forget my moves", edits.forget_moves, restart=True),
            "Delete the moves that you made while steering the agent",
            shown=lambda session: session.scene.steered,
        ),
    ],
    toolbar=[
        Input(
            "action",
            TextBox("Action", "The action that the next arrow belongs to"),
            lambda session: session.tool_state.action,
            lambda session, text: session.set_tool_state(action=text),
            shown=lambda session: session.tool_state.tool == "arrow",
        ),
        Input(
            "amount",
            TextBox("Pays", "What the next exit, reward, jump or arrow pays"),
            lambda session: field_text(session.tool_state.amount),
            _set_amount,
            shown=lambda session: session.tool_state.tool in ("exit", "reward", "jump", "arrow"),
        ),
        Input(
            "cell_view",
            Dropdown("What the cells show", _cell_views, "What the cells show"),
            lambda session: next((key for _, key in _cell_views(session) if key in session.switches), ""),
            lambda session, key: session.set_switches(
                {each: each == key for each in (WEDGE_VIEW, VISIT_VIEW)}
            ),
            labelled=False,
        ),
    ],
    commands=[clear_command("Empty the world", _clear)],
    mouse_help=[
        ("Paint cells", "Click or drag"),
        ("Paint a negative reward", "Shift-click"),
        ("Erase", "Right-click"),
        ("See a cell's Bellman sum", "Point at it"),
        ("Move the agent, with Steer", "Arrow keys, or 1 to 8 among states"),
        ("Zoom", "Wheel or pinch"),
        ("Pan", "Middle button"),
    ],
    tool_state=tools.WorldToolState,
    key_action=tools.key_action,
    lesson_tool=tools.lesson_tool,
    on_play=tools.hand_over,
    widgets=f"{__package__}.ui.widgets.WorldWidgets",
)
