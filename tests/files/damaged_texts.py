"""Good examples for every parser of typed text or of messages, and what the program does with the result.

Each reader raises UserError to refuse a text, as the readers of files do.
"""

import io
import json
import struct
from contextlib import redirect_stderr, redirect_stdout
from functools import cache, partial
from itertools import islice

import numpy as np

from algorithms.catalogue import CATALOGUE
from algorithms.formulas.equality import variables_latex
from algorithms.formulas.formula import Formula
from algorithms.formulas.walk import Walk, four_ways
from playground.cli.arguments import parse
from playground.cli.choices import sample_scene, with_choices
from playground.lessons.formula_answers import formula_fault, judge_formula
from playground.lessons.lesson import FormulaQuestion
from playground.limits import UserError, as_user_error
from playground.render.theme import LIGHT
from playground.sandbox import wire
from playground.sandbox.checker import refusal_of
from playground.sandbox.rule_text import is_unwritten, rule_text
from playground.typed_numbers import parse_numbers, parse_share_or_number
from playground.workbench.registry import find_workbench, workbench_of
from playground.workbenches.points.files.pasted import add_pasted
from playground.workbenches.worlds.edits import with_rows
from playground.workbenches.worlds.graphs.text import graph_text, with_graph_text
from tests.random_texts import STATEMENTS, random_formula

SIGNS = [*"()[]{}^*/+-<>=,;:.$\\_`#!|'\"\t\n ", "**", "$$", "```", "²", "π", "\u202e", "\ud800", "٣"]
NUMBERS = ["0", "-1", "1e308", "1e-320", "nan", "inf", "9" * 30]
PIECES = [*SIGNS, *NUMBERS, "e", "x", "None", "\\frac", "\\left(", "\\begin{"]
PROSE = (
    "A **bold** and *slanted* $x_1^2$, for $5.\n\n$$\\frac{a}{\\sqrt{b}} \\sum_{i=1}^n \\left(x\\right)$$\n\n"
    "- one `code`\n- [two](https://example.org)\n\n1. three\n\n![a picture](p1)\n\n```\nx = 1\n```"
)


def damaged_text(text, random):
    for _ in range(random.choice([1, 1, 2, 4])):
        start = random.randint(0, len(text))
        end = min(start + random.choice([0, 0, 1, 1, 3, 20]), len(text))
        piece = random.choice([random.choice(PIECES)] * 4 + ["", text[start:end], text[start : end + 2]])
        text = text[:start] + piece * random.choice([1] * 9 + [2, 30, 400, 5_000]) + text[end:]
    return text


def _formula(text):
    with as_user_error():
        formula = Formula(text, ("x", "y"))
    point = {"x": 0.5, "y": -2.0}
    formula.why_not_finite(x=np.linspace(-2, 2, 5), y=0.0)
    assert formula.latex() and str(formula.derivative("x")) and Walk(formula, point, "reverse").visits
    if not formula.why_not_finite(**point):
        four_ways(formula, point, "x")


def _question(variables="x, y", answer="[x y, 1]", given="[y x, 1]"):
    question = FormulaQuestion.model_construct(question="?", variables=variables, answer=answer)
    if fault := formula_fault(question):
        raise UserError(fault)
    variables_latex(variables)
    assert "\n" not in judge_formula(question, given)[1]


def _code(text):
    is_unwritten(text)
    if (refusal := refusal_of(text)) is not None:
        raise UserError(f"Line {refusal.line}: {refusal.reason}")


def _message(text):
    data, arrays = text.encode(errors="replace"), bytes(64)
    with as_user_error():
        wire.unpack(*wire.read(io.BytesIO(struct.pack("<QQ", len(data), len(arrays)) + data + arrays)))


def _prose(text):
    from playground.ui.application import application
    from playground.ui.lessons.rich_text import label_html, typeset, web_html

    application(needs_display=False)
    typeset([("", text)], LIGHT, 1, 300, {})
    assert "<script" not in web_html([("", text + "<script>")], {}) + label_html(text, LIGHT, 1)


@cache
def _sample(workbench, key):
    return find_workbench(workbench).sample_scene(key)


def _command(use, text):
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        arguments = parse(["fit", *text.split("\n")])[1]
    scene = with_choices(_default_scene(arguments.model), arguments.model, dict(arguments.settings))
    use(scene)
    with as_user_error():
        list(islice(workbench_of(scene).train(scene, scene.models[0]), 2))


@cache
def _default_scene(model):
    scene = sample_scene(None, None, model)
    return sample_scene(None, 40, model) if scene.workbench_key == "points" else scene


def _random_command(random):
    kind = random.choice(list(CATALOGUE.values()))
    words = ["--model", kind.key]
    for name, setting in random.sample(list(kind.describe().items()), min(2, len(kind.describe()))):
        own = [json.dumps(setting.default).strip('[]"'), *setting.choices, *setting.examples]
        value = random.choice([*own, *map(str, setting.limits.values()), "1", "2,2", "0.5"])
        words += ["--set", f"{name}={damaged_text(value, random) if random.random() < 0.4 else value}"]
    return "\n".join(words)


def _random_code(random):
    learner = random.choice([kind for kind in CATALOGUE.values() if kind().editable_rule()])()
    return damaged_text(f"{rule_text(learner)}\n    {random.choice(['pass', *STATEMENTS])}", random)


def _random_formula(random):
    text = random_formula(random, ("x", "y"), random.randint(1, 6))
    return text if random.random() < 0.4 else damaged_text(text, random)


def text_parsers(use):
    """Name → (a function from a `Random` to a text, its reader). `use` draws and trains a scene."""

    def like(good):
        return partial(damaged_text, good)

    message = wire.pack([np.ones((2, 2)), {"a": (1, 2.5, None)}, {3}, np.random.default_rng(0)])
    grid, graph = _sample("worlds", "cliff"), _sample("worlds", "machine-care")
    return {
        "formula": (_random_formula, _formula),
        "variables": (like("x > 0, -1 < y <= 1, s in {-1, 1}"), _question),
        "right-answer": (like("[x y, 1; log(x), y^2]"), lambda text: _question(answer=text)),
        "answer": (like("[[x y], [exp(0)]]"), lambda text: _question(given=text)),
        "code": (_random_code, _code),
        "wire": (like(message[16:-32].decode()), _message),
        "prose": (like(PROSE), _prose),
        "grid-text": (like(". . 1\n. # -1\nS C ."), lambda text: use(with_rows(grid, text))),
        "graph-text": (like(graph_text(graph)), lambda text: use(with_graph_text(graph, text))),
        "pasted": (
            like("1\t2\ta\n3,5\t4\tb"),
            lambda text: use(add_pasted(_sample("points", "xor"), text, 0)[0]),
        ),
        "numbers": (like("1.5, -2e3, 0"), parse_numbers),
        "share": (like("1/4"), parse_share_or_number),
        "command": (_random_command, partial(_command, use)),
    }
