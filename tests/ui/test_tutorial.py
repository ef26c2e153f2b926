"""The tutorial's steps work, and its pictures show in the program's own manual."""

import re
import runpy

from PySide6.QtCore import QUrl

from playground.resources import DOCS
from playground.ui.manual import manual_pages

PICTURES = re.findall(r"\(images/(.*?)\)", (DOCS / "tutorial.md").read_text(encoding="utf-8"))


def test_the_steps_give_what_the_tutorial_describes(open_window):
    user = open_window("points")
    steps = runpy.run_path(str(DOCS / "pictures.py"))["follow_tutorial"](user)
    shown = {name: ([entry.learner.key for entry in user.scene.models], user.status) for name in steps}
    assert list(shown) == PICTURES
    first, drawn, stepped, compared = shown.values()
    assert (first[0], drawn[0], compared[0]) == (["mlp"], ["perceptron"], ["perceptron", "mlp"])
    assert "no mistake" in drawn[1]
    assert "step 2" in stepped[1]


def test_the_manual_begins_with_the_tutorial_and_finds_its_pictures(open_window):
    assert manual_pages()[0].name == "tutorial.md"
    user = open_window()
    user.act("manual")
    for name in PICTURES:
        assert not user.find("manual_text").loadResource(2, QUrl(f"images/{name}")).isNull()
    user.find("manual").close()
