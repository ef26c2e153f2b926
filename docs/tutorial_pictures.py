"""Follow docs/tutorial.md in the real window, and save its pictures.

Run `python -m docs.tutorial_pictures` in the project's folder. It needs no display.
"""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from playground.ui.application import application, own_style
from tests.ui.driver import SHIFT, Driver

IMAGES = Path(__file__).parent / "images"
WINDOW_SIZE = (1280, 720)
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


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as home, own_style(application()):
        user = Driver(Path(home), "points", size=WINDOW_SIZE)
        for name in follow_tutorial(user):
            user.window.grab().save(str(IMAGES / name))
            # A palette of 256 colours makes the file several times smaller.
            picture = Image.open(IMAGES / name).convert("RGB")
            picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2).save(IMAGES / name, optimize=True)
        user.close()


if __name__ == "__main__":
    main()
