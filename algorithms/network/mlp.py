"""The multi-layer perceptron, as a classifier and as a regressor."""

from dataclasses import replace
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.editable import editable, runs_user_code
from algorithms.core.learner import Code, FastForm
from algorithms.core.settings import MAX_COUNT, Listed, inherited, setting
from algorithms.core.state import State, numbers_like
from algorithms.core.step import Step, Steps
from algorithms.core.tabular import WithCosts
from algorithms.descent.early_stopping import stop_early
from algorithms.descent.loop import descend, descend_one_epoch
from algorithms.descent.losses import LossFunction, absolute, softmax_loss, squared
from algorithms.descent.settings import FirstOrder, optimizer_setting
from algorithms.descent.tabular import TabularDescent
from algorithms.descent.typed_losses import GuessLoss, RegressionLoss, TypedLoss
from algorithms.formulas.formula import read_formula
from algorithms.network.activations import Activation
from algorithms.network.backpropagation import Layer, Trace, backward, forward, normalise, normalise_backward
from algorithms.network.fused import FusedPass
from algorithms.network.layers import Architecture
from algorithms.network.model import Network
from algorithms.network.objective import MAX_BATCH_ACTIVATIONS, Init, NetworkObjective
from algorithms.network.together import train_together


@editable()
def backward_pass(
    weights: list[Array], inputs: list[Array], slopes: list[Array], delta: Array
) -> tuple[list[Array], list[Array]]:
    """Back-propagation: carry δ = ∂loss/∂z from the last layer to the first, by the chain rule.

    Layer k computes z = inputs[k] @ weights[k] + b, and a hidden layer passes f(z) on to the next.
    weights[k]: (units before, units). inputs[k]: (n, units before). slopes[k]: (n, units), which is f′(z),
    for the hidden layers only. delta: (n, outputs), for the last layer.
    Returns two lists with an entry for each layer: the gradients by W and by b, summed over the n points.
    """
    dW: list[Array] = []
    db: list[Array] = []
    for k in reversed(range(len(weights))):
        dW.insert(0, inputs[k].T @ delta)
        db.insert(0, delta.sum(axis=0))
        if k > 0:
            delta = (delta @ weights[k].T) * slopes[k - 1]
    return dW, db


def back_propagate(
    layers: list[Layer],
    X: Array,
    Y: Array,
    f: Activation,
    loss: LossFunction,
    dropout: float = 0.0,
    rng: np.random.Generator | None = None,
) -> tuple[float, list[Layer], list[Trace]]:
    """The loss summed over a batch, its gradient for each layer's weights, and each layer's values.

    X: (n, inputs). Y: (n, outputs). f is the activation function, with its derivative.
    """
    traces = forward(layers, X, f, dropout, rng)
    summed_loss, delta = loss(traces[-1].z, Y)  # δ = ∂loss/∂z of the last layer, whose z is the scores
    if runs_user_code() and layers[0].gain is None:
        # Dropout multiplies a unit's output, and so its slope, by `kept`.
        slopes = [f.slope(t.z, t.a) * (1.0 if t.kept is None else t.kept) for t in traces[:-1]]
        dW, db = backward_pass([layer.W for layer in layers], [t.inputs for t in traces], slopes, delta)
        return summed_loss, [Layer(W, b, None) for W, b in zip(dW, db, strict=True)], traces
    gradients, _ = backward(layers, traces, delta, f)
    return summed_loss, gradients, traces


MAX_LAYERS = 8
MAX_UNITS = 256


