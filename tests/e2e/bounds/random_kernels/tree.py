"""Each statement is correct by itself, so a kernel stays correct when any of them is taken out."""
from dataclasses import dataclass, field

RACE, MISSING_BARRIER, MISSING_INITIALIZATION = FAULTS = "race", "missing-barrier", "missing-initialization"


@dataclass(eq=False)
class Line:
    """A line that can be made faulty. Every work-item of group 0 runs it, so the fault is sure to happen."""
    text: str
    faulty: dict
    planted: str = ""


@dataclass(eq=False)
class Statement:
    """A part is a string, a Line, or a list of statements. Those of `function` stand before the kernel."""
    parts: list
    function: list = field(default_factory=list)

    def blocks(self):
        for part in self.function + self.parts:
            if isinstance(part, list):
                yield part
                for statement in part:
                    yield from statement.blocks()

    def lines(self):
        """The text, with the helper functions first. A line with a fault ends in a comment that names it."""
        statements = [self, *(statement for block in self.blocks() for statement in block)]
        return [line for each in reversed(statements) for line in spell(each.function)] + spell(self.parts)

    def places_for(self, fault):
        statements = [self, *(statement for block in self.blocks() for statement in block)]
        return [part for statement in statements for part in statement.function + statement.parts
                if isinstance(part, Line) and fault in part.faulty]


def spell(parts):
    lines = []
    for part in parts:
        if isinstance(part, list):
            lines += ["    " + line for statement in part for line in spell(statement.parts)]
        elif isinstance(part, Line):
            lines.append(f"{part.faulty[part.planted]} /* @{part.planted} */" if part.planted else part.text)
        else:
            lines.append(part)
    return lines
