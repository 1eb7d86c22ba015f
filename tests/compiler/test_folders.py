"""Holds the includes of the source to the dependencies that docs/architecture.md gives its folders."""

import re
import unittest

from harness import ROOT

MAY_USE = {
    "ir": [],
    "runtime_lib": [],
    "passes": ["ir"],
    "codegen": ["ir"],
    "compiler": ["ir", "passes", "codegen"],
}
PASS_LAYERS = [
    ["analysis"], ["support"], ["optimize"], ["check"], ["inline"], ["safety"], ["lower"], ["sparse"],
    ["quantize"], ["exact"], ["gradients"], ["storage"], ["textures"], ["cpu", "gpu"],
]  # fmt: skip


def includes(folder):
    """Each source under the folder, with the parts of each path that it includes."""
    for source in sorted((ROOT / folder).rglob("*")):
        if source.suffix in (".h", ".cpp"):
            for path in re.findall(r'^#include "(.*)"', source.read_text(), re.MULTILINE):
                yield source.relative_to(ROOT), path.split("/")


class Folders(unittest.TestCase):
    def test_each_top_folder_uses_only_its_own(self):
        for folder, allowed in MAY_USE.items():
            forbidden = {*MAY_USE, "cli", ".."} - {folder, *allowed}
            found = [(str(source), parts) for source, parts in includes(folder) if parts[0] in forbidden]
            self.assertEqual(found, [])

    def test_passes_use_only_earlier_layers(self):
        layer = {name: number for number, names in enumerate(PASS_LAYERS) for name in names}
        uses = {
            (source.parts[1], parts[1], source.name)
            for source, parts in includes("passes")
            if parts[0] == "passes" and len(parts) > 2 and source.parts[1] != parts[1]
        }
        self.assertTrue(uses)
        self.assertEqual([use for use in sorted(uses) if layer[use[1]] >= layer[use[0]]], [])
