"""What some models can show beyond their predictions. Views ask for these, never for a learner's name.

Every array here is in the user's own units unless it says otherwise.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, Self, runtime_checkable

from algorithms.core.arrays import Array
from algorithms.core.data import Data


@dataclass(frozen=True, eq=False)
class Curve:
    name: str
    xs: Array
    ys: Array
    role: Literal["main", "prior", "likelihood", "posterior"] = "main"
    class_index: int | None = None


@dataclass(frozen=True, eq=False)
class Profile:
    """A small plot about a model. In its labels, {0} and {1} are replaced by the names of the axes."""

    title: str
    x_label: str
    curves: tuple[Curve, ...]
    chosen: float | None = None  # the value on the horizontal axis that the model uses
    bars: bool = False
    class_index: int | None = None  # the class that the whole plot is about


@runtime_checkable
class HasProfiles(Protocol):
    def profiles(self) -> list[Profile]:
        """The model's plots, with the most informative one first."""


@runtime_checkable
class HasSmallerModels(Protocol):
    def predictions_by_size(self, X: Array, sizes: Sequence[int]) -> Array:
        """What it would predict with each of these values of its learner's `size_setting`: (sizes, n).

        No value is above the one that it was trained with.
        """


@runtime_checkable
class HasBeliefs(Protocol):
    def beliefs(self) -> list[Profile]:
        """Prior, likelihood and posterior of each unknown."""


@runtime_checkable
class HasVector(Protocol):
    """Its weights are one flat vector, in the coordinates that training uses."""

    vector: Array

    def vector_names(self) -> list[str]: ...

    def with_vector(self, vector: Array) -> Self: ...


@runtime_checkable
class HasPenalisedWeights(HasVector, Protocol):
    def penalised(self) -> Array:
        """Which entries of the vector a penalty acts on: the weights, and not the offsets."""


@runtime_checkable
class HasOptimum(Protocol):
    """A learner that can find its objective's minimum directly."""

    def optimum(self, data: Data) -> Array | None: ...


@runtime_checkable
class HasGuarantee(Protocol):
    """A learner with a theoretical guarantee for a given data set, such as a bound on its mistakes."""

    def guarantee(self, data: Data) -> dict[str, object]: ...


@runtime_checkable
class HasHeldOutLoss(Protocol):
    def loss_on(self, X: Array, y: Array) -> float | None:
        """The data term of its objective on other points; y holds class indices, or targets."""


@runtime_checkable
class HasHyperplanes(Protocol):
    def hyperplanes(self) -> tuple[Array, Array] | None:
        """θ (m, d) and θ₀ (m,), with m = 1 for two classes; None if the boundary is not straight."""


@runtime_checkable
class HasMargins(Protocol):
    def margins(self, X: Array) -> Array | None:
        """The signed score f(x) of a two-class model, (n,), or None if it has no such thing."""


@runtime_checkable
class HasSupport(Protocol):
    def support_vectors(self) -> Array | None:
        """The points on or inside the margin, (s, d), or None if its loss has no margin."""


@runtime_checkable
class HasEmbedding(Protocol):
    def embeddings(self) -> dict[str, list[str]]:
        """The spaces that inputs pass through: name → the names of its coordinates."""

    def embed(self, X: Array, space: str) -> Array: ...

    def read_out(self, coordinates: Array, space: str) -> Array | None:
        """The scores of points in that space, or None if the model is not linear in that space."""

    def read_out_weights(self, space: str) -> Array | None:
        """That linear map, (coordinates + 1, columns), with the offsets last."""


@runtime_checkable
class HasGaussians(Protocol):
    def gaussians(self) -> tuple[Array, Array]:
        """Means (k, d) and covariances (k, d, d)."""


@runtime_checkable
class HasMeanBelief(Protocol):
    def mean_beliefs(self) -> dict[str, tuple[Array, Array]]:
        """Beliefs about a point in the plane, or about a regression's weights: role → (mean, covariance)."""


@runtime_checkable
class HasFisherDirection(Protocol):
    def fisher_direction(self) -> tuple[Array, Array] | None:
        """The data's centre and the unit direction that best separates the classes."""


@runtime_checkable
class HasSplits(Protocol):
    def splits(self) -> tuple[Array, Array, Array]:
        """Each split as a flat box: lower corners (s, d), upper corners (s, d) and depths (s,)."""


@runtime_checkable
class HasNeighbours(Protocol):
    def neighbours(self, place: Array) -> tuple[Array, Array, Array]:
        """The points that vote at `place`: their inputs (k, d), classes or targets (k,) and shares (k,)."""


