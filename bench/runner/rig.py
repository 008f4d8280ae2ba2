"""Starts the benchmark programs, bare or under a tool, and reads the figures that they print."""
from __future__ import annotations

import json
import os
import random
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterable, Sequence, TypeVar

Item = TypeVar("Item")


class Failure(Exception):
    """A program did not deliver its figures."""


@dataclass(frozen=True)
class Tool:
    """What a program runs under."""
    name: str
    library: Path | None = None
    variables: tuple[tuple[str, str], ...] = ()


BARE = Tool("bare")


@dataclass
class Rig:
    build: Path
    library: Path
    scratch: Path
    peers: list[Tool]
    rounds: int
    seconds: float
    shuffler: random.Random = field(default_factory=lambda: random.Random(0))

    def clblame(self, switch: str = "") -> Tool:
        return Tool(switch or "clblame", self.library, ((switch, "1"),) if switch else ())

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        """A new order for each round, so that nothing always runs in the wake of the same neighbour."""
        order = list(items)
        self.shuffler.shuffle(order)
        return order

    def program(self, name: str) -> str:
        return str(self.build / "bench" / name)

    def environment(self, tool: Tool, variables: dict[str, str]) -> dict[str, str]:
        inherited = {name: value for name, value in os.environ.items()
                     if not name.startswith("CLBLAME_") and name != "LD_PRELOAD"}
        preload = {"LD_PRELOAD": str(tool.library)} if tool.library else {}
        return {**inherited, **preload, **variables, **dict(tool.variables)}

    def null_driver(self) -> dict[str, str]:
        """Selects the null driver by a folder of vendors, the one way that every loader knows."""
        vendors = self.scratch / "vendors"
        if not vendors.exists():
            vendors.mkdir()
            (vendors / "null.icd").write_text(f"{self.build}/tests/libsimgpu.so\n")
        # Drivers that the environment names would load as well, which takes longer than a sample.
        return {"OCL_ICD_VENDORS": f"{vendors}/", "OCL_ICD_FILENAMES": "", "PROBE_PLATFORM": "Null",
                "SIMGPU_PERSONALITY": "null"}

    def start(self, tool: Tool, command: Sequence[object], variables: dict[str, str]) -> Process:
        return Process(self, tool, [self.program(str(command[0])), *map(str, command[1:])], variables)

    def run(self, tool: Tool, command: Sequence[object], variables: dict[str, str]) -> dict[str, str]:
        return self.start(tool, command, variables).finish()


class Process:
    """A running benchmark program."""

    def __init__(self, rig: Rig, tool: Tool, command: list[str], variables: dict[str, str]) -> None:
        self.tool = tool
        self.is_clblame = tool.library == rig.library
        self.log = rig.scratch / f"{id(self)}.jsonl"
        self.errors = rig.scratch / f"{id(self)}.stderr"
        self.log.write_text("")
        environment = rig.environment(tool, {**variables, "CLBLAME_JSON": str(self.log)})
        with self.errors.open("w") as errors:
            self.child = subprocess.Popen(command, cwd=rig.scratch, env=environment, stdin=subprocess.PIPE,
                                          stdout=subprocess.PIPE, stderr=errors, text=True, errors="replace")

    def failure(self, what: str) -> Failure:
        said = self.errors.read_text(errors="replace").strip().splitlines()[-1:]
        return Failure("; ".join([f"{self.tool.name}: {what}", *said]))

    def read(self, name: str) -> str:
        """The next value of that name. Other lines are skipped: a peer may print its own."""
        assert self.child.stdout
        for line in self.child.stdout:
            if line.startswith(f"{name}="):
                return str(line[len(name) + 1:].strip())
        raise self.failure(f"ended with status {self.child.wait()}")

    def ask(self, request: str, name: str) -> str:
        assert self.child.stdin
        try:
            os.write(self.child.stdin.fileno(), f"{request}\n".encode())
        except BrokenPipeError:
            raise self.failure(f"ended with status {self.child.wait()}") from None
        return self.read(name)

    def finish(self) -> dict[str, str]:
        """Waits for the end, and returns the figures that have not been read."""
        output, _ = self.child.communicate()
        if self.child.returncode != 0:
            raise self.failure(f"ended with status {self.child.returncode}")
        if self.is_clblame:
            self.check_log()
        return dict(line.split("=", 1) for line in output.splitlines() if "=" in line)

    def check_log(self) -> None:
        """A library that did not load, or that gave up on its checks, would look very fast."""
        records = [json.loads(line) for line in self.log.read_text().splitlines()]
        summary = next((record for record in records if record["type"] == "summary"), None)
        if not summary or not summary["launches"]:
            raise self.failure("saw no launch")
        if summary["errors"]:
            raise self.failure("reported an error in a correct program")
        if summary.get("checked_launches") == 0:
            raise self.failure("checked no launch")
