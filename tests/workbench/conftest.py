from tests.ui.conftest import application, open_window, pick, user  # noqa: F401
