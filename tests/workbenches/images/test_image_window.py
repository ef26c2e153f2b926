"""The pad, the filter and the inspectors, with the mouse."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtTest import QTest

from algorithms import create
from playground.render.marks import Cells, Label, Line
from playground.workbenches.images.edits import resize_pad
from playground.workbenches.images.pictures.board import Board
from playground.workbenches.images.pictures.page import ImageLayout
from playground.workbenches.images.workbench import WORKBENCH
from tests.ui.driver import LEFT, PLAIN, RIGHT, until
from tests.workbenches.images.strokes import SHAPES, by_hand


def board_of(user):
    return Board(user.scene, ImageLayout(user.canvas.shown))


def within(user, box, across=0.5, down=0.5):
    return np.array(board_of(user).page.place(box.left + across * box.width, box.top + down * box.height))


def stroke_through(user, places):
    """Faster than the window can follow: no turn of the event loop passes between the moves."""
    viewport, (first, *rest) = user.canvas.viewport(), (user.canvas.position_of(p).toPoint() for p in places)
    QTest.mousePress(viewport, LEFT, PLAIN, first)
    for position in rest:
        QTest.mouseMove(viewport, position)
    QTest.mouseRelease(viewport, LEFT, PLAIN, rest[-1])


def draw(user, strokes):
    for stroke in strokes:
        stroke_through(user, [within(user, board_of(user).pad, *point) for point in stroke])


def texts(user, layer):
    return "\n".join(mark.text for mark in user.marks(layer, Label))


def pointed_at(user, place):
    before = texts(user, "probe")
    user.hover(place)
    until(lambda: texts(user, "probe") not in ("", before), 20)
    return texts(user, "probe")


@pytest.fixture
def at_shapes(open_window):
    user = open_window(WORKBENCH.sample_scene("centred-shapes", create("cnn", epochs=4)))
    user.rest()
    return user


@pytest.fixture
def at_filter(open_window):
    user = open_window(WORKBENCH.sample_scene("filter-card"))
    user.rest()
    return user


def test_three_shapes_are_taught_and_recognised(open_window):
    user, rng = (
        open_window(WORKBENCH.sample_scene("own-drawings", create("cnn", epochs=60))),
        np.random.default_rng(0),
    )
    for label in (0, 1, 2) * 2:
        draw(user, by_hand(SHAPES[label], rng))
        user.click(within(user, board_of(user).class_row(label), 0.97))
    user.rest()
    assert user.scene.pictures.labels.tolist() == [2, 1, 0] * 2
    model = user.frame.step.model
    for shape, name in zip(SHAPES, "ABC", strict=True):
        user.click(within(user, board_of(user).pad), RIGHT)
        draw(user, by_hand(shape, rng))
        user.rest()
        assert f"Predicted: {name}" in texts(user, "model")
    assert user.frame.step.model is model  # drawing alone trains nothing


def test_a_quick_stroke_keeps_its_corners_and_is_undone_at_once(at_shapes):
    user, before, corners = at_shapes, at_shapes.scene, [(0.2, 0.2), (0.8, 0.2), (0.2, 0.8), (0.8, 0.8)]
    draw(user, [corners])
    assert np.array(user.scene.pad.strokes) == pytest.approx(np.array([corners]), abs=0.01)
    user.act("undo")
    assert user.scene == before


def test_a_unit_shows_its_sum_and_its_field(at_shapes):
    user, board, model = at_shapes, board_of(at_shapes), at_shapes.frame.step.model
    rows = user.frame.picture.detail.rows
    maps = next(tiles for row, tiles in rows if row.kind == "maps")
    said = pointed_at(user, within(user, maps.tile(2).cells((16, 16), 5, 8)))
    W, b, _ = model.layers[0]
    total = (W[2, 0] * user.scene.picture[4:7, 7:10]).sum() + b[2]
    shown = said.partition("it is ")[2].partition(";")[0].replace("−", "-")
    assert said.startswith("Map 3, row 6, column 9") and float(shown) == pytest.approx(total, abs=0.005)
    corner = within(user, board.pad.cells((16, 16), 4, 7, 3, 3), 1, 1)
    assert np.isclose(user.marks("probe", Line)[0].xy, corner).all(axis=1).any()


def test_a_click_enlarges_any_unit_into_grids_that_add_up(at_shapes):
    user, step = at_shapes, at_shapes.frame.step
    diagram = user.frame.picture.detail
    for row, tiles in diagram.rows[1:]:
        user.click(within(user, tiles.tile(1)))
        user.rest()
        shown = user.frame.picture.detail
        assert (shown.unit.layer, shown.unit.number) == (row.layer, 1)
        grids = [mark.numbers for mark in shown.marks() if isinstance(mark, Cells) and mark.ruled]
        if row.kind == "pooled":
            assert grids[0].max() == grids[1].item()
        else:
            assert grids[0] * grids[1] == pytest.approx(grids[2], abs=0.06)
            texts = [mark.text.replace("−", "-") for mark in shown.marks() if isinstance(mark, Label)]
            _, terms, total = [text for text in texts if text.startswith("Sum")][1].split(" = ")
            added = sum(map(float, terms.replace("+ ", "").replace("- ", "-").split()))
            assert added == pytest.approx(float(total), abs=0.01)
        user.click(within(user, diagram.box, 0.9, 0.01))
        user.rest()
        assert user.scene.enlarged is None and user.frame.step is step


def test_pictures_are_chosen_shifted_and_removed(at_shapes):
    user, board = at_shapes, board_of(at_shapes)
    user.click(within(user, board.strip.tile(3)))
    assert user.scene.pad.chosen == 3
    user.key("V")
    user.drag(within(user, board.pad), within(user, board.pad, 0.5 + 2 / 16))
    user.key("Up")
    assert user.scene.pad_pixels.tolist() == np.roll(user.scene.pictures.pixels[3], (-1, 2), (0, 1)).tolist()
    user.click(within(user, board.strip.tile(0)), RIGHT)
    assert len(user.scene.pictures) == 319 and user.scene.pictures.labels[0] == 1
    user.key("E")
    user.click(within(user, board.strip.tile(0)))
    user.click(within(user, board.pad))
    assert len(user.scene.pictures) == 318 and not user.scene.pad_pixels.any()


def test_the_mistakes_and_the_confusion_agree_with_the_model(at_shapes):
    user, pictures = at_shapes, at_shapes.scene.pictures
    wrong = np.flatnonzero(
        pictures.test & (user.frame.step.model.predict(pictures.pixels) != pictures.labels)
    )
    user.page.drawer.open_page("confusion")
    user.rest()
    page = user.page.drawer.page("confusion")
    counts = np.array(page.result.charts[0].marks[-1].texts, int)
    assert (counts.sum(), counts.sum() - counts.trace()) == (80, len(wrong))
    own, said = np.argwhere(counts - np.diag(counts.diagonal()))[0]
    user.click((said, -own), plot=page.charts[0].plot)
    chosen = [user.scene.pad.chosen]
    assert (pictures.labels[chosen], user.frame.step.model.predict(pictures.pixels[chosen])) == (own, said)
    user.page.drawer.open_page("mistakes")
    user.rest()
    page = user.page.drawer.page("mistakes")
    assert page.result.charts[0].title.startswith(f"{len(wrong)} wrong of 80")
    gallery = page.result.detail
    tile = gallery.tiles[0].tile(0)
    user.click(gallery.page.place(tile.left + 9, tile.top + 9), plot=page.charts[0].plot)
    assert user.scene.pad.chosen in wrong


def test_kept_filters_go_on_to_other_pictures_beside_a_fresh_start(at_shapes):
    user, learned = at_shapes, at_shapes.frame.step.model.filters
    assert WORKBENCH.unused_settings(user.scene) == ("transfer",)
    user.act("keep_filters")
    assert not WORKBENCH.unused_settings(user.scene)
    user.document.replace("Load", lambda scene: WORKBENCH.load_sample(scene, "few-letters"))
    assert user.scene.kept.fit(user.document.learner)
    user.act("beside_fresh_start")
    user.rest()
    moved = [np.abs(user.run_manager.frame(at).step.model.filters - learned).max() for at in range(3)]
    assert moved[0] < 1e-4 < moved[1] < moved[2]


def test_a_dark_drawing_from_a_file_goes_on_the_pad_as_light(at_shapes, tmp_path):
    user, square = at_shapes, at_shapes.scene.pictures.pixels[1]
    Image.fromarray(255 - square).save(tmp_path / "square.png")
    user.page.widgets.open_file(tmp_path / "square.png")
    user.rest()
    assert user.scene.pad_pixels.tolist() == square.tolist() and len(user.scene.pictures) == 320


def test_a_stack_of_pictures_opens_in_a_preview_from_any_workbench(open_window, tmp_path):
    pixels = WORKBENCH.sample_scene("digits").pictures.pixels[:6]
    stored, labels = pixels.transpose(0, 2, 1), [0, 1] * 3
    np.savez(tmp_path / "mnist.npz", x_train=stored, y_train=labels, x_test=stored[:2], y_test=labels[:2])
    user = open_window()
    assert user.scene.workbench_key == "points"
    user.window.files.open(tmp_path / "mnist.npz")
    until(lambda: user.find("import_summary").text() == "6 pictures of 8×8, and 2 for testing, in 2 classes.")
    assert user.find("import_preview").count() == 8
    user.choose("import_transpose", True)
    until(lambda: user.find("import_accept").isEnabled())
    user.find("import_accept").click()
    assert user.scene.pictures.pixels[:6].tolist() == pixels.tolist()


def test_the_preview_asks_for_the_label_column(at_shapes, tmp_path):
    user, rows = at_shapes, np.c_[[0, 1, 0, 1], [5, 5, 6, 6], np.eye(4, 64, dtype=int)]
    header = ",".join(["age", "mood", *(f"p{at}" for at in range(64))])
    np.savetxt(tmp_path / "faces.csv", rows, "%d", ",", header=header, comments="")
    user.page.widgets.open_file(tmp_path / "faces.csv")
    until(lambda: user.find("import_summary").text().endswith('(under "Label column").'))
    assert not user.find("import_accept").isEnabled() and user.find("import_label").isVisible()
    user.find("import_label").setText("mood")
    until(lambda: user.find("import_accept").isEnabled())
    user.find("import_accept").click()
    assert user.scene.class_names == ("5", "6")


def test_a_filter_is_painted_dragged_typed_and_pointed_at(at_filter):
    user, board = at_filter, at_filter.frame.picture.detail
    stroke_through(user, [within(user, board.panels[0].block(*cell)) for cell in ((4, 0), (4, 9), (9, 9))])
    assert (
        user.scene.picture[4].all()
        and user.scene.picture[4:, 9].all()
        and not user.scene.picture[5, :9].any()
    )
    user.rest()
    user.click(within(user, board.weights))
    user.type("setting_weights_1_1", "1/4")
    assert user.document.learner.weights == ((0.25, 0, 1), (-1, 1, 1), (-1, 0, 1))
    user.rest()
    output = within(user, user.frame.picture.detail.panels[1].block(1, 1))
    assert pointed_at(user, output).endswith("= 2.25")
    user.click(output)
    until(lambda: user.frame.number == 10)


def test_the_key_fits_the_models_and_explains_itself():
    card, digits = WORKBENCH.sample_scene("filter-row"), WORKBENCH.sample_scene("digits")
    for scene, own in ((card, {"padding", "this sum"}), (digits, {"mistake", "test picture"})):
        names = {entry.name for entry in WORKBENCH.drawing.legend(scene)}
        assert own < names <= set(WORKBENCH.terms)
    assert "mistake" not in {entry.name for entry in WORKBENCH.drawing.legend(card)}


def test_a_filter_that_no_longer_fits_the_picture_is_explained(open_window):
    scene = next(each for each in map(WORKBENCH.sample_scene, WORKBENCH.samples) if each.has_filter)
    user = open_window(resize_pad(scene, 8, 1))
    user.rest()
    assert "does not fit" in user.frame.problem and not user.marks("model")


def test_the_only_inspector_allowed_gives_way_while_it_does_not_suit_the_model(open_window):
    user = open_window(WORKBENCH.sample_scene("centred-shapes", create("cnn", epochs=1)))
    user.page.drawer.open_page("shifts")
    user.workspace.controls_limited.emit(frozenset(["inspector:shifts"]))
    user.document.replace("Load", lambda _: WORKBENCH.sample_scene("filter-card"))
    user.rest()
    assert user.find("no_inspector").isVisible() and not user.find("shifts_inspector").isVisible()
    assert user.page.drawer.current_page is None
    user.document.undo()
    user.rest()
    assert user.find("shifts_inspector").isVisible() and user.find("shifts_inspector").result.charts


def test_the_keyboard_enlarges_every_layer_and_moves_the_patch(at_shapes):
    user, step = at_shapes, at_shapes.frame.step
    user.canvas.setFocus()
    rows = [row[:2] for row, _ in user.frame.picture.detail.rows if row.kind not in ("input", "weights")]
    user.key("U")
    first = user.scene.enlarged
    for key in ("Shift+U", "Alt+Right", "Alt+Up"):
        user.key(key)
    user.rest()
    assert user.frame.picture.detail.unit == first._replace(
        number=1, row=first.row - 1, column=first.column + 1
    )
    for row in rows:
        assert user.scene.enlarged[:2] == row
        user.key("U")
    assert user.scene.enlarged is None and user.frame.step is step
