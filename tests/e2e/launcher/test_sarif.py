"""SARIF output. Each log that is written here is also validated against TEST_SARIF_SCHEMA, which make test
sets."""
import json
import os
import re
from pathlib import Path

import pytest

from harness import line_of
from e2e.launcher.launching import RULES, clblame, finding, probe, site, write_log
from harness import ROOT

# What the schema allows under each key that clblame writes, and (after the bar) what it requires.
LOCATION = "id message physicalLocation logicalLocations |"
MESSAGE = "| text"
SHAPES = {
    "log": "$schema | version runs", "runs": "originalUriBaseIds invocations results | tool",
    "tool": "| driver", "driver": "version rules | name",
    "rules": "shortDescription fullDescription help | id",
    "originalUriBaseIds": "SRCROOT |", "SRCROOT": "| uri",
    "invocations": "toolExecutionNotifications | executionSuccessful",
    "toolExecutionNotifications": "level | message",
    "results": "ruleId ruleIndex level locations relatedLocations stacks partialFingerprints occurrenceCount "
               "properties | message",
    "locations": LOCATION, "relatedLocations": LOCATION, "location": LOCATION,
    "physicalLocation": "region address | artifactLocation", "artifactLocation": "uriBaseId | uri",
    "region": "| startLine", "address": "relativeAddress |", "logicalLocations": "kind name |",
    "stacks": "message properties | frames", "frames": "location module |",
    "message": MESSAGE, "shortDescription": MESSAGE, "fullDescription": MESSAGE, "help": MESSAGE,
}
VALUES = {
    "uri": lambda uri: re.fullmatch(r"(file://)?([\w/.~-]|%[0-9A-F]{2})+", uri, re.ASCII),
    "level": lambda level: level in ("error", "warning", "note"),
    "startLine": lambda line: line >= 1,
    "occurrenceCount": lambda count: count >= 1,
    "text": lambda text: text and not re.search(r"[{}]|\]\(", text.replace("{{", "").replace("}}", "")),
}


def check_shape(key, value):
    if isinstance(value, list):
        assert key == "frames" or len({json.dumps(item) for item in value}) == len(value)
        for item in value:
            check_shape(key, item)
    elif isinstance(value, dict) and key not in ("properties", "partialFingerprints"):
        optional, required = (set(names.split()) for names in SHAPES[key].split("|"))
        assert required <= value.keys() <= required | optional, key
        for name, member in value.items():
            check_shape(name, member)
    elif key in VALUES:
        assert VALUES[key](value), (key, value)


def checked_run(text):
    log = json.loads(text)
    check_shape("log", log)
    if "TEST_SARIF_SCHEMA" in os.environ:
        import jsonschema
        schema = json.loads(Path(os.environ["TEST_SARIF_SCHEMA"]).read_text())
        jsonschema.validate(log, schema, format_checker=jsonschema.FormatChecker())
    [run] = log["runs"]
    assert log["version"] == "2.1.0" and [rule["id"] for rule in run["tool"]["driver"]["rules"]] == RULES
    for result in run["results"]:
        base, _, line = place_of(result["locations"][0])
        assert base == "SRCROOT" and line
    assert all(RULES[result["ruleIndex"]] == result["ruleId"] for result in run["results"]
               if "ruleIndex" in result)
    return run


def run_of(folder, *records, **options):
    log = write_log(folder / "log.jsonl", *records, **options)
    result = clblame(folder, "report", "--sarif=-", "--source-root=/project/", log)
    assert result.returncode == 0
    return checked_run(result.stdout)


def place_of(location):
    physical = location["physicalLocation"]
    file = physical["artifactLocation"]
    return file.get("uriBaseId"), file["uri"], physical.get("region", {}).get("startLine")


def test_a_finding_shows_on_the_culprits_line(tmp_path):
    record = finding(symptom=site(240, call="clFinish", code=-36), related=[site(97, role="created")],
                     details=["global size 1024"], next="mend it")
    run = run_of(tmp_path, record, counts={1: 4})
    [result] = run["results"]
    assert (result["ruleId"], result["level"], result["occurrenceCount"]) == ("device-fault", "error", 4)
    assert run["originalUriBaseIds"]["SRCROOT"]["uri"] == "file:///project/"
    assert [place_of(location) for location in result["locations"]] == [("SRCROOT", "src/solver.c", 212)]
    assert [place_of(location)[2] for location in result["relatedLocations"]] == [97, 240]
    assert [place_of(frame["location"])[2] for frame in result["stacks"][0]["frames"]] == [212, 58]
    for words in ("launch 7 died", "CL_INVALID_COMMAND_QUEUE (-36) in clFinish", "size 1024", "mend it"):
        assert words in result["message"]["text"]


@pytest.mark.parametrize("file, expected", [
    ("/project/build/../src//a.c", ("SRCROOT", "src/a.c", 212)),
    ("./src/a.c", ("SRCROOT", "src/a.c", 212)),
    ("/project/my src/na\u00efve#1%:.c", ("SRCROOT", "my%20src/na%C3%AFve%231%25%3A.c", 212)),
    ("/usr/include/CL/opencl.hpp", ("SRCROOT", "src/main.c", 58)),
    ("/project/venv/lib/site-packages/pyopencl/array.py", ("SRCROOT", "src/main.c", 58)),
    ("<pyopencl invoker>", ("SRCROOT", "src/main.c", 58)),
    ("/project-two/lib.c", ("SRCROOT", "src/main.c", 58)),
])
def test_the_frame_is_the_projects_own(tmp_path, file, expected):
    [result] = run_of(tmp_path, finding(culprit=site(file=file)))["results"]
    assert place_of(result["locations"][0]) == expected


