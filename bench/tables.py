"""Formats the benchmarks' tables."""

from collections.abc import Sequence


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
