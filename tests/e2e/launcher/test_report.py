"""clblame report on made-up logs: merging, order, and logs that are damaged, newer or not logs."""
import gzip
import json
import re
import random

import pytest

from e2e.launcher.launching import clblame, finding, headlines, lines_of, site, write_log

SYMPTOM = site(240, call="clEnqueueReadBuffer", code=-5)


def report_on(folder, *processes, flags=()):
    """Each process is a list of records, and gets a log of its own."""
    logs = [write_log(folder / f"{pid}.jsonl", *records, pid=pid) for pid, records in enumerate(processes, 1)]
    result = clblame(folder, "report", *flags, *logs)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_a_finding_reads_as_in_the_text_log(tmp_path):
    record = finding(symptom=SYMPTOM, distance=12, details=["global size 1024"], next="mend it")
    assert report_on(tmp_path, [record]) == """\
error[device-fault]: launch 7 died (proven)
  caused by clEnqueueNDRangeKernel, 12 commands before the error showed
    #0 scatter_rows  /project/src/solver.c:212
    #1 main          /project/src/main.c:58
  global size 1024
  seen as CL_OUT_OF_RESOURCES (-5) from clEnqueueReadBuffer, which is not at fault
    #0 scatter_rows  /project/src/solver.c:240
    #1 main          /project/src/main.c:58
  next: mend it

  error    device-fault  solver.c:212  kernel "scatter"
clblame: 1 error, 0 warnings, 0 notes in 1 process; 20 calls, 2 launches
"""


