"""A scene or a lesson as one web page, and that page in a real browser."""

import json
import re
import shutil
import subprocess
from base64 import b64decode
from html import unescape
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from algorithms import create
from playground.cli import main
from playground.figures.film import CANVAS
from playground.figures.runs import played
from playground.figures.scene_figure import SceneFigures
from playground.files.scene_file import read_scene, scene_bytes
from playground.lessons.copies import students_copy
from playground.lessons.lesson_file import lesson_bytes
from playground.render.figure import Style
from playground.render.qt.files import figure_png
from playground.render.qt.surface import MEASURER
from playground.render.theme import LIGHT
from playground.ui.files import web_page
from playground.workbench.model_edits import change_settings, set_code
from playground.workbench.registry import workbench_of
from playground.workbench.switches import switched_on
from playground.workbenches.points.sources import sample_scene
from tests.lessons.homework import LESSON, revised
from tests.lessons.playing import LESSONS
from tests.lessons.test_coding_tasks import WITH_MARGIN, page_for
from tests.workbenches.test_every_workbench import KEYS, short_scene

BROWSER = next(filter(None, map(shutil.which, ("chromium", "google-chrome", "chromium-browser"))), None)
READER = """<script>ready.then(() => {
  const seen = {};
  const slide = (input, value) => { input.value = value; input.dispatchEvent(new Event("input")); };
  const caption = () => document.querySelector("figcaption").textContent;
  byId("next").click();
  seen.before = caption();
  byId("options").children[1].click();
  seen.outcome = byId("outcome").textContent;
  slide(byId("timeline"), 0);
  seen.first = byId("step").textContent;
  slide(byId("timeline"), byId("timeline").max);
  seen.last = byId("step").textContent;
  slide(document.querySelector("#sliders input"), 1);
  seen.after = caption();
  seen.picture = document.querySelector("canvas").toDataURL();
  seen.heading = byId("heading").textContent;
  seen.requests = performance.getEntriesByType("resource").length;
  document.body.replaceChildren(element("pre", { id: "seen" }, JSON.stringify(seen)));
});</script>"""


@pytest.fixture
def publish(tmp_path, qapp, monkeypatch):
    monkeypatch.setattr(web_page, "MOST_FRAMES", 4)

    def run(name, content, *options):
        (tmp_path / name).write_bytes(content)
        assert main(["publish", str(tmp_path / name), str(tmp_path / "out.html"), *options]) == 0
        return (tmp_path / "out.html").read_text(encoding="utf-8")

    return run


def data_of(page):
    return json.loads(re.search(r'application/json">(.*?)</script>', page, re.DOTALL)[1])


@pytest.mark.parametrize("key", KEYS)
def test_every_workbench_is_published(key, publish):
    page = publish("a.playground", scene_bytes(scene := short_scene(key)))
    (film,) = data_of(page)["pages"][0]["films"]
    assert film[-1]["pictures"][0]["title"] == scene.models[0].learner.title
    assert film[-1]["step"] > film[0]["step"] and not re.search("https?:", page)


def test_a_students_copy_has_no_answer_and_no_test_data(publish, tmp_path):
    page = publish("a.lesson", lesson_bytes(students_copy(LESSON)))
    _, asking, sealed, _ = data_of(page)["pages"]
    assert "SECRET" not in page and asking["prediction"]["answer"] is None and not asking["films"]
    (path := tmp_path / sealed["scene"][0]).write_bytes(b64decode(sealed["scene"][1]))
    assert LESSON.pages[2].content.is_sealed and not read_scene(path).points.test.any()


def test_a_page_without_a_canvas_has_no_picture_and_no_scene(publish):
    lesson = LESSONS["set-logistic"]
    pages = data_of(publish("a.lesson", lesson_bytes(lesson._replace(pages=lesson.pages[:2]))))["pages"]
    assert [(page["canvas"], page["films"], page["scene"]) for page in pages] == [(False, [], None)] * 2


