"""Runs every probe under clblame and Oclgrind, and counts the mistakes whose cause each names.

Only what a tool says of the faulty probe, and not of the corrected one, counts. clblame has to give a line
of a kernel, or a line that the probe's source marks. For Oclgrind any error will do.
"""
from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator

from runner.figures import table

SOURCES = Path(__file__).resolve().parents[2] / "probes"
SECONDS = 20
# A small device keeps the probes that use up its memory from using up the host's.
ON_POCL = {"PROBE_PLATFORM": "Portable", "POCL_MEMORY_LIMIT": "1"}


@dataclass
class Probe:
    source: Path
    command: list[str]

    def culprits(self) -> set[int]:
        return {number for number, line in enumerate(self.source.read_text().splitlines(), 1)
                if re.search(r"/\* @(?!symptom|caller)[\w-]+ \*/", line)}


def all_probes(build: Path) -> Iterator[Probe]:
    for source in sorted(SOURCES.glob("*.c")):
        program = build / "probes" / source.stem
        if not program.exists():
            continue
        usage = subprocess.run([program, "?"], capture_output=True, text=True).stderr
        for variant in "".join(re.findall(r"variants: (.*)", usage)).split():
            yield Probe(source, [str(program), *([variant] if variant != "none" else [])])


def run(command: list[str], variables: dict[str, str], scratch: Path) -> str:
    """Gives what it wrote on stderr."""
    with (scratch / "stderr").open("w+", errors="replace") as errors:
        subprocess.run(["timeout", "-k", "5", str(SECONDS), *command], env=os.environ | variables,
                       cwd=scratch, stdout=subprocess.DEVNULL, stderr=errors)
        errors.seek(0)
        return errors.read()


def clblame_says(probe: Probe, fixed: list[str], build: Path, scratch: Path) -> set[str]:
    def is_at_culprit(finding: dict[str, Any]) -> bool:
        return any(frame.get("file", "").endswith(probe.source.name) and frame["line"] in probe.culprits()
                   for frame in finding.get("culprit", {}).get("stack", []))

    for log in scratch.glob("*.jsonl"):
        log.unlink()
    run(["env", f"LD_PRELOAD={build}/libclblame.so", *probe.command, *fixed],
        ON_POCL | {"CLBLAME_ALL": "1", "CLBLAME_JSON": "%p.jsonl", "CLBLAME_LOG": os.devnull}, scratch)
    records = [json.loads(line) for log in scratch.glob("*.jsonl") for line in log.read_text().splitlines()]
    return {record["rule"] for record in records
            if record["type"] == "finding" and ("access" in record or is_at_culprit(record))}


def oclgrind_says(probe: Probe, fixed: list[str], scratch: Path) -> set[str]:
    """Its checks of unwritten values can crash it, so they get a run of their own."""
    said = "".join(run(["oclgrind", *flags, *probe.command, *fixed], {"PROBE_PLATFORM": "Oclgrind"}, scratch)
                   for flags in (["--check-api", "--data-races"], ["--uninitialized"]))
    in_kernels = re.findall(r"(?m)^(?!OCLGRIND FATAL)([A-Za-z -]+).*\n\tKernel: ", said)
    return {*in_kernels, *re.findall(r"\tError: +(\w+)", said)}


def count(build: Path, scratch: Path) -> str:
    if not shutil.which("oclgrind"):
        return "Oclgrind is not installed, so the probes are left out.\n"
    verdicts: dict[str, list[tuple[bool, bool]]] = defaultdict(list)
    for probe in all_probes(build):
        own, peers = clblame_says(probe, [], build, scratch), oclgrind_says(probe, [], scratch)
        own -= clblame_says(probe, ["fixed"], build, scratch) if own else set()
        peers -= oclgrind_says(probe, ["fixed"], scratch) if peers else set()
        print(probe.source.stem, *probe.command[1:], sorted(own), sorted(peers), file=sys.stderr)
        verdicts[probe.source.stem].append((bool(own), bool(peers)))
    verdicts["all"] = [verdict for each in verdicts.values() for verdict in each]
    rows = [[name, str(len(each)), *(str(sum(column)) for column in zip(*each))]
            for name, each in verdicts.items()]
    return table("Mistakes whose cause is named", ["Probe", "Mistakes", "clblame --all, on PoCL", "Oclgrind"],
                 rows, "compute-sanitizer does not see OpenCL programs.")
