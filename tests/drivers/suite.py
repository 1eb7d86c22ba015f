"""The files of tests, as ctest has them, and their bundles."""

import json
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from harness import BIN, ROOT

BUILD = BIN.parent


class BuildError(Exception):
    pass


def kernels_of(bundle):
    return json.loads((bundle / "manifest.json").read_text())["kernels"]


def unqualified(name):
    return name.split("::")[-1]


def tests_of(bundle):
    names = [kernel["name"] for kernel in kernels_of(bundle) if not kernel["parameters"]]
    return [name for name in names if unqualified(name).startswith("test_")]


@cache
def newest(folder, *patterns):
    return max((path.stat().st_mtime for pattern in patterns for path in folder.rglob(pattern)), default=0)


@dataclass
class File:
    name: str  # GROUP/STEM
    source: Path
    flags: list
    ctests_bundle: Path
    targets: list  # of Vulkan and OpenGL, those for which ctest builds it

    def is_fresh(self, bundle):
        headers = (newest(ROOT / folder, "*.h") for folder in ("compiler/include", "testdata", "examples"))
        changed = max(*headers, newest(self.source.parent, "*.tk"), (BIN / "tic").stat().st_mtime)
        manifest = bundle / "manifest.json"
        return manifest.exists() and manifest.stat().st_mtime > changed

    def build(self, kind, targets, *flags):
        bundle = BUILD / "tests/drivers" / kind / self.name
        if not self.is_fresh(bundle):
            command = [
                BIN / "tic",
                "build",
                self.source,
                "--target",
                targets,
                "-o",
                bundle,
                *self.flags,
                *flags,
            ]
            result = subprocess.run(command, capture_output=True, text=True, errors="replace")
            if result.returncode != 0:
                raise BuildError(result.stderr)
        return bundle

    def whole_bundle(self):
        if self.is_fresh(self.ctests_bundle):
            return self.ctests_bundle
        return self.build("whole", "vulkan,opengl")

    def narrow_bundle(self, target):
        """Without the tests that use 64-bit types, for which the compiler would refuse the file."""
        whole = self.whole_bundle()
        codes = json.loads((whole / "manifest.json").read_text())["targets"]["vulkan"]["kernels"]
        wide = {
            kernel["name"]
            for kernel, code in zip(kernels_of(whole), codes, strict=True)
            if {"float64", "int64"} & set(code["capabilities"])
        }
        left_out = {unqualified(name) for name in wide & set(tests_of(whole))}
        # The attribute goes to an empty kernel, and the test becomes a function that nothing calls.
        macros = [f"-D{name}=left_out_{name}() {{}} void unused_{name}" for name in sorted(left_out)]
        return self.build(f"narrow-{target}", target, *macros)


def list_files():
    listing = subprocess.run(
        ["ctest", "--test-dir", BUILD, "--show-only=json-v1"], check=True, stdout=subprocess.PIPE
    )
    commands = {test["name"]: test.get("command", []) for test in json.loads(listing.stdout)["tests"]}
    files = []
    for test, command in commands.items():
        name = test.removesuffix("/build")
        if name == test or "language.py" not in command:
            continue
        _, source, bundle, built_for, *flags = command[command.index("language.py") + 1 :]
        if "vulkan" in built_for:
            targets = [target for target in ("vulkan", "opengl") if target in built_for]
            files.append(File(name, Path(source), flags, Path(bundle), targets))
    return files
