"""Write algorithms.md from the catalogue: python docs/generate.py"""

from collections.abc import Iterator
from pathlib import Path

from algorithms.catalogue import CATALOGUE
from algorithms.core.learner import Learner
from algorithms.core.settings import FORMULA_KINDS, Setting
from algorithms.core.tabular import TASKS, TabularLearner
from algorithms.descent.settings import Descent
from algorithms.features import FeatureSettings
from algorithms.network.mlp import NetworkLearner
from playground.workbench.registry import REGISTERED, find_workbench

PAGE = Path(__file__).with_name("algorithms.md")
SHARED = {
    "Every model": Learner,
    "Points": TabularLearner,
    "Features": FeatureSettings,
    "Descent": Descent,
    "Network": NetworkLearner,
}
SIGNS = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}
LISTS = {"layers": "widths", "per-class": "one per class", "terms": "terms", "numbers": "numbers"}

INTRODUCTION = """\
# Algorithms and their settings

<!-- Written by generate.py from the catalogue. Edit the learners, not this page. -->

Keys and setting names are those of `--model`, `--set` and `algorithms.create`. A linear model has weights θ
and an offset θ₀, a layer has weights W, η is the step size and λ the penalty `l2`. Offsets are never
penalised, though a Bayesian prior covers them. With two classes, the later in sorted order is the positive
one; with more, models that rest on a margin train one class against the rest. The same data, settings and
seed give the same steps. Formulas are for the default settings; the window's This step tab follows yours.
"""


def page() -> str:
    return "\n".join([INTRODUCTION, *_index(), *_shared_settings(), *_models()]).rstrip() + "\n"


def _chapters() -> dict[str, list[type[Learner]]]:
    """Points by task, and then each other workbench."""
    tasks = {task.capitalize(): [each for each in CATALOGUE.values() if each.task == task] for task in TASKS}
    return tasks | {
        entry.title: list(find_workbench(entry.key).learners.values()) for entry in REGISTERED[1:]
    }


def _index() -> Iterator[str]:
    yield "| For | Models |\n|---|---|"
    for title, learners in _chapters().items():
        yield f"| {title} | {', '.join(f'[`{each.key}`](#{each.key})' for each in learners)} |"


def _shared_settings() -> Iterator[str]:
    yield "\n## Shared settings\n"
    listed: set[str] = set()
    for title, group in SHARED.items():
        settings = {name: s for name, s in group.describe().items() if _row(name, s) not in listed}
        listed |= {_row(*item) for item in settings.items()}
        yield f"### {title}\n"
        yield from _table(settings)


def _models() -> Iterator[str]:
    for title, learners in _chapters().items():
        yield f"## {title}\n"
        for learner in learners:
            yield from _model(learner)


def _model(learner: type[Learner]) -> Iterator[str]:
    yield f"### {learner.key}\n\n**{learner.title}.** {learner.summary}\n"
    for caption, latex in learner.checked({}).equations().items():
        yield f"- {caption}: " + "; ".join(f"$`{line}`$" for line in latex.split("\n"))
    groups = {title: group for title, group in SHARED.items() if issubclass(learner, group)}
    if links := [f"[{title.lower()}](#{title.lower()})" for title in groups if groups[title] is not Learner]:
        yield f"- Shared settings: {', '.join(links)}"
    shared = {_row(*item) for group in groups.values() for item in group.describe().items()}
    yield ""
    yield from _table({name: s for name, s in learner.describe().items() if _row(name, s) not in shared})


def _table(settings: dict[str, Setting]) -> Iterator[str]:
    if settings:
        yield "| Setting | Default | Values | Meaning |\n|---|---|---|---|"
        yield from (_row(name, described) for name, described in settings.items())
        yield ""


def _row(name: str, described: Setting) -> str:
    meaning = described.help.replace("|", r"\|")
    return f"| `{name}` | {_typed(described.default)} | {_values(described)} | {meaning} |"


def _typed(value: object) -> str:
    if isinstance(value, tuple):
        return ",".join(map(_typed, value))
    return f"{value:g}" if isinstance(value, float) else str(value).lower()


def _values(described: Setting) -> str:
    if described.kind in LISTS:
        return f"list: {LISTS[described.kind]}"
    if described.kind in FORMULA_KINDS:
        return f"[{described.kind}](formulas.md) in {', '.join(described.variables)}"
    if described.kind == "switch":
        return "true, false"
    limits = [f"{SIGNS[name]} {limit:.3g}" for name, limit in described.limits.items() if name in SIGNS]
    unset = [f"none ({described.unset.lower()})"] if described.unset else []
    values = [*described.choices, *["whole"] * (described.kind == "integer"), *limits, *unset]
    return ", ".join(values) or ("a number" if described.kind == "number" else "as each model lists")


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