class NetworkLearner(TabularDescent):
    """Minimise the mean loss + (λ/2)‖W‖² by back-propagation.

    Layer l computes a_l = f(a_{l−1} W_l + b_l), from a_0 = φ(x); the last layer has no f.

    a_l: (n, units_l). W_l: (units_{l−1}, units_l). b_l: (units_l,).
    """

    family = "Neural network"
    main_settings: ClassVar[tuple[str, ...]] = ("hidden", "activation", "activation_formula", "learning_rate")
    fast_form = FastForm(
        runs=(FusedPass,),
        replaces=(backward_pass, back_propagate),
        reason="It reuses its arrays, and makes fewer NumPy calls.",
    )

    optimizer: FirstOrder = optimizer_setting("adam")
    learning_rate: float = inherited(TabularDescent, "learning_rate", default=0.01)
    epochs: int = inherited(TabularDescent, "epochs", default=300)
    l2: float = inherited(TabularDescent, "l2", default=0.0001, label="Weight decay λ")
    hidden: Annotated[tuple[Annotated[int, Field(ge=1, le=MAX_UNITS)], ...], Listed] = setting(
        (16, 16),
        "Hidden layers",
        f"The units in each hidden layer: up to {MAX_LAYERS} layers of {MAX_UNITS}, or none.",
        kind="layers",
        max_length=MAX_LAYERS,
        restarts=True,
    )
    activation: Literal["tanh", "relu", "sigmoid", "softplus", "identity", "step", "typed"] = setting(
        "tanh",
        "Activation",
        "The activation function of the hidden units. Identity and step are included to show why they fail.",
        when=lambda s: bool(s.hidden),
        restarts=True,
    )
    activation_formula: str = setting(
        "sin(z)",
        "f(z)",
        "The activation function, as a formula in z, the unit's weighted sum.",
        kind="formula",
        variables=("z",),
        examples=("sin(z)", "max(z, 0.1z)", "z sigmoid(z)", "exp(-z^2)", "abs(z)", "z^2", "exp(z)"),
        when=lambda s: bool(s.hidden) and s.activation == "typed",
        restarts=True,
    )
    init: Init = setting(
        "fan-in",
        "Starting weights",
        "Random with variance 1/fan-in, or 2/fan-in (He). With zeros, all units of a layer stay identical.",
        restarts=True,
    )
    dropout: float = setting(
        0.0,
        "Dropout",
        "The probability that a hidden unit is switched off for a point during training.",
        ge=0,
        lt=1,
        slider=(0, 0.8),
        when=lambda s: bool(s.hidden),
    )
    batch_norm: bool = setting(
        False,
        "Batch normalisation",
        "Standardise each hidden unit's input over the batch; predictions use running averages.",
        when=lambda s: bool(s.hidden),
        restarts=True,
    )
    input_noise: float = setting(
        0.0,
        "Input noise",
        "The standard deviation of the random noise that is added to each input during training.",
        ge=0,
        le=1e6,
        slider=(0, 1),
    )
    early_stopping: bool = setting(
        False, "Early stopping", "Hold out some training points, and keep the weights that do best on them."
    )
    validation_share: float = setting(
        0.2,
        "Validation share",
        "The share of the training points that early stopping holds out.",
        gt=0,
        lt=1,
        slider=(0.05, 0.5),
        when=lambda s: s.early_stopping,
    )
    patience: int = setting(
        20,
        "Patience",
        "Stop after this many epochs without a better validation loss.",
        ge=1,
        le=MAX_COUNT,
        slider=(1, 100),
        when=lambda s: s.early_stopping,
    )

    @property
    def is_linear(self) -> bool:
        return not self.hidden or self.activation == "identity"

    @property
    def is_fused(self) -> bool:
        return not (self.dropout or self.batch_norm)

    def rule_in_use(self) -> Code:
        if self.batch_norm and self.hidden:
            return (*self.rule[1:], backward, normalise, normalise_backward, *self.update_rule())
        return (*self.rule, *self.update_rule())

    def fast_form_in_use(self) -> FastForm | None:
        if self.batch_norm and self.hidden:
            return None
        general = FastForm((backward,), (backward_pass,), "It handles dropout itself.", "more general form")
        return self.fast_form if self.is_fused else general

    def loss_function(self, data: Data) -> LossFunction:
        raise NotImplementedError

    def objective(self, data: Data) -> NetworkObjective:
        features = self.feature_map(data.X)
        sizes = (len(features.terms), *self.hidden, data.class_count or 1)
        activation = (
            read_formula(self.activation_formula, ("z",)) if self.activation == "typed" else self.activation
        )
        architecture = Architecture(sizes, activation, self.batch_norm)
        objective = NetworkObjective(
            data,
            features,
            architecture,
            self.loss_function(data),
            self.l2,
            self.l1,
            self.dropout,
            self.input_noise,
            back_propagate,
            self.is_fused,
        )
        objective.initialise(self.init, self.balanced, self.rng())
        return objective

    def steps(self, data: Data, start: Step | None) -> Steps:
        if self.batch_norm and self.hidden:
            batch = min(self.batch_size, data.n)
            if batch < 2:
                raise ValueError("Batch normalisation needs at least 2 points in a batch.")
            if batch * sum(self.hidden) > MAX_BATCH_ACTIVATIONS:
                raise ValueError("These batches are too large to normalise at once. Lower the batch size.")
        objective = self.objective(data)
        if trouble := _why_not_finite(objective.model(objective.initial), data):
            raise ValueError(trouble)
        if not self.early_stopping:
            return descend(self, objective, start)
        if data.n < 2:
            raise ValueError("Early stopping needs at least 2 points, so that one can be held out.")
        order = self.rng(2).permutation(data.n)
        held = min(max(1, round(self.validation_share * data.n)), data.n - 1)
        steps = descend(self, objective, start, rows=order[held:])
        return stop_early(steps, lambda model: objective.data_loss(model, order[:held]), self.patience)

    @property
    def can_fit_together(self) -> bool:
        is_plain = self.is_fused and self.features == "none" and not (self.input_noise or self.early_stopping)
        return is_plain and self.activation != "typed" and getattr(self, "loss", "squared") == "squared"

    def fit_together(self, problems: list[Data]) -> list[Network | None]:
        return train_together(self, [self.objective(data) for data in problems])

    def closing_note(self, data: Data, step: Step) -> str:
        trouble = step.has_diverged and isinstance(step.model, Network) and _why_not_finite(step.model, data)
        return trouble or super().closing_note(data, step)

    def state_of(self, step: Step) -> State | None:
        state = super().state_of(step)
        if state is None or not isinstance(step.model, Network):
            return None
        statistics = {
            f"batch_{name}_{layer}": values
            for layer, pair in enumerate(step.model.running, 1)
            for name, values in zip(("mean", "variance"), pair, strict=True)
        }
        return {**state, **statistics}

    def with_state(self, first: Step, state: State) -> Step:
        step = super().with_state(first, state)
        assert isinstance(step.model, Network)
        running = tuple(
            (
                numbers_like(state, f"batch_mean_{layer}", mean),
                numbers_like(state, f"batch_variance_{layer}", variance),
            )
            for layer, (mean, variance) in enumerate(step.model.running, 1)
        )
        if any((variance < 0).any() for _, variance in running):
            raise ValueError("A variance of batch normalisation is negative.")
        return replace(step, model=replace(step.model, running=running))

    def equations_for(self, loss: str) -> dict[str, str]:
        typed = read_formula(self.activation_formula, ("z",))
        return {
            "Objective": f"J = {loss}" + self.penalty_formula(weights="W"),
            **({"Activation": f"f(z) = {typed.latex()}"} if self.activation == "typed" else {}),
            "Back-propagation": r"\delta_l = (\delta_{l+1} W_{l+1}^\top)\, f'(z_l)",
            **self.update_formulas(),
        }


