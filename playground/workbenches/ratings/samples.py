"""Generated ratings, each with the tastes that were planted in it. All the titles are invented."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from algorithms.recommenders.data import MAX_RATINGS
from algorithms.recommenders.factors import departure
from algorithms.recommenders.planted import MEAN, skewed_ratings, whole_stars
from playground.limits import UserError
from playground.workbenches.ratings.matrix import Entries, Features, Matrix, Truth
from playground.workbenches.ratings.scene import Recipe

TEST_SHARE = 0.2
NICKNAMES = (
    *("Otter", "Heron", "Lynx", "Wren", "Badger", "Finch", "Gecko", "Ibis"),
    *("Koala", "Lemur", "Marten", "Newt", "Oriole", "Panda", "Quail", "Raven"),
    *("Stoat", "Tapir", "Urchin", "Vole", "Walrus", "Yak", "Zebra", "Bison"),
)
GENRES = ("action", "romance", "comedy", "horror")
# Each film's two planted factors: from romance to action, and from horror to comedy.
FILMS = {
    "Turbo Heist": (1.3, 0.3),
    "Two Umbrellas": (-1.3, 0.2),
    "The Damp Cellar": (0.1, -1.3),
    "Llama Lawyer": (0.0, 1.3),
    "Iron Monsoon": (1.2, -0.3),
    "Kiss the Caterer": (-0.9, 1.0),
    "Orbit of Teeth": (0.9, -1.0),
    "A Pale Suitor": (-0.9, -0.9),
    "Spies on Skates": (0.9, 0.9),
    "Letters by Tram": (-1.2, -0.3),
    "Hollow Lullaby": (-0.3, -1.2),
    "Uncle Waffle": (-0.3, 1.2),
    "Ninth Fuse": (1.1, 0.0),
    "June, Again": (-1.1, 0.4),
    "Moth Season": (0.4, -1.1),
    "Goose Patrol": (0.4, 1.1),
}
Made = tuple[Matrix, Truth]


class Sample(NamedTuple):
    title: str
    make: Callable[[int, np.random.Generator], Made]
    size: int  # ratings, the held-out ones included
    largest: int
    factors: int = 2  # how many factors it is generated from
    credit: str = ""


def held_out(entries: Entries, share: float, rng: np.random.Generator) -> tuple[Entries, Entries]:
    """Training and test ratings. At least one is left to train on."""
    count = min(round(share * len(entries)), len(entries) - 1)
    is_test = rng.permutation(len(entries)) < count
    return entries.where(~is_test), entries.where(is_test)


def _five_friends(size: int, rng: np.random.Generator) -> Made:
    """One taste and no noise, with a mean of exactly 3, so that the sums are easy."""
    taste, kind = np.array([2, -2, 1, -1, 2]), np.array([1, -1, 1, -1])
    # Numbered row by row. The last two are held out.
    cells = np.array([0, 1, 2, 3, 5, 6, 8, 9, 10, 12, 14, 15, 18, 19, 4, 17])[:size]
    train, test = (
        Entries.of(u, i, 3 + taste[u] * kind[i])
        for u, i in (np.divmod(cells[:14], 4), np.divmod(cells[14:], 4))
    )
    films = ("Turbo Heist", "Two Umbrellas", "Ninth Fuse", "June, Again")
    features = Features(GENRES[:2], np.column_stack([kind > 0, kind < 0]).astype(float))
    matrix = Matrix(NICKNAMES[:5], films, train, test, features)
    return matrix, Truth(3.0, np.column_stack([0.0 * taste, taste]), np.column_stack([0.0 * kind, kind]))


def _film_club(size: int, rng: np.random.Generator) -> Made:
    """Four groups of friends. The genres describe a film's factors roughly, and not how good it is."""
    users, items, kinds = len(NICKNAMES), len(FILMS), np.array(list(FILMS.values()))
    circles = np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])[rng.permutation(users) % 4]
    U = np.column_stack([rng.normal(0, 0.3, users), 1.2 * circles + rng.normal(0, 0.25, (users, 2))])
    V = np.column_stack([rng.normal(0, 0.55, items), kinds])
    user, item = np.divmod(rng.permutation(users * items)[:size], items)
    stars = whole_stars(3.1 + departure(U[user], V[item]), 0.3, rng)
    genres = np.column_stack([kinds[:, 0], -kinds[:, 0], kinds[:, 1], -kinds[:, 1]]) > 0.6
    parts = held_out(Entries.of(user, item, stars), TEST_SHARE, rng)
    return Matrix(NICKNAMES, tuple(FILMS), *parts, Features(GENRES, genres.astype(float))), Truth(3.1, U, V)


def _film_site(size: int, rng: np.random.Generator) -> Made:
    users, items = (max(round(share * size**0.5), 10) for share in (3.2, 4.8))
    planted = skewed_ratings(users, items, size, (0.55, 0.4), 0.6, rng)
    guessed = planted.V[:, 1:] + rng.normal(0, 0.4, (items, 2))
    genres = np.column_stack([guessed[:, 0], -guessed[:, 0], guessed[:, 1], -guessed[:, 1]]) > 0.4
    matrix = Matrix(
        tuple(f"user {at + 1}" for at in range(users)),
        tuple(f"film {at + 1}" for at in range(items)),
        *held_out(Entries.of(planted.user, planted.item, planted.value), TEST_SHARE, rng),
        Features(GENRES, genres.astype(float)),
    )
    return matrix, Truth(MEAN, planted.U, planted.V)


SAMPLES = {
    "film-club": Sample("A film club", _film_club, 250, len(NICKNAMES) * len(FILMS)),
    "five-friends": Sample("Five friends", _five_friends, 16, 16, factors=1),
    "film-site": Sample("A large film site", _film_site, 100_000, MAX_RATINGS),
}


def generate(recipe: Recipe) -> Made:
    sample = SAMPLES[recipe.sample]
    if not 1 <= recipe.size <= sample.largest:
        raise UserError(f"The sample {recipe.sample} holds from 1 to {sample.largest:,} ratings.")
    return sample.make(recipe.size, np.random.default_rng(recipe.seed))
