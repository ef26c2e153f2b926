"""The "data" of a scene file."""

from typing import Annotated

from pydantic import Field

from playground.files.documents import Section
from playground.limits import UserError
from playground.scene.scene import ModelEntry
from playground.workbench.scene_data import SceneData, non_empty
from playground.workbenches.sequences.samples import made, recipe_for
from playground.workbenches.sequences.scene import MAX_TEMPERATURE, MAX_TYPED, PAGE, Examples, SequenceScene

Typed = Annotated[str, Field(max_length=MAX_TYPED)]
Seed = Annotated[int, Field(ge=0, le=2**63)]


class _Recipe(Section):
    sample: str
    size: int | None = None
    gap: int | None = None
    seed: Seed = 0
    unseen_test: bool | None = None


class SequencesData(SceneData[SequenceScene]):
    lines: list[str] | None = None  # left out, they are made from the recipe
    test_lines: list[str] | None = None
    pairs: bool | None = None
    recipe: _Recipe | None = None
    prefix: Typed = ""
    temperature: Annotated[float, Field(ge=0, le=MAX_TEMPERATURE)] = 1.0
    draw: Seed = 0
    chosen: Typed = ""

    @classmethod
    def of(cls, scene: SequenceScene) -> "SequencesData":
        recipe = {} if scene.recipe is None else scene.recipe._asdict()
        return cls.model_construct(
            lines=list(scene.training.lines),
            test_lines=list(scene.test.lines),
            pairs=scene.paired,
            prefix=scene.prefix,
            temperature=scene.temperature,
            draw=scene.draw,
            chosen=scene.chosen,
            **non_empty(recipe={name: value for name, value in recipe.items() if value is not None}),
        )

    def scene(self, models: tuple[ModelEntry, ...]) -> SequenceScene:
        recipe = None if self.recipe is None else recipe_for(*self.recipe.model_dump().values())
        training, test = made(recipe) if recipe and self.lines is None else (Examples(), Examples())
        lines = training.lines if self.lines is None else tuple(self.lines)
        test_lines = test.lines if self.test_lines is None else tuple(self.test_lines)
        for line in (*lines, *test_lines):
            if line and line.splitlines() != [line]:
                raise UserError(f"The scene has a line with a line break in it: {line[:30]!r}.")
        paired = bool(lines) and all("\t" in line for line in lines) if self.pairs is None else self.pairs
        return SequenceScene(
            models,
            Examples(lines, paired),
            Examples(test_lines, paired),
            recipe,
            self.prefix,
            self.temperature,
            self.draw,
            self.chosen,
            view=PAGE,
            equal_scales=False,
        )
