"""A generative adversarial network: a generator of points, trained against a discriminator."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, ClassVar, Literal

import numpy as np

from algorithms.core.arrays import Array, Rows, in_chunks
from algorithms.core.data import Data, Scaler
from algorithms.core.editable import editable
from algorithms.core.interruption import checkpoint
from algorithms.core.model import Model
from algorithms.core.settings import inherited, setting
from algorithms.core.step import Explanation, Loss, Outcome, Step, Steps
from algorithms.core.tabular import TabularLearner
from algorithms.descent.loop import descend, descend_one_epoch, out_of_epochs
from algorithms.descent.objective import Objective, Penalty
from algorithms.descent.settings import Descent, FirstOrder, optimizer_setting
from algorithms.network.activations import sigmoid
from algorithms.network.backpropagation import Layer, Trace, backward, forward
from algorithms.network.layers import Architecture, flattened


@editable()
def discriminator_loss(real: Array, generated: Array) -> tuple[float, Array, Array]:
    """The mean of −log D on real points plus that of −log(1 − D) on generated ones, where D = σ(score).

    real, generated: (n, 1), the discriminator's scores. Returns the loss, and its derivatives for both.
    """
    on_real, on_generated = np.logaddexp(0, -real), np.logaddexp(0, generated)
    loss = float(on_real.mean() + on_generated.mean())
    return loss, np.expm1(-on_real) / len(real), -np.expm1(-on_generated) / len(generated)


@editable()
def generator_loss(generated: Array) -> tuple[float, Array]:
    """The mean of −log D on generated points, and its derivative for each score. The generator wants D = 1.

    The discriminator's own loss, negated, would have almost no slope where the generator is doing badly.
    """
    losses = np.logaddexp(0, -generated)
    return float(losses.mean()), np.expm1(-losses) / len(generated)


ROUNDS_PER_EPOCH = 20
MAX_BATCH = 2_048
NOISE_INPUTS = 4
DEPTH = 3  # hidden layers
FADE = 0.7  # the share of the run after which the blur is gone
INPUT_GAIN = 3.0  # larger first weights let the discriminator see fine detail sooner
SCORED = 512  # the real points on which the loss is measured
PRECISION = np.float32  # of the passes, which are faster than in float64


@dataclass(frozen=True, eq=False)
class Player:
    """One of the two networks, with its weights."""

    architecture: Architecture
    vector: Array

    @classmethod
    def at_random(cls, sizes: tuple[int, ...], gain: float, rng: np.random.Generator) -> "Player":
        architecture = Architecture(sizes, "relu", False)
        vector = np.zeros(architecture.weight_count)
        first, *_, last = layers = architecture.layers(vector)
        for layer in layers:
            layer.W[:] = rng.normal(0, np.sqrt(2 / len(layer.W)), layer.W.shape)
        first.W[:] *= gain
        first.b[:] = rng.normal(0, gain / 2, first.b.shape)  # or every unit would bend at the origin
        last.W[:] *= 0.1
        return cls(architecture, vector)

    @property
    def layers(self) -> list[Layer]:
        return self.architecture.layers(self.vector.astype(PRECISION))

    def forward(self, X: Array) -> list[Trace]:
        return forward(self.layers, X.astype(PRECISION), self.architecture.f)

    def backward(self, traces: list[Trace], delta: Array) -> tuple[Array, Array]:
        """Given a loss's derivative for the outputs, return those for the weights and for the inputs."""
        layers = self.layers
        gradients, deltas = backward(layers, traces, delta, self.architecture.f)
        return flattened(gradients).astype(float), deltas[0] @ layers[0].W.T

    def __call__(self, X: Array) -> Array:
        return in_chunks(lambda rows: self.forward(rows)[-1].z, np.clip(X, -1e6, 1e6), 1024).astype(float)


@dataclass(eq=False)
class Game:
    """The two networks as they are now. Each one's objective reads the other from here."""

    X: Array
    generator: Player
    discriminator: Player
    rng: np.random.Generator
    blur: float = 0.0

    def noise(self, count: int) -> Array:
        return self.rng.normal(size=(count, NOISE_INPUTS))

    def blurred(self, X: Array) -> Array:
        return X + self.rng.normal(0, self.blur, X.shape)


def discriminator_gradient(game: Game, D: Player, n: int) -> tuple[float, Array]:
    """Teach the discriminator to tell n real points from n generated ones."""
    real, generated = game.X[game.rng.integers(len(game.X), size=n)], game.generator(game.noise(n))
    traces = D.forward(game.blurred(np.vstack([real, generated])))
    loss, d_real, d_generated = discriminator_loss(traces[-1].z[:n], traces[-1].z[n:])
    return loss, D.backward(traces, np.vstack([d_real, d_generated]))[0]


