import csv
import json
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication

from playground.files.scene_file import read_scene
from playground.ui.help import shortcuts
from playground.workbenches.points import edits
from tests.ui.driver import LEFT, PLAIN, SHIFT, last_scene, until

FRUIT = "Fruit survey\r\nid;Größe (cm);Gewicht;Art\r\n"
FRUIT += "1;7,5;150;Apfel\r\n2;NA;120;Birne\r\n3;9,25;180;Birne\r\n4;6;110;Apfel\r\n"


def save(user, pick, name="work.playground"):
    path = pick(name)
    user.act("save_as")
    user.shell.writer.flush()
    assert user.status == f"Saved {name}."
    return path


def export(user, pick, kind, name):
    path = pick(name)
    user.act(f"export_{kind}")
    until(lambda: user.status == f"Exported {name}.")
    return path


def test_a_table_is_previewed_and_imported_with_its_names_and_units(user, pick):
    pick("fruit.csv").write_bytes(FRUIT.encode("cp1252"))
    user.key("Ctrl+O")
    user.rest()
    assert user.find("import_summary").text().startswith("3 points in 2 classes. 1 row left out")
    user.press("import_accept")
    assert user.scene.points.xy.tolist() == [[7.5, 150], [9.25, 180], [6, 110]]
    assert (user.scene.axis_names, user.scene.class_names) == (("Größe (cm)", "Gewicht"), ("Apfel", "Birne"))
    user.rest()
    assert user.find("setting_standardize").isVisible()
    assert user.find("setting_standardize").isChecked()
    assert user.canvas.shown.view.holds(user.scene.points.xy).all()


def test_the_preview_settles_columns_and_an_ambiguous_decimal_mark(user, tmp_path):
    (path := tmp_path / "t.txt").write_text("a\tb\tc\n1,250\t2,500\t3\n4,125\t1,750\t7\n", encoding="utf-8")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, PLAIN))
    user.rest()
    assert not user.find("import_accept").isEnabled()
    user.choose("import_decimal", ",")
    user.rest()
    user.choose("import_y", 2)
    user.choose("import_label", -1)
    user.rest()
    user.press("import_accept")
    assert user.scene.points.xy.tolist() == [[1.25, 3], [4.125, 7]]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.csv", bytes(range(256)), ""),
        ("a.playground", b"{", ""),
        ("a.playground", b'{"format": 99}', "format 99"),
    ],
)
def test_a_broken_file_is_refused_and_leaves_the_scene(user, pick, name, content, reason):
    user.click((1, 1))
    scene = user.scene
    pick(name).write_bytes(content)
    user.act("open")
    user.rest()
    assert user.find("status").property("role") == "warning"
    assert reason in user.status
    assert user.scene is scene


def test_a_saved_scene_reopens_with_the_run_that_restart_gave(open_window, pick):
    user = open_window()
    user.use("moons", "mlp", epochs=2)
    user.click((0, 3))
    user.act("add_model")
    user.act("restart")
    user.rest()
    user.act("pin")
    path = save(user, pick)
    assert user.window.windowTitle() == "work – ML Playground"
    other = open_window()
    assert other.workspace.preferences.recent == [path]
    other.act("open")
    other.rest()
    assert other.scene == user.scene
    assert np.array_equal(other.frame.step.model.vector, user.frame.step.model.vector)


def test_save_never_overwrites_a_file_with_unrelated_points(user, pick):
    user.click((1, 1))
    first = save(user, pick)
    user.press("sample_xor")
    second = pick("other")
    user.act("save")
    until(second.with_suffix(".playground").exists)
    assert len(read_scene(first).points) == 1
    user.act("undo")
    user.click((2, 2))
    user.act("save")
    until(lambda: len(read_scene(first).points) == 2)


def test_cleared_work_can_be_recovered_after_a_restart(open_window, home):
    user = open_window()
    user.click((1, 1))
    user.click((2, 2), modifier=SHIFT)
    work = user.scene
    user.press("clear_button")
    user.press("sample_xor")
    user.window.close()
    assert last_scene(home) == (user.scene, True)
    later = open_window()
    later.act("recover")
    later.rest()
    assert later.find("recover_list").count() == 1
    later.press("recover_accept")
    later.rest()
    assert later.scene == work


