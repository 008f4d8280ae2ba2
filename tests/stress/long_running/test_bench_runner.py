"""The benchmarks run and fill their tables. What the figures are is no matter for a test."""
import re
import sys

import pytest

from harness import BUILD, ROOT
from stress.long_running.support import NULL_DRIVER

BRIEFLY = ["--rounds", 1, "--seconds", 0.001, "--objects", 1000, "--launches", 1000]


def bench(run, *arguments, build=BUILD):
    return run([sys.executable, ROOT / "bench" / "run.py", "--build", build, *BRIEFLY, *arguments],
               preload=False)


def rows_of(result):
    rows = [line.strip("| ").split(" | ") for line in result.stdout.splitlines() if line.startswith("|")]
    return {name: cells for name, *cells in rows}


def assert_figures(rows, *names):
    for name in names:
        assert all(re.match(r"-?\d", cell) for cell in rows[name]), (name, rows[name])


def test_the_sections_on_the_null_driver(run):
    result = bench(run, "calls", "threads", "objects", "ordering", "startup", "memory")
    assert (result.status, result.stdout.count("###")) == (0, 6), result.stderr
    assert_figures(rows_of(result), "clSetKernelArg", "16", "64 and 100", "makes one launch",
                   "a new stack for each launch")


@pytest.mark.slow
def test_a_device_with_a_peer_that_fails(run):
    # Any library will do as a peer; this variable leaves its process with no platform.
    result = bench(run, "device", "--platform", "Portable", "--peer", f"{NULL_DRIVER},PROBE_PLATFORM=none")
    rows = rows_of(result)
    assert result.status == 0, result.stderr
    assert_figures(rows, "bare, µs per step", "clblame", "clblame, over events alone", "CLBLAME_SYNC")
    assert rows[f"{NULL_DRIVER} PROBE_PLATFORM=none"] == ["failed", "failed"]


def test_a_library_that_does_not_load_gets_no_figures(run, tmp_path):
    for folder in ("bench", "tests"):
        (tmp_path / folder).symlink_to(BUILD / folder)
    result = bench(run, "calls", build=tmp_path)
    assert (result.status, rows_of(result)) == (1, {})
    assert "saw no launch" in result.stderr
