"""LIBSVM's `label index:value ...` lines, in which an absent feature is 0."""

import re
from collections.abc import Iterable
from dataclasses import replace

from playground.limits import UserError

from .cells import quoted
from .packed import JOINT
from .reader import Reader
from .table import Table, assemble

_LINE = re.compile(r"[-+.,\deE]+(\s+(qid|\d+):[-+.\deE]+)*+")


def is_libsvm(opening: list[str]) -> bool:
    content = [text for line in opening if (text := line.partition("#")[0].strip())]
    return 2 * sum(":" in text and bool(_LINE.fullmatch(text)) for text in content) >= max(1, len(content))


def read_libsvm(text: Iterable[str], reader: Reader) -> Table:
    labels, packed, lines = [], [], []
    lowest, highest = 1, 1
    for number, line in enumerate(text, 1):
        if not (tokens := line.partition("#")[0].split()):
            continue
        features = _features(tokens, number)
        lowest, last = min(lowest, min(features, default=1)), max(features, default=1)
        highest = max(highest, last)
        reader.kind.check_width(highest)
        cells = ["0"] * (last + 1)
        for index, value in features.items():
            cells[index] = value
        labels.append(reader.blanked(tokens[:1])[0])
        packed.append(JOINT.join(reader.blanked(cells)))
        lines.append(number)
        reader.kind.check_rows(len(packed))

    # The label goes last, so that column 1 is the first feature. scikit-learn counts features from 0.
    for index, (row, label) in enumerate(zip(packed, labels, strict=True)):
        row += (JOINT + "0") * (highest - row.count(JOINT)) + JOINT + label
        packed[index] = row.partition(JOINT)[2] if lowest else row
        reader.report()
    names = [*(f"feature {index}" for index in range(lowest, highest + 1)), "target"]
    table = assemble(names, packed, lines, len(names), reader)
    return replace(table, decimal=".", declared_target=len(names) - 1)


def _features(tokens: list[str], number: int) -> dict[int, str]:
    if ":" in tokens[0]:
        raise UserError(f"Line {number} does not begin with a label.")
    if "," in tokens[0]:
        raise UserError(f"Line {number} has several labels, {quoted(tokens[0])}. A row may have only one.")
    features = {}
    for token in tokens[1:]:
        index, _, value = token.partition(":")
        if index.isdecimal() and len(index) < 10 and value:
            features[int(index)] = value
        elif index != "qid":
            raise UserError(f"Line {number}: expected index:value, not {quoted(token)}.")
    return features
