"""Runs generated kernels bare and checked. It fails if a checked kernel has other results than the bare one,
is left unchecked, or gets a finding. Where results differ, Oclgrind says which is wrong. A kernel that the
driver gets wrong even when bare is only counted.

    PYTHONPATH=tests python3 -m e2e.bounds.random_kernels.compare [--mode MODE] [--reduce] FIRST-SEED COUNT

PROBE_PLATFORM chooses the platform, by part of its name.
"""
import argparse
import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from e2e.bounds.random_kernels.program import Kernel, source_of
from e2e.bounds.support import RUN_KERNELS
from harness import run_in

BATCH = 25
# An outcome is two hashes, or one of these, or a finding or notice.
DIED, NOT_BUILT = "died", "not built"
SAME, BARE_IS_WRONG, BOTH_ARE_WRONG = "same", "wrong when bare", "wrong both ways"
# See docs/races.md. The results of such a kernel are still compared.
KNOWN_LIMIT = "in the local memory of a kernel that jumps into a loop"


def hashes(stdout):
    return dict(re.findall(r"(?m)^(test_\w+) (\w+ \w+)$", stdout))


def complaints(result, names):
    """What clblame has said about each of these kernels. What names none of them counts for all."""
    said = [(each.get("culprit", {}).get("kernel", ""), f"{each['rule']}: {each['message']}")
            for each in result.findings]
    said += [(notice, f"unchecked: {notice}") for notice in result.notices
             if ("unchecked" in notice or "not checked" in notice) and KNOWN_LIMIT not in notice]
    if not said and any(each["checked_launches"] != each["launches"] for each in result.of_type("summary")):
        said = [("", "unchecked: no reason is given")]
    return {name: text for about, text in said for name in re.findall(r"test_\w+", about) or names}


@dataclass(frozen=True)
class Runner:
    env: dict
    mode: str = ""
    wrapper: tuple = ()
    idle: str = ""  # the source of more kernels, which are not launched

    def run_once(self, kernels):
        """The outcomes of the kernels that finished, and whether the program could be built."""
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "kernels.cl").write_text(source_of(kernels) + self.idle)
            checks = {f"CLBLAME_{self.mode.upper()}": 1, "XDG_CACHE_HOME": folder} if self.mode else {}
            try:
                result = run_in(folder, [*self.wrapper, RUN_KERNELS, "-w", "kernels.cl"], self.env | checks,
                                preload=bool(self.mode), timeout=60 + 10 * len(kernels))
            except subprocess.TimeoutExpired as expired:
                return hashes((expired.stdout or b"").decode()), True
        found = hashes(result.stdout)
        return found | complaints(result, found), "gave -11" not in result.stderr

    def outcomes(self, kernels):
        """If the process dies, those that are left run again, in smaller programs."""
        found, built = self.run_once(kernels)
        left = [kernel for kernel in kernels if kernel.name not in found]
        if left and len(kernels) == 1:
            return {left[0].name: DIED if built else NOT_BUILT}
        # A death in a checked launch has its finding, which names the kernel.
        middle = 1 if found else (len(left) + 1) // 2
        for part in filter(None, (left[:middle], left[middle:])):
            found |= self.outcomes(part)
        return found


def reference(kernel):
    if not shutil.which("oclgrind"):
        return NOT_BUILT
    return Runner({"PROBE_PLATFORM": "Oclgrind"}, wrapper=("oclgrind",)).outcomes([kernel])[kernel.name]


@dataclass
class Comparison:
    env: dict
    mode: str
    kept: Path = None  # a folder of bare results, for one driver

    def bare(self, kernels):
        if not self.kept:
            return Runner(self.env).outcomes(kernels)
        path = self.kept / f"{hashlib.sha256(source_of(kernels).encode()).hexdigest()}.json"
        if not path.exists():
            self.kept.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(Runner(self.env).outcomes(kernels)))
        return json.loads(path.read_text())

    def verdicts(self, kernels, idle=""):
        checked = bare = self.bare(kernels)
        alive = [kernel for kernel in kernels if bare[kernel.name] not in (DIED, NOT_BUILT)]
        if alive and self.mode != "bare":
            checked = Runner(self.env, self.mode, idle=idle).outcomes(alive)
        return {each.name: verdict(each, bare[each.name], checked.get(each.name)) for each in kernels}

    def reduce(self, kernel, batch):
        """Takes out each statement that the verdict does not depend on, and gives the lines that are left.
        The checks of a large program take another form, so the rest of the batch stays if it is needed."""
        def kind(idle):
            return self.verdicts([kernel], idle)[kernel.name].partition(":")[0]

        others = "".join(f"{line}\n" for each in batch if each is not kernel for line in each.tree.lines())
        idle = "" if is_failure(kind("")) else others.replace("void test_", "void idle_")
        wanted = kind(idle)
        if not is_failure(wanted):
            return ["/* fails only in its place in the batch */"]
        for block in kernel.tree.blocks():
            for at in reversed(range(len(block))):
                statement = block.pop(at)
                if kind(idle) != wanted:
                    block.insert(at, statement)
        return kernel.tree.lines() + (["/* followed by the rest of its batch */"] if idle else [])


def verdict(kernel, bare, checked):
    if bare in (DIED, NOT_BUILT):
        return f"{bare} when bare"
    if checked == bare:
        return SAME
    if not re.fullmatch(r"[0-9a-f]+ [0-9a-f]+", checked):
        return checked
    right = reference(kernel)
    if right == bare:
        return "wrong when checked"
    if right == checked:
        return BARE_IS_WRONG
    if right not in (DIED, NOT_BUILT) and kernel.choices.is_exact:
        return BOTH_ARE_WRONG
    return f"different: {bare} bare, {checked} checked"


def is_failure(text):
    return text not in (SAME, BARE_IS_WRONG, BOTH_ARE_WRONG, f"{DIED} when bare")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("first", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--mode", default="bounds", help="a flag of clblame without its dashes, or bare")
    parser.add_argument("--keep", type=Path, help="a folder for this driver's bare results, to be used again")
    parser.add_argument("--reduce", action="store_true", help="cut down and print each kernel that fails")
    parser.add_argument("--print", action="store_true", help="only print the source")
    parser.add_argument("--jobs", type=int, default=1)
    given = parser.parse_args()
    kernels = [Kernel(seed) for seed in range(given.first, given.first + given.count)]
    if given.print:
        return print(source_of(kernels), end="")
    comparison, counts = Comparison({}, given.mode, given.keep), Counter()
    batches = [kernels[start:start + BATCH] for start in range(0, len(kernels), BATCH)]
    with ThreadPoolExecutor(given.jobs) as pool:
        for batch, verdicts in zip(batches, pool.map(comparison.verdicts, batches)):
            for kernel in batch:
                text = verdicts[kernel.name]
                counts[text.partition(":")[0]] += 1
                if text != SAME:
                    print(f"{kernel.name}: {text}", flush=True)
                if given.reduce and is_failure(text):
                    print("\n".join(comparison.reduce(kernel, batch)), flush=True)
    print("; ".join(f"{count} {text}" for text, count in counts.most_common()))
    return any(map(is_failure, counts))


if __name__ == "__main__":
    sys.exit(main())
