"""Every chart leaves the program."""

import csv
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QSize
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QImage
from PySide6.QtWidgets import QApplication

from playground.render.facts import fact
from playground.render.marks import Cells, Chart, Line, curve
from playground.render.print_style import for_print
from playground.render.qt.files import figure_image
from playground.render.view import View
from playground.ui.files import exporter as exporter_module
from playground.ui.files.chart_numbers import charts_csv
from playground.workbench import model_edits
from playground.workbench.inspectors import InspectorResult
from playground.workbench.registry import REGISTERED, find_workbench
from playground.workbenches.points import edits
from tests.ui.driver import until
from tests.workbenches.test_every_workbench import short_scene

SMALL = (960, 540)


def export(user, pick, command, name):
    path = pick(name)
    user.act(command)
    user.rest()
    return path


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def words_of(path):
    return ["".join(text.itertext()) for text in ElementTree.parse(path).iterfind(".//{*}text")]


def swept(user):
    user.use("moons", "knn")
    user.page.drawer.open_page("sweep")
    user.page.drawer.page("sweep").run_with({"setting": "k", "values": "1, 9, 81"})
    user.rest()


def test_the_picture_has_the_open_sweep_and_its_numbers_go_out_as_csv(user, pick):
    swept(user)
    assert "Cross-validated error" in words_of(export(user, pick, "export_svg", "all.svg"))
    rows = rows_of(export(user, pick, "export_inspector_csv", "sweep.csv"))
    training = {row["x"]: float(row["y"]) for row in rows if row["series"] == "training"}
    assert list(training) == ["1", "9", "81"] and training["1"] == 0 < training["9"] < training["81"]
    user.click((0, 0))
    assert not export(user, pick, "export_inspector_csv", "stale.csv").exists() and "again" in user.status


def test_a_right_click_offers_one_chart_in_five_forms(user, pick):
    user.use("moons", "knn")
    user.page.drawer.open_page("scores")
    user.rest()
    viewport, at = user.find("scores_chart").viewport(), QPoint(50, 50)
    QApplication.sendEvent(viewport, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, at))
    menu, paths = user.find("chart_menu"), []
    for action, name in zip(
        menu.actions(), ("copy", "one.png", "one.svg", "one.pdf", "one.csv"), strict=True
    ):
        paths.append(pick(name))
        action.trigger()
        user.rest()
    menu.close()
    assert QGuiApplication.clipboard().image().size() == QImage(str(paths[1])).size() == QSize(1920, 1080)
    words = words_of(paths[2])
    assert "Confusion matrix" in words and not any("ROC" in each for each in words)
    counts = {(row["y"], row["x"]): int(row["value"]) for row in rows_of(paths[4])}
    assert paths[3].read_bytes().startswith(b"%PDF")
    assert sum(counts.values()) == 40
    assert counts["A", "B"] + counts["B", "A"] == round(40 * user.frame.picture.readings.values["test_error"])


@pytest.mark.parametrize("key", [entry.key for entry in REGISTERED])
def test_every_inspector_with_a_chart_or_numbers_is_exported(open_window, pick, key):
    user = open_window(short_scene(key))
    user.page.exporter.style = user.page.exporter.style._replace(size=SMALL, for_print=True)
    user.rest()
    assert rows_of(export(user, pick, "export_curves_csv", "curves.csv"))
    for name in user.page.drawer.offered:
        user.page.drawer.open_page(name)
        page = user.page.drawer.page(name)
        if hasattr(page, "inspected"):
            user.rest()
            if page.result.charts or page.result.facts:
                assert rows_of(export(user, pick, "export_inspector_csv", f"{name}.csv")), name
    assert words_of(export(user, pick, "export_svg", "all.svg"))


def test_the_dialog_chooses_the_size_and_the_panels(user, pick):
    swept(user)
    user.act("export_picture")
    user.type("export_pixels", "9 x 9")
    assert "between" in user.find("export_problem").text()
    user.type("export_pixels", "800 x 600")
    for name in ("canvas", "curves", "inspector"):
        user.find(f"export_with_{name}").click()
    assert not user.find("export_dialog_png").isEnabled()
    user.find("export_with_canvas").click()
    user.rest()
    assert not user.find("export_preview").pixmap().isNull()
    path = pick("chosen.svg")
    user.press("export_dialog_svg")
    user.rest()
    assert ElementTree.parse(path).getroot().get("viewBox") == "0 0 800 600"
    assert "boundary" in words_of(path) and "Cross-validated error" not in words_of(path)


