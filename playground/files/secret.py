"""Keeping an answer, such as the means of secret arms, out of sight in a scene's file.

This is not encryption. The program has to read the answer back, so anyone who studies this file can too.
"""

import base64
import hashlib
import json
from collections.abc import Collection
from typing import Any

from playground.files.scene_schema import invalid_scene

FIELD = "secret"
MAX_LETTERS = 100_000


def with_secret(data: dict[str, Any], names: Collection[str]) -> dict[str, Any]:
    """A scene's data, with these fields scrambled into one."""
    if not names:
        return data
    text = json.dumps({name: data[name] for name in names})
    others = {name: value for name, value in data.items() if name not in names}
    return others | {FIELD: base64.b64encode(_scrambled(text.encode())).decode()}


def without_secret(data: dict[str, Any]) -> dict[str, Any]:
    if FIELD not in data:
        return data
    others = {name: value for name, value in data.items() if name != FIELD}
    try:
        fields: dict[str, Any] = json.loads(_scrambled(base64.b64decode(data[FIELD][:MAX_LETTERS])))
        return others | fields
    except (ValueError, TypeError, KeyError, RecursionError):
        raise invalid_scene(f'its "{FIELD}" is damaged') from None


def _scrambled(content: bytes) -> bytes:
    """Scramble or unscramble. Applying it twice returns the original bytes."""
    mask = hashlib.shake_128(b"ml-playground").digest(len(content))
    return bytes(byte ^ other for byte, other in zip(content, mask, strict=True))
