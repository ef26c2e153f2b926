"""Edits to a scene's lines."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from playground.workbenches.sequences.samples import OWN_TEXT, made, recipe_for
from playground.workbenches.sequences.scene import Examples, Recipe, SequenceScene


def replace_lines(scene: SequenceScene, first: int, count: int, lines: Sequence[str]) -> SequenceScene:
    """Replace `count` training lines, beginning at `first`, with these lines."""
    old = scene.training.lines
    known = {line: line for line in old[first : first + count]}  # so that the undo history shares them
    new = (*old[:first], *(known.get(line, line) for line in lines), *old[first + count :])
    scroll = scene.scroll if scene.scroll[0] < len(new) else (0, 0)
    edited = replace(scene, training=Examples(new, scene.paired), scroll=scroll)
    if _is_another_text(old, new) or scene.recipe == Recipe(OWN_TEXT):
        return replace(edited, test=Examples((), scene.paired), recipe=None)
    # A test line that the user types becomes a training line.
    if typed := set(lines).difference(old).intersection(scene.test.lines):
        held_out = tuple(line for line in scene.test.lines if line not in typed)
        return replace(edited, test=Examples(held_out, scene.paired))
    return edited


def _is_another_text(old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether the texts share so little that the old test lines and the sample's credit no longer apply."""
    before, after = ({line for line in lines if line.strip()} for lines in (old, new))
    shared = len(before & after)
    return bool(before) and (not shared or 2 * shared < min(len(before), len(after)))


def set_paired(scene: SequenceScene, paired: bool) -> SequenceScene:
    training, test = (Examples(part.lines, paired) for part in (scene.training, scene.test))
    return replace(scene, training=training, test=test, recipe=None, prefix="", chosen="")


def clear(scene: SequenceScene) -> SequenceScene:
    empty = Examples((), scene.paired)
    return replace(scene, training=empty, test=empty, recipe=None, prefix="", chosen="", scroll=(0, 0))


def change_recipe(scene: SequenceScene, **changes: Any) -> SequenceScene:
    """Generate the sample again. Lines that the user has typed are kept, above the sample's lines."""
    if scene.recipe is None:
        return scene
    recipe = recipe_for(*scene.recipe._replace(**changes))
    training, test = made(recipe)
    typed = Counter(scene.training.used()) - Counter(
        line for part in made(scene.recipe) for line in part.lines
    )
    training = Examples((*typed.elements(), *training.lines), scene.paired)
    return replace(scene, training=training, test=test, recipe=recipe, chosen="", scroll=(0, 0))


def held_out_share(scene: SequenceScene) -> float:
    return len(scene.test.lines) / max(len(scene.training.used()) + len(scene.test.lines), 1)


def hold_out(scene: SequenceScene, share: float) -> SequenceScene:
    """Hold out this share of all lines for testing. A hash of each line decides, so it is repeatable."""
    lines = [*scene.training.used(), *scene.test.lines]
    order = sorted(range(len(lines)), key=lambda at: zlib.crc32(lines[at].encode(errors="replace")))
    held = set(order[: min(round(share * len(lines)), len(lines) - 1)])
    training, test = (
        Examples(tuple(line for at, line in enumerate(lines) if (at in held) == is_test), scene.paired)
        for is_test in (False, True)
    )
    return replace(scene, training=training, test=test, scroll=(0, 0))
