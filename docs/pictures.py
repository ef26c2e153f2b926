"""Make all of the manual's pictures in the real window.

Run `python -m docs.pictures` in the project's folder. It needs no display.
"""

import os
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from PIL import Image

from playground.engine.pace import MAX_SPEED
from playground.ui.application import application, own_style
from playground.workbench import model_edits
from playground.workbench.registry import workbench_of_sample
from playground.workbenches.points.by_hand.attempt import Attempt
from playground.workbenches.worlds.pictures.painter import WEDGE_VIEW
from tests.ui.driver import SHIFT, Driver, pause

IMAGES = Path(__file__).parent / "images"
WINDOW_SIZE = (1366, 768)
CLASS_A = [(-3, 2.8), (-1.7, 1.5), (-3.6, 0.4), (-0.1, 3), (-1.4, 3.2)]
CLASS_B = [(1.5, -0.4), (3.1, 1.2), (0.2, -2.2), (2.8, -2.4), (0.9, 0.7)]


def follow_tutorial(user: Driver) -> Iterator[str]:
    """Do what the tutorial says, and yield a picture's name whenever the window shows that picture."""
    user.rest()
    yield "tutorial-window.png"

    user.key("Ctrl+L")
    user.choose("model_picker", "perceptron")
    for place in CLASS_A:
        user.click(place)
    for place in CLASS_B:
        user.click(place, modifier=SHIFT)
    user.rest()
    yield "tutorial-points.png"

    for key in ("Home", "I", "Right", "Right"):
        user.key(key)
        user.rest()
    yield "tutorial-step.png"

    user.key("I")
    user.rest()
    user.press("sample_moons")
    user.rest()
    user.key("Ctrl+D")
    user.choose("model_picker", "mlp")
    user.rest()
    yield "tutorial-compare.png"


def sample(key: str, model: str | None = None, **settings: Any) -> Any:
    workbench = workbench_of_sample(key)
    scene = workbench.sample_scene(key)
    if model is not None:
        scene = model_edits.with_models(scene, [workbench.new_learner(scene, model)])
    return model_edits.set_everywhere(scene, **settings)


def show(user: Driver, scene: Any, inspector: str | None = None) -> None:
    user.act(f"workbench_{scene.workbench_key}")
    user.page.drawer.reset()
    user.run_manager.set_speed(MAX_SPEED)
    user.document.replace("Load", lambda _: scene)
    user.run_manager.play(True)
    user.rest()
    if inspector is not None:
        user.page.drawer.open_page(inspector)


def show_workbenches(user: Driver) -> Iterator[str]:
    """Yield the name of each of the other pictures while the window shows it."""
    answer = Attempt("line", ((4.0, -0.2), (-4.0, 0.6)), revealed=True)
    for name, scene, inspector in [
        ("training.gif", sample("moons", "mlp", epochs=60), None),
        ("window.png", sample("spirals", "mlp", hidden=(8, 8), epochs=600), None),
        ("network.png", sample("circles", "mlp", hidden=(4, 3)), "network"),
        ("compare.png", model_edits.all_families(sample("moons")), None),
        ("by-hand.png", replace(sample("moons", "logistic"), attempt=answer), "by_hand"),
        ("bandits.png", sample("five-arms", "ucb", pulls=120), "step"),
        ("worlds.png", sample("four-by-three", "q-learning"), None),
        ("images.png", sample("digits", epochs=10), None),
        ("sequences.png", sample("reverse", epochs=12), "attention"),
        ("ratings.png", sample("film-club"), "factors"),
        ("functions.png", replace(sample("ripples"), race=True), None),
    ]:
        show(user, scene, inspector)
        if name == "worlds.png":
            user.workspace.set_switches({WEDGE_VIEW: True})
        user.canvas.setFocus()
        user.rest()
        yield name


def save(user: Driver, path: Path) -> None:
    if path.suffix == ".gif":
        user.page.exporter.gif(path)
        user.rest()
    else:
        pause(0.5)  # the legend follows the canvas after a moment
        user.window.grab().save(str(path))
        Image.open(path).convert("RGB").save(path, optimize=True)


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as home, own_style(application()):
        user = Driver(Path(home), "points", size=WINDOW_SIZE)
        for name in chain(follow_tutorial(user), show_workbenches(user)):
            save(user, IMAGES / name)
        user.close()


if __name__ == "__main__":
    main()
