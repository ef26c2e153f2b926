"""Turns pydantic's validation errors into plain sentences, for both settings and files."""

from collections.abc import Mapping
from typing import Any

_KINDS = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a finite number",
    "bool": "true or false",
    "string": "text",
    "list": "a list",
    "tuple": "a list",
    "dict": "an object",
    "model": "an object",
    "none": "null",
}
_REASONS = {
    "missing": "it is missing",
    "extra_forbidden": "there is no such field",
    "greater_than": "{it} should be more than {gt}",
    "greater_than_equal": "{it} should be at least {ge}",
    "less_than": "{it} should be less than {lt}",
    "less_than_equal": "{it} should be at most {le}",
    "too_long": "{it} has too many entries, and the limit is {max_length}",
    "too_short": "{it} has too few entries, and needs at least {min_length}",
    "string_too_long": "{it} is too long, and the limit is {max_length} characters",
    "string_too_short": "{it} should not be empty",
    "string_pattern_mismatch": "{it} is not written in the right form",
    "literal_error": "{it} should be {expected}",
    "enum": "{it} should be {expected}",
    "union_tag_invalid": "its {discriminator} should be one of {expected_tags}",
    "union_tag_not_found": "its {discriminator} is missing",
    "value_error": "{error}",
    "assertion_error": "{error}",
}


def plain_reason(fault: Mapping[str, Any], it: str = "it") -> str:
    """A clause such as "it should be at most 20", for one entry of `ValidationError.errors()`."""
    if fault["type"] in _REASONS:
        details = {name: _written(value) for name, value in fault.get("ctx", {}).items()}
        return _REASONS[fault["type"]].format(it=it, **details).rstrip(".")
    return f"{it} should be {_KINDS.get(fault['type'].split('_')[0], 'another kind of value')}"


def _written(value: object) -> str:
    if not isinstance(value, int | float):
        return str(value)
    return f"{int(value):,}" if abs(value) < 1e10 and value == int(value) else f"{value:.6g}"
