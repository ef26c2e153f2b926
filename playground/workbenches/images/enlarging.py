"""Choosing the enlarged unit of a network from the keyboard."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from algorithms.vision.cnn import ConvolutionalNetwork
from algorithms.vision.model import ConvNet
from algorithms.vision.network import Architecture
from playground.workbench.commands import Command
from playground.workbench.session import Session
from playground.workbenches.images.scene import ChosenUnit, ImagesScene

Change = Callable[[Architecture, ChosenUnit], ChosenUnit | None]


def _first_units(net: Architecture) -> list[ChosenUnit]:
    """A unit of each row of the diagram. In a map it is the one in the middle."""
    units = []
    for layer, stage in enumerate(net.stages):
        units.append(ChosenUnit("maps", layer, 0, stage.side // 2, stage.side // 2))
        if stage.pool > 1:
            units.append(ChosenUnit("pooled", layer, 0, stage.pooled // 2, stage.pooled // 2))
    return units + [ChosenUnit("units", layer, 0) for layer in range(len(net.stages), len(net.shapes))]


def _next_layer(net: Architecture, unit: ChosenUnit) -> ChosenUnit | None:
    later = (each for each in _first_units(net) if (each.layer, each.kind) > (unit.layer, unit.kind))
    return next(later, None)


def _next_unit(net: Architecture, unit: ChosenUnit) -> ChosenUnit:
    return unit._replace(number=(unit.number + 1) % net.shapes[unit.layer][0])


def _next_input(net: Architecture, unit: ChosenUnit) -> ChosenUnit:
    after = 0 if unit.channel is None else unit.channel + 1
    return unit._replace(channel=after % net.shapes[unit.layer][1]) if unit.kind == "maps" else unit


def moved(net: Architecture, unit: ChosenUnit, down: int, right: int) -> ChosenUnit:
    if unit.kind == "units":
        return unit
    stage = net.stages[unit.layer]
    side = stage.pooled if unit.kind == "pooled" else stage.side
    return unit._replace(row=(unit.row + down) % side, column=(unit.column + right) % side)


def change_enlarged(session: Session[ImagesScene], change: Change) -> None:
    """If no unit of this network is enlarged yet, its first one is."""
    if not isinstance(model := session.in_view.model, ConvNet):
        return
    firsts, unit = _first_units(model.architecture), session.scene.enlarged
    if unit is not None and any(unit[:2] == first[:2] for first in firsts):
        chosen = change(model.architecture, unit)
    else:
        chosen = firsts[0]
    session.adjust(lambda scene: replace(scene, enlarged=chosen))


def _command(key: str, title: str, change: Change, shortcut: str) -> Command[ImagesScene]:
    return Command(
        key,
        title,
        partial(change_enlarged, change=change),
        "View",
        shortcuts=[shortcut],
        enabled=lambda session: isinstance(session.learner, ConvolutionalNetwork),
    )


COMMANDS = (
    _command("enlarge_layer", "Enlarge the Next Layer", _next_layer, "U"),
    _command("enlarge_unit", "Enlarge the Next Map or Unit", _next_unit, "Shift+U"),
    _command("enlarge_input", "Show the Next Input Map", _next_input, "Alt+U"),
)
