"""Importing, saving, opening and exporting large data, on the command line and in the window.

`python -m tests.benchmarks files:ratings.csv` times one case, or one of GROUPS.
The figures leave out the program's start.
"""

import io
import os
import tempfile
import time
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from algorithms import create
from playground import cli
from playground.workbench import model_edits
from playground.workbench.registry import workbench_of_model
from tests.benchmarks.comparing import compared
from tests.benchmarks.seed import SEED

SECONDS = 5  # for anything that a user asks of the window


def points(rows):
    rng = np.random.default_rng(SEED)
    y = rng.integers(3, size=rows)
    X = (rng.normal(size=(rows, 20)) + rng.normal(0, 0.5, (3, 20))[y]).round(5)
    return pd.DataFrame(X, columns=[f"m{at}" for at in range(20)]).assign(label=np.array([*"abc"])[y])


def write_ratings(path):
    rng = np.random.default_rng(SEED)
    user, item = np.divmod(np.sort(rng.choice(6_040 * 3_706, 1_000_000, replace=False)), 3_706)
    columns = {"rating": rng.integers(1, 11, len(user)) / 2, "timestamp": rng.integers(9e8, 1e9, len(user))}
    pd.DataFrame({"userId": user, "movieId": item, **columns}).to_csv(path, index=False)


def write_pictures(path):
    rng = np.random.default_rng(SEED)
    pixels, y = (255 * rng.random((5_000, 28, 28)) ** 6).astype(np.uint8), rng.integers(10, size=5_000)
    if path.suffix == ".npz":
        np.savez(path, images=pixels, labels=y)
    else:
        np.savetxt(path, np.column_stack([y, pixels.reshape(len(y), -1)]), "%d", ",")


def write_lines(path):
    letters = np.random.default_rng(SEED).choice([*"abcdefghijklmnopqrstuvwxyz"], (150_000, 15))
    path.write_text("\n".join(map("".join, letters.tolist())), encoding="utf-8")


def write_arff(path):
    header = "".join(f"@attribute m{at} numeric\n" for at in range(20)) + "@attribute label {a,b,c}\n@data\n"
    rows = points(50_000).to_csv(header=False, index=False, lineterminator="\n")
    path.write_text(f"@relation points\n{header}{rows}", encoding="utf-8")


def write_libsvm(path):
    rows = points(50_000).to_numpy().tolist()
    lines = (f"{ord(row[-1])} " + " ".join(f"{at}:{x}" for at, x in enumerate(row[:-1], 1)) for row in rows)
    path.write_text("\n".join(lines), encoding="utf-8")


def text_writer(rows, **options):
    return lambda path: points(rows).to_csv(path, index=False, **options)


def with_gaps(path):
    table = points(50_000)
    table.mask(np.random.default_rng(SEED).random(table.shape) < 0.01).to_csv(path, index=False, na_rep="NA")


def libsvm_peer(path):
    from sklearn.datasets import load_svmlight_file

    return load_svmlight_file(str(path))


# Each file's writer, its model, a library's reader of it, and the target for `fit` against that reader.
CASES = {
    "points.csv": (text_writer(200_000), "lda", pd.read_csv, 0.15),
    "ratings.csv": (write_ratings, "rating-offsets", pd.read_csv, 0.1),
    "quoted.csv": (text_writer(50_000, quoting=2), "lda", pd.read_csv, 0.1),
    "gaps.csv": (with_gaps, "lda", pd.read_csv, 0.1),
    "commas.csv": (
        text_writer(50_000, sep=";", decimal=","),
        "lda",
        partial(pd.read_csv, sep=";", decimal=","),
        0.1,
    ),
    "spaces.txt": (text_writer(50_000, sep=" "), "lda", partial(pd.read_csv, sep=r"\s+"), 0.1),
    "points.arff": (write_arff, "lda", partial(pd.read_csv, skiprows=23, header=None), 0.1),
    "points.libsvm": (write_libsvm, "lda", libsvm_peer, 0.1),
    "points.json": (lambda path: points(20_000).to_json(path, orient="records"), "lda", pd.read_json, 0.1),
    "points.xlsx": (
        lambda path: points(5_000).to_excel(path, index=False),
        "lda",
        partial(pd.read_excel, engine="calamine"),
        0.1,
    ),
    "points.npy": (lambda path: np.save(path, points(50_000).iloc[:, :20]), "pca", None, 0),
    "pictures.csv": (write_pictures, "filter", partial(pd.read_csv, header=None), 0.1),
    "pictures.npz": (write_pictures, "filter", None, 0),
    "lines.txt": (write_lines, "ngram", None, 0),
}
WHOLE_SESSION = ("points.csv", "ratings.csv", "pictures.npz", "lines.txt")
SAMPLES_ONLY = ("ucb", "q-learning", "descent")  # their workbenches import nothing
GROUPS = {  # each takes about a minute
    "largest": WHOLE_SESSION[:2],
    "formats": tuple(name for name in CASES if name not in WHOLE_SESSION),
    "others": (*WHOLE_SESSION[2:], *SAMPLES_ONLY),
}


