"""The checks, in the order of running: what says most about a device in the least time comes first."""

import json
import shlex
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
EVERY_TARGET = ("cpu", "vulkan", "opengl", "cuda", "gles")
WIDE_TARGETS = EVERY_TARGET[:4]
PORTABLE = ("--disable", "float_atomics,subgroups,narrow_storage")
CUBINS = ("--cuda-arch", "sm_75,sm_80,sm_90")
# With cubins, a driver older than the toolkit can run the peers; the PTX serves later devices.
NVCC_FLAGS = (
    *("-std=c++17", "-O3", "--use_fast_math", "-Xlinker=--strip-all"),
    *(f"-gencode=arch=compute_{arch},code=sm_{arch}" for arch in (75, 80, 90)),
    "-gencode=arch=compute_90,code=compute_90",
)
CHECKSUMS: dict[str, float] = json.loads((ROOT / "bench/workloads/checksums.json").read_text()) | {"copy": 1}
# The workloads that memory bounds, with `n` times LARGE: 192 to 512 MiB, which no GPU's cache holds. The
# checksums are those of bench/peers/plain at that size.
LARGE = 4
LARGE_CHECKSUMS: dict[str, float] = {
    "stream": 11174038.8,
    "jacobi": 9099516.24,
    "advect": 12710462.8,
    "copy": 1,
}
# By the number of items, then by the workload.
ALGORITHM_CHECKSUMS: dict[str, dict[str, int]] = json.loads(
    (ROOT / "bench/algorithms/gpu/checksums.json").read_text()
)
ALGORITHM_MILLIONS = {"sort_keys": (1, 16), "sort_pairs": (1, 16), "scan": (16,)}
CUB_PEERS = "cub-peers"
CATCH_SUCCESS = "All tests passed"


@dataclass(frozen=True)
class Check:
    group: str
    stem: str
    targets: tuple[str, ...]
    # On a software driver it would take too long, or mean nothing.
    needs_real_device: bool = False

    @property
    def name(self) -> str:
        return f"{self.group}/{self.stem}"

    def matches(self, pattern: str) -> bool:
        return any(fnmatchcase(part, pattern) for part in (self.name, self.group, self.stem))

    def entry(self) -> dict[str, object]:
        return {"name": self.name, "targets": self.targets, "needs_real_device": self.needs_real_device}


@dataclass(frozen=True, kw_only=True)
class Built(Check):
    """A bundle, or a peer's program."""

    source: Path
    flags: tuple[str, ...] = ()
    checksum: float | None = None
    is_exact: bool = False  # the checksum allows no rounding
    is_large: bool = False
    # Why a peer cannot be built here. The check then counts it as skipped.
    obstacle: str = ""
    # The group whose bundle this check runs under the API's minimum limits.
    minimum_limits_of: str = ""

    @property
    def is_peer(self) -> bool:
        return self.source.suffix == ".cu"

    @property
    def output(self) -> str:
        return f"bundles/{self.minimum_limits_of or self.group}/{self.stem}{'' if self.is_peer else '.tic'}"

    def entry(self) -> dict[str, object]:
        entry = super().entry() | {"peer" if self.is_peer else "bundle": self.output}
        entry["minimum_limits"] = bool(self.minimum_limits_of)
        entry["obstacle"] = self.obstacle
        if self.checksum is not None:
            entry |= {"checksum": self.checksum, "is_exact": self.is_exact}
        return entry


@dataclass(frozen=True, kw_only=True)
class Command(Check):
    """A shell command, which runs in the unpacked folder with its target in TIC_TEST_TARGET."""

    command: str
    success: str  # what it prints if it passes
    refusal: str = ""  # and if it cannot use the device
    program: str = ""  # in the build folder
    # What it reads, as patterns in the build folder and in the repository, or as a check that builds it.
    built_files: tuple[str, ...] = ()
    source_files: tuple[str, ...] = ()
    bundle_of: Built | None = None

    def entry(self) -> dict[str, object]:
        return super().entry() | {"command": self.command, "success": self.success, "refusal": self.refusal}


