"""Runs the hardware check's sorts and scan at a small size, of several tiles, on the software devices."""

import json
import subprocess

from harness import BIN, ROOT, CommandTest

WORKLOADS = ROOT / "bench/algorithms/gpu"
COUNT = 5120


class Algorithms(CommandTest):
    def test_each_target_gives_the_standard_librarys_checksum(self) -> None:
        checksums = json.loads((WORKLOADS / "checksums.json").read_text())[str(COUNT)]
        options = ["--build", BIN.parent, "--only", "added"]
        for name in checksums:
            text = f'#define ITEM_COUNT {COUNT}\n#include "{WORKLOADS / name}.tk"\n'
            options += ["--add", self.write(f"{name}.tk", text)]
        self.tic("packed", *options, program=ROOT / "scripts/pack-hardware-check")
        subprocess.run(
            ["tar", "-x", "-I", "zstd --long=31", "-f", "packed/pack.tar.zst"], cwd=self.folder, check=True
        )
        checks = [
            check | {"checksum": checksums[check["name"].removeprefix("added/")], "is_exact": True}
            for check in json.loads((self.folder / "checks.json").read_text())
        ]
        self.write("checks.json", json.dumps(checks))
        program = self.folder / "bin/tic-hardware-check"
        output = self.tic(
            "--software", "--target", "cpu,vulkan,cuda", "--timeout", 300, program=program
        ).stdout
        self.assertIn("\n9 passed, 0 failed, 0 skipped", output)
