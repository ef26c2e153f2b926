"""Overlays for a model that generates points."""

from dataclasses import replace

import numpy as np

from algorithms.core.arrays import Array, mesh
from algorithms.core.capabilities import HasDiscriminator, HasParticles
from playground.render.colours import signed_image
from playground.render.contours import shade
from playground.render.marks import Arrows, Dots, Line, Mark, joined
from playground.workbenches.points.overlays.overlay import Overlay
from playground.workbenches.points.pictures.model_view import ModelView

ARROW_SPACING = 30  # pixels
MOST_TRAILS = 500


def _particles(model_view: ModelView) -> list[Mark]:
    assert isinstance(model_view.model, HasParticles)
    path, are_new = model_view.model.particles()
    viewport, tint = model_view.viewport, 1 if are_new else 0
    trails = viewport.clipped(joined(path[:, :MOST_TRAILS].swapaxes(0, 1)))
    return [
        Line(trails, tint, 1, opacity=0.5, name="trails"),
        Dots(
            path[-1][viewport.thinned(path[-1], 2)],
            tint,
            6.5,
            name="new points" if are_new else "your points, with noise",
        ),
    ]


def _field(model_view: ModelView) -> list[Mark]:
    """Draw the learned field as arrows. Long arrows are shortened so that they do not overlap."""
    assert isinstance(model_view.model, HasParticles)
    viewport = model_view.viewport
    (left, right, bottom, top), (across, up) = viewport.view, ARROW_SPACING * viewport.pixel
    places = mesh(np.arange(left + across / 2, right, across), np.arange(bottom + up / 2, top, up))
    if (moves := model_view.model.field(places)) is None:
        return []
    pixels = np.hypot(*(moves / viewport.pixel).T)[:, None]
    shown = pixels[:, 0] > 3
    ends = places[shown] + (moves * 0.7 * ARROW_SPACING)[shown] / np.maximum(
        pixels[shown], 0.7 * ARROW_SPACING
    )
    return [Arrows(places[shown], ends, "accent", 1, 0.5, name="the learned field")]


def _discriminator(model_view: ModelView) -> list[Mark]:
    """Blue where a point looks real, and orange where it looks new. The orange is paler than the points."""
    model = model_view.model
    assert isinstance(model, HasDiscriminator)

    def colours(real: Array) -> Array:
        return signed_image(np.where(real > 0.5, 0.5, 0.22) * np.tanh(2 - 4 * real))

    image = colours(model_view.on_mesh(model.realness)[..., 0])
    ramp = tuple(map(tuple, colours(np.array([1.0, 0.0])).tolist()))
    return [replace(shade(image, *model_view.mesh, name="looks real … looks new"), ramp=ramp)]


def _has_particles(model_view: ModelView) -> bool:
    return isinstance(model_view.model, HasParticles)


OVERLAYS = (
    Overlay(
        "discriminator",
        "The discriminator's opinion",
        lambda s: isinstance(s.model, HasDiscriminator),
        _discriminator,
        in_slices=True,
    ),
    Overlay("denoising-field", "The learned field", _has_particles, _field),
    Overlay("particles", "New points and their trails", _has_particles, _particles),
)
