"""However a program reaches OpenCL, each call is seen once and goes to the loader that it chose."""
import os
import re
import subprocess
from pathlib import Path

import pytest

from assertions import assert_no_finding
from harness import LIBRARY, POCL, PRELOAD
from programs.hosts.support import (HOSTS, LINKED, LINKED_MOCK, LOADER, MOCK, ON_ANY, ON_MOCK, TRACE,
                                    UNLINKED, announced_calls, assert_each_call_seen_once, compare)

PLUGIN = HOSTS / "libplugin.so"
MOCK_PLUGIN = HOSTS / "libplugin_mock.so"
LAYER = {"OPENCL_LAYERS": LIBRARY}

WAYS = {
    "linked": [LINKED, "plain"],
    "plugin": [UNLINKED, "plugins", PLUGIN, "plugin_run"],
    "dlsym": [UNLINKED, "handle", LOADER],
    "default-scope": [UNLINKED, "default-scope", LOADER],
    "constructor": [HOSTS / "early"],
}
each_way = pytest.mark.parametrize("command", WAYS.values(), ids=WAYS)


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def system_loader():
    return Path(re.search(rf"{LOADER} => (\S+)", output_of("ldd", LINKED))[1])


def other_loaders():
    """Loaders besides the system's: those in TEST_LOADERS (paths between colons), CUDA's and conda's."""
    paths = [Path(path) for path in os.environ.get("TEST_LOADERS", "").split(":") if path]
    for prefix in filter(None, ["/usr/local/cuda", os.environ.get("CONDA_PREFIX")]):
        paths += sorted(Path(prefix).glob(f"targets/*/lib/{LOADER}"))
    return paths


def copy_renamed(library, target, old, new):
    """Copies a library with another name in its SONAME or NEEDED entry, as a wheel's bundler does."""
    assert len(old) == len(new)
    target.write_bytes(library.read_bytes().replace(old.encode() + b"\0", new.encode() + b"\0"))
    return target


def assert_watched(run, command, env=POCL, extra=None, expect=("sum 128",)):
    result = compare(run, command, env, TRACE | (extra or {}), expect=expect)
    assert_each_call_seen_once(result)
    assert_no_finding(result)
    return result


@each_way
def test_each_call_is_seen_once(run, command):
    result = assert_watched(run, command)
    assert result.summary["calls"] == sum(announced_calls(result).values())
    assert result.summary["launches"] == 1
    assert result.stderr == ""


@pytest.mark.sanitize
@pytest.mark.parametrize("command", [[LINKED_MOCK, "plain"], [UNLINKED, "handle", MOCK]],
                         ids=["linked", "dlsym"])
def test_a_library_with_only_some_of_the_functions(run, command):
    assert_watched(run, command, ON_MOCK)


def test_dlopen_by_full_path(run):
    assert_watched(run, [UNLINKED, "handle", system_loader().resolve()])


def test_dlopen_still_searches_the_runpath_of_its_caller(run):
    assert_watched(run, [UNLINKED, "handle", MOCK.name], ON_MOCK)


@pytest.mark.parametrize("way", ["dlsym", "plugin"])
def test_a_bundled_loader_with_another_name(run, tmp_path, way):
    name = "libcl-0a1b2.so"
    loader = copy_renamed(system_loader(), tmp_path / name, LOADER, name)
    plugin = copy_renamed(PLUGIN, tmp_path / "libplugin.so", LOADER, name)
    variant = ["handle", loader] if way == "dlsym" else ["plugins", plugin, "plugin_run"]
    assert_watched(run, [UNLINKED, *variant], POCL | {"LD_LIBRARY_PATH": tmp_path})


@pytest.mark.parametrize("variant", [
    ["two-loaders", LOADER, MOCK],
    ["two-loaders", MOCK, LOADER],
    ["plugins", PLUGIN, "plugin_run", MOCK_PLUGIN, "plugin_run"],
    ["plugins", MOCK_PLUGIN, "plugin_run", PLUGIN, "plugin_run"],
], ids=["dlsym", "dlsym-reversed", "plugins", "plugins-reversed"])
def test_two_loaders_each_get_their_own_calls(run, variant):
    result = assert_watched(run, [UNLINKED, *variant], ON_ANY)
    assert len({line for line in result.stdout.splitlines() if line.startswith("platform ")}) == 2


