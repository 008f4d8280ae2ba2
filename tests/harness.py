"""Runs a program bare or under clblame, and reads back what it logged."""
import json
import os
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("TEST_BUILD", "build")
LIBRARY = ROOT / os.environ.get("TEST_LIBRARY", BUILD / "libclblame.so")
# A sanitized library needs its runtime in front of it.
PRELOAD = " ".join(filter(None, [os.environ.get("TEST_RUNTIME"), str(LIBRARY)]))
# The same objects as the library under test, linked with tests/stress/fault_injection.
WITH_INJECTION = {"LD_PRELOAD": PRELOAD.replace(LIBRARY.name, "libfault_injection.so")}
SANITIZED = bool(os.environ.get("TEST_RUNTIME"))
# Part of the name of a real GPU's platform; without it the test driver plays the GPU.
REAL_GPU = os.environ.get("TEST_GPU")

# A folder with the .icd file of another real CPU driver, which then takes the place of the system's PoCL.
OTHER_DRIVER = os.environ.get("TEST_DRIVER")
CPU_DRIVER = Path(OTHER_DRIVER).name if OTHER_DRIVER else "pocl"
POCL = {"PROBE_PLATFORM": {"intel": "Intel", "rusticl": "rusticl"}.get(CPU_DRIVER, "Portable")}
VENDORS = str(ROOT / OTHER_DRIVER) if OTHER_DRIVER else None
if OTHER_DRIVER:
    os.environ.update(OCL_ICD_VENDORS=VENDORS, RUSTICL_ENABLE="llvmpipe", LP_CL="1")


# Part of the platform's name, for each personality of the test driver.
PLATFORMS = {"nvidia": "NVIDIA", "amd": "AMD", "intel": "Intel", "intel-abort": "Intel", "rusticl": "rusticl",
             "unknown": "Unknown", "mock": "Mock", "null": "Null"}
GPU_PERSONALITIES = [name for name in PLATFORMS if name not in ("mock", "null")]


def simulated(**settings):
    """The environment that selects the test driver, with its SIMGPU_ settings in lower case."""
    driver = str(BUILD / "tests" / "libsimgpu.so")
    platform = PLATFORMS[settings.get("personality", "nvidia")]
    chosen = {"OCL_ICD_VENDORS": driver, "OCL_ICD_FILENAMES": driver, "PROBE_PLATFORM": platform}
    return chosen | {f"SIMGPU_{name.upper()}": str(value) for name, value in settings.items()}


GPU = {"PROBE_PLATFORM": REAL_GPU} if REAL_GPU else simulated()

simulated_only = pytest.mark.skipif(bool(REAL_GPU), reason="needs the test driver, or is unsafe on a GPU")
needs_pocl = pytest.mark.skipif(bool(REAL_GPU) and not list(Path("/etc/OpenCL/vendors").glob("*pocl*")),
                                reason="this GPU machine has no PoCL")
sanitize = pytest.mark.sanitize
each_driver = pytest.mark.each_driver


def not_on(*drivers, reason):
    """Skips a test on those of the drivers pocl, pocl7, intel and rusticl."""
    return pytest.mark.skipif(CPU_DRIVER in drivers, reason=reason)


on_both = pytest.mark.parametrize("device", [pytest.param(GPU, id="gpu"),
                                             pytest.param(POCL, id="pocl", marks=needs_pocl)])
on_both_sanitizing_gpu = pytest.mark.parametrize("device", [pytest.param(GPU, id="gpu", marks=sanitize),
                                                            pytest.param(POCL, id="pocl", marks=needs_pocl)])


def probe(name, *arguments):
    return [BUILD / "probes" / name, *arguments]


def program(name, *arguments):
    return [BUILD / "tests" / "programs" / name, *arguments]


def with_stack_of_8_mib(command):
    return ["sh", "-c", 'ulimit -s 8192 && exec "$@"', "sh", *command]


def without_rewriter(folder):
    """The environment for a copy of the library, which looks for its rewriter in that folder."""
    return {"LD_PRELOAD": PRELOAD.replace(str(LIBRARY), shutil.copy(LIBRARY, folder))}


def printed(result):
    """The name=value lines of a program; of a name that repeats, the last."""
    return dict(line.split("=", 1) for line in result.stdout.splitlines() if "=" in line)


# For where the order of threads, or the driver, decides how much evidence there is.
ANY_CERTAINTY = ("proven", "likely", "candidates")
ANY_SEVERITY = ("error", "warning", "note")

