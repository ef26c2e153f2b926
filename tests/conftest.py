import os

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if "WINDIR" in os.environ:  # offscreen, Qt does not ask Windows for its fonts
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.join(os.environ["WINDIR"], "Fonts"))
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["PYTHONIOENCODING"] = "utf-8"  # for the processes that tests start, whose output they read

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers(config):
    """One more than there are processors, because the window's tests spend much of their time waiting."""
    return (os.cpu_count() or 1) + 1


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keep settings and recovery files out of the real user's folders."""
    folder = tmp_path / "home"
    monkeypatch.setenv("ML_PLAYGROUND_HOME", str(folder))
    return folder
