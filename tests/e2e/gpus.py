"""Each GPU driver that the tests of blame run on, and what is to be expected of it."""
from dataclasses import dataclass

import pytest

from assertions import assert_symptom, suspects_of
from harness import GPU_PERSONALITIES, REAL_GPU, line_of, simulated

READ, FINISH, WAIT = "clEnqueueReadBuffer", "clFinish", "clWaitForEvents"
# What each wait returns on a dead device. The drivers that are missing abort; rusticl's clFinish succeeds.
CODES = {
    "nvidia": {READ: -5, FINISH: -36, WAIT: -9999},
    "intel": {READ: -5, FINISH: -5, WAIT: -14},
    "rusticl": {READ: -5, WAIT: -14},
    "unknown": {READ: -5, FINISH: -5, WAIT: -14},
}
# For a fault among the launches of one in-order queue.
CERTAINTIES = {"rusticl": ("proven", "candidates"), "unknown": ("likely", "candidates")}


@dataclass
class Gpu:
    name: str

    @property
    def aborts(self):
        return self.name not in CODES

    def env(self, **settings):
        return {"PROBE_PLATFORM": REAL_GPU} if REAL_GPU else simulated(personality=self.name, **settings)

    def quick(self, **settings):
        """For programs whose kernels need not really run. One personality runs them all the same."""
        return self.env(**{"pocl": int(self.name == "nvidia")} | settings)

    def blames(self, result, source, tag="culprit", certainty=None):
        """Asserts one finding, with the tagged line among its suspects, and returns it and that suspect."""
        finding = result.finding("device-fault", certainty or CERTAINTIES.get(self.name, "proven"))
        named = [suspect for suspect in suspects_of(finding) if line_of(source, tag) == next(
            frame["line"] for frame in suspect["stack"] if frame.get("file", "").endswith(source))]
        assert named and finding["message"] and finding["next"], result.text
        return finding, named[0]

    def assert_seen(self, finding, call, source, tag="symptom"):
        if self.aborts:
            assert finding["symptom"]["signal"] == "SIGABRT"
            assert finding["symptom"].get("call") == (call if self.name == "intel-abort" else None)
        elif call in CODES[self.name]:
            assert_symptom(finding, call, CODES[self.name][call], source, tag)


def on_gpus(names):
    """A real card is taken to be NVIDIA's."""
    gpus = [Gpu(name) for name in names if name == "nvidia" or not REAL_GPU]
    return pytest.mark.parametrize("gpu", gpus, ids=[gpu.name for gpu in gpus])


on_each_gpu = on_gpus(GPU_PERSONALITIES)
on_each_gpu_that_lives = on_gpus(CODES)
