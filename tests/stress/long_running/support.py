"""The null driver and the library with fault injection, for the stress tests."""
from harness import BUILD, LIBRARY, PRELOAD

NULL_DRIVER = str(BUILD / "bench" / "libnullcl.so")
ON_NULL = {"OCL_ICD_VENDORS": NULL_DRIVER, "OCL_ICD_FILENAMES": NULL_DRIVER, "PROBE_PLATFORM": "Null"}
# The same objects as the library under test, linked with tests/stress/fault_injection.
WITH_INJECTION = {"LD_PRELOAD": PRELOAD.replace(LIBRARY.name, "libfault_injection.so")}


def long_program(name, *arguments):
    return [BUILD / "tests" / "stress" / "long_running" / name, *arguments]
