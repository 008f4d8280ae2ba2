"""A program lives and dies under clblame as it does without."""
import pytest

from assertions import assert_no_finding
from harness import POCL, ROOT, assert_at, run_in
from programs.hosts.support import (HOSTS, LINKED, LINKED_MOCK, LOADER, MOCK, ON_MOCK, TRACE, UNLINKED,
                                    allow_every_finding, assert_each_call_seen_once, compare)

IDLE = {
    "plain": [UNLINKED, "idle"],
    "loader-never-called": [UNLINKED, "idle", LOADER],
    "shell": ["sh", "-c", "echo one | cat; (exit 3); echo $?"],
    "compiler": ["sh", "-c", "echo 'int main(void) { return 0; }' | cc -xc - -o /dev/null && echo linked"],
}


@pytest.mark.parametrize("command", IDLE.values(), ids=IDLE)
def test_a_process_without_opencl_is_left_alone(tmp_path, command):
    bare = run_in(tmp_path, command, {}, preload=False)
    watched = run_in(tmp_path, command, TRACE | {"CLBLAME_EXITCODE": "9"})
    assert bare.status == 0 and bare.stdout
    assert (watched.status, watched.stdout, watched.stderr) == (0, bare.stdout, bare.stderr)
    assert list(tmp_path.iterdir()) == []


def test_the_linker_that_pocl_starts_leaves_no_log(tmp_path):
    folder = tmp_path / "run"
    result = run_in(folder, [LINKED, "plain"], POCL | {"POCL_CACHE_DIR": tmp_path / "empty-cache"})
    assert result.status == 0 and result.stderr == ""
    assert sorted(path.suffix for path in folder.iterdir()) == [".jsonl", ".log"]


@pytest.mark.parametrize("function, expect, mistakes", [
    ("throw_through_call_once", "caught from call_once", 0),
    ("throw_from_callback", "caught from a callback", 1),
    ("exit_thread", "thread exited", 1),
    ("cancel_thread", "thread cancelled", 2),
])
def test_a_cxx_plugin_unwinds_in_a_c_host(run, function, expect, mistakes):
    command = [UNLINKED, "plugins", HOSTS / "libunwinding.so", function]
    result = compare(run, command, ON_MOCK, expect=["destructor ran", expect])
    assert result.summary["launches"] > 0
    result.claim("kernel-name", count=mistakes)


@pytest.mark.sanitize
def test_a_mistake_is_traced_to_its_line_and_the_program_goes_on(run):
    result = compare(run, [LINKED_MOCK, "misspell"], ON_MOCK, expect=["sum 128"])
    culprit = result.finding("kernel-name")["culprit"]
    assert culprit["stack"][0]["function"] == "job_misspell"
    assert_at(culprit, "tests/programs/hosts/job.c", "misspell")
    assert_at(culprit, "tests/programs/hosts/linked.c", "mistake")


def test_frames_in_a_plugin_have_file_and_line(run):
    result = compare(run, [UNLINKED, "plugins", HOSTS / "libplugin.so", "plugin_misspell"])
    assert_at(result.finding("kernel-name")["culprit"], "tests/programs/hosts/plugin.c", "plugin")


def test_a_forked_child_that_makes_no_call_logs_nothing(run):
    result = compare(run, [LINKED, "fork-idle"], expect=["child status 0", "sum 256"])
    assert_no_finding(result)
    assert len(result.of_type("header")) == len(result.of_type("summary")) == 1


def test_a_forked_child_that_calls_opencl_gets_its_own_log(run, tmp_path):
    result = compare(run, [LINKED, "fork-call"], expect=["child status 0"])
    assert result.finding("fork")["culprit"]["call"] == "clCreateBuffer"
    logs = [log.read_text() for log in tmp_path.glob("*/clblame.*.log")]
    assert sorted("[fork]" in log for log in logs) == [False, True]


def test_a_fork_before_the_first_call_is_no_mistake(run):
    result = compare(run, [LINKED, "fork-first"], expect=["child status 0"])
    assert_no_finding(result)
    assert [summary["launches"] for summary in result.of_type("summary")] == [1, 1]


def test_exec_keeps_the_report_and_passes_on_no_descriptor(run):
    result = compare(run, [LINKED_MOCK, "exec", UNLINKED, "idle"], ON_MOCK, expect=["threads 1"])
    result.claim("kernel-name")


def test_an_opencl_program_after_exec_does_not_erase_the_report(run):
    result = compare(run, [LINKED_MOCK, "exec", LINKED_MOCK, "plain"], ON_MOCK)
    result.claim("kernel-name")
    assert "error[kernel-name]" in result.text
    assert result.summary["launches"] == 1


