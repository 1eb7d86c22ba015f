"""Installs and builds the peers, and gives the commands that run them."""

import functools
import hashlib
import re
from collections.abc import Callable
from pathlib import Path

from programs import BENCH, TOOLS, Failure, attempt, install

Command = list[str | Path]

SOURCES = BENCH / "peers"
CACHE = TOOLS / "cache"
TARGETS_OF_PEERS = {
    "plain": ["cpu"],
    "ispc": ["cpu"],
    "warp": ["cpu"],
    "taichi": ["cpu", "vulkan"],
    "quadrants": ["cpu", "vulkan"],
}
COMPILE: Command = ["g++", "-std=c++20", "-O3", "-march=native", "-ffast-math", "-fopenmp"]
ISPC_FLAGS = ["-O3", "--opt=fast-math", "--opt=disable-assertions", "--pic", "--wno-perf"]
BIND_THREADS = ["env", "OMP_PROC_BIND=true"]


@functools.cache
def describe_toolchain() -> str:
    """What -march=native means here, and to which compiler."""
    return attempt(*COMPILE, "-Q", "--help=target") + attempt("g++", "--version")


def build_once(source: Path, build: Callable[[Path], Command], salt: str = "") -> Command:
    """`build` prepares a folder and gives more arguments for the compiler."""
    digest = hashlib.sha256((describe_toolchain() + salt).encode())
    for file in sorted({Path(__file__), SOURCES / "harness.h", *source.parent.glob("*.*")}):
        digest.update(file.read_bytes())
    folder = CACHE / f"{source.parent.name}-{source.stem}-{digest.hexdigest()[:16]}"
    if not (folder / "main").exists():
        folder.mkdir(parents=True, exist_ok=True)
        attempt(*COMPILE, "-I", SOURCES, source, *build(folder), "-o", folder / "unfinished")
        (folder / "unfinished").rename(folder / "main")
    return [*BIND_THREADS, folder / "main"]


def ceilings_command() -> Command:
    return build_once(SOURCES / "ceilings.cpp", lambda _: [])


def start_ispc() -> Callable[[str], Command]:
    if not re.search(r"-mavx512bw\s+\[enabled\]", describe_toolchain()):
        raise Failure("its programs are tuned for AVX-512, which this processor lacks")
    ispc = install("ispc")
    version = attempt(ispc, "--version")

    def command(workload: str) -> Command:
        source = SOURCES / f"ispc/{workload}.ispc"
        target = source.read_text().splitlines()[0].removeprefix("// target: ")

        def build(folder: Path) -> Command:
            code = folder / "kernels.o"
            attempt(ispc, *ISPC_FLAGS, f"--target={target}", source, "-o", code, "-h", folder / "kernels.h")
            return ["-I", folder, code]

        return build_once(source.with_suffix(".cpp"), build, version)

    return command


def start_port(peer: str, target: str, device: str) -> Callable[[str], Command]:
    settings = [f"WARP_CACHE_PATH={CACHE / 'warp'}"]
    if target == "vulkan":
        settings += [f"TI_VISIBLE_DEVICE={device}", f"QD_VISIBLE_DEVICE={device}"]
    command: Command = ["env", *settings, install(peer), SOURCES / "time_port.py", peer, target]
    attempt(*command)
    return lambda workload: [*command, workload]


def start(peer: str, target: str = "cpu", device: str = "") -> Callable[[str], Command]:
    """Raises a Failure if the peer will not install or start.

    The result gives a workload's command, which takes a time limit in milliseconds as one more argument.
    """
    if peer == "ispc":
        return start_ispc()
    if peer == "plain":
        describe_toolchain()
        return lambda workload: build_once(SOURCES / f"plain/{workload}.cpp", lambda _: [])
    return start_port(peer, target, device)
