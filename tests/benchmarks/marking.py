"""Marking a class of 200, each with scenes of their own, so that no verdict can be reused."""

import tempfile
import time
import tracemalloc
from pathlib import Path

from playground.lessons.hand_in import hand_in_bytes
from playground.lessons.library import find_lesson
from playground.lessons.marking import Marker
from playground.lessons.rules import opening_scene
from playground.lessons.work import Work
from playground.workbench.model_edits import change_settings

STUDENTS = 200


def write_class(lesson, folder, students=STUDENTS):
    for student in range(students):
        scenes = (change_settings(opening_scene(page), 0, seed=student) for page in lesson.pages)
        work = [Work(scene, choice=0) for scene in scenes]
        (folder / f"{student}.handin").write_bytes(hand_in_bytes(lesson, f"Student {student}", work))


def figures():
    for key in ("neighbours", "regularisation"):
        lesson = find_lesson(key)
        with tempfile.TemporaryDirectory() as name:
            write_class(lesson, folder := Path(name))
            start = time.process_time()
            assert not any(page.remark for row in Marker(lesson, folder) for page in row.pages)
            yield f"Marking {STUDENTS} hand-ins of {key}, seconds", time.process_time() - start, "<", 180
            if key == "neighbours":
                tracemalloc.start()
                held = [(row, tracemalloc.get_traced_memory()[0]) for row in Marker(lesson, folder)]
                tracemalloc.stop()
                yield "Memory held for each further hand-in, kB", (held[-1][1] - held[99][1]) / 1e5, "<", 5