def test_logs_stay_where_they_began_after_chdir(run, tmp_path):
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    result = compare(run, [LINKED_MOCK, "chdir", elsewhere], ON_MOCK, {"CLBLAME_JSON": "clblame.%p.jsonl"})
    assert_at(result.finding("kernel-name")["culprit"], "tests/programs/hosts/job.c", "misspell")
    assert "error[kernel-name]" in result.text
    assert list(elsewhere.iterdir()) == []


def test_exit_from_another_thread(run):
    assert_no_finding(compare(run, [LINKED, "thread-exit"], status=7))


def test_the_process_ends_with_its_last_thread(run):
    # On the mock, because PoCL's workers would keep the process alive.
    result = compare(run, [LINKED_MOCK, "main-exit"], ON_MOCK, expect=["sum 256"], timeout=60)
    assert_at(result.finding("kernel-name")["culprit"], "tests/programs/hosts/job.c", "misspell")
    assert result.summary["launches"] == 2


def test_calls_from_an_exit_handler(run):
    result = compare(run, [LINKED, "atexit"], extra=TRACE, expect=["sum 256"])
    assert_each_call_seen_once(result)
    assert_no_finding(result)
    assert result.records[-1]["type"] == "summary" and result.summary["launches"] == 2


@pytest.mark.sanitize
def test_calls_from_callbacks(run):
    bare = run([HOSTS / "callbacks"], POCL, preload=False)
    result = run([HOSTS / "callbacks"], POCL | TRACE)
    assert bare.status == result.status == 0 and "sum 256" in bare.stdout
    assert sorted(result.stdout.splitlines()) == sorted(bare.stdout.splitlines())
    assert_each_call_seen_once(result)
    assert_no_finding(result)


def test_faults_that_the_program_handles_are_not_findings(run):
    # On the mock, because PoCL's compiler installs signal handlers of its own.
    assert_no_finding(compare(run, [LINKED_MOCK, "own-faults"], ON_MOCK, expect=["recovered"]))


def test_no_thread_of_clblame_takes_the_signals_of_the_program(run):
    assert_no_finding(compare(run, [LINKED_MOCK, "sigwait"], ON_MOCK, expect=["signal received"]))


@pytest.mark.parametrize("extra", [{}, TRACE | {"CLBLAME_LOG": "/dev/full"}], ids=["plain", "failing-log"])
def test_errno_is_what_the_driver_left(run, extra):
    command = [HOSTS / "random_calls", MOCK, 1, 300, "forgiving"]
    result = compare(run, command, ON_MOCK | {"SIMGPU_FRESH_HANDLES": 1}, extra,
                     expect=["context 0 errno 25", "clFinish 0 errno 0", "clSetKernelArg -49 errno 33"])
    assert result.errors
    allow_every_finding(result)


@pytest.mark.sanitize
@pytest.mark.parametrize("variant", ["svm", "sub-buffer", "sub-device", "clone", "link", "binary",
                                     "early-releases"])
def test_less_usual_objects_give_no_finding(run, variant):
    result = compare(run, [HOSTS / "features", variant], extra=TRACE, expect=["sum 128"])
    assert_each_call_seen_once(result)
    assert_no_finding(result)
    assert result.summary["launches"] == 1


def test_reference_counts_are_the_same(run):
    assert_no_finding(compare(run, [HOSTS / "lifetimes", "counts"], expect=["sum 4096"]))


@pytest.mark.parametrize("wait", ["finish", "read", "never"])
def test_destructor_callbacks_run_at_the_same_moment(run, wait):
    expect = ["destroyed the buffer", "destroyed the context"]
    assert_no_finding(compare(run, [HOSTS / "lifetimes", "destructors", wait], expect=expect))


def test_a_host_built_with_asan_needs_only_the_plain_preload(run):
    # PoCL's compiler leaks. The option goes in LSAN_OPTIONS so that ASAN_OPTIONS stays unset.
    env = POCL | {"ASAN_OPTIONS": None, "LSAN_OPTIONS": "detect_leaks=0"}
    result = compare(run, [HOSTS / "linked_asan", "misspell"], env, expect=["sum 128"])
    assert_at(result.finding("kernel-name")["culprit"], "tests/programs/hosts/linked.c", "mistake")


@pytest.mark.slow
def test_a_jvm(run):
    command = ["java", ROOT / "tests/programs/hosts/JvmHost.java", HOSTS / "libplugin_mock.so"]
    result = compare(run, command, ON_MOCK, expect=["total 19999992", "overflow caught", "sum 128"])
    assert_no_finding(result)
    assert result.summary["launches"] == 2
