"""The same key, icon and tab mean the same on every workbench."""

import pytest

from playground.workbench.inspectors import THIS_STEP
from playground.workbench.registry import REGISTERED, interface_of

BY_HAND = {"by_hand", "pull", "steer"}  # the user takes the learner's place


@pytest.mark.parametrize("key", [entry.key for entry in REGISTERED])
def test_keys_and_places_agree(key):
    interface = interface_of(key)
    assert interface.tabs[0].key == THIS_STEP
    for tool in interface.tools:
        assert (tool.shortcut == "A") == (tool.key in BY_HAND)
        assert (tool.shortcut == "E") == (tool.key == "erase") == (tool.icon == "eraser")
        assert (tool.shortcut == "H") == (tool.key == "pan")
    for command in interface.all_commands():
        assert not {"A", "E", "H"} & set(command.shortcuts) and command.icon != "eraser"
