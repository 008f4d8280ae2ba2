"""The logs stay small when a fault repeats for days, and whole when the process is killed."""
import json
import os
import signal
import subprocess
import time

import pytest

from harness import PRELOAD, printed, simulated
from stress.long_running.support import ON_NULL, long_program

MILLION = 10**6


def repeat_mistake(mistake, times):
    return long_program("repeat_mistake", mistake, times)


def log_sizes(tmp_path):
    sizes = [log.stat().st_size for log in tmp_path.glob("*/clblame.*")]
    assert len(sizes) == 2
    return sizes


@pytest.mark.parametrize("mistake, env, rule", [
    ("argument", ON_NULL, "kernel-arg"),
    pytest.param("kernel-name", simulated(), "kernel-name", marks=pytest.mark.slow),
    pytest.param("work-size", simulated(), "work-size", marks=pytest.mark.slow),
    ("dead", simulated(kill_at_launch=1), "device-fault"),
])
def test_a_million_repeats_are_one_report(run, tmp_path, mistake, env, rule):
    result = run(repeat_mistake(mistake, MILLION), env)
    assert printed(result)["failures"] == str(MILLION)
    [counted] = result.summary["counts"]
    assert counted["rule"] == rule and counted["count"] >= MILLION
    assert max(log_sizes(tmp_path)) < 8 * 1024
    assert len(result.stderr.splitlines()) == 1


def test_one_line_reached_by_endless_stacks_is_a_few_reports(run):
    few, many = (run(repeat_mistake("stacks", repeats), ON_NULL) for repeats in (100, MILLION // 10))
    assert sum(counted["count"] for counted in many.summary["counts"]) == MILLION // 10
    assert len(many.summary["counts"]) <= 20
    assert len(many.text) - len(few.text) < 100 and len(many.records) == len(few.records)


def kill_at_work(folder, delay):
    """Kills four threads that are logging as fast as they can. Linux may cut a write short at a page
    boundary for SIGKILL, which no program can prevent, so they are stopped first: that can come between
    any two instructions or system calls, but not inside a write."""
    env = os.environ | ON_NULL | {"LD_PRELOAD": PRELOAD, "CLBLAME_LOG": "text", "CLBLAME_JSON": "json",
                                  "CLBLAME_TRACE": "1"}
    with subprocess.Popen(map(str, repeat_mistake("threads", MILLION)), cwd=folder, env=env, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            assert "under_way=1\n" in process.stdout
            time.sleep(delay)
            process.send_signal(signal.SIGSTOP)
            os.waitpid(process.pid, os.WUNTRACED)
        finally:
            process.kill()
    assert process.returncode == -signal.SIGKILL


@pytest.mark.parametrize("delay", [0, 0.001, 0.003, 0.01, 0.02, 0.05])
def test_sigkill_leaves_whole_records(tmp_path, delay):
    kill_at_work(tmp_path, delay)
    text, lines = (tmp_path / "text").read_text(), (tmp_path / "json").read_text()
    assert text.endswith("\n") and lines.endswith("\n")
    records = [json.loads(line) for line in lines.splitlines()]
    assert {record["rule"] for record in records if record["type"] == "finding"} == {"kernel-arg"}
    assert "error[kernel-arg]" in text and records[-1]["type"] != "summary"
    # Nothing was held back in a buffer: each thread is at most one record further in one log.
    traced = sum(record.get("call") == "clSetKernelArg" for record in records)
    assert abs(sum("clSetKernelArg(" in line for line in text.splitlines()) - traced) <= 4