def test_the_authors_own_copy_is_published_without_a_solution_left_on_the_canvas(publish):
    task = page_for("perceptron", "blobs", solution=WITH_MARGIN)
    other = LESSON.pages[3]._replace(scene=set_code(task.scene, 0, WITH_MARGIN))
    page = publish("a.lesson", lesson_bytes(LESSON._replace(pages=(other, task))))
    assert [b"<= 1.25" in b64decode(each["scene"][1]) for each in data_of(page)["pages"]] == [False, False]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["k=1", "seed=1", "metric=cosine"], "At most 2"),
        (["depth=1,2"], "no model here has a setting 'depth'"),
        (["k=1,none"], "k cannot be"),
        (["k"], "NAME=A,B,C"),
        ([f"{name}={','.join(map(str, range(1, 16)))}" for name in ("k", "seed")], "the limit is 200"),
    ],
)
def test_a_wrong_request_is_refused_before_any_training(options, words, tmp_path, capsys):
    (path := tmp_path / "a.lesson").write_bytes(lesson_bytes(LESSON))
    assert (
        main(["publish", str(path), str(tmp_path / "out.html"), *(f"--vary={each}" for each in options)]) == 2
    )
    assert words.lower() in capsys.readouterr().err.lower() and not (tmp_path / "out.html").exists()


@pytest.mark.skipif(BROWSER is None, reason="neither Chromium nor Chrome is installed")
def test_a_reader_answers_scrubs_and_slides_and_sees_our_picture(publish, tmp_path):
    title, scene = "</script><b>Guess", short_scene("points")
    lesson = revised(LESSON, 1, title=title)
    lesson = lesson._replace(pages=(lesson.pages[0], lesson.pages[1]._replace(scene=scene)))
    page = publish("a.lesson", lesson_bytes(lesson), "--vary", "learning_rate=0.01,0.3")
    (path := tmp_path / "read.html").write_text(page.replace("</body>", READER + "</body>"), encoding="utf-8")
    options = "--headless --no-sandbox --disable-gpu --disable-background-networking --window-size=500,900"
    command = [BROWSER, *options.split(), f"--user-data-dir={tmp_path}/profile", "--virtual-time-budget=5000"]
    output = subprocess.run(
        [*command, "--dump-dom", path.as_uri()], capture_output=True, encoding="utf-8"
    ).stdout
    seen = json.loads(unescape(re.search(r'<pre id="seen">(.*?)</pre>', output, re.DOTALL)[1]))

    scene = change_settings(scene, 0, learning_rate=0.3)
    style, switches = (
        Style(CANVAS, captions=False, legend=False),
        switched_on(workbench_of(scene).switches, {}),
    )
    figures = SceneFigures(scene, switches, style, LIGHT, MEASURER)
    frame = played(scene, 0, figures.painters[0])
    figure = figures.figure([frame.picture], [frame.number])
    assert "error" not in seen["before"] and seen["outcome"].startswith("Right")
    assert (seen["first"], seen["last"]) == ("step 0", f"step {frame.number}")
    assert seen["after"].endswith(figure.canvases[0].caption.lines[-1])
    assert seen["heading"] == title and seen["requests"] == 0

    theirs = Image.open(BytesIO(b64decode(seen["picture"].partition(",")[2]))).crop((0, 0, *CANVAS))
    on_white = Image.alpha_composite(Image.new("RGBA", CANVAS, "white"), theirs)
    one, other = (
        np.asarray(each.convert("RGB").reduce(4), float)
        for each in (on_white, Image.open(BytesIO(figure_png(figure))))
    )
    assert np.abs(one - other).mean() < 1.5 < np.abs(255 - other).mean() / 4


def test_the_training_and_test_curves_have_markers_of_different_shapes(publish):
    data = data_of(publish("a.playground", scene_bytes(sample_scene("moons", create("logistic")))))
    pool, (film,) = data["pool"], data["pages"][0]["films"]
    calls = [pool[at] for at in pool[film[-1]["pictures"][-1]["drawings"][0]]]
    assert len({len(pool[call[2]][0]) for call in calls if call[0] == "symbols"}) == 2