@runtime_checkable
class HasGraph(Protocol):
    def edge_ends(self, most: int) -> tuple[Array, Array]:
        """The inputs at the two ends of each edge, (edges, d) each. Both are empty beyond `most` edges."""


@runtime_checkable
class HasCentres(Protocol):
    def trail(self) -> Array:
        """The centres after each move so far, (moves + 1, k, d)."""


@runtime_checkable
class HasMemberships(Protocol):
    def memberships(self) -> Array | None:
        """How much each training point belongs to each class or cluster, (n, k), if that is decided."""


@runtime_checkable
class HasDensity(Protocol):
    def density_grid(self, xs: Array, ys: Array) -> Array: ...


@runtime_checkable
class HasAxes(Protocol):
    def principal_axes(self) -> tuple[Array, Array, Array]:
        """The mean (d,), each axis one standard deviation long (d, d), and its share of the variance."""

    def reconstruct(self, X: Array) -> Array: ...


@runtime_checkable
class HasPosteriorCurves(Protocol):
    def predictive_spread(self, X: Array) -> Array: ...

    def sampled_curves(self, X: Array, count: int) -> Array: ...


@runtime_checkable
class HasCounts(Protocol):
    def input_counts(self) -> tuple[Array, Array, Array]:
        """Three arrays: the number of points of each class at which each input is 1, (k, d); the number of
        points of each class, (k,); and the estimated probabilities, (k, d).
        """


@runtime_checkable
class HasCells(Protocol):
    def cells(self) -> tuple[Array, Array, Array, int]:
        """Edges along x and y, the count in each cell row by row, and how many cells have been seen."""


@runtime_checkable
class HasPriorCurves(Protocol):
    def prior_curves(self, X: Array, count: int) -> Array: ...


@runtime_checkable
class HasPointWeights(Protocol):
    def point_weights(self) -> Array:
        """How much each labelled training point counts in the next round, (n,), summing to 1."""

    def latest_vote(self) -> tuple[HasSplits, float] | None:
        """The tree that was added last, and its vote."""


@runtime_checkable
class HasCorrections(Protocol):
    def latest_correction(self, X: Array) -> tuple[Array, Array]:
        """The predictions before the latest round, and that round's fit to their residuals: (n,) each."""


@runtime_checkable
class HasClusterLabels(Protocol):
    def cluster_labels(self) -> Array:
        """Each training point's cluster, (n,), or −1 for none. The model's score is a cluster number too."""


@runtime_checkable
class HasCorePoints(Protocol):
    def roles(self) -> dict[str, Array]:
        """Which training points are "core", "border", "noise" and "spreading": (n,) each."""

    def radius(self) -> Array:
        """How far a core point reaches along each axis, (d,)."""


@runtime_checkable
class HasMerges(Protocol):
    merges_made: int

    def merge_links(self) -> Array:
        """For each merge so far, the rows of the closest two points that it joined: (merges, 2)."""

    def merge_brackets(self) -> tuple[Array, Array]:
        """Every merge of the dendrogram as a line ⊓, (n − 1, 4, 2), and the row of one of its points."""


@runtime_checkable
class HasAdaptation(Protocol):
    def adaptation_curves(self, X: Array) -> tuple[list[Array], Array | None]:
        """The curves so far, beginning with the learned initial weights, and the curve that random initial
        weights give after the same number of steps.
        """

    def practice_task(self, X: Array) -> tuple[Array, Array, Array] | None:
        """During meta-training: a task's true curve, its points, and the curve adapted to those points."""


@runtime_checkable
class HasParticles(Protocol):
    def particles(self) -> tuple[Array, bool]:
        """The latest positions of the moving points, (moves, m, d), and whether they are generated points."""

    def field(self, X: Array) -> Array | None:
        """How the model would move a point at each row of X, (n, d)."""


@runtime_checkable
class HasDiscriminator(Protocol):
    def realness(self, X: Array) -> Array:
        """The probability that each point is a real one and not a generated one, (n,)."""


@runtime_checkable
class HasLocalFits(Protocol):
    @property
    def focus(self) -> Array | None:
        """The inputs at which this step shows the fit, if any."""

    def local_fit(self, place: Array) -> tuple[Array, Array, float, Array]:
        """The points and targets (n, d + 1), their weights (n,), the prediction, and the slope (d,)."""


@runtime_checkable
class HasBumps(Protocol):
    def bumps(self, X: Array, most: int) -> tuple[Array, Array | None]:
        """The largest curves in the model's sum, (most, n), and the latest while more are still to come."""


@runtime_checkable
class HasThresholds(Protocol):
    def past_thresholds(self, X: Array) -> Array:
        """θ·x − t for each threshold t, (n, thresholds)."""

    def direction(self) -> Array | None:
        """θ, (d,), or None if the thresholds are not straight."""
