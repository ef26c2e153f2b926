"""A model's trained state to JSON and back. docs/files.md describes the format."""

import base64
import math
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from algorithms.core.arrays import Array
from playground.files.documents import Section
from playground.scene.examples import ExampleSet
from playground.scene.trained import Status, TrainedState

MOST_LISTED = 2_000  # numbers; a larger array is packed, which is smaller and far quicker
MAX_CURVE_ROWS, CURVE_COLUMNS = 10_000, 5
TYPES = {"float64": "<f8", "float32": "<f4", "int32": "<i4"}
Count = Annotated[int, Field(ge=0, lt=2**31)]


class ArraySection(Section):
    type: Literal["float64", "float32", "int32"] = "float64"
    shape: Annotated[list[Count], Field(max_length=4)]
    values: Annotated[list[float], Field(fail_fast=True)] | None = None
    packed: str | None = None


class TrainedSection(Section):
    steps: Annotated[int, Field(ge=1, lt=10**15)]
    epoch: Count = 0
    status: Status = "stopped"
    arrays: Annotated[dict[Annotated[str, Field(max_length=100)], ArraySection], Field(max_length=100)]
    seen: str = ""
    curve: ArraySection | None = None


def trained_to_json(state: TrainedState) -> dict[str, Any]:
    return {
        "steps": state.steps,
        "epoch": state.epoch,
        "status": state.status,
        "arrays": {name: _array_to_json(array) for name, array in state.arrays.items()},
        "seen": examples_to_json(state.seen),
        "curve": None if state.curve is None else _array_to_json(state.curve),
    }


def trained_from_json(section: TrainedSection) -> TrainedState:
    """Decode a trained state, or raise ValueError if it is damaged.

    It is not checked against its model here.
    """
    arrays = {name: _array_from_json(name, array) for name, array in section.arrays.items()}
    seen = examples_from_json(section.seen)
    return TrainedState(section.steps, section.epoch, section.status, arrays, seen, _curve(section))


def _curve(section: TrainedSection) -> Array | None:
    if section.curve is None:
        return None
    rows = _array_from_json("curve", section.curve).astype(float)
    if rows.shape[1:] != (CURVE_COLUMNS,) or len(rows) > MAX_CURVE_ROWS:
        raise ValueError(f"'curve' must have {CURVE_COLUMNS} columns, and at most {MAX_CURVE_ROWS:,} rows.")
    if not (np.diff([0, *rows[:, 0], section.steps]) >= 0).all():
        raise ValueError("The first column of 'curve' must hold the run's steps, in rising order.")
    return rows


def examples_to_json(examples: ExampleSet) -> str:
    return _packed(examples.fingerprints, "<u8")


def examples_from_json(text: str) -> ExampleSet:
    return ExampleSet.of(_unpacked("seen", text, "<u8"))


def _array_to_json(array: Array) -> dict[str, Any]:
    kind = array.dtype.name if array.dtype.kind == "f" else "int32"
    described = {"type": kind, "shape": list(array.shape)}
    if array.size <= MOST_LISTED and np.isfinite(array).all():
        return described | {"values": array.ravel().tolist()}
    return described | {"packed": _packed(array, TYPES[kind])}


def _array_from_json(name: str, section: ArraySection) -> Array:
    """Decode an array. Memory is allocated for the numbers in the file, not for the shape that it claims."""
    if section.packed is None:
        flat = np.array(section.values or [], float)
        with np.errstate(all="ignore"):
            typed = flat.astype(TYPES[section.type])
        if section.type == "int32" and not np.array_equal(typed, flat):
            raise ValueError(f"{name!r} must hold whole numbers.")
    elif section.values is None:
        typed = _unpacked(name, section.packed, TYPES[section.type])
    else:
        raise ValueError(f'{name!r} has both "values" and "packed".')
    if len(typed) != math.prod(section.shape):
        raise ValueError(f"{name!r} has {len(typed):,} numbers, which do not fill the shape {section.shape}.")
    return typed.reshape(section.shape)


def _packed(array: Array, dtype: str) -> str:
    return base64.b64encode(array.astype(dtype).tobytes()).decode()


def _unpacked(name: str, text: str, dtype: str) -> Array:
    try:
        return np.frombuffer(base64.b64decode(text, validate=True), dtype)
    except ValueError:
        raise ValueError(f"The packed numbers of {name!r} are damaged.") from None
