"""The pages on options and rules stay in step with their tables, and links lead somewhere."""
import re

import pytest

from harness import ROOT

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("bench/*.md"), *ROOT.glob("tests/*/*.md")]


def rows_of(table, macro):
    """Each row's strings, with adjacent ones joined, and None for NULL."""
    text = re.sub(r'"\s+"', "", (ROOT / table).read_text())
    rows = re.split(rf"(?m)^{macro}\(", text)[1:]
    return [[None if word == "NULL" else word[1:-1] for word in re.findall(r'"(?:\\.|[^"])*"|NULL', row)]
            for row in rows]


def test_the_table_of_options():
    wanted = [f"| `{variable}` | {f'`{default}`' if default else 'off'} | {meaning} |"
              for variable, _, _, default, meaning in rows_of("common/options.def", "OPTION")]
    page = (ROOT / "docs/options.md").read_text()
    assert wanted and re.findall(r"(?m)^\| `CLBLAME_.*", page) == wanted


def test_each_rule_has_its_section():
    wanted = [row[0] for row in rows_of("common/rules.def", "RULE")]
    assert wanted and re.findall(r"(?m)^## (.*)", (ROOT / "docs/rules.md").read_text()) == wanted


def test_each_probe_is_named_under_a_rule():
    lists = re.findall(r"Probes?:\s([^.]*)", (ROOT / "docs/rules.md").read_text())
    named = set(re.findall(r"`(\w+)`", " ".join(lists)))
    assert named == {source.stem for source in ROOT.glob("probes/*.c")} - {"probe"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    targets = re.findall(r"\]\(([\w./-]+)[#)]", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
