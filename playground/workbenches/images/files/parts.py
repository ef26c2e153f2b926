"""Names of folders, files and arrays that stand for a part of a data set, and not for a class."""

import re
from typing import Literal

Part = Literal["training", "test", "validation"]
_WORDS: dict[Part, str] = {
    "training": "train(ing)?",
    "test": "test(ing)?|t10k",
    "validation": "val(id(ation)?)?|dev|eval",
}
_PATTERNS = {
    part: re.compile(rf"(?i)(?<![a-z])({words})(sets?|data|images)?(?![a-z])")
    for part, words in _WORDS.items()
}


def part_of(name: str) -> Part | None:
    """The part that a name stands for, such as "training" for `train`, `training_set` and `seg_train`."""
    return next((part for part, pattern in _PATTERNS.items() if pattern.search(name)), None)


def without_part(name: str) -> str:
    """The name without words such as "train" and "test", so that the parts of one set get the same name."""
    for pattern in _PATTERNS.values():
        name = pattern.sub("", name)
    return name.strip("_-. ")
