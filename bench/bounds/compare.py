"""Times six kinds of kernel bare, with CLBLAME_BOUNDS and in Oclgrind, and prints Markdown tables."""
from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any, Iterable, Sequence

SOURCE = Path(__file__).resolve().parent / "kernels.cl"


@dataclass
class Sample:
    """One run of the suite."""
    build: float
    seconds: dict[str, float]
    hashes: dict[str, str]
    records: list[dict[str, Any]]

    def record(self, kind: str) -> dict[str, Any]:
        return next(record for record in self.records if record["type"] == kind)


@dataclass
class Suite:
    build: Path
    platform: str
    scratch: Path
    mode: str

    def run(self, side: int, seconds: float, variables: dict[str, str], under: Sequence[str] = ()) -> Sample:
        log = self.scratch / "log.jsonl"
        log.write_text("")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("CLBLAME_")}
        done = subprocess.run(
            [*under, str(self.build / "bench/bounds/suite"), str(SOURCE), str(side), str(seconds)],
            env={**inherited, "PROBE_PLATFORM": self.platform, "CLBLAME_JSON": str(log), **variables},
            cwd=self.scratch, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"the suite ended with status {done.returncode}: {done.stderr}")
        build, *rows = (line.split() for line in done.stdout.splitlines())
        return Sample(float(build[1]), {row[0]: float(row[1]) for row in rows},
                      {row[0]: row[2] for row in rows}, list(map(json.loads, log.read_text().splitlines())))

    def checked(self, side: int, seconds: float, **variables: str) -> Sample:
        """A run that gave up on its checks would look very fast, so it ends the benchmark."""
        library = str(self.build / "libclblame.so")
        variables = {"LD_PRELOAD": library, f"CLBLAME_{self.mode.upper()}": "1", **variables}
        sample = self.run(side, seconds, variables)
        summary = sample.record("summary")
        is_checked = 0 < summary["launches"] == summary["checked_launches"] and not summary["unchecked"]
        if summary["errors"] or not is_checked:
            said = (record["message"] for record in sample.records if "message" in record)
            sys.exit("\n".join(["not every launch was checked and found correct:", *said]))
        return sample


def print_table(title: str, head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"### {title}\n")
    for row in [head, ["---"] * len(head), *rows]:
        print("| " + " | ".join(row) + " |")
    print(flush=True)


def milliseconds(seconds: Iterable[float]) -> str:
    return f"{1000 * median(seconds):.3f}"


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
             *(f"{median(each[name]):.2f} ({min(each[name]):.2f} to {max(each[name]):.2f})" for each in columns)]
            for name in names]
    rows.append(["geometric mean", "", *(f"{geometric_mean(map(median, each.values())):.2f}" for each in columns)])
    print_table(f"{runs[0][1].record('device')['name']}, side {side}, median and range of {rounds} rounds",
                ["Kernel", "Bare, ms", f"--{suite.mode}, times bare", "The same with no proofs"], rows)


def against_oclgrind(suite: Suite, side: int, seconds: float) -> None:
    if not shutil.which("oclgrind"):
        print("Oclgrind is not installed, so there is no comparison with it.\n")
        return
    simulated = suite.run(side, 0, {"PROBE_PLATFORM": "Oclgrind"}, ["oclgrind"])
    checked = suite.checked(side, seconds)
    ratios = {name: simulated.seconds[name] / each for name, each in checked.seconds.items()}
    rows = [[name, milliseconds([simulated.seconds[name]]), milliseconds([checked.seconds[name]]),
             f"{ratio:.0f}"] for name, ratio in ratios.items()]
    rows.append(["geometric mean", "", "", f"{geometric_mean(ratios.values()):.0f}"])
    print_table(f"Against Oclgrind, side {side}",
                ["Kernel", "Oclgrind, ms", "Checked, ms", "Times faster"], rows)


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
    print_table(f"Time to build, median of {rounds} runs",
                ["Run", "Original, ms", "Twin, ms", "Rewriting, ms", "Added"], rows)


def main() -> None:
    sections = ["bare", "oclgrind", "build"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sections", nargs="+", choices=sections, default=sections)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--platform", default="Portable", help="part of the platform's name")
    parser.add_argument("--side", type=int, default=2048, help="of the square of elements; 8192 suits a GPU")
    parser.add_argument("--oclgrind-side", type=int, default=512, help="the same, against Oclgrind")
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
        if "oclgrind" in given.sections:
            against_oclgrind(suite, given.oclgrind_side, given.seconds)
        if "build" in given.sections:
            build_time(suite, given.rounds)


if __name__ == "__main__":
    main()
