"""Holds the test driver's personalities to their descriptions. The library is not loaded here."""
import signal
import subprocess

import pytest

from harness import GPU_PERSONALITIES, printed, probe, program, simulated, simulated_only

pytestmark = simulated_only

DEAD = "-9999"


@pytest.fixture
def bare(run):
    return lambda command, **settings: run(command, simulated(**settings), preload=False)


@pytest.mark.parametrize("arguments, settings, failure", [
    ("far_write", {}, "clEnqueueReadBuffer returned -5"),
    ("ray_tracer", {}, "clFinish returned -36"),
    ("bad_access read", {}, "clWaitForEvents returned -9999"),
    ("bad_access null", {}, "clWaitForEvents returned -9999"),
    ("bad_access local", {}, "clWaitForEvents returned -9999"),
    ("bad_access misaligned", {}, "clWaitForEvents returned -9999"),
    ("private_memory", {}, "clEnqueueTask returned -5"),
    ("image_format", {}, "clEnqueueTask returned -5"),
    ("heavy_kernel heavy", {}, "clEnqueueNDRangeKernel returned -5"),
    ("released_object argument", {}, "clEnqueueTask returned -38"),
    ("kernel_name", {}, "clCreateKernel returned -46"),
    ("kernel_name", {"any_kernel_name": 1}, "clEnqueueTask returned -5"),
    ("constant_memory", {"strict_constant": 1}, "clEnqueueTask returned -5"),
    ("image_count samplers", {"samplers": 3}, "clEnqueueTask returned -5"),
    ("overcommit", {"memory": 64 << 20}, "clEnqueueReadBuffer returned -4"),
    ("countdown 30", {"time_limit": 0.5}, "clEnqueueReadBuffer returned -5"),
    ("far_write fixed", {"kill_at_launch": 1}, "clEnqueueReadBuffer returned -5"),
    ("far_write fixed", {"refuse_read": 1}, "clEnqueueReadBuffer returned -5"),
])
def test_where_a_mistake_shows(bare, arguments, settings, failure):
    result = bare(probe(*arguments.split()), **settings)
    assert (result.status, result.stderr.splitlines()[-1]) == (1, failure)


@pytest.mark.parametrize("command", [
    program("driver_answers", "near-overruns"), probe("constant_memory"), probe("overcommit"),
], ids=["near-overruns", "large-constant", "untouched-buffers"])
def test_mistakes_that_show_nowhere(bare, command):
    assert bare(command).status == 0


def test_a_light_kernel_runs_with_more_than_its_stated_group_size(bare):
    result = bare(probe("heavy_kernel", "light"))
    assert (result.status, printed(result)["limit"], printed(result)["size"]) == (0, "256", "1024")


def test_exactly_the_local_limit_is_refused_and_the_device_lives(bare):
    result = bare(program("driver_answers", "local-memory"))
    said = printed(result)
    assert (result.status, said["unset"], said["full"], said["full_launch"]) == (0, "1", "49156", "-5")


def test_limits(bare):
    assert printed(bare(program("driver_answers", "limits"))) == {
        "device": "Simulated GPU", "is_gpu": "1", "memory": "150109880320", "local_memory": "49152",
        "constant_memory": "65536", "group_size": "1024", "time_limit": "0"}
    small = printed(bare(program("driver_answers", "limits"), local_memory=1024, group_size=64, time_limit=2))
    assert (small["local_memory"], small["group_size"], small["time_limit"]) == ("1024", "64", "1")


def test_argument_information_needs_the_build_option(bare):
    plain = printed(bare(program("program_queries", "other")))
    assert (plain["options"], plain["argument_info"]) == ("-DUNUSED=1", "-19")
    bare_build = printed(bare(program("program_queries", "none")))
    assert (bare_build["options"], bare_build["argument_info"]) == ("", "-19")
    assert printed(bare(program("program_queries", "asked")))["argument"] == "cells"


def test_a_healthy_device_tells_the_truth(bare):
    said = printed(bare(program("driver_answers", "statuses")))
    assert (said["gated"], said["started"], said["waited"], said["took_time"]) == ("3", "1", "0", "1")


