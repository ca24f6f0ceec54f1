from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _folder_of_boards(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("start").write_text("1 4\n0 0 1 1\n0 1 1 2\n")
    Path("near").write_text("1 4\n0 1 1 1\n0 2 1 2\n")
    Path("never").write_text("1 4\n0 3 1 1\n0 0 1 2\n")
    Path("some").write_text("1 4\n0 2 1 2\n")
