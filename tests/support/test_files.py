import os

import pytest

from slide.support import files
from slide.support.files import write_atomically


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def chunks():
        yield "new"
        raise KeyboardInterrupt

    path = tmp_path / "file"
    write_atomically(path, ["o", b"ld"])
    with pytest.raises(KeyboardInterrupt):
        write_atomically(path, chunks())
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


def test_an_error_names_the_users_path(tmp_path):
    path = tmp_path / "missing" / "file"
    with pytest.raises(FileNotFoundError) as caught:
        write_atomically(path, [])
    assert caught.value.filename == str(path)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and permissions")
def test_links_and_permissions_survive(tmp_path):
    path, link = tmp_path / "file", tmp_path / "link"
    path.touch(0o600)
    link.symlink_to(path)
    write_atomically(link, ["new"])
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
@pytest.mark.parametrize("umask", [0o000, 0o007, 0o022, 0o077, 0o177, 0o277])
def test_a_new_file_gets_the_permissions_of_the_umask(tmp_path, umask):
    before = os.umask(umask)
    try:
        write_atomically(tmp_path / "file", ["new"])
    finally:
        os.umask(before)
    assert [file.stat().st_mode & 0o777 for file in tmp_path.iterdir()] == [0o666 & ~umask]


def test_a_file_is_staged_in_its_own_folder(tmp_path):
    """On Windows, a file keeps the permissions of the folder in which it was made."""

    def chunks():
        assert [file.is_file() for file in tmp_path.iterdir()] == [True]
        yield "new"

    write_atomically(tmp_path / "file", chunks())
    assert (tmp_path / "file").read_text() == "new"


@pytest.mark.skipif(os.name != "posix", reason="needs named pipes")
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    path = tmp_path / "pipe"
    os.mkfifo(path)
    with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(path, ["new"])
        assert (reader.read(), path.is_fifo()) == (b"new", True)


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    path = tmp_path / "file"
    path.write_text("old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # No mode would stop a superuser.
    with pytest.raises(PermissionError) as caught:
        write_atomically(path, ["new"])
    assert (caught.value.filename, path.read_text()) == (str(path), "old")


def test_the_disk_is_never_waited_for_over_much(tmp_path, monkeypatch):
    sizes = []
    monkeypatch.setattr(files, "_BYTES_AT_A_TIME", 4)
    monkeypatch.setattr(os, "fsync", lambda descriptor: sizes.append(os.fstat(descriptor).st_size))
    write_atomically(tmp_path / "file", ["a", b"bcdefghij", "", "é", "k"])
    assert (sizes, (tmp_path / "file").read_bytes()) == ([4, 8, 12, 13], "abcdefghijék".encode())


@pytest.mark.skipif(os.name != "posix", reason="needs named pipes")
def test_after_a_stop_nothing_more_is_offered_to_a_pipe(tmp_path):
    """If its reader had fallen behind, that would keep the stop waiting."""

    def chunks():
        yield "held back"
        raise KeyboardInterrupt

    path = tmp_path / "pipe"
    os.mkfifo(path)
    with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        with pytest.raises(KeyboardInterrupt):
            write_atomically(path, chunks())
        assert reader.read() == b""
