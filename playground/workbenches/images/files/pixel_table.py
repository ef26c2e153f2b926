"""A table with a row for each picture: a square number of pixels, and a label before or after them."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from algorithms.core.arrays import Array
from algorithms.vision.pictures import MAX_PICTURES
from playground.files.tables import (
    Named,
    Table,
    TableKind,
    categories,
    columns_csv,
    find_column,
    number_matrix,
    quoted,
    read_as_chosen,
)
from playground.files.tables.cells import is_word
from playground.files.tables.notes import doubtful_header
from playground.files.tables.numerals import bare_value
from playground.limits import MAX_CLASSES, UserError
from playground.wording import first_few
from playground.workbench.importing import ReportProgress
from playground.workbenches.images.files.found import (
    Found,
    Layout,
    from_numbers,
    is_square,
    listed,
    without_common_start,
)
from playground.workbenches.images.scene import ImagesScene

MOST_OTHER_COLUMNS = 8
PIXEL_TABLE = TableKind(
    numbers=2, max_rows=MAX_PICTURES, max_columns=64 * 64 + MAX_CLASSES + 1, max_bytes=160_000_000
)
_LABEL = re.compile(r"(?i)labels?|class(es)?|targets?|digit|category|character|y")
_ID = re.compile(r"(?i)(image_?)?id|index|row|unnamed: 0|column 1")
_SPLIT = "set"  # the column in which our own export says "training" or "test"


def read_pixel_table(path: Path, like: Layout, choices: Mapping[str, str], progress: ReportProgress) -> Found:
    table = read_as_chosen(path, choices, PIXEL_TABLE, lambda share: progress(0.6 * share))
    columns, notes, test = list(range(len(table.names))), [*table.notes, *doubtful_header(table)], None
    if table.names[-1] == _SPLIT and not is_square(len(columns) - 1):
        test = np.array(table.cells(columns.pop())) == "test"
    if one_hot := _one_hot_columns(table, columns, choices):
        label, pixel_columns = one_hot[0], [column for column in columns if column not in one_hot]
        codes, names = _one_hot_classes(table, one_hot)
        notes.append(f"The {'first' if label == 0 else 'last'} {len(one_hot)} columns are one-hot labels.")
    else:
        label, pixel_columns = _label_and_pixels(table, columns, like, choices)
        codes, names = categories(table, label)
        if unused := [table.names[column] for column in sorted({*columns} - {label, *pixel_columns})]:
            notes.append(
                f"Columns left out because they are neither pixels nor the label: {listed(unused, 8)}."
            )
    values = number_matrix(table, pixel_columns, np.float32, lambda share: progress(0.6 + 0.3 * share))
    usable = np.flatnonzero((codes >= 0) & ~np.isnan(values).any(axis=1))
    if skipped := table.rows - len(usable):
        gaps = np.setdiff1d(np.arange(table.rows), usable)
        first = table.place(int(gaps[0])).lower()
        if len(empty := np.flatnonzero(np.isnan(values).all(axis=0))):
            raise UserError(f"The pixel column {quoted(table.names[pixel_columns[empty[0]]])} is empty.")
        if not len(usable):
            raise UserError(f"Every row lacks its label or a pixel, beginning with {first}.")
        lines = first_few([f"{table.lines[row]:,}" for row in gaps], 6)
        notes.append(f"Lines left out because they lack their label or a pixel: {lines}.")
        values, test = values[usable], None if test is None else test[usable]
    layout = like._replace(label_first=label < pixel_columns[0])
    labels = [names[code] for code in codes[usable]]
    found = from_numbers(values, labels, layout, lambda share: progress(0.9 + 0.1 * share), test)
    return found._replace(notes=(*notes, *found.notes), skipped=skipped)


def _one_hot_columns(table: Table, columns: list[int], choices: Mapping[str, str]) -> list[int]:
    """Columns after or before a square number of pixels, in which each row has a single 1 among 0s."""
    counts = [count for count in range(2, MAX_CLASSES + 1) if is_square(len(columns) - count)]
    ends = [end for count in counts for end in (columns[-count:], columns[:count])]
    return [] if "label" in choices else next((end for end in ends if _is_one_hot(table, end)), [])


def _is_one_hot(table: Table, columns: list[int]) -> bool:
    """Judged by the sample's rows that have no gap. There must be more than one class."""
    rows = np.array([list(map(bare_value, table.sample[column])) for column in columns], float).T
    whole = rows[~np.isnan(rows).any(axis=1)]
    return 2 * len(whole) > len(rows) and bool(_has_single_one(whole).all()) and whole.any(axis=0).sum() > 1


def _has_single_one(rows: Array) -> Array:
    return np.asarray(((rows == 1).sum(axis=1) == 1) & ((rows == 0).sum(axis=1) == rows.shape[1] - 1))


def _one_hot_classes(table: Table, columns: list[int]) -> tuple[Array, tuple[str, ...]]:
    """Each row's class, or −1 if it has not exactly one; and the classes' names."""
    values = number_matrix(table, columns)
    names = [table.names[column] for column in columns]
    if not table.has_header or not all(map(is_word, names)):
        names = list(map(str, range(len(columns))))
    return np.where(_has_single_one(values), values.argmax(axis=1), -1), tuple(without_common_start(names))


