"""The time of a step on a real device, under each tool, and bare with more or less evidence."""
from __future__ import annotations

import time
from collections import defaultdict
from dataclasses import dataclass
from typing import Iterator, Sequence

from runner.figures import ratios, spread, table
from runner.rig import BARE, Failure, Process, Rig, Tool

# A process keeps its luck with cores and addresses for life, so the rounds are shared among several.
GENERATIONS = 3
CALIBRATION_TRIES = 8


@dataclass(frozen=True)
class Kernel:
    name: str
    nanoseconds: float


GPU_KERNELS = [Kernel("empty", 0), Kernel("25 µs", 25e3), Kernel("250 µs", 250e3)]
CPU_KERNELS = [Kernel("empty", 0), Kernel("1.5 ms", 1.5e6)]


@dataclass(frozen=True)
class Contender:
    name: str
    tool: Tool = BARE
    evidence: str = "none 1"


BASE = Contender("bare")
EVENTS = Contender("an event on each launch", evidence="event 1")
SPARSE = [Contender(f"{what} every {stride} launches", evidence=f"{kind} {stride}")
          for kind, what, strides in [("event", "an event", (2, 4, 16, 100)), ("marker", "a marker", (4, 16))]
          for stride in strides]


class Race:
    """Samples of each contender on each kernel of one platform."""

    def __init__(self, rig: Rig, platform: str, contenders: Sequence[Contender]) -> None:
        self.rig = rig
        self.platform = platform
        self.contenders = contenders
        self.device = ""
        self.counts: dict[Kernel, int] = {}
        self.samples: dict[tuple[Contender, Kernel], list[float]] = defaultdict(list)
        self.failures: dict[Tool, str] = {}

    def run(self, budget: float) -> None:
        """Each generation gets its share of the rounds and of the seconds, and at least one round."""
        start = time.monotonic()
        generations = min(GENERATIONS, self.rig.rounds)
        for generation in range(generations):
            processes = self.start_processes()
            deadline = start + budget * (generation + 1) / generations
            for _ in range(generation, self.rig.rounds, generations):
                began = time.monotonic()
                self.run_round(processes)
                if 2 * time.monotonic() - began > deadline:
                    break
            for tool, process in processes.items():
                try:
                    process.finish()
                except Failure as failure:
                    self.drop(tool, failure)

    def drop(self, tool: Tool, failure: Failure) -> None:
        if tool == BARE:
            raise failure
        self.failures.setdefault(tool, str(failure))

    def start_processes(self) -> dict[Tool, Process]:
        tools = dict.fromkeys(one.tool for one in self.contenders if one.tool not in self.failures)
        chosen = {"PROBE_PLATFORM": self.platform} if self.platform else {}
        processes = {tool: self.rig.start(tool, ["launches"], chosen) for tool in tools}
        self.device = processes[BARE].read("device")
        kernels = GPU_KERNELS if processes[BARE].read("gpu") == "1" else CPU_KERNELS
        # Nothing is timed until every process has compiled both kernels.
        for tool, process in processes.items():
            try:
                self.time_step(process, 0, BASE, 0)
                self.time_step(process, 1, BASE, 0)
            except Failure as failure:
                self.drop(tool, failure)
        self.counts = self.counts or {kernel: self.calibrate(processes[BARE], kernel) for kernel in kernels}
        return processes

    @staticmethod
    def time_step(process: Process, count: int, contender: Contender, seconds: float) -> float:
        return float(process.ask(f"{count} {contender.evidence} {seconds}", "step"))

    def calibrate(self, bare: Process, kernel: Kernel) -> int:
        """The count of turns for which a bare step takes the kernel's time. Noise only adds time."""
        count = 100 if kernel.nanoseconds else 0
        for _ in range(CALIBRATION_TRIES if count else 0):
            factor = kernel.nanoseconds / min(self.time_step(bare, count, BASE, 0) for _ in range(2))
            if abs(factor - 1) < 0.02:
                break
            count = max(1, round(count * factor))
        return count

    def run_round(self, processes: dict[Tool, Process]) -> None:
        for kernel, count in self.counts.items():
            for contender in self.rig.shuffled(self.contenders):
                if contender.tool in self.failures:
                    continue
                try:
                    step = self.time_step(processes[contender.tool], count, contender, self.rig.seconds)
                    self.samples[contender, kernel].append(step)
                except Failure as failure:
                    self.drop(contender.tool, failure)

    def over(self, contender: Contender, base: Contender, kernel: Kernel) -> list[float]:
        return ratios(self.samples[contender, kernel], self.samples[base, kernel])

    def row(self, contender: Contender, base: Contender = BASE) -> list[str]:
        name = contender.name if base == BASE else f"{contender.name}, over events alone"
        if contender.tool in self.failures:
            return [name, *("failed" for _ in self.counts)]
        return [name, *(spread(self.over(contender, base, kernel), 3) for kernel in self.counts)]

    def table(self, title: str, rows: list[list[str]], note: str) -> str:
        bare = [[step / 1e3 for step in self.samples[BASE, kernel]] for kernel in self.counts]
        return table(f"{title}: {self.device}", ["Time over bare", *(kernel.name for kernel in self.counts)],
                     [["bare, µs per step", *(spread(steps, 2) for steps in bare)], *rows],
                     "\n\n".join([f"Rounds: {len(bare[0])}. {note}", *self.failures.values()]))


def compare_tools(rig: Rig, platform: str, budget: float) -> Iterator[str]:
    twins = Tool("CLBLAME_BOUNDS, with no proofs", rig.library,
                 (("CLBLAME_BOUNDS", "1"), ("CLBLAME_PROVE", "0")))
    tools = [*map(rig.clblame, ["", "CLBLAME_LIGHT", "CLBLAME_SYNC", "CLBLAME_BOUNDS"]), twins, *rig.peers]
    default, *others = [Contender(tool.name, tool) for tool in tools]
    race = Race(rig, platform, [BASE, EVENTS, default, *others])
    race.run(budget)
    rows = [race.row(EVENTS), race.row(default), race.row(default, EVENTS), *map(race.row, others)]
    yield race.table("Tools", rows, "A step is two clSetKernelArg calls and a launch; clFinish every 100.")
    if default.tool in race.failures:
        raise Failure(race.failures[default.tool])


def compare_evidence(rig: Rig, platform: str, budget: float) -> Iterator[str]:
    race = Race(rig, platform, [BASE, EVENTS, *SPARSE])
    race.run(budget)
    yield race.table("Sparse evidence, with no tool", [race.row(one) for one in [EVENTS, *SPARSE]],
                     "A launch is known to be the last of its run only when the next one comes, too late to "
                     "give it an event. The marker rows show what closing a run afterwards would cost.")