# Those of the current test, for e2e/conftest.py.
runs_with_findings = []


def one_of(value, allowed):
    return value in ((allowed,) if isinstance(allowed, str) else allowed)


def identity(finding):
    """What the records of one finding share. Ids start again after an exec, which keeps the pid."""
    return finding["pid"], finding["id"], finding["rule"]


def is_rusticls_small_group(finding):
    """rusticl 22.3 is sure of 32 work-items for every kernel, and runs the tests' larger groups."""
    is_warning = finding["severity"] == "warning"
    return CPU_DRIVER == "rusticl" and is_warning and "sure of only 32 " in finding["message"]


@dataclass
class Run:
    status: int
    stdout: str
    stderr: str
    text: str
    records: list
    claimed: set = field(default_factory=set)

    def of_type(self, kind):
        return [record for record in self.records if record["type"] == kind]

    @property
    def findings(self):
        return [finding for finding in self.of_type("finding") if not is_rusticls_small_group(finding)]

    @property
    def errors(self):
        return [finding for finding in self.findings if finding["severity"] == "error"]

    @property
    def notices(self):
        return [notice["message"] for notice in self.of_type("notice")]

    @property
    def summary(self):
        return self.of_type("summary")[-1]

    @property
    def final_findings(self):
        """The last record of each finding, which is the one with the symptom if there was one."""
        return list({identity(finding): finding for finding in self.findings}.values())

    @property
    def unclaimed(self):
        return [finding for finding in self.final_findings if identity(finding) not in self.claimed]

    def allow(self, rule, certainty="proven", severity="error"):
        """Claims and returns the findings that fit, if any. A grade is one word, or a tuple of them."""
        found = [finding for finding in self.final_findings if finding["rule"] == rule
                 and one_of(finding["certainty"], certainty) and one_of(finding["severity"], severity)]
        self.claimed |= set(map(identity, found))
        return found

    def claim(self, rule, certainty="proven", severity="error", count=1):
        """Like allow, but asserts how many there are."""
        found = self.allow(rule, certainty, severity)
        assert len(found) == count, f"not {count} {severity}[{rule}], {certainty}:\n{self.text}{self.stderr}"
        return found

    def finding(self, rule, certainty="proven", severity="error"):
        """Claims and returns the one finding that fits."""
        return self.claim(rule, certainty, severity)[0]


def require_claims(result):
    if result.findings:
        runs_with_findings.append(result)
    return result


def run_in(folder, command, env, preload=True, timeout=120, stdin=None):
    """Runs command with its logs in folder. A value of None in env unsets that variable."""
    if OTHER_DRIVER and "libsimgpu" in str(env.get("OCL_ICD_VENDORS")):
        pytest.skip("it runs on the test driver")
    folder.mkdir(parents=True, exist_ok=True)
    full = {name: value for name, value in os.environ.items() if not name.startswith("CLBLAME_")}
    if SANITIZED:
        # Drivers leak, and are not instrumented, so that TSan sees their frees and not their atomics.
        full = {"ASAN_OPTIONS": "detect_leaks=0",
                "TSAN_OPTIONS": "ignore_noninstrumented_modules=1 atexit_sleep_ms=0"} | full
    if preload:
        full |= {"LD_PRELOAD": PRELOAD, "CLBLAME_JSON": str(folder / "clblame.%p.jsonl")}
    full = {name: str(value) for name, value in (full | env).items() if value is not None}
    done = subprocess.run([str(part) for part in command], cwd=folder, env=full, timeout=timeout,
                          input=stdin or "", capture_output=True, text=True, errors="replace")
    assert not (SANITIZED and "Sanitizer" in done.stderr), done.stderr
    text = "".join(log.read_text() for log in sorted(folder.glob("clblame.*.log")) if not log.is_symlink())
    records = [json.loads(line) for log in sorted(folder.glob("clblame.*.jsonl"))
               for line in log.read_bytes().splitlines()]
    return require_claims(Run(done.returncode, done.stdout, done.stderr, text, records))


def line_of(source, tag):
    """The number of the one line of source that carries the comment /* @tag */."""
    lines = (ROOT / source).read_text().splitlines()
    [number] = [number for number, line in enumerate(lines, 1) if f"/* @{tag} */" in line]
    return number


def assert_at(site, source, tag):
    """Asserts that a culprit's or symptom's first frame in source is the tagged line."""
    frames = [frame for frame in site["stack"] if frame.get("file", "").endswith(str(source))]
    assert frames and frames[0]["line"] == line_of(source, tag), site
