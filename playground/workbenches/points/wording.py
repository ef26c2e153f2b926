"""Errors in words."""

from algorithms.core.tabular import Task
from playground.wording import number_text, percent_text


def error_text(error: float | None, task: Task) -> str:
    if error is None:
        return "–"
    return percent_text(error) if task == "classification" else number_text(error, 3)
