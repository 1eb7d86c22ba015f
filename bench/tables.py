"""Formats the benchmarks' tables."""

import sys
from collections.abc import Mapping, Sequence
from typing import NoReturn


def table(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the heading. All columns but the first are aligned right."""
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    lines = (
        " | ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        for name, *cells in [rows[0], rule, *rows[1:]]
    )
    return "\n".join(f"| {line} |" for line in lines)


def verdict(holds: bool) -> str:
    return "holds" if holds else "MISSED"


def exit_with_verdicts(goals: Mapping[str, bool]) -> NoReturn:
    """Prints whether each goal holds, and fails if one is missed."""
    print(*(f"{goal}: {verdict(holds)}" for goal, holds in goals.items()), sep="\n")
    sys.exit(0 if all(goals.values()) else 1)
