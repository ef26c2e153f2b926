"""Why JSON that someone typed cannot be read."""

import re
from json import JSONDecodeError

# A pattern for the text where the parser stopped, and the advice to give.
_FOUND = (
    (r"```", "remove the lines of ``` around it"),
    (r"//|/\*|#", "JSON has no comments"),
    (r"['‘’“”„]", 'text goes between plain double quotes, as in "name"'),
    (r"(True|False|None)\b", "write true, false and null in small letters"),
    (r"[^\S \t\r\n]", "a special space stands there, so type it again"),
    (r",\s*[\]}]", "remove the comma after the last entry"),
)
# How the parser's own message begins, and the remedy.
_SAID = (
    ("Invalid \\", "a backslash must be doubled"),
    ("Invalid control", "a closing quote is missing, or a line break is not written as \\n"),
    ("Unterminated", "a closing quote is missing, or the rest is cut off"),
    ("Expecting ','", "a comma or a closing bracket is missing"),
    ("Expecting ':'", "a colon is missing"),
    ("Expecting property", "a name in double quotes should stand there"),
    ("Extra data", "more follows after its end"),
)


def json_fault(error: JSONDecodeError) -> str:
    """A clause such as "line 3, column 1: JSON has no comments"."""
    return f"line {error.lineno}, column {error.colno}: {_cause(error)}"


def _cause(error: JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos : error.pos + 200]
    if not rest:
        return "it ends too soon"
    if before.endswith(",") and rest.startswith(("]", "}")):
        rest = "," + rest  # Python before 3.13 stops after the comma
    found = (cause for pattern, cause in _FOUND if re.match(pattern, rest))
    said = (cause for start, cause in _SAID if error.msg.startswith(start))
    return next(found, None) or next(said, "a value should stand there")
