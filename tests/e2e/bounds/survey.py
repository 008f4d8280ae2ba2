"""Runs real programs bare and checked. It fails if a result differs, if the findings are not
those in KNOWN, or if under 98% of the kernels that were built from source are checked.

    PYTHONPATH=tests python3 -m e2e.bounds.survey [--jobs N] [--mode MODE] [PATTERN]

With TEST_GPU it runs piglit's programs alone, on that platform.
"""
import argparse
import os
import re
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from pathlib import Path
from subprocess import TimeoutExpired

from apps.catalog import APPS, PIGLIT, piglit, run_app
from e2e.bounds.support import notices
from harness import REAL_GPU

# The kernels that are really at fault. docs/bounds-internals.md has the reasons.
KNOWN = {
    "piglit-execute-bswap": {"v_bswap_v2u16"},
    "piglit-execute-builtin-atomic_int64_cmpxchg-local": {"simple_long", "simple_ulong"},
    "piglit-execute-clz-optimizations": {"v_clz_u16", "v_firstbit_u16"},
    "piglit-execute-constant-load": {"constant_load_global_store_1"},
    "piglit-execute-pyrit-wpa-psk": {"opencl_pmk_kernel"},
    **{f"piglit-generated-vload-{name}-{space}": {f"vload3_{space}_offset"} for space in ("local", "private")
       for name in "char uchar short ushort int uint long ulong float double".split()},
    **{f"piglit-generated-vload_half-float-{space}": {f"vload_half3_{space}_offset"}
       for space in ("local", "private")},
    # These get the warning about a local array's alignment.
    **{f"piglit-generated-{call}-{name}-local": {f"{call}{width}_local{offset}" for width in (2, 3, 4, 8, 16)
                                                 for offset in ("", "_offset")}
       for call, name in [("vloada_half", "float"), ("vstorea_half", "float"), ("vstorea_half", "double")]},
}
# And those that the other checks find at fault.
ALSO_KNOWN = {"races": {"pyopencl": {"scan_lev1"}, "pyopencl-wheel": {"scan_lev1"}},
              "uninitialized": {"clpeak": {"global_bandwidth_v1_local_offset"}}}
# These look at the result of a bad access, which is skipped.
CHANGED = {"piglit-execute-constant-load", "piglit-execute-builtin-atomic_int64_cmpxchg-local"}

MORE_PIGLIT = {"execute": "tests/cl/program/execute/*.program_test",
               "execute-builtin": "tests/cl/program/execute/builtin/*/*.cl",
               "generated": "generated_tests/cl/v*/*.cl"}
ON_GPU = {"OCL_ICD_VENDORS": os.environ.get("OCL_ICD_VENDORS"), "PIGLIT_CL_PLATFORM": REAL_GPU}
# As the log advises.
NO_BINARIES = {"PYOPENCL_NO_CACHE": 1, "OPENCV_OPENCL_CACHE_ENABLE": 0}


def programs():
    found = APPS + [piglit(f"{group}-{path.stem}", [PIGLIT / "bin" / "cl-program-tester", path], '{"result"')
                    for group, pattern in MORE_PIGLIT.items() for path in sorted(PIGLIT.glob(pattern))]
    wanted = ("piglit-execute", "piglit-generated") if REAL_GPU else ""
    return [app for app in found if app.name.startswith(wanted)]


def count(result):
    twins = [twin for twin in result.of_type("twin") if "was made from" not in twin.get("refusal", "")]
    built = [twin for twin in twins if "refusal" not in twin]
    fallen_back = [line for line in notices(result).splitlines() if "runs unchecked" in line
                   and not any(line.endswith(twin.get("refusal", "\0")) for twin in result.of_type("twin"))]
    return Counter(
        programs=1, kernels=sum(twin.get("kernels", 0) for twin in twins),
        checked_kernels=sum(twin.get("kernels", 0) for twin in built) - len(fallen_back),
        **{name: sum(each.get(name, 0) for each in result.of_type("summary"))
           for name in ("launches", "checked_launches", "proven_launches")})


def problems(app, bare, checked, mode):
    known = KNOWN.get(app.name, set()).union(
        *(kernels.get(app.name, ()) for check, kernels in ALSO_KNOWN.items() if mode in (check, "all")))
    accesses = [each for each in checked.findings if "access" in each and each["severity"] != "note"]
    found = {each["culprit"]["kernel"] for each in accesses}
    if app.proof not in bare.stdout and bare.status == 0:
        yield "the bare run did not do its work"
    if found != known:
        yield "\n  ".join([f"findings in {sorted(found)}", *(each["message"] for each in accesses[:3])])
    same = (checked.status, app.stable(checked.stdout)) == (bare.status, app.stable(bare.stdout))
    if not same and app.name not in CHANGED:
        new = set(checked.stdout.splitlines()) - set(bare.stdout.splitlines())
        yield f"status {checked.status}, bare {bare.status}; new output: {sorted(new)[:3]}"


def try_program(app, mode):
    device = ON_GPU if REAL_GPU else NO_BINARIES
    with tempfile.TemporaryDirectory() as folder:
        try:
            bare = run_app(app, Path(folder, "bare"), device, preload=False)
            checked = run_app(app, Path(folder, "checked"), device | {f"CLBLAME_{mode.upper()}": 1})
        except TimeoutExpired as expired:
            print(f"{app.name}: FAILED: {expired}", flush=True)
            return Counter(programs=1, failures=1)
    wrong = [f"FAILED: {problem}" for problem in problems(app, bare, checked, mode)]
    refusals = [twin["refusal"] for twin in checked.of_type("twin") if "refusal" in twin]
    for line in wrong + notices(checked).splitlines()[:3] + refusals[:1]:
        print(f"{app.name}: {line}", flush=True)
    return count(checked) + Counter(failures=bool(wrong))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pattern", nargs="?", default="", help="a regular expression for programs' names")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--mode", default="bounds", help="a flag of clblame without its dashes")
    given = parser.parse_args()
    apps = [app for app in programs() if re.search(given.pattern, app.name)]
    totals = defaultdict(Counter)
    with ThreadPoolExecutor(given.jobs) as pool:
        for app, counts in zip(apps, pool.map(try_program, apps, repeat(given.mode))):
            totals[re.match(r"(piglit-)?[a-z]+", app.name)[0]] += counts
    whole = totals["all"] = sum(totals.values(), Counter())
    print("| Programs | Runs | Failures | Kernels checked | Launches checked | Proven |")
    print("|---" * 6 + "|")
    for name, each in totals.items():
        print(f"| {name} | {each['programs']} | {each['failures']} | {each['checked_kernels']} of "
              f"{each['kernels']} | {each['checked_launches']} of {each['launches']} | "
              f"{each['proven_launches']} |")
    return bool(whole["failures"]) or not 0 < 0.98 * whole["kernels"] <= whole["checked_kernels"]


if __name__ == "__main__":
    sys.exit(main())
