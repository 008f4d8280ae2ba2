"""The layout of docs/architecture.md holds for every module: in its includes, its symbols and its types."""
import graphlib
import re
import subprocess
from pathlib import Path

import pytest

from harness import BUILD, ROOT

# A folder may use those on earlier rows, and itself.
LIBRARY = [["common"], ["base"], ["stack"], ["driver", "source", "proof"], ["model"], ["history"], ["report"],
           ["check"],
           ["blame"], ["instrument", "capture", "hazard"], ["call"], ["api"], ["entry"]]
ROW_OF = {folder: row for row, folders in enumerate(LIBRARY) for folder in folders}
SOURCES = [source.relative_to(ROOT) for top in ["common", "shim", "rewriter", "launcher"]
           for source in sorted((ROOT / top).rglob("*.[ch]")) if "replay" not in source.parts]


def folder_of(path):
    return path.parts[1] if path.parts[0] == "shim" else path.parts[0]


def may_use(user, used):
    one, other = folder_of(user), folder_of(used)
    return other in (one, "common") or (one in ROW_OF and other in ROW_OF and ROW_OF[other] < ROW_OF[one])


def code_of(source):
    return re.sub(r"/\*.*?\*/", "", (ROOT / source).read_text(), flags=re.S)


def includes_of(source):
    for name in re.findall(r'(?m)^#include "(.*)"', code_of(source)):
        places = [source.parent / name, Path(source.parts[0], name), Path(name)]
        yield next((ROOT / place).resolve().relative_to(ROOT) for place in places if (ROOT / place).exists())


def include_edges():
    return {(source, included) for source in SOURCES for included in includes_of(source)}


def symbol_edges():
    """From each source to those that define the functions and variables that it uses."""
    objects = {BUILD / "obj" / source.with_suffix(".o"): source for source in SOURCES
               if source.suffix == ".c"}
    listing = subprocess.run(["nm", "-gAP", *filter(Path.exists, objects)], check=True, capture_output=True,
                             text=True).stdout
    symbols = [(objects[Path(file)], name, kind) for file, name, kind in
               re.findall(r"(?m)^(.*): (\S+) (\w)", listing)]
    # Programs reuse each other's names, and the library exports some of the C library's and OpenCL's.
    defined = {(source.parts[0], name): source for source, name, kind in symbols if kind != "U"}
    used = [(source, defined.get((source.parts[0], name)) or defined.get(("common", name)))
            for source, name, kind in symbols if kind == "U"]
    return {edge for edge in used if edge[1]}


def cycle_among(edges):
    """A module is a source with its header."""
    sorter = graphlib.TopologicalSorter()
    for user, used in edges:
        if user.with_suffix("") != used.with_suffix(""):
            sorter.add(str(user.with_suffix("")), str(used.with_suffix("")))
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return []


@pytest.mark.parametrize("edges", [include_edges, symbol_edges])
def test_nothing_points_upward(edges):
    found = edges()
    assert {folder_of(user) for user, _ in found} >= {*ROW_OF, "launcher"}
    assert [(str(user), str(used)) for user, used in found if not may_use(user, used)] == []


def test_modules_form_no_cycle():
    assert cycle_among(include_edges() | symbol_edges()) == []


def test_a_cycle_would_be_found():
    assert cycle_among({(Path("a.c"), Path("b.h")), (Path("b.c"), Path("a.h"))})


def test_no_header_names_a_struct_of_a_module_that_it_does_not_include():
    home = {}
    for source in SOURCES:
        for name in re.findall(r"\bstruct (\w+) \{", code_of(source)):
            home.setdefault(name, set()).add(source.with_suffix(""))

    def reach(source, seen):
        seen.add(source.with_suffix(""))
        for included in includes_of(source):
            if included.suffix == ".h" and included.with_suffix("") not in seen:
                reach(included, seen)
        return seen

    assert [(str(source), name) for source in SOURCES if source.suffix == ".h"
            for name in set(re.findall(r"\bstruct (\w+)", code_of(source)))
            if name in home and not home[name] & reach(source, set())] == []


def test_the_handlers_know_no_observer():
    assert [source for source in SOURCES if folder_of(source) in ("api", "call")
            and re.search(r"options\.(bounds|capture)", code_of(source))] == []
