"""Feature maps φ(x), which let a linear model draw a curved boundary."""

import math
import re
import reprlib
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement, product
from typing import Literal

import numpy as np

from algorithms.core.arrays import Array, parts_of, rows_for
from algorithms.core.caching import cached_property
from algorithms.core.data import LARGEST_VALUE, Scaler
from algorithms.core.interruption import checkpoint
from algorithms.core.settings import Names, setting, suggestion
from algorithms.core.tabular import TabularLearner
from algorithms.formulas.formula import Formula, read_formulas
from algorithms.formulas.parsing import INPUTS, quoted
from algorithms.formulas.writing import as_text

Kind = Literal["none", "poly", "rbf", "sine", "typed"]
MAX_TERMS = 1_000
MAX_ENTRIES = 25_000_000  # 200 MB of features


class FeatureSettings(TabularLearner):
    features: Kind = setting(
        "none",
        "Features",
        "Replace x by φ(x): monomials, Gaussian bumps on a grid, x with sines and cosines, or formulas "
        "that you type.",
        restarts=True,
    )
    formulas: str = setting(
        "x1; x1^2",
        "φ(x)",
        "The features, with ; between them. x1, x2, … are the inputs in their own units. Standardise "
        "rescales each feature afterwards.",
        kind="formulas",
        variables=(INPUTS,),
        examples=(
            "x1 x2",
            "x1^2 + x2^2",
            "x1; x2; x1 x2",
            "sin(x1) sin(x2)",
            "x1; x1^2",
            "x1; sin(x1); cos(x1)",
            "x1; relu(x1 - 1)",
            "x1 > 0.5",
        ),
        when=lambda s: s.features == "typed",
        restarts=True,
    )
    degree: int = setting(
        2,
        "Degree",
        "The highest power or frequency; for bumps, how many lie on each side of the middle one.",
        ge=1,
        le=20,
        slider=(1, 12),
        when=lambda s: s.features not in ("none", "typed"),
        restarts=True,
    )
    omit: Names = setting(
        (),
        "Terms",
        "Individual terms to switch off, like x1^2, x1*x2 or sin(x1). With Standardise, they use the "
        "rescaled inputs.",
        kind="terms",
        when=lambda s: s.features not in ("rbf", "typed"),
        restarts=True,
    )

    @property
    def scales_inputs(self) -> bool:
        return self.standardize and self.features != "typed"  # or log(x1) would fail on positive inputs

    def typed_features(self, d: int) -> "TypedFeatures":
        """The typed formulas as a map of d inputs, before any standardising."""
        formulas = read_formulas(self.formulas, (INPUTS,))
        for formula in formulas:
            if unknown := [name for name in formula.variables if int(name[1:]) > d]:
                known = "the only input is x1" if d == 1 else f"the last input is x{d}"
                raise ValueError(f"The feature {quoted(str(formula))} uses {unknown[0]}, but {known}.")
        return TypedFeatures(
            "typed", 1, np.zeros(d), np.ones(d), (), formulas, Scaler.identity(len(formulas))
        )

    def term_count(self, d: int) -> int:
        if self.features == "typed":
            return len(read_formulas(self.formulas, (INPUTS,)))
        return len(set(self.all_terms(d)) - set(self.omit))

    def all_terms(self, d: int) -> list[str]:
        """The names of all built-in terms for d inputs, or an empty list if there are too many to use."""
        if self.features != "none" and _term_count(self.features, self.degree, d) > MAX_TERMS:
            return []
        return FeatureMap(self.features, self.degree, np.zeros(d), np.ones(d)).terms

    def feature_map(self, X: Array, span: tuple[float, float] | None = None) -> "FeatureMap":
        """The map for these inputs. Bumps cover `span` along each axis, or else the inputs' range."""
        n, d = X.shape
        if self.features == "typed":
            return self._typed_map(X)
        if self.features == "rbf" and span is None:
            low, high = X.min(axis=0), X.max(axis=0)
        else:
            low, high = np.outer(span or (0, 1), np.ones(d))
        count = _term_count(self.features, self.degree, d)
        if self.features != "none" and (count > MAX_TERMS or count * n > MAX_ENTRIES):
            many = f"{count:,}" if count < 10**9 else "Billions of"
            fewer = ", or use fewer inputs" if d > 2 else ""
            raise ValueError(f"{many} features of {n:,} points are too many. Lower the degree{fewer}.")
        if self.features == "poly" and n and np.abs(X).max() > 1e140 ** (1 / self.degree):
            raise ValueError("These powers of the inputs overflow. Standardise, or lower the degree.")
        known = self.all_terms(d) if self.omit else []
        for term in self.omit:
            if term not in known and self.features != "rbf":
                raise ValueError(
                    f"omit names {reprlib.repr(term)}, which is not a term. {suggestion(term, known)}"
                )
        features = FeatureMap(self.features, self.degree, low, high, self.omit)
        if not features.terms:
            raise ValueError("Every term is switched off. Switch at least one on.")
        return features

    def _typed_map(self, X: Array) -> "TypedFeatures":
        features = self.typed_features(X.shape[1])
        if len(features.terms) * len(X) > MAX_ENTRIES:
            raise ValueError(f"{len(features.terms):,} features of {len(X):,} points are too many.")
        features.check(X)
        if not self.standardize:
            return features
        scaler = Scaler.fitted(features(X))
        return replace(
            features, scaler=Scaler(0 * scaler.mean, scaler.scale) if self.keeps_origin else scaler
        )


