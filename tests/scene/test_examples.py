import numpy as np

from playground.scene.examples import ExampleSet, fingerprints_of_rows, fingerprints_of_texts


def test_fingerprints_never_change_since_files_hold_them():
    assert fingerprints_of_rows(np.array([[1.0, 2.0]])).tolist() == [4323264123730859865]
    assert fingerprints_of_texts(["emma"]).tolist() == [2285567626704835416]


def test_equal_rows_have_one_fingerprint_and_others_do_not():
    rows = np.array([[0.0, np.nan], [-0.0, -np.nan], [1, 2], [2, 1], [-1, -2]])
    first, second, *others = fingerprints_of_rows(rows).tolist()
    assert first == second and len({first, *others}) == 4


def test_sets_of_examples_behave_as_sets():
    rng = np.random.default_rng(0)
    for size in range(12):
        one, other = (rng.integers(10, size=n, dtype=np.uint64) for n in (size, rng.integers(8)))
        a, b = ExampleSet.of(one), ExampleSet.of(other)
        assert (set((a - b).fingerprints), set((a | b).fingerprints)) == ({*one} - {*other}, {*one, *other})
