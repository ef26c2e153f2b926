"""Training a network of text on the shared descent loop."""

import math
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from algorithms.core.arrays import ALL, Array, Rows
from algorithms.core.settings import Limit, inherited, setting
from algorithms.core.step import Step, Steps
from algorithms.descent.loop import Progress, descend
from algorithms.descent.objective import Objective, Penalty
from algorithms.descent.settings import Descent, FirstOrder, optimizer_setting
from algorithms.descent.state import StoredDescent
from algorithms.sequences.batches import Batch
from algorithms.sequences.layers import Weights, log_chances, surprise
from algorithms.sequences.model import TextLearner
from algorithms.sequences.network import Network, NetworkModel
from algorithms.sequences.text import Text

MAX_OWN_SYMBOLS = 5_000  # rarer ones share one row of weights
MAX_WEIGHTS = 3_000_000
USUAL_UPDATES = 2_000


def batch_gradient(network: Network, w: Weights, batch: Batch) -> tuple[float, Array]:
    """The summed surprise of a batch and its gradient. Padding has no target, so it never counts."""
    states, backward = network.forward(w, batch)
    counts, d_states = batch.targets >= 0, np.zeros_like(states)
    grads: Weights = {}
    loss, d_states[counts] = surprise(w, states[counts], batch.targets[counts], grads)
    backward(d_states, grads)
    return loss, network.pack(grads)


def clipped(gradient: Array, longest: float) -> Array:
    """A gradient longer than `longest` keeps its direction and is cut to that length."""
    length = math.sqrt(np.einsum("i,i->", gradient, gradient, dtype=float))
    return gradient * (longest / length) if length > longest else gradient