def _term_count(kind: Kind, degree: int, d: int) -> int:
    per_axis = 2 * degree + 1
    counts = {"poly": math.comb(d + degree, d) - 1, "rbf": per_axis**d, "sine": per_axis * d}
    return int(counts.get(kind, d))


@dataclass(frozen=True, eq=False)
class FeatureMap:
    """φ: (n, d) inputs → (n, p) features. There is no constant term, since models have an offset."""

    kind: Kind
    degree: int
    low: Array
    high: Array
    omit: tuple[str, ...] = ()

    def __call__(self, X: Array) -> Array:
        if self.kind == "rbf":
            return self._bumps(X)
        full = self._sines(X) if self.kind == "sine" else self._powers(X)
        return full[:, self._kept] if self.omit else full

    def check(self, X: Array) -> None:
        """Raise a ValueError if a typed feature has no usable value at one of these points."""

    def design(self, X: Array, by_column: bool = False) -> Array:
        """Φ, (n, p + 1): the features and a 1. It is built in chunks, to limit memory and allow interrupts.

        Stored `by_column`, it is quicker to use as a whole, and slower to draw batches from.
        """
        design = np.empty((len(X), len(self.terms) + 1), order="F" if by_column else "C")
        design[:, -1], size = 1, rows_for(len(self.terms))
        for part in parts_of(len(X), size):
            design[part, :-1] = self(X[part])
        return design

    @cached_property
    def terms(self) -> list[str]:
        return [self._names[index] for index in self._kept]

    @property
    def is_plain(self) -> bool:
        """Whether a model that is linear in these features is linear in the inputs."""
        return self.kind == "none" or (self.kind == "poly" and self.degree == 1)

    @np.errstate(all="ignore")
    def in_raw_units(self, scaler: Scaler, matrix: Array) -> tuple[list[str], Array] | None:
        """Rewrite weights on φ(standardised x) as weights on monomials of x, where that is possible.

        `matrix` is (p + 1, m) with the offsets last. Each factor (x − mean) / scale is multiplied out.
        """
        if scaler.is_identity:
            return self.terms, matrix
        if self.kind in ("rbf", "sine"):
            return None
        row = {monomial: index for index, monomial in enumerate([*self._monomials, ()])}
        raw = np.zeros((len(row), matrix.shape[1]))
        raw[-1] = matrix[-1]
        if self.is_plain and len(self.low) > 2:  # the general way takes d² steps
            raw[self._kept] = matrix[:-1] / scaler.scale[self._kept, None]
            raw[-1] -= scaler.mean @ raw[:-1]
            return (self._names, raw) if np.abs(raw).max() < 1e150 else None
        for weights, index in zip(matrix, self._kept, strict=False):
            checkpoint()
            powers = [self._monomials[index].count(axis) for axis in range(len(self.low))]
            for lower in product(*(range(power + 1) for power in powers)):
                factor = math.prod(
                    math.comb(power, kept) * (-mean / scale) ** (power - kept) / scale**kept
                    for power, kept, mean, scale in zip(powers, lower, scaler.mean, scaler.scale, strict=True)
                )
                raw[row[tuple(np.repeat(np.arange(len(lower)), lower))]] += factor * weights
        return (self._names, raw) if np.abs(raw).max() < 1e150 else None

    @cached_property
    def _kept(self) -> list[int]:
        return [index for index, name in enumerate(self._names) if name not in self.omit]

    @cached_property
    def _monomials(self) -> list[tuple[int, ...]]:
        """Each monomial as its factors' axes, lowest degree first: (0, 0, 1) is x₁²x₂."""
        degrees = range(1, (self.degree if self.kind == "poly" else 1) + 1)
        return [m for degree in degrees for m in combinations_with_replacement(range(len(self.low)), degree)]

    @cached_property
    def _names(self) -> list[str]:
        d = len(self.low)
        if self.kind == "rbf":
            return [f"bump {number + 1}" for number in range(_term_count("rbf", self.degree, d))]
        if self.is_plain:
            return [f"x{axis + 1}" for axis in range(d)]
        names = [
            "*".join(f"x{a + 1}" + (f"^{m.count(a)}" if m.count(a) > 1 else "") for a in sorted(set(m)))
            for m in self._monomials
        ]
        if self.kind == "sine":
            for frequency, wave, axis in product(range(1, self.degree + 1), ("sin", "cos"), range(d)):
                names.append(f"{wave}({f'{frequency}*' if frequency > 1 else ''}x{axis + 1})")
        return names

    def _powers(self, X: Array) -> Array:
        if self.is_plain:
            return X
        columns: dict[tuple[int, ...], Array] = {}
        for monomial in self._monomials:
            columns[monomial] = columns.get(monomial[:-1], 1.0) * X[:, monomial[-1]]
        return np.column_stack(list(columns.values()))

    def _sines(self, X: Array) -> Array:
        waves = [wave(frequency * X) for frequency in range(1, self.degree + 1) for wave in (np.sin, np.cos)]
        return np.hstack([X, *waves])

    def _bumps(self, X: Array) -> Array:
        """exp(−‖x − centre‖² / 2), with distances measured in spacings of the grid of centres."""
        spacing = np.where(self.high > self.low, (self.high - self.low) / (2 * self.degree), 1.0)
        bumps = np.ones((len(X), 1))
        for column in ((X - self.low) / spacing).T:  # a bump is a product of one bell along each axis
            bells = np.exp(-(np.subtract.outer(column, np.arange(2 * self.degree + 1)) ** 2) / 2)
            bells[bells < 1e-30] = 0  # products would be subnormal, which processors are very slow at
            bumps = (bumps[:, :, None] * bells[:, None]).reshape(len(X), bumps.shape[1] * bells.shape[1])
        return bumps


