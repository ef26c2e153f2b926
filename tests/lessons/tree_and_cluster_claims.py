"""The lessons on trees and clusters."""

from itertools import permutations

from pytest import approx

from algorithms.evaluation.bootstrap import bootstrap
from playground.wording import percent_text
from tests.lessons.claims import claim, never_rises, solved
from tests.lessons.playing import play


@claim
def trees_2(page):
    first_split = page.steps[1].model.predict(page.points.xy)
    assert page.updates == 2 and ((first_split == 0) == (page.points.labels == 0)).all()
    page.says(page.train_error)


@claim
def trees_3(page):
    page.answers("No")
    assert page.train_error == 0 and page.test_error > page.set(max_depth=2).test_error
    page.says(page.test_error, page.set(max_depth=2).test_error)


@claim
def trees_4(page):
    page.says(f"all {len(page.model.leaves())},")
    assert len(solved("trees", 4).model.leaves()) <= 6


@claim
def trees_5(page):
    count = page.content.study["resamples"]
    variances = list(bootstrap(page.learner, *page.training, page.points.xy, count))[-1].variances
    sureness = page.instead("knn").supposing(k=25).model.scores(page.points.xy).max(axis=1)
    assert variances[sureness < 0.7].mean() > 5 * variances[sureness > 0.95].mean()
    page.says(f"{count} such")


@claim
def trees_6(page):
    assert page.test_error < play("trees", 3).test_error and page.loss == approx(page.test_error, abs=0.03)
    page.says(page.test_error, play("trees", 3).test_error, f"{page.updates} together")


def agreement(page):
    """The share of points in their true cluster, under the best pairing of found clusters with true ones."""
    confusion = page.confusion
    return max(confusion[range(3), order].sum() for order in permutations(range(3))) / len(page.points)


@claim
def trees_7(page):
    xy, labels = page.points.xy, page.points.labels
    assert all(labels[xy[:, axis] < cut].mean() == 0.5 for axis in (0, 1) for cut in (-2, 0, 2))
    assert not page.add([(4, 4)], 1).solved


@claim
def clusters_2(page):
    assert never_rises(page.losses) and page.status == "converged" and agreement(page) > 0.98


@claim
def clusters_3(page):
    assert page.status == "converged" and sorted(page.confusion.astype(bool).sum(axis=0))[-1] >= 2
    page.says(f"is {page.loss:.0f}.")
    assert page.supposing(centres=[-3.0, 2.0, 0.4, -2.6, 2.0, 0.0]).solved


@claim
def clusters_4(page):
    page.answers("No, it will cut across them")
    stripes = [page.points.xy[page.points.labels == label] for label in range(3)]
    assert agreement(page) < 0.75 and page.loss < sum(((xy - xy.mean(axis=0)) ** 2).sum() for xy in stripes)


@claim
def clusters_5(page):
    assert never_rises(page.losses) and agreement(page) > 0.98
    assert agreement(page.set(covariance="spherical")) < 0.75


@claim
def clusters_6(page):
    _, axes, shares = page.model.principal_axes()
    assert (page.points.xy - page.model.reconstruct(page.points.xy)) @ axes[0] == approx(0, abs=1e-9)
    page.says(percent_text(shares[0]))
