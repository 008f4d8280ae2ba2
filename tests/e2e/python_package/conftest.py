"""Gives the tests a Python in which the wheel is installed."""
import os
import shutil
import subprocess
import sys

import pytest

from harness import BUILD, ROOT


@pytest.fixture(scope="session")
def python(tmp_path_factory):
    """The wheel is made from a copy of the package's files, with the programs that the other tests use."""
    folder = tmp_path_factory.mktemp("package")
    shutil.copytree(ROOT / "python", folder / "tree/python", ignore=shutil.ignore_patterns("*.egg-info"))
    for name in ("pyproject.toml", "setup.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder / "tree")
    [version] = [line for line in (ROOT / "Makefile").read_text().splitlines() if line.startswith("VERSION")]
    (folder / "tree/Makefile").write_text(f"{version}\nall:\n")
    subprocess.run([sys.executable, "-m", "pip", "wheel", "--quiet", "--no-build-isolation", "--no-deps",
                    folder / "tree"], cwd=folder, env=os.environ | {"BUILD": str(BUILD)}, check=True)
    subprocess.run([sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", folder / "venv"],
                   check=True)
    python = folder / "venv/bin/python"
    subprocess.run([python, "-m", "pip", "install", "--quiet", "--no-index", *folder.glob("*.whl")],
                   check=True)
    return python
