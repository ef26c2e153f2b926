"""User-based collaborative filtering: predict from the ratings of the most similar users."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from algorithms.core.arrays import Array, parts_of
from algorithms.core.interruption import checkpoint
from algorithms.core.learner import FastForm
from algorithms.core.settings import setting
from algorithms.core.step import Explanation, Step
from algorithms.recommenders.data import Ratings, row_of, with_entries
from algorithms.recommenders.factors import offset_reason
from algorithms.recommenders.model import Recommender, Term, brief, rows_or_zeros
from algorithms.recommenders.offsets import SolvedAtOnce, fit_offsets


def neighbours(similarity: Array, raters: Array, k: int) -> tuple[Array, Array]:
    """Choose the most similar users among an item's raters, and their weights, which add up to 1.

    The prediction is the user's own mean + Σ weight × (the neighbour's rating − the neighbour's mean).
    similarity: (users,), the cosine between this user's centred ratings and each other user's, in which an
    unrated item counts as 0. raters: (m,). Users who are tied with the k-th all count.
    """
    alike = raters[similarity[raters] > 0]
    alike = alike[np.argsort(-similarity[alike], kind="stable")]
    if len(alike) > k:
        alike = alike[similarity[alike] >= similarity[alike[k - 1]]]
    return alike, similarity[alike] / similarity[alike].sum()


MAX_USERS = 20_000  # every user is compared with every other
BLOCK_CELLS = 4_000_000  # similarities held at a time
CHUNK_USERS = 64


@dataclass(frozen=True, eq=False)
class Neighbourhood(Recommender):
    k: int
    means: Array  # (users,)
    centred: csr_array  # (items, users): each rating minus its user's mean
    unit: csr_array  # (users, items): the same, with each user's row scaled to length 1
    unit_by_item: csr_array
    item_offsets: Array  # only for users with no rating

    def similarities(self, users: Array) -> Array:
        """(len(users), all users). Nobody is their own neighbour."""
        cosines = np.empty((len(users), len(self.means)))
        for some in parts_of(len(users), CHUNK_USERS):
            cosines[some] = (self.unit[users[some]] @ self.unit_by_item).toarray()
        cosines[np.arange(len(users)), users] = 0
        # so that rounding errors neither break ties nor turn 0 into a small number
        return cosines.round(12, out=cosines)

    def unclipped(self, user: Array, item: Array) -> Array:
        """The predictions that `neighbours` defines, computed together for all pairs with the same item."""
        is_new = rows_or_zeros(self.ratings.counts("user"), user) == 0
        guesses = np.where(
            is_new, self.ratings.mean + rows_or_zeros(self.item_offsets, item), self.means[user]
        )
        pairs = np.flatnonzero(~is_new & (item >= 0))
        askers, asker = np.unique(user[pairs], return_inverse=True)
        size = max(1, BLOCK_CELLS // len(self.means))
        for first in range(0, len(askers), size):
            cosines = self.similarities(askers[first : first + size]).clip(min=0)
            mine = np.flatnonzero(asker // size == first // size)
            if len(cosines) > 1:
                shifts = self._by_item(cosines, asker[mine] - first, item[pairs[mine]])
            else:
                shifts = self._of_one_user(cosines[0])[item[pairs[mine]]]
            guesses[pairs[mine]] += shifts
        return guesses

    def _by_item(self, cosines: Array, rows: Array, items: Array) -> Array:
        shifts = np.zeros(len(items))
        order = items.argsort(kind="stable")
        for asking in np.split(order, np.flatnonzero(np.diff(items[order])) + 1):
            checkpoint()
            raters, departures = row_of(self.centred, items[asking[0]])
            weights = cosines.take(rows[asking, None] * cosines.shape[1] + raters)
            if len(raters) > self.k:
                weights *= weights >= np.partition(weights, -self.k, axis=1)[:, -self.k, None]
            shifts[asking] = weights @ departures / np.maximum(weights.sum(axis=1), 1e-300)
        return shifts

    def _of_one_user(self, cosines: Array) -> Array:
        """One user's shift for every item. With users sorted by similarity, the first k raters count."""
        alike = np.argsort(-cosines, kind="stable")[: np.count_nonzero(cosines)]
        ranked = self.centred_by_user[alike].T.tocsr()
        weights, counts = cosines[alike][ranked.indices], np.diff(ranked.indptr)
        kth = np.append(weights, 0)[ranked.indptr[:-1] + np.minimum(counts, self.k) - 1]
        weights *= weights >= np.repeat(kth, counts)
        total = with_entries(ranked, weights).sum(axis=1)
        return np.asarray(with_entries(ranked, weights * ranked.data).sum(axis=1) / np.maximum(total, 1e-300))

    @property
    def centred_by_user(self) -> csr_array:
        R = self.ratings.by_user
        return with_entries(R, R.data - np.repeat(self.means - self.ratings.mean, np.diff(R.indptr)))

    def asked(self, user: int, item: int) -> tuple[Array, Array, Array]:
        """The neighbours, their weights, and how far above their own means they rated the item."""
        raters, departures = row_of(self.centred, item)
        alike, weights = neighbours(self.similarities(np.array([user]))[0], raters, self.k)
        return alike, weights, departures[np.searchsorted(raters, alike)]

    def terms(self, user: int, item: int) -> list[Term]:
        if not self.ratings.counts("user")[user]:
            offset = Term("b(item)", self.item_offsets[item], "this user has no rating yet")
            return [Term("μ", self.ratings.mean), offset]
        asked = [
            Term(
                str(self.ratings.users[other]),
                weight * above,
                f"weight {brief(weight)} × ({self.means[other] + above:.3g} − {brief(self.means[other])})",
            )
            for other, weight, above in zip(*self.asked(user, item), strict=True)
        ]
        return [Term("own mean", self.means[user], "" if asked else "no similar user has rated this"), *asked]

    def reason(self, user: int, item: int) -> str:
        if not self.ratings.counts("user")[user]:
            return offset_reason(self.item_offsets[item])
        alike, weights, above = self.asked(user, item)
        if weights @ above <= 0:
            return offset_reason(0)
        best = int(np.argmax(weights * above))
        rating = self.means[alike[best]] + above[best]
        return f"{self.ratings.users[alike[best]]}, who has similar taste, rated it {rating:.3g}"

    def item_similarities(self, item: int) -> Array:
        lengths = np.sqrt(with_entries(self.centred, self.centred.data**2).sum(axis=1))
        products = self.centred @ self.centred[[item]].toarray()[0]
        return np.asarray(products / np.maximum(lengths * lengths[item], 1e-300))

    def parameters(self) -> dict[str, Any]:
        return {
            "mean": self.ratings.mean,
            "users": list(self.ratings.users),
            "user_means": self.means.tolist(),
        }


