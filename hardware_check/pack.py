"""Packs the hardware check: a folder whose script `check` runs tests and workloads on every real device."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from checks import CUB_PEERS, LARGE, ROOT, Built, Check, Command, generated, list_checks, tests

PROGRAMS = ("bin/tic-run", "bin/tic-hardware-check")
PACKED_FILES = {"check", "pack.tar.zst", "zstd"}
# The drivers' loaders, with what they need beside the C library.
LOADERS = (
    *("libvulkan.so.1", "libEGL.so.1", "libGLdispatch.so.0", "libOpenGL.so.0", "libGLESv2.so.2"),
    *("libGL.so.1", "libGLX.so.0", "libX11.so.6", "libXext.so.6", "libxcb.so.1", "libXau.so.6"),
    *("libXdmcp.so.6", "libbsd.so.0", "libmd.so.0"),
)
PACKAGES = ("libvulkan1", "libegl1", "libopengl0", "libgles2", "libgl1", "libxext6", "patchelf", "zstd")
MIB = 1 << 20


def enlarged(source: Path, folder: Path) -> Path:
    """The workloads are reference inputs, and have no parameter for their size."""
    text, count = re.subn(r"(?m)^constexpr int n = ", rf"\g<0>{LARGE} * ", source.read_text())
    if count != 1:
        sys.exit(f"error: {source} should give its size in one line, as 'constexpr int n = '")
    folder.mkdir(exist_ok=True)
    (folder / source.name).write_text(text)
    return folder / source.name


def build_check(tic: Path, check: Built, folder: Path) -> str:
    """Returns the compiler's complaint, if it has one."""
    output = folder / check.output
    output.parent.mkdir(parents=True, exist_ok=True)
    # Groups have sources of the same name, and are built at the same time.
    source = enlarged(check.source, folder.parent / check.group) if check.is_large else check.source

    def build(targets: tuple[str, ...]) -> str:
        compiler = ["nvcc"] if check.is_peer else [str(tic), "build", "--target", ",".join(targets)]
        command = [*compiler, str(source), f"-I{check.source.parent}", "-o", str(output), *check.flags]
        result = subprocess.run(command, capture_output=True, text=True, errors="replace")
        return f"cannot build {check.name}:\n{result.stderr}" if result.returncode != 0 else ""

    complaint = build(check.targets)
    # Only a need for 64-bit types excuses a file from gles.
    if "which the target 'gles' lacks" in complaint:
        return build(tuple(target for target in check.targets if target != "gles"))
    return complaint


def copy_programs(commands: list[Command], build: Path, folder: Path) -> None:
    (folder / "bin").mkdir()
    for program in {*PROGRAMS, *(command.program for command in commands if command.program)}:
        copy = folder / "bin" / Path(program).name
        subprocess.run(["strip", "-o", copy, build / program], check=True)
        # That path leads to the CUDA driver's double.
        subprocess.run(["patchelf", "--remove-rpath", copy], check=True)


def copy_inputs(commands: list[Command], build: Path, folder: Path) -> None:
    """The test programs know these by their whole paths, which they put after TIC_TEST_ROOT."""
    cache = (build / "CMakeCache.txt").read_text()
    trees = {kind: Path(path) for kind, path in re.findall(r"(?m)^tic_(\w+)_DIR:STATIC=(.*)", cache)}
    patterns = {("BINARY", pattern) for command in commands for pattern in command.built_files}
    patterns |= {("SOURCE", pattern) for command in commands for pattern in command.source_files}
    for kind, pattern in patterns:
        for path in trees[kind].glob(pattern):
            copy = folder / "trees" / path.relative_to("/")
            copy.parent.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if path.is_dir() else shutil.copy)(path, copy)


def gather(checks: list[Check], build: Path, folder: Path) -> None:
    commands = [check for check in checks if isinstance(check, Command)]
    copy_programs(commands, build, folder)
    copy_inputs(commands, build, folder)
    (folder / "loaders").mkdir()
    for name in LOADERS:
        shutil.copy(Path("/usr/lib/x86_64-linux-gnu", name), folder / "loaders")
    (folder / "checks.json").write_text(json.dumps([check.entry() for check in checks], indent=1) + "\n")

    built = [check.bundle_of if isinstance(check, Command) else check for check in checks]
    # Of the checks that share a bundle, the first has the most targets.
    builds = {
        check.output: check for check in reversed(built) if isinstance(check, Built) and not check.obstacle
    }
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        complaints = "".join(
            pool.map(lambda each: build_check(build / "bin/tic", each, folder), builds.values())
        )
    if complaints:
        sys.exit(f"{complaints}error: nothing was packed")


