"""The command that trains without a window."""

import json
import sys
from argparse import Namespace
from collections import deque
from typing import Any

import numpy as np

from algorithms.core.step import Step
from algorithms.evaluation.cross_validation import Summary
from playground.cli.fit_input import read_input
from playground.cli.report import report
from playground.cli.rule import with_rule_file
from playground.files.documents import plain
from playground.limits import UserError, as_user_error
from playground.sandbox.difference import describe_difference
from playground.scene.positive_class import has_classes
from playground.workbench.endings import ending_of
from playground.workbench.importing import Loaded
from playground.workbench.registry import workbench_of
from playground.workbench.rule_checks import difference_in

KEPT_PRINTS = 5_000  # the latest steps whose `print` output is shown


def run(arguments: Namespace) -> int:
    found = read_input(arguments)
    if arguments.rule is not None:
        found = found._replace(scene=with_rule_file(found.scene, arguments.rule))
    scene, workbench = found.scene, workbench_of(found.scene)
    with as_user_error():
        validation = (
            None if arguments.folds is None else workbench.held_out.cross_validate(scene, arguments.folds)
        )
        if arguments.folds is not None and validation is None:
            raise UserError(f"--folds does not apply to the {workbench.key} workbench.")
        printed: deque[str] = deque(maxlen=KEPT_PRINTS)
        updates, step = ending_of(scene, 0, printed.append)
    if scene.snapshot_of(0) is not None:
        found = found._replace(
            notes=(*found.notes, "This is the scene's saved model. It was not trained again.")
        )
    with as_user_error(), np.errstate(all="ignore"):  # a diverged model's numbers may overflow
        result = plain(_result(found, step, updates, validation))
    is_sample = arguments.file is None and arguments.test is None  # its examples repeat only by chance
    if not is_sample and (overlap := workbench.held_out.split(scene, scene.models[0]).overlap_note()):
        result["notes"].append(overlap)
    if arguments.png is not None:
        from playground.ui.offscreen import render_png

        render_png(scene, step, arguments.png, updates)
    if validation is not None and validation.failed:
        failed = f"{validation.failed} of {arguments.folds} folds have no fit"
        print(f"ml-playground: {failed}. {validation.reason}", file=sys.stderr)
    print("".join(printed), end="", file=sys.stderr)  # only now, so that an error stays one line
    print(json.dumps(result, allow_nan=False) if arguments.json else report(result, found, step, validation))
    return 0


def _result(found: Loaded, step: Step[Any], updates: int, validation: Summary | None) -> dict[str, Any]:
    scene, learner = found.scene, found.scene.models[0].learner
    learned = workbench_of(scene).learned(scene, learner, step)
    measures = {
        m.key: m.read(step, updates) for m in workbench_of(scene).measures(scene, learner) if not m.costly
    }
    notes = (*found.notes, *learned.notes, step.note, "" if validation is None else validation.note)
    if learner.user_code is not None:
        difference = difference_in(scene, scene.models[0])
        measures["first_difference"] = None if difference is None else difference.step
        notes += (describe_difference(difference),)
    assert step.outcome is not None
    return {
        "rows": learned.rows,
        "skipped": None if learned.rows is None else found.skipped,
        "classes": learned.classes,
        "positive": scene.positive_name if has_classes(scene) else None,
        "status": step.outcome.status,
        "steps": updates,
        "loss": step.loss,
        "train_error": measures.get("train_error"),
        "test_error": measures.get("test_error"),
        # The mean of only the folds that worked would make the model look better than it is.
        "cv_error": None if validation is None or validation.failed else validation.validation_error,
        "parameters": learned.parameters,
        "measures": measures,
        "notes": list(dict.fromkeys(filter(None, notes))),
    }