def files(folder: str, pattern: str = "*.tk") -> list[Path]:
    return sorted((ROOT / folder).glob(pattern))


def tests(
    group: str, sources: list[Path], targets: tuple[str, ...] = EVERY_TARGET, flags: tuple[str, ...] = ()
) -> list[Built]:
    return [Built(group, file.stem, targets, source=file, flags=flags) for file in sources]


def timings(
    group: str, sources: list[Path], targets: tuple[str, ...], flags: tuple[str, ...], is_large: bool = False
) -> list[Built]:
    checksums = LARGE_CHECKSUMS if is_large else CHECKSUMS
    return [
        Built(
            group,
            file.stem,
            targets,
            needs_real_device=is_large or file.suffix == ".cu",
            source=file,
            flags=flags,
            checksum=checksums[file.stem],
            is_large=is_large,
        )
        for file in sources
        if file.stem in checksums
    ]


def algorithms(
    group: str, sources: list[Path], targets: tuple[str, ...], flags: tuple[str, ...]
) -> list[Built]:
    return [
        Built(
            group,
            f"{file.stem}_{millions}m",
            targets,
            needs_real_device=True,
            source=file,
            flags=(*flags, f"-DITEM_COUNT={millions << 20}"),
            checksum=ALGORITHM_CHECKSUMS[str(millions << 20)][file.stem],
            is_exact=True,
        )
        for file in sources
        for millions in ALGORITHM_MILLIONS[file.stem]
    ]


def runtime_tests(target: str) -> Command:
    tags = {"cpu": "[device]~[gpu]", "gles": "[device]~[64-bit]"}.get(target, "[device]")
    return Command(
        "runtime",
        target,
        (target,),
        command=f"bin/tic_runtime_tests --min-duration 1 '{tags}'",
        success=CATCH_SUCCESS,
        program="tests/runtime/tic_runtime_tests",
        built_files=("tests/runtime/bundles",),
    )


def engine_tests(target: str) -> Command:
    others = "".join(f"~[#{other}_test]" for other in ("vulkan", "opengl", "cuda") if other != target)
    return Command(
        "engine",
        target,
        (target,),
        command=f"bin/tic_engine_tests --min-duration 1 --filenames-as-tags '~[steady]{others}'",
        success=CATCH_SUCCESS,
        program="tests/engine/tic_engine_tests",
        built_files=("tests/runtime/bundles", "tests/engine/*.tic"),
    )


def accuracy_tests(target: str) -> Command:
    return Command(
        "accuracy",
        target,
        (target,),
        command=f"stdbuf -oL bin/tic_math_accuracy 2000 {target}",
        success="| `sin` |",
        program="bin/tic_math_accuracy",
        built_files=("tests/math/*.tic",),
        source_files=("docs/math.md",),
    )


def sanitized(check: Built, tool: str) -> Command:
    # The runtime expects some calls to fail, such as the loading of a cubin for another GPU.
    sanitizer = f"compute-sanitizer --tool {tool} --error-exitcode 1 --report-api-errors no"
    return Command(
        f"sanitizer-{tool}",
        check.stem,
        ("cuda",),
        needs_real_device=True,
        command=f"timeout -s KILL 55 {sanitizer} bin/tic-run test {check.output} --target cuda",
        success=" passed, 0 failed",
        refusal="Device not supported",
        bundle_of=check,
    )


def same_bits() -> Command:
    bundle = Built("exact", "mpm", EVERY_TARGET, source=ROOT / "examples/mpm/mpm.tk", flags=("--exact",))
    return Command(
        bundle.group,
        "mpm_hash",
        bundle.targets,
        needs_real_device=True,
        command=f"bin/tic-run run {bundle.output} --target $TIC_TEST_TARGET "
        "--call init --repeat 40 --call advance --hash",
        success=(ROOT / "testdata/exact/mpm.hash").read_text(),
        bundle_of=bundle,
    )


