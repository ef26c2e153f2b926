import pytest

from tests.files.damage import good_files, is_refused, parsers, try_input


def test_every_reader_loads_a_damaged_file_or_refuses_it_in_one_line(tmp_path, qapp):
    refusals = 0
    for name, (good, _) in good_files().items():
        assert not is_refused(name, good, tmp_path), name
        refusals += sum(try_input(name, seed, tmp_path) for seed in range(6))
    assert refusals > len(good_files())


@pytest.mark.parametrize("name", parsers())
def test_every_parser_reads_a_damaged_text_or_refuses_it_in_one_line(name, tmp_path, qapp):
    refusals = sum(try_input(name, seed, tmp_path) for seed in range(12))
    assert refusals or name in ("prose", "answer")  # these two take any text
