"""What the program remembers between launches, apart from the user's work."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from playground.files.atomic import make_folder, write_atomically
from playground.files.documents import read_small_json

_FILE_NAME = "preferences.json"
ThemeChoice = Literal["system", "light", "dark"]
TextSize = Literal[100, 115, 130, 150]  # percent


class Preferences(BaseModel):
    theme: ThemeChoice = "system"
    text_size: TextSize = 100
    workbench: str = ""  # the one that was last in view
    lesson: str = ""  # the key or path of the one that was open
    name: str = ""  # the student's, as they last gave it
    student_id: str = ""
    folded: list[str] = Field(default_factory=list)  # panels
    recent: list[Path] = Field(default_factory=list)
    switches: dict[str, bool] = Field(default_factory=dict)


def load_preferences(folder: Path) -> Preferences:
    """Load the preferences. A missing or damaged field gets its default, and the other fields are kept."""
    stored = read_small_json(folder / _FILE_NAME)
    preferences = Preferences()
    for name in Preferences.model_fields.keys() & stored if isinstance(stored, dict) else ():
        with suppress(ValueError):
            setattr(preferences, name, getattr(Preferences.model_validate({name: stored[name]}), name))
    return preferences


def preferences_bytes(preferences: Preferences) -> bytes:
    # Unlike pydantic's, this encoder can write a path that is not valid Unicode.
    return json.dumps(preferences.model_dump(), default=str, indent=2).encode()


def write_preferences(folder: Path, data: bytes) -> None:
    make_folder(folder)
    write_atomically(folder / _FILE_NAME, data)