def generated(source: Path) -> Command:
    """Of a program that tests/campaign/write_cases.py wrote."""
    case = json.loads(source.with_suffix(".json").read_text())
    targets = WIDE_TARGETS[1:]
    bundle = Built("generated", source.stem, targets, source=source, flags=tuple(case["build_flags"]))
    return Command(
        bundle.group,
        bundle.stem,
        targets,
        command=f"bin/tic-run run {bundle.output} --target $TIC_TEST_TARGET {shlex.join(case['run_flags'])}",
        success=case["output"],
        refusal="int64_atomics",
        bundle_of=bundle,
    )


def list_checks(has_ptxas: bool, has_nvcc: bool) -> list[Check]:
    acceptance, language, workloads = (
        files("testdata/acceptance"),
        files("testdata/language"),
        files("bench/workloads"),
    )
    updates = [file for file in language if file.stem in ("atomics", "conflicts", "reductions", "scatters")]
    peers = files("bench/peers/cuda", "*.cu") if has_nvcc else []
    tuned_peers = files("bench/peers/cuda/tuned", "*.cu") if has_nvcc else []
    contention = ROOT / "testdata/language/contention.tk"
    heavy = ("-DSCALE=4096",)
    fast = ("--fast-math",)
    suite = tests("acceptance", acceptance) + tests("language", language)
    # Between them these have every kind of access, and all that uses shared memory and barriers.
    varied = (
        "sparse",
        "sparse_changes",
        "textures",
        "gradients",
        "atomics",
        "contention",
        "layouts",
        "reductions",
    )
    return [
        *tests("acceptance", acceptance),
        Built("contention", "heavy", EVERY_TARGET, True, source=contention, flags=heavy),
        Built("contention", "portable", ("vulkan",), True, source=contention, flags=heavy + PORTABLE),
        same_bits(),
        *tests(
            "exact",
            [ROOT / f"testdata/exact/{stem}.tk" for stem in ("rules", "sums", "order")],
            flags=("--exact",),
        ),
        *map(runtime_tests, EVERY_TARGET),
        *map(engine_tests, EVERY_TARGET),
        *map(accuracy_tests, WIDE_TARGETS[1:]),
        *tests("edges", [ROOT / f"testdata/edges/{stem}.tk" for stem in ("numbers", "gradient_edges")]),
        *tests("gradients", files("testdata/gradients")),
        *timings("large", workloads, WIDE_TARGETS, fast, is_large=True),
        *timings("large-cuda-peers", peers, ("cuda",), NVCC_FLAGS, is_large=True),
        *timings("large-tuned-cuda-peers", tuned_peers, ("cuda",), NVCC_FLAGS, is_large=True),
        *algorithms("algorithms", files("bench/algorithms/gpu"), ("vulkan", "cuda"), ()),
        *algorithms(CUB_PEERS, files("bench/peers/cuda/cub", "*.cu"), ("cuda",), NVCC_FLAGS),
        *tests("language", language),
        *(sanitized(check, "memcheck") for check in suite if check.stem in varied),
        *(
            sanitized(check, tool)
            for tool in ("racecheck", "synccheck")
            for check in suite
            if check.stem == "reductions"
        ),
        *timings("workloads-fast-math", workloads, WIDE_TARGETS, fast),
        *timings("cuda-peers", peers, ("cuda",), NVCC_FLAGS),
        *timings("tuned-cuda-peers", tuned_peers, ("cuda",), NVCC_FLAGS),
        *tests("cubins", acceptance if has_ptxas else [], ("cuda",), CUBINS),
        *tests("portable", acceptance + updates, ("vulkan",), PORTABLE),
        *tests("debug", acceptance, flags=("--debug",)),
        *timings("workloads", workloads, WIDE_TARGETS, ()),
        *timings("workloads-portable", workloads, ("vulkan",), PORTABLE),
        *(
            Built(
                "minimum-limits",
                check.stem,
                ("vulkan", "opengl", "gles"),
                source=check.source,
                minimum_limits_of=check.group,
            )
            for check in suite
        ),
    ]
