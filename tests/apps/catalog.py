"""Real OpenCL programs, and how to run each of them on PoCL."""
import hashlib
import os
import re
import shutil
import subprocess
import sysconfig
from dataclasses import dataclass, field
from pathlib import Path

from harness import BUILD, run_in

HERE = Path(__file__).resolve().parent
DEBIAN_PYTHON = "/usr/bin/python3"
WHEEL_VENV = BUILD / "tests" / "apps" / "venv"
WHEEL_PYTHON = WHEEL_VENV / "bin" / "python"
PIGLIT = Path("/usr/lib") / sysconfig.get_config_var("MULTIARCH") / "piglit"


@dataclass(frozen=True)
class App:
    name: str
    command: list
    loading: str
    # Text that a bare run prints only if it really did its work.
    proof: str
    env: dict = field(default_factory=dict)
    # The fewest launches that a run makes.
    launches: int = 1
    # False for a program that makes wrong calls on purpose.
    correct: bool = True
    quick: bool = False
    # A pattern for the output that differs between two bare runs.
    volatile: str = ""
    seconds: int = 900

    def stable(self, output):
        return re.sub(self.volatile, "...", output) if self.volatile else output


def clblast(routine, **details):
    return App(f"clblast-{routine}", [f"clblast_test_{routine}", "-q"], "linked", "test(s) passed", **details)


def pyopencl(name, python, loading):
    command = [python, HERE / "pyopencl_arrays.py"]
    return [App(f"{name}-arithmetic", command, loading, "last odd number 1999", launches=2, quick=True),
            App(name, [*command, "--all"], loading, "total 1000000", launches=6)]


def piglit(name, command, proof, **details):
    return App(f"piglit-{name}", command, "linked", proof, launches=0, volatile=r"0x[0-9a-f]{8,}", **details)


def piglit_api_tests():
    """PoCL ends one of them before it has a result, so the heading must do as proof."""
    return [piglit(path.name.removeprefix("cl-"), [path], "## Test: ", correct=False)
            for path in sorted(PIGLIT.glob("bin/cl-api-*"))]


def piglit_kernel_tests():
    return [piglit(f"execute-{path.stem}", [PIGLIT / "bin" / "cl-program-tester", path], '{"result"')
            for path in sorted(PIGLIT.glob("tests/cl/program/execute/*.cl"))]


FFMPEG = ("ffmpeg -nostdin -loglevel error -init_hw_device opencl=o:0.0 -filter_hw_device o -f lavfi "
          "-i testsrc2=s=128x128:r=5:d=1 "
          "-vf format=yuv420p,hwupload,avgblur_opencl=3,unsharp_opencl,hwdownload,format=yuv420p -f md5 -")
WORD = "flurbish"
HASHCAT = ["hashcat", "-m0", "-a0", "-D1", "-O", "--potfile-disable", "--quiet",
           hashlib.md5(WORD.encode()).hexdigest(), "words.txt"]

APPS = [
    # PoCL derives its memory sizes from what is free, and reads the clock rate as it is at the moment.
    App("clinfo", ["clinfo"], "linked", "Portable Computing Language", launches=0, quick=True,
        volatile=r"(?m)^ *(Max clock frequency|Global memory size|Max memory allocation).*"),
    App("clpeak", ["clpeak", "--kernel-latency"], "linked", "Kernel launch latency", launches=20000,
        volatile=r"[\d.]+ (us|MHz)"),
    clblast("xaxpy", launches=144, quick=True),
    clblast("xdot"),
    clblast("xger"),
    App("ffmpeg", FFMPEG.split(), "linked", "MD5=", launches=45),
    *pyopencl("pyopencl", DEBIAN_PYTHON, "plugin"),
    *pyopencl("pyopencl-wheel", WHEEL_PYTHON, "bundled loader"),
    App("opencv", [DEBIAN_PYTHON, HERE / "opencv_filters.py"], "dlopen", "(150, 200)",
        env={"OPENCV_OPENCL_DEVICE": ":CPU:"}, launches=4, quick=True),
    App("hashcat", HASHCAT, "dlopen", f":{WORD}"),
    *piglit_api_tests(),
    *piglit_kernel_tests(),
]


def install(venv, wanted):
    """Puts the packages of a requirements file into a virtual environment, unless they are already there."""
    installed = venv / "requirements.txt"
    if installed.exists() and installed.read_text() == wanted.read_text():
        return
    subprocess.run([DEBIAN_PYTHON, "-m", "venv", venv], check=True)
    subprocess.run([venv / "bin" / "pip", "install", "--quiet", "--only-binary=:all:", "-r", wanted],
                   check=True)
    shutil.copy(wanted, installed)


def prepare(folder):
    """Fills the working folder, and returns the environment that makes runs repeatable."""
    vendors = folder / "vendors"
    vendors.mkdir(parents=True, exist_ok=True)
    shutil.copy("/etc/OpenCL/vendors/pocl.icd", vendors)
    (folder / "words.txt").write_text(f"wrong\n{WORD}\n")
    user_cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    return {
        "OCL_ICD_VENDORS": f"{vendors}/",
        # Each run starts without the program's own cache of binaries, so there is source to check.
        # PoCL's cache stays, since it lies behind the API and saves minutes.
        "XDG_CACHE_HOME": folder / "cache",
        "XDG_DATA_HOME": folder / "data",
        "POCL_CACHE_DIR": os.environ.get("POCL_CACHE_DIR", user_cache / "pocl" / "kcache"),
    }


def run_app(app, folder, env=None, preload=True):
    """Runs an app in a folder of its own, with the variables of env on top, and returns a harness.Run."""
    if app.command[0] == WHEEL_PYTHON:
        install(WHEEL_VENV, HERE / "requirements.txt")
    variables = prepare(folder) | app.env | (env or {})
    return run_in(folder, app.command, variables, preload=preload, timeout=app.seconds)
