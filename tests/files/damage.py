"""A small good file for every reader, and seeded ways to damage it."""

import gzip
import io
import json
import re
import shutil
import struct
import zipfile
from functools import cache, partial
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
import openpyxl
import pandas as pd
from PIL import Image
from scipy.io import savemat

from playground.files.preferences import load_preferences
from playground.files.scene_file import read_scene, scene_bytes
from playground.lessons.code_cases import visible_cases
from playground.lessons.gradebook import Gradebook
from playground.lessons.hand_in import read_hand_in
from playground.lessons.lesson_file import lesson_bytes, read_lesson
from playground.lessons.library import find_lesson
from playground.lessons.mark_sheet import MarkSheet
from playground.lessons.marking import Marker
from playground.lessons.matching import match
from playground.lessons.progress import Progress, pages_done, progress_path
from playground.lessons.written_scores import SCORES_FILE, read_written_scores, written_scores_bytes
from playground.limits import UserError
from playground.render.viewport import Viewport
from playground.sandbox.rule_text import rule_text
from playground.workbench.model_edits import set_code
from playground.workbench.registry import (
    find_workbench,
    painter_for,
    workbench_of,
    workbench_of_sample,
    workbenches,
)
from tests.files.damaged_texts import text_parsers
from tests.lessons import homework
from tests.lessons.test_gradebook import CANVAS, MOODLE, canvas_row, work
from tests.trained_scenes import short_scene

TESTS = Path(__file__).parents[1]
VALUES = [
    None,
    True,
    0,
    -1,
    1,
    2,
    7,
    0.5,
    10**6,
    10**30,
    1e308,
    -1e308,
    1e-320,
    "",
    "a",
    "\ud800",
    "\0",
    "9" * 500,
]
VALUES += [[], [[]], [0], [None], [1, 2, 3], ["a", "a"], {}, {"a": 1}]
WORDS = [
    b"",
    b"0",
    b"-1",
    b"1e999",
    b"nan",
    b"99999999999",
    b"9" * 5000,
    b'"',
    b"\n",
    b"\r",
    b"\0",
    b"\xff",
    b",,",
]
WORDS += [
    b"\t",
    b";",
    b"{",
    b"}",
    b"::",
    b"?",
    b"2020-13-45",
    b"0000-00-00",
    b"1/2/3",
    "猫²".encode(),
    b"\n\n",
]
TYPED_SETTINGS = {
    "logistic": {"features": "typed"},
    "svm": {"kernel": "typed"},
    "autoencoder": {},
    "gan": {},
    "chain-rule": {},
}


def _written(write):
    write(buffer := io.BytesIO())
    return buffer.getvalue()


def _csv(header, rows, separator=","):
    return "\n".join([*header, *(separator.join(map(str, row)) for row in rows)]).encode()


def _read_data(key, path):
    _use(find_workbench(key).importer.read_file(path, None, {}, lambda share: None).scene)


def _use(scene):
    """A scene that loads can be saved again, drawn and trained, or its model says why not."""
    workbench, entry = workbench_of(scene), scene.models[0]
    viewport = Viewport.showing(scene.view, 300, 200, False)
    assert scene_bytes(scene)
    workbench.drawing.data_marks(scene, viewport, frozenset())
    painter = painter_for(scene, entry.learner, viewport, frozenset())
    try:
        *_, step = islice(workbench.train(scene, entry), 2)
    except ValueError:
        return
    with np.errstate(all="ignore"):
        painter.paint(step, 0.001)


def _read_idx(path):
    path.with_name("t-labels-idx1-ubyte").write_bytes(struct.pack(">II", 0x801, 6) + bytes([0, 1] * 3))
    _read_data("images", path)


def _read_picture(path):
    for name in "ab":
        (folder := path.parent / "pictures" / name).mkdir(parents=True, exist_ok=True)
        shutil.copy(path, folder)
    _read_data("images", folder.parent)


@cache
def _lesson(name="format-2"):
    return read_lesson(TESTS / f"lessons/fixtures/{name}.lesson")


def _lesson_beside(fixture):
    return _lesson("trained/format-3" if fixture.parent.name == "trained" else "format-2")


def _read_progress(lesson, path):
    (own := progress_path(path.parent, lesson.title)).parent.mkdir(exist_ok=True)
    shutil.copy(path, own)
    pages_done(path.parent, lesson.title)
    progress = Progress(lesson).load(path.parent)
    progress.file_bytes(progress.unsaved)


def _read_hand_in(lesson, path):
    Progress(lesson).take(read_hand_in(path))
    _marks(lesson, path.parent).csv_bytes()


def _read_lesson(path):
    lesson = find_lesson(str(path))
    for page in lesson.pages:
        if page.content.coding is not None and page.content.coding.withheld:
            for case in visible_cases(page):
                assert isinstance(case.arguments, tuple)
    assert lesson_bytes(lesson)


