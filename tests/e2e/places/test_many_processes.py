"""The logs of a parallel job: ranks, and reports on more than fits into memory."""
import json
import os
import subprocess

import pytest

from e2e.launcher.launching import CLBLAME, clblame, environment, finding, headlines, lines_of, site
from harness import GPU, probe

MIB = 1 << 20


def test_under_mpirun(tmp_path):
    some_fail = 'case "$PMI_RANK$OMPI_COMM_WORLD_RANK" in 1|3) exec "$0";; esac; exec "$0" fixed'
    open_mpi = {"OMPI_ALLOW_RUN_AS_ROOT": 1, "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": 1,
                "OMPI_MCA_rmaps_base_oversubscribe": 1}
    subprocess.run(["mpirun", "-n", "4", CLBLAME, "--json=rank%r.jsonl", "--", "sh", "-c",
                    f"({some_fail}); true",
                    *probe("far_write")], cwd=tmp_path, env=environment(tmp_path, open_mpi), check=True,
                   capture_output=True, timeout=120)
    assert sorted(log.name for log in tmp_path.glob("*.jsonl")) == [f"rank{rank}.jsonl" for rank in range(4)]
    shown = clblame(tmp_path, "report", ".").stdout
    assert headlines(shown) == ["error[device-fault]"] and shown.count("in ranks 1, 3 of 4\n") == 1


@pytest.mark.parametrize("variables, expected", [
    ({"SLURM_PROCID": 0, "SLURM_NTASKS": 64}, (0, 64)),
    ({"SLURM_PROCID": 0, "SLURM_NTASKS": 1, "OMPI_COMM_WORLD_RANK": 7, "OMPI_COMM_WORLD_SIZE": 8}, (7, 8)),
    ({"PMI_RANK": "../x"}, (None, None)),
])
def test_the_header_has_the_rank(run, variables, expected):
    [header] = run(probe("far_write", "fixed"), GPU | variables).of_type("header")
    assert (header.get("rank"), header.get("ranks")) == expected


def log_of(rank, *records):
    header, *rest = lines_of(*records, pid=1000 + rank)
    return [json.dumps(json.loads(header) | {"rank": rank, "ranks": 1000}, separators=(",", ":")) + "\n",
            *rest]


def test_ranks_in_a_row_are_a_range(tmp_path):
    lines = [line for rank in (9, 2, 0, 1, 3, 10, 5) for line in log_of(rank, finding())]
    assert "7 times in ranks 0-3, 5, 9, 10 of 1000\n" in clblame(tmp_path, "report", "-",
                                                                 input="".join(lines)).stdout


def report_with_peak(folder, lines):
    """What the command prints for a log that it gets through a pipe, and the most memory that it took."""
    with open(folder / "shown", "w") as shown:
        child = subprocess.Popen([CLBLAME, "report", "--exitcode=9", "-"], stdin=subprocess.PIPE,
                                 stdout=shown,
                                 text=True)
        child.stdin.writelines(lines)
        child.stdin.flush()
        with open(f"/proc/{child.pid}/status") as status:
            peak = next(int(line.split()[1]) << 10 for line in status if line.startswith("VmHWM"))
        child.stdin.close()
        assert child.wait() == 9
    return (folder / "shown").read_text(), peak


def test_memory_does_not_grow_with_the_processes(tmp_path):
    records = [finding(id=line, culprit=site(line), details=["x" * 4000]) for line in range(1, 11)]
    shown, peak = report_with_peak(tmp_path, (line for rank in range(1000)
                                              for line in log_of(rank, *records)))
    assert shown.count("in ranks 0-999 of 1000") == 10 and peak < 10 * MIB


def test_findings_that_all_differ_are_counted_once_there_is_no_room(tmp_path):
    def records(rank):
        return [finding(severity="warning" if rank < 99 else "error", id=id, culprit=site(rank * 10 + id),
                        details=["x" * 60000]) for id in range(1, 11)]

    shown, peak = report_with_peak(tmp_path, (line for rank in range(100)
                                              for line in log_of(rank, *records(rank))))
    assert headlines(shown).count("error[device-fault]") == 10 and peak < 100 * MIB
    assert "10 errors, 990 warnings" in shown and "counted, but neither merged nor shown" in shown


@pytest.mark.parametrize("flags", [[], ["--quiet"]])
def test_a_bad_suppression_is_reported_once(tmp_path, flags):
    (tmp_path / "known.txt").write_text("leak line=ten\n")
    shown = clblame(tmp_path, *flags, "--suppress=known.txt", "sh", "-c",
                    '"$0" fixed; "$0" fixed', *probe("far_write"))
    assert shown.stderr.count("line 1 is ignored: expected a line's number") == 1


@pytest.mark.allows("device-fault")
def test_values_in_any_case(tmp_path):
    shown = clblame(tmp_path, "--log=STDERR", "--color=ALWAYS", "--json=Off", *probe("far_write")).stderr
    assert "\033[" in shown and "summary: 1 error" in shown and os.listdir(tmp_path) == ["tmp"]
