"""When a twin is built, what it is built from, and how long a launch waits for it."""
import pytest

from e2e.bounds.rewriter import REWRITER
from e2e.bounds.support import BUILDS, CHECKED, PUT, QUOTED, assert_all_checked, assert_overran_at, notices
from harness import POCL


def test_only_a_program_that_is_launched_gets_a_twin(run, device):
    result = run([BUILDS, "options", "-DINDEX=64", "source", PUT + "kernel void other() {}", "build", "all",
                  "source", PUT, "build", "all", "launch", 0, "launch", 0], device | CHECKED)
    assert_all_checked(result)
    assert result.claim("out-of-bounds")
    assert [twin["kernels"] for twin in result.of_type("twin")] == [1]


@pytest.mark.parametrize("directive", [pytest.param('#include "sub/outer.h"', marks=pytest.mark.sanitize),
                                       QUOTED % "sub/outer.h"])
@pytest.mark.parametrize("change", ["rm -r sub", "echo '#define INDEX 0' > sub/index.h"])
def test_includes_are_those_of_the_build(run, device, tmp_path, directive, change):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "outer.h").write_text('#include "index.h"\n#include "../sub/index.h"\n')
    (tmp_path / "sub" / "index.h").write_text("#pragma once\nenum { INDEX = 64 };\n")
    result = run([BUILDS, "cd", tmp_path, "options", "-I .", "source", f"{directive}\n{PUT}", "build", "all",
                  "sh", change, "cd", "/", "launch", 0], device | CHECKED)
    assert_overran_at(result, 64)


def test_includes_of_a_linked_program_are_those_of_each_compile(run, device, tmp_path):
    (tmp_path / "index.h").write_text("#define INDEX 60\n")
    result = run([BUILDS, "options", f"-I {tmp_path}", "header", '#include "index.h"\n',
                  "compile", '#include "given.h"\nint first(void) { return INDEX; }', "part", "",
                  "sh", f"echo '#define INDEX (first() + 5)' > {tmp_path}/index.h",
                  "compile", f'#include "index.h"\nint first(void);\n{PUT}', "part", "",
                  "sh", f"rm {tmp_path}/index.h", "link", "", "launch", 0], device | CHECKED)
    assert_overran_at(result, 65)


def test_file_that_was_not_kept_and_has_changed_is_refused(run, tmp_path):
    (tmp_path / "index.h").write_text("#define INDEX 1\n")
    command = [BUILDS, "options", f"-I {tmp_path}", "compile", f"{QUOTED % 'index.h'}\n{PUT}",
               "part", "", "sh", f"echo '#define INDEX 64' > {tmp_path}/index.h", "link", "", "launch", 0]
    result = run(command, POCL | CHECKED)
    assert (result.status, result.summary["checked_launches"]) == (0, 0)
    assert "index.h, which its source includes, has changed since" in notices(result)


def held_until(words):
    """A rewriter that starts only when the text log has these words."""
    return f"until grep -q '{words}' clblame.*.log; do sleep 0.05; done\nexec {REWRITER}"


@pytest.mark.sanitize
def test_original_runs_past_the_limit_and_the_program_ends_cleanly(run, install):
    command = [BUILDS, "options", "-DINDEX=1", "source", PUT, "build", "all", "launch", 0, "launch", 0]
    result = run(command, install(held_until("waits for the driver")) | {"CLBLAME_TWIN_SECONDS": "0.1"})
    assert (result.status, result.stdout) == (0, run(command, POCL, preload=False).stdout)
    assert (result.summary["checked_launches"], result.summary["launches"]) == (0, 2)
    assert 'kernel "put" was not built in 0.1 s' in result.stderr and "CLBLAME_TWIN_SECONDS" in result.stderr


def test_slow_twin_is_announced_and_then_runs(run, install):
    command = [BUILDS, "options", "-DINDEX=64", "source", PUT, "build", "all", "launch", 0]
    result = run(command, install(held_until("to build so far")) | {"CLBLAME_HANG_SECONDS": 2})
    assert_overran_at(result, 64)
    assert 'the twin of kernel "put" has taken 5.0 s to build so far' in result.stderr
