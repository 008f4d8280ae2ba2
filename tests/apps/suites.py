"""Runs the OpenCL test suites of silx, pyFAI and CLBlast on PoCL, bare and checked. It fails if a test has
another outcome when checked, if a launch runs unchecked, or if the findings are not those in KNOWN.

    PYTHONPATH=tests python3 -m apps.suites [--mode MODE] [PATTERN]

Each part of a suite is a process. Its bare result is kept in the results folder, and used again.
"""
import argparse
import json
import re
import shutil
import sys
from collections import Counter, defaultdict
from pathlib import Path

from apps.catalog import HERE, App, install, run_app
from harness import BUILD

FOLDER = BUILD / "tests" / "apps"
SECONDS = 3600
# Even bare, PoCL 3.1 has not compiled its kernel after five minutes.
TOO_SLOW = "pyFAI/opencl/test/test_ocl_azim_csr.py::TestOclAzimCSR::test_medfilt"
# The rule and kernel of each error. docs/bounds-internals.md has the reasons.
KNOWN = {
    "silx-test_projection": {("out-of-bounds", "forward_kernel_cpu")},
    "pyFAI-test_ocl_histo": {("build-failure", None)},
    "pyFAI-test_openCL": {("build-failure", None)},
}
# The kernels that each further check finds at fault.
RACING = {
    "silx-codec-test_byte_offset": {"scan_lev1", "treat_exceptions"},
    "silx-sift-test_keypoints": {"orientation_cpu", "orientation_gpu", "descriptor_gpu1", "descriptor_gpu2"},
    "silx-test_image": {"histogram"},
    "silx-test_medfilt": {"medfilt2d"},
    "silx-test_sparse": {"scan_lev1"},
    "pyFAI-test_collective": {"test_blelloch_multi"},
}
READING_UNWRITTEN = {"silx-sift-test_keypoints": {"descriptor_gpu1", "descriptor_gpu2"}}
# A kernel of these goes wrong when bare, and its twin does not. So more tests pass when checked.
WRONG_WHEN_BARE = {"silx-codec-test_bitshuffle_lz4", "silx-sift-test_keypoints"}


def python_parts(venv):
    install(venv, HERE / "suite-requirements.txt")
    [packages] = venv.glob("lib/*/site-packages")
    pytest = [venv / "bin" / "python", "-m", "pytest", "-p", "no:terminal", "-p", "no:cacheprovider",
              "-p", "offline_suite", "--rootdir", packages, "--deselect", TOO_SLOW]
    for project in ("silx", "pyFAI"):
        root = packages / project / "opencl"
        for path in sorted(root.rglob("test_*.py")):
            if "def test" in path.read_text():
                name = "-".join([project, *path.relative_to(root).parts[:-2], path.stem])
                yield App(name, [*pytest, path], "bundled loader", "::", seconds=SECONDS,
                          env={"PYTHONPATH": HERE, "PYOPENCL_NO_CACHE": 1, "PYOPENCL_CTX": 0})


def clblast_parts():
    for path in sorted(Path("/usr/bin").glob("clblast_test_*")):
        yield App(f"clblast-{path.name.rpartition('_')[2]}", [path, "-q"], "linked", "test(s) passed",
                  seconds=SECONDS)


def outcomes(stdout):
    """The lines that tell how tests went."""
    return re.findall(r"(?m)^(?:passed|failed|skipped) .*|\d+ test\(s\) \w+", stdout)


def tally(lines):
    counts = Counter()
    for line in lines:
        many = re.match(r"(\d+) test\(s\) (\w+)", line)
        counts += {many[2]: int(many[1])} if many else {line.split()[0]: 1}
    return counts


def run_part(part, folder, env, preload):
    shutil.rmtree(folder, ignore_errors=True)
    result = run_app(part, folder, env, preload)
    (folder / "output.txt").write_text(result.stdout + result.stderr)
    return result


def bare_result(part, results):
    kept = results / "bare" / f"{part.name}.json"
    if not kept.exists():
        result = run_part(part, results / "bare" / part.name, {}, preload=False)
        kept.write_text(json.dumps({"status": result.status, "outcomes": outcomes(result.stdout)}, indent=1))
    return json.loads(kept.read_text())


def known_errors(name, mode):
    known = set(KNOWN.get(name, ()))
    if mode in ("races", "all"):
        known |= {("data-race", kernel) for kernel in RACING.get(name, ())}
    if mode in ("uninitialized", "all"):
        known |= {("uninitialized-read", kernel) for kernel in READING_UNWRITTEN.get(name, ())}
    return known


def problems(part, bare, checked, mode):
    if not bare["outcomes"]:
        yield "no test ran"
    passed = {line for line in bare["outcomes"] if line.startswith("passed")}
    lines = outcomes(checked.stdout)
    is_better = part.name in WRONG_WHEN_BARE and checked.status == 0 and passed <= set(lines)
    if (checked.status, lines) != (bare["status"], bare["outcomes"]) and not is_better:
        changed = set(lines) ^ set(bare["outcomes"])
        yield f"status {checked.status}, bare {bare['status']}; outcomes that differ: {sorted(changed)[:4]}"
    found = {(each["rule"], each["culprit"].get("kernel")): each["message"] for each in checked.errors}
    known = known_errors(part.name, mode)
    yield from (f"new {rule} in {kernel}: {found[rule, kernel]}" for rule, kernel in found.keys() - known)
    yield from (f"no {rule} in {kernel}" for rule, kernel in known - found.keys())
    if any(each.get("checked_launches", 0) != each["launches"] for each in checked.of_type("summary")):
        yield f"launches ran unchecked: {checked.notices[:2]}"


def try_part(part, results, mode):
    bare = bare_result(part, results)
    counts = tally(bare["outcomes"]) + Counter(parts=1)
    if mode == "bare":
        return counts
    checked = run_part(part, results / mode / part.name, {f"CLBLAME_{mode.upper()}": 1}, preload=True)
    wrong = list(problems(part, bare, checked, mode))
    print("\n".join(f"{part.name}: {line}" for line in wrong or ["as bare"]), flush=True)
    for summary in checked.of_type("summary"):
        counts += {name: summary.get(name, 0) for name in ("launches", "checked_launches", "proven_launches")}
    return counts + Counter(problems=len(wrong))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pattern", nargs="?", default="", help="a regular expression for the names of parts")
    parser.add_argument("--mode", default="bounds", help="a flag of clblame without its dashes, or bare")
    parser.add_argument("--results", type=Path, default=FOLDER / "suite-results")
    parser.add_argument("--venv", type=Path, default=FOLDER / "suite-venv")
    given = parser.parse_args()
    totals = defaultdict(Counter)
    for part in [*python_parts(given.venv.resolve()), *clblast_parts()]:
        if re.search(given.pattern, part.name):
            totals[part.name.partition("-")[0]] += try_part(part, given.results.resolve(), given.mode)
    for suite, each in totals.items():
        print(f"{suite}: {each['parts']} parts; bare, {each['passed']} tests pass and {each['failed']} fail; "
              f"{each['checked_launches']} of {each['launches']} launches checked, "
              f"{each['proven_launches']} by proof; {each['problems']} problems")
    return not totals or any(each["problems"] for each in totals.values())


if __name__ == "__main__":
    sys.exit(main())