class TextObjective(Objective[NetworkModel]):
    """The mean surprise per predicted symbol. A row is a line, or a piece of a long one."""

    examples = "lines"

    def __init__(self, text: Text, first: NetworkModel, clip: float, penalty: Penalty) -> None:
        self.text, self.first, self.clip = text, first, clip or math.inf
        self.network, self.initial, self.streams = first.network, first.theta, first.streams(text)
        self.penalty = penalty

    @property
    def n(self) -> int:
        return len(self.streams.lengths)

    def model(self, vector: Array) -> NetworkModel:
        first = self.first
        return type(first)(first.vocabulary, first.paired, first.network, vector, first.window)

    def data_loss(self, model: NetworkModel, rows: Rows = ALL) -> float:
        w, loss, count = model.weights, 0.0, 0
        for batch in self.streams.batches(self._numbers(rows), self.network.symbols_at_once):
            counts = batch.targets >= 0
            logs = log_chances(w, self.network.forward(w, batch)[0][counts])
            loss -= float(logs[batch.targets[counts], np.arange(logs.shape[1])].sum(dtype=float))
            count += logs.shape[1]
        return loss / count

    def data_gradient(self, vector: Array, rows: Rows, rng: np.random.Generator) -> tuple[float, Array]:
        w, loss, gradient, count = self.network.unpack(vector), 0.0, np.zeros_like(vector), 0
        for batch in self.streams.batches(self._numbers(rows), self.network.symbols_at_once):
            batch_loss, part = batch_gradient(self.network, w, batch)
            loss, gradient = loss + batch_loss, gradient + part
            count += int(np.count_nonzero(batch.targets >= 0))
        return loss / count, clipped(gradient / count, self.clip)

    def rough_value(self, vector: Array) -> float:
        rows = np.arange(0, self.n, max(1, self.n // 8))
        return self.data_loss(self.model(vector), rows) + self.penalty.value(vector)

    def adopt(self, model: NetworkModel) -> Array | None:
        return self.carried_over(model, model.theta, self.initial)

    def carried_over(self, model: NetworkModel, vector: Array, fresh: Array) -> Array:
        """Rearrange a vector shaped like `model`'s θ for this text's symbols. New symbols use `fresh`."""
        if model.symbols == self.first.symbols:
            return vector
        old = np.array([model.vocabulary.codes.get(symbol, -1) for symbol in self.first.symbols])
        kept, carried = np.flatnonzero(old >= 0), fresh.copy()
        before, after = model.network.unpack(vector), self.network.unpack(carried)
        for name, weight in self.network.weights.items():
            if weight.by_symbol:
                after[name][kept] = before[name][old[kept]]
            else:
                after[name][...] = before[name]
        return carried

    def _numbers(self, rows: Rows) -> Array:
        return np.arange(self.n)[rows] if isinstance(rows, slice) else rows


class NetworkLearner(StoredDescent, TextLearner):
    family = "Neural network"
    model_type: ClassVar[type[NetworkModel]] = NetworkModel
    usual_rates: ClassVar[dict[str, float]] = {"gd": 1.0, "momentum": 0.2, "rmsprop": 0.005}

    optimizer: FirstOrder = optimizer_setting("adam")
    learning_rate: float = inherited(
        Descent, "learning_rate", default=0.01, help="The size of a step. The loss is a mean over symbols."
    )
    batch_size: int = inherited(
        Descent, "batch_size", help="Lines per update.", limits={"ge": 1, "le": 1_000_000}
    )
    epochs: Limit = setting(  # type: ignore[assignment]
        None,
        "Epochs",
        f"Passes over the lines; by default enough for {USUAL_UPDATES:,} updates, but from 3 to 300.",
        slider=(1, 1_000),
        log=True,
        unset="auto",
    )
    units: int = setting(
        32, "Units", "The size of the state vector.", ge=1, le=256, slider=(1, 128), log=True, restarts=True
    )
    clip: float = setting(
        1.0,
        "Clip",
        "A gradient longer than this is cut to this length; 0 never clips.",
        ge=0,
        le=1e6,
        slider=(0.01, 100),
        log=True,
    )
    window: int = setting(
        64,
        "Window",
        "A longer line is read in separate pieces of this many symbols. Pairs are never split.",
        ge=2,
        le=512,
        slider=(2, 256),
        log=True,
    )

    def phrase_for(self, name: str) -> str:
        if name != "clip":
            return ""
        return f"Clipped to {self.clip:g}" if self.clip else "No clipping"

    def network(self, size: int) -> Network:
        raise NotImplementedError

    @property
    def most_symbols(self) -> int:
        return MAX_OWN_SYMBOLS

    def penalty(self, network: Network) -> Penalty:
        is_weight = {name: np.full(w.shape, len(w.shape) > 1) for name, w in network.weights.items()}
        return Penalty(network.pack(is_weight).astype(np.float32), self.l2, self.l1)

    def objective(self, text: Text) -> TextObjective:
        network = self.network(len(text.vocabulary))
        if sum(math.prod(weight.shape) for weight in network.weights.values()) > MAX_WEIGHTS:
            raise ValueError(f"This network would have more than {MAX_WEIGHTS:,} weights. Lower the units.")
        theta = network.initial(self.rng())
        first = self.model_type(text.vocabulary, text.inputs is not None, network, theta, self.window)
        return TextObjective(text, first, self.clip, self.penalty(network))

    def can_resume(self, data: Text, start: Step[Any]) -> bool:
        model = start.model
        return (
            isinstance(model, NetworkModel)
            and (model.paired, model.vocabulary.unit) == (data.inputs is not None, self.symbols)
            and model.network == self.network(len(model.vocabulary))
        )

    def steps(self, data: Text, start: Step[Any] | None) -> Steps[NetworkModel]:
        objective = self.objective(data)
        if start is not None and isinstance(start.state, Progress):
            zeros = np.zeros_like(objective.initial)
            mean, square = (objective.carried_over(start.model, part, zeros) for part in start.state.memory)
            start = replace(start, state=start.state._replace(memory=(mean, square)))
        usual = min(max(round(USUAL_UPDATES / math.ceil(objective.n / self.batch_size)), 3), 300)
        return descend(self.model_copy(update={"epochs": self.epochs or usual}), objective, start)

    def divergence_advice(self) -> str:
        return (
            super().divergence_advice() if self.clip else "Try a smaller learning rate, or clip the gradient."
        )

    def own_formulas(self) -> dict[str, str]:
        raise NotImplementedError

    def equations(self) -> dict[str, str]:
        loss = r"J = -\frac{1}{N}\sum_t \ln p_t(y_t)" + self.penalty_formula(weights="W")
        clip = {"Clipping": r"g \leftarrow g \cdot \min(1, \text{clip} / \|g\|)"} if self.clip else {}
        return {"Objective": loss, **self.own_formulas(), **clip, **self.update_formulas()}
