"""What the tests of CLBLAME_RACES share."""
import re
from pathlib import Path

from e2e.bounds.random_kernels.compare import hashes
from e2e.bounds.support import assert_all_checked, kernels
from harness import ANY_SEVERITY, BUILD, PRELOAD

KERNELS = Path(__file__).resolve().parent / "kernels"
RACES = {"CLBLAME_RACES": 1}
TWINS_ONLY = RACES | {"LD_PRELOAD": f"{PRELOAD} {BUILD}/tests/e2e/races/libtwins_only.so"}
RULES = ("data-race", "barrier-divergence")


def cases(*files, options=""):
    return kernels(*(KERNELS / file for file in files), options=f"-I {KERNELS} {options}")


def lines_of(finding):
    return {finding[side]["line"] for side in ("access", "other_access") if side in finding}


def expectations(file):
    """The grades, the words and the lines of each kernel, as kernels/cases.h describes them."""
    source = (KERNELS / file).read_text()
    heads = re.findall(r"/\* (\w+) ([\w-]+): (.*) \*/\nkernel void (\w+)", source)
    expected = {name: ({(severity, rule)}, words.split("; "), set()) for severity, rule, words, name in heads}
    kernel = None
    for number, line in enumerate(source.splitlines(), 1):
        kernel = next(iter(re.findall(r"^kernel void (\w+)", line)), kernel)
        for named in re.findall(r"/\* ! (\w*) ?\*/", line):
            expected[named or kernel][2].add(number)
    return expected


def assert_finds_each_mistake(result, file):
    assert_all_checked(result)
    findings = [finding for rule in RULES for finding in result.allow(rule, severity=ANY_SEVERITY)]
    wanted, found = {}, {}
    for kernel, (grades, words, lines) in expectations(file).items():
        own = [finding for finding in findings if finding["culprit"]["kernel"] == kernel]
        text = "\n".join(line for each in own for line in (each["message"], each["next"], *each["details"]))
        wanted[kernel] = grades, words, lines
        found[kernel] = ({(each["severity"], each["rule"]) for each in own},
                         [word for word in words if word in text], set().union(*map(lines_of, own)))
    wrong = [f"{kernel}: {found[kernel]}, not {wanted[kernel]}"
             for kernel in wanted if found[kernel] != wanted[kernel]]
    assert not wrong and {each["culprit"]["kernel"] for each in findings} == set(wanted), "\n".join(wrong)


def assert_correct(run, device, command):
    result = run(command, device | RACES)
    assert_all_checked(result)
    assert (result.findings, result.summary["unchecked"]) == ([], []), result.text
    bare = run(command, device, preload=False).stdout
    if result.stdout != bare:
        # PoCL 3.1 can compile an original wrongly that leaves a loop behind a barrier.
        different = set(bare.splitlines()) ^ set(result.stdout.splitlines())
        assert {line.partition(" ")[0] for line in different} == {"test_return_behind_barrier"}
        simulated = run(["oclgrind", *command], {"PROBE_PLATFORM": "Oclgrind"}, preload=False)
        assert hashes(result.stdout) == hashes(simulated.stdout)
