"""Files stored with a released format still open, whole. The samples are never edited."""
import json
import re
from pathlib import Path

from harness import BUILD, GPU, probe, program

FIRST = Path(__file__).parent / "1"


def test_a_stored_log(run):
    records = [json.loads(line) for line in (FIRST / "log.jsonl").read_text().splitlines()]
    result = run([BUILD / "clblame", "report", FIRST / "log.jsonl"], preload=False)
    assert (result.status, result.stderr) == (0, "")
    assert len(re.findall(r"(?m)^error\[", result.stdout)) == 7
    for record in records:
        for text in [record.get("message", ""), *record.get("details", [])]:
            assert text in result.stdout


def test_todays_log_has_the_fields_of_a_stored_one(run):
    def fields(value, path=""):
        if isinstance(value, list):
            return {field for item in value for field in fields(item, path)}
        if isinstance(value, dict) and path != ".options":
            return {field for key, item in value.items() for field in fields(item, f"{path}.{key}")}
        return {(path, type(value))}

    stored = [json.loads(line) for line in (FIRST / "log.jsonl").read_text().splitlines()]
    far_write = [record for record in stored if record["pid"] == stored[0]["pid"]]
    result = run(probe("far_write"), GPU)
    result.claim("device-fault")
    assert fields(far_write) <= fields(result.records)


def test_stored_suppressions(run):
    result = run(program("repeats"), GPU | {"CLBLAME_SUPPRESS": FIRST / "suppressions.txt"})
    assert (result.of_type("notice"), result.summary["suppressed"], result.summary["errors"]) == ([], 1, 1)
    result.claim("api-error")


def test_stored_limits(run):
    result = run(probe("local_memory", "fixed"), GPU | {"CLBLAME_LIMITS": FIRST / "limits.txt"})
    finding = result.finding("local-memory", "likely", "warning")
    assert (result.of_type("notice"), finding["device"]) == ([], "Small Card")
