"""Messages between the program and the child: JSON, followed by the bytes of any arrays.

Reading a message can only make numbers, text, containers, numeric arrays and random generators.
"""

import json
import struct
from typing import IO, Any

import numpy as np

MAX_JSON_BYTES = 20_000_000
MAX_ARRAY_BYTES = 400_000_000
_SIZES = struct.Struct("<QQ")
_DTYPES = {np.dtype(code).str for code in "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16".split()}  # noqa: SIM905
_CONTAINERS: dict[str, Any] = {"list": list, "tuple": tuple, "set": set}


class Unsendable(Exception):
    """Its argument describes the value, as in "a function"."""


def pack(value: Any) -> bytes:
    arrays = bytearray()
    text = json.dumps(_encoded(value, arrays)).encode()
    if len(text) > MAX_JSON_BYTES or len(arrays) > MAX_ARRAY_BYTES:
        raise Unsendable("a value that is too large")
    return _SIZES.pack(len(text), len(arrays)) + text + arrays


def read(stream: IO[bytes]) -> tuple[bytes, bytes] | None:
    """One message for `unpack`, or None if the stream has ended or holds something else."""
    head = stream.read(_SIZES.size)
    if len(head) < _SIZES.size:
        return None
    text_size, array_size = _SIZES.unpack(head)
    if text_size > MAX_JSON_BYTES or array_size > MAX_ARRAY_BYTES:
        return None
    text, arrays = stream.read(text_size), stream.read(array_size)
    return (text, arrays) if (len(text), len(arrays)) == (text_size, array_size) else None


def unpack(text: bytes, arrays: bytes) -> Any:
    """ValueError if the message is damaged."""
    try:
        return _Decoder(arrays).decoded(json.loads(text))
    except (TypeError, LookupError, RecursionError, OverflowError) as error:
        raise ValueError("The message is damaged.") from error


def _encoded(value: Any, arrays: bytearray) -> Any:
    """Anything but a number, text or None becomes a list that begins with the name of its kind."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, int) and value.bit_length() > 1000:
        raise Unsendable("a number that is too large")
    if value is None or isinstance(value, int | float | str):
        return value
    if isinstance(value, np.ndarray):
        if value.dtype.str not in _DTYPES:
            raise Unsendable("an array of something other than numbers")
        if len(arrays) + value.nbytes > MAX_ARRAY_BYTES:
            raise Unsendable("a value that is too large")
        arrays += value.tobytes()
        return ["array", value.dtype.str, value.shape]
    for kind, container in _CONTAINERS.items():
        if isinstance(value, container):
            return [kind, *(_encoded(item, arrays) for item in value)]
    if isinstance(value, dict):
        return ["dict", *(_encoded(item, arrays) for item in value.items())]
    if isinstance(value, np.random.Generator):
        return ["rng", value.bit_generator.state]
    raise Unsendable(f"a {type(value).__name__}")


class _Decoder:
    def __init__(self, arrays: bytes) -> None:
        self._arrays, self._position = arrays, 0

    def decoded(self, value: Any) -> Any:
        if isinstance(value, dict):
            raise TypeError
        if not isinstance(value, list):
            return value
        kind, *parts = value
        if kind == "array":
            return self._array(*parts)
        if kind == "rng":
            rng = np.random.default_rng(0)
            rng.bit_generator.state = parts[0]
            return rng
        return (dict if kind == "dict" else _CONTAINERS[kind])([self.decoded(part) for part in parts])

    def _array(self, dtype: str, shape: list[int]) -> Any:
        if dtype not in _DTYPES or not all(type(side) is int and 0 <= side < 2**31 for side in shape):
            raise TypeError
        array = np.ndarray(shape, dtype, self._arrays, self._position)  # refuses to reach past the bytes
        self._position += array.nbytes
        return array.copy()
