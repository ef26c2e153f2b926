"""Overlays: what is drawn over the points to explain a model. Each asks for a capability, never a name."""

from playground.workbenches.points.overlays import (
    adapting,
    boosting,
    classification,
    clusters,
    diffusion,
    kernels,
    ordinal,
    regression,
    slices,
    unsupervised,
)
from playground.workbenches.points.overlays.overlay import Overlay

_GROUPS = (
    classification,
    regression,
    unsupervised,
    boosting,
    adapting,
    clusters,
    diffusion,
    kernels,
    ordinal,
    slices,
)
OVERLAYS: tuple[Overlay, ...] = tuple(overlay for group in _GROUPS for overlay in group.OVERLAYS)
