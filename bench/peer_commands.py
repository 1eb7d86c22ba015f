"""Installs and builds the peers, and gives the commands that run them."""

import ctypes.util
import functools
import hashlib
import re
from collections.abc import Callable
from pathlib import Path

from programs import BENCH, ROOT, TOOLS, Failure, attempt, install
from serial_source import serial_source
from workload_sets import FOLDER, Workload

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
FLAGS = ["-O3", "-ffast-math"]
NATIVE = ["-march=native"]
VARIANTS = {"avx2": ["-march=x86-64-v3", "-mtune=native"], "avx512": NATIVE}
# Clang's own -fopenmp links only if libomp's development package of the same version is installed.
OPENMP = {"g++": ["-fopenmp"], "clang++-22": ["-Xclang", "-fopenmp", "-l:libomp.so.5"]}
ISPC_FLAGS = ["-O3", "--opt=fast-math", "--opt=disable-assertions", "--pic", "--wno-perf"]
ISPC_TARGETS = {"avx2": ["avx2-i32x8", "avx2-i32x16"], "avx512": ["avx2-i32x8", "avx512skx-i32x16"]}
WRITTEN_FOR_16_LANES = ("julia", "mpm", "raymarch", "stream")
BIND_THREADS = ["env", "OMP_PROC_BIND=true"]


@functools.cache
def describe_processor() -> str:
    """What -march=native means here."""
    return attempt("g++", *NATIVE, "-Q", "--help=target")


def has_avx512() -> bool:
    return bool(re.search(r"-mavx512bw\s+\[enabled\]", describe_processor()))


@functools.cache
def version(program: str | Path) -> str:
    return attempt(program, "--version")


@functools.cache
def find_ispc() -> Path:
    return install("ispc")


def build_once(
    name: str, compiler: list[str], inputs: list[Path], prepare: Callable[[Path], Command], salt: str = ""
) -> Path:
    """Returns the compiler's output, from the cache unless the flags, `inputs` or `salt` are new.

    `prepare` fills a folder, and gives the compiler's files and include paths.
    """
    digest = hashlib.sha256(repr([describe_processor(), version(compiler[0]), compiler, salt]).encode())
    for file in [SOURCES / "harness.h", *sorted(inputs)]:
        digest.update(file.read_bytes())
    folder = CACHE / f"{name}-{digest.hexdigest()[:16]}"
    if not (folder / "main").exists():
        folder.mkdir(parents=True, exist_ok=True)
        attempt(compiler[0], *prepare(folder), *compiler[1:], "-o", folder / "unfinished")
        (folder / "unfinished").rename(folder / "main")
    return folder / "main"


def openmp_compiler(program: str, processor: list[str]) -> list[str]:
    return [program, "-std=c++20", *FLAGS, *processor, *OPENMP[program]]


def cpp_program(source: Path, compiler: str = "g++", processor: list[str] = NATIVE) -> Path:
    name, inputs = f"{source.parent.name}-{source.stem}", [source, *source.parent.glob("*.h")]
    return build_once(name, openmp_compiler(compiler, processor), inputs, lambda _: ["-I", SOURCES, source])


def ispc_program(source: Path, target: str, processor: list[str] = NATIVE) -> Path:
    ispc, flags, host = find_ispc(), [*ISPC_FLAGS, f"--target={target}"], source.with_suffix(".cpp")

    def prepare(folder: Path) -> Command:
        attempt(ispc, *flags, source, "-o", folder / "kernels.o", "-h", folder / "kernels.h")
        return ["-I", SOURCES, "-I", folder, host, folder / "kernels.o"]

    inputs, salt = [source, host, *source.parent.glob("*.isph")], repr([version(ispc), flags])
    return build_once(f"ispc-{source.stem}", openmp_compiler("g++", processor), inputs, prepare, salt)


def tuned_programs(workload: str, variant: str) -> dict[str, Path]:
    """A workload's tuned peer, as each compiler or each of ISPC's targets builds it."""
    programs: dict[str, Path] = {}
    if (source := SOURCES / f"tuned/{workload}.cpp").exists():
        if not ctypes.util.find_library("omp"):
            attempt(ROOT / "scripts/install-packages", "libomp5")
        programs |= {compiler: cpp_program(source, compiler, VARIANTS[variant]) for compiler in OPENMP}
    if (source := SOURCES / f"ispc/{workload}.ispc").exists():
        for target in ISPC_TARGETS[variant]:
            if target.endswith("x16") or workload not in WRITTEN_FOR_16_LANES:
                programs[target] = ispc_program(source, target, VARIANTS[variant])
    if not programs:
        raise Failure(f"it has no tuned peer; write {SOURCES}/tuned/{workload}.cpp")
    return programs


def serial_program(workload: Workload, variant: str) -> Path:
    """The harness is an object of its own, since its names and the standard library's clash with tic's."""
    compiler = ["clang++-22", "-std=c++23", "-w", *FLAGS]
    harness = build_once("harness", [*compiler, "-c"], [], lambda _: ["-x", "c++", SOURCES / "harness.h"])
    text, language, library = serial_source(workload), SOURCES / "serial", ROOT / "compiler/include"

    def prepare(folder: Path) -> Command:
        (folder / "serial.cpp").write_text(text)
        includes: Command = ["-I", language, "-I", workload.source.parent, "-isystem", library]
        return [*includes, folder / "serial.cpp", harness]

    inputs = [language / "tic/lang.h", library / "tic/math.h", *library.glob("tic/math/*.h")]
    inputs += {*FOLDER.glob("*.h"), *workload.source.parent.glob("*.h")}
    return build_once(f"serial-{workload.name}", [*compiler, *VARIANTS[variant]], inputs, prepare, text)


def ceilings_command() -> Command:
    return [*BIND_THREADS, cpp_program(SOURCES / "ceilings.cpp")]


def start_ispc() -> Callable[[str], Command]:
    if not has_avx512():
        raise Failure("its programs are tuned for AVX-512, which this processor lacks")
    version(find_ispc())

    def command(workload: str) -> Command:
        source = SOURCES / f"ispc/{workload}.ispc"
        target = source.read_text().splitlines()[0].removeprefix("// target: ")
        return [*BIND_THREADS, ispc_program(source, target)]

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
        describe_processor()
        return lambda workload: [*BIND_THREADS, cpp_program(SOURCES / f"plain/{workload}.cpp")]
    return start_port(peer, target, device)
