"""Programs that are made from binaries, whose source an earlier run has stored."""
import os
import stat

import pytest

from e2e.bounds.support import BUILDS, CHECKED, PUT, QUOTED, assert_overran_at, notices
from harness import POCL, needs_pocl

BUILD = ["options", "-DINDEX=64", "source", PUT, "build", "all"]
HARMLESS = ["options", "-DINDEX=1", "source", PUT, "build", "all"]
LAUNCH = ["build", "all", "launch", 0]


@pytest.fixture
def binary(tmp_path):
    return tmp_path / "binary"


@pytest.fixture
def store(own_cache):
    return own_cache / "sources"


@pytest.mark.parametrize("directive", [pytest.param('#include "index.h"', marks=pytest.mark.sanitize),
                                       '#define NAME "index.h"\n#include NAME', "#include GIVEN"])
def test_source_from_a_default_run_checks_a_later_one(run, device, tmp_path, binary, store, directive):
    (tmp_path / "index.h").write_text("#define INDEX 64\n")
    first = run([BUILDS, "cd", tmp_path, "options", "-I . -DGIVEN=<index.h>", "source", f"{directive}\n{PUT}",
                 "build", "all", "save", binary, "sh", "rm index.h"], device)
    assert (first.status, first.notices) == (0, [])
    [entry] = store.iterdir()
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (store.parent, store, entry)]
    assert modes == [0o700, 0o700, 0o600]
    result = run([BUILDS, "load", binary, *LAUNCH], device | CHECKED)
    assert_overran_at(result, 64)
    access = result.errors[0]["access"]
    assert (access["argument"], access["line"]) == ("cells", directive.count("\n") + 2)


def test_correct_binary_gives_the_same_result(run, device, binary):
    run([BUILDS, *HARMLESS, "save", binary], device | CHECKED)
    command = [BUILDS, "load", binary, *LAUNCH]
    result = run(command, device | CHECKED)
    assert_overran_at(result)
    assert result.stdout == run(command, device, preload=False).stdout != ""


def test_linked_program_and_compiled_part(run, device, tmp_path, binary):
    main = ["compile", f"int index_of(void);\n#define INDEX index_of()\n{PUT}", "part", "", "link", ""]
    part = tmp_path / "part"
    run([BUILDS, "header", "#define VALUE 66\n",
         "compile", '#include "given.h"\nint index_of(void) { return VALUE; }',
         "save", part, "part", "", *main, "save", binary], device)
    assert_overran_at(run([BUILDS, "load", binary, *LAUNCH], device | CHECKED), 66)
    assert_overran_at(run([BUILDS, "load", part, "part", "", *main, "launch", 0], device | CHECKED), 66)


def test_binary_that_is_saved_again_keeps_its_source(run, device, tmp_path, binary):
    run([BUILDS, *BUILD, "save", binary], device)
    run([BUILDS, "load", binary, "build", "all", "save", tmp_path / "again"], device)
    assert_overran_at(run([BUILDS, "load", tmp_path / "again", *LAUNCH], device | CHECKED), 64)


@needs_pocl
def test_each_device_has_its_own_entry(run, binary, store):
    two = POCL | {"POCL_DEVICES": "basic pthread"}
    run([BUILDS, "devices", "", *BUILD, "save", binary], two)
    assert len(list(store.iterdir())) == 2
    result = run([BUILDS, "devices", "", "load", binary, *LAUNCH, "launch", 1], two | CHECKED)
    assert (result.summary["checked_launches"], len(result.of_type("twin"))) == (2, 2)
    assert result.allow("out-of-bounds")


def test_file_named_by_a_macro_is_used_until_it_changes(run, tmp_path, binary):
    (tmp_path / "index.h").write_text("#define INDEX 1\n")
    source = f"{QUOTED % 'index.h'}\n{PUT}"
    run([BUILDS, "cd", tmp_path, "options", "-I .", "source", source, "build", "all", "save", binary], POCL)
    assert_overran_at(run([BUILDS, "load", binary, *LAUNCH], POCL | CHECKED))
    (tmp_path / "index.h").write_text("#define INDEX 64\n")
    assert "index.h, which its source includes, has changed" in notices(
        run([BUILDS, "load", binary, *LAUNCH], POCL | CHECKED))


@pytest.mark.sanitize
def test_bad_entry_is_refused_and_named(run, binary, store):
    run([BUILDS, *HARMLESS, "save", binary], POCL)
    [entry] = store.iterdir()
    good = entry.read_bytes()
    for bad, words in [(b"", "is damaged"), (good[:-20], "is damaged"),
                       (good.replace(b"INDEX=1", b"INDEX=2"), "is damaged"),
                       (good.replace(b"source 1", b"source 9"), "is from another version")]:
        entry.write_bytes(bad)
        result = run([BUILDS, "load", binary, *LAUNCH], POCL | CHECKED)
        assert (result.status, result.summary["unchecked_launches"]) == (0, 1)
        assert f"{entry} {words}" in notices(result)


def test_cache_that_is_off_is_neither_written_nor_read(run, binary, own_cache):
    off = POCL | CHECKED | {"CLBLAME_CACHE": 0}
    assert_overran_at(run([BUILDS, *HARMLESS, "save", binary, "launch", 0], off))
    assert not own_cache.exists()
    run([BUILDS, *HARMLESS, "save", binary], POCL)
    assert "CLBLAME_CACHE is off" in notices(run([BUILDS, "load", binary, *LAUNCH], off))


def test_store_that_others_can_read_is_not_used(run, binary, store):
    store.parent.mkdir(mode=0o700, parents=True)
    store.mkdir()
    store.chmod(0o755)
    assert f"{store} is not private" in notices(run([BUILDS, *HARMLESS, "save", binary], POCL))
    assert not list(store.iterdir())


def test_full_store_loses_what_was_used_longest_ago(run, binary, store):
    run([BUILDS, *HARMLESS, "save", binary], POCL)
    [used] = store.iterdir()
    os.utime(used, (1, 1))
    for number in range(3):
        with open(store / f"{number:016x}", "wb") as filler:
            filler.truncate(150 << 20)
        os.utime(filler.name, (2, 2))
    run([BUILDS, "load", binary, *BUILD, "save", binary], POCL)
    assert used.exists() and len(list(store.iterdir())) == 2
