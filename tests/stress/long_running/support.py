"""The null driver and the sabotaged library, for the steady and the stress tests."""
from harness import BUILD, LIBRARY, PRELOAD

NULL_DRIVER = str(BUILD / "bench" / "libnullcl.so")
ON_NULL = {"OCL_ICD_VENDORS": NULL_DRIVER, "OCL_ICD_FILENAMES": NULL_DRIVER, "PROBE_PLATFORM": "Null"}
# The same objects as the library under test, linked with tests/stress/sabotage.
SABOTAGED = {"LD_PRELOAD": PRELOAD.replace(str(LIBRARY), str(LIBRARY.with_name("libsabotaged.so")))}


def steady(name, *arguments):
    return [BUILD / "tests" / "stress" / "long_running" / name, *arguments]
