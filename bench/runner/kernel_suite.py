"""Runs the six kernels of bench/bounds, bare or under a tool."""
from __future__ import annotations

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Sequence

SOURCE = Path(__file__).resolve().parent.parent / "bounds" / "kernels.cl"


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
    program: str = "bench/bounds/suite"

    def run(self, side: int, seconds: float, variables: dict[str, str], under: Sequence[str] = ()) -> Sample:
        log = self.scratch / "log.jsonl"
        log.write_text("")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("CLBLAME_")}
        done = subprocess.run(
            [*under, str(self.build / self.program), str(SOURCE), str(side), str(seconds)],
            env={**inherited, "PROBE_PLATFORM": self.platform, "CLBLAME_JSON": str(log), **variables},
            cwd=self.scratch, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"the suite ended with status {done.returncode}: {done.stderr}")
        build, *rows = (line.split() for line in done.stdout.splitlines() if not line.startswith("="))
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
