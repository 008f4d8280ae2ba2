"""A finding inside a kernel names the user's file and line, and the calls that lead there."""
import json
import shutil

import pytest

from e2e.launcher.launching import ON_POCL, clblame, headlines
from harness import POCL, each_driver, line_of, program, sanitize

HOST = "tests/programs/from_files.c"
HELPERS = """#define AT(row, x) row[x]
float load(global float *row, int x)
{
    return AT(row, x + ONE);
}
"""
ROWS = """float twice(global float *row, int x) { return 2 * load(row, x); }

kernel void run(global float *out, global float *in)
{
    int i = get_global_id(0);
    float first = twice(out, 0);
    float next = twice(in, i);
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[i] = first + next + in[i + 2];
}
"""
CHECKED = POCL | {"CLBLAME_BOUNDS": 1}


@pytest.fixture
def files(tmp_path):
    """The environment in which the program reads its kernel from a folder far from its own."""
    folder = tmp_path / "my kernels"
    folder.mkdir()
    (folder / "helpers.cl").write_text(HELPERS)
    (folder / "rows.cl").write_text(ROWS)
    return {"KERNEL_FILES": f"{folder}/helpers.cl:{folder}/rows.cl"}


def in_helper(result):
    return next(finding for finding in result.claim("out-of-bounds", count=4)
                if finding["access"]["line"] == 6)


def chain_of(access):
    return [(frame["function"], frame["file"].rpartition("/")[2], frame.get("line"))
            for frame in access["stack"]]


@sanitize
@each_driver
def test_files_that_the_program_has_joined(run, tmp_path, files):
    finding = in_helper(run(program("from_files"), CHECKED | files))
    access = finding["access"]
    assert (access["file"], access["macro"]) == ("<source>", "AT")
    assert access["location"] == {"file": f"{tmp_path}/my kernels/helpers.cl", "line": 4}
    assert chain_of(access) == [("load", "helpers.cl", 4), ("twice", "rows.cl", 1), ("run", "rows.cl", 7)]
    assert finding["details"][:8] == ['in kernel "run" at helpers.cl:4: return AT(row, x + ONE);',
                                      "      3 | {",
                                      "      4 |     return AT(row, x + ONE);",
                                      "        |            ^~~~~~~~~~~~~~~",
                                      "      5 | }",
                                      "through the macro at helpers.cl:1: AT",
                                      "in load, called from twice at rows.cl:1",
                                      "in twice, called from run at rows.cl:7"]
    assert f"created at from_files.c:{line_of(HOST, 'in')})" in finding["message"]


def test_a_call_that_is_one_of_two_has_no_line(run, tmp_path, files):
    (tmp_path / "my kernels/rows.cl").write_text(ROWS.replace("twice(out, 0)", "twice(in, 0)"))
    finding = in_helper(run(program("from_files"), CHECKED | files))
    assert chain_of(finding["access"])[2] == ("run", "rows.cl", None)
    assert "in twice, called from run at rows.cl:6 or rows.cl:7" in finding["details"]


def test_a_kernel_in_the_hosts_strings(run):
    finding, _ = run(program("from_files"), CHECKED).claim("out-of-bounds", count=2)
    location = finding["access"]["location"]
    assert location["file"].endswith(HOST) and location["line"] == line_of(HOST, "embedded")


@pytest.mark.parametrize("folders, found", [("", False), ("one", True), ("one:two", False)])
def test_source_that_came_through_a_pipe_is_found_where_one_place_fits(run, tmp_path, folders, found):
    for name in ("one", "two"):
        (tmp_path / name / "deep").mkdir(parents=True)
        (tmp_path / name / "deep/all.cl").write_bytes(b"\xef\xbb\xbf" + (HELPERS + ROWS).encode().replace(
            b"\n", b"\r\n"))
    path = ":".join(str(tmp_path / name) for name in folders.split(":") if name)
    result = run(program("from_files"), CHECKED | {"KERNEL_FILES": "/dev/stdin", "CLBLAME_SOURCE_PATH": path},
                 stdin=HELPERS + ROWS)
    finding = in_helper(result)
    assert finding["access"].get("location") == ({"file": f"{tmp_path}/one/deep/all.cl", "line": 4}
                                                 if found else None)
    assert f" at {'all.cl:4' if found else '<source>:6'}: return" in result.text


