import os
from pathlib import Path

import pytest

from e2e.bounds.support import DEVICES


@pytest.fixture(params=DEVICES)
def device(request):
    """The environment that selects each real device in turn."""
    return request.param


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    """Each test starts with no rewritten source. PoCL keeps its cache, which saves minutes."""
    usual = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    monkeypatch.setenv("POCL_CACHE_DIR", os.environ.get("POCL_CACHE_DIR", str(usual / "pocl" / "kcache")))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "clblame"
