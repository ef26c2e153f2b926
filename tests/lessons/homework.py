"""A small piece of homework, and hand-ins for it as anyone might write them."""

import json
from pathlib import Path

from playground.lessons.lesson_file import read_lesson

FIXTURES = Path(__file__).parent / "fixtures"
PATH = FIXTURES / "format-2.lesson"
LESSON = read_lesson(PATH)


def scene(model="knn", recipe=None, **settings):
    recipe = {"sample": "moons", "size": 80, "noise": 0.3, "test_share": 0.25} | (recipe or {})
    return {"format": 1, "models": [{"model": model, "settings": settings}], "recipe": recipe}


def hand_in(path, name="Ada", pages=None, **fields):
    right = [None, {"choice": 1}, {"scene": scene(k=3)}, {"number": 60}]
    path.parent.mkdir(parents=True, exist_ok=True)
    document = {"format": 1, "lesson": LESSON.title, "name": name, "pages": right if pages is None else pages}
    path.write_text(json.dumps(document | fields), encoding="utf-8")
    return path


def revised(lesson, index, **fields):
    pages = list(lesson.pages)
    content = type(pages[index].content).model_validate(pages[index].content.model_dump() | fields)
    pages[index] = pages[index]._replace(content=content)
    return lesson._replace(pages=tuple(pages))
