"""Diffusion: learn to remove noise from the points, then turn pure noise into new points."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data, Scaler
from algorithms.core.model import Model
from algorithms.core.settings import inherited, setting
from algorithms.core.step import Explanation, Loss, Outcome, Step, Steps
from algorithms.core.tabular import TabularLearner
from algorithms.descent.loop import descend, descend_one_epoch
from algorithms.descent.settings import Descent, FirstOrder, optimizer_setting
from algorithms.unsupervised.denoiser import EXAMPLES, Denoiser, DenoisingObjective, signal_shares


def add_noise(X: Array, alpha: Array, noise: Array) -> Array:
    """The forward process: as ᾱ falls from 1 to 0, the points turn into Gaussian noise ε.

    X, noise: (n, d). A network is trained to guess ε from the result and ᾱ.
    """
    return np.asarray(np.sqrt(alpha) * X + np.sqrt(1 - alpha) * noise)


def generate(X: Array, alphas: Array, guess_noise: Callable[[Array, float], Array]) -> Iterator[Array]:
    """The reverse process: predict the noise, estimate the clean point, then add back a little less noise.

    X: (n, d), pure noise. alphas: ᾱ, rising to 1.
    """
    for alpha, following in pairwise(alphas):
        noise = guess_noise(X, alpha)
        clean = (X - np.sqrt(1 - alpha) * noise) / np.sqrt(alpha)
        X = add_noise(clean, following, noise)
        yield X


MOST_DISSOLVED = 1_500
AVERAGED_EPOCHS = 6  # the weights vary from batch to batch, and their running mean gives better samples


@dataclass(frozen=True, eq=False)
class Flow(Model):
    """Scores are the noise that the network finds at a place, (n, d), at the present level of noise."""

    scaler: Scaler  # to the coordinates in which the points have mean 0 and spread 1
    denoiser: Denoiser
    phase: str
    alpha: float
    path: tuple[Array, ...]  # the moving points' latest places, ending with the present

    def outputs(self, Z: Array) -> Array:
        return self.denoiser(self.scaler.apply(Z), self._field_alpha)

    @property
    def _field_alpha(self) -> float:
        """The ᾱ at which to show the field: the current one (at most 0.97) while generating, or else 0.9."""
        return min(self.alpha, 0.97) if self.phase == "generate" else 0.9

    def _in_units(self, X: Array) -> Array:
        return self.context.inputs.undo(self.scaler.undo(X))

    def particles(self) -> tuple[Array, bool]:
        return self._in_units(np.array(self.path)), self.phase == "generate"

    def field(self, X: Array) -> Array | None:
        if self.phase == "dissolve":
            return None
        alpha, places = self._field_alpha, self.scaler.apply(self.standardised(X))
        clean = (places - np.sqrt(1 - alpha) * self.denoiser(places, alpha)) / np.sqrt(alpha)
        return np.asarray(self._in_units(clean) - X)

    def parameters(self) -> dict[str, Any]:
        drawn = self._in_units(self.path[-1]).tolist() if self.phase == "generate" else []
        return {"weights_learned": len(self.denoiser.vector), "samples": drawn}


class Diffusion(Descent, TabularLearner):
    """Minimise the mean of ‖ε̂(x_t, ᾱ) − ε‖² / ᾱ, where x_t = √ᾱ x + √(1 − ᾱ) ε.

    A run has three phases: noise is added to the points, the network trains for one epoch per step, and new
    points are generated from noise.
    """

    key = "diffusion"
    title = "Diffusion"
    family = "Density"
    task = "unsupervised"
    summary = "Learns to remove noise, and so turns pure noise into new points like the training points."
    main_settings = ("epochs", "noise_steps", "samples")
    depends_on_rounding = True
    loss_name = "Denoising error"
    usual_rates: ClassVar[dict[str, float]] = {"gd": 0.05, "momentum": 0.02, "rmsprop": 0.003}
    rule = (add_noise, generate, descend_one_epoch)

    optimizer: FirstOrder = optimizer_setting("adam")
    learning_rate: float = inherited(Descent, "learning_rate", default=0.008, help="The size of a step.")
    batch_size: int = inherited(Descent, "batch_size", default=256, help="Noisy points per update.")
    epochs: int = inherited(
        Descent,
        "epochs",
        default=120,
        slider=(1, 1000),
        help=f"Each epoch trains on {EXAMPLES:,} new noisy points.",
    )
    units: int = setting(
        64, "Units", "The number of units in each of the two hidden layers.", ge=1, le=256, slider=(4, 128)
    )
    noise_steps: int = setting(
        30,
        "Noise steps",
        "How many steps lie between the points and pure noise.",
        ge=1,
        le=1000,
        slider=(1, 100),
    )
    samples: int = setting(
        500, "New points", "How many points to draw.", ge=1, le=20_000, slider=(10, 3000), log=True
    )

    @property
    def resumes_after_edit(self) -> bool:
        return False

    def steps(self, data: Data, start: Step | None) -> Steps:
        scaler, rng = Scaler.fitted(data.X), self.rng()
        X = scaler.apply(data.X)
        objective = DenoisingObjective(X, add_noise, self.units, self.l2, self.l1, rng)
        alphas = np.append(1.0, signal_shares(np.linspace(1, 0, self.noise_steps)[::-1]))
        denoiser = objective.model(objective.initial)

        shown = X[rng.permutation(data.n)[:MOST_DISSOLVED]]
        noise, measure = rng.normal(size=shown.shape), _cached_measure(objective, denoiser)
        for alpha in alphas:
            model = Flow(data.context, scaler, denoiser, "dissolve", alpha, (add_noise(shown, alpha, noise),))
            yield Step(model, measure, partial(_noise_explanation, model))

        descent, epoch = descend(self, objective, None, every_step=True), 0
        try:
            while True:
                update = next(descent)
                if update.state.updates and update.state.updates % -(-EXAMPLES // self.batch_size) == 0:
                    epoch, share = update.epoch, max(1 / AVERAGED_EPOCHS, 2 / (update.epoch + 1))
                    denoiser = objective.model(
                        denoiser.vector + share * (update.model.vector - denoiser.vector)
                    )
                    model, measure = (
                        replace(model, denoiser=denoiser, phase="train"),
                        _cached_measure(objective, denoiser),
                    )
                    yield Step(
                        model,
                        measure,
                        partial(self._training_explanation, epoch, update.state.updates, measure),
                        epoch,
                    )
        except StopIteration as stop:
            if stop.value.status == "diverged":
                return Outcome(*stop.value)

        pure = rng.normal(size=(self.samples, data.d))
        model = replace(model, phase="generate", alpha=alphas[-1], path=(pure,))
        yield Step(model, measure, partial(_noise_explanation, model), epoch + 1, begins_phase=True)
        for alpha, places in zip(alphas[-2::-1], generate(pure, alphas[::-1], denoiser), strict=True):
            model = replace(model, alpha=alpha, path=(*model.path[-3:], places))
            yield Step(model, measure, partial(_noise_explanation, model), epoch + 1)
        return Outcome("converged", f"It has drawn {self.samples:,} new points from noise.")

    def _training_explanation(self, epoch: int, updates: int, measure: Callable[[], Loss]) -> Explanation:
        facts = {"this step": "train the network", "epoch": epoch, "updates so far": updates}
        return Explanation(facts | {"noisy points seen": epoch * EXAMPLES, "J": measure().total})

    def equations(self) -> dict[str, str]:
        return {
            "Add noise": r"x_t = \sqrt{\bar\alpha_t}\, x + \sqrt{1 - \bar\alpha_t}\, \epsilon",
            "Objective": r"J = \text{mean of } \|\hat\epsilon(x_t, t) - \epsilon\|^2 / \bar\alpha_t"
            + self.penalty_formula(weights="W"),
            "Take it out": r"\hat x = (x_t - \sqrt{1 - \bar\alpha_t}\, \hat\epsilon) / \sqrt{\bar\alpha_t}"
            "\n"
            r"x_{t-1} = \sqrt{\bar\alpha_{t-1}}\, \hat x + \sqrt{1 - \bar\alpha_{t-1}}\, \hat\epsilon",
        }


def _cached_measure(objective: DenoisingObjective, denoiser: Denoiser) -> Callable[[], Loss]:
    """A cached `measure` function. Many steps share one network, and so have the same loss."""
    return cache(partial(objective.measure, denoiser, denoiser.vector))


def _noise_explanation(model: Flow) -> Explanation:
    places, _ = model.particles()
    facts = {
        "this step": "add noise" if model.phase == "dissolve" else "take noise out",
        "ᾱ": model.alpha,
        "share of the point, √ᾱ": np.sqrt(model.alpha),
        "share of the noise, √(1 − ᾱ)": np.sqrt(1 - model.alpha),
        **({"one point before": places[-2, 0]} if len(places) > 1 else {}),
        "one point now": places[-1, 0],
    }
    return Explanation(facts)
