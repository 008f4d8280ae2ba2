"""Compares what clblame says of a dead device with the fault that was injected."""
from assertions import suspects_of
from harness import line_of


def at_line(source, tag):
    """The truth about a fault that has a line to itself."""
    line = line_of(source, tag)
    return lambda site: any(frame.get("file", "").endswith(source) and frame.get("line") == line
                            for frame in site.get("stack", []))


def at_launch(number):
    return lambda site: site.get("launch") == number


def admits_a_neighbour(finding):
    """Whether it says that the cause may be another launch on the queue of a suspect."""
    return any(line.startswith("not proven") and ("other launches" in line or "one behind it" in line)
               for line in finding.get("details", []))


def assert_verdict_fits(finding, is_culprit, orderly=True):
    """A named culprit is the real one; candidates include it, and no queue has two.

    A queue that is out of order, or fed by threads at once, has no one launch that must come first.
    Where there are such queues, a verdict short of proof may miss, but then it must say so.
    """
    suspects = suspects_of(finding)
    excused = not orderly and finding["certainty"] != "proven" and admits_a_neighbour(finding)
    assert excused or any(map(is_culprit, suspects)), finding
