"""A convolutional network, trained by descent."""

import math
from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from algorithms.core.arrays import Array
from algorithms.core.data import as_column, as_numbers, encode_labels
from algorithms.core.editable import Editable, editable_of
from algorithms.core.learner import Code, FastForm
from algorithms.core.settings import Listed, inherited, setting
from algorithms.core.step import Outcome, Step, Steps
from algorithms.descent.loop import descend
from algorithms.descent.losses import softmax_loss
from algorithms.descent.settings import Descent, FirstOrder, optimizer_setting
from algorithms.descent.state import StoredDescent
from algorithms.vision.convolution import convolve, convolve_backward, max_pool, max_pool_backward
from algorithms.vision.fast import FastConvolution, FastPass
from algorithms.vision.model import ConvNet
from algorithms.vision.network import Architecture, Layer, backward, forward
from algorithms.vision.objective import ConvObjective
from algorithms.vision.pictures import Pictures, Range, as_pictures

MAX_STAGES, MAX_FILTERS = 4, 64
MAX_HIDDEN, MAX_UNITS = 3, 256
MAX_WEIGHTS = 1_000_000
VARIANCE_TIMES_FAN_IN = 0.5


def log_loss_gradient(layers: list[Layer], pictures: Array, Y: Array) -> tuple[float, list[Layer]]:
    """The mean of −log p(y | picture), where p = softmax(scores), and its gradient for each layer's W and b.

    pictures: (n, side, side). Y: (n, classes), one-hot. `fast.py` has the fast form of this.
    """
    traces = forward(layers, pictures)  # convolve, ReLU and pool, and then dense layers
    loss, p_minus_Y = softmax_loss(traces[-1].z, Y)
    gradients, _ = backward(layers, traces, p_minus_Y / len(Y))
    return loss / len(Y), gradients


def _convolves(settings: Any) -> bool:
    return bool(settings.filters)


