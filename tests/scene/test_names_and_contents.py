import numpy as np
import pytest

from playground.limits import MAX_CLASSES, UserError
from playground.scene.names import renamed, with_new_class
from playground.scene.scene import Pin


@pytest.mark.parametrize(
    ("typed", "name"), [(" big \n cat\0", "big cat"), ("cat", "cat"), ("👩\u200d🎨", "👩\u200d🎨")]
)
def test_a_typed_name_is_tidied(typed, name):
    assert renamed(("cat", "dog"), 0, typed, "class", 10) == (name, "dog")


@pytest.mark.parametrize(("typed", "said"), [(" ", "1 to 10"), ("a" * 11, "1 to 10"), ("dog ", "already")])
def test_a_name_must_be_new_and_of_a_fair_length(typed, said):
    with pytest.raises(UserError, match=said):
        renamed(("cat", "dog"), 0, typed, "class", 10)


def test_a_new_class_takes_the_first_free_letter_up_to_the_limit():
    assert with_new_class(("A", "C")) == ("A", "C", "B")
    with pytest.raises(UserError, match="at most"):
        with_new_class(tuple(map(str, range(MAX_CLASSES))))


def test_arrays_are_compared_by_value_and_a_gap_equals_only_a_gap():
    def pin(*values, label="a"):
        return Pin(label, np.array(values), np.zeros(0))

    assert pin(1.0, np.nan) == pin(1.0, np.nan) != pin(1.0, np.nan, label="b")
    assert pin(1.0, 2.0) != pin(1.0, np.nan) != pin(2.0, np.nan) != pin(2.0)
