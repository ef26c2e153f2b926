"""An autoencoder: one network squeezes a picture into a few numbers, and another rebuilds it from them."""

import math
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from algorithms.core.arrays import ALL, Array, Rows, in_chunks, parts_of
from algorithms.core.data import as_numbers
from algorithms.core.editable import editable
from algorithms.core.learner import Code
from algorithms.core.settings import Listed, inherited, setting
from algorithms.core.step import Step, Steps
from algorithms.descent.loop import descend
from algorithms.descent.objective import Objective, Penalty
from algorithms.descent.settings import Descent, FirstOrder, optimizer_setting
from algorithms.descent.state import StoredDescent
from algorithms.network.activations import Activation
from algorithms.network.backpropagation import Layer, backward, forward
from algorithms.network.layers import Architecture, flattened
from algorithms.vision.cnn import MAX_HIDDEN, MAX_UNITS
from algorithms.vision.pictures import Range, as_pictures

MAX_CODE = 64
AT_ONCE = 1024  # pictures
ROUGH_PICTURES = 64


@editable()
def reconstruction_loss(rebuilt: Array, X: Array) -> tuple[float, Array]:
    """The squared error, summed over pictures and pixels, and its derivative. Both arrays: (n, pixels)."""
    return float(((rebuilt - X) ** 2).sum()), 2 * (rebuilt - X)


@editable()
def divergence(mean: Array, log_variance: Array) -> tuple[float, Array, Array]:
    """KL(N(mean, variance) ‖ N(0, 1)), summed, and its derivatives for both arguments: (n, code)."""
    variance = np.exp(log_variance)
    return float((mean**2 + variance - 1 - log_variance).sum() / 2), mean, (variance - 1) / 2


def autoencoder_gradient(
    encoder: list[Layer], decoder: list[Layer], f: Activation, X: Array, noise: Array | None, beta: float
) -> tuple[float, list[Layer]]:
    """The summed loss of the pictures X, (n, pixels), and its gradient for the layers of both networks.

    With `noise`, (n, code), it is variational: the code is drawn around the encoder's mean.
    """
    encoding = forward(encoder, X, f)
    code = encoding[-1].z
    if noise is not None:
        mean, log_variance = np.split(code, 2, axis=1)
        code = mean + np.exp(log_variance / 2) * noise
    decoding = forward(decoder, code, f)
    loss, delta = reconstruction_loss(decoding[-1].z, X)
    decoder_gradients, deltas = backward(decoder, decoding, delta, f)
    d_code = deltas[0] @ decoder[0].W.T
    if noise is not None:
        kl, d_mean, d_log_variance = divergence(mean, log_variance)
        loss += beta * kl
        d_code = np.hstack([d_code + beta * d_mean, d_code * (code - mean) / 2 + beta * d_log_variance])
    return loss, backward(encoder, encoding, d_code, f)[0] + decoder_gradients