def _marks(lesson, source):
    sheet = MarkSheet(lesson, read_written_scores(source))
    for row in Marker(lesson, source):
        sheet.add(row)
    return sheet


def _class_zip(file):
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("kingada_1_7_week.handin", work("Ada"))
        archive.writestr("Bo_12_assignsubmission_file/week.handin", work("Bo", student_id="s2"))
        archive.writestr("notes.txt", "Late")


def _marked_class(folder):
    if not (path := folder / "class.zip").exists():
        _class_zip(path)
    return _marks(_lesson(), path)


def _read_scores(path):
    shutil.copy(path, path.with_name(f"class.{SCORES_FILE}"))
    sheet = _marked_class(path.parent)
    assert sheet.csv_bytes() and written_scores_bytes(path.with_name("class.zip"), {}, sheet.migrated)


def _read_gradebook(path):
    gradebook = Gradebook(path, _lesson().title)
    assert gradebook.filled({}) == path.read_bytes()
    gradebook.filled(match(_marked_class(path.parent), gradebook).marks)


def _write_feedback(path):
    from playground.ui.application import application
    from playground.ui.lessons.feedback import Feedback

    application(needs_display=False)
    Feedback(_marks(_lesson(), path.parent), True).write(path.parent / "feedback", lambda share: None)


