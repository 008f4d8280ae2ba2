"""A folder of the library includes only folders below it."""
import re

from harness import ROOT

LEVELS = [["base"], ["driver"], ["model"], ["history"], ["report"], ["check"], ["blame"],
          ["bounds", "capture"], ["api"]]
LEVEL_OF = {folder: level for level, folders in enumerate(LEVELS) for folder in folders}


def test_no_include_points_upward():
    includes = [(source, source.parent.name, folder) for source in ROOT.glob("shim/*/*.[ch]")
                for folder in re.findall(r'#include "(\w+)/', source.read_text())]
    assert {own for _, own, _ in includes} == set(LEVEL_OF)
    assert [(source.name, folder) for source, own, folder in includes
            if folder != own and LEVEL_OF[folder] >= LEVEL_OF[own]] == []