@pytest.mark.parametrize("variant, waits", [
    ("alone", ["0"] * 3 + [DEAD] * 3),
    ("out-of-order", ["0"] * 3 + [DEAD] * 3),
    ("older", [DEAD] * 6),
])
def test_evidence_after_the_fourth_of_six_launches_faults(bare, variant, waits):
    said = printed(bare(program("driver_evidence", variant)))
    assert said["waits"].split() == waits
    assert said["statuses"].split() == said["profiles"].split() == [DEAD] * 6
    assert said["callbacks"].split() == ["0"] * 6
    assert said["marks"] == "1 2 3 0 0 0"


def test_the_device_is_dead_for_every_context(bare):
    said = printed(bare(program("driver_evidence", "alone")))
    assert (said["finish"], said["later_launch"], said["new_context"]) == ("-36", "0", DEAD)
    assert (said["foreign_read"], said["foreign_data"]) == ("-5", "-1")
    assert "CL_COMMAND_READ_BUFFER" in said["context_callback"]


def test_a_driver_that_hangs_once_dead(bare):
    result = bare(program("driver_evidence", "hang"), hang_when_dead=1)
    assert (result.status, printed(result)["finish"]) == (-signal.SIGALRM, "-36")
    assert "statuses" not in printed(result)


def test_a_cancelled_command_leaves_the_device_alive(bare):
    result = bare(program("user_events", "cancelled", "fixed"))
    assert (result.status, printed(result)["wait"]) == (0, "-14")


@pytest.mark.parametrize("variant, status", [("own", -signal.SIGSEGV), ("callback", -signal.SIGSEGV),
                                             ("handler-before", 0)])
def test_a_crash_of_the_host_is_not_caught(bare, variant, status):
    assert bare(program("crashes", variant)).status == status


@pytest.mark.parametrize("runtime", ["libasan.so", "libtsan.so"])
def test_a_fault_is_caught_under_a_sanitizer(run, runtime):
    path = subprocess.check_output(["cc", f"-print-file-name={runtime}"], text=True).strip()
    if path == runtime:
        pytest.skip(f"{runtime} is not installed")
    quiet = {"ASAN_OPTIONS": "detect_leaks=0", "TSAN_OPTIONS": "report_bugs=0"}
    result = run(probe("far_write"), simulated() | quiet | {"LD_PRELOAD": path}, preload=False)
    assert (result.status, result.stderr) == (1, "clEnqueueReadBuffer returned -5\n")


@pytest.mark.parametrize("personality, identity, vendor_queries", [
    ("nvidia", "NVIDIA CUDA|NVIDIA Corporation|OpenCL 3.0 CUDA 13.0.100|NV|"
               "NVIDIA Corporation|OpenCL 3.0 CUDA|580.178.04|0x10de", "100"),
    ("amd", "AMD Accelerated Parallel Processing|Advanced Micro Devices, Inc.|OpenCL 2.1 AMD-APP (3581.0)|"
            "AMD|Advanced Micro Devices, Inc.|OpenCL 2.0 |3581.0 (HSA1.1,LC)|0x1002", "010"),
    *[(name, "Intel(R) OpenCL Graphics|Intel(R) Corporation|OpenCL 3.0 |INTEL|"
             "Intel(R) Corporation|OpenCL 3.0 NEO |25.18.33578|0x8086", "001")
      for name in ("intel", "intel-abort")],
    ("rusticl", "rusticl|Mesa/X.org|OpenCL 3.0 |MESA|AMD|OpenCL 3.0 |25.2.0|0x1002", "000"),
    ("unknown", "Unknown|clblame tests|OpenCL 3.0 Unknown|Unknown|"
                "clblame tests|OpenCL 3.0 Unknown|1.0|0x1ffff", "000"),
])
def test_identity(bare, personality, identity, vendor_queries):
    said = printed(bare(program("driver_answers", "identity"), personality=personality))
    assert (said["identity"], said["vendor_queries"], said["tagged"]) == (identity, vendor_queries, "0")


