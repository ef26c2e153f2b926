import errno
import os

import pytest

from playground.files.atomic import write_atomically
from playground.files.preferences import Preferences, load_preferences, save_preferences
from playground.limits import UserError

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and pipes")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(b"old")
    return path


def test_a_failed_save_leaves_the_old_file_and_nothing_else(old, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match="No space"):
        write_atomically(old, b"new")
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def test_a_read_only_file_is_not_replaced(old, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # a mode would not stop an administrator
    with pytest.raises(UserError, match="read-only"):
        write_atomically(old, b"new")


@posix
def test_a_link_and_the_permissions_stay(old):
    old.chmod(0o640)
    link = old.with_name("link")
    link.symlink_to(old)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (old.read_bytes(), old.stat().st_mode & 0o777) == (b"new", 0o640)


@posix
def test_only_files_are_replaced(old, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for path in (tmp_path, tmp_path / "pipe", tmp_path / "missing" / "file", old / "file"):
        with pytest.raises(UserError, match="Cannot save"):
            write_atomically(path, b"new")


def test_preferences_come_back(home, tmp_path):
    assert load_preferences(home) == Preferences()
    preferences = Preferences(theme="dark", recent=[tmp_path / "ü.playground"], switches={"grid": False})
    save_preferences(preferences, home)
    assert load_preferences(home) == preferences


@pytest.mark.parametrize("content", [b"", b"\xff", b"[]", b'{"theme": "pink"}', b'{"recent": 3}'])
def test_damaged_preferences_give_the_defaults(tmp_path, content):
    (tmp_path / "preferences.json").write_bytes(content)
    assert load_preferences(tmp_path) == Preferences()