class ConvolutionalNetwork(StoredDescent):
    """Minimise the mean log loss + (λ/2)‖W‖². images: (n, side, side). y: (n,) labels."""

    key = "cnn"
    depends_on_rounding = True
    title = "Convolutional network"
    family = "Images"
    summary = "Learns small filters, slides them over the picture, and classifies what they find."
    rule = (log_loss_gradient, convolve, max_pool, forward, convolve_backward, max_pool_backward, backward)
    main_settings = ("filters", "hidden", "learning_rate", "shift")
    loss_name = "Log loss"
    usual_rates: ClassVar[dict[str, float]] = {"gd": 0.1, "momentum": 0.02, "rmsprop": 0.002}

    optimizer: FirstOrder = optimizer_setting("adam")
    learning_rate: float = inherited(Descent, "learning_rate", default=0.005)
    schedule: Literal["taper", "constant", "inverse", "inverse-sqrt"] = inherited(  # type: ignore[assignment]
        Descent,
        "schedule",
        default="taper",
        help="The step size at update t: η, η/t or η/√t; taper is η for half the epochs, then falls to 0.",
    )
    batch_size: int = inherited(
        Descent,
        "batch_size",
        help="Pictures per update: 1 is stochastic descent, and n or more is batch descent.",
    )
    epochs: int = inherited(Descent, "epochs", default=30)
    filters: Annotated[tuple[Annotated[int, Field(ge=1, le=MAX_FILTERS)], ...], Listed] = setting(
        (8, 16),
        "Convolutions",
        f"The number of filters in each layer: up to {MAX_STAGES} layers of {MAX_FILTERS}. With no layers, "
        "the network is dense.",
        kind="layers",
        max_length=MAX_STAGES,
        restarts=True,
    )
    kernel: int = setting(
        3,
        "Filter size",
        "The width of a filter, in pixels. Each map is padded with zeros, so it keeps its size.",
        ge=1,
        le=7,
        slider=(1, 7),
        when=_convolves,
        restarts=True,
    )
    pool: int = setting(
        2,
        "Pooling",
        "After each convolution, keep the largest value in each window of this side; 1 keeps them all.",
        ge=1,
        le=4,
        slider=(1, 4),
        when=_convolves,
        restarts=True,
    )
    global_pool: bool = setting(
        False,
        "Pool the whole last map",
        "Keep only the largest value of each last map, which tells what was found but not where.",
        when=_convolves,
        restarts=True,
    )
    hidden: Annotated[tuple[Annotated[int, Field(ge=1, le=MAX_UNITS)], ...], Listed] = setting(
        (64,),
        "Hidden layers",
        f"The units in each dense layer: up to {MAX_HIDDEN} layers of {MAX_UNITS}, or none.",
        kind="layers",
        max_length=MAX_HIDDEN,
        restarts=True,
    )
    shift: float = setting(
        0.0,
        "Random shifts",
        "In training, move each picture by up to this many pixels across and down, including fractions of "
        "a pixel.",
        ge=0,
        le=16,
        slider=(0, 4),
    )
    dropout: float = setting(
        0.0,
        "Dropout",
        "The chance that a dense hidden unit is switched off for a picture during training.",
        ge=0,
        le=0.95,
        slider=(0, 0.8),
        when=lambda s: bool(s.hidden),
    )
    transfer: bool = setting(
        True,
        "Use kept filters",
        "Start from filters that were learned on other pictures, if there are any. Otherwise start from "
        "random filters.",
        when=_convolves,
        restarts=True,
    )
    freeze: bool = setting(
        False,
        "Freeze the filters",
        "Keep the initial filters unchanged, whether random or from other pictures, and train only the "
        "other layers.",
        when=_convolves,
        restarts=True,
    )

    def prepare(self, images: Any, y: Any = None, start_filters: Any = None) -> Pictures:
        """`start_filters` is another network's `model.filters`, to start from."""
        pixels = as_pictures(images)
        if not len(pixels):
            raise ValueError("There are no pictures to learn from.")
        labels, known = as_column(y, len(pixels))
        if not known.any():
            raise ValueError("No picture has a label, so there is nothing to learn from.")
        pixels = pixels if known.all() else pixels[known]
        classes, indices = encode_labels(labels)
        kept = None if start_filters is None else as_numbers(start_filters, "start_filters").ravel()
        return Pictures(pixels, indices, classes, Range.of(pixels), kept)

    def architecture(self, side: int, classes: int) -> Architecture:
        return Architecture(
            side, self.filters, self.kernel, self.pool, self.global_pool, self.hidden, classes
        )

    def objective(self, data: Pictures, dtype: type = np.float32) -> ConvObjective:
        architecture = self.architecture(data.pixels.shape[1], len(data.classes))
        if (count := sum(architecture.weight_counts)) > MAX_WEIGHTS:
            raise ValueError(
                f"This network has {count:,} weights, and the limit is {MAX_WEIGHTS:,}. "
                "Pool more, or use fewer filters or hidden units."
            )
        initial: Array = self._initial(architecture, data.filters if self.transfer else None).astype(dtype)
        dropout = self.dropout if self.hidden else 0.0
        return ConvObjective(
            data, architecture, initial, self.l2, self.l1, self.shift, dropout, self.freeze, log_loss_gradient
        )

    def _initial(self, architecture: Architecture, kept: Array | None) -> Array:
        """Small random weights, so that the learned patterns soon become visible in the filters."""
        vector, rng = np.zeros(sum(architecture.weight_counts)), self.rng()
        for W, _, _ in architecture.layers(vector):
            W[:] = rng.normal(size=W.shape) * math.sqrt(VARIANCE_TIMES_FAN_IN / W[0].size)
        if kept is not None:
            if len(kept) != architecture.filter_weights:
                raise ValueError(
                    f"The kept filters have {len(kept):,} weights, and these convolutions have "
                    f"{architecture.filter_weights:,}. Use the same convolutions and filter size as before."
                )
            vector[: len(kept)] = kept
        return vector

    def steps(self, data: Pictures, start: Step[Any] | None) -> Steps[ConvNet]:
        objective = self.objective(data)
        if len(data.classes) == 1:
            note = "There is only one class. Add pictures of another."
            yield Step(objective.model(objective.initial), note=note)
            return Outcome("converged")
        return (yield from descend(self, objective, start))

    @property
    def _passes(self) -> Code:
        return self.rule if self.filters else (log_loss_gradient, forward, backward)

    def rule_in_use(self) -> Code:
        return (*self._passes, *self.update_rule())

    def editable_rule(self) -> tuple[Editable, ...]:
        if self.dropout and self.hidden:  # the plain passes have no dropout
            return tuple(filter(None, map(editable_of, self.update_rule())))
        return super().editable_rule()

    def fast_form_in_use(self) -> FastForm:
        if not self.filters:
            return FastForm((FastPass,), self._passes, "It reuses its arrays, and adds dropout.")
        reason = "It does each convolution as one matrix product, reuses its arrays, and adds dropout."
        return FastForm((FastPass, FastConvolution), self._passes, reason)

    def phrase_for(self, name: str) -> str:
        return {
            "filters": "" if self.filters else "Dense",
            "transfer": "Kept filters" if self.transfer else "Fresh filters",
            "freeze": "Frozen" if self.freeze else "Trained",
        }.get(name, "")

    def step_sizes(self, done: int, planned: int) -> Callable[[int], float]:
        """Adds the taper schedule. With a constant η, the last batches make the result partly random."""
        if self.schedule != "taper":
            return super().step_sizes(done, planned)
        per_epoch = planned // self.epochs
        return lambda t: self.learning_rate * min(1.0, 2 * (1 - (t - done - 1) // per_epoch / self.epochs))

    def can_resume(self, data: Pictures, start: Step[Any]) -> bool:
        return isinstance(start.model, ConvNet) and start.model.classes.tolist() == data.classes.tolist()

    def equations(self) -> dict[str, str]:
        loss = r"J = -\frac{1}{n}\sum_i \log p(y_i \mid x_i)" + self.penalty_formula(weights="W")
        convolution = r"z_{f,r,c} = b_f + \sum_{k,i,j} W_{f,k,i,j}\, x_{k,\,r+i,\,c+j}"
        return {
            "Objective": loss,
            **({"Convolution": convolution} if self.filters else {}),
            **self.update_formulas(),
        }
