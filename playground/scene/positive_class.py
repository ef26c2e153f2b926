"""The class that recall, precision, misses and false alarms are about."""

from typing import Any, Protocol, TypeGuard, runtime_checkable

from playground.scene.scene import Scene


@runtime_checkable
class HasPositiveClass(Protocol):
    """A scene whose measures single out one class."""

    @property
    def positive(self) -> str:
        """The name that the user has chosen, or "" for the default."""

    @property
    def positive_choices(self) -> tuple[str, ...]:
        """The classes' names, or none while the scene is not about classifying."""

    @property
    def positive_name(self) -> str: ...

    def with_positive(self, name: str) -> Any:
        """The edited scene. UserError if there is no such class."""


def has_classes(scene: object) -> TypeGuard[HasPositiveClass]:
    return isinstance(scene, HasPositiveClass) and bool(scene.positive_choices)


def keeping_positive(before: Scene, after: Scene) -> Scene:
    """`after` with the class that was chosen in `before`, if it has that class and no choice of its own."""
    if (
        has_classes(before)
        and has_classes(after)
        and not after.positive
        and before.positive in after.positive_choices
    ):
        kept: Scene = after.with_positive(before.positive)
        return kept
    return after
