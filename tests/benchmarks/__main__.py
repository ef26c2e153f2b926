"""Print every speed figure beside its target: python -m tests.benchmarks [PART]...

A part may be followed by the rows that are wanted, as in points:knn,tree.
"""

import operator
import sys
from importlib import import_module

from threadpoolctl import threadpool_limits

COMPARISONS = {">=": operator.ge, "<=": operator.le, "<": operator.lt}
# The peers come late: they would slow the window down, and a child process inherits its parent's peak memory.
PARTS = (
    "tables",
    "window",
    "process",
    "points",
    "networks",
    "learners",
    "studies",
    "images",
    "sequences",
    "ratings",
    "bandits",
    "worlds",
    "functions",
    "images_wide",
    "sequences_wide",
    "ratings_wide",
    "files:largest",
    "files:formats",
    "files:others",
    "marking",
    "growth",
)


def show(rows):
    for name, value, comparison, target in rows:
        verdict = "" if COMPARISONS[comparison](value, target) else "  MISSED"
        print(f"{name:68}{value:9.3g}   {comparison} {target:g}{verdict}", flush=True)


def main(parts):
    for part in parts:
        part, _, rows = part.partition(":")
        module = import_module(f"tests.benchmarks.{part}")
        try:
            with threadpool_limits(1):
                module.print_tables() if part == "growth" else show(
                    module.figures(*filter(None, rows.split(",")))
                )
        except ModuleNotFoundError as error:
            print(f'{part}: {error}. The peers come with pip install -e ".[benchmark]"')


if __name__ == "__main__":
    main(sys.argv[1:] or PARTS)
