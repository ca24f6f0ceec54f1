import os

import pytest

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


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    path = tmp_path / "file"
    path.write_text("old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # No mode would stop a superuser.
    with pytest.raises(PermissionError) as caught:
        write_atomically(path, ["new"])
    assert (caught.value.filename, path.read_text()) == (str(path), "old")
