"""Times the first run of generated kernels with many accesses, bare and with CLBLAME_BOUNDS, on cold caches.

A time is that of the whole process and the rewriter, in CPU seconds, so it has the first launch too, where
PoCL does most of its compiling. The checked run also builds the original.
"""
from __future__ import annotations

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Callable

from runner.figures import table

HEADERS = Path(__file__).resolve().parents[1] / "tests/e2e/bounds/kernels"
# The statement with a given number, and the accesses in it.
SHAPES: dict[str, tuple[Callable[[int], str], int]] = {
    "reads": (lambda n: f"sum += in[(id + {n}) & 63];", 1),
    "updates": (lambda n: f"out[get_global_id(0)] += in[(id * {n % 13} + {n}) & 127];", 2),
    "vectors": (lambda n: f"sum += vload2((id + {n}) & 63, in).y;", 1),
}


def kernel(shape: str, accesses: int) -> str:
    statement, each = SHAPES[shape]
    body = "\n".join(map(statement, range(accesses // each)))
    return ('#include "arguments.h"\nkernel void test_growth(ARGUMENTS) {\n'
            f"int id = get_global_id(0), sum = 0;\n{body}\nout[id] += sum;\n}}\n")


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def first_run(build: Path, platform: str, source: str, checked: bool) -> tuple[float, str]:
    """Gives the time and the hashes of the results."""
    with tempfile.TemporaryDirectory() as scratch:
        path, log = Path(scratch, "growth.cl"), Path(scratch, "log.jsonl")
        path.write_text(source)
        variables = {"PROBE_PLATFORM": platform, "XDG_CACHE_HOME": scratch, "POCL_CACHE_DIR": scratch,
                     "CUDA_CACHE_DISABLE": "1"}
        if checked:
            variables |= {"LD_PRELOAD": str(build / "libclblame.so"), "CLBLAME_BOUNDS": "1",
                          "CLBLAME_JSON": str(log), "CLBLAME_TWIN_SECONDS": "600"}
        start = children_seconds()
        done = subprocess.run([build / "tests/e2e/bounds/run_kernels", f"-I {HEADERS}", path], cwd=scratch,
                              env=os.environ | variables, capture_output=True, text=True)
        seconds = children_seconds() - start
        records = map(json.loads, log.read_text().splitlines()) if checked else []
        if done.returncode or checked != any(record.get("checked_launches") for record in records):
            sys.exit(f"the kernel failed, or was not checked: {done.stderr}")
        return seconds, done.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--platform", default="Portable", help="part of the platform's name")
    parser.add_argument("--accesses", type=int, nargs="+", default=[1000, 10000])
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    given = parser.parse_args()
    rows = []
    for shape in given.shapes:
        for accesses in given.accesses:
            (bare, expected), (checked, hashes) = (
                first_run(given.build.resolve(), given.platform, kernel(shape, accesses), checked)
                for checked in (False, True))
            if hashes != expected:
                sys.exit("the checks changed a result")
            rows.append([shape, str(accesses), f"{bare:.1f}", f"{checked:.1f}", f"{5 * bare + 2:.1f}"])
    print(table(f"First run on {given.platform}, in CPU seconds",
                ["Kernel", "Accesses", "Bare", "Checked", "5 x bare + 2"], rows))


if __name__ == "__main__":
    main()
