"""Replays the fuzzers' seeds, with the inputs that once failed, and a fixed series of their mutations."""
import subprocess
from pathlib import Path

import pytest

from harness import LIBRARY

MUTATIONS = 1000


@pytest.mark.sanitize
@pytest.mark.parametrize("target", ["limits", "suppress"])
def test_replay(target):
    seeds = sorted((Path(__file__).parent / "seeds" / target).iterdir())
    done = subprocess.run([LIBRARY.parent / "tests" / "fuzz" / target, str(MUTATIONS), *seeds],
                          capture_output=True, text=True, errors="replace", timeout=120)
    assert done.returncode == 0, done.stderr
    assert done.stdout == f"{len(seeds)} files, {len(seeds) * MUTATIONS} mutations\n"
