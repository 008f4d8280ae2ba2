"""clblame's own allocations and private driver calls fail, one at a time. The program must not notice,
and a verdict, if there still is one, must not be wrong."""
import os
import random
import re
from itertools import zip_longest

import pytest

from harness import BUILD, WITH_INJECTION, simulated
from stress.injected_fault import assert_verdict_fits, at_line

ROUTINE = BUILD / "tests" / "stress" / "routine"
SOURCE = "tests/stress/routine.c"
DEADLY_LAUNCH = 5
SAMPLE = 4
# The long run tries every Nth chance.
STRIDE = int(os.environ.get("STRESS_STRIDE", 1))

PLANS = {
    "allocation": {"INJECT": "allocation"},
    "allocations-onward": {"INJECT": "allocation", "INJECT_ONWARD": 1},
    "call": {"INJECT": "call", "INJECT_CODE": -6},
    "call-as-if-dead": {"INJECT": "call", "INJECT_CODE": -5},
    "calls-onward": {"INJECT": "call", "INJECT_CODE": -6, "INJECT_ONWARD": 1},
}


def chances_in(result):
    return int(re.search(r"inject_chances=(\d+)", result.stderr)[1])


def fits_the_fault(site):
    """A starved report may lack the number or the line, but what it gives must be right."""
    has_line = any(frame.get("file", "").endswith(SOURCE) for frame in site.get("stack", []))
    number_fits = site.get("launch", DEADLY_LAUNCH) == DEADLY_LAUNCH
    return number_fits and (not has_line or at_line(SOURCE, "culprit")(site))


def assert_unharmed(result, bare):
    assert result.status == 0, result.stderr
    assert [lines for lines in zip_longest(result.stdout.splitlines(), bare.stdout.splitlines())
            if lines[0] != lines[1]] == []
    for finding in result.findings:
        if finding["rule"] == "device-fault":
            assert_verdict_fits(finding, fits_the_fault)


def sweep(run, plan, pick, words=(), options=None):
    command, env = [ROUTINE, *words], simulated() | WITH_INJECTION | PLANS[plan] | (options or {})
    bare, spared = run(command, simulated(), preload=False), run(command, env)
    assert_unharmed(spared, bare)
    assert ("device-fault" in {finding["rule"] for finding in spared.findings}) == ("fixed" not in words)
    assert chances_in(spared) > 50
    harmed = []
    for chance in pick(range(1, chances_in(spared) + 1)):
        try:
            assert_unharmed(run(command, env | {"INJECT_AT": chance}, timeout=30), bare)
        except AssertionError as failure:
            harmed.append(f"INJECT_AT={chance}: {failure}")
    if harmed:
        pytest.fail("\n".join(harmed), pytrace=False)


@pytest.mark.parametrize("plan", [pytest.param("allocation", marks=pytest.mark.sanitize), *list(PLANS)[1:]])
def test_a_sample(run, plan):
    sweep(run, plan, lambda chances: random.Random(plan).sample(chances, SAMPLE))


@pytest.mark.slow
@pytest.mark.parametrize("plan", PLANS)
def test_each_in_turn(run, plan):
    sweep(run, plan, lambda chances: chances[::STRIDE])


@pytest.mark.slow
@pytest.mark.parametrize("plan", ["allocation", "call"])
@pytest.mark.parametrize("option", ["CLBLAME_SYNC", "CLBLAME_BOUNDS"])
def test_each_in_turn_with_an_option(run, plan, option):
    # With the fault, CLBLAME_BOUNDS is meant to change the results.
    words = ["fixed"] if option == "CLBLAME_BOUNDS" else []
    sweep(run, plan, lambda chances: chances[::STRIDE], words, {option: 1})


@pytest.mark.parametrize("plan", ["allocations-onward", "calls-onward"])
def test_nothing_works_once_the_program_is_built(run, plan):
    """Among much else, this leaves no way to copy the build options, from which clblame's must be cut."""
    sweep(run, plan, lambda chances: [chances[len(chances) * 2 // 5]])


def test_no_memory_from_the_first_call_on(run):
    sweep(run, "allocations-onward", lambda chances: chances[:2])
