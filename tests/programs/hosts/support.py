"""Where the test hosts are, and the comparisons that their tests share."""
from collections import Counter

from harness import ANY_CERTAINTY, ANY_SEVERITY, BUILD, POCL

HOSTS = BUILD / "tests" / "programs" / "hosts"
MOCK = HOSTS / "libmockcl.so"
LOADER = "libOpenCL.so.1"

ON_MOCK = {"PROBE_PLATFORM": "Mock"}
# For hosts that use two loaders, whose platforms have no name in common.
ON_ANY = {"PROBE_PLATFORM": ""}
TRACE = {"CLBLAME_TRACE": "1"}

UNLINKED = HOSTS / "unlinked"
LINKED = HOSTS / "linked"
LINKED_MOCK = HOSTS / "linked_mock"


def compare(run, command, env=POCL, extra=None, status=0, expect=(), **options):
    """Runs command bare, then under clblame with the extra variables, and returns the second run.

    The bare run must end with status and print the expected lines, which proves the host itself
    right; the other must end and print the same.
    """
    bare = run(command, env, preload=False, **options)
    assert bare.status == status, bare.stdout + bare.stderr
    assert set(expect) <= set(bare.stdout.splitlines()), bare.stdout
    watched = run(command, env | (extra or {}), **options)
    assert watched.stdout.splitlines() == bare.stdout.splitlines(), watched.stderr + watched.text
    assert watched.status == bare.status, watched.stderr + watched.text
    return watched


def announced_calls(result):
    """How often the host said that it called each function."""
    return Counter(line.split()[1] for line in result.stdout.splitlines() if line.startswith("call "))


def assert_each_call_seen_once(result):
    announced = announced_calls(result)
    assert announced
    assert Counter(record["call"] for record in result.of_type("call")) == announced


def allow_every_finding(result):
    """For random calls, whose mistakes nobody has listed."""
    for finding in result.findings:
        result.allow(finding["rule"], ANY_CERTAINTY, ANY_SEVERITY)
