"""Work that goes through extension functions leads to no false finding and no wrong "proven"."""
import pytest

from assertions import assert_no_finding
from programs.hosts.support import HOSTS, LOADER, MOCK, ON_MOCK, compare

HOST = HOSTS / "extensions"
LAUNCH = "clEnqueueNDRangeKernel"

each_enqueue = pytest.mark.parametrize(
    "extension", ["clEnqueueCommandBufferKHR", "clEnqueueMemcpyINTEL", "clEnqueuePaintMOCK"])


@pytest.mark.sanitize
@pytest.mark.parametrize("variant", ["nvidia-buffer", "unknown-buffer", "gl", "egl", "usm", "unknown-enqueue",
                                     "command-buffer", "il"])
def test_a_correct_use_gives_no_finding(run, variant):
    assert_no_finding(compare(run, [HOST, variant, MOCK], ON_MOCK, expect=["sum 128"]))


def test_a_command_buffer_on_pocl_gives_no_finding(run):
    assert_no_finding(compare(run, [HOST, "command-buffer", LOADER], expect=["sum 128"]))


def lose_device(run, extension, killer, certainty, extra=None):
    result = compare(run, [HOST, "lose-device", MOCK, extension, killer], ON_MOCK, extra, expect=["read -5"])
    return result.finding("device-fault", certainty)


@each_enqueue
@pytest.mark.parametrize("extra", [{}, {"CLBLAME_SYNC": "1"}], ids=["plain", "sync"])
def test_an_extension_that_kills_the_device_is_named(run, extension, extra):
    finding = lose_device(run, extension, "extension", "likely", extra)
    assert finding["culprit"]["call"] == extension, finding


@each_enqueue
@pytest.mark.parametrize("killer", ["before", "after"])
def test_a_harmless_extension_does_not_hide_the_launch_that_died(run, extension, killer):
    finding = lose_device(run, extension, killer, "proven")
    assert (finding["culprit"]["call"], finding["culprit"]["kernel"]) == (LAUNCH, "deadly"), finding
    assert finding["symptom"]["call"] == "clEnqueueReadBuffer" and finding["symptom"]["code"] == -5