@dataclass(frozen=True, eq=False)
class Coder:
    """Its public methods take and give (n, side, side) pictures in the range of the training pictures."""

    encoder: Architecture
    decoder: Architecture
    vector: Array
    range: Range

    @property
    def side(self) -> int:
        return math.isqrt(self.encoder.sizes[0])

    @property
    def layers(self) -> tuple[list[Layer], list[Layer]]:
        return self.encoder.layers(self.vector), self.decoder.layers(self.vector[self.encoder.weight_count :])

    def with_vector(self, vector: Any) -> "Coder":
        weights = np.array(vector, self.vector.dtype)
        if weights.shape != self.vector.shape:
            raise ValueError(f"This network has {len(self.vector):,} weights, not {weights.size:,}.")
        return replace(self, vector=weights)

    def encode(self, images: Any) -> Array:
        """(n, code). A variational model gives the mean of each code."""
        return in_chunks(lambda part: self._codes(self.inputs(part)), self._checked(images), AT_ONCE)

    def decode(self, codes: Any) -> Array:
        """(n, code) → pictures. A pixel may lie a little outside the range."""
        codes, (background, ink) = as_numbers(codes, "codes"), self.range
        if codes.ndim != 2 or codes.shape[1] != self.decoder.sizes[0]:
            raise ValueError(f"codes must have the shape (n, {self.decoder.sizes[0]}), not {codes.shape}.")
        return background + (ink - background) * self._rebuilt(codes).reshape(-1, self.side, self.side)

    def reconstruct(self, images: Any) -> Array:
        return self.decode(self.encode(images))

    def errors(self, images: Any) -> Array:
        """(n,): each picture's mean squared error, with its pixels scaled from 0 to 1."""

        def of_part(part: Array) -> Array:
            X = self.inputs(part)
            return np.asarray(((self._rebuilt(self._codes(X)) - X) ** 2).mean(axis=1, dtype=float))

        return in_chunks(of_part, self._checked(images), AT_ONCE)

    def parameters(self) -> dict[str, Any]:
        encoder, decoder = (
            [{"weights": W.tolist(), "offsets": b.tolist()} for W, b, _ in half] for half in self.layers
        )
        background, ink = self.range
        return {"background": background, "ink": ink, "encoder": encoder, "decoder": decoder}

    def inputs(self, pixels: Array) -> Array:
        return self.range.scaled(pixels).reshape(len(pixels), self.side**2)

    def _codes(self, X: Array) -> Array:
        return forward(self.layers[0], X, self.encoder.f)[-1].z[:, : self.decoder.sizes[0]]

    def _rebuilt(self, codes: Array) -> Array:
        return forward(self.layers[1], codes, self.decoder.f)[-1].z

    def _checked(self, images: Any) -> Array:
        pixels, side = as_pictures(images), self.side
        if len(pixels) and (given := pixels.shape[1]) != side:
            raise ValueError(f"The pictures are {given}×{given}, but the model was trained on {side}×{side}.")
        return pixels


