"""A twin gives the original's results, whatever its names, its barriers and its length."""
import sys

import pytest

from e2e.bounds.rewriter import output_of
from e2e.bounds.support import CHECKED, assert_all_checked, assert_finds_what_is_tagged, kernels
from harness import POCL, not_on


def assert_same_as_bare(run, device, command):
    result = run(command, device | CHECKED)
    assert_all_checked(result)
    assert result.errors == [], result.text
    assert "not checked" not in result.text
    assert result.stdout == run(command, device, preload=False).stdout


def test_barriers_under_conditions(run, device):
    assert_same_as_bare(run, device, kernels("barriers.cl"))


def test_names_of_built_in_functions_and_of_the_runtime(run, device):
    assert_same_as_bare(run, device, kernels("names.cl", options="-Dadd_sat=1 -DCLB_UNIT_SHIFT=0"))


def test_integers_bytes_jumps_and_bad_reads(run, device):
    result = run(kernels("unusual.cl"), device | CHECKED)
    assert_finds_what_is_tagged(result, "unusual.cl")
    assert "not checked" not in result.text


@pytest.mark.parametrize("answers, arguments", [([], 2), (["--answer=defined(_OPENCL_BASE_H_)=1"], 3)])
def test_overload_hides_built_in_functions_only_where_the_driver_does(answers, arguments):
    source = "int __attribute__((overloadable)) min(int a, int b) { return a; }\n" \
             "kernel void k(float x) { min(x, x); }"
    call = output_of(source, "--twin", *answers).rpartition("min (")[2].partition(")")[0]
    assert len(call.split(",")) == arguments


@pytest.mark.parametrize("call", ["__sync_fetch_and_add(p, 1)", "__atomic_fetch_add(p, 1, 0)",
                                  "__builtin_nontemporal_store(1, p)", "vendor_function(own)"])
def test_call_that_is_not_understood_is_listed(call):
    source = f"void vendor_function(int *); kernel void k(global int *p) {{ int own[2]; {call}; }}"
    name = call.partition("(")[0]
    listed = output_of(source, "--list-checks")
    assert listed == f"<source>:1: not checked: what {name} does with its pointer\n"


def long_kernel(last_statement):
    """Long enough to be split into parts, with each kind of variable in use across them."""
    rounds = "".join(f"""
        const int read{n} = in[(id + {n}) % COUNT] + table[{n} % TABLE_COUNT] + both.values[id & 1];
        global const int *at{n} = walker++ + (sum & 3);
        own[{n} % 4 + zero] += *at{max(n - 40, 0)} + get_local_id(0);
        tile[get_local_id(0)] = lanes.y += *taken;
        sum = sum * 3 + own[id & 3] + read{n // 2};
        {"for (int i = 0; i < 2; i++) { if (i == zero) continue; sum += own[i]; }" if n == 20 else ""}
        {"barrier(CLK_LOCAL_MEM_FENCE);" if n == 50 else ""}""" for n in range(65))
    return f"""#include "arguments.h"
typedef struct {{ int values[2]; }} pair;
__attribute__((reqd_work_group_size(16, 1, 1))) kernel void test_long(ARGUMENTS) {{
    local int tile[16];
    uint id = get_global_id(0), sum = 0, own[4] = {{0}}, *taken = &sum;
    global const int *walker = in;
    pair both = {{{{1, 2}}}};
    uint4 lanes = 0;
    {rounds}
    {last_statement}
    out[id] = sum + lanes.y + *walker + tile[get_local_id(0)];
}}"""


def test_long_kernel(run, device, tmp_path):
    path = tmp_path / "long.cl"
    path.write_text(long_kernel("sum += at3[-999] + walker[999]; own[4 + zero] = 1;"))
    assert "__clb_part" in output_of(path.read_text(), "--twin", options=kernels()[1])
    result = run(kernels(path), device | CHECKED)
    assert_all_checked(result)
    found = sorted((each["access"]["kind"], each["access"]["argument"])
                   for each in result.allow("out-of-bounds"))
    assert found == [("read", "in"), ("write", "own")]
    path.write_text(long_kernel(""))
    assert result.stdout == run(kernels(path), device, preload=False).stdout


# A group of 16 has 7.5 MiB of these arrays, and its twin an eighth more for their bitmaps.
NEARLY_A_STACK = """#include "arguments.h"
kernel void test_arrays(ARGUMENTS) {
    int own[120 * 1024];
    for (int i = 0; i < 120 * 1024; i++)
        own[i] = i ^ get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = own[zero + 1000 * get_global_id(0)];
}"""


@not_on("intel", "rusticl", reason="it keeps a group's private memory off the stack")
def test_twin_that_needs_more_stack_than_the_original_has(run, tmp_path):
    path = tmp_path / "arrays.cl"
    path.write_text(NEARLY_A_STACK)
    command = ["prlimit", f"--stack={8 << 20}", *kernels(path)]
    assert_same_as_bare(run, POCL | {"CLBLAME_UNINITIALIZED": 1, "CLBLAME_PROVE": 0}, command)


def test_threads_of_the_program_keep_their_stack_size(run):
    script = """from ctypes import *
libc, defaults, size = CDLL(None), create_string_buffer(128), c_size_t()
assert CDLL("libOpenCL.so.1").clGetPlatformIDs(0, None, byref(c_uint())) == 0
libc.pthread_getattr_default_np(defaults)
for getter in (libc.pthread_attr_getstacksize, libc.pthread_attr_getguardsize):
    getter(defaults, byref(size))
    print(size.value)"""
    result = run([sys.executable, "-c", script], POCL | CHECKED)
    assert (result.status, result.summary["calls"]) == (0, 1)
    assert result.stdout == run([sys.executable, "-c", script], POCL, preload=False).stdout


# The accesses of the product have 1,280 copies each, so their loops stay rolled in the twin.
UNROLLED = """#include "arguments.h"
kernel void test_product(ARGUMENTS) {
    int id = get_local_id(0), sums[32] = {0};
    for (int i = id; i < FILLED; i += get_local_size(0))
        scratch[i] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int i = 0; i < 40; i++)
#pragma unroll
        for (int j = 0; j < 32; j++)
            sums[j] += scratch[i] * in[id + j];
    out[get_global_id(0)] = sums[id];
}"""


def test_loops_that_stay_rolled(run, device, tmp_path):
    path = tmp_path / "unrolled.cl"
    path.write_text(UNROLLED)
    twins = device | {"CLBLAME_ALL": 1, "CLBLAME_PROVE": 0}
    assert_same_as_bare(run, twins, kernels(path, options="-DFILLED=40"))
    [finding] = run(kernels(path, options="-DFILLED=39"), twins).allow("uninitialized-read")
    assert (finding["access"]["line"], finding["access"]["offset"]) == (11, 39 * 4)
