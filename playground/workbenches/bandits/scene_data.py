"""The "data" of a scene file of bandits."""

from typing import Annotated

from pydantic import Field

from algorithms.bandits.arms import MAX_ARMS, Rewards
from playground.files.documents import plain
from playground.files.scene_schema import Many, invalid_scene
from playground.scene.scene import ModelEntry
from playground.workbench.scene_data import SceneData
from playground.workbenches.bandits.scene import MAX_HAND_PULLS, BanditScene, in_view, with_arms


class BanditData(SceneData[BanditScene]):
    means: Many[float]
    spreads: Many[float] | None = None
    rewards: Rewards = "gaussian"
    redrawn: bool = False
    sample: Annotated[str, Field(max_length=100)] = ""
    hidden: bool = False
    pulled: Annotated[Many[Annotated[int, Field(ge=0)]], Field(max_length=MAX_HAND_PULLS)] = Field(
        default_factory=list
    )
    chosen: Annotated[int, Field(ge=0, lt=MAX_ARMS)] = 0

    @classmethod
    def of(cls, scene: BanditScene) -> "BanditData":
        return cls.model_construct(**{name: plain(getattr(scene, name)) for name in cls.model_fields})

    def scene(self, models: tuple[ModelEntry, ...]) -> BanditScene:
        if max(self.pulled, default=-1) >= len(self.means):
            raise invalid_scene("it has a pull of an arm that does not exist")
        spreads = [1.0] * len(self.means) if self.spreads is None else self.spreads
        lists = {"means": tuple(self.means), "spreads": tuple(spreads), "pulled": tuple(self.pulled)}
        return in_view(with_arms(BanditScene(models), **self.model_dump() | lists))
