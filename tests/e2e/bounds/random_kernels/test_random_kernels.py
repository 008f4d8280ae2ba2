"""Generated kernels give the same bits when checked. Oclgrind vouches for the generator itself."""
import re
from itertools import islice

import pytest

from e2e.bounds.random_kernels import compare
from e2e.bounds.random_kernels.program import Kernel, faulty_kernels, source_of
from e2e.bounds.random_kernels.tree import MISSING_BARRIER, MISSING_INITIALIZATION, RACE
from e2e.bounds.support import RUN_KERNELS

LONG_MODES = "races", "uninitialized", "all"
MODES = ["bounds", *(pytest.param(mode, marks=pytest.mark.slow) for mode in LONG_MODES)]
QUICK = range(12)
LONG = [pytest.param(range(first, first + compare.BATCH), marks=pytest.mark.slow, id=f"from-{first}")
        for first in range(25, 250, compare.BATCH)]
# Seeds whose twins give other bits. NVIDIA's assembler fuses another product with a sum. rusticl 22 gets a
# call of the kernel's own overload of mix wrong when bare.
DIFFERENT_ON = {"NVIDIA": {11, 77}, "rusticl": {11}}
OCLGRIND = ["oclgrind", "--data-races", "--uniform-writes", "--uninitialized", "--max-errors", "1000000",
            "--build-options", "-cl-opt-disable"]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("seeds", [pytest.param(QUICK, id="quick"), *LONG])
def test_checked_kernels_give_the_bare_results(device, mode, seeds):
    seeds = [seed for seed in seeds if seed not in DIFFERENT_ON.get(device["PROBE_PLATFORM"], ())]
    verdicts = compare.Comparison(device, mode).verdicts([Kernel(seed) for seed in seeds])
    assert {name: text for name, text in verdicts.items() if compare.is_failure(text)} == {}
    assert list(verdicts.values()).count(compare.SAME) > 0.75 * len(seeds)


def faulted_by_oclgrind(run, tmp_path, kernels):
    (tmp_path / "kernels.cl").write_text(source_of(kernels))
    result = run([*OCLGRIND, RUN_KERNELS, "-w", tmp_path / "kernels.cl"], {"PROBE_PLATFORM": "Oclgrind"},
                 preload=False)
    assert len(compare.hashes(result.stdout)) == len(kernels), result.stderr
    return set(re.findall(r"Kernel: (\w+)", result.stderr))


def without_floats(kernels):
    """Oclgrind's search for uninitialised values gives up at fract."""
    return [kernel for kernel in kernels if kernel.choices.is_exact]


@pytest.mark.parametrize("seeds", [pytest.param(QUICK, id="quick"), *LONG])
def test_kernels_are_correct(run, tmp_path, seeds):
    assert faulted_by_oclgrind(run, tmp_path, without_floats(map(Kernel, seeds))) == set()


@pytest.mark.parametrize("fault", [RACE, MISSING_BARRIER, MISSING_INITIALIZATION])
@pytest.mark.parametrize("seeds", [pytest.param(QUICK, id="quick"), *LONG])
def test_planted_fault_is_sure_to_happen(run, tmp_path, seeds, fault):
    kernels = without_floats(islice(faulty_kernels(fault, 10 * seeds[0]), len(seeds)))
    assert source_of(kernels).count(f"/* @{fault} */") == len(kernels) > 0
    assert faulted_by_oclgrind(run, tmp_path, kernels) == {kernel.name for kernel in kernels}


@pytest.mark.allows("out-of-bounds")
def test_faulty_kernel_fails_the_comparison(device):
    kernel = Kernel(1)
    for block in kernel.tree.blocks():
        block.clear()
    kernel.tree.parts.insert(-1, "out[gid] += input[250 + zero] & zero;")
    [text] = compare.Comparison(device, "bounds").verdicts([kernel]).values()
    assert compare.is_failure(text) and text.startswith("out-of-bounds: ")
