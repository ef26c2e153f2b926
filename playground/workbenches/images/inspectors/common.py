"""What the inspectors of a network share."""

from functools import partial

from algorithms.core.arrays import Array
from algorithms.vision.cnn import ConvolutionalNetwork
from playground.workbench.session import InView, Session
from playground.workbenches.images import edits
from playground.workbenches.images.scene import ImagesScene

MOST_WHILE_TRAINING = 400  # pictures that are scored


def is_network(in_view: InView[ImagesScene]) -> bool:
    return isinstance(in_view.learner, ConvolutionalNetwork)


def rows_to_score(scene: ImagesScene, test: bool = True) -> tuple[Array, str]:
    """The rows to score, and their kind. Training pictures are used if there are no test pictures."""
    test = test and bool(scene.pictures.test.any())
    return scene.rows(test), "test" if test else "training"


def show_picture(session: Session[ImagesScene], index: int | None) -> None:
    if index is not None:
        session.apply("Choose picture", partial(edits.choose, index=int(index)))