def _why_not_finite(network: Network, data: Data) -> str:
    """A sentence about a point where a typed activation or loss has no finite value or slope, or else ""."""
    try:
        network.check_formulas(data.X)
    except ValueError as error:
        return str(error)
    loss = network.loss
    return (
        loss.why_not_finite(network.last_scores(data.X), data.targets) if isinstance(loss, TypedLoss) else ""
    )


class NetworkClassifier(NetworkLearner, WithCosts):
    """The loss is the negative log-likelihood under a softmax of the scores, (n, classes)."""

    key = "mlp"
    title = "Neural network"
    summary = "Layers of simple units transform the inputs until a straight line can separate the classes."
    loss_name = "Log loss"
    rule = (backward_pass, back_propagate, forward, softmax_loss, descend_one_epoch)
    usual_rates: ClassVar[dict[str, float]] = {"gd": 0.3, "momentum": 0.03, "rmsprop": 0.01}

    def loss_function(self, data: Data) -> LossFunction:
        return softmax_loss

    def equations(self) -> dict[str, str]:
        return self.equations_for(r"-\frac{1}{n}\sum_i \log p(y_i \mid x_i)")


class NetworkRegressor(RegressionLoss, NetworkLearner):
    """The loss is that of the one output, (n, 1). `standardize` rescales the target too."""

    key = "mlp-regression"
    title = "Neural network"
    task = "regression"
    summary = "Adds up the outputs of its hidden units to fit a curve of any shape."
    loss_name = "Squared error"
    rule = (backward_pass, back_propagate, forward, squared, descend_one_epoch)
    main_settings = (*NetworkLearner.main_settings, "loss", "loss_formula")
    scales_target = True
    usual_rates: ClassVar[dict[str, float]] = {"gd": 0.02, "momentum": 0.005, "rmsprop": 0.005}

    def loss_function(self, data: Data) -> LossFunction:
        return self.regression_loss(data)

    def rule_in_use(self) -> Code:
        chosen: Code = (squared, absolute, GuessLoss.__call__)
        loss = chosen[("squared", "absolute", "typed").index(self.loss)]
        return tuple(loss if part is squared else part for part in super().rule_in_use())

    def equations(self) -> dict[str, str]:
        return self.equations_for(self.mean_loss_latex("f(x_i)")) | self.typed_loss_equation()
