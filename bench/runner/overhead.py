"""clblame's own time and memory, over the driver that does nothing."""
from __future__ import annotations

import os
import subprocess
import time
from collections import defaultdict
from typing import Iterator

from runner.figures import differences, ratios, spread, table
from runner.rig import BARE, Failure, Rig, Tool

CALLS = {"set": "clSetKernelArg", "launch": "launch, with its share of clFinish",
         "create": "clCreateBuffer and its release"}
FEW_OBJECTS = 100
STARTS_PER_ROUND = 5
STARTS: dict[str, list[str]] = {"makes no OpenCL call": [], "makes one launch": ["launch"]}

HABITS: list[tuple[str, str, dict[str, str]]] = [
    ("waits every 100 launches", "waits", {}),
    ("never waits", "never-waits", {}),
    ("never waits, and nothing finishes", "never-waits", {"SIMGPU_STALLED": "1"}),
    ("takes and drops an event for each launch", "events", {}),
    ("uploads and launches on two queues, behind user events, and never waits", "pipeline", {}),
    ("a new context, queue, program, kernel and buffer for each launch", "churn", {}),
    ("the same, with a new kernel name each time", "kernels", {}),
    ("a new stack for each launch", "stacks", {}),
]


def added_per_call(rig: Rig, shapes: list[tuple[int, int]]) -> list[dict[str, list[float]]]:
    """For each (threads, live objects) and each figure of the program, what clblame added in each round."""
    added: list[dict[str, list[float]]] = [defaultdict(list) for _ in shapes]
    for _ in range(rig.rounds):
        for index, shape in rig.shuffled(enumerate(shapes)):
            figures = {tool: rig.run(tool, ["calls", *shape, rig.seconds], rig.null_driver())
                       for tool in rig.shuffled([BARE, rig.clblame()])}
            for name in [*CALLS, "peak_kib"]:
                added[index][name].append(float(figures[rig.clblame()][name]) - float(figures[BARE][name]))
    return added


def calls(rig: Rig) -> Iterator[str]:
    [added] = added_per_call(rig, [(1, FEW_OBJECTS)])
    rows = [[label, spread(added[name], 0)] for name, label in CALLS.items()]
    yield table("Time per call, at stack depth 15", ["Call", "Added ns"], rows)


def threads(rig: Rig) -> Iterator[str]:
    counts = [1, 2, 4, 8, 16]
    added = added_per_call(rig, [(count, FEW_OBJECTS) for count in counts])
    rows = [[str(count), *(spread(figures[name], 0) for name in CALLS)]
            for count, figures in zip(counts, added)]
    yield table("Threads on separate queues of one context", ["Threads", *CALLS.values()], rows,
                "Added ns of each thread's processor time. Contention can show only "
                f"up to the number of processors, here {len(os.sched_getaffinity(0))}.")


def objects(rig: Rig, many: int) -> Iterator[str]:
    small, large = added_per_call(rig, [(1, FEW_OBJECTS), (1, many)])
    rows = [[label, spread(small[name], 0), spread(large[name], 0),
             spread(ratios(large[name], small[name]), 2)] for name, label in CALLS.items()]
    each = [kib * 1024 / many for kib in differences(large["peak_kib"], small["peak_kib"])]
    yield table("Live objects", ["Added ns", f"{FEW_OBJECTS} live", f"{many:,} live", "Ratio"],
                rows, f"Bytes added for each live buffer: {spread(each, 0)}.")


def ordering(rig: Rig, many: int) -> Iterator[str]:
    without = Tool("without shim/hazard", rig.build / "bench" / "without_order" / "libclblame.so")
    shapes = [(1, 1), (2, 1), (8, 1), (64, 1), (1, max(1, many // 100)), (1, many), (64, many)]
    added: dict[tuple[int, int], dict[str, list[float]]] = {shape: defaultdict(list) for shape in shapes}
    for _ in range(rig.rounds):
        for shape in rig.shuffled(added):
            figures = {tool: rig.run(tool, ["ordering", *shape, rig.seconds], rig.null_driver())
                       for tool in rig.shuffled([without, rig.clblame()])}
            for name, figure in figures[rig.clblame()].items():
                if name != "device":
                    added[shape][name].append(float(figure) - float(figures[without][name]))
    columns = {"launch": "Launch, ns", "upload": "Non-blocking upload of 4 KiB and its wait, ns",
               "peak_kib": "KiB"}
    rows = [[f"{queues} and {buffers:,}", *(spread(own[name], 0) for name in columns)]
            for (queues, buffers), own in added.items()]
    yield table("queue-race and pending-transfer, over clblame without them",
                ["Queues and buffers", *columns.values()], rows,
                "With several queues, each launch waits for the event of the one before, on another queue.")


def time_process(rig: Rig, tool: Tool, arguments: list[str]) -> float:
    environment = rig.environment(tool, rig.null_driver())
    start = time.perf_counter()
    done = subprocess.run([rig.program("startup"), *arguments], cwd=rig.scratch, env=environment,
                          capture_output=True, text=True)
    milliseconds = (time.perf_counter() - start) * 1e3
    if done.returncode != 0 or done.stderr:
        raise Failure(f"{tool.name}: status {done.returncode}; {done.stderr.strip()}")
    return milliseconds


def startup(rig: Rig) -> Iterator[str]:
    # The timed runs keep to the default options, so this one shows that the library is at work.
    rig.run(rig.clblame(), ["startup", "launch"], rig.null_driver())
    rows = []
    for label, arguments in STARTS.items():
        times: dict[Tool, list[float]] = defaultdict(list)
        for _ in range(rig.rounds * STARTS_PER_ROUND):
            for tool in rig.shuffled([BARE, rig.clblame()]):
                times[tool].append(time_process(rig, tool, arguments))
        added = differences(times[rig.clblame()], times[BARE])
        rows.append([label, spread(times[BARE], 2), spread(added, 2)])
    yield table("Start-up and exit", ["A process that", "Bare ms", "Added ms"], rows)


def memory(rig: Rig, launches: int) -> Iterator[str]:
    stops = sorted({1, *(max(1, launches // part) for part in (1000, 10, 1))})
    rows = []
    for label, habit, variables in HABITS:
        processes = [rig.start(tool, ["soak", habit, *stops], {**rig.null_driver(), **variables})
                     for tool in (BARE, rig.clblame())]
        bare, watched = ([int(peaks[str(stop)]) / 1024 for stop in stops]
                         for peaks in [process.finish() for process in processes])
        added = differences(watched, bare)
        rows.append([label, *(f"{mib:.1f}" for mib in added)])
    head = ["Added MiB at the peak, after this many launches", *(f"{stop:,}" for stop in stops)]
    yield table("Memory", head, rows)
