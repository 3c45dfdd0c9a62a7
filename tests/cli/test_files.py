import errno
import os
import signal
from pathlib import Path

import pytest

from sim.files import check_writable, write_atomically, write_together


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.fixture
def disk_holds_one_file(monkeypatch):
    written = []

    def fsync(descriptor):
        if written:
            raise OSError(errno.ENOSPC, "full")
        written.append(descriptor)

    monkeypatch.setattr(os, "fsync", fsync)


def test_a_full_disk_leaves_the_earlier_files_whole(tmp_path, disk_holds_one_file):
    for name in "abc":
        (tmp_path / name).write_text("old")
    with pytest.raises(OSError, match="No space") as caught:
        write_together(tmp_path, {"a": "new", "b": "new"}, stale=["c"])
    assert caught.value.filename == str(tmp_path / "b")
    assert contents(tmp_path) == dict.fromkeys("abc", "old")


def test_a_failed_write_leaves_no_new_folder(tmp_path, disk_holds_one_file):
    check_writable(tmp_path / "x/y")
    with pytest.raises(OSError, match="No space"):
        write_together(tmp_path / "x/y", {"a": "new", "b": "new"})
    assert contents(tmp_path) == {}


def test_ctrl_c_between_renames_waits_for_the_last(tmp_path, monkeypatch):
    rename = Path.replace
    monkeypatch.setattr(Path, "replace", lambda *paths: (rename(*paths), signal.raise_signal(signal.SIGINT)))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        write_together(tmp_path, {"a": "new", "b": b"new"})
    signal.signal(signal.SIGINT, previous)
    assert contents(tmp_path) == {"a": "new", "b": "new"}


def test_stale_files_go_and_others_stay(tmp_path):
    write_together(tmp_path, {"old": "1", "mine": "2"})
    write_together(tmp_path, {"new": "3"}, stale=["old", "new", "absent"])
    assert contents(tmp_path) == {"mine": "2", "new": "3"}


def test_a_link_and_its_files_permissions_are_kept(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    write_atomically(tmp_path / "link", "µ")
    assert (tmp_path / "real").read_bytes() == "µ".encode()
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600
