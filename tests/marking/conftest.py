import os

import pytest


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    if os.name != "posix":
        pytest.skip("the mock solvers are shell scripts")
    monkeypatch.chdir(tmp_path)
