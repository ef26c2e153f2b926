"""What each built-in page says is what its scene does. The check of page N of lesson KEY is `KEY_N`."""

import pytest

from tests.lessons import (  # noqa: F401
    by_hand_claims,
    classifier_claims,
    course_claims,
    few_data_claims,
    fitting_claims,
    formula_claims,
    function_claims,
    further_claims,
    hidden_structure_claims,
    tree_and_cluster_claims,
)
from tests.lessons.claims import CLAIMS
from tests.lessons.playing import PAGES, play


@pytest.mark.parametrize(("key", "number"), PAGES)
def test_a_page_tells_the_truth(key, number):
    assert (key, number) in CLAIMS, "this page has no check of its claims"
    CLAIMS[key, number](play(key, number))


def test_every_check_has_its_page():
    assert set(CLAIMS) <= set(PAGES)