class SimilarUsers(SolvedAtOnce):
    key = "similar-users"
    title = "Similar users"
    summary = "Predicts your rating of an item from the ratings of users whose tastes are similar to yours."
    rule = (neighbours,)
    fast_form = FastForm(
        runs=(Neighbourhood,),
        replaces=(neighbours,),
        reason="It predicts many ratings at once. The plain rule runs only to explain a single prediction.",
    )
    main_settings = ("k",)

    k: int = setting(
        40,
        "Neighbours k",
        "How many of the most similar users who rated the item are used.",
        ge=1,
        le=MAX_USERS,
        slider=(1, 100),
        log=True,
    )

    def check(self, data: Ratings) -> None:
        if len(data.users) > MAX_USERS:
            raise ValueError(
                f"This model compares every two users, and takes at most {MAX_USERS:,}. Try ALS."
            )

    def solve(self, data: Ratings) -> Step[Neighbourhood]:
        R, counts = data.by_user, data.counts("user")
        means = R.sum(axis=1) / np.maximum(counts, 1)
        centred = R.data - np.repeat(means, counts)
        centred[np.abs(centred) < 1e-12 * np.abs(R.data).max()] = 0  # equal ratings show no taste
        lengths = np.sqrt(with_entries(R, centred**2).sum(axis=1))
        unit = with_entries(R, centred / np.repeat(np.where(lengths > 0, lengths, 1), counts))
        by_item, offsets = with_entries(R, centred).T.tocsr(), fit_offsets(data).V[:, 0]
        model = Neighbourhood(data, self.k, data.mean + means, by_item, unit, unit.T.tocsr(), offsets)
        return Step(model, None, partial(Explanation, {"k": self.k, "users' means": model.means}), 1)

    def equations(self) -> dict[str, str]:
        return {
            "Similarity": r"c_{ai} = r_{ai} - \bar r_a"
            "\n"
            r"s_{ab} = \frac{c_a \cdot c_b}{\|c_a\|\,\|c_b\|}",
            "Rule": r"\hat r_{ai} = \bar r_a + \frac{\sum_b s_{ab}\, c_{bi}}{\sum_b s_{ab}}"
            "\n"
            r"\text{over the } k \text{ raters of } i \text{ with the largest } s_{ab} > 0",
        }
