"""CLBLAME_ALL on a large buffer, a large launch and many launches, on an NVIDIA GPU."""
from __future__ import annotations

import json
import shutil
import subprocess
from typing import Iterator

from runner.figures import table
from runner.rig import BARE, Failure, Rig, Tool

CASES = {"a buffer of 16 GiB": ("buffer", 16), "2^33 work-items": ("work-items", 33),
         "a million launches": ("launches", 10**6)}
# The buffer and its bitmap. Its shadow for races would be larger than clblame makes any.
NEEDED_MIB = 20 << 10


def device_mib(what: str) -> int:
    command = ["nvidia-smi", f"--query-gpu=memory.{what}", "--format=csv,noheader,nounits"]
    return int(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()[0])


def measure(rig: Rig, tool: Tool, case: tuple[str, int]) -> tuple[list[str], int, str]:
    """Gives the two times, the device memory in use at the end, and what was not checked."""
    process = rig.start(tool, ["scale", *case], {"PROBE_PLATFORM": "NVIDIA"})
    times, used = [process.read("first"), process.read("again")], device_mib("used")
    process.finish()
    records = map(json.loads, process.log.read_text().splitlines())
    missed = [group["reason"] for record in records for group in record.get("unchecked", [])]
    return times, used, "; ".join(missed) or "nothing"


def at_scale(rig: Rig) -> Iterator[str]:
    if not shutil.which("nvidia-smi") or device_mib("free") < NEEDED_MIB:
        raise Failure(f"it needs an NVIDIA GPU with {NEEDED_MIB >> 10} GiB free")
    twins = Tool("CLBLAME_ALL, with no proofs", rig.library, (("CLBLAME_ALL", "1"), ("CLBLAME_PROVE", "0")))
    for name, case in CASES.items():
        times, bare_used, _ = measure(rig, BARE, case)
        rows = [[BARE.name, *times, "", ""]]
        for tool in (rig.clblame("CLBLAME_ALL"), twins):
            times, used, missed = measure(rig, tool, case)
            rows.append([tool.name, *times, f"{used - bare_used:,}", missed])
        yield table(f"At scale: {name}",
                    ["Under", "First time, s", "Again, s", "Device MiB added", "Not checked"], rows)
