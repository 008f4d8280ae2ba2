#!/usr/bin/env python3
"""Measures what clblame costs, and prints Markdown tables."""
from __future__ import annotations

import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path
from typing import Callable, Iterator

from runner import device, overhead, scale
from runner.rig import Failure, Rig, Tool

SECTIONS: dict[str, Callable[[Rig, argparse.Namespace], Iterator[str]]] = {
    "device": lambda rig, given: device.compare_tools(rig, given.platform, given.budget),
    "evidence": lambda rig, given: device.compare_evidence(rig, given.platform, given.budget),
    "calls": lambda rig, _: overhead.calls(rig),
    "threads": lambda rig, _: overhead.threads(rig),
    "objects": lambda rig, given: overhead.objects(rig, given.objects),
    "ordering": lambda rig, given: overhead.ordering(rig, max(1, given.objects // 10)),
    "startup": lambda rig, _: overhead.startup(rig),
    "memory": lambda rig, given: overhead.memory(rig, given.launches),
    "scale": lambda rig, _: scale.at_scale(rig),
}


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).absolute()


def peer(text: str) -> Tool:
    path, *settings = text.split(",")
    if not all("=" in setting for setting in settings):
        raise argparse.ArgumentTypeError("after the path, each part must be NAME=VALUE")
    variables = tuple((name, value) for name, _, value in (setting.partition("=") for setting in settings))
    return Tool(" ".join([path, *settings]), existing(path), variables)


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION",
        help=f"any of {', '.join(SECTIONS)}; default: all but the last")
    add("--build", type=existing, default="build", help="the folder that make bench-programs filled")
    add("--platform", default="", help="part of a platform's name; default: a GPU, or else PoCL")
    add("--peer", type=peer, action="append", default=[], metavar="LIBRARY[,NAME=VALUE...]",
        help="another library to preload in the device section, with its variables; may be repeated")
    add("--rounds", type=count, default=15, help="samples of each figure (%(default)s)")
    add("--seconds", type=float, default=0.05, help="length of a sample (%(default)s)")
    add("--budget", type=float, default=40,
        help="seconds for each section on a device, kept by dropping rounds (%(default)s)")
    add("--objects", type=count, default=10**6,
        help="live objects in the objects section (%(default)s); the ordering section has a tenth")
    add("--launches", type=count, default=10**7, help="launches in the memory section (%(default)s)")
    given = parser.parse_args()
    for section in given.sections:
        if section not in SECTIONS:
            parser.error(f"no section {section}; there are {', '.join(SECTIONS)}")
    if not (given.build / "bench" / "launches").exists():
        parser.error(f"no benchmark programs in {given.build}; run make bench-programs")
    return given


def describe_machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next((line.split(":")[1].strip() for line in lines if line.startswith("model name")),
                 platform.machine())
    return (f"{model}, {len(os.sched_getaffinity(0))} processors, load {os.getloadavg()[0]:.1f}. "
            "Figures are medians of paired rounds, with the middle half in brackets.\n")


def main() -> int:
    given = parse_arguments()
    print(describe_machine(), flush=True)
    status = 0
    with tempfile.TemporaryDirectory(prefix="clblame-bench-") as scratch:
        rig = Rig(given.build, given.build / "libclblame.so", Path(scratch), given.peer, given.rounds,
                  given.seconds)
        for section in given.sections or list(SECTIONS)[:-1]:
            try:
                for table in SECTIONS[section](rig, given):
                    print(table, flush=True)
            except Failure as failure:
                print(f"section {section} failed: {failure}", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
