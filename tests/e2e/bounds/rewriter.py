"""Runs clblame-rewriter in its command-line modes."""
import shutil
import subprocess

from harness import BUILD

REWRITER = BUILD / "clblame-rewriter"
CLANG = next(filter(None, (shutil.which(f"clang{version}") for version in ["", "-16", "-15", "-14"])), None)


def try_rewriter(source, *arguments, options=""):
    return subprocess.run([REWRITER, *arguments, "-", options], input=source, capture_output=True, text=True,
                          timeout=120)


def output_of(source, *arguments, options=""):
    done = try_rewriter(source, *arguments, options=options)
    assert done.returncode == 0, done.stderr
    return done.stdout