def generator_gradient(game: Game, G: Player, n: int) -> tuple[float, Array]:
    """Teach the generator to fool it. The gradient passes back through the discriminator to the points."""
    making = G.forward(game.noise(n))
    judging = game.discriminator.forward(game.blurred(making[-1].z))
    loss, d_scores = generator_loss(judging[-1].z)
    _, d_points = game.discriminator.backward(judging, d_scores)
    return loss, G.backward(making, d_points)[0]


class Turns(Objective[Player]):
    """One network's side of the game. Every batch is drawn anew, so only its size matters."""

    def __init__(
        self, first: Player, gradient: Callable[[Player, int], tuple[float, Array]], settings: Descent
    ) -> None:
        self.architecture, self.initial, self._gradient = first.architecture, first.vector, gradient
        self.size, mask = settings.batch_size, np.zeros_like(first.vector)
        for layer in self.architecture.layers(mask):
            layer.W[:] = 1
        self.penalty = Penalty(mask, settings.l2, settings.l1)

    @property
    def n(self) -> int:
        return self.size * ROUNDS_PER_EPOCH

    def batches(self, rows: Array | None, size: int, rng: np.random.Generator) -> Iterator[Rows]:
        return (np.arange(size) for _ in range(ROUNDS_PER_EPOCH))

    def model(self, vector: Array) -> Player:
        return Player(self.architecture, vector)

    def data_gradient(self, vector: Array, rows: Rows, rng: np.random.Generator) -> tuple[float, Array]:
        return self._gradient(self.model(vector), self.size)

    def rough_value(self, vector: Array) -> float:
        """Either loss may rise for a long time in a healthy game, so only huge weights mean divergence."""
        return 1.0 if np.abs(vector).max() < 1e3 else np.inf


@dataclass(frozen=True, eq=False)
class Rivals(Model):
    """The score is D(x): the discriminator's probability that a point at x is real, (n, 1)."""

    scaler: Scaler  # to the coordinates in which the points have mean 0 and spread 1
    generators: tuple[Player, ...]  # before the latest round, if any, and now
    discriminator: Player
    noise: Array  # it is the same at every step, so that each generated point can be followed

    def outputs(self, Z: Array) -> Array:
        return sigmoid(self.discriminator(self.scaler.apply(Z)))

    def realness(self, X: Array) -> Array:
        return self.scores(X)[:, 0]

    def _in_units(self, X: Array) -> Array:
        return self.context.inputs.undo(self.scaler.undo(X))

    def particles(self) -> tuple[Array, bool]:
        return self._in_units(np.array([generator(self.noise) for generator in self.generators])), True

    def field(self, X: Array) -> Array | None:
        """The way in which the generator's loss pushes a generated point at each place."""
        places = np.clip(self.scaler.apply(self.standardised(X)), -1e6, 1e6)
        traces = self.discriminator.forward(places)
        _, uphill = self.discriminator.backward(traces, sigmoid(-traces[-1].z))
        return np.asarray(0.1 * uphill * self.scaler.scale * self.context.inputs.scale)

    def parameters(self) -> dict[str, Any]:
        weights = len(self.generators[-1].vector) + len(self.discriminator.vector)
        return {"weights_learned": weights, "samples": self.particles()[0][-1].tolist()}


