"""What the tests of CLBLAME_BOUNDS share."""
import re
from pathlib import Path

import pytest

from harness import BUILD, GPU, POCL, REAL_GPU

KERNELS = Path(__file__).resolve().parent / "kernels"
RUN_KERNELS = BUILD / "tests" / "e2e" / "bounds" / "run_kernels"
LAUNCHES = BUILD / "tests" / "e2e" / "bounds" / "launches"
BUILDS = BUILD / "tests" / "e2e" / "bounds" / "builds"
PUT = "kernel void put(global int *cells) { cells[INDEX] = -1; }\n"
# An #include whose file only a preprocessor can name.
QUOTED = "#define QUOTE(x) #x\n#include QUOTE(%s)"
# The test driver runs no kernels, so only a real GPU can stand beside PoCL.
DEVICES = [pytest.param(POCL, id="pocl")] + ([pytest.param(GPU, id="gpu")] if REAL_GPU else [])
CHECKED = {"CLBLAME_BOUNDS": 1}
# For tests of twins whose kernels are simple enough to be proven.
ALWAYS_TWINS = {"CLBLAME_PROVE": 0}
TAG_PREFIXES = {("out-of-bounds", "error"): "", ("out-of-bounds", "warning"): "stray ",
                ("misaligned", "error"): "misaligned ", ("misaligned", "warning"): "loose ",
                ("buffer-access", "error"): "denied "}


def kernels(*files, options=""):
    """The command that runs the kernels of these files."""
    return [RUN_KERNELS, f"-I {KERNELS} {options}", *(KERNELS / file for file in files)]


def notices(result):
    return "\n".join(record["message"] for record in result.of_type("notice"))


def assert_all_checked(result):
    assert result.status == 0, result.stderr
    assert result.summary["checked_launches"] == result.summary["launches"] > 0, notices(result)


def assert_overran_at(result, *indices):
    """For runs of PUT, whose findings differ only in their offsets."""
    assert_all_checked(result)
    assert [finding["access"]["offset"] / 4 for finding in result.allow("out-of-bounds")] == list(indices)


def assert_finds_what_is_tagged(result, *files):
    """Compares the findings with the comments in kernels/faulty.cl and its like. An offset of * is any."""
    assert_all_checked(result)
    expected, anywhere = [], set()
    for file in files:
        for number, line in enumerate((KERNELS / file).read_text().splitlines(), 1):
            for tag in re.findall(r"/\* ! (.*) \*/", line):
                expected.append((number, tag))
                anywhere |= {number} if "*" in tag else set()
    found = []
    for (rule, severity), prefix in TAG_PREFIXES.items():
        for access in (finding["access"] for finding in result.allow(rule, severity=severity)):
            offset = "*" if access["line"] in anywhere else access["offset"]
            tag = f"{prefix}{access['kind']} {access.get('argument')} {offset} {access['bytes']}"
            found.append((access["line"], tag))
    assert sorted(found) == sorted(expected), f"{set(found) ^ set(expected)}\n{result.text}"
