"""The builds for other processors: aarch64 under qemu-user, and one without the dlsym hook."""
import os
import platform
import subprocess

import pytest

from assertions import assert_no_finding
from harness import BUILD, ROOT
from programs.hosts.support import (HOSTS, LINKED, LOADER, ON_MOCK, TRACE, UNLINKED,
                                    assert_each_call_seen_once, compare)

ARM = BUILD / "aarch64"
ARM_HOSTS = ARM / "tests" / "programs" / "hosts"
HOOKLESS = BUILD / "no-dlsym-hook" / "libclblame.so"

needs_cross_compiler = pytest.mark.skipif(platform.machine() == "aarch64", reason="the other tests cover it")


def make(build, targets, *settings):
    # A calling make's variables, such as SANITIZE, are not meant for this build.
    env = {name: value for name, value in os.environ.items() if name not in ("MAKEFLAGS", "SANITIZE")}
    command = ["make", f"-j{os.cpu_count()}", "WERROR=-Werror", "CFLAGS=-O0", f"BUILD={build}", *settings]
    done = subprocess.run(command + targets, cwd=ROOT, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.fixture(scope="module")
def qemu():
    """The start of a command that runs an aarch64 host."""
    names = ["unlinked", "linked_mock", "extensions", "libplugin_mock.so", "libchain1.so"]
    hosts = [ARM_HOSTS / name for name in names]
    # The Khronos headers are the same for every processor, so the build machine's will do.
    make(ARM, [ARM / "libclblame.so", *hosts], "CC=aarch64-linux-gnu-gcc", "CPPFLAGS=-idirafter /usr/include")
    return ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]


def emulate(run, qemu, host, *words, expect):
    # The preload is for the emulated program, not for qemu itself.
    extra = TRACE | {"LD_PRELOAD": None, "QEMU_SET_ENV": f"LD_PRELOAD={ARM / 'libclblame.so'}"}
    return compare(run, [*qemu, ARM_HOSTS / host, *words], ON_MOCK, extra, expect=[expect])


@needs_cross_compiler
@pytest.mark.parametrize("command", [
    ["linked_mock", "plain"],
    ["unlinked", "handle", "libmockcl.so"],
    ["unlinked", "default-scope", "libmockcl.so"],
    ["unlinked", "plugins", "libplugin_mock.so", "plugin_run"],
], ids=["linked", "dlsym", "default-scope", "plugin"])
def test_aarch64_sees_each_call_once(run, qemu, command):
    result = emulate(run, qemu, *command, expect="sum 128")
    assert_each_call_seen_once(result)
    assert_no_finding(result)


@needs_cross_compiler
def test_aarch64_keeps_rtld_next_working(run, qemu):
    result = emulate(run, qemu, "unlinked", "chain", "libchain1.so", "libmockcl.so",
                     expect="default 1, next 2")
    assert_each_call_seen_once(result)


@needs_cross_compiler
def test_aarch64_forwards_every_argument_of_an_unknown_extension(run, qemu):
    assert_no_finding(emulate(run, qemu, "extensions", "unknown-enqueue", ARM_HOSTS / "libmockcl.so",
                              expect="sum 128"))


@pytest.fixture(scope="module")
def hookless():
    make(HOOKLESS.parent, [HOOKLESS], "CPPFLAGS=-DCLBLAME_NO_DLSYM_HOOK")
    return HOOKLESS


def test_without_the_hook_dlsym_is_not_exported(hookless):
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", hookless], text=True).split()
    names = {symbol.split("@")[0] for symbol in symbols}
    assert "clFinish" in names and "dlsym" not in names


@pytest.mark.parametrize("command, variable", [
    ([LINKED, "plain"], "LD_PRELOAD"),
    ([UNLINKED, "plugins", HOSTS / "libplugin.so", "plugin_run"], "LD_PRELOAD"),
    ([UNLINKED, "handle", LOADER], "OPENCL_LAYERS"),
], ids=["linked", "plugin", "dlsym-through-the-layer"])
def test_without_the_hook_the_other_ways_in_remain(run, hookless, command, variable):
    result = compare(run, command, extra=TRACE | {"LD_PRELOAD": None, variable: hookless}, expect=["sum 128"])
    assert_each_call_seen_once(result)
