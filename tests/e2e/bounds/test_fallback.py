"""The rewriter as a process, its cache, and each reason for which the original runs instead."""
import stat

import pytest

from e2e.bounds.rewriter import REWRITER
from e2e.bounds.support import (ALWAYS_TWINS, BUILDS, CHECKED, LAUNCHES, PUT, assert_all_checked, kernels,
                                notices)
from harness import GPU, POCL, simulated_only
from programs.hosts.support import HOSTS, LOADER, MOCK, ON_MOCK

SIMPLE = '#include "arguments.h"\nkernel void test_simple(ARGUMENTS) { out[get_global_id(0)] = %s; }\n'


def assert_original_ran(run, command, result, reason):
    assert (result.status, result.stdout) == (0, run(command, POCL, preload=False).stdout)
    assert (result.summary["checked_launches"], result.summary["launches"]) == (0, 1)
    assert "runs unchecked" in notices(result) and reason in notices(result)


@pytest.mark.sanitize
@pytest.mark.parametrize("script, reason", [
    (None, "this mode is missing"),
    ("kill -KILL $$", "crashed with SIGKILL"),
    ("exit 3", "failed with status 3"),
    ("true", "reply is damaged"),
    (f"{REWRITER} | head -c 1000", "reply is damaged"),
    (r"printf 'refusal 25\nthe request has no source\0'", "another version of clblame (protocol 1, not"),
    (f"{REWRITER} | sed -z '2s/^./c/'", "another version of clblame (protocol 99, not"),
    ("exec sleep 1000", "took longer than"),
])
def test_rewriter_that_fails(run, install, script, reason):
    limit = {"CLBLAME_REWRITE_SECONDS": "0.2"} if "longer" in reason else {}
    result = run([LAUNCHES, "correct"], install(script) | limit)
    assert_original_ran(run, [LAUNCHES, "correct"], result, reason)


def test_twin_that_the_driver_rejects(run, install):
    result = run([LAUNCHES, "correct"], install(f"{REWRITER} | sed 's/typedef/typo_ef/'"))
    assert_original_ran(run, [LAUNCHES, "correct"], result, "the driver did not build its twin (error")


def test_twin_that_cannot_take_the_group_size(run, install, tmp_path):
    """A CPU has no shortage of registers, so this twin is made to ask for another size."""
    hinted = "__attribute__((work_group_size_hint(8, 1, 1))) kernel"
    (tmp_path / "main.cl").write_text((SIMPLE % "in[1]").replace("kernel", hinted))
    command = kernels(tmp_path / "main.cl")
    env = install(f"{REWRITER} | sed s/work_group_size_hint/reqd_work_group_size/")
    result = run(command, env | ALWAYS_TWINS)
    assert_original_ran(run, command, result, "try a smaller work-group")


def test_source_that_only_the_driver_can_parse(run, tmp_path):
    (tmp_path / "main.cl").write_text(SIMPLE % "_cl_abs(zero - 3)")
    command = kernels(tmp_path / "main.cl")
    assert_original_ran(run, command, run(command, POCL | CHECKED), "libclang cannot parse it: <source>:2: ")


def test_source_over_the_limit(run, tmp_path):
    (tmp_path / "main.cl").write_text(SIMPLE % "1" + " " * (16 << 20))
    command = kernels(tmp_path / "main.cl")
    assert_original_ran(run, command, run(command, POCL | CHECKED), "over the limit of 16 MiB")


def test_program_from_il(run):
    result = run([HOSTS / "extensions", "il", MOCK], ON_MOCK | CHECKED)
    assert "sum 128" in result.stdout
    assert "runs unchecked: its program was made from IL" in notices(result)


def test_launches_in_a_command_buffer_are_owned_up_to(run):
    result = run([HOSTS / "extensions", "command-buffer", LOADER], POCL | CHECKED)
    assert "sum 128" in result.stdout
    assert "kernels in command buffers run unchecked" in notices(result)


def test_access_that_cannot_be_checked_is_owned_up_to(run, tmp_path):
    (tmp_path / "main.cl").write_text(SIMPLE % "(int[]){4, 5}[zero]")
    result = run(kernels(tmp_path / "main.cl"), POCL | CHECKED)
    assert_all_checked(result)
    assert "not checked: <source>:2: this access to a temporary" in notices(result)


@pytest.mark.slow
def test_more_faulty_places_than_the_results_hold(run, tmp_path):
    (tmp_path / "main.cl").write_text(SIMPLE % " + ".join(f"in[{250 + i}]" for i in range(520)))
    result = run(kernels(tmp_path / "main.cl"), POCL | CHECKED)
    assert result.finding("out-of-bounds")["access"]["count"] == 512 * 64
    assert "bad accesses in more than 512 places" in notices(result)


def test_rewriter_inherits_nothing_and_the_program_sees_no_child(run, install, tmp_path):
    seen = tmp_path / "seen"
    env = install(f"(env; ls /proc/$$/fd) > {seen}\nexec {REWRITER}")
    result = run(["sh", "-c", f"exec 7</dev/null; exec {LAUNCHES} children"], env)
    assert result.stdout == "0 signals, no child\n"
    lines = seen.read_text().splitlines()
    assert "7" not in lines and "2" in lines
    assert not [line for line in lines if line.startswith(("LD_PRELOAD", "CLBLAME"))]