@pytest.mark.parametrize("frame, in_stack, shown_on", [
    ({"file": "/elsewhere/a b.c", "line": 3}, (None, "file:///elsewhere/a%20b.c", 3), "README.md"),
    ({"file": "/project/a.c"}, ("SRCROOT", "a.c", None), "a.c"),
    ({"module": "/project/solver", "offset": 4096}, ("SRCROOT", "solver", None), "README.md"),
])
def test_a_frame_with_less_to_go_by(tmp_path, frame, in_stack, shown_on):
    [result] = run_of(tmp_path, finding(culprit=site(stack=[frame])))["results"]
    assert place_of(result["locations"][0]) == ("SRCROOT", shown_on, 1)
    assert place_of(result["stacks"][0]["frames"][0]["location"]) == in_stack


@pytest.mark.parametrize("file, shown, related", [("../kernels/trace.cl", ("kernels/trace.cl", 6), [212]),
                                                  ("<source>", ("src/solver.c", 212), [])])
def test_a_bad_access_shows_in_the_kernels_file_if_it_has_one(tmp_path, file, shown, related):
    access = {"kind": "read", "file": file, "line": 6}
    [result] = run_of(tmp_path, finding("out-of-bounds", access=access))["results"]
    assert place_of(result["locations"][0])[1:] == shown
    assert [place_of(location)[2] for location in result["relatedLocations"]] == related


def test_a_source_folder_behind_a_link(tmp_path):
    (tmp_path / "solver.c").touch()
    (tmp_path / "link").symlink_to(tmp_path)
    (tmp_path / "root").symlink_to(tmp_path)
    log = write_log(tmp_path / "log.jsonl", finding(culprit=site(file=f"{tmp_path}/link/solver.c")))
    written = clblame(tmp_path, "report", "--sarif=-", "--source-root=root", log).stdout
    [result] = checked_run(written)["results"]
    assert place_of(result["locations"][0]) == ("SRCROOT", "solver.c", 212)


def test_unusual_findings_are_valid(tmp_path):
    odd = 'int a[2](1) = {0}; "\\\x1b'
    run = run_of(tmp_path, finding(message=odd, culprit=None, candidates=[site(), site()]),
                 finding("data-race", "fatal", id=2, related=[site(role="used")] * 2),
                 finding("unexplained", id=3, culprit=None), finding("fork", id=4, culprit=site(stack=[{}])),
                 {"type": "notice", "message": odd})
    assert [result["ruleId"] for result in run["results"]] == [
        "device-fault", "unexplained", "fork", "data-race"]
    [notification] = run["invocations"][0]["toolExecutionNotifications"]
    assert notification["message"]["text"] == 'int a[2] (1) = {{0}}; "\\\x1b'


def test_a_finding_with_no_file_shows_on_one_that_exists(tmp_path):
    (tmp_path / "Makefile").touch()
    log = write_log(tmp_path / "log.jsonl", finding(culprit=site(stack=[{"file": "<string>", "line": 1}])))
    [result] = checked_run(clblame(tmp_path, "report", "--sarif=-", log).stdout)["results"]
    assert place_of(result["locations"][0]) == ("SRCROOT", "Makefile", 1)


def test_the_other_access_of_a_race_is_related(tmp_path):
    one, other = ({"kind": "write", "file": "<source>", "line": 40 + line,
                   "location": {"file": "/project/rows.cl", "line": line}} for line in (2, 5))
    [result] = run_of(tmp_path, finding("data-race", access=one, other_access=other))["results"]
    assert place_of(result["locations"][0]) == ("SRCROOT", "rows.cl", 2)
    assert place_of(result["relatedLocations"][0]) == ("SRCROOT", "rows.cl", 5)


@pytest.mark.parametrize("script, is_successful", [("exit 3", True), ("kill -9 $$", False)])
def test_a_run_that_a_signal_ended_is_not_successful(tmp_path, script, is_successful):
    written = clblame(tmp_path, "--sarif=-", "sh", "-c", script).stdout
    assert checked_run(written)["invocations"][0]["executionSuccessful"] is is_successful
    assert run_of(tmp_path, ended=is_successful)["invocations"][0]["executionSuccessful"] is is_successful


def test_a_clean_run_has_no_results(tmp_path):
    assert run_of(tmp_path)["results"] == []


def test_a_fingerprint_outlives_an_edit(tmp_path):
    sites = [site(), site(300, file="/moved/solver.c"), site(kernel="gather")]
    run = run_of(tmp_path, *(finding(id=id, culprit=culprit) for id, culprit in enumerate(sites, 1)))
    first, edited, other = (result["partialFingerprints"] for result in run["results"])
    assert first == edited != other


@pytest.mark.parametrize("target, hint", [("log.jsonl", "would overwrite a JSON log"),
                                          ("missing/out", "cannot write missing/out"),
                                          ("/dev/full", "No space left")])
def test_a_file_that_must_not_or_cannot_be_written(tmp_path, target, hint):
    log = write_log(tmp_path / "log.jsonl", finding())
    before = log.read_text()
    result = clblame(tmp_path, "report", f"--sarif={target}", log)
    assert result.returncode == 2 and hint in result.stderr and log.read_text() == before


@pytest.mark.allows("device-fault")
def test_straight_from_a_run(tmp_path):
    clblame(tmp_path, "--sarif=out.sarif", f"--source-root={ROOT}", probe("far_write"))
    [result] = checked_run((tmp_path / "out.sarif").read_text())["results"]
    source = "probes/far_write.c"
    assert place_of(result["locations"][0]) == ("SRCROOT", source, line_of(source, "culprit"))
    assert place_of(result["relatedLocations"][-1])[2] == line_of(source, "symptom")
