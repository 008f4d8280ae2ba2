"""Compares what clblame says of a dead device with the fault that was injected."""
from harness import line_of


def at_line(source, tag):
    """The truth about a fault that has a line to itself."""
    line = line_of(source, tag)
    return lambda site: any(frame.get("file", "").endswith(source) and frame.get("line") == line
                            for frame in site.get("stack", []))


def at_launch(number):
    return lambda site: site.get("launch") == number


def assert_true(finding, is_culprit):
    """A named culprit is the real one; candidates include it, and no queue has two."""
    if "culprit" in finding:
        assert finding["certainty"] in ("proven", "likely") and is_culprit(finding["culprit"]), finding
        return
    candidates = finding["candidates"]
    assert finding["certainty"] == "candidates" and any(map(is_culprit, candidates)), finding
    assert len({candidate["queue"] for candidate in candidates}) == len(candidates), finding
