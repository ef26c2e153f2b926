"""A scene's test data: separating it from the training data, removing it, halving it and restoring it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Generic

import numpy as np

from algorithms.core.arrays import Array
from algorithms.evaluation.cross_validation import Summary
from playground.scene.examples import Split
from playground.scene.scene import ModelEntry, S


class HeldOut(Generic[S]):
    """Handles a workbench's test data.

    This base class has none. A subclass implements the first three methods.
    """

    restores_beside_edits = False  # whether `restored` keeps a student's edits to the training data

    def split(self, scene: S, entry: ModelEntry) -> Split:
        """What the model trains on and is tested on. A run restarts if an edit would mix the two."""
        return Split()

    def second_half(self, scene: S) -> Array:
        """For each test example, whether it belongs to the second of two similar halves."""
        return np.zeros(0, bool)

    def keeping(self, scene: S, kept: Array) -> S:
        """The scene with only those test examples for which `kept` is true."""
        return scene

    def removed(self, scene: S) -> S:
        """The scene that a student has while a challenge is sealed. Nothing in it gives test data away."""
        return self.keeping(scene, np.zeros_like(self.second_half(scene)))

    def restored(self, scene: S, original: S) -> S:
        """Put the original test data back into a student's scene."""
        return replace(original, models=scene.models, view=scene.view, pins=scene.pins)

    def halves(self, scene: S) -> tuple[S, S] | None:
        """Two scenes that have half of the test data each, or None if there is too little."""
        second = self.second_half(scene)
        return (self.keeping(scene, ~second), self.keeping(scene, second)) if second.any() else None

    def validation_splits(self, scene: S) -> Iterable[S]:
        """Scenes whose test data is cut from this scene's training data.

        If there is a measure `validation_X` beside `test_X`, that is used in their place.
        """
        return ()

    def cross_validate(self, scene: S, folds: int) -> Summary | None:
        """For `fit --folds`. None means that the workbench does not offer it."""
        return None
