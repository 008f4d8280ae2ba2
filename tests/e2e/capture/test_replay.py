"""A replay computes what the captured launch computed, and fails as it failed."""
import shutil
import signal

import pytest

from harness import POCL, run_in, simulated

needs_oclgrind = pytest.mark.skipif(not shutil.which("oclgrind"), reason="Oclgrind is not installed")


@pytest.mark.sanitize
@pytest.mark.parametrize("variant", ["values", "twice", "sub-buffers", "host-flags", "images", "svm"])
def test_each_kind_of_argument(capture, variant):
    captured = capture("data", variant)
    captured.assert_faithful()
    assert captured.gaps == [] and captured.run.errors == []


def test_a_sub_buffer_brings_its_neighbours(capture):
    folder = capture("data", "sub-buffers").folder
    assert sorted(path.name for path in folder.glob("*.bin")) == ["buffer_1.bin", "buffer_2.bin"]
    whole = (folder / "buffer_2.bin").read_bytes()
    assert len(whole) == 8192 and any(whole[:64]) and any(whole[-64:])


def test_sub_buffers_of_a_released_buffer(capture):
    captured = capture("data", "orphans", device=simulated())
    captured.assert_faithful()
    [gap] = captured.gaps
    assert "buffer 2 outside the launch's arguments" in gap


def test_a_host_pointer_keeps_its_alignment(capture):
    code = (capture("data", "host-flags").folder / "replay.c").read_text()
    assert 'host_buffer(0, 256, "buffer_2.bin", 132)' in code


def test_only_the_allocations_in_reach_are_taken(capture):
    folder = capture("data", "svm").folder
    assert sorted(path.name for path in folder.glob("svm_*")) == ["svm_2.bin", "svm_3.bin", "svm_4.bin"]


def test_large_buffers(capture):
    captured = capture("data", "large")
    captured.assert_faithful()
    [zeroes] = [path for path in captured.folder.glob("*.bin") if path.stat().st_size == 20 << 20]
    assert zeroes.stat().st_blocks < 100


def test_a_fault_crashes_the_replay_on_a_cpu(capture):
    captured = capture("probes/far_write")
    captured.run.claim("device-fault")
    assert captured.run.status == captured.replay().status == -signal.SIGSEGV


def test_a_dead_device_repeats_on_a_gpu_and_under_oclgrind(capture):
    captured = capture("probes/far_write", device=simulated())
    finding = captured.run.finding("device-fault")
    assert (finding["culprit"]["kernel"], finding["certainty"]) == ("scatter", "proven")
    replay = captured.replay()
    assert replay.status == 1 and "clEnqueueReadBuffer returned -5" in replay.stderr
    if shutil.which("oclgrind"):
        checked = captured.replay(under=["oclgrind", "--max-errors", "1"])
        assert "Invalid write of size 4" in checked.stderr and "Kernel: scatter" in checked.stderr


@pytest.mark.parametrize("probe, launch, code", [
    ("local_memory", 5, -5), ("image_format", 1, -5), ("released_object", 1, -38), ("kernel_arg", 1, -52)])
def test_a_refused_launch_is_refused_again(capture, probe, launch, code):
    captured = capture(f"probes/{probe}", device=simulated(), env={"CLBLAME_LAUNCH": launch})
    captured.run.claim(probe.replace("_", "-"), "likely" if probe == "image_format" else "proven")
    replay = captured.replay()
    assert captured.run.status == replay.status == 1
    assert f"returned {code}" in captured.run.stderr
    assert f"clEnqueueNDRangeKernel returned {code}" in replay.stderr


@needs_oclgrind
def test_oclgrind_finds_the_line(capture):
    replay = capture("data", "overrun").replay(under=["oclgrind"])
    assert "device: Oclgrind" in replay.stdout
    assert "Invalid read of size 4" in replay.stderr and "At line 4" in replay.stderr


@needs_oclgrind
def test_oclgrind_agrees_with_a_correct_launch(capture):
    capture("data", "values").assert_faithful(under=["oclgrind"])


@needs_oclgrind
def test_buffers_stand_in_for_svm_unless_it_holds_pointers(capture):
    capture("data", "flat-svm").assert_faithful(under=["oclgrind"])
    linked = capture("data", "svm").replay(under=["oclgrind"])
    assert linked.status == 2 and "needs a device with SVM" in linked.stderr


def test_the_original_kernel_is_captured_while_a_checked_one_runs(capture):
    captured = capture("probes/far_write", env={"CLBLAME_BOUNDS": 1})
    captured.run.claim("out-of-bounds")
    assert captured.replay().status == -signal.SIGSEGV


def test_the_command_line_of_a_replay(capture, tmp_path):
    captured = capture("data", "twice")
    assert captured.replay(POCL["PROBE_PLATFORM"]).status == 0
    for argument, complaint in [("Nonesuch", "contains Nonesuch"), ("--help", "usage")]:
        refused = captured.replay(argument)
        assert refused.status == 2 and complaint in refused.stderr
    assert run_in(tmp_path / "elsewhere", [captured.moved() / "replay"], POCL, preload=False).status == 0
    (captured.moved() / "buffer_2.bin").write_bytes(b"short")
    assert "too few bytes in buffer_2.bin" in captured.replay().stderr
