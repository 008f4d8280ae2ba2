import itertools
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from harness import BUILD, POCL, Run, run_in


@dataclass
class Capture:
    run: Run
    home: Path  # where the program ran
    folder: Path
    device: dict

    @property
    def readme(self):
        return (self.folder / "README").read_text()

    @property
    def gaps(self):
        return [line[4:] for line in self.readme.splitlines() if line.startswith("  - ")]

    def moved(self):
        """The capture as its recipient has it: in another place, and built there."""
        copy = self.home.with_name(f"{self.home.name}-received")
        if not copy.exists():
            shutil.copytree(self.folder, copy)
            strict = "CFLAGS=-Wall -Wextra -Werror -std=c99 -pedantic"
            subprocess.run(["make", "-s", strict], cwd=copy, check=True, env=os.environ | {"MAKEFLAGS": ""})
        return copy

    def replay(self, *arguments, under=()):
        # With the option that clblame added to the program's build, PoCL finds the kernel in its cache.
        env = self.device | {"POCL_EXTRA_BUILD_FLAGS": "-cl-kernel-arg-info"}
        return run_in(self.moved(), [*under, "./replay", *arguments], env, preload=False)

    def assert_faithful(self, under=()):
        """Asserts that the replay computes what the program did."""
        assert self.run.status == 0, self.run.stderr
        replay = self.replay("--save", under=under)
        assert replay.status == 0 and "Invalid" not in replay.stderr, replay.stderr
        result = (self.moved() / "buffer_1.bin.out").read_bytes()
        assert result == (self.home / "expected.bin").read_bytes()
        assert result != (self.folder / "buffer_1.bin").read_bytes()


@pytest.fixture
def capture(tmp_path):
    """capture("data", "twice", ...) runs a program of this folder, or a probe, and captures a launch."""
    numbers = itertools.count()

    def in_next_folder(program, *arguments, device=POCL, env=None, into="capture", before=()):
        home = tmp_path / f"run{next(numbers)}"
        path = BUILD / program if "/" in program else BUILD / "tests" / "e2e" / "capture" / program
        run = run_in(home, [*before, path, *arguments], device | {"CLBLAME_CAPTURE": into} | (env or {}))
        return Capture(run, home, home / into, device)

    return in_next_folder
