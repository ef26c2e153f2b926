"""The Data panel: the samples' controls, and the lines themselves."""

from functools import partial

from algorithms.core.settings import Setting
from playground.ui.panels.data_panel import DataPanel, SceneField, held_out_setting
from playground.ui.panels.seed_row import SeedRow
from playground.ui.widgets import switch
from playground.ui.workspace import Workspace
from playground.workbenches.sequences import edits
from playground.workbenches.sequences.samples import MAX_GAP, MAX_SIZE, SAMPLES
from playground.workbenches.sequences.scene import SequenceScene
from playground.workbenches.sequences.ui.line_editor import LineEditor

SIZE = Setting(
    0,
    "Lines",
    "How many of the sample's lines to train on.",
    {"ge": 1, "le": MAX_SIZE},
    (10, 5_000),
    True,
    kind="integer",
)
GAP = Setting(
    0,
    "Gap",
    "How many symbols come between the first and the question.",
    {"ge": 1, "le": MAX_GAP},
    (1, 60),
    kind="integer",
)
TEST_SHARE = held_out_setting("The share of lines that training never sees.")


class LinesPanel(DataPanel):
    def __init__(self, workspace: Workspace) -> None:
        document = workspace.document
        self.editor = LineEditor(workspace)
        self._pairs = switch(
            "Pairs",
            "pairs",
            lambda on: document.apply("Change Pairs", lambda scene: edits.set_paired(scene, on), afresh=True),
            "Each line is an input, a tab and the output that belongs to it.",
        )
        super().__init__(
            workspace,
            SceneField(
                workspace, "sample_size", SIZE, _size, lambda s, size: edits.change_recipe(s, size=size)
            ),
            SceneField(workspace, "sample_gap", GAP, _gap, lambda s, gap: edits.change_recipe(s, gap=gap)),
            SceneField(
                workspace, "test_share", TEST_SHARE, _test_share, lambda s, n: edits.hold_out(s, n / 100)
            ),
            SeedRow(
                workspace,
                _seed,
                lambda scene, seed: edits.change_recipe(scene, seed=seed),
                partial(document.apply, afresh=True),
            ),
            self._pairs,
            self.editor,
            self.editor.stretch_label,
        )
        self.content.setStretch(self.content.count() - 1, 0)
        self.content.setStretchFactor(self.editor, 1)
        self.editor.show_stretch()
        document.changed.connect(self._show_pairs)
        self._show_pairs()

    def _show_pairs(self) -> None:
        self._pairs.setChecked(self._document.scene.paired)


def _size(scene: SequenceScene) -> int | None:
    return None if scene.recipe is None else scene.recipe.size


def _gap(scene: SequenceScene) -> int | None:
    return None if scene.recipe is None else scene.recipe.gap


def _seed(scene: SequenceScene) -> int | None:
    recipe = scene.recipe
    return recipe.seed if recipe and recipe.size and not SAMPLES[recipe.sample].in_order else None


def _test_share(scene: SequenceScene) -> int | None:
    """A sample brings its own test lines."""
    return round(100 * edits.held_out_share(scene)) if scene.recipe is None else None
