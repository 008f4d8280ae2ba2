"""Builds the library, the launcher and the rewriter with make, and puts them into the Python package."""
import os
import re
import shutil
import subprocess
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py
from wheel.bdist_wheel import bdist_wheel

ROOT = Path(__file__).resolve().parent
BUILD = os.environ.get("BUILD", "build")
PROGRAMS = ("libclblame.so", "clblame", "clblame-rewriter")
NEEDS = ("clblame could not be built. It needs make, a C compiler, and the headers of OpenCL, libdw, "
         "libunwind, json-c and libclang: see docs/install.md.")


class BuildWithPrograms(build_py):
    def run(self) -> None:
        super().run()
        if not shutil.which("make"):
            raise SystemExit(NEEDS)
        made = subprocess.run(["make", "-s", f"-j{os.cpu_count() or 1}", f"BUILD={BUILD}", "all"], cwd=ROOT)
        built = [ROOT / BUILD / name for name in PROGRAMS]
        if made.returncode or not all(program.exists() for program in built):
            raise SystemExit(NEEDS)
        folder = Path(self.build_lib, "clblame", "native")
        folder.mkdir(exist_ok=True)
        for program in built:
            shutil.copy(program, folder)


class NativeDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


class WheelForAnyPython(bdist_wheel):
    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


setup(version=re.findall(r"(?m)^VERSION := (.*)", (ROOT / "Makefile").read_text())[0],
      distclass=NativeDistribution,
      cmdclass={"build_py": BuildWithPrograms, "bdist_wheel": WheelForAnyPython})
