"""What a student has done on one page, and how that is written in a progress file or a hand-in."""

from typing import Annotated, Any, NamedTuple

from pydantic import ConfigDict, Field, ValidationError

from playground.files.documents import Section, refusal
from playground.files.scene_file import scene_from_json, scene_to_json
from playground.lessons.formula_answers import answer_latex
from playground.lessons.lesson import PageContent
from playground.limits import UserError
from playground.scene.scene import Scene

Count = Annotated[int, Field(ge=0, lt=10**9)]


class Work(NamedTuple):
    scene: Scene | None = None  # None while it is the page's own
    model: int = 0  # the one of the scene's models that is judged
    choice: int | None = None
    number: float | None = None
    number_as_typed: str = ""  # only if it was typed as a percentage or a fraction
    formula: str = ""  # as typed, even if it cannot be read
    text: str = ""
    revealed: bool = False  # a prediction's result, with or without a choice
    committed: bool = False  # the sealed test data has been opened for this scene
    commits: int = 0  # Reset This Page keeps this count and the next
    hints: int = 0
    # The fields below only show progress. Marking looks more closely at a page that claims to be solved, but
    # does not trust the claim.
    seen: bool = False
    solved: bool = False
    number_is_right: bool | None = None
    formula_is_right: bool | None = None
    code_passes: bool = False  # on the visible cases

    @property
    def substance(self) -> tuple[object, ...]:
        """The student's scene and answers, without the fields that only show progress."""
        return self.scene, self.choice, self.number, self.formula, self.text

    @property
    def is_begun(self) -> bool:
        return self.substance != Work().substance

    def open_parts(self, content: PageContent) -> list[str]:
        """Describe each task on the page that is not done yet."""
        uncommitted = content.is_sealed and not self.committed
        parts = {
            "no option is picked": content.has_options and self.choice is None,
            "the number is missing": content.number is not None and self.number is None,
            f"the formula {'cannot be read' if self.formula.strip() else 'is missing'}": (
                content.formula is not None and not answer_latex(content.formula, self.formula)
            ),
            "the written answer is missing": content.writing is not None and not self.text.strip(),
            "the code does not pass its checks": content.coding is not None and not self.code_passes,
            "the challenge is not committed": uncommitted,
            "the challenge is not solved": content.challenge is not None and not (self.solved or uncommitted),
        }
        return [words for words, is_open in parts.items() if is_open]

    def is_done(self, content: PageContent) -> bool:
        return not self.open_parts(content) and (self.seen or content.parts > 0)


class _WorkSection(Section):
    model_config = ConfigDict(extra="ignore")  # a later version may add fields

    scene: dict[str, Any] | None = None
    model: Count = 0
    choice: Count | None = None
    number: float | None = None
    number_as_typed: str = ""
    formula: str = ""
    text: str | None = None
    revealed: bool = False
    committed: bool = False
    commits: Count = 0
    hints: Count = 0
    seen: bool = False
    solved: bool = False
    number_is_right: bool | None = None
    formula_is_right: bool | None = None
    code_passes: bool = False


def work_to_json(work: Work) -> dict[str, Any]:
    """Encode only the fields that differ from those of an untouched page."""
    fields = {name: value for name, value in work._asdict().items() if value != Work._field_defaults[name]}
    return fields if work.scene is None else fields | {"scene": scene_to_json(work.scene)}


def work_from_json(value: Any, with_scene: bool = True) -> Work:
    try:
        section = _WorkSection.model_validate({} if value is None else value)
    except ValidationError as error:
        raise refusal(error, "page") from None
    scene = scene_from_json(section.scene) if with_scene and section.scene is not None else None
    if scene is not None and section.model >= len(scene.models):
        raise UserError(f"The scene has no model {section.model + 1}.")
    work = Work(**{name: getattr(section, name) for name in Work._fields})
    revealed = work.revealed or work.choice is not None
    return work._replace(
        scene=scene, model=work.model if scene else 0, text=section.text or "", revealed=revealed
    )