def test_the_caption_names_the_degree_and_the_penalty(user, pick):
    user.use("sine", "linear-regression", features="poly", degree=9, l2=0.01)
    user.rest()
    caption = "".join(words_of(export(user, pick, "export_svg", "fit.svg")))
    assert "λ = 0.01" in caption and "egree 9" in caption


def test_in_the_print_style_regions_and_curves_differ_without_colour(user, pick):
    user.use("blobs", "logistic", epochs=20)
    user.rest()
    exporter = user.page.exporter
    figure = exporter.figure_maker(exporter.style._replace(size=SMALL, for_print=True))()
    image = figure_image(figure).convertToFormat(QImage.Format.Format_Grayscale8)
    grey = np.frombuffer(image.constBits(), np.uint8).reshape(540, 960)
    corners = [grey[y : y + 20, x : x + 20] for y in (80, 410) for x in (70, 580)]
    roughness = sorted(float(corner.std()) for corner in corners)
    assert roughness[0] < 2 and roughness[-1] > 8
    named = [mark for mark in for_print(figure.sidebar.panels[0].chart.marks, np.ones(2)) if mark.name]
    assert len(named) == len({mark.dashes for mark in named}) == 2


def test_users_text_stays_text(user, pick):
    user.use("moons", "knn")
    for at, name in enumerate(("=1+2", "<i>&amp;")):
        user.document.apply("Name", lambda scene, at=at, name=name: edits.rename_class(scene, at, name))
    user.page.drawer.open_page("scores")
    user.rest()
    assert {"=1+2", "<i>&amp;"} <= set(words_of(export(user, pick, "export_svg", "names.svg")))
    cells = [
        cell for row in rows_of(export(user, pick, "export_inspector_csv", "n.csv")) for cell in row.values()
    ]
    assert {"'=1+2", "<i>&amp;"} <= set(cells) and not any(cell.startswith("=") for cell in cells)


def test_the_csv_has_values_and_not_places_on_an_axis():
    names, decades = ((0.0, "8,16"), (1.0, "007")), ((-2.0, "0.01"), (3.0, "1,000"))
    chart = Chart("Loss", (Line(curve([0, 1], [-1, 2]), name="train"),), x_ticks=names, y_ticks=decades)
    rows = list(csv.DictReader(charts_csv([chart], [fact("step", 1200)]).splitlines()))
    assert [(row["x"].lstrip("'"), row["y"]) for row in rows[:2]] == [("8,16", "0.1"), ("007", "100.0")]
    assert (rows[2]["series"], rows[2]["value"]) == ("step", "1200")


def test_the_csv_reads_a_shifted_axis_and_a_diagrams_cells():
    bar = Chart("Size", (Line(curve([1], [3]), name="mean"),), y_ticks=((0.0, "0.0001"), (4.0, "1")))
    cells = Cells(np.zeros((1, 2, 4), np.uint8), View(50, 90, 0, 20), np.array([[np.nan, 0.5]]), name="w")
    diagram = Chart("Grid", (cells, Line(curve([3, 4], [5, 6]))), bare=True)
    assert charts_csv([bar, diagram]).splitlines()[1:] == ["Size,mean,,1.0,,0.1,", "Grid,w,,2,,1,0.5"]


def test_a_networks_csv_has_its_weights(user, pick):
    user.use("moons", "mlp", hidden=(2,), epochs=1)
    user.page.drawer.open_page("network")
    user.rest()
    rows = rows_of(export(user, pick, "export_inspector_csv", "network.csv"))
    weights = [float(row["value"]) for row in rows if row["series"][:2] in ("W1", "W2", "b1", "b2")]
    assert sorted(weights) == sorted(user.frame.step.model.vector)


def test_a_race_of_six_is_drawn_with_its_whole_key(user, pick):
    user.use("moons", "knn")
    user.run_manager.play(False)
    user.document.apply("Line up", model_edits.all_families)
    user.rest()
    assert {"Random forest", "mean"} <= {
        each.lstrip("0123456789 ") for each in words_of(export(user, pick, "export_svg", "six.svg"))
    }