class Reconstruction(Objective[Coder]):
    """The loss for each pixel. A variational one adds β times the divergence."""

    examples = "pictures"

    def __init__(self, pixels: Array, first: Coder, settings: "Autoencoder") -> None:
        self.pixels, self.first, self.initial, self.settings = pixels, first, first.vector, settings
        mask = replace(first, vector=np.zeros_like(first.vector))
        for layer in (*mask.layers[0], *mask.layers[1]):
            layer.W[:] = 1
        self.penalty = Penalty(mask.vector, settings.l2, settings.l1)

    @property
    def n(self) -> int:
        return len(self.pixels)

    def model(self, vector: Array) -> Coder:
        return replace(self.first, vector=vector)

    def data_loss(self, model: Coder, rows: Rows = ALL) -> float:
        if self.settings.variational:  # always with the same noise, so that the curve is smooth
            return self.data_gradient(model.vector, rows, self.settings.rng(2))[0]
        return float(model.errors(self.pixels[rows]).mean())

    def rough_value(self, vector: Array) -> float:
        some = slice(None, None, self.n // ROUGH_PICTURES + 1)
        return self.data_loss(self.model(vector), some) + self.penalty.value(vector)

    def data_gradient(self, vector: Array, rows: Rows, rng: np.random.Generator) -> tuple[float, Array]:
        model, pixels, settings = self.model(vector), self.pixels[rows], self.settings
        loss, gradient = 0.0, np.zeros_like(vector)
        for part in parts_of(len(pixels), AT_ONCE):
            X = model.inputs(pixels[part])
            noise = rng.standard_normal((len(X), settings.code), np.float32) if settings.variational else None
            more, layers = autoencoder_gradient(*model.layers, model.encoder.f, X, noise, settings.kl_weight)
            loss += more
            gradient += flattened(layers)
        return loss / pixels.size, gradient / pixels.size

    def adopt(self, model: Any) -> Array | None:
        shapes = self.first.encoder, self.first.decoder
        return model.vector if isinstance(model, Coder) and (model.encoder, model.decoder) == shapes else None


class Autoencoder(StoredDescent):
    """Minimise the squared error between each picture and its reconstruction. images: (n, side, side)."""

    key = "autoencoder"
    depends_on_rounding = True
    title = "Autoencoder"
    family = "Images"
    summary = "Squeezes each picture into a few numbers, and learns to rebuild it from them without labels."
    rule = (reconstruction_loss, divergence, autoencoder_gradient, forward, backward)
    main_settings = ("code", "hidden", "activation", "variational")
    loss_name = "Loss per pixel"
    usual_rates: ClassVar[dict[str, float]] = {"gd": 1.0, "momentum": 0.3, "rmsprop": 0.002}

    optimizer: FirstOrder = optimizer_setting("adam")
    learning_rate: float = inherited(Descent, "learning_rate", default=0.005)
    batch_size: int = inherited(
        Descent,
        "batch_size",
        default=64,
        help="Pictures per update: 1 is stochastic descent, and n or more is batch descent.",
    )
    epochs: int = inherited(Descent, "epochs", default=60)
    code: int = setting(
        2,
        "Code width",
        "How many numbers each picture is squeezed into. The plane shows the first two.",
        ge=1,
        le=MAX_CODE,
        slider=(1, 16),
        restarts=True,
    )
    hidden: Annotated[tuple[Annotated[int, Field(ge=1, le=MAX_UNITS)], ...], Listed] = setting(
        (64,),
        "Hidden layers",
        f"The units in each layer of the encoder: up to {MAX_HIDDEN} layers of {MAX_UNITS}, or none. The "
        "decoder has the same layers in reverse order.",
        kind="layers",
        max_length=MAX_HIDDEN,
        restarts=True,
    )
    activation: Literal["relu", "tanh", "sigmoid", "softplus", "identity"] = setting(
        "relu",
        "Activation",
        "The function of each hidden unit. With identity the model is linear, and does what PCA does.",
        when=lambda s: bool(s.hidden),
        restarts=True,
    )
    variational: bool = setting(
        False,
        "Variational",
        "Add noise to each code and pull the codes towards N(0, 1), which fills the gaps between them.",
        restarts=True,
    )
    kl_weight: float = setting(
        0.2,
        "Pull β",
        "The weight of the divergence from N(0, 1), against a picture's summed squared error.",
        ge=0,
        le=1e6,
        slider=(0.01, 10),
        log=True,
        when=lambda s: s.variational,
    )

    def prepare(self, images: Any, y: Any = None) -> Array:
        """Any labels are ignored."""
        if not len(pixels := as_pictures(images)):
            raise ValueError("There are no pictures to learn from.")
        return pixels

    def objective(self, pixels: Array, dtype: type = np.float32) -> Reconstruction:
        size, outputs = pixels[0].size, 2 * self.code if self.variational else self.code
        activation = self.activation if self.hidden else "identity"
        encoder = Architecture((size, *self.hidden, outputs), activation, batch_norm=False)
        decoder = Architecture((self.code, *self.hidden[::-1], size), activation, batch_norm=False)
        vector: Array = np.zeros(encoder.weight_count + decoder.weight_count, dtype)
        first, rng = Coder(encoder, decoder, vector, Range.of(pixels)), self.rng()
        for W, _, _ in (*first.layers[0], *first.layers[1]):
            W[:] = rng.normal(size=W.shape) / np.sqrt(sum(W.shape))
        # The decoder begins near the mean picture, so that training is about the differences from it.
        first.layers[1][-1].b[:] = first.inputs(pixels[:: len(pixels) // AT_ONCE + 1]).mean(axis=0)
        return Reconstruction(pixels, first, self)

    def steps(self, data: Array, start: Step[Any] | None) -> Steps[Coder]:
        return descend(self, self.objective(data), start)

    def rule_in_use(self) -> Code:
        used = [function for function in self.rule if self.variational or function is not divergence]
        return (*used, *self.update_rule())

    def phrase_for(self, name: str) -> str:
        return {"variational": "Variational" if self.variational else "Plain"}.get(name, "")

    def equations(self) -> dict[str, str]:
        error, code = r"\|x_i - \text{decode}(z_i)\|^2", r"z = \text{encode}(x)"
        if self.variational:
            error = rf"\left({error} + \beta\, \text{{KL}}_i\right)"
            code = (
                r"z = \mu(x) + \sigma(x)\, \epsilon, \quad \epsilon \sim N(0, I)"
                "\n"
                r"\text{KL} = \frac{1}{2}\sum_k (\mu_k^2 + \sigma_k^2 - 1 - \ln \sigma_k^2)"
            )
        objective = rf"J = \frac{{1}}{{n d}}\sum_i {error}" + self.penalty_formula(weights="W")
        return {"Objective": objective, "Code": code, **self.update_formulas()}