def compress(contents: Path, folder: Path) -> None:
    # Bundles of one source are much alike, and lie far apart in the archive.
    compressor = "zstd -12 --long=29"
    archive = folder / "pack.tar.zst"
    subprocess.run(
        ["tar", "-c", "-I", compressor, "--sort=name", "-f", archive, "-C", contents, "."], check=True
    )
    shutil.copy("/usr/bin/zstd", folder)
    shutil.copy(ROOT / "hardware_check/check", folder)


def find_build(build: Path | None) -> Path:
    subprocess.run([ROOT / "scripts/install-packages", *PACKAGES], check=True, stdout=sys.stderr)
    if build is None and subprocess.run([ROOT / "scripts/build"], stdout=sys.stderr).returncode:
        sys.exit("error: the build failed")
    build = (build or ROOT / "build").resolve()
    for program in ("bin/tic", *PROGRAMS):
        if not (build / program).is_file():
            sys.exit(f"error: {build / program} does not exist; build it, or leave out --build")
    return build


def size_in_mib(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / MIB


def finds_ptxas(tic: Path) -> bool:
    report = subprocess.run([tic, "doctor", "--json", "--target", "cpu"], stdout=subprocess.PIPE).stdout
    return "version" in json.loads(report)["versions"]["ptxas"]


def finds_cub() -> bool:
    probe = ["nvcc", "-E", "-x", "cu", "-include", "cub/version.cuh", os.devnull]
    return subprocess.run(probe, capture_output=True).returncode == 0


def skip_cub_if_missing(checks: list[Check], has_nvcc: bool) -> list[Check]:
    peers = [check for check in checks if isinstance(check, Built) and check.group == CUB_PEERS]
    if not peers or (has_nvcc and finds_cub()):
        return checks
    reason = "nvcc did not find CUB's headers" if has_nvcc else "nvcc was not found"
    print(
        f"skipped the group '{CUB_PEERS}': {reason}; CUB comes with the CUDA toolkit, "
        "with nvidia-cuda-cccl from PyPI and with cuda-cccl from conda-forge",
        file=sys.stderr,
    )
    skipped = {peer.name: replace(peer, obstacle=f"it was not packed: {reason}") for peer in peers}
    return [skipped.get(check.name, check) for check in checks]


def generate_programs(first_seed: int, count: int, build: Path, folder: Path) -> list[Command]:
    writer = [sys.executable, "-B", str(ROOT / "tests/campaign/write_cases.py"), str(folder)]
    environment = os.environ | {"TIC_BIN": str(build / "bin"), "PYTHONPATH": str(ROOT / "tests/compiler")}
    subprocess.run([*writer, f"--first-seed={first_seed}", f"--count={count}"], env=environment, check=True)
    return [generated(source) for source in sorted(folder.glob("*.tk"))]


def is_replaceable(folder: Path) -> bool:
    """An earlier pack is, unless someone has put a file of their own, such as results, beside it."""
    if not folder.exists():
        return True
    names = {path.name for path in folder.iterdir()} if folder.is_dir() else None
    return names in (set(), PACKED_FILES)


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
    add("--generated", type=int, default=0, metavar="N", help="pack N generated programs too, to run last")
    add("--first-seed", type=int, default=1, metavar="N", help="of those programs (default: 1)")
    add(
        "--limit",
        type=float,
        default=52,
        metavar="MIB",
        help="fail if the folder is not under this (default: 52)",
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

    build = find_build(arguments.build)
    has_ptxas = finds_ptxas(build / "bin/tic")
    if not has_ptxas:
        print("skipped the group 'cubins': ptxas was not found", file=sys.stderr)
    has_nvcc = shutil.which("nvcc") is not None
    if not has_nvcc:
        print("skipped the groups of CUDA peers: nvcc was not found", file=sys.stderr)
    checks = [*tests("added", arguments.add), *list_checks(has_ptxas, has_nvcc)]
    patterns = [pattern for word in arguments.only for pattern in word.split(",")]
    for pattern in patterns:
        if not any(check.matches(pattern) for check in checks):
            parser.error(f"no check matches '{pattern}'")
    if patterns:
        checks = [check for check in checks if check.group == "added" or any(map(check.matches, patterns))]
    checks = skip_cub_if_missing(checks, has_nvcc)

    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=destination.parent) as scratch:
        contents, folder = Path(scratch, "contents"), Path(scratch, "pack")
        contents.mkdir()
        folder.mkdir()
        checks += generate_programs(
            arguments.first_seed, arguments.generated, build, Path(scratch, "sources")
        )
        gather(checks, build, contents)
        compress(contents, folder)
        size, unpacked_size = size_in_mib(folder), size_in_mib(contents)
        if size >= arguments.limit:
            sys.exit(f"error: the folder would take {size:.1f} MiB, over {arguments.limit:g}; use --only")
        if destination.exists():
            shutil.rmtree(destination)
        folder.rename(destination)
    print(f"packed {len(checks)} checks in {size:.1f} MiB, of {unpacked_size:.0f}; run {destination}/check")


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
