import pytest


@pytest.fixture(autouse=True)
def home():
    """The mathematics touches no files, and a folder for each of so many tests is slow to make."""
