"""The rewriter alone: its preprocessor against clang's, and what it asks and refuses."""
import re
import subprocess

import pytest

from e2e.bounds.rewriter import CLANG, REWRITER, output_of, try_rewriter
from e2e.bounds.support import KERNELS

MACROS = r"""
#define SELF SELF + OTHER
#define OTHER SELF * 2
#define TWICE(f, x) f(f(x))
#define STEP(x) (x + STEP)
#define LATE STEP
#define TEXT(...) #__VA_ARGS__
#define SHOW(x) TEXT(x)
#define GLUE(a, b, c) a ## b ## c
#define CALL(f, rest...) f(0, ## rest)
#define OPEN STEP(
#define EMPTY
SELF TWICE(STEP, 1) LATE(2) LATE EMPTY (3) OPEN 4) STEP
TEXT( a  "b\n"  'c' , d) SHOW(STEP(OTHER)) SHOW(__LINE__)
GLUE(1, e, 5) GLUE(, , ) GLUE(, x, ) GLUE(<, , <) GLUE(SE, L, F) GLUE(a b, c d, e f)
CALL(g) CALL(g, 1, (2, 3)) spl\
iced /* two
lines */ 1.5e+3f <% %> __COUNTER__ __COUNTER__
TWICE(STEP,
#ifdef EMPTY
  5
#else
  don't
#endif
)
#pragma push_macro("OTHER")
#undef OTHER
OTHER
#pragma pop_macro("OTHER")
OTHER
#line 40
__LINE__
"""

CONDITIONS = [
    "-1 < 0u", "-7 / 2 == -3 && -7 % 2 == -1", "-8 >> 1 == -4", "1 ? 0 : 1", "0 && 1 / 0", "'\\n' == 10",
    "(1 << 40) > 0xffffffff", "~0u == 18446744073709551615", "1 + 2 * 3 == 7", "6 & 3 ^ 2 | 0", "010 >= 9",
    "defined SELF && !defined(ABSENT)", "ABSENT + 1", "2 <= 2 != 0", "(0 ? 1u : -1) > 0",
    "GLUE(1, 0, 0) > 99"]


def squeezed(text):
    """Without the spaces between tokens, and with digraphs in their usual spelling."""
    parts = re.findall(r'"(?:\\.|[^"\\])*"|\w+|\S', text.replace("<%", "{").replace("%>", "}"))
    return " ".join(parts)


def assert_preprocessed_like_clang(source, options=""):
    theirs = subprocess.run([CLANG, "-cc1", "-xcl", "-E", "-P", "-w", *options.split(), "-"],
                            input=source, capture_output=True, text=True, check=True).stdout
    ours = output_of(source, "--preprocess", options=options)
    assert squeezed(re.sub(r"(?m)^#(undef|pragma) .*", "", ours)) == squeezed(theirs)


def test_macros_expand_as_in_clang():
    assert_preprocessed_like_clang(MACROS)


def test_conditions_hold_as_in_clang():
    cases = "".join(f"#if {text}\nyes{number}\n#elif 1\nno{number}\n#endif\n"
                    for number, text in enumerate(CONDITIONS))
    assert_preprocessed_like_clang(MACROS + cases)


def test_includes_and_options_work_as_in_clang():
    source = '#define NAME <arguments.h>\n#include NAME\n#include "arguments.h"\nARGUMENTS ONE TWO(3) GONE'
    assert_preprocessed_like_clang(source, f"-I {KERNELS} -DONE -D TWO(x)=x+x -DGONE=1 -UGONE")


def test_only_the_macros_of_the_driver_are_asked_about():
    source = "#define OWN 1\n#if OWN && GIVEN && LEVEL > 2\n#ifdef INNER\nint x;\n#endif\n#endif\n"
    questions = try_rewriter(source, "--twin", options="-DGIVEN").stderr.splitlines()
    assert sorted(questions) == ["assumed to be 0: LEVEL", "assumed to be 0: defined(INNER)"]
    inner = "--answer=defined(INNER)=1"
    assert "int x" in output_of(source, "--twin", "--answer=LEVEL=3", inner, options="-DGIVEN")
    assert "int x" not in output_of(source, "--twin", "--answer=LEVEL=2", inner, options="-DGIVEN")


@pytest.mark.parametrize("source, options, reason", [
    ('#include "absent.h"', "", '<source>:1: the included file "absent.h" was not found'),
    ("\n#error not for this device", "", "<source>:2: #error not for this device"),
    ("#define F(x) x\nF(1", "", "the arguments do not fit the macro F"),
    ("kernel void k() { int x = ; }", "", "libclang cannot parse it: <source>:1: expected expression"),
    ("kernel void k() { void (^b)(void) = ^{}; }", "-cl-std=CL2.0", "it uses blocks"),
    ("kernel void k() {}", "-cl-std=CLC++", "C++ for OpenCL"),
])
def test_refusals_give_their_reason(source, options, reason):
    done = try_rewriter(source, "--twin", options=options)
    assert (done.returncode, done.stdout) == (1, "") and reason in done.stderr


