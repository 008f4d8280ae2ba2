"""Runs the cmocka programs of this folder, from the same build as the library under test."""
import re
import subprocess
from pathlib import Path

import pytest

from harness import LIBRARY

SOURCES = sorted(Path(__file__).parent.glob("test_*.c"))


@pytest.mark.sanitize
@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)
def test_unit(source):
    done = subprocess.run([LIBRARY.parent / "tests" / "unit" / source.stem], stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, errors="replace", timeout=120)
    assert done.returncode == 0, done.stdout
    assert re.search(r"PASSED +\] [1-9]", done.stdout), done.stdout
