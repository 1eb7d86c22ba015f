"""Reads the manual's pages: their fenced blocks, and the prose between them."""

import re
import textwrap
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from harness import ROOT

OPENING_FENCE = re.compile(r"\s*(`{3,}|~{3,})\s*([^`\s]*)[^`]*")
CODE_SPAN = re.compile(r"`([^`]+)`")


class Fault(AssertionError):
    """A page says something that does not hold."""


class Block(NamedTuple):
    line: int  # of its opening fence
    tag: str
    text: str


class Page:
    def __init__(self, path: Path):
        self.path = path
        self.blocks = []
        lines = path.read_text().splitlines()
        fence = None
        for index, line in enumerate(lines):
            if fence is None:
                if opening := OPENING_FENCE.fullmatch(line):
                    (fence, tag), start = opening.groups(), index
            elif line.strip().startswith(fence) and not line.strip().strip(fence[0]):
                text = textwrap.dedent("\n".join(lines[start + 1 : index]) + "\n")
                self.blocks.append(Block(start + 1, tag, text))
                lines[start : index + 1] = [""] * (index + 1 - start)
                fence = None
        if fence is not None:
            raise Fault(f"{path.name}:{start + 1}: this block is not closed")
        self.prose = "\n".join(lines)

    def code_spans(self):
        return CODE_SPAN.findall(self.prose)

    def links(self):
        prose = CODE_SPAN.sub("code", self.prose)
        inline = re.findall(r"\]\(([^)\s]+)[^)]*\)", prose)
        defined = re.findall(r"^\[[^\]]+\]: +(\S+)", prose, re.MULTILINE)
        return inline + defined + re.findall(r'(?:src|href)="([^"]+)"', prose)

    def anchors(self):
        """As GitHub makes them from the headings."""
        seen = Counter()
        for heading in re.findall(r"^#+ +(.*\S)", self.prose, re.MULTILINE):
            slug = re.sub(r"\]\([^)]*\)|[^\w\- ]", "", heading.lower()).replace(" ", "-")
            yield f"{slug}-{seen[slug]}" if seen[slug] else slug
            seen[slug] += 1

    def broken_links(self):
        for link in self.links():
            if re.match(r"[a-z]+:", link):
                continue
            name, _, anchor = link.partition("#")
            target = self.path.parent / name if name else self.path
            if not target.exists() or (
                anchor and target.suffix == ".md" and anchor not in Page(target).anchors()
            ):
                yield link


def manual():
    return [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