def test_a_launch_loads_no_code_for_exports_or_the_manual():
    late = ("files.export_dialog", "files.handout", "manual")
    code = f"import sys, playground.ui.app; print([m for m in {late} if 'playground.ui.' + m in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").strip() == "[]"


def test_a_picture_that_is_refused_while_another_is_drawn_can_be_asked_for_again(user):
    user.use("moons", "knn")
    user.rest()
    for _ in range(3):
        user.act("copy_picture")
    assert "Still busy" in user.status
    user.rest()
    user.act("copy_picture")
    user.rest()
    assert "on the clipboard" in user.status


@pytest.mark.parametrize(("command", "name"), [("export_gif", "run.gif"), ("export_losses", "run.csv")])
def test_the_run_of_the_model_before_is_not_exported_as_that_of_a_new_one(user, pick, command, name):
    user.use("moons", "logistic", epochs=3)
    user.rest()
    user.use("moons", "knn")
    assert not export(user, pick, command, name).exists()


def test_wide_worlds_are_exported_one_above_the_other(open_window, pick):
    scene = find_workbench("worlds").sample_scene("cliff")
    user = open_window(model_edits.set_everywhere(scene, episodes=2))
    user.act("add_model")
    user.rest()
    root = ElementTree.parse(export(user, pick, "export_svg", "cliff.svg")).getroot()
    first, second = (each for each in root.iter() if "Q-learning" in (each.text or ""))
    assert first.get("x") == second.get("x") and first.get("y") != second.get("y")


def test_an_animation_is_of_the_scene_as_it_was_when_asked_for(open_window, pick):
    user = open_window(find_workbench("images").sample_scene("filter-row"))
    user.rest()
    undisturbed = export(user, pick, "export_gif", "first.gif")
    path = pick("second.gif")
    user.act("export_gif")
    user.act("add_model")
    user.rest()
    assert path.read_bytes() == undisturbed.read_bytes()


def test_a_scene_is_published_with_its_inspector_and_a_slider(user, pick):
    user.use("moons", "lda")
    user.page.drawer.open_page("scores")
    user.rest()
    user.act("export_web_page")
    user.choose("publish_setting_1", "standardize")
    user.press("publish_save")
    assert "type its values" in user.find("publish_problem").text()
    user.find("publish_values_1").setText("true, false")
    path = pick("page.html")
    user.press("publish_save")
    until(path.exists)
    page = path.read_text(encoding="utf-8")
    assert "Confusion matrix" in page and '["Standardise",["true","false"],1]' in page


def test_an_animation_has_the_open_inspector_and_the_ink(user, pick, monkeypatch):
    user.use("line", "linear-regression", optimizer="gd", epochs=3, batch_size=1000)
    user.page.drawer.open_page("weights")
    user.rest()
    ink = Line(np.array([[0.0, 0.0], [1.0, 1.0]]), "warning", front=True)
    user.workspace.annotate("drawings", [ink])
    figures = []
    monkeypatch.setattr(exporter_module, "figures_gif", lambda made: figures.extend(made) or b"GIF")
    export(user, pick, "export_gif", "run.gif")
    surfaces = [figure.sidebar.panels[0].chart for figure in figures]
    lengths = [sum(len(mark.xy) for mark in chart.marks if isinstance(mark, Line)) for chart in surfaces]
    assert len(figures) == 4 and lengths == sorted(set(lengths))  # the path on the loss surface grows
    assert all(ink in figure.canvases[0].model for figure in figures)


def test_an_animation_has_an_inspectors_marks_for_each_canvas(user, pick, monkeypatch):
    user.use("line", "linear-regression", optimizer="gd", epochs=2, batch_size=1000)
    user.page.drawer.open_page("step")
    user.rest()
    mark, figures, page = Line(np.eye(2)), [], user.page.drawer.page("step")
    page.inspector = replace(page.inspector, compute=lambda _: InspectorResult(on_each_canvas=[[mark]]))
    monkeypatch.setattr(exporter_module, "figures_gif", lambda made: figures.extend(made) or b"GIF")
    export(user, pick, "export_gif", "run.gif")
    assert figures and all(mark in figure.canvases[0].model for figure in figures)