@cache
def good_files():
    """Name → (bytes, a function that reads such a file)."""
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(12, 3)).round(2), np.arange(12) % 2
    rows = [(*x, "ab"[label]) for x, label in zip(X.tolist(), y, strict=True)]
    frame = pd.DataFrame(rows, columns=list("uvwk")).assign(day=pd.date_range("2020-01-20", periods=12))
    book = openpyxl.Workbook()
    for row in [tuple("uvwk"), *rows]:
        book.active.append(row)
    arff = ["@relation r", *(f"@attribute {name} numeric" for name in "uvw"), "@attribute k {a,b}", "@data"]
    pictures = rng.integers(256, size=(6, 8, 8), dtype=np.uint8)
    pictures[:, 0, 0] = 0  # or a table without a header could have its label at either end
    idx = struct.pack(">IIII", 0x803, 6, 8, 8) + pictures.tobytes()
    ratings = [(f"u{at % 4}", f"i{at % 5}", at % 5 + 1) for at in range(15)]
    data = {
        "points": {
            "table.csv": frame.to_csv(index=False).encode(),
            "european.csv": frame.to_csv(sep=";", decimal=",").encode("utf-16"),
            "aligned.txt": frame.to_string().encode(),
            "book.xlsx": _written(book.save),
            "book.ods": _written(partial(frame.to_excel, engine="odf", index=False)),
            "weka.arff": _csv(arff, rows),
            "orange.tab": _csv(["u\tv\tw\tk", "c\tc\tc\td", "\t\t\tclass"], rows, "\t"),
            "sparse.libsvm": _csv([], [(ord(row[3]), f"1:{row[0]}", f"3:{row[1]}") for row in rows], " "),
            "course.mat": _written(lambda file: savemat(file, {"X": X, "y": y[:, None]})),
            "array.npy": _written(lambda file: np.save(file, np.column_stack([X, y]))),
            "arrays.npz": _written(lambda file: np.savez(file, X=X, y=y)),
            "records.json": frame.to_json(orient="records", date_format="iso").encode(),
        },
        "images": {
            "pixels.csv": _csv([], np.column_stack([pictures.reshape(6, -1), y[:6]])),
            "pictures.npz": _written(lambda file: np.savez(file, x_train=pictures, y_train=y[:6])),
        },
        "sequences": {
            "lines.txt": "anna\nbob\n猫\n\ncy\n".encode(),
            "pairs.csv": b"in,out\nab,ba\nabc,cba\nc,c\n",
        },
        "ratings": {
            "long.csv": _csv(["user,item,rating"], ratings),
            "ratings.dat": _csv([], ratings, "::"),
            "survey.csv": b"name,p,q,r,s\na,1,,3,2\nb,2,5,,1\nc,,4,4,5\n",
        },
    }
    files = {name: (good, partial(_read_data, key)) for key in data for name, good in data[key].items()}
    files["t-images-idx3-ubyte"] = idx, _read_idx
    files["t-images-idx3-ubyte.gz"] = gzip.compress(idx, mtime=0), _read_idx
    for form in ("png", "jpeg"):
        files[f"picture.{form}"] = (
            _written(partial(Image.fromarray(pictures[0]).save, format=form)),
            _read_picture,
        )
    scenes = {path.name: path.read_bytes() for path in sorted(TESTS.glob("files/fixtures/**/*.playground"))}
    for workbench in workbenches():
        saved = {key: scene_bytes(workbench.sample_scene(key)) for key in workbench.samples}
        small = sorted((key for key in saved if len(saved[key]) < 30_000), key=lambda key: len(saved[key]))
        for key in small[:: max(len(small) // 3, 1)][:3]:
            scenes[f"{key}.playground"] = saved[key]
    for key in ("typed-curve", "typed-boundary", "machine-care", "umbrellas", "parity"):
        scenes[f"{key}.playground"] = scene_bytes(workbench_of_sample(key).sample_scene(key))
    for key, settings in TYPED_SETTINGS.items():
        scenes[f"typed-{key}.playground"] = scene_bytes(short_scene(key, **settings))
    scene = short_scene("perceptron")
    scenes["code.playground"] = scene_bytes(set_code(scene, 0, rule_text(scene.models[0].learner)))
    files |= {name: (good, lambda path: _use(read_scene(path))) for name, good in scenes.items()}
    for path in sorted(TESTS.glob("lessons/fixtures/**/*.*")):
        readers = {
            ".lesson": _read_lesson,
            ".handin": partial(_read_hand_in, _lesson_beside(path)),
            ".progress": partial(_read_progress, _lesson_beside(path)),
            ".json": _read_scores,
        }
        files[path.name] = path.read_bytes(), readers[path.suffix]
    files["set.lesson"] = lesson_bytes(find_lesson("set-descent")), _read_lesson
    files["class.zip"] = _written(_class_zip), lambda path: _marks(_lesson(), path).csv_bytes()
    files["canvas.csv"] = (CANVAS + canvas_row(1) + canvas_row(2, 3)).encode(), _read_gradebook
    files["moodle.csv"] = (MOODLE + 'Participant 12,Bo,b@example.org,No,,"10,0",-').encode(), _read_gradebook
    pages = [None, {"choice": 1, "text": "a"}, {"scene": homework.scene(k=3)}, {"number": 60, "formula": "x"}]
    files["feedback.handin"] = work("Ada", pages).encode(), _write_feedback
    preferences = {"theme": "dark", "recent": ["a.csv"], "switches": {"key": True}, "workbench": "worlds"}
    files["preferences.json"] = json.dumps(preferences).encode(), lambda path: load_preferences(path.parent)
    return files


@cache
def parsers():
    return text_parsers(_use)


def try_input(name, seed, folder):
    """Give a seeded, damaged file or text to its reader. Returns whether it was refused."""
    random = Random(f"{name} {seed}")
    if name not in parsers():
        return is_refused(name, damaged(good_files()[name][0], random), folder)
    make, read = parsers()[name]
    return _refuses(read, make(random))


def damaged(good, random):
    if zipfile.is_zipfile(io.BytesIO(good)) and random.random() < 0.8:
        return _with_damaged_member(good, random)
    if good[:1] in b"{[" and random.random() < 0.9:
        document = json.loads(good)
        for _ in range(random.choice([1, 1, 2])):
            _damage_a_value(document, random)
        return json.dumps(document).encode()
    for _ in range(random.choice([1, 1, 2, 5])):
        at = random.randint(0, min(len(good), random.choice([200, len(good)])))
        word = random.choice([*re.finditer(rb"[\w.]+", good)] or [None])
        start, end = word.span() if word else (0, 0)
        good = random.choice(
            [
                good[:at],
                good[:at] + bytes([random.choice([0, 127, 255, random.randrange(256)])]) + good[at + 1 :],
                good[:at] + good[at + random.randint(1, 30) :],
                good[:at] + random.choice(WORDS) + good[at:],
                *[good[:start] + random.choice(WORDS) + good[end:]] * 3,
            ]
        )
    return good


def _with_damaged_member(good, random):
    def write(file):
        with zipfile.ZipFile(io.BytesIO(good)) as source, zipfile.ZipFile(file, "w") as archive:
            names = source.namelist()
            chosen = random.choice([name for name in names if re.search("sheet|content|npy|handin", name)])
            for name in names:
                archive.writestr(
                    name, damaged(source.read(name), random) if name == chosen else source.read(name)
                )

    return _written(write)


def _damage_a_value(holder, random):
    while holder:
        key = random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        value = holder[key]
        if isinstance(value, dict | list) and value and random.random() < 0.9:
            holder = value
        elif (way := random.random()) < 0.15:
            del holder[key]
            return
        else:
            is_text = isinstance(value, str) and way < 0.5
            new = (
                damaged(value.encode(errors="replace") + b" ", random)
                if is_text and value[:1] not in "{["
                else None
            )
            holder[key] = (
                json.loads(json.dumps(random.choice(VALUES))) if new is None else new.decode("latin-1")
            )
            return


def is_refused(name, content, folder):
    """It loads, or is refused in one line. Anything else is raised."""
    (folder := folder / name.replace(".", "-")).mkdir(exist_ok=True)
    (folder / name).write_bytes(content)
    return _refuses(good_files()[name][1], folder / name)


def _refuses(read, given):
    try:
        read(given)
    except UserError as error:
        assert 10 < len(str(error)) < 700 and "\n" not in str(error), repr(str(error)[:900])
        return True
    return False