class Adversarial(Descent, TabularLearner):
    """A generator G turns Gaussian noise z into points. A discriminator D tells them from the real points.

    In each round D takes a step on −log D(x) − log(1 − D(G(z))), and then G takes one on −log D(G(z)).
    A step of the run is an epoch of 20 rounds. The loss is D's, which is 2 log 2 when it can only guess.
    """

    key = "gan"
    title = "Adversarial network (GAN)"
    family = "Density"
    task = "unsupervised"
    summary = "Learns to make new points that a second network cannot tell from the training points."
    main_settings = ("epochs", "discriminator_speed", "blur")
    depends_on_rounding = True
    loss_name = "Discriminator's loss"
    tolerance: ClassVar[float] = 0.0  # type: ignore[misc]  # no setting: a game has no minimum to stop at
    usual_rates: ClassVar[dict[str, float]] = {"gd": 0.02, "momentum": 0.003, "rmsprop": 0.001}
    rule = (discriminator_loss, generator_loss, discriminator_gradient, generator_gradient, descend_one_epoch)

    optimizer: FirstOrder = optimizer_setting("adam")
    learning_rate: float = inherited(
        Descent, "learning_rate", default=0.002, help="The size of the generator's steps."
    )
    schedule: Literal["linear", "constant"] = setting(  # type: ignore[assignment]
        "linear", "Schedule", "The step size falls evenly to 0, which lets the game settle, or stays at η."
    )
    batch_size: int = inherited(
        Descent,
        "batch_size",
        default=128,
        limits={"ge": 1, "le": MAX_BATCH},
        help="The number of real points, and of generated points, in a round.",
    )
    epochs: int = inherited(
        Descent, "epochs", default=150, slider=(1, 1000), help=f"Each epoch has {ROUNDS_PER_EPOCH} rounds."
    )
    beta1: float = inherited(Descent, "beta1", default=0.5)
    beta2: float = inherited(Descent, "beta2", default=0.99)
    discriminator_speed: float = setting(
        3.0,
        "Discriminator's speed",
        "Its learning rate, as a multiple of the generator's. If it is slow, the new points form one heap.",
        ge=1e-3,
        le=100,
        slider=(0.03, 10),
        log=True,
    )
    blur: float = setting(
        0.3,
        "Blur",
        "Noise on every point that the discriminator sees, in standard deviations of the data. It fades to 0 "
        "during the run, and helps the generator to find distant groups.",
        ge=0,
        le=10,
        slider=(0, 1),
    )
    units: int = setting(
        40,
        "Units",
        "The number of units in each hidden layer of both networks.",
        ge=1,
        le=256,
        slider=(4, 128),
    )
    samples: int = setting(
        400, "New points", "How many points to draw.", ge=1, le=20_000, slider=(10, 3000), log=True
    )

    @property
    def resumes_after_edit(self) -> bool:
        return False

    def step_sizes(self, done: int, planned: int) -> Callable[[int], float]:
        if self.schedule == "constant":
            return super().step_sizes(done, planned)
        return lambda t: self.learning_rate * (1 - (t - 1) / planned)

    def steps(self, data: Data, start: Step | None) -> Steps:
        scaler, rng, hidden = Scaler.fitted(data.X), self.rng(), (self.units,) * DEPTH
        generator = Player.at_random((NOISE_INPUTS, *hidden, data.d), 1.0, rng)
        discriminator = Player.at_random((data.d, *hidden, 1), INPUT_GAIN, rng)
        game = Game(scaler.apply(data.X), generator, discriminator, rng)
        judge = Turns(discriminator, partial(discriminator_gradient, game), self)
        maker = Turns(generator, partial(generator_gradient, game), self)
        noise = self.rng(2).normal(size=(self.samples, NOISE_INPUTS))
        scored = game.X[rng.permutation(data.n)[:SCORED]]

        def step(generators: tuple[Player, ...], epoch: int) -> Step:
            model = Rivals(data.context, scaler, generators, game.discriminator, noise)
            explain = partial(_explanation, model, scored, epoch, game.blur)
            return Step(model, partial(_measure, model, scored, judge.penalty), explain, epoch)

        yield step((generator,), 0)
        faster = self.model_copy(update={"learning_rate": self.learning_rate * self.discriminator_speed})
        # Each descent begins with the weights before any update, which are skipped.
        judging = islice(descend(faster, judge, None, every_step=True), 1, None)
        making = islice(descend(self, maker, None, every_step=True), 1, None)
        for epoch in range(1, self.epochs + 1):
            game.blur = self.blur * max(0.0, 1 - (epoch - 1) / (FADE * self.epochs))
            try:
                for _ in range(ROUNDS_PER_EPOCH):
                    checkpoint()
                    before = game.generator
                    game.discriminator = next(judging).model
                    game.generator = next(making).model
            except StopIteration:
                return Outcome("diverged", self.divergence_advice())
            yield step((before, game.generator), epoch)
        return out_of_epochs(self.epochs)

    def equations(self) -> dict[str, str]:
        penalty = self.penalty_formula(weights="W")
        return {
            "The discriminator lowers": r"J_D = \text{mean of } -\log D(x) - \log(1 - D(G(z)))" + penalty,
            "The generator lowers": r"J_G = \text{mean of } -\log D(G(z))" + penalty,
        }


def _scores(model: Rivals, real: Array) -> tuple[Array, Array]:
    return model.discriminator(real), model.discriminator(model.generators[-1](model.noise[:SCORED]))


def _measure(model: Rivals, real: Array, penalty: Penalty) -> Loss:
    return Loss(discriminator_loss(*_scores(model, real))[0], penalty.value(model.discriminator.vector))


def _explanation(model: Rivals, real: Array, epoch: int, blur: float) -> Explanation:
    on_real, on_generated = _scores(model, real)
    point = model.particles()[0][-1, 0]
    facts = {
        "rounds so far": epoch * ROUNDS_PER_EPOCH,
        "blur": blur,
        "mean D on your points": sigmoid(on_real).mean(),
        "mean D on new points": sigmoid(on_generated).mean(),
        "discriminator's loss": discriminator_loss(on_real, on_generated)[0],
        "generator's loss": generator_loss(on_generated)[0],
        "one z": model.noise[0],
        "its point G(z)": point,
        "D there": sigmoid(on_generated[0, 0]),
    }
    return Explanation(facts)
