"""The glossary: what the terms in legends, charts and lists of numbers mean."""

import re
from collections.abc import Mapping

TERMS = {
    "step": "One update of the model. The timeline can go back to any step.",
    "epoch": "One pass through all of the training data.",
    "loss": "The number that training tries to make small.",
    "loss before": "The loss one step earlier.",
    "data loss": "The part of the loss that measures the fit to the data, without the penalty.",
    "penalty": "What is added to the loss for large weights, to keep the model simple.",
    "train": "Measured on the data that the model learns from.",
    "training": "Measured on the data that the model learns from.",
    "test": "Measured on data that the model never learns from.",
    "validation": "Measured on training data that was set aside, in order to choose a setting.",
    "gradient": "The direction in which the loss rises fastest. Descent moves in the opposite direction.",
    "learning rate": "The number that the gradient is multiplied by to give a step.",
    "log loss": "The mean of −log of the probability given to the right answer. Also called cross-entropy.",
    "log-likelihood": "The log of the probability that the model gives to the data. Higher is better.",
    "prior": "What is believed before the data are seen.",
    "likelihood": "How probable the data are, for each value of the parameters.",
    "posterior": "What is believed after the data are seen: the prior times the likelihood, rescaled.",
    "η": "The learning rate: what the gradient is multiplied by to make a step.",
    "damping μ": "With a large μ the step is short and follows the gradient. With 0 it is Newton's step.",
    "duality gap": "About how far the objective is above its minimum.",
    "λ": "The strength of the penalty. A larger one gives smaller weights.",
    "θ": "The model's weights.",
    "batch": "The examples whose gradient makes one step.",
    "squared error": "The square of the gap between a prediction and its target.",
    "objective": "The number that training tries to make small, with any penalty.",
    "its largest": "Different kinds of loss have different scales. Compare their shapes, not their heights.",
    "accuracy": "The share of predictions that are right.",
    "confusion matrix": "For each true class, a row that counts what was predicted.",
    "below 0": "A negative number. The stronger the blue, the larger it is.",
    "above 0": "A positive number. The stronger the orange, the larger it is.",
    "pinned": "An earlier result, drawn faintly so that you can compare with it.",
}


def meaning(text: str, own: Mapping[str, str]) -> str:
    """Explain the text, or else the longest term in it. `own` has a workbench's terms, in lower case."""
    terms, text = {**TERMS, **own}, text.lower()
    found = [
        term
        for term in terms
        if term == text or (not _is_letter(term) and re.search(rf"(?<!\w){re.escape(term)}s?(?!\w)", text))
    ]
    return terms[max(found, key=len)] if found else ""


def _is_letter(term: str) -> bool:
    """A Latin letter means too many things to be explained in the middle of a phrase."""
    return len(term) == 1 and term.isascii()
