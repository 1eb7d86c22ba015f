"""Packs the hardware check: a folder whose program `check` runs tests and workloads on every real device."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CHECKSUMS: dict[str, float] = json.loads((ROOT / "bench/workloads/checksums.json").read_text())
PROGRAMS = {"tic-run": "tic-run", "tic-hardware-check": "check"}
EVERY_TARGET = ("cpu", "vulkan", "opengl", "cuda", "gles")
SPEED_UPS = ("--enable", "float_atomics,subgroups")
CUBINS = ("--cuda-arch", "sm_75,sm_80,sm_90")
# With cubins, a driver older than the toolkit can run the peers; the PTX serves later devices.
NVCC_FLAGS = (
    *("-std=c++17", "-O3", "--use_fast_math", "-Xlinker=--strip-all"),
    *(f"-gencode=arch=compute_{arch},code=sm_{arch}" for arch in (75, 80, 90)),
    "-gencode=arch=compute_90,code=compute_90",
)
PEER_CHECKSUMS = CHECKSUMS | {"copy": 1}
MIB = 1 << 20


@dataclass(frozen=True)
class Check:
    group: str
    source: Path
    targets: tuple[str, ...] = EVERY_TARGET
    flags: tuple[str, ...] = ()
    # The group whose bundle this check runs under the API's minimum limits.
    minimum_limits_of: str = ""

    @property
    def name(self) -> str:
        return f"{self.group}/{self.source.stem}"

    @property
    def is_peer(self) -> bool:
        return self.source.suffix == ".cu"

    @property
    def bundle(self) -> str:
        """Or a peer's program."""
        if self.is_peer:
            return f"bundles/{self.name}"
        return f"bundles/{self.minimum_limits_of or self.group}/{self.source.stem}.tic"

    def matches(self, pattern: str) -> bool:
        return any(fnmatchcase(part, pattern) for part in (self.name, self.group, self.source.stem))

    def entry(self) -> dict[str, object]:
        entry: dict[str, object] = {
            "name": self.name,
            "peer" if self.is_peer else "bundle": self.bundle,
            "targets": self.targets,
            "minimum_limits": bool(self.minimum_limits_of),
        }
        if self.is_peer:
            return entry | {"checksum": PEER_CHECKSUMS[self.source.stem]}
        return entry | (
            {"checksum": CHECKSUMS[self.source.stem]} if self.group.startswith("workloads") else {}
        )


def list_checks(has_ptxas: bool, has_nvcc: bool) -> list[Check]:
    """In the order of running: what says most about a device in the least time comes first."""
    acceptance, language, workloads = (
        sorted((ROOT / folder).glob("*.tk"))
        for folder in ("testdata/acceptance", "testdata/language", "bench/workloads")
    )
    updates = [file for file in language if file.stem in ("atomics", "conflicts", "reductions", "scatters")]
    peers = sorted((ROOT / "bench/peers/cuda").glob("*.cu")) if has_nvcc else []
    shader_targets = ("vulkan", "opengl", "gles")
    return [
        *(Check("acceptance", file) for file in acceptance),
        *(Check("workloads", file, EVERY_TARGET[:4]) for file in workloads),
        *(Check("cubins", file, ("cuda",), CUBINS) for file in acceptance if has_ptxas),
        *(Check("speed-ups", file, ("vulkan",), SPEED_UPS) for file in acceptance + updates),
        *(Check("debug", file, flags=("--debug",)) for file in acceptance),
        *(Check("language", file) for file in language),
        *(Check("workloads-speed-ups", file, ("vulkan",), SPEED_UPS) for file in workloads),
        *(Check("workloads-fast-math", file, EVERY_TARGET[:4], ("--fast-math",)) for file in workloads),
        *(Check("cuda-peers", file, ("cuda",), NVCC_FLAGS) for file in peers),
        *(Check("minimum-limits", file, shader_targets, (), "acceptance") for file in acceptance),
        *(Check("minimum-limits", file, shader_targets, (), "language") for file in language),
    ]


def build_bundle(tic: Path, check: Check, folder: Path) -> str:
    """Returns the compiler's complaint, if it has one."""
    bundle = folder / check.bundle
    bundle.parent.mkdir(parents=True, exist_ok=True)

    def build(targets: tuple[str, ...]) -> str:
        compiler = ["nvcc"] if check.is_peer else [str(tic), "build", "--target", ",".join(targets)]
        command = [*compiler, str(check.source), "-o", str(bundle), *check.flags]
        result = subprocess.run(command, capture_output=True, text=True, errors="replace")
        return f"cannot build {check.name}:\n{result.stderr}" if result.returncode != 0 else ""

    complaint = build(check.targets)
    # Only a need for 64-bit types excuses a file from gles.
    if complaint and "gles" in check.targets and not build(tuple(t for t in check.targets if t != "gles")):
        needs = json.loads((bundle / "manifest.json").read_text())["targets"]["opengl"]["capabilities"]
        return "" if needs else complaint
    return complaint


