"""Findings as objects. docs/log-format.md says what each field means."""
from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

Record = dict[str, Any]


@dataclass(frozen=True)
class Location:
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Frame:
    function: str | None
    file: str | None
    line: int | None


@dataclass(frozen=True)
class Site:
    """A call that the program made."""
    call: str | None
    kernel: str | None
    launch: int | None
    stack: tuple[Frame, ...]


@dataclass(frozen=True)
class Access:
    """An access inside a kernel. `file` and `line` are the compiler's, and `location` is the user's."""
    kind: str
    file: str | None
    line: int | None
    location: Location | None
    source: str | None
    argument: str | None
    offset: int
    work_item: tuple[int, ...]
    stack: tuple[Frame, ...]


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: str
    certainty: str
    message: str
    culprit: Site | None = field(repr=False)
    candidates: tuple[Site, ...] = field(repr=False)
    access: Access | None = field(repr=False)
    other_access: Access | None = field(repr=False)
    location: Location | None
    details: tuple[str, ...] = field(repr=False)
    next: str = field(repr=False)
    record: Record = field(repr=False, compare=False)

    def __str__(self) -> str:
        place = f" at {self.location}" if self.location else ""
        return f"{self.severity}[{self.rule}]: {self.message} ({self.certainty}){place}"


def read_location(owner: Record) -> Location | None:
    return Location(owner["location"]["file"], owner["location"]["line"]) if "location" in owner else None


def read_stack(owner: Record) -> tuple[Frame, ...]:
    return tuple(Frame(frame.get("function"), frame.get("file"), frame.get("line"))
                 for frame in owner.get("stack", ()))


def read_site(site: Record) -> Site:
    return Site(site.get("call"), site.get("kernel"), site.get("launch"), read_stack(site))


def read_access(access: Record | None) -> Access | None:
    if not access:
        return None
    return Access(access["kind"], access.get("file"), access.get("line"), read_location(access),
                  access.get("source"), access.get("argument"), access["offset"], tuple(access["work_item"]),
                  read_stack(access))


def read_finding(record: Record) -> Finding:
    return Finding(record["rule"], record["severity"], record["certainty"], record["message"],
                   read_site(record["culprit"]) if "culprit" in record else None,
                   tuple(map(read_site, record.get("candidates", ()))), read_access(record.get("access")),
                   read_access(record.get("other_access")), read_location(record.get("access", record)),
                   tuple(record.get("details", ())), record["next"], record)
