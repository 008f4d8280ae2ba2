"""Medians, their spread, and Markdown tables."""
from __future__ import annotations

import statistics
from typing import Sequence


def spread(samples: Sequence[float], digits: int) -> str:
    """The median, then the range of the middle half of the samples."""
    median = f"{statistics.median(samples):.{digits}f}"
    if len(samples) < 2:
        return median
    low, _, high = statistics.quantiles(samples, n=4, method="inclusive")
    return f"{median} ({low:.{digits}f} to {high:.{digits}f})"


def ratios(samples: Sequence[float], partners: Sequence[float]) -> list[float]:
    """Each sample over the one taken in the same round, which cancels slow changes in the machine."""
    return [sample / partner for sample, partner in zip(samples, partners)]


def differences(samples: Sequence[float], partners: Sequence[float]) -> list[float]:
    return [sample - partner for sample, partner in zip(samples, partners)]


def table(title: str, head: Sequence[str], rows: Sequence[Sequence[str]], note: str = "") -> str:
    lines = ["| " + " | ".join(row) + " |" for row in [head, ["---"] * len(head), *rows]]
    return "\n\n".join(filter(None, [f"### {title}", "\n".join(lines), note])) + "\n"