def test_cache_spares_the_rewriter_until_an_included_file_changes(run, install, tmp_path, own_cache):
    tally = tmp_path / "tally"
    env = install(f"echo >> {tally}\nexec {REWRITER}")
    (tmp_path / "near").mkdir()
    (tmp_path / "main.cl").write_text('#include "index.h"\n' + SIMPLE % "in[INDEX]")

    def rewrites_and_errors():
        tally.write_text("")
        result = run(kernels(tmp_path / "main.cl", options=f"-I{tmp_path}/near -I{tmp_path}"), env)
        assert_all_checked(result)
        return len(tally.read_text()), len(result.allow("out-of-bounds"))

    (tmp_path / "index.h").write_text("#define INDEX 249\n")
    assert [rewrites_and_errors(), rewrites_and_errors()] == [(1, 0), (0, 0)]
    (tmp_path / "index.h").write_text("#define INDEX 250\n")
    assert [rewrites_and_errors(), rewrites_and_errors()] == [(1, 1), (0, 1)]
    (tmp_path / "near" / "index.h").write_text("#define INDEX 249\n")
    assert rewrites_and_errors() == (1, 0)

    entry = max(own_cache.iterdir(), key=lambda path: path.stat().st_mtime_ns)
    assert (stat.S_IMODE(own_cache.stat().st_mode), stat.S_IMODE(entry.stat().st_mode)) == (0o700, 0o600)
    entry.write_bytes(entry.read_bytes().replace(b"249", b"999"))
    assert rewrites_and_errors() == (1, 0)


@pytest.mark.parametrize("version, start", [(1, b"key 12345\nPortable"), (99, b"clblame\0c")])
def test_cache_entry_of_another_version_is_made_again(run, own_cache, version, start):
    def checked_run():
        result = run([LAUNCHES, "correct"], POCL | CHECKED)
        assert_all_checked(result)
        return notices(result)

    assert checked_run() == ""
    [entry] = own_cache.iterdir()
    current = entry.read_bytes()
    entry.write_bytes(start + current[len(start):])
    [line] = checked_run().splitlines()
    assert f"a cached twin is from another version of clblame (format {version}, not" in line
    assert entry.read_bytes() == current
    assert checked_run() == ""


def test_a_new_pass_needs_only_its_file_and_a_row(run, install, tmp_path):
    """counting_pass.c prints how many sites of each kind work-item 0 has passed when it leaves the kernel."""
    (tmp_path / "main.cl").write_text("""#include "arguments.h"
        kernel void test_end(ARGUMENTS) {
            local int shared;
            for (int i = 0; i < 3; i++) { shared = 1; barrier(CLK_LOCAL_MEM_FENCE); }
            out[get_global_id(0)] += shared + in[COUNT];
        }
        kernel void test_return(ARGUMENTS) {
            if (!zero) return; else atomic_inc(out);
        }""")
    env = install(f"exec {LAUNCHES.parent}/counting-rewriter")
    result = run(kernels(tmp_path / "main.cl"), env | ALWAYS_TWINS)
    assert_all_checked(result)
    assert [line for line in result.stdout.splitlines() if line.startswith("line")] == [
        "line 6: 1 3 1 0 3", "line 8: 0 0 0 0 0"]
    assert result.finding("out-of-bounds")["access"]["line"] == 5


def test_cache_that_others_can_write_is_not_used(run, own_cache):
    own_cache.mkdir(parents=True)
    own_cache.chmod(0o777)
    result = run([LAUNCHES, "correct"], POCL | CHECKED)
    assert_all_checked(result)
    assert "is not private to this user" in notices(result)
    assert list(own_cache.iterdir()) == []


@simulated_only
@pytest.mark.parametrize("device", [pytest.param(POCL, id="crash"), pytest.param(GPU, id="dead-device")])
def test_report_of_a_death_says_whether_a_twin_was_running(run, install, device):
    def launch(index):
        return [BUILDS, "options", f"-DINDEX={index}", "source", PUT, "build", "all", "launch", 0]

    # The kernel is correct, and this rewriter breaks its twin.
    deadly = "*(volatile global int *)8"
    env = install(f"{REWRITER} | sed 's/0x0000000000000000000000001/({deadly})/'") | device
    twin = run(launch("0x0000000000000000000000001"), env).finding("device-fault", "likely")
    assert "checked twin was running" in str(twin["details"]) and "without --bounds" in str(twin["details"])
    assert "--all" in twin["next"]
    original = run(launch("_cl_abs(1L<<44)"), env).finding("device-fault")
    assert "twin" not in str(original["details"]) and "ran unchecked" in original["next"]


@simulated_only
def test_report_names_a_twin_that_the_driver_dies_of_before_it_starts(run, install):
    missing = '({ __asm__ volatile(".long no_such_symbol - ."); 0; })'
    env = install(f"{REWRITER} | sed 's/0x{1:060}/{missing:<62}/'") | POCL
    result = run([BUILDS, "options", f"-DINDEX=0x{1:060}", "source", PUT, "build", "all", "launch", 0], env)
    details = str(result.finding("unexplained", "likely")["details"])
    assert "(its checked twin)" in details and "without --bounds" in details