@pytest.mark.parametrize("extra", [{}, LAYER | {"LD_PRELOAD": None}], ids=["preload", "layer"])
def test_a_loader_is_closed_and_opened_again(run, extra):
    assert_watched(run, [UNLINKED, "reload", LOADER, LOADER], extra=extra)


def test_another_loader_takes_the_place_of_a_closed_one(run, tmp_path):
    copy = copy_renamed(MOCK, tmp_path / "libothercl.so", MOCK.name, "libmock_2.so")
    assert_watched(run, [UNLINKED, "reload", MOCK, LOADER, copy, MOCK], ON_ANY)


@pytest.mark.parametrize("library", ["libm.so.6", MOCK], ids=["no-loader", "local-loader"])
def test_lookups_find_only_what_they_would_find_without_clblame(run, library):
    names = ["clGetPlatformIDs", "clCloneKernel", "clNoSuchFunction", "close", "cos"]
    compare(run, [UNLINKED, "look-up", library, *names], expect=[
        "default clGetPlatformIDs: absent, error", "program clGetPlatformIDs: absent, error",
        "library clCloneKernel: absent, error", "default close: found, no error"])


@pytest.mark.parametrize("loader", [[], [MOCK]], ids=["before-opencl", "after-opencl"])
def test_rtld_next_and_rtld_default_answer_for_the_real_caller(run, loader):
    compare(run, [UNLINKED, "chain", HOSTS / "libchain1.so", *loader], ON_MOCK, expect=["default 1, next 2"])


@pytest.mark.parametrize("order", ["{tool} {clblame}", "{clblame} {tool}"], ids=["before", "after"])
def test_beside_another_preloaded_opencl_tool(run, order):
    tool = HOSTS / "libinterposer.so"
    both = {"LD_PRELOAD": order.format(tool=tool, clblame=PRELOAD)}
    assert_watched(run, [LINKED, "plain"], POCL | {"LD_PRELOAD": tool}, both, expect=["interposer got 0"])


@each_way
@pytest.mark.parametrize("preload", [None, PRELOAD], ids=["alone", "with-preload"])
def test_as_a_loader_layer(run, command, preload):
    assert_watched(run, command, extra=LAYER | {"LD_PRELOAD": preload})


@pytest.mark.slow
@each_way
@pytest.mark.parametrize("loader", other_loaders(), ids=str)
def test_under_other_loaders(run, tmp_path, loader, command):
    (tmp_path / LOADER).symlink_to(loader.resolve())
    env = POCL | {"LD_LIBRARY_PATH": tmp_path}
    assert_watched(run, command, env)
    assert_watched(run, command, env, LAYER)
    if b"OPENCL_LAYERS" in loader.read_bytes():
        assert_watched(run, command, env, LAYER | {"LD_PRELOAD": None})


def exports_of(library):
    symbols = [line.split() for line in output_of("nm", "-D", "--defined-only", library).splitlines()]
    return {name.split("@")[0] for _, kind, name in symbols if kind != "A"}


def test_only_the_permitted_names_are_exported():
    exported = exports_of(LIBRARY)
    assert {"dlsym", "clInitLayer", "clInitLayerWithProperties", "clGetLayerInfo"} <= exported
    permitted = re.compile(r"cl[A-Z]\w+|clblame_\w+|dlsym|__asan_default_options")
    assert [name for name in exported if not permitted.fullmatch(name)] == []


def test_every_function_of_the_loader_is_wrapped():
    functions = {name for name in exports_of(system_loader()) if re.fullmatch(r"cl[A-Z]\w+", name)}
    assert "clFinish" in functions
    assert functions - exports_of(LIBRARY) == set()


def test_nothing_that_would_change_the_host_is_linked():
    needed = re.findall(r"NEEDED\s+(\S+)", output_of("objdump", "-p", LIBRARY))
    assert "libc.so.6" in needed
    assert [name for name in needed if re.search(r"OpenCL|unwind|python|LLVM|clang|stdc", name)] == []