@dataclass(frozen=True, eq=False)
class TypedFeatures(FeatureMap):
    """One feature for each formula, rescaled by `scaler`. It is NaN where a formula has no finite value."""

    formulas: tuple[Formula, ...] = ()
    scaler: Scaler = Scaler.identity(1)  # noqa: RUF009

    def __call__(self, X: Array) -> Array:
        values = np.column_stack([formula.value(**_named_inputs(formula, X)) for formula in self.formulas])
        return self.scaler.apply(np.where(np.isfinite(values), values, np.nan))

    def check(self, X: Array) -> None:
        for formula in self.formulas:
            checkpoint()
            sizes = np.abs(formula.finite_value(**_named_inputs(formula, X)))
            if sizes.max(initial=0) > LARGEST_VALUE:
                place = ", ".join(f"x{at} = {x:.4g}" for at, x in enumerate(X[sizes.argmax()], 1))
                raise ValueError(
                    f"{quoted(str(formula))} is beyond the limit of {LARGEST_VALUE:g} at {place}."
                )

    def in_raw_units(self, scaler: Scaler, matrix: Array) -> tuple[list[str], Array] | None:
        weights = matrix[:-1] / self.scaler.scale[:, None]
        return self.terms, np.vstack([weights, matrix[-1] - self.scaler.mean @ weights])

    @cached_property
    def _names(self) -> list[str]:
        return [as_text(formula.result) for formula in self.formulas]


def _named_inputs(formula: Formula, X: Array) -> dict[str, Array]:
    """x1 is always given, so that a constant has a value for each point."""
    return {name: X[:, int(name[1:]) - 1] for name in ("x1", *formula.variables)}


def with_ones(features: Array) -> Array:
    """Append the constant feature whose weight is the offset."""
    return np.column_stack([features, np.ones(len(features))])


_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


def pretty_term(term: str) -> str:
    """x1^2*x2 → x₁²x₂."""
    term = re.sub(r"\^(\d+)(?![\d.^]|e-?\d)", lambda match: match[1].translate(_SUPERSCRIPTS), term)
    return (
        re.sub(r"x([0-9]+)", lambda match: "x" + subscript(int(match[1])), term)
        .replace(" * ", " · ")
        .replace("*", "")
    )
