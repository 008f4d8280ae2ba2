"""The pages on options and rules stay in step with their tables, and links lead somewhere."""
import re

import pytest

from harness import ROOT
from preprocessor import rows

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("bench/*.md"), *ROOT.glob("tests/*/*.md")]


def test_the_table_of_options():
    options = rows("common/options.def", "OPTION", "type, field, variable, flag, value, default, meaning")
    wanted = [f"| `{variable}` | {f'`{default}`' if default else 'off'} | {meaning} |"
              for _, _, variable, _, _, default, meaning in options]
    page = (ROOT / "docs/options.md").read_text()
    assert wanted and re.findall(r"(?m)^\| `CLBLAME_.*", page) == wanted


def test_each_rule_has_its_section():
    wanted = [id for _, id in rows("common/rules.def", "RULE", "constant, id")]
    assert wanted and re.findall(r"(?m)^## (.*)", (ROOT / "docs/rules.md").read_text()) == wanted


def test_each_probe_is_named_under_a_rule():
    lists = re.findall(r"Probes?:\s([^.]*)", (ROOT / "docs/rules.md").read_text())
    named = set(re.findall(r"`(\w+)`", " ".join(lists)))
    assert named == {source.stem for source in ROOT.glob("probes/*.c")} - {"probe"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    targets = re.findall(r"\]\(([\w./-]+)[#)]", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
