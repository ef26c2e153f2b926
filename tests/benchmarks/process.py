"""What each setting of the whole process gains: processor time without it, divided by the time with it.

A setting that no figure here defends, and that prevents no crash, should be deleted.
"""

import gc
import os
import subprocess
import sys
import time

import algorithms
from playground.engine.interpreter import SWITCH_INTERVAL
from playground.ui.application import application
from tests.benchmarks.window import network, spirals, watch, window

PYTHONS_INTERVAL = 0.005
IMPORTS = """
import builtins, sys, time
import playground.cli.window, playground.ui
if sys.argv[1] == "with":
    builtins.__import__ = builtins.__orig_import__
import playground.ui.app, playground.workbenches.points.ui.widgets
print(time.process_time())
"""
COLLECTING = """
import gc, sys, time
if sys.argv[1] == "with":
    gc.disable()
import playground.cli.window, playground.ui.app, playground.workbenches.points.ui.widgets
print(time.process_time())
"""
PLUGINS = """
import os, sys, time
import algorithms, importlib.metadata
if sys.argv[1] == "with":
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"
algorithms.catalogue.CATALOGUE["mlp"]
started = time.process_time()
algorithms.create("mlp")
print(time.process_time() - started)
"""
TRAINING = """
import sys, time
import algorithms, numpy, threadpoolctl
if sys.argv[1] == "with":
    threadpoolctl.threadpool_limits(1)
X = numpy.random.default_rng(0).normal(size=(2000, 2))
started = time.process_time()
algorithms.create("mlp", hidden=(128, 128), batch_size=128, epochs=10).fit(X, X[:, 0] > 0)
print(time.process_time() - started)
"""
TREES = """
import sys, time
import algorithms.trees.growing, numpy
if sys.argv[1] == "without":
    algorithms.trees.growing.keep_freed_memory = lambda: None
X = numpy.random.default_rng(0).normal(size=(20_000, 3))
started = time.process_time()
algorithms.create("tree").fit(X[:, :2], numpy.digitize(X.sum(axis=1), [-2, -1, 1, 2]))
print(time.process_time() - started)
"""


def gain_in_a_new_process(program, repeats):
    variables = {name: value for name, value in os.environ.items() if name != "OPENBLAS_NUM_THREADS"}

    def seconds(way):
        command = [sys.executable, "-c", program, way]
        return min(float(subprocess.check_output(command, env=variables)) for _ in range(repeats))

    return seconds("without") / seconds("with")


def import_hook():
    return gain_in_a_new_process(IMPORTS, repeats=5)


def paused_collector():
    return gain_in_a_new_process(COLLECTING, repeats=5)


def no_plugins():
    return gain_in_a_new_process(PLUGINS, repeats=5)


def one_blas_thread():
    return gain_in_a_new_process(TRAINING, repeats=3)


def kept_memory():
    return gain_in_a_new_process(TREES, repeats=3)


def frozen_modules():
    def seconds():
        started = time.thread_time()
        gc.collect()
        return time.thread_time() - started

    with window(spirals(500, network())):
        frozen = seconds()
        gc.unfreeze()
        return seconds() / frozen


def switch_interval():
    """This gain is in repaints, which wait for the GIL. The perceptron's plain Python seldom releases it."""
    repaints = {PYTHONS_INTERVAL: 0.0, SWITCH_INTERVAL: 0.0}
    with window(spirals(500, algorithms.create("perceptron", epochs=10**5)), speed=50_000) as user:
        for interval in [*repaints] * 2:
            sys.setswitchinterval(interval)
            repaints[interval] += watch(user, 1.5)[0]
    return repaints[SWITCH_INTERVAL] / repaints[PYTHONS_INTERVAL]


def figures():
    application()
    yield "Gain in importing the window, from removing PySide6's import hook", import_hook(), ">=", 1.05
    yield "Gain in importing the window, from pausing the collector", paused_collector(), ">=", 1.05
    yield "Gain in making the first learner, from not looking for plugins", no_plugins(), ">=", 1.2
    yield "Gain in training a 128-128 network, from one BLAS thread", one_blas_thread(), ">=", 1.2
    yield "Gain in growing a tree for five classes, from keeping freed memory", kept_memory(), ">=", 1.2
    yield "Gain in a full garbage collection, from freezing the modules", frozen_modules(), ">=", 5
    yield "Gain in repaints during training, from the short switch interval", switch_interval(), ">=", 1.1
