"""A scene or a lesson as one HTML file that needs no server, network or install."""

import html
import json
import math
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from string import Template

from playground.figures.film import Film, Json, Showing
from playground.files.scene_file import SCENE_SUFFIX, scene_bytes
from playground.lessons.copies import without_solutions_on_canvas
from playground.lessons.handout import printed_questions
from playground.lessons.lesson import Lesson, Page, PageContent
from playground.lessons.rules import opening_scene
from playground.limits import UserError
from playground.render.qt.surface import MEASURER
from playground.render.theme import LIGHT
from playground.render.web import Pool
from playground.resources import ASSETS
from playground.scene.scene import Scene
from playground.ui.lessons.rich_text import label_html, web_html
from playground.workbench.model_edits import change_settings, model_titles
from playground.workbench.registry import workbench_of

MAX_VARIED, MAX_RUNS, MAX_BYTES = 2, 200, 100_000_000
MOST_FRAMES, FEWEST_FRAMES, ALL_FRAMES = 30, 4, 120  # of one run, and of all of a page's runs together
Varied = Mapping[str, Sequence[str]]  # a setting's name, and its values as they are typed
Report = Callable[[float], object]


def scene_as_lesson(scene: Scene, title: str = "", **shown: object) -> Lesson:
    """A lesson of one page with no text. `shown` are fields of that page, such as its inspector."""
    return Lesson(title or model_titles(scene)[0], (Page(PageContent.model_validate(shown), scene),))


def split_values(text: str) -> list[str]:
    """Values are separated by commas, or by semicolons where a value itself has commas."""
    return [value.strip() for value in text.split(";" if ";" in text else ",") if value.strip()]


class WebPage:
    """Making it checks the request at once. `html` then trains and draws, and may run on a worker."""

    def __init__(self, lesson: Lesson, varied: Varied) -> None:
        if len(varied) > MAX_VARIED:
            raise UserError(f"At most {MAX_VARIED} settings can be varied.")
        lesson = without_solutions_on_canvas(lesson)
        self._lesson, self._varied = lesson, varied
        scenes = [opening_scene(page) for page in lesson.pages]
        self._names = [[name for name in varied if _models_with(scene, name)] for scene in scenes]
        for name in varied:
            if not any(name in names for names in self._names):
                raise UserError(f"No model here has a setting {name!r} to vary.")
        counts = [
            len(scene.models) * math.prod(len(varied[name]) for name in names)
            for scene, names in zip(scenes, self._names, strict=True)
        ]
        if (runs := sum(counts)) > MAX_RUNS:
            raise UserError(f"That needs {runs:,} runs, and the limit is {MAX_RUNS}. Give fewer values.")
        self._runs, self._done = runs, 0
        self._variants = [
            self._varied_scenes(scene, names) for scene, names in zip(scenes, self._names, strict=True)
        ]

    def html(self, report: Report) -> bytes:
        pool, self._done = Pool(), 0
        pages = [self._page(at, pool, report) for at in range(len(self._lesson.pages))]
        data = (
            f'{{"pages":{json.dumps(pages, separators=(",", ":"), ensure_ascii=False)},"pool":{pool.json()}}}'
        )
        page, style, script = (
            (ASSETS / f"web/page.{kind}").read_text(encoding="utf-8") for kind in ("html", "css", "js")
        )
        # With every "<" escaped, no user's text can end the script element.
        parts = {"title": html.escape(self._lesson.title), "data": data.replace("<", "\\u003c")}
        return Template(page).substitute(parts, style=style, script=script).encode("utf-8", "replace")

    def _varied_scenes(self, scene: Scene, names: list[str]) -> list[Scene]:
        scenes = []
        for values in product(*(self._varied[name] for name in names)):
            changed = scene
            for name, value in zip(names, values, strict=True):
                for at in _models_with(scene, name):
                    changed = change_settings(changed, at, **{name: value})
            scenes.append(changed)
        return scenes

    def _page(self, at: int, pool: Pool, report: Report) -> Json:
        page, variants = self._lesson.pages[at], self._variants[at]
        content, scene = page.content, opening_scene(page)
        showing = Showing(
            content.show, content.inspector, content.study, content.curve, "results" in content.controls
        )
        most = max(min(ALL_FRAMES // (len(variants) * len(scene.models)), MOST_FRAMES), FEWEST_FRAMES)
        # A run that answers a marked question is left out of a student's copy.
        is_withheld = content.has_options and not content.may_be_revealed
        films: list[list[Json]] = []
        for variant in [] if is_withheld or not content.shows_canvas else variants:
            shown = workbench_of(variant).homework.revealed(variant) if content.asks else variant
            films.append([])
            for frame in Film(shown, showing, pool, MEASURER).frames(most):
                report((self._done + len(scene.models) * len(films[-1]) / most) / self._runs)
                if pool.size > MAX_BYTES:
                    raise UserError(
                        f"The page would be larger than {MAX_BYTES // 10**6} MB. Give fewer values."
                    )
                films[-1].append(frame)
            self._done += len(scene.models)
        tasks = printed_questions(
            content.model_copy(update={"prediction": None}), with_answers=False, room=False
        )
        return {
            "title": content.title,
            "text": web_html([("", content.text)], content.pictures),
            "tasks": web_html(tasks, content.pictures) if tasks else "",
            "prediction": _prediction(content),
            "before": Film(scene, showing, pool, MEASURER).without_results()
            if content.asks and content.shows_canvas
            else None,
            "canvas": content.shows_canvas,
            "sliders": [_slider(scene, name, self._varied[name]) for name in self._names[at] if films],
            "films": films,
            "scene": [f"page-{at + 1}{SCENE_SUFFIX}", b64encode(scene_bytes(scene)).decode()]
            if (tasks or is_withheld) and content.shows_canvas
            else None,
        }


def _models_with(scene: Scene, name: str) -> list[int]:
    return [at for at, entry in enumerate(scene.models) if name in entry.learner.describe()]


def _slider(scene: Scene, name: str, values: Sequence[str]) -> tuple[str, Sequence[str], int]:
    """Its label, its values, and where it starts: at the scene's own value, if that is among them."""
    learner = scene.models[_models_with(scene, name)[0]].learner
    own = (at for at, value in enumerate(values) if learner.changed(**{name: value}) == learner)
    return learner.describe()[name].label, values, next(own, 0)


def _prediction(content: PageContent) -> Json | None:
    if (prediction := content.prediction) is None:
        return None
    return {
        "question": web_html([("", prediction.question)], content.pictures),
        "options": [label_html(text, LIGHT, 2) for text in prediction.options],
        "answer": prediction.answer if prediction.options else None,
        "explanation": web_html([("", prediction.explanation)], content.pictures),
    }
