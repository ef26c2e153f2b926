import pytest

from playground.render.text import kept_apart


@pytest.mark.parametrize(
    ("names", "room", "shown"),
    [
        (["batch normalisation off", "batch normalisation on"], 14, ["batch nor… off", "batch norm… on"]),
        (["batch normalisation off", "batch normalisation on"], 23, None),
        (["momentum, η = 0.1", "adam, η = 0.01"], 10, None),
        (["C = 1000, degree 2", "C = 1000, degree 3"], 10, ["C =… 2", "C =… 3"]),
    ],
)
def test_names_that_are_cut_still_differ(names, room, shown):
    assert kept_apart(names, 0, room + 0.5, lambda text, _: len(text)) == (shown or names)
