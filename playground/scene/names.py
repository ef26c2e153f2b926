"""The names that a user gives to classes, users, items and features."""

import re
from string import ascii_uppercase

from playground.limits import MAX_CLASSES, UserError

Names = tuple[str, ...]


def checked_name(typed: str, taken: Names, what: str, longest: int) -> str:
    """Return a valid name on one line with single spaces. `what` is the thing named, such as "class"."""
    name = " ".join(re.sub(r"[\0-\x1f\x7f-\x9f\ud800-\udfff]", " ", typed).split())
    if not 0 < len(name) <= longest:
        raise UserError(f"The {what} needs a name of 1 to {longest:,} characters.")
    if name in taken:
        raise UserError(f"Another {what} is already called {name[:40]!r}.")
    return name


def without(names: Names, at: int) -> Names:
    return names[:at] + names[at + 1 :]


def renamed(names: Names, at: int, typed: str, what: str, longest: int) -> Names:
    return (*names[:at], checked_name(typed, without(names, at), what, longest), *names[at + 1 :])


def with_new_class(names: Names, name: str | None = None) -> Names:
    """Add a class. If no name is given, it gets the first unused letter."""
    if len(names) >= MAX_CLASSES:
        raise UserError(f"A scene has at most {MAX_CLASSES} classes.")
    return (*names, name or next(letter for letter in ascii_uppercase if letter not in names))
