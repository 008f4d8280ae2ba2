"""The null driver and the long-running programs, for the stress tests."""
from harness import BUILD, simulated

NULL_DRIVER = str(BUILD / "tests" / "libsimgpu.so")
ON_NULL = simulated(personality="null")


def long_program(name, *arguments):
    return [BUILD / "tests" / "stress" / "long_running" / name, *arguments]
