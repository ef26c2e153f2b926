"""A Python script that repeats a run. Users' text enters it only through `repr`, and never in a comment."""

import textwrap

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import UNLABELLED
from algorithms.core.tabular import TabularLearner
from playground.limits import UserError
from playground.sandbox.user_code import code_of
from playground.scene.scene import ModelEntry
from playground.scene.weights import with_weights
from playground.workbench.registry import workbench_of
from playground.workbenches.points import training
from playground.workbenches.points.scene import PointsScene

NOT_THE_SHOWN_RUN = (
    "The model in the window was trained further. This script repeats Restart, so its numbers will differ."
)
_OPENING = '''"""A run from ML Playground. It needs the ml-playground package."""

{imports}import numpy as np

import algorithms


def table(text):
    return np.array(text.split(), dtype=float).reshape(-1, {width})

'''
# In these, D stands for the number of inputs.
_PROBLEM = {
    "classification": "X, y = train[:, :D], [None if label < 0 else int(label) for label in train[:, D]]",
    "regression": "X, y = train[:, :D], train[:, D]",
    "unsupervised": "X, y = train, None",
}
_ERRORS = {
    "classification": """for name, rows in [("train error", train[train[:, D] >= 0]), ("test error", test)]:
    if len(rows):
        print(f"{name}:", np.mean(step.model.predict(rows[:, :D]) != rows[:, D]))
""",
    "regression": """for name, rows in [("train error", train), ("test error", test)]:
    if len(rows):
        print(f"{name}:", np.mean((step.model.predict(rows[:, :D]) - rows[:, D]) ** 2))
""",
    "unsupervised": "",
}


def script_for(scene: PointsScene, entry: ModelEntry) -> str:
    """Write a script that trains as Restart does, and prints the final loss and errors."""
    if entry.learner.key not in workbench_of(scene).learners:
        raise UserError(f"A script cannot hold {entry.learner.title}, which is your own code.")
    classifies, starts = scene.task == "classification", _start_applies(scene, entry)
    imports = "from dataclasses import replace\n\n" if starts else ""
    inputs, width = str(scene.width), scene.width + (scene.task != "unsupervised")
    names = f"inputs = {scene.input_titles!r}" if scene.is_sliced else f"axes = {list(scene.axis_titles)!r}"
    lines = [_OPENING.format(imports=imports, width=width), names]
    if scene.is_sliced and scene.task == "regression":
        lines.append(f"target = {scene.target_title!r}")
    if classifies:
        lines.append(f"classes = {list(scene.class_names)!r}")
        coordinates = "the inputs" if scene.is_sliced else "two coordinates"
        lines.append(f"# A row is {coordinates} and a position in `classes`, or -1 for no label.")
    lines.append(f"train = {_table(scene, scene.training_rows)}")
    if scene.task != "unsupervised":
        lines.append(f"test = {_table(scene, scene.scored_rows(test=True))}")
    lines += [_PROBLEM[scene.task].replace("D", inputs), ""]

    learner, steps = entry.learner, "learner.train(X, y)"
    if classifies:
        classes = np.setdiff1d(scene.points.shown_labels[scene.training_rows], [UNLABELLED])
        if learner.has_prior and len(classes) < len(scene.class_names):  # its prior covers the others too
            classes = np.arange(len(scene.class_names))
            steps = "learner.run(learner.prepare(X, y, np.arange(len(classes))))"
        learner = learner.for_classes(classes)
    lines.append(_creation(learner))
    if starts:
        weights = textwrap.fill(
            " ".join(repr(float(weight)) for weight in entry.start or ()), 100, break_on_hyphens=False
        )
        lines.append(f'weights = np.array("""\n{weights}\n""".split(), dtype=float)')
        lines.append(f"first = next({steps})")
        lines.append("start = replace(first, model=first.model.with_vector(weights))")
        steps = "learner.train(X, y, start=start)"
    if any(scene.snapshot_of(at) for at, each in enumerate(scene.models) if each is entry):
        lines.append(f"print({NOT_THE_SHOWN_RUN!r})")
    lines.append(f"for step in {steps}:\n    pass  # step.model and step.loss show each moment of the run\n")
    return "\n".join([*lines, 'print("loss:", step.loss)', _ERRORS[scene.task].replace("D", inputs)])


def _table(scene: PointsScene, rows: Array) -> str:
    X, y = scene.problem(rows)
    columns = X.T.tolist() + ([] if y is None else [np.ma.filled(y, UNLABELLED).tolist()])
    text = "".join(" ".join(map(repr, row)) + "\n" for row in zip(*columns, strict=True))
    return f'table("""\n{text}""")'


def _creation(learner: TabularLearner) -> str:
    """Write the call that creates the learner. It lists defaults too, as another version may have others."""
    described, applicable = learner.describe(), learner.applicable()
    settings = "".join(
        f"    {name}={value!r},\n"
        for name, value in learner.model_dump().items()
        if name in applicable or value != described[name].default
    )
    creation = f"learner = algorithms.create(\n    {learner.key!r},\n{settings})"
    if (code := code_of(learner)) is None:
        return creation
    # It stays text, and is checked when the script runs, since it may be someone else's.
    lines = "".join(f"    {line!r}\n" for line in code.splitlines(keepends=True) or [""])
    rule = f"from playground import with_rule\n\nRULE = (\n{lines})\nlearner = with_rule(learner, RULE)"
    return f"{creation}\n\n{rule}"


def _start_applies(scene: PointsScene, entry: ModelEntry) -> bool:
    """Whether the starting weights are used. Restart ignores those that no longer fit the model."""
    if entry.start is None or training.start_has_seen_test(scene, entry):
        return False
    try:
        first = next(training.train(scene, ModelEntry(entry.learner)))
    except ValueError:
        return False
    return with_weights(first, np.array(entry.start)) is not None