@pytest.mark.parametrize("personality, variant, settings, answers", [
    ("amd", "limits", {}, {"group_size": "256"}),
    ("amd", "groups", {}, {"of_1024": "1024", "of_2048": "-55", "uneven": "-54"}),
    ("amd", "default-queue", {}, {"same": "1", "references": "2", "third_release": "-36"}),
    ("amd", "svm", {"refuse_svm": 2}, {"allocation_1": "1", "allocation_2": "0", "allocation_3": "0"}),
    ("intel", "planes", {}, {"plane_0": "64x32", "plane_1": "32x16"}),
    ("rusticl", "device-address", {}, {"written": "1"}),
    ("unknown", "groups", {}, {"uneven": "-54"}),
    ("unknown", "non-uniform", {}, {"uneven": "100"}),
    ("nvidia", "identity", {"icd2": 1}, {"tagged": "1"}),
])
def test_features(bare, personality, variant, settings, answers):
    result = bare(program("driver_answers", variant), personality=personality, **settings)
    assert result.status == 0, result.stderr
    assert answers.items() <= printed(result).items()


@pytest.mark.parametrize("variant", ["default-queue", "planes", "device-address", "non-uniform"])
def test_features_that_nvidia_lacks(bare, variant):
    assert bare(program("driver_answers", variant)).status == 1


@pytest.mark.parametrize("personality", GPU_PERSONALITIES)
def test_transfers_move_bytes_in_order_without_pocl(bare, personality):
    for seed in range(5):
        result = bare(program("driver_answers", "transfers"), personality=personality, pocl=0, seed=seed)
        assert printed(result)["values"] == "0 1 7 3"


@pytest.fixture(params=[{}, {"pocl": 0}, {"pocl": 0, "seed": 4}, {"pocl": 0, "seed": 7}],
                ids=["pocl", "no-pocl", "slow-device", "fast-device"])
def script(bare, request):
    """Runs words of driver_script; what it printed comes back with its status and its stderr."""
    def play(personality, words, **settings):
        result = bare(program("driver_script", *words.split()), personality=personality,
                      **request.param | settings)
        return printed(result) | {"status": result.status, "stderr": result.stderr}
    return play


def assert_says(said, **expected):
    assert {name: said.get(name) for name in expected} == expected, said


# The gate keeps the fault from striking before all is enqueued.
THIRD_OF_FOUR = "gated good mark good mark bad mark good mark open "
ABORTED = -signal.SIGABRT


@pytest.mark.parametrize("personality", GPU_PERSONALITIES)
def test_a_correct_program_completes(script, personality):
    words = "gated good mark queue dependent good unordered dependent good good open wait-all statuses read"
    assert_says(script(personality, words), wait_all="0", statuses="0 0 0 0", read="0", status=0)


def test_nvidia_in_every_mode(script):
    assert_says(script("nvidia", THIRD_OF_FOUR + "finish waits marks handler"),
                finish="-36", waits=f"0 0 {DEAD} {DEAD}", marks="1 2 0 0", hsa="absent")


@pytest.mark.parametrize("wait", ["finish", "read", "waits", "pause"])
def test_amd_aborts_on_another_thread_and_no_wait_returns(script, wait):
    said = script("amd", "handler " + THIRD_OF_FOUR + wait)
    assert_says(said, status=ABORTED, aborting_thread="other", hsa="local", fault=f"{4 << 24} 1",
                marks="1 2 0 0", **{wait: None})
    assert "0" not in said["statuses"].split()
    assert said["stderr"].startswith("Memory access fault by GPU node-1 ")


def test_amd_completes_a_batch_at_a_time(script):
    assert_says(script("amd", "handler gated good flush good bad open pause"), statuses="0 2 2")
    assert_says(script("amd", "good good mark await-mark handler gated bad open pause"), statuses="0 0 2")
    # Without a gate, the fault may strike before its launch has an event to ask about.
    assert script("amd", "good good mark await-mark handler bad pause")["statuses"].startswith("2 2")


def test_amd_flushes_for_a_status_query(script):
    assert_says(script("amd", "good mark await-mark statuses sleep sleep statuses"), statuses="0")


def test_amd_blocks_for_ever_if_a_handler_accepts_the_fault(script):
    said = script("amd", "rescuing-handler bad alarm finish")
    assert_says(said, status=-signal.SIGALRM, finish=None, stderr="")


def test_amd_refuses_local_memory_only_in_the_event(script):
    assert_says(script("amd", "good large-local dependent good finish statuses read waits"),
                finish="0", statuses="0 -59 0", read="0", waits="0 -14 0")


def test_amd_gives_the_page_of_a_near_overrun(bare):
    result = bare(program("driver_script", "handler", "near", "finish"), personality="amd", slack=0)
    assert printed(result)["fault"] == "4096 1"


