"""Overlays and other switches. They change what is shown, and never the run."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple


class Switch(NamedTuple):
    """An on/off view option.

    Its key is unique across workbenches. Without a title, it is not in the Overlays menu.
    """

    key: str
    title: str
    on_by_default: bool = True


SHELL_SWITCHES = (
    Switch("key", "Legend"),
    Switch("probe", "Read out under the pointer"),
    Switch("log-loss", "", False),
    Switch("loss-parts", "", False),
)


def switched_on(switches: Iterable[Switch], chosen: Mapping[str, bool]) -> frozenset[str]:
    """The keys of those that are on, among these switches and the shell's."""
    return frozenset(
        each.key for each in (*SHELL_SWITCHES, *switches) if chosen.get(each.key, each.on_by_default)
    )