def pack(checks: list[Check], programs: Path, folder: Path) -> None:
    for program, name in PROGRAMS.items():
        subprocess.run(["strip", "-o", folder / name, programs / program], check=True)
    (folder / "checks.json").write_text(json.dumps([check.entry() for check in checks], indent=1) + "\n")
    # Of the checks that share a bundle, the first has the most targets.
    builds = {check.bundle: check for check in reversed(checks)}
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        complaints = "".join(
            pool.map(lambda check: build_bundle(programs / "tic", check, folder), builds.values())
        )
    if complaints:
        sys.exit(f"{complaints}error: nothing was packed")


def find_programs(build: Path | None) -> Path:
    if (
        build is None
        and subprocess.run([ROOT / "scripts/build", "tic", *PROGRAMS], stdout=sys.stderr).returncode
    ):
        sys.exit("error: the build failed")
    programs = (build or ROOT / "build").resolve() / "bin"
    for name in ("tic", *PROGRAMS):
        if not (programs / name).is_file():
            sys.exit(f"error: {programs / name} does not exist; build it, or leave out --build")
    return programs


def finds_ptxas(tic: Path) -> bool:
    report = subprocess.run([tic, "doctor", "--json", "--target", "cpu"], stdout=subprocess.PIPE).stdout
    return "version" in json.loads(report)["versions"]["ptxas"]


def is_replaceable(folder: Path) -> bool:
    """An earlier pack is, unless someone has put a file of their own, such as results, beside it."""
    if not folder.exists():
        return True
    names = {path.name for path in folder.iterdir()} if folder.is_dir() else None
    return names in (set(), {*PROGRAMS.values(), "bundles", "checks.json"})


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/pack-hardware-check", description=__doc__)
    add = parser.add_argument
    add(
        "folder",
        nargs="?",
        type=Path,
        default=ROOT / "build/hardware-check",
        help="default: build/hardware-check",
    )
    add(
        "--only",
        action="append",
        default=[],
        metavar="LIST",
        help="pack only these groups, files or GROUP/FILE",
    )
    add(
        "--add",
        action="append",
        default=[],
        type=Path,
        metavar="FILE.tk",
        help="pack these tests too, to run first",
    )
    add(
        "--limit",
        type=float,
        default=64,
        metavar="MIB",
        help="fail if the folder is not under this (default: 64)",
    )
    add(
        "--build",
        type=Path,
        metavar="DIR",
        help="use this build folder as it is (default: run scripts/build)",
    )
    arguments = parser.parse_args()
    destination = arguments.folder.resolve()
    if not is_replaceable(destination):
        sys.exit(f"error: {destination} holds something other than a hardware check; choose another folder")
    if len({file.stem for file in arguments.add}) != len(arguments.add):
        parser.error("the files given to --add must have different names")

    programs = find_programs(arguments.build)
    has_ptxas = finds_ptxas(programs / "tic")
    if not has_ptxas:
        print("skipped the group 'cubins': ptxas was not found", file=sys.stderr)
    has_nvcc = shutil.which("nvcc") is not None
    if not has_nvcc:
        print("skipped the group 'cuda-peers': nvcc was not found", file=sys.stderr)
    checks = [Check("added", file) for file in arguments.add] + list_checks(has_ptxas, has_nvcc)
    patterns = [pattern for word in arguments.only for pattern in word.split(",")]
    for pattern in patterns:
        if not any(check.matches(pattern) for check in checks):
            parser.error(f"no check matches '{pattern}'")
    if patterns:
        checks = [check for check in checks if check.group == "added" or any(map(check.matches, patterns))]

    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=destination.parent) as scratch:
        folder = Path(scratch, "pack")
        folder.mkdir()
        pack(checks, programs, folder)
        size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / MIB
        if size >= arguments.limit:
            sys.exit(f"error: the folder would take {size:.1f} MiB, over {arguments.limit:g}; use --only")
        if destination.exists():
            shutil.rmtree(destination)
        folder.rename(destination)
    print(f"packed {len(checks)} checks in {size:.1f} MiB; run {destination / 'check'}")


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
