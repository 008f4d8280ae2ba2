"""chart.py PAGE CHART: draws the geometric means of the page's tables of speed, as an SVG file."""
from __future__ import annotations

import re
import sys
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

OWN_COLOUR, PEER_COLOUR = "#1f6fb2", "#8a8f98"


def speed_tables(page: str) -> dict[str, dict[str, str]]:
    """For each heading that starts with "Times bare", the first and last cell of each row."""
    sections = re.findall(r"(?m)^### (Times bare.*)\n\n((?:\|.*\n)+)", page)
    return {title: dict(re.findall(r"(?m)^\| (.+?) \|.* ([\d,.]+) \|$", rows.replace("`", "")))
            for title, rows in sections}


def draw(tables: dict[str, dict[str, str]], path: Path) -> None:
    heights = [len(rows) for rows in tables.values()]
    figure = Figure(figsize=(8, 1.2 + 0.27 * sum(heights)), layout="constrained")
    panels = figure.subplots(len(tables), sharex=True, squeeze=False, gridspec_kw={"height_ratios": heights})
    for [panel], (title, rows) in zip(panels, tables.items()):
        means = [float(text.replace(",", "")) for text in rows.values()]
        colours = [OWN_COLOUR if name.startswith("clblame") else PEER_COLOUR for name in rows]
        panel.bar_label(panel.barh(list(rows), means, color=colours), list(rows.values()), padding=3)
        panel.set(xscale="log", xlim=(0.8, 30000), title=title)
        panel.invert_yaxis()
    figure.supxlabel("Geometric mean of six kernels; shorter is faster", fontsize="medium")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "clblame"}):
        figure.savefig(path, metadata={"Date": None})


if __name__ == "__main__":
    found = speed_tables(Path(sys.argv[1]).read_text()) if len(sys.argv) == 3 else sys.exit(__doc__)
    if not found:
        sys.exit(f'{sys.argv[1]} has no table under a heading "### Times bare ..."')
    draw(found, Path(sys.argv[2]))