def test_exports(user, pick):
    user.use("moons", "logistic", epochs=2)
    user.document.apply("Rename", lambda scene: edits.rename_class(scene, 0, "=<b>&"))
    user.rest()
    with Image.open(export(user, pick, "png", "a.png")) as picture:
        assert picture.size == (1920, 1080)
        assert {(31, 131, 198), (230, 159, 0)} < {colour for _, colour in picture.getcolors(10**6)}
    drawing = ElementTree.parse(export(user, pick, "svg", "a.svg"))
    assert "=<b>&" in [(element.text or "").strip() for element in drawing.iter()]
    assert len(drawing.findall(".//{*}image")) == 1  # only the shading is a bitmap
    with Image.open(export(user, pick, "gif", "a.gif")) as animation:
        assert animation.n_frames == 11
    with export(user, pick, "losses", "l.csv").open(encoding="utf-8-sig") as file:
        assert float(list(csv.DictReader(file))[-1]["loss"]) == user.frame.step.loss
    weights = json.loads(export(user, pick, "parameters", "a.json").read_text(encoding="utf-8"))[
        "parameters"
    ]["weights"]
    assert weights == user.frame.step.model.vector[:2].tolist()
    assert len(export(user, pick, "points", "p.csv").read_text(encoding="utf-8").splitlines()) == 201
    assert "algorithms.create" in export(user, pick, "script", "a.py").read_text(encoding="utf-8")
    user.act("copy")
    until(lambda: QGuiApplication.clipboard().image().width() == 1920)
    QGuiApplication.clipboard().clear()


def test_points_are_typed_edited_pasted_and_copied_in_the_table(user):
    user.key("T")
    user.type("new_point_x", "2,5")
    user.type("new_point_y", "-1")
    table = user.find("point_table")
    until(lambda: table.model().rowCount() == 1)
    table.model().setData(table.model().index(0, 1), "1e-1")
    table.model().setData(table.model().index(0, 2), "B")
    QGuiApplication.clipboard().setText("1\t4\tA\n2\t5\tnew\n3\t4\tA\n")
    user.press("paste_rows")
    assert user.scene.points.xy.tolist() == [[2.5, 0.1], [1, 4], [2, 5], [3, 4]]
    assert (user.scene.points.labels.tolist(), user.scene.class_names) == ([1, 0, 2, 0], ("A", "B", "new"))
    until(lambda: table.model().rowCount() == 4)
    table.selectRow(2)
    assert user.marks("selection")[0].xy.tolist() == [[2, 5]]
    user.act("copy")
    assert QGuiApplication.clipboard().text().splitlines()[1].split("\t")[2:] == ["new", "train"]
    QGuiApplication.clipboard().clear()


@pytest.mark.parametrize("page", [None, "points"])
def test_pasting_an_empty_clipboard_changes_nothing(user, page):
    if page:
        user.page.drawer.open_page(page)
    QGuiApplication.clipboard().clear()
    before = user.scene
    user.act("paste")
    assert user.scene is before
    assert "clipboard" in user.status


def test_the_theme_and_view_options_are_remembered(open_window):
    user = open_window()
    user.act("theme_dark")
    user.act("show_mistakes")
    user.window.close()
    later = open_window()
    assert (later.workspace.appearance.choice, later.workspace.options["mistakes"]) == ("dark", True)


def test_the_shortcut_sheet_and_about_box(user):
    assert ("Restart", "R") in shortcuts(user.shell)["Train"]
    user.act("shortcuts")
    user.act("about")
    assert user.find("shortcut_sheet").isVisible()
    assert user.find("about_box").isVisible()


@pytest.mark.parametrize("order", [("+1", "-1"), ("-1", "+1"), ("1", "−1", "+1")])
def test_a_typed_plus_one_is_the_positive_class(user, order):
    user.use("empty", "perceptron")
    user.act("type_point")
    for name in order:
        sign = "-" * (name[0] in "-−")
        for field, text in (("x", f"{sign}1"), ("y", f"{sign}2"), ("class", name)):
            user.find(f"new_point_{field}").setText(text)
        user.press("add_point")
    user.rest()
    assert len(user.scene.class_names) == 2
    assert user.frame.step.model.hyperplanes()[0].tolist() == [[1, 2]]


def test_drawn_points_can_be_held_out(user):
    user.document.apply("Add", lambda scene: edits.add_points(scene, np.arange(20).reshape(10, 2), 0))
    user.press("hold_out")
    assert user.scene.points.test.sum() == 2


def test_a_picture_has_the_studys_fits_and_lines_that_every_viewer_draws(user, pick):
    user.use("sine", "linear-regression")
    user.rest()
    plain = export(user, pick, "svg", "plain.svg").read_text(encoding="utf-8")
    user.act("bias_variance")
    user.rest()
    studied = export(user, pick, "svg", "studied.svg").read_text(encoding="utf-8")
    assert len(studied) > len(plain) + 50 * 150 * 8  # fits × places × letters
    for group in ElementTree.fromstring(studied).iter("{http://www.w3.org/2000/svg}g"):
        if any(part.get("vector-effect") == "non-scaling-stroke" for part in group):
            assert group.get("stroke") == "none" or abs(float(group.get("transform")[7:].split(",")[0])) <= 1