def test_the_file_that_was_read_goes_before_its_copy(run, tmp_path, files):
    copy = shutil.copytree(tmp_path / "my kernels", tmp_path / "copy")
    finding = in_helper(run(program("from_files"), CHECKED | files | {"CLBLAME_SOURCE_PATH": copy}))
    assert finding["access"]["location"]["file"] == f"{tmp_path}/my kernels/helpers.cl"


@each_driver
def test_a_build_error(run, tmp_path, files):
    (tmp_path / "my kernels/rows.cl").write_text(ROWS.replace("first + next", "first + nxt"))
    finding = run(program("from_files"), POCL | files).finding("build-failure")
    assert finding["location"] == {"file": f"{tmp_path}/my kernels/rows.cl", "line": 9}
    assert " rows.cl:9:22: " in finding["message"] and "tempfile" not in json.dumps(finding)


@pytest.mark.parametrize("line, left", [("* file=helpers.cl line=4", 2), ("* FILE=*/rows.cl line=9", 2),
                                        ("* file=rows.cl", 0), ("* file=helpers.cl line=9", 4)])
def test_suppression_by_file_and_line(run, tmp_path, files, line, left):
    (tmp_path / "known.txt").write_text(line)
    result = run(program("from_files"), CHECKED | files | {"CLBLAME_SUPPRESS": tmp_path / "known.txt"})
    result.claim("out-of-bounds", count=left)
    assert result.summary["suppressed"] == 4 - left


@pytest.mark.allows("out-of-bounds")
def test_one_mistake_is_one_report(tmp_path, files):
    shown = clblame(tmp_path, "--bounds", "--json=log.jsonl", "--sarif=out.sarif", *program("from_files"),
                    env=ON_POCL | files).stderr
    assert headlines(shown) == ["error[out-of-bounds]"] and shown.count("clblame: error[") == 1
    assert shown.count("\n  also read of in at ") == 3
    assert f"launched from from_files.c:{line_of(HOST, 'second')}" in shown
    row, totals = shown.splitlines()[-2:]
    assert row.split()[:2] == ["error", "out-of-bounds"] and row.endswith("and 3 like findings")
    assert totals.startswith("clblame: 4 errors")
    assert (tmp_path / "log.jsonl").read_text().count('"access"') == 4
    results = json.loads((tmp_path / "out.sarif").read_text())["runs"][0]["results"]
    places = [result["locations"][0]["physicalLocation"] for result in results]
    assert {(place["artifactLocation"]["uri"], place["region"]["startLine"]) for place in places} == {
        ("my%20kernels/helpers.cl", 4), ("my%20kernels/rows.cl", 9)}


@pytest.mark.allows("out-of-bounds")
def test_generated_suppressions_leave_out_the_known_findings_alone(tmp_path, files):
    odd = (tmp_path / "my kernels/rows.cl").rename(tmp_path / "my kernels/r [1] \"é'.cl")
    env = ON_POCL | {"KERNEL_FILES": files["KERNEL_FILES"].replace("rows.cl", odd.name)}
    clblame(tmp_path, "--bounds", "--json=log.jsonl", *program("from_files"), env=env)
    (tmp_path / "known.txt").write_text(clblame(tmp_path, "report", "--gen-suppressions", "log.jsonl").stdout)
    again = ["--bounds", "--suppress=known.txt", "--exitcode=9", *program("from_files")]
    assert clblame(tmp_path, *again, env=env).returncode == 0
    odd.write_text(ROWS.replace("twice(out, 0)", "out[-1]"))
    assert clblame(tmp_path, *again, env=env).returncode == 9
