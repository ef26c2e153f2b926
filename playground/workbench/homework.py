"""What lessons and marking need to know about a workbench's scenes."""

from typing import Generic

from playground.scene.scene import S


class Homework(Generic[S]):
    noun = "data"  # what a challenge asks the student to leave alone

    def keeps_data(self, original: S, scene: S, may_add: bool) -> bool:
        """Whether a student has left a challenge's data alone or, if that is allowed, only added to it."""
        return original.data == scene.data

    def other_changes(self, original: S, scene: S) -> dict[str, str]:
        """Return any changes other than to the data and the settings, as a mapping from id to description."""
        return {}

    def reseeded(self, scene: S, seed: int) -> S:
        """The scene with its sample drawn again, for one student."""
        return scene

    def waiting_message(self, scene: S) -> str:
        """A sentence to show while the models are hidden until the user has answered, and otherwise ""."""
        return ""

    def revealed(self, scene: S) -> S:
        """Return the scene with its hidden models shown, which ends the wait that `waiting_message`
        describes.
        """
        return scene
