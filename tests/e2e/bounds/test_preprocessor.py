"""The rewriter's preprocessor gives the tokens that the driver's does."""
import pytest

from e2e.bounds.macro_fuzzer import BATCH, fuzz
from e2e.bounds.rewriter import output_of, try_rewriter
from e2e.bounds.support import CHECKED, RUN_KERNELS, assert_all_checked, kernels


@pytest.mark.parametrize("batch", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 40))])
def test_generated_sources_give_the_tokens_of_clang(tmp_path, batch):
    accepted, difference = fuzz(tmp_path, range(batch * BATCH, (batch + 1) * BATCH))
    assert difference is None, difference
    assert accepted > BATCH // 2


def test_macros_of_the_driver_keep_their_text_and_value(run, device):
    checked = run(kernels("driver_macros.cl"), device | CHECKED)
    assert_all_checked(checked)
    assert checked.stdout == run(kernels("driver_macros.cl"), device, preload=False).stdout


def test_optional_arguments_are_checked():
    source = "#define SUM(x, ...) (x __VA_OPT__(+ __VA_ARGS__))\n" \
             "kernel void k(global int *p) {\n p[0] = SUM(1);\n p[0] = SUM(1, p[2]); }"
    assert sorted(output_of(source, "--list-checks").splitlines()) == [
        "<source>:3: k: write", "<source>:4: k: read", "<source>:4: k: write"]


def test_text_is_asked_for_only_where_the_driver_would_have_expanded():
    source = "#define TEXT(x) #x\n#define SHOW(x) TEXT(x)\nTEXT(KEPT) SHOW(USED) UNTOUCHED"
    assert try_rewriter(source, "--preprocess").stderr == "assumed to be 0: defined(USED)\n"
    answers = ["--answer=defined(USED)=1", "--answer=#USED=(a == 1)"]
    assert output_of(source, "--preprocess", *answers) == '"KEPT"\n"(a == 1)"\nUNTOUCHED\n'


@pytest.mark.parametrize("line_end", ["\r", "\r\n"], ids=["CR", "CRLF"])
def test_finding_has_its_line_whatever_ends_lines(run, device, tmp_path, line_end):
    lines = ["#define AT(i) \\", "    out[i]", "// a note",
             "kernel void test_ends(global int *out, global int *work, global int *in, constant int *table,",
             "local int *scratch, int zero) {", "AT(64) = 1;", "}"]
    (tmp_path / "ends.cl").write_bytes(line_end.join(lines).encode())
    access = run([RUN_KERNELS, "", tmp_path / "ends.cl"], device | CHECKED).finding("out-of-bounds")["access"]
    assert (access["line"], access["source"]) == (6, "AT(64) = 1;")