def test_amd_aborts_on_a_hang(bare):
    result = bare(probe("countdown", "30"), personality="amd", time_limit=0.2)
    assert result.status == ABORTED and "reason :GPU Hang" in result.stderr


@pytest.mark.parametrize("personality, child", [("amd", "crashed"), ("intel", "read")])
def test_pinned_memory_in_a_forked_child(script, personality, child):
    assert_says(script(personality, "fork"), child=child)


def test_intel_notices_a_hang_only_in_a_wait(script):
    assert_says(script("intel", "good mark good mark bad mark good mark finish read statuses marks"),
                finish="-5", read="-5", statuses="0 0 2 2", marks="1 2 0 0")
    assert_says(script("intel", THIRD_OF_FOUR + "waits statuses"),
                waits="0 0 -14 -14", statuses="0 0 -777 -777")


def test_intel_fails_innocent_queues_and_all_the_rest_of_a_list(script):
    assert_says(script("intel", "good bad queue good finish wait-last statuses"),
                finish="-5", wait_last="-14", statuses="0 2 -777")
    assert_says(script("intel", "gated bad queue good finish open wait-all statuses"),
                finish="0", wait_all="-14", statuses="-777 -777")


def test_intel_may_fail_the_wait_for_a_finished_launch(script):
    assert_says(script("intel", "good bad finish waits", finished_waits_fail=1), waits="-14 -14")


@pytest.mark.parametrize("wait", ["finish", "read", "waits"])
def test_intel_aborts_on_the_waiting_thread(script, wait):
    said = script("intel-abort", THIRD_OF_FOUR + wait)
    assert_says(said, status=ABORTED, aborting_thread="main", marks="1 2 0 0")
    assert said["stderr"].startswith("Segmentation fault from GPU at 0x")


def test_intel_does_not_abort_without_a_wait(script):
    assert_says(script("intel-abort", "bad flush sleep statuses"), status=0, statuses="2")


@pytest.mark.parametrize("personality", ["rusticl", "unknown"])
def test_nothing_runs_before_a_flush(script, personality):
    assert_says(script(personality, "good mark sleep statuses marks"), statuses="3", marks="0")
    assert_says(script(personality, "good mark flush await-mark marks"), marks="1")


def test_rusticl_fails_the_whole_batch_and_its_reads_land(script):
    said = script("rusticl", "good flush " + THIRD_OF_FOUR + "finish marks good read statuses waits")
    assert_says(said, finish="0", read="-5", marks="1 2 3 4", statuses="0 -5 -5 -5 -5 -5",
                waits="0 -14 -14 -14 -14 -14")


def test_rusticl_may_learn_of_a_reset_one_batch_late(script):
    assert_says(script("rusticl", "good bad finish good finish statuses", late_reset=1), statuses="0 0 -5")
    assert_says(script("rusticl", "good bad read statuses", late_reset=1), read="-5", statuses="-5 -5")


def test_rusticl_fails_all_that_follows_a_cancelled_command(script):
    assert_says(script("rusticl", "good gated good good cancel finish statuses"), statuses="0 -14 -14")


def test_unknown_fails_finished_launches_and_its_reads_land(script):
    said = script("unknown", THIRD_OF_FOUR + "finish statuses marks")
    assert_says(said, finish="-5", marks="1 2 3 4")
    assert said["statuses"] in ("-5 0 -5 -5", "-5 -5 -5 -5")


@pytest.mark.parametrize("fault, settings", [("deadly", {}), ("good", {"kill_at_launch": 2})])
def test_other_ways_to_plant_a_fault_without_pocl(bare, fault, settings):
    result = bare(program("driver_script", "good", fault, "good", "waits"), pocl=0, **settings)
    assert printed(result)["waits"] == f"0 {DEAD} {DEAD}"


@pytest.mark.parametrize("personality, words", [
    ("nvidia", "gated good mark good mark queue gated bad open finish marks"),
    ("intel", "unordered gated good gated bad open finish statuses"),
    ("unknown", "unordered good bad good finish statuses"),
])
def test_the_seed_varies_what_had_finished_at_the_fault(bare, personality, words):
    outcomes = {bare(program("driver_script", *words.split()), personality=personality, pocl=0,
                     seed=seed).stdout for seed in range(1, 25)}
    assert len(outcomes) > 1
