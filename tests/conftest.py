import itertools
import os
from pathlib import Path

import pytest

from harness import run_in


@pytest.fixture
def run(tmp_path):
    """run(command, env, ...) gives a harness.Run; each call gets a folder of its own."""
    numbers = itertools.count()

    def in_next_folder(command, env=None, **options):
        return run_in(tmp_path / f"run{next(numbers)}", command, env or {}, **options)

    return in_next_folder


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    """Each test starts with an empty cache, away from the user's. PoCL keeps its own, which saves minutes."""
    usual = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    monkeypatch.setenv("POCL_CACHE_DIR", os.environ.get("POCL_CACHE_DIR", str(usual / "pocl" / "kcache")))
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    return folder / "clblame"
