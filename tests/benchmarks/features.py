"""Typed formulas, rules, diagrams, publishing and feedback, as jobs of a given size for `growth`.

Each function prepares its job, and returns it. The job alone is measured.
"""

import tempfile
from dataclasses import replace
from functools import partial
from itertools import count, islice
from pathlib import Path

from algorithms import create
from algorithms.core.learner import last
from algorithms.formulas.formula import Formula
from algorithms.formulas.walk import Walk, four_ways
from playground.lessons.lesson import Page, PageContent
from playground.lessons.library import find_lesson
from playground.lessons.mark_sheet import MarkSheet
from playground.lessons.marking import Marker
from playground.lessons.page_figure import page_figure
from playground.lessons.written_scores import WrittenScores
from playground.render.figure import Style
from playground.render.qt.files import figure_image
from playground.render.qt.surface import MEASURER
from playground.render.theme import LIGHT
from playground.render.viewport import Viewport
from playground.sandbox.rule_text import rule_text
from playground.ui.files.web_page import WebPage, scene_as_lesson
from playground.ui.lessons.feedback import Feedback
from playground.workbench.formula_graph import walk_diagram
from playground.workbench.model_edits import set_code, set_everywhere
from playground.workbench.registry import workbench_of, workbench_of_sample
from playground.workbench.rule_checks import difference_in, notes_in
from playground.workbenches.functions.scene import with_formula
from playground.workbenches.worlds.graphs.text import with_graph_text
from tests.benchmarks import marking

FRESH = count(1)  # so that no cache has seen the input


def _sample(key, model=None):
    return workbench_of_sample(key).sample_scene(key, model and create(model))


def _train_and_draw(scene):
    figure_image(page_figure(Page(PageContent(), scene), False, Style((960, 540)), LIGHT, MEASURER))


def _product(factors):
    """A product has the longest derivative. Each factor takes about ten characters."""
    return f"{next(FRESH)}e-3" + "".join(f"*sin({at % 9 + 1}x+y)" for at in range(factors))


def descent(characters):
    scene = _sample("narrow-valley")
    return lambda: _train_and_draw(with_formula(scene, _product(characters // 10)))


def derivatives(characters):
    def job():
        formula, point = Formula(_product(characters // 10)), {"x": 0.5, "y": 0.3}
        walk = Walk(formula, point, "reverse")
        walk_diagram(walk, len(walk.visits), Viewport()).marks()
        assert formula.latex() and str(four_ways(formula, point, "x").formula)

    return job


def typed_features(formulas):
    terms = "; ".join(f"sin({at + 1} x{at % 2 + 1})" for at in range(formulas))
    return partial(
        _train_and_draw, set_everywhere(_sample("moons", "logistic"), features="typed", formulas=terms)
    )


def rule(lines):
    """It is run, compared with the built-in rule, and traced. The child's own time is left out."""
    scene = _sample("blobs", "perceptron")
    helpers = "".join(f"\n\ndef helper{at}(x):\n    y = x + {at}\n    return y\n" for at in range(lines // 5))

    def job():
        text = f"{rule_text(scene.models[0].learner)}{helpers}# {next(FRESH)}"
        coded = set_code(scene, 0, text)
        last(islice(workbench_of(coded).train(coded, coded.models[0]), 100))
        assert difference_in(coded, coded.models[0]) is None and notes_in(coded, coded.models[0], 2, text)

    return job


def graph_world(states):
    arrows = (
        f"s{at}, a{action}, s{(at * action + way) % states}, 0.5, {at % 3}"
        for at in range(states)
        for action in range(3)
        for way in (1, 2)
    )
    scene = with_graph_text(_sample("machine-care"), "\n".join(arrows))
    return partial(_train_and_draw, replace(scene, places=()))


def state_machine(states):
    rows = [(f"s{at}", str(bit), f"s{(2 * at + bit) % states}") for at in range(states) for bit in (0, 1)]
    return partial(_train_and_draw, set_everywhere(_sample("parity"), f=rows, g=(), start="s0"))


def web_page(values):
    lesson = scene_as_lesson(_sample("moons", "knn"))
    return partial(WebPage(lesson, {"k": [str(k + 1) for k in range(values)]}).html, lambda share: None)


def feedback(students):
    lesson, folder = find_lesson("neighbours"), tempfile.TemporaryDirectory()
    marking.write_class(lesson, Path(folder.name), students)
    sheet = MarkSheet(lesson, WrittenScores())
    for row in Marker(lesson, Path(folder.name)):
        sheet.add(row)
    return lambda: Feedback(sheet, True).write(Path(folder.name) / "feedback", lambda share: None)


FEATURES = (  # the name, what its size counts, the usual size, and the job
    ("Descent on a formula", "characters", 90, descent),
    ("Its graph and derivative", "characters", 90, derivatives),
    ("Typed features", "formulas", 3, typed_features),
    ("A user's rule", "lines", 100, rule),
    ("A world of states", "states", 4, graph_world),
    ("A state machine", "states", 6, state_machine),
    ("A web page", "values", 5, web_page),
    ("Feedback", "students", 3, feedback),
)