@pytest.mark.parametrize("arguments, reason", [
    (["--twin"], "usage:"),
    (["--answer=LEVEL", "--twin", "-"], "usage:"),
    (["--list-sites", "absent.cl"], "cannot read absent.cl: No such file"),
])
def test_wrong_command_line(arguments, reason):
    done = subprocess.run([REWRITER, *arguments], input="", capture_output=True, text=True)
    assert done.returncode == 1 and reason in done.stderr


@pytest.mark.parametrize("message, reason", [
    (b"source 18\nkernel void k() {}\0", b"the request is from another version of clblame (protocol 1, not"),
    (b"", b"the request is damaged"),
])
def test_request_that_is_not_of_this_version(message, reason):
    assert reason in subprocess.run([REWRITER], input=message, capture_output=True, check=True).stdout


@pytest.mark.parametrize("mode, lines", [([], [1, 4]), (["--compile"], [1, 2, 4])])
def test_functions_that_no_kernel_can_reach_are_left_out(mode, lines):
    source = """static int deep(global int *p) { return p[1]; }
        int exported(global int *p) { return p[2]; }
        static int unused(global int *p) { return p[3]; }
        int near(global int *p); kernel void k(global int *p) { *p = near(p); }
        int near(global int *p) { return deep(p); }"""
    checks = output_of(source, "--list-checks", *mode).splitlines()
    assert [int(site.split(":")[1]) for site in checks] == lines


def test_outputs_of_assembly_are_writes_and_its_addresses_are_owned_up_to():
    source = 'kernel void k(global int *p) { __asm__("ld %0, [%1];" : "=r"(p[0]) : "r"(p[1])); }'
    assert output_of(source, "--list-checks").splitlines() == [
        "<source>:1: k: write", "<source>:1: k: read", "<source>:1: not checked: accesses in inline assembly"]


def test_generic_pointers_give_a_twin_that_compiles():
    """PoCL 3 has no generic address space, so with it alone this is as far as they can be followed."""
    source, options = (KERNELS / "generic.cl").read_text(), f"-cl-std=CL2.0 -I{KERNELS}"
    settings = ["-D__CLB_UNIT=0", "-D__CLB_LOCAL_SINK=4", "-D__CLB_LOOKUP=1", "-D__CLB_UNKNOWN_OBJECTS=0",
                "-D__CLB_CHECK_FLAGS=1"]
    command = [CLANG, "-xcl", "-cl-std=CL2.0", "--target=spir64", "-fsyntax-only", "-w", *settings, "-"]
    twin = output_of(source, "--twin", options=options)
    done = subprocess.run(command, input=twin, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "not checked" not in output_of(source, "--list-checks", options=options)


def inlining_of_loop(pragma, rounds, *flags):
    """The enum site_inlining of the one access, which no check in front of the loop can cover."""
    source = f"kernel void k(global int *a) {{\n{pragma}\nfor (int i = 0; i < {rounds}; i++) a[i * i] = 1; }}"
    twin = output_of(source, "--twin", *flags).partition("void k")[2]
    [inlining] = re.findall(r"(?:__CLB_ALLOW\(|__CLB_COMPACT\(.*ul, )(\d)", twin)
    return ["always", "on a GPU", "nowhere"][int(inlining)]


@pytest.mark.parametrize("pragma, rounds, inlining", [
    ("", 2000, "always"), ("#pragma unroll", 100, "always"), ("#pragma unroll", 500, "on a GPU"),
    ("#pragma unroll", 2000, "nowhere"), ('_Pragma("unroll")', 2000, "nowhere"),
    ("#pragma unroll 4", 2000, "always"), ("#pragma unroll (500)", 2000, "on a GPU"),
    ("#pragma unroll 2000", 4, "always"), ("#pragma unroll 2000", "get_local_size(0)", "nowhere")])
def test_copies_of_an_unrolled_check_count_against_the_budget(pragma, rounds, inlining):
    assert inlining_of_loop(pragma, rounds) == inlining


@pytest.mark.parametrize("flag", ["--races", "--uninitialized"])
@pytest.mark.parametrize("rounds, inlining", [(64, "always"), (65, "nowhere")])
def test_checks_with_shadows_are_calls_in_a_long_kernel(flag, rounds, inlining):
    assert inlining_of_loop("#pragma unroll", rounds, flag) == inlining


def unrolling_in_twin(rounds, *flags):
    """The pragmas of two nested loops, with a call between them, and of a loop beside them."""
    source = f"""void row(global int *a, int i) {{
#pragma unroll
    for (int j = 0; j < {rounds}; j++) a[i * j * j] = 1;
}}
kernel void k(global int *a) {{
#pragma unroll
    for (int i = 0; i < 32; i++) row(a, i);
#pragma unroll
    for (int i = 0; i < 32; i++) a[i * i] = 2;
}}"""
    twin = output_of(source, "--twin", *flags).partition("void row")[2]
    return [count.strip() for count in re.findall(r"#pragma unroll(.*)", twin)]


@pytest.mark.parametrize("rounds, flags, counts", [
    (33, ["--races"], ["1", "1", ""]), (33, ["--uninitialized"], ["1", "1", ""]),
    (32, ["--races", "--uninitialized"], ["", "", ""]), (33, [], ["", "", ""])])
def test_loops_stay_rolled_that_would_copy_a_check_with_a_shadow_too_often(rounds, flags, counts):
    assert unrolling_in_twin(rounds, *flags) == counts