def test_ranks_merge_though_their_numbers_differ(tmp_path):
    for rank in range(64):
        faults = [finding(message=f"launch {rank} died", culprit=site(launch=rank))] if rank % 2 else []
        write_log(tmp_path / f"{rank}.jsonl", *faults, pid=rank // 2, host=f"node{rank % 2}", counts={1: 3})
    text = clblame(tmp_path, "report", ".").stdout
    assert headlines(text) == ["error[device-fault]"]
    assert "happened 96 times in 32 of 64 processes: solver[0] on node1, solver[1] on node1, " in text
    assert "and 29 more" in text and "in 64 processes; 1280 calls, 128 launches" in text


def test_a_stripped_program_merges_wherever_it_was_installed(tmp_path):
    def at(module, offset):
        return [finding(culprit=site(stack=[{"module": module, "offset": offset}]))]

    text = report_on(tmp_path, at("/one/solver", 16), at("/other/solver", 16), at("/one/solver", 32))
    assert len(headlines(text)) == 2 and "in 2 of 3 processes" in text


@pytest.mark.parametrize("one, other", [
    ({}, {"rule": "watchdog"}),
    ({}, {"culprit": site(213)}),
    ({}, {"culprit": site(kernel="gather")}),
    ({}, {"culprit": site(stack=site()["stack"][:1])}),
    ({"device": "small"}, {"device": "large"}),
    ({"access": {"kind": "read", "line": 6}}, {"access": {"kind": "read", "line": 7}}),
    ({"rule": "api-error", "symptom": site(code=-30)}, {"rule": "api-error", "symptom": site(code=-34)}),
    ({"culprit": None, "message": "one"}, {"culprit": None, "message": "other"}),
])
def test_different_findings_stay_apart(tmp_path, one, other):
    assert len(headlines(report_on(tmp_path, [finding(**one)], [finding(**other)]))) == 2


def test_two_findings_at_one_site_pair_up_by_their_words(tmp_path):
    def unset(id, index):
        return finding("kernel-arg", id=id, message=f"argument {index} is not set")

    first, second, _ = report_on(tmp_path, [unset(1, 0), unset(2, 1)], [unset(1, 1)]).split("\n\n")
    assert "argument 0" in first and "in 1 of 2 processes" in first
    assert "argument 1" in second and "in 2 of 2 processes" in second


@pytest.mark.parametrize("id", [1, None])
def test_a_prediction_and_its_symptom_are_one_finding(tmp_path, id):
    predicted, confirmed = finding(severity="warning", id=id), finding(symptom=SYMPTOM, id=id)
    text = report_on(tmp_path, [predicted], [predicted, confirmed], [predicted])
    assert headlines(text) == ["error[device-fault]"]
    assert "seen as CL_OUT_OF_RESOURCES" in text and "happened 3 times in 3 of 3" in text


def test_worst_first_and_then_in_order(tmp_path):
    one = [finding("api-error", "note"), finding("leak", "warning", id=2), finding("hang", id=3)]
    assert headlines(report_on(tmp_path, one, [finding("fork")])) == [
        "error[hang]", "error[fork]", "warning[leak]", "note[api-error]"]
    assert headlines(report_on(tmp_path, one, flags=["--quiet"])) == ["error[hang]", "warning[leak]"]
    assert report_on(tmp_path, one[:1], flags=["--quiet"]) == ""


def test_a_notice_is_shown_once(tmp_path):
    notice = {"type": "notice", "message": "not checked: a binary"}
    assert report_on(tmp_path, [notice], [notice]).count("clblame: not checked: a binary\n") == 1


def test_processes_that_share_a_log_or_an_id(tmp_path):
    one, other = lines_of(finding(), pid=1, counts={1: 5}), lines_of(finding("leak"), pid=2, counts={1: 7})
    mixed = [line for pair in zip(one, other) for line in pair] + one
    text = clblame(tmp_path, "report", "-", input="".join(mixed)).stdout
    assert "happened 10 times in 2 of 3" in text and "happened 7 times in 1 of 3" in text


def test_a_log_that_is_named_twice_counts_once(tmp_path):
    log = write_log(tmp_path / "log.jsonl", finding())
    assert "in 1 process;" in clblame(tmp_path, "report", log, "log.jsonl", ".").stdout


def test_the_exit_status_on_request(tmp_path):
    error = write_log(tmp_path / "error", finding())
    warning = write_log(tmp_path / "warning", finding(severity="warning"))
    assert clblame(tmp_path, "report", error).returncode == 0
    assert clblame(tmp_path, "report", error, "--exitcode=9").returncode == 9
    assert clblame(tmp_path, "--exitcode=9", "report", warning).returncode == 0


def test_a_log_cut_off_at_any_byte(tmp_path):
    *whole, last = lines_of(finding(), finding("leak", id=2, message='\u00e9\U0001f600"'), ended=False)
    for length in range(1, len(last) - 1):
        (tmp_path / f"{length}.jsonl").write_text("".join(whole) + last[:length])
    result, count = clblame(tmp_path, "report", "."), len(last) - 2
    assert (result.returncode, headlines(result.stdout)) == (0, ["error[device-fault]"])
    assert result.stderr.count("is cut off in its last line") == result.stderr.count("\n") == count
    assert f"no totals from {count} processes" in result.stdout


def test_a_record_after_one_that_was_cut_off(tmp_path):
    header, cut, whole, summary = lines_of(finding("leak"), finding(id=2))
    result = clblame(tmp_path, "report", "-", input=header + cut[:90] + whole + "\0" * 99 + "\n" + summary)
    assert headlines(result.stdout) == ["error[device-fault]"] and "20 calls" in result.stdout
    assert result.returncode == 0 and "input:2: not a whole record; skipped 2 such lines" in result.stderr


@pytest.mark.parametrize("form", ["[1,3]<stderr>:{}\n", "{}\r\n\r\n", "\ufeff{}\n"])
def test_a_log_that_other_tools_have_handled(tmp_path, form):
    result = clblame(tmp_path, "report", "-", input="".join(form.format(line.strip())
                                                            for line in lines_of(finding())))
    assert (result.stdout, result.stderr) == (report_on(tmp_path, [finding()]), "")


def test_newer_fields_and_types_change_nothing(tmp_path):
    extra = {"later": {"a": [1.5e-3, -0.0, 1e300, 10**30, None, True, False, [[], {}]], "rule": "leak"}}
    newer = [{"type": "telemetry"} | extra, extra | finding(culprit=extra | site())]
    assert report_on(tmp_path, newer) == report_on(tmp_path, [finding()])


def test_a_newer_schema_rule_and_grades_are_shown(tmp_path):
    log = write_log(tmp_path / "log", finding("data-race", "fatal", certainty="sampled", schema=2))
    result = clblame(tmp_path, "report", log)
    assert result.returncode == 0 and "has schema 2, from a newer clblame" in result.stderr
    assert result.stdout.startswith("warning[data-race]: launch 7 died (sampled)\n")
    assert "solver.c:212" in result.stdout


def test_the_words_of_a_log_stay_words(tmp_path):
    odd = "%s%n \x1b[2J\nerror[forged]: \0 \ud800 \u00e9\U0001f600"
    record = finding(message=odd, details=[odd], next=odd, certainty=odd, culprit=site(file=odd, call=odd))
    text = report_on(tmp_path, [record, {"type": "notice", "message": odd}])
    assert "\x1b" not in text and headlines(text) == ["error[device-fault]"]
    assert text.count("%s%n \\x1b[2J\\x0aerror[forged]: \ufffd \ufffd \u00e9\U0001f600") == 8


def test_a_record_is_read_whole_whatever_it_holds(tmp_path):
    culprit = site(stack=[{"module": "solver", "offset": 2**64 - 2}])
    record = finding(culprit=culprit, message="BYTES" + "x" * 3_000_000, later="DEEP")
    log = "".join(lines_of(record, counts={1: 2**63 + 1})).encode()
    log = log.replace(b"BYTES", b"\xe9\t\xff").replace(b'"DEEP"', b"[" * 400 + b"]" * 400)
    (tmp_path / "log").write_bytes(log)
    result = clblame(tmp_path, "report", "log")
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.startswith("error[device-fault]: \\xe9\t\\xff" + "x" * 3_000_000 + " (proven)\n")
    assert "solver+0xfffffffffffffffe" in result.stdout and f"happened {2**63 + 1} times" in result.stdout


@pytest.mark.parametrize("content, hint", [
    (None, "No such file"),
    (b"clblame 0.1.0, process 7 on host\nprogram: a\n", "it is a text log; run the program with --json"),
    (gzip.compress(b"{}"), "it is compressed"),
    (b'{"name": "another tool"}\n', "not a JSON log of clblame"),
    (random.Random(1).randbytes(9999), "not a JSON log of clblame"),
    (b"[" * 999999 + b"\n", "not a JSON log of clblame"),
], ids=["missing", "text", "gzip", "other", "noise", "deep"])
def test_a_bad_file_is_named_and_the_good_ones_are_shown(tmp_path, content, hint):
    if content:
        (tmp_path / "bad.log").write_bytes(content)
    alone = clblame(tmp_path, "report", "bad.log")
    assert (alone.returncode, alone.stdout) == (2, "")
    assert "bad.log" in alone.stderr and hint in alone.stderr and alone.stderr.count("\n") == 1
    both = clblame(tmp_path, "report", "bad.log", write_log(tmp_path / "good", finding()))
    assert (both.returncode, headlines(both.stdout)) == (2, ["error[device-fault]"])


@pytest.mark.parametrize("name, hint", [("/dev/null", "no record of a process"), ("tmp", "has no file"),
                                        ("/dev/zero", "not a JSON log")])
def test_nothing_to_read_does_not_pass_for_a_clean_run(tmp_path, name, hint):
    result = clblame(tmp_path, "report", name)
    assert (result.returncode, result.stdout) == (2, "") and hint in result.stderr


def spoilt(value):
    """Copies of a value, each with one part left out or of another type."""
    yield from (None, -1, 2**64 - 1, "", "word", [], [None], {})
    if isinstance(value, dict):
        for key in value:
            yield {other: value[other] for other in value if other != key}
            yield from (value | {key: part} for part in spoilt(value[key]))
    elif isinstance(value, list):
        yield value * 50
        yield from ([part] for part in spoilt(value[0]))


def test_fields_of_the_wrong_type(tmp_path):
    record = finding(symptom=SYMPTOM | {"signal": "SIGSEGV"}, candidates=[site()], device="d", phase="p",
                     related=[site(role="used")], details=["a"],
                     access={"kind": "read", "file": "k.cl", "line": 3})
    log = [json.loads(line) for line in lines_of(record, {"type": "notice", "message": "m"}, counts={1: 2})]
    lines = [json.dumps(part) + "\n" for index, whole in enumerate(log) for other in spoilt(whole)
             for part in (*log[:index], other, *log[index + 1:])]
    result = clblame(tmp_path, "report", "--sarif=out", "-", input="".join(lines))
    assert result.returncode == 0 and "(null)" not in result.stdout
    totals = result.stdout.splitlines()[-1]
    results = json.loads((tmp_path / "out").read_text())["runs"][0]["results"]
    assert len(results) == sum(map(int, re.findall(r"(\d+) (?:error|warning|note)", totals))) > 20
