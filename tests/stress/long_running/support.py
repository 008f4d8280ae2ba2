"""The null driver and the long-running programs, for the stress tests."""
from harness import BUILD

NULL_DRIVER = str(BUILD / "bench" / "libnullcl.so")
ON_NULL = {"OCL_ICD_VENDORS": NULL_DRIVER, "OCL_ICD_FILENAMES": NULL_DRIVER, "PROBE_PLATFORM": "Null"}


def long_program(name, *arguments):
    return [BUILD / "tests" / "stress" / "long_running" / name, *arguments]