def _label_and_pixels(
    table: Table, columns: list[int], like: Layout, choices: Mapping[str, str]
) -> tuple[int, list[int]]:
    if pixels := _numbered_pixels(table, columns):
        return _label_among(table, sorted(set(columns) - set(pixels)), choices), pixels
    columns = columns[1:] if _begins_with_id(table, columns) else columns
    label = _label_at_an_end(table, columns, like, choices)
    return label, [column for column in columns if column != label]


def _numbered_pixels(table: Table, columns: list[int]) -> list[int]:
    """Columns such as pixel0 to pixel783, in the order of their numbers. A file may have 10 before 2."""
    series: dict[str, dict[int, int]] = {}
    for column in columns if table.has_header else ():
        if found := re.fullmatch(r"(\D*)(\d{1,4})", table.names[column]):
            series.setdefault(found[1], {})[int(found[2])] = column
    numbered = max(series.values(), key=len, default={})
    if not is_square(len(numbered)) or not 0 < len(columns) - len(numbered) <= MOST_OTHER_COLUMNS:
        return []
    is_whole = max(numbered) - min(numbered) == len(numbered) - 1
    return [numbered[number] for number in sorted(numbered)] if is_whole else []


def _label_among(table: Table, others: list[int], choices: Mapping[str, str]) -> int:
    if "label" in choices:
        if (label := find_column(table, choices["label"])) not in others:
            raise UserError(f"{quoted(table.names[label])} cannot be the label, since it is a pixel.")
        return label
    named = [column for column in others if _LABEL.fullmatch(table.names[column])]
    likely = named or [column for column in others if not _ID.fullmatch(table.names[column])] or others
    if len(likely) > 1:
        names = listed([table.names[column] for column in likely])
        raise UserError(f"Any of {names} could be the label. Choose the label column (--label).")
    return likely[0]


def _begins_with_id(table: Table, columns: list[int]) -> bool:
    may_be = is_square(len(columns) - 2) and bool(_ID.fullmatch(table.names[0]) or not table.has_header)
    return may_be and len(set(table.sample[0])) == len(table.sample[0])


def _label_at_an_end(table: Table, columns: list[int], like: Layout, choices: Mapping[str, str]) -> int:
    if not is_square(len(columns) - 1):
        lacks = " It seems to have no labels." if is_square(len(columns)) else ""
        raise UserError(
            f"A table of pictures needs a label and a square number of pixels, such as 65 or 785 columns, "
            f"and this one has {len(columns):,}.{lacks}"
        )
    label = (
        find_column(table, choices["label"]) if "label" in choices else _label_column(table, columns, like)
    )
    if label not in columns:
        raise UserError(
            f"{quoted(table.names[label])} cannot be the label, because the rest is not a square."
        )
    return label


def _label_column(table: Table, columns: list[int], like: Layout) -> int:
    """The first or last column: by its heading, by holding text, or by being unlike the pixel next to it."""
    first, last = ends = columns[0], columns[-1]
    named = [end for end in ends if _LABEL.fullmatch(table.names[end])]
    texts = [end for end in ends if not table.is_numeric(end)]
    if len(named) == 1 or len(texts) == 1:
        return (named if len(named) == 1 else texts)[0]
    corners = number_matrix(table, [first, columns[1], last, columns[-2]])
    corners = corners[~np.isnan(corners).any(axis=1)]
    likeness = []
    for own, beside in (corners.T[:2], corners.T[2:]):
        if 1 < len(np.unique(own)) <= MAX_CLASSES:
            correlation = abs(np.corrcoef(own, beside)[0, 1]) if np.ptp(beside) else 0.0
            likeness.append(max(float(np.mean(own == beside)), correlation))
        else:
            likeness.append(2.0 if len(np.unique(own)) > 1 else 3.0)
    if abs(likeness[0] - likeness[1]) >= 0.2 and min(likeness) < 2:
        unlike = int(np.argmin(likeness))
        # An end whose values never repeat may be a noisy pixel, if the other end could also be the label.
        if len(np.unique(corners[:, 2 * unlike])) < len(corners) or max(likeness) >= 2:
            return ends[unlike]
    if like.label_first is not None:
        return first if like.label_first else last
    raise UserError(
        f"It is unclear whether the first or the last column is the label, of up to {MAX_CLASSES} classes. "
        f"Choose column {first + 1} or {last + 1} as the label column (--label)."
    )


def pictures_csv(scene: ImagesScene) -> str:
    pictures = scene.pictures
    header = ["label", *(f"pixel{number}" for number in range(pictures.side**2)), _SPLIT]
    pixels = pictures.pixels.reshape(len(pictures.pixels), pictures.side**2)
    split = Named(("training", "test"), pictures.test.astype(int))
    return columns_csv(header, [Named(scene.class_names, pictures.labels), *pixels.T, split])
