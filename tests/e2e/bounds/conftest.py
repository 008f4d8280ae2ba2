import shutil

import pytest

from e2e.bounds.rewriter import REWRITER
from e2e.bounds.support import CHECKED, DEVICES
from harness import LIBRARY, POCL, PRELOAD


@pytest.fixture(params=DEVICES)
def device(request):
    """The environment that selects each real device in turn."""
    return request.param


@pytest.fixture
def install(tmp_path):
    """install(script) copies the library, with a shell script as its rewriter, and gives the environment."""
    def with_rewriter(script):
        (tmp_path / "lib").mkdir()
        (tmp_path / "libexec" / "clblame").mkdir(parents=True)
        copy = shutil.copy(LIBRARY, tmp_path / "lib")
        if script:
            rewriter = tmp_path / "libexec" / "clblame" / REWRITER.name
            rewriter.write_text(f"#!/bin/sh\n{script}\n")
            rewriter.chmod(0o755)
        return POCL | CHECKED | {"LD_PRELOAD": PRELOAD.replace(str(LIBRARY), copy)}

    return with_rewriter
