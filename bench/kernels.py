"""Times six kinds of kernel bare and with checks inside them, and prints Markdown tables."""
from __future__ import annotations

import argparse
import os
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean, median
from typing import Iterable

from runner.figures import table
from runner.kernel_suite import Sample, Suite


def milliseconds(seconds: Iterable[float]) -> str:
    return f"{1000 * median(seconds):.3f}"


def median_and_range(ratios: list[float]) -> str:
    return f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def against_bare(suite: Suite, side: int, seconds: float, rounds: int) -> None:
    """Each ratio is taken within a round, which cancels slow changes in the machine."""
    runs = [(suite.run(side, seconds, {}), suite.checked(side, seconds),
             suite.checked(side, seconds, CLBLAME_PROVE="0")) for _ in range(rounds)]
    if any(bare.hashes != checked.hashes for bare, *others in runs for checked in others):
        sys.exit("the checks changed a result")
    names = list(runs[0][0].seconds)
    columns = [{name: [run[column].seconds[name] / run[0].seconds[name] for run in runs] for name in names}
               for column in (1, 2)]
    rows = [[name, milliseconds(run[0].seconds[name] for run in runs),
             *(median_and_range(column[name]) for column in columns)] for name in names]
    means = (f"{geometric_mean(map(median, column.values())):.2f}" for column in columns)
    title = f"{runs[0][1].record('device')['name']}, side {side}, median and range of {rounds} rounds"
    print(table(title, ["Kernel", "Bare, ms", f"--{suite.mode}, times bare", "The same with no proofs"],
                [*rows, ["geometric mean", "", *means]]), flush=True)


def build_time(suite: Suite, rounds: int) -> None:
    """The driver's own cache is warm throughout, which leaves the least time to hide in."""
    pocl_cache = os.environ.get("POCL_CACHE_DIR", str(suite.scratch / "pocl"))

    def with_cache(cache: str) -> Sample:
        return suite.checked(64, 0, POCL_CACHE_DIR=pocl_cache, XDG_CACHE_HOME=str(suite.scratch / cache))

    with_cache("warming")
    rows = []
    for name in ("first", "second"):
        samples = [with_cache(f"cache{number}") for number in range(rounds)]
        own, twin = ([sample.record("twin")[field] / 1e9 for sample in samples]
                     for field in ("rewrite_nanoseconds", "compile_nanoseconds"))
        original = [sample.build for sample in samples]
        rows.append([name, milliseconds(original), milliseconds(twin), milliseconds(own),
                     f"{100 * median(own) / median(original):.1f}%"])
    print(table(f"Time to build, median of {rounds} runs",
                ["Run", "Original, ms", "Twin, ms", "Rewriting, ms", "Added"], rows))


def main() -> None:
    sections = ["bare", "build"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sections", nargs="+", choices=sections, default=sections)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--platform", default="Portable", help="part of the platform's name")
    parser.add_argument("--side", type=int, default=2048, help="of the square of elements; 8192 suits a GPU")
    parser.add_argument("--seconds", type=float, default=0.3, help="for each kernel in each round")
    parser.add_argument("--mode", default="bounds", help="a flag of clblame without its dashes")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--second-queue", action="store_true",
                        help="open one, so that the first 32 launches of each kernel mark their footprints")
    given = parser.parse_args()
    if given.second_queue:
        os.environ["HOST_SECOND_QUEUE"] = "1"
    with tempfile.TemporaryDirectory() as scratch:
        suite = Suite(given.build.resolve(), given.platform, Path(scratch), given.mode)
        if "bare" in given.sections:
            against_bare(suite, given.side, given.seconds, given.rounds)
        if "build" in given.sections:
            build_time(suite, given.rounds)


if __name__ == "__main__":
    main()
