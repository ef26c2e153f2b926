import pytest

from playground.files.tables import read_table
from playground.workbenches.points.files.default_columns import choose_columns
from tests.files.tables.points import extract


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    """Write text or bytes to a file whose name gives no hint of the format."""
    path = tmp_path_factory.mktemp("tables") / "table"

    def save(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture(scope="session")
def load(saved):
    """The points in a file, with the default columns."""

    def load_points(content, **options):
        table = read_table(saved(content), **options)
        return extract(table, choose_columns(table))

    return load_points
