"""The commands of images, and the field that both the data panel and the Transfer inspector have."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from algorithms.core.settings import Setting
from algorithms.vision.filter import HandFilter
from algorithms.vision.model import ConvNet
from algorithms.vision.pictures import MAX_PICTURES
from playground.workbench.commands import DELETE_KEYS, Command, editing
from playground.workbench.forms import Field
from playground.workbench.session import Session
from playground.workbenches.images import edits
from playground.workbenches.images.scene import ImagesScene

ImagesSession = Session[ImagesScene]


def learns(scene: ImagesScene) -> bool:
    """Whether any model is a network, and not a filter that is set by hand."""
    return not all(isinstance(entry.learner, HandFilter) for entry in scene.models)


def per_class_field(key: str) -> Field[ImagesScene]:
    about, limits = "Train on at most this many pictures of each class.", {"ge": 1.0, "le": MAX_PICTURES}
    return Field(
        key,
        Setting(None, "Of each class", about, limits, (1, 500), log=True, unset="all", kind="integer"),
        lambda scene: scene.per_class,
        lambda scene, count: replace(scene, per_class=count),
        "restart",
        shown=lambda scene: learns(scene) and len(scene.pictures),
    )


def _add_picture(session: ImagesSession) -> None:
    label = min(session.tool_state.current_class, len(session.scene.class_names) - 1)
    session.apply("Add picture", lambda scene: edits.add_to_class(scene, label))


def _with_next_picture(scene: ImagesScene, by: int) -> ImagesScene:
    """Put the picture `by` places further on the pad, and scroll the strip so that it is in view."""
    scene = edits.choose(scene, scene.first_shown if scene.pad.chosen is None else scene.pad.chosen + by)
    chosen = scene.pad.chosen or 0
    return replace(scene, first_shown=min(max(scene.first_shown, chosen - 7), chosen))


def _keep_filters(session: ImagesSession) -> None:
    run = session.run()
    if run is None or run.step is None or not isinstance(model := run.step.model, ConvNet):
        session.warn("Train a convolutional network first.")
    elif session.apply(
        "Keep filters", partial(edits.keep_filters, model=model, seen=run.ancestry.all_seen()), restart=True
    ):
        session.say("The filters are kept, and training starts from them. Now choose other pictures.")


def _compare(edit: Callable[[ImagesScene, int], ImagesScene]) -> Callable[[ImagesSession], bool]:
    return lambda session: session.apply("Compare", lambda scene: edit(scene, session.active), restart=True)


def _has_kept_filters(session: ImagesSession) -> bool:
    return session.scene.kept is not None


OPEN_FOLDER = Command[ImagesScene](
    "open_folder",
    "Open a Folder…",
    lambda session: session.open_dialog(f"{__package__}.ui.widgets.ask_for_folder"),
    "File",
    icon="folder-image",
    tip="Open a folder that holds a folder of pictures for each class",
)
ADD_PICTURE = Command(
    "add_picture",
    "Add to Class",
    _add_picture,
    shortcuts=["T"],
    icon="image-plus-outline",
    tip="Add the picture on the pad to this class",
)
PAD_COMMANDS = (
    Command(
        "clear_pad",
        "Clear the Pad",
        editing("Clear the pad", edits.clear_pad),
        shortcuts=["C"],
        icon="trash-can-outline",
    ),
    Command(
        "previous_picture",
        "Previous Picture",
        editing("Choose picture", partial(_with_next_picture, by=-1)),
        shortcuts=["["],
        icon="chevron-left",
    ),
    Command(
        "next_picture",
        "Next Picture",
        editing("Choose picture", partial(_with_next_picture, by=1)),
        shortcuts=["]"],
        icon="chevron-right",
        tip="Put the next picture on the pad",
    ),
)
REMOVE_PICTURE = Command(
    "remove_picture",
    "Remove the Chosen Picture",
    editing("Remove picture", lambda scene: edits.remove_picture(scene, scene.pad.chosen)),
    shortcuts=DELETE_KEYS,
)
BESIDE_DENSE = Command(
    "beside_dense", "Compare with a Dense Network", _compare(edits.beside_dense), "Compare", icon="compare"
)
KEEP_FILTERS = Command(
    "keep_filters",
    "Keep These Filters",
    _keep_filters,
    "Train",
    icon="content-save-outline",
    tip="Start from this network's filters from now on, also on other pictures",
)
FORGET_FILTERS = Command(
    "forget_filters",
    "Forget the Kept Filters",
    editing("Forget filters", partial(replace, kept=None), restart=True),
    "Train",
    icon="close",
    button_text="Forget filters",
    enabled=_has_kept_filters,
)
BESIDE_FRESH_START = Command(
    "beside_fresh_start",
    "Compare with a Fresh Start",
    _compare(edits.beside_fresh_start),
    "Compare",
    icon="compare",
    tip="Compare three networks: with the kept filters frozen, with them trained further, and with new ones",
    enabled=_has_kept_filters,
)
