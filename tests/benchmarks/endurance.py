"""Long runs of the real window, on Linux.

python -m tests.benchmarks.endurance seeds FIRST LAST [ACTIONS [AT_A_TIME]]
python -m tests.benchmarks.endurance random [ACTIONS [SEED]]
python -m tests.benchmarks.endurance pages [SAMPLES [SEED]]
python -m tests.benchmarks.endurance switching [SWITCHES]
python -m tests.benchmarks.endurance memory [MINUTES]
python -m tests.benchmarks.endurance ratings [EDITS]
"""

import builtins
import faulthandler
import os
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from playground.engine.pace import MAX_SPEED
from playground.engine.worker import Worker
from playground.files.scene_file import scene_bytes
from playground.limits import UserError
from playground.ui.application import application
from playground.workbench import model_edits
from playground.workbench.registry import REGISTERED, find_workbench, workbenches
from playground.workbenches.points import sources
from playground.workbenches.ratings import edits as rating_edits
from tests.benchmarks.window import network, spirals, window
from tests.ui.driver import RIGHT, pause, until
from tests.ui.random_checks import faults_collected
from tests.ui.random_user import RandomUser

ROUND = 2_000  # actions, after which undo must lead back to the start
SPACING = 10  # see RandomUser
HANG = 120  # seconds for twenty actions, with the checks that follow them
JUMP = 40  # MB in one action, which is worth knowing the cause of
MOST_MEGABYTES = 1_000


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6


def resident_megabytes():
    return (
        int(Path("/proc/self/statm").read_text(encoding="utf-8").split()[1])
        * os.sysconf("SC_PAGE_SIZE")
        / 1e6
    )


def random_use(actions=10_000, seed=0):
    """It prints every action, so that a crash or a hang also leaves a record."""
    faulthandler.enable()
    with tempfile.TemporaryDirectory() as folder, faults_collected() as faults:
        with window(sources.sample_scene("moons"), speed=None) as user:
            someone = RandomUser(user, Path(folder), seed, spacing=SPACING, log=partial(print, flush=True))
            peak = peak_megabytes()

            def before_each():
                nonlocal peak
                if someone.count % 20 == 0:
                    faulthandler.dump_traceback_later(HANG, exit=True)
                earlier, peak = peak, peak_megabytes()
                if peak > earlier + JUMP:
                    print(f"The peak rose from {earlier:.0f} to {peak:.0f} MB")
                assert peak < MOST_MEGABYTES, f"the process takes {peak:.0f} MB"

            try:
                while someone.count < actions:
                    someone.act(min(ROUND, actions - someone.count), faults, before_each)
                before_each()
            except Exception:
                with suppress(UserError):
                    Path(f"seed-{seed}.playground").write_bytes(scene_bytes(user.scene))
                raise
            print(f"The window's thread took {time.thread_time():.0f} of {time.process_time():.0f} seconds")
            print(dict(+someone.done), dict(+someone.disk.written), flush=True)
        assert not faults, faults[0]


def seeds(first, last, actions=10_000, at_a_time=2):
    """Each seed has a process of its own. The logs are kept, with the scene of any failure."""
    folder = Path(tempfile.mkdtemp(prefix="endurance-"))
    print(f"The logs are in {folder}", flush=True)
    with ThreadPoolExecutor(at_a_time) as pool:
        runs = [pool.submit(_one_seed, actions, seed, folder) for seed in range(first, last + 1)]
        for run in as_completed(runs):
            print(run.result()[1], flush=True)
    sys.exit(not all(run.result()[0] for run in runs))


def _one_seed(actions, seed, folder):
    """Whether it passed, and what to print. The processor time includes that of the user's own rules."""
    command, log = ["-m", __spec__.name, "random", str(actions), str(seed)], folder / f"seed-{seed}.log"
    environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ, "PYTHONPATH": str(Path(__file__).parents[2])}
    with log.open("wb") as file:
        process = subprocess.Popen(
            [sys.executable, *command], stdout=file, stderr=file, cwd=folder, env=environment
        )
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    lines = log.read_text(encoding="utf-8", errors="replace").splitlines()
    done = max((int(line.split()[0]) for line in lines if re.match(r"\d+ [a-z]", line)), default=0)
    seconds, has_passed = usage.ru_utime + usage.ru_stime, process.returncode == 0
    report = (
        f"seed {seed}: {done:,} actions, {'passed' if has_passed else 'FAILED'}, "
        f"{usage.ru_maxrss * 1024 / 1e6:.0f} MB, {seconds:.0f} s of processor time "
        f"({1000 * seconds / max(done, 1):.1f} ms each)"
    )
    advice = f"The exit code was {process.returncode}. To replay it: python {' '.join(command)}"
    return has_passed, report if has_passed else "\n    ".join([report, *lines[-100:], advice])