def fit(*arguments):
    with redirect_stdout(io.StringIO()):
        assert not cli.main(["fit", *map(str, arguments)])


def timed(name, work):
    started = time.process_time()
    work()
    return f"{name}, seconds", time.process_time() - started, "<", SECONDS


def command_line_rows(path, key, peer, target):
    ours = partial(fit, path, "--model", key)
    yield (
        compared(f"fit {path.name}", partial(peer, path), ours, target)
        if peer
        else timed(f"fit {path.name}", ours)
    )
    if path.name == "points.csv":
        ours = partial(ours, "--inputs", ",".join(f"m{at}" for at in range(20)))
        yield compared(f"fit {path.name} with all 20 inputs", partial(peer, path), ours, target)


def window_rows(folder, key, path, whole_session):
    from playground.ui.application import application
    from playground.ui.files.exporter import PARAMETERS, PICTURE_FORMATS
    from tests.ui.driver import Driver, pause, until

    application()
    workbench = workbench_of_model(key)
    user = Driver(folder / "home", workbench.sample_scene(None, create("cnn" if key == "filter" else key)))
    saved, exporter = folder / "saved.playground", user.page.exporter

    def shorten_training():
        if workbench.key == "images":  # otherwise thirty epochs of a network would be timed
            user.document.apply("Epochs", lambda scene: model_edits.set_everywhere(scene, epochs=1))

    def import_file():
        user.page.widgets.open_file(path)
        until(user.find("import_accept").isEnabled, 600)
        user.press("import_accept")
        shorten_training()

    def change_a_setting():
        user.document.apply("Seed", lambda scene: model_edits.set_everywhere(scene, seed=1))

    stages = {} if path is None else {"import": import_file}
    if whole_session:
        stages |= {
            "change a setting": change_a_setting,
            "save": partial(user.page.autosaver.save, saved, True),
            "open": partial(user.window.files.open, saved),
            **{f"export {form}": partial(exporter.picture, form, folder / form) for form in PICTURE_FORMATS},
            "export gif": partial(exporter.gif, folder / "gif"),
            "export curves": partial(exporter.losses, folder / "curves"),
        }
        for export in (PARAMETERS, *workbench.exports):
            stages[f"export {export.name}"] = partial(exporter.text, export, folder / export.name)

    def settled(stage, autosaves):
        stage()
        user.rest()
        if autosaves:
            pause(1.1)
            user.rest()

    shorten_training()
    user.rest()
    for name, stage in stages.items():
        work = partial(settled, stage, autosaves=whole_session and not name.startswith("export"))
        yield timed(f"Window, {path.name if path else workbench.key}: {name}", work)
    user.close()
    if whole_session:
        yield timed("  fit on the saved scene, with --png", partial(fit, saved, "--png", folder / "fit.png"))


def figures(*names):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    fit("--sample", "moons", "--model", "lda")
    for name in (name for given in names or GROUPS for name in GROUPS.get(given, [given])):
        with tempfile.TemporaryDirectory() as folder:
            if name in SAMPLES_ONLY:
                yield from window_rows(Path(folder), name, None, True)
                continue
            write, key, peer, target = CASES[name]
            write(path := Path(folder, name))
            yield from command_line_rows(path, key, peer, target)
            yield from window_rows(Path(folder), key, path, name in WHOLE_SESSION)
