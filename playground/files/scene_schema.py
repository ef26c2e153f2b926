"""What every scene file holds around its data. None stands for a field that was left out."""

from typing import Annotated, Any, TypeVar

from pydantic import Field

from playground.files.documents import Section
from playground.files.trained_state import TrainedSection
from playground.limits import MAX_MODELS, UserError
from playground.workbench.registry import FIRST

_Item = TypeVar("_Item")
Many = Annotated[list[_Item], Field(fail_fast=True)]
Pair = Annotated[list[_Item], Field(min_length=2, max_length=2)]
Text = Annotated[str, Field(max_length=1_000_000)]  # a limit also makes pydantic refuse broken Unicode
Line = Many[Pair[float | None] | None]


class ModelSection(Section):
    model: Annotated[str, Field(max_length=100)]
    settings: dict[Annotated[str, Field(max_length=100)], Any] = Field(default_factory=dict)
    rule: str | None = None  # the user's code, which is kept even if it cannot run
    start: Many[float] | None = None
    start_seen: str = ""
    trained: TrainedSection | None = None


class ViewSection(Section):
    left: float
    right: float
    bottom: float
    top: float


class PinSection(Section):
    label: Text = ""
    boundary: Line = Field(default_factory=list)
    losses: Line = Field(default_factory=list)


class SceneDocument(Section):
    format: int = 1
    workbench: Annotated[str, Field(max_length=100)] = FIRST
    models: Annotated[list[ModelSection], Field(min_length=1, max_length=MAX_MODELS)]
    data: dict[str, Any] = Field(default_factory=dict)
    view: ViewSection | None = None
    equal_scales: bool | None = None
    pins: Annotated[list[PinSection], Field(max_length=1_000)] = Field(default_factory=list)


def invalid_scene(reason: str) -> UserError:
    """For a fault that no single field shows."""
    return UserError(f"The scene is not valid: {reason}.")
