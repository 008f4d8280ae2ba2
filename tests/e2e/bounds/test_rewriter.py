"""The rewriter alone: its preprocessor against clang's, and what it asks and refuses."""
import re
import shutil
import subprocess

import pytest

from e2e.bounds.rewriter import ask, converse
from e2e.bounds.support import KERNELS

CLANG = next(filter(None, (shutil.which(f"clang{version}") for version in ["", "-16", "-15", "-14"])), None)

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
    theirs = subprocess.run([CLANG, "-xc", "-std=c99", "-undef", "-E", "-P", "-w", *options.split(), "-"],
                            input=source, capture_output=True, text=True, check=True).stdout
    [ours] = converse(source, options, arguments=["--preprocess"])["tokens"]
    assert squeezed(re.sub(r"(?m)^#undef .*", "", ours)) == squeezed(theirs)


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
    assert sorted(ask(source, "-DGIVEN")["question"]) == ["LEVEL", "defined(INNER)"]
    assert "int x" in ask(source, "-DGIVEN", {"LEVEL": 3, "defined(INNER)": 1})["twin"][0]
    assert "int x" not in ask(source, "-DGIVEN", {"LEVEL": 2})["twin"][0]


@pytest.mark.parametrize("source, options, reason", [
    ('#include "absent.h"', "", '<source>:1: the included file "absent.h" was not found'),
    ("\n#error not for this device", "", "<source>:2: #error not for this device"),
    ("#define F(x) x\nF(1", "", "the arguments do not fit the macro F"),
    ("kernel void k() { int x = ; }", "", "libclang cannot parse it: <source>:1: expected expression"),
    ("kernel void k() { void (^b)(void) = ^{}; }", "-cl-std=CL2.0", "it uses blocks"),
    ("kernel void k() {}", "-cl-std=CLC++", "C++ for OpenCL"),
])
def test_refusals_give_their_reason(source, options, reason):
    assert reason in converse(source, options)["refusal"][0]


@pytest.mark.parametrize("body, guard", [
    ("if (i <= n) p[i] = 0;", "i <= n"),
    ("if (i > n) { return; } if (n < 9) p[i] = 0;", "i > n"),
    ("for (; i <= n; i++) if (i & 1) p[i + 1] = 0;", "i <= n"),
    ("n = i <= 8 ? p[i] : 0;", "i <= 8"),
    ("if (i > n) n++; p[i] = 0;", None),
    ("if (p[i] < i) return;", None),
])
def test_guard_is_the_nearest_comparison_of_the_index(body, guard):
    [site] = converse("kernel void k(global int *p, int i, int n) { %s }" % body)["site"]
    assert site.split("\n")[-1] == (f"<source>:1: {guard}" if guard else "")


@pytest.mark.parametrize("mode, lines", [("build", [1, 4]), ("compile", [1, 2, 4])])
def test_functions_that_no_kernel_can_reach_are_left_out(mode, lines):
    source = """static int deep(global int *p) { return p[1]; }
        int exported(global int *p) { return p[2]; }
        static int unused(global int *p) { return p[3]; }
        int near(global int *p); kernel void k(global int *p) { *p = near(p); }
        int near(global int *p) { return deep(p); }"""
    assert [int(site.split()[1]) for site in converse(source, mode=mode)["site"]] == lines


def test_outputs_of_assembly_are_writes_and_its_addresses_are_owned_up_to():
    reply = converse('kernel void k(global int *p) { __asm__("ld %0, [%1];" : "=r"(p[0]) : "r"(p[1])); }')
    assert [site.split()[2] for site in reply["site"]] == ["write", "read"]
    assert reply["gap"] == ["<source>:1: accesses in inline assembly"]


def test_generic_pointers_give_a_twin_that_compiles():
    """PoCL 3 has no generic address space, so with it alone this is as far as they can be followed."""
    reply = converse((KERNELS / "generic.cl").read_text(), f"-cl-std=CL2.0 -I{KERNELS}")
    settings = ["-D__CLB_UNIT=0", "-D__CLB_LOCAL_SINK=4", "-D__CLB_LOOKUP=1", "-D__CLB_OPEN=0"]
    command = [CLANG, "-xcl", "-cl-std=CL2.0", "--target=spir64", "-fsyntax-only", "-w", *settings, "-"]
    done = subprocess.run(command, input=reply["twin"][0], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "gap" not in reply