def every_page(samples=3, seed=0):
    """Every model meets every page, on a few samples. Chance alone would take long to try each pair."""
    rng, seen = random.Random(seed), 0
    with faults_collected() as faults, window(sources.sample_scene("moons"), speed=None) as user:
        for workbench in workbenches():
            user.act(f"workbench_{workbench.key}")
            scenes = [workbench.sample_scene(key) for key in workbench.samples]
            for kind in workbench.learners.values():
                suited = [scene for scene in scenes if kind in workbench.choices(scene)]
                for scene in rng.sample(suited, min(samples, len(suited))):
                    scene = model_edits.with_models(scene, [workbench.new_learner(scene, kind.key)])
                    user.document.replace("Load", lambda _, scene=scene: scene)
                    user.run_manager.play(True)
                    pause(0.15)
                    user.run_manager.play(False)
                    user.rest()
                    for key in user.page.drawer.offered:
                        user.page.drawer.open_page(key)
                        pause(0.03)
                        until(lambda: not any(worker.busy for worker in user.page.findChildren(Worker)))
                        pause(0.01)
                        assert not faults, f"{kind.key}, {key}: {faults[0]}"
                        seen += 1
            print(f"{workbench.key}: {seen:,} pages so far without a fault", flush=True)


def switching(switches=200):
    """Every workbench trains, and is left in mid-run."""
    with window(sources.sample_scene("moons"), speed=None) as user:
        for number in range(1, switches + 1):
            user.act(f"workbench_{REGISTERED[number % len(REGISTERED)].key}")
            user.act("restart")
            pause(0.15)
            if number % (4 * len(REGISTERED)) == 0 or number == switches:
                threads = len(list(Path("/proc/self/task").iterdir()))
                print(f"{number} switches: {resident_megabytes():.0f} MB, {threads} threads", flush=True)


def memory(minutes=20):
    """A network trains at Max speed with its diagram open, and a point is added or removed twice a second."""
    rng = np.random.default_rng(0)
    with window(spirals(500, network()), MAX_SPEED) as user:
        user.page.drawer.open_page("network")
        for minute in range(1, minutes + 1):
            sizes, end = [], time.monotonic() + 60
            while time.monotonic() < end:
                place = rng.uniform(-4, 4, 2)
                user.click(place)
                pause(0.5)
                user.click(place, RIGHT)
                pause(0.5)
                sizes.append(resident_megabytes())
            print(f"minute {minute}: at most {max(sizes):.0f} MB, step {user.frame.number:,}", flush=True)


def many_ratings(edits=24):
    """A million ratings, with two inspectors opened, and ratings changed one at a time."""
    scene = find_workbench("ratings").sample_scene("film-site")
    scene = rating_edits.from_recipe(scene, scene.recipe._replace(size=1_000_000))
    with window(model_edits.set_everywhere(scene, sweeps=2), MAX_SPEED) as user:
        for key in user.page.drawer.offered[:2]:
            user.rest()
            user.page.drawer.open_page(key)
        for at in range(edits):
            user.document.apply("Rate", partial(rating_edits.rate, user=at, item=at, value=1 + at % 5))
            user.rest()
        print(f"{edits} edits: at most {peak_megabytes():.0f} MB", flush=True)


if __name__ == "__main__":
    if sys.argv[1] != "seeds":
        builtins.__import__ = builtins.__orig_import__  # as the program does, since PySide's hook is slow
        application()
    with threadpool_limits(1):
        runs = {
            "seeds": seeds,
            "random": random_use,
            "pages": every_page,
            "switching": switching,
            "memory": memory,
            "ratings": many_ratings,
        }
        runs[sys.argv[1]](*map(int, sys.argv[2:]))
