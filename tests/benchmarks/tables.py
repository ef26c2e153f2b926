"""The largest tables in the real window, each in a new process: `python -m tests.benchmarks tables`."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from playground.workbench.registry import workbench_of

SHAPES = (200_000, 20), (2_000, 500)


def write_table(path, rows, inputs):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 3, rows)
    X = rng.normal(size=(rows, inputs)) + 0.5 * rng.normal(size=(3, inputs))[y]
    header = ",".join([*(f"m{at + 1}" for at in range(inputs)), "class"])
    np.savetxt(path, np.column_stack([X, y]), "%.6g", ",", header=header, comments="")


def session(path):
    """What a student does with it. Each stage lasts until everything rests, the autosave too."""
    from playground.ui.application import application
    from playground.workbench import model_edits
    from playground.workbenches.points import edits, sources
    from tests.ui.driver import Driver, until

    application()
    scene = sources.sample_scene("empty")
    lda = workbench_of(scene).new_learner(scene, "lda")
    user = Driver(path.parent / "home", model_edits.with_models(scene, [lda]))

    def open_file():
        user.page.widgets.open_file(path)
        until(user.find("import_accept").isEnabled, 600)
        user.press("import_accept")

    stages = {
        "import": open_file,
        "tick every input": lambda: user.press("all_inputs"),
        "change an axis": lambda: user.choose("vertical_axis", 5),
        "remove a point": lambda: user.document.apply("Remove", lambda s: edits.remove_points(s, [0])),
        "principal axes": lambda: user.find("principal_axes").click(),
        "cross-validate": lambda: user.act("cross_validate"),
        "rank the pairs": lambda: user.act("rank_pairs"),
    }
    for name, stage in stages.items():
        started = time.process_time()
        stage()
        user.rest()
        yield f"{name}, seconds of processor time", time.process_time() - started, "<", 20
    assert user.scene.width >= 20 and user.frame.step.outcome
    user.close()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    yield "peak memory, MB", peak / (2**20 if sys.platform == "darwin" else 2**10), "<", 1000


def figures():
    settings = os.environ | {"QT_QPA_PLATFORM": "offscreen", "OPENBLAS_NUM_THREADS": "1"}
    for rows, inputs in SHAPES:
        with tempfile.TemporaryDirectory() as folder:
            write_table(path := Path(folder, "table.csv"), rows, inputs)
            printed = subprocess.check_output([sys.executable, "-m", __name__, path], env=settings)
        for name, *figure in map(json.loads, printed.splitlines()):
            yield f"{rows:,} × {inputs}: {name}", *figure


if __name__ == "__main__":
    for row in session(Path(sys.argv[1])):
        print(json.dumps(row), flush=True)
