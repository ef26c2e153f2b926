"""Formats the result of `fit` as readable text."""

from typing import Any

from algorithms.core.step import Step
from algorithms.evaluation.cross_validation import Summary
from playground.files.documents import one_line
from playground.workbench.importing import Loaded
from playground.workbench.measures import Measure, headlines
from playground.workbench.registry import workbench_of

_LONGEST_VALUE = 200


def report(result: dict[str, Any], found: Loaded, step: Step[Any], validation: Summary | None) -> str:
    scene, learner = found.scene, found.scene.models[0].learner
    table = workbench_of(scene).measures(scene, learner)
    measures = headlines(table) + [measure for measure in table if measure.is_about_positive_class]
    assert step.outcome is not None

    def measured(measure: Measure, value: float) -> str:
        return f"{value:.1%}" if measure.is_share else f"{value:.6g}"

    steps = f"{result['steps']:,} step{'' if result['steps'] == 1 else 's'}"
    rows = workbench_of(scene).describe(scene) if result["rows"] is None else f"{result['rows']:,}"
    lines = [
        ("Model", f"{learner.title} ({learner.key})"),
        ("File", "; ".join(found.remarks)),
        (
            "Data" if result["rows"] is None else "Rows",
            rows + (f", and {found.skipped:,} skipped" if found.skipped else ""),
        ),
        ("Classes", ", ".join(f"{name} ({count:,})" for name, count in (result["classes"] or {}).items())),
        ("Positive class", result["positive"]),
        ("Status", f"{result['status']} after {steps}. {step.outcome.reason}"),
        *(("Note", note) for note in result["notes"]),
        ("Loss", "" if result["loss"] is None else _shown(result["loss"])),
        *(
            (measure.title, measured(measure, value))
            for measure in measures
            if measure.key != "loss" and (value := result["measures"].get(measure.key)) is not None
        ),
    ]
    if validation is not None and result["cv_error"] is not None:
        mean, spread = (measured(measures[0], value) for value in (result["cv_error"], validation.spread))
        lines.append(("Validation error", f"{mean} ± {spread} over the folds"))
    for index, (name, value) in enumerate(result["parameters"].items()):
        text = _shown(value)
        if len(text) > _LONGEST_VALUE:
            text = "too many values for this report; --json prints them"
        lines.append(("" if index else "Parameters", f"{name}: {text}"))
    longest = max(len(title) for title, _ in lines)  # a title that names a class may be long
    padded = ((title.ljust(17 if len(title) <= 17 else longest), text) for title, text in lines if text)
    return "\n".join(one_line(f"{title} {text}").rstrip() for title, text in padded)


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_shown, value))}]"
    if isinstance(value, dict):
        return f"({', '.join(f'{name}: {_shown(item)}' for name, item in value.items())})"
    return "none" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)
