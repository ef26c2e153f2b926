"""Which examples a model has trained on, so that it is never tested on one of them.

An example is known by a fingerprint of 64 bits. Scene files store fingerprints, so the way in which they are
made must not change.
"""

import hashlib
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

import numpy as np

from algorithms.core.arrays import Array, in_chunks
from playground.scene.contents import ComparedByContents


def fingerprints_of_bytes(items: Iterable[bytes]) -> Array:
    return np.frombuffer(b"".join(hashlib.blake2b(item, digest_size=8).digest() for item in items), "<u8")


def fingerprints_of_texts(texts: Iterable[str]) -> Array:
    return fingerprints_of_bytes(text.encode(errors="replace") for text in texts)


def fingerprints_of_rows(rows: Array) -> Array:
    """Return a fingerprint for each row of an (n, columns) array. NaN equals NaN, and −0 equals 0."""

    def of_part(part: Array) -> Array:
        return combined(np.where(np.isnan(part), np.inf, part + 0.0).astype(np.float64).view(np.uint64).T)

    return in_chunks(of_part, rows, 4096)  # few enough to stay in the processor's cache


def combined(columns: Iterable[Array]) -> Array:
    """One fingerprint for each row of these columns of 64-bit words. The mixing is that of SplitMix64."""
    mixed = np.zeros(1, np.uint64)
    for column in columns:
        mixed = (mixed ^ column) + np.uint64(0x9E3779B97F4A7C15)
        mixed = (mixed ^ mixed >> 30) * np.uint64(0xBF58476D1CE4E5B9)
        mixed = (mixed ^ mixed >> 27) * np.uint64(0x94D049BB133111EB)
        mixed ^= mixed >> 31
    return mixed


@dataclass(frozen=True, eq=False)
class ExampleSet(ComparedByContents):
    fingerprints: Array = field(default_factory=lambda: np.zeros(0, np.uint64))  # rising

    @classmethod
    def of(cls, fingerprints: Array) -> "ExampleSet":
        return cls(np.sort(fingerprints))

    def __len__(self) -> int:
        return len(self.fingerprints)

    def __hash__(self) -> int:  # type: ignore[override]
        return len(self)

    def __sub__(self, other: "ExampleSet") -> "ExampleSet":
        if not len(self) or not len(other):
            return self
        places = np.searchsorted(other.fingerprints, self.fingerprints).clip(max=len(other) - 1)
        return ExampleSet(self.fingerprints[other.fingerprints[places] != self.fingerprints])

    def __or__(self, other: "ExampleSet") -> "ExampleSet":
        if not len(self) or not len(other):
            return self if len(self) else other
        return ExampleSet.of(np.append(self.fingerprints, (other - self).fingerprints))


NO_EXAMPLES = ExampleSet()


@dataclass(frozen=True)
class Split:
    """The examples of a scene, for one of its models."""

    training: ExampleSet = NO_EXAMPLES
    test: ExampleSet = NO_EXAMPLES
    inherited: ExampleSet = NO_EXAMPLES  # those that the model's starting weights were learned on
    # A sample that is generated again holds near copies of its earlier examples, with other fingerprints.
    generated_with: Hashable = None
    held_out: bytes = b""  # which of the generated examples are test examples

    def overlap_note(self, allowed: float = 0.0) -> str:
        """A warning if more than the allowed share of the test examples are also training examples."""
        repeated = len(self.test) - len(self.test - self.training)
        if repeated <= allowed * len(self.test):
            return ""
        return (
            f"The training data repeats {repeated:,} of the {len(self.test):,} test examples, "
            "so the test scores may be too good."
        )

    def tests_on(self, seen: ExampleSet) -> bool:
        """Whether a model that has trained on these examples would be tested on one of them.

        An example that is in both sets of this split does not count, since a restart would not help.
        """
        earlier = seen - self.training
        return len(earlier - self.test) < len(earlier)

    def seen_before(self, previous: "Split", seen: ExampleSet) -> ExampleSet | None:
        """Return what a model has trained on outside this training set, if it resumes from the previous
        split.

        Returns None if it must not resume. `seen` is what it had trained on outside the previous training
        set.
        """
        if previous is self:
            return seen
        reshuffled = previous.generated_with != self.generated_with and previous.held_out != self.held_out
        seen = (seen | previous.training | previous.inherited) - self.training
        return None if (reshuffled and len(self.test)) or self.tests_on(seen) else seen
