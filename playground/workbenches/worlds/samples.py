"""The built-in worlds."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from algorithms.reinforcement.graph import GraphWorld
from algorithms.reinforcement.grid import GridWorld


class Sample(NamedTuple):
    title: str
    credit: str
    world: GridWorld | GraphWorld
    discount: float
    model: str = "value-iteration"
    settings: Mapping[str, Any] = MappingProxyType({})  # for Q-learning, SARSA and Dyna-Q
    places: tuple[tuple[float, float], ...] = ()  # of a graph's states


_BOOK = "After Sutton and Barto, example {}."
_COURSE = "After Berkeley's CS188."

SAMPLES = {
    "four-by-three": Sample(
        "The 4×3 world",
        "After Russell and Norvig.",
        GridWorld(
            """
            . . .  1
            . # . -1
            S . .  .
            """,
            slip=0.2,
            step_reward=-0.04,
        ),
        discount=1,
    ),
    "bridge": Sample(
        "The bridge",
        _COURSE,
        GridWorld(
            """
            # -100 -100 -100 -100 -100  #
            1    S    .    .    .    . 10
            # -100 -100 -100 -100 -100  #
            """,
            slip=0.2,
        ),
        discount=0.9,
    ),
    "discount-grid": Sample(
        "The discount grid",
        _COURSE,
        GridWorld(
            """
              .   .   .   .   .
              .   #   .   .   .
              .   #   1   #  10
              S   .   .   .   .
            -10 -10 -10 -10 -10
            """,
            slip=0.2,
        ),
        discount=0.9,
    ),
    "corners": Sample(
        "Two corners",
        _BOOK.format("4.1"),
        GridWorld(["-1 . . .", ". . . .", ". . . .", ". . . -1"], "entering", step_reward=-1),
        discount=1,
        model="policy-evaluation",
    ),
    "jumps": Sample(
        "Two jumps",
        _BOOK.format("3.5"),
        GridWorld(
            [". " * 5] * 5, "entering", bump_reward=-1, jumps=[((0, 1), (4, 1), 10), ((0, 3), (2, 3), 5)]
        ),
        discount=0.9,
    ),
    "cliff": Sample(
        "The cliff",
        _BOOK.format("6.6"),
        GridWorld([*[". " * 12] * 3, "S " + "C " * 10 + "-1"], "entering", step_reward=-1),
        discount=1,
        model="q-learning",
        settings={"epsilon": 0.1, "initial": None},  # a constant ε is what sets Q-learning and SARSA apart
    ),
    "windy": Sample(
        "The windy world",
        _BOOK.format("6.5"),
        GridWorld(
            [*[". " * 10] * 3, "S . . . . . . -1 . .", *[". " * 10] * 3],
            "entering",
            step_reward=-1,
            wind=[0, 0, 0, 1, 1, 1, 2, 2, 1, 0],
        ),
        discount=1,
        model="sarsa",
    ),
    "maze": Sample(
        "The maze",
        _BOOK.format("8.1"),
        GridWorld(
            """
            . . . . . . . # 1
            . . # . . . . # .
            S . # . . . . # .
            . . # . . . . . .
            . . . . . # . . .
            . . . . . . . . .
            """,
            "entering",
        ),
        discount=0.95,
        model="dyna-q",
    ),
    "frozen-lake": Sample(
        "The frozen lake",
        "After Gymnasium's FrozenLake. An exit that pays 0 is a hole.",
        GridWorld(
            """
            S . . .
            . 0 . 0
            . . . 0
            0 . . 1
            """,
            "entering",
            slip=2 / 3,
        ),
        discount=0.99,
    ),
    "race-track": Sample(
        "A badly paid race",
        "The coins were meant to lead the agent to the finish.",
        GridWorld(
            """
            . . . . . . .
            . # # # # # .
            . # # # # # .
            S # 10 . . . .
            """,
            rewards=[((0, 1), 1), ((0, 5), 1), ((3, 5), 1)],
        ),
        discount=0.95,
    ),
    "machine-care": Sample(
        "States: a machine",
        "Running it pays, and a repair costs. Nothing repairs a wreck.",
        GraphWorld(
            ["good", "worn", "wreck"],
            [
                ("good", "run", "good", 0.5, 4),
                ("good", "run", "worn", 0.5, 4),
                ("worn", "run", "worn", 0.5, 2),
                ("worn", "run", "wreck", 0.5, 2),
                ("worn", "repair", "good", 1, -3),
            ],
        ),
        discount=0.9,
        places=((0.17, 0.55), (0.52, 0.55), (0.86, 0.55)),
    ),
    "weather": Sample(
        "States: a Markov chain",
        "There is nothing to choose. Each sunny day that follows pays 1.",
        GraphWorld(
            ["sun", "cloud", "rain"],
            [
                ("sun", "go", "sun", 0.7, 1),
                ("sun", "go", "cloud", 0.3, 0),
                ("cloud", "go", "sun", 0.4, 1),
                ("cloud", "go", "rain", 0.6, 0),
                ("rain", "go", "rain", 0.5, 0),
                ("rain", "go", "cloud", 0.3, 0),
                ("rain", "go", "sun", 0.2, 1),
            ],
        ),
        discount=0.9,
        model="policy-evaluation",
        places=((0.22, 0.68), (0.5, 0.22), (0.78, 0.68)),
    ),
    "empty-world": Sample("An empty world", "", GridWorld([*[". " * 8] * 5, "S " + ". " * 7]), discount=0.9),
}
FIRST_SAMPLE = "four-by-three"
# The sample that `--model` opens when no sample is named, if it is not the first.
SAMPLE_FOR = {"policy-evaluation": "corners", "q-learning": "cliff", "sarsa": "cliff", "dyna-q": "maze"}
