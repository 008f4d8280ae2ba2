"""Transfers that are longer than their heap block, and the correct ones that look so."""
import ctypes.util
import shutil

import pytest

from assertions import assert_blames, assert_clean, assert_figures
from harness import POCL, PRELOAD, SANITIZED, needs_pocl, probe, program, simulated, simulated_only

MOCK = simulated(personality="mock")
pytestmark = pytest.mark.skipif(SANITIZED, reason="a sanitizer has an allocator of its own")


@simulated_only
@pytest.mark.parametrize("variant, tag", [("write", "write"), ("read", "read"), ("create", "create"),
                                          ("svm", "svm"), ("inside", "write"), ("large", "write"),
                                          ("thread", "write")])
def test_an_array_that_is_too_short(run, variant, tag):
    result = run(probe("short_host_array", variant), MOCK)
    assert "heap block" in assert_blames(result, "host-memory", "probes/short_host_array.c", tag)["message"]
    assert_figures(result, "size")
    assert_clean(run(probe("short_host_array", variant, "fixed"), MOCK))


@needs_pocl
def test_a_slice_of_a_numpy_array(run):
    script = """if True:
        import numpy, pyopencl as cl, sys
        context = cl.create_some_context(False)
        queue, buffer = cl.CommandQueue(context), cl.Buffer(context, 0, 8000)
        array = numpy.full(1000, 49)
        cl.enqueue_copy(queue, buffer, numpy.lib.stride_tricks.as_strided(array[2:], [int(sys.argv[1])]))"""
    env = POCL | {"PYOPENCL_CTX": "portable"}
    assert_clean(run(["/usr/bin/python3", "-c", script, 998], env))
    finding = run(["/usr/bin/python3", "-c", script, 1000], env).finding("host-memory")
    assert "heap block of 8008 bytes" in finding["message"]


@simulated_only
@pytest.mark.parametrize("allocator", ["c", "asan", "jemalloc", "tcmalloc_minimal"])
def test_data_that_looks_like_a_header_under_each_allocator(run, allocator):
    library = ctypes.util.find_library(allocator)
    if not library:
        pytest.skip(f"lib{allocator} is not installed")
    preload = PRELOAD if allocator == "c" else f"{library} {PRELOAD}"
    env = MOCK | {"LD_PRELOAD": preload, "LSAN_OPTIONS": "detect_leaks=0"}
    assert_clean(run(program("host_arrays"), env))


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("valgrind"), reason="Valgrind is not installed")
def test_valgrind_sees_no_read_in_front_of_a_block(run):
    result = run(["valgrind", "-q", *program("host_arrays")], MOCK)
    assert_clean(result)
    assert "before a block" not in result.stderr and "heap_extent" not in result.stderr
